package mendel.compiler;

import com.sun.source.tree.Tree;
import java.lang.reflect.Method;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import javax.lang.model.element.Name;

/** The getters of one kind of tree, found by reflection so that newer kinds need no code. */
final class Getters {
  private static final Map<Tree.Kind, Getters> BY_KIND = new EnumMap<>(Tree.Kind.class);

  private final Map<String, Method> byRole = new TreeMap<>();
  private Method name;

  static Getters of(Tree tree) {
    return BY_KIND.computeIfAbsent(tree.getKind(), Getters::new);
  }

  private Getters(Tree.Kind kind) {
    Class<?> api = kind.asInterface() == null ? Tree.class : kind.asInterface();
    for (Method method : api.getMethods()) {
      String getter = method.getName();
      Class<?> result = method.getReturnType();
      if (!getter.startsWith("get") || method.getParameterCount() > 0) {
        continue;
      }
      if (result == Name.class && !getter.equals("getLabel")) {
        name = method;
      } else if (Tree.class.isAssignableFrom(result) || result == List.class) {
        byRole.put(Character.toLowerCase(getter.charAt(3)) + getter.substring(4), method);
      }
    }
    // Where newer JDKs offer two ways to the same child, one is kept.
    if (kind == Tree.Kind.COMPILATION_UNIT) {
      byRole.remove("package");
    } else if (kind == Tree.Kind.CASE && byRole.containsKey("expressions")) {
      byRole.remove("expression");
    }
  }

  String name(Tree tree) {
    Object value = name == null ? null : call(name, tree);
    return value == null ? null : value.toString();
  }

  void forEachChild(Tree tree, BiConsumer<String, Tree> action) {
    for (Map.Entry<String, Method> getter : byRole.entrySet()) {
      flatten(getter.getKey(), call(getter.getValue(), tree), action);
    }
  }

  private static void flatten(String role, Object value, BiConsumer<String, Tree> action) {
    if (value instanceof Tree) {
      action.accept(role, (Tree) value);
    } else if (value instanceof List) {
      for (Object item : (List<?>) value) {
        flatten(role, item, action);
      }
    }
  }

  private static Object call(Method getter, Tree tree) {
    try {
      return getter.invoke(tree);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
