package mendel.probe;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One way to read part of an object, with all its declarations from the most specific up. */
final class Accessor {
  private final String name;
  private final Class<?> returns;
  private final List<String> declaredIn = new ArrayList<>();
  private AccessibleObject usable;

  Accessor(String name, Class<?> returns) {
    this.name = name;
    this.returns = returns;
  }

  <T extends AccessibleObject & Member> void addDeclaration(T member) {
    Class<?> owner = member.getDeclaringClass();
    declaredIn.add(owner.getName());
    // Some JDKs print a warning when their internals are opened.
    boolean isInternal =
        Kinds.isJdk(owner) && !Modifier.isPublic(owner.getModifiers() & member.getModifiers());
    if (usable == null && !isInternal) {
      try {
        member.setAccessible(true);
        usable = member;
      } catch (RuntimeException closedModule) {
        // A declaration further up may be open.
      }
    }
  }

  boolean isUsable() {
    return usable != null;
  }

  Object read(Object target) throws ReflectiveOperationException {
    return usable instanceof Field
        ? ((Field) usable).get(target)
        : ((Method) usable).invoke(target);
  }

  Map<String, Object> describe(Object value) {
    Map<String, Object> accessor = new LinkedHashMap<>();
    accessor.put("name", name);
    accessor.put("is_field", usable instanceof Field);
    accessor.put("declared_in", declaredIn);
    accessor.put("returns", returns.getName());
    accessor.put("value", value);
    return accessor;
  }
}
