package mendel.probe;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a deep snapshot may call on the objects of one class. */
final class Shape {
  private static final Pattern GETTER = Pattern.compile("(get|is|has)[\\p{Lu}\\d].*|size|length");

  /** These look like getters, but change the object or differ between equal objects. */
  private static final Pattern NOT_A_GETTER =
      Pattern.compile(
          "(getAnd|getOrCreate)\\p{Lu}.*|(hasNext|next)(\\p{Lu}.*)?|hashCode|toString|clone"
              + "|getClass|getStackTrace|getSuppressed|getLocalizedMessage");

  /** Other getters of the JDK may consume a buffer, read the disk or open a connection. */
  private static final Pattern JDK_DATA =
      Pattern.compile(
          "java\\.(time\\.\\w+|net\\.URI|lang\\.Throwable|util\\.(Map\\$Entry|Date|Calendar"
              + "|TimeZone|Locale|Currency|UUID|\\w+SummaryStatistics))");

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<Shape>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return new Shape(type);
        }
      };

  final boolean isRecord;
  final boolean hasText;
  final List<Accessor> accessors = new ArrayList<>();

  static Shape of(Class<?> type) {
    return SHAPES.get(type);
  }

  private Shape(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    isRecord = parent != null && parent.getName().equals("java.lang.Record");
    boolean isTestLibrary = Kinds.isTestLibrary(type);
    boolean overridesToString = false;
    try {
      overridesToString = type.getMethod("toString").getDeclaringClass() != Object.class;
      if (!isTestLibrary && !Kinds.isStateful(type)) {
        accessors.addAll(isRecord ? components(type) : getters(type));
        accessors.removeIf(accessor -> !accessor.isUsable());
      }
    } catch (ReflectiveOperationException | LinkageError signatureNamesMissingClass) {
      accessors.clear();
    }
    hasText = overridesToString && !isTestLibrary;
  }

  private static List<Accessor> components(Class<?> type) throws ReflectiveOperationException {
    List<Accessor> components = new ArrayList<>();
    for (Object component : (Object[]) Class.class.getMethod("getRecordComponents").invoke(type)) {
      Method method = (Method) component.getClass().getMethod("getAccessor").invoke(component);
      Accessor accessor = new Accessor(method.getName(), method.getReturnType());
      for (Class<?> owner : supertypes(type)) {
        for (Method declared : readers(owner)) {
          if (declared.getName().equals(method.getName())) {
            accessor.addDeclaration(declared);
          }
        }
      }
      components.add(accessor);
    }
    return components;
  }

  private static List<Accessor> getters(Class<?> type) {
    Set<Class<?>> supertypes = supertypes(type);
    // A method's key ends in parentheses, so that it can stand beside a field of its name.
    Map<String, Accessor> byName = new TreeMap<>();
    Map<String, Class<?>> fieldTypes = new HashMap<>();
    Set<String> offered = new HashSet<>();
    for (Class<?> owner : supertypes) {
      for (Field field : owner.getDeclaredFields()) {
        boolean isVisible =
            !Modifier.isStatic(field.getModifiers())
                && fieldTypes.putIfAbsent(field.getName(), field.getType()) == null;
        if (isVisible && isReadable(field, field.getType()) && !Kinds.isJdk(owner)) {
          Accessor accessor = new Accessor(field.getName(), field.getType());
          accessor.addDeclaration(field);
          byName.put(field.getName(), accessor);
          offered.add(field.getName());
        }
      }
    }
    for (Class<?> owner : supertypes) {
      boolean isTrusted = !Kinds.isJdk(owner) || JDK_DATA.matcher(owner.getName()).matches();
      for (Method method : readers(owner)) {
        String key = method.getName() + "()";
        byName
            .computeIfAbsent(key, k -> new Accessor(method.getName(), method.getReturnType()))
            .addDeclaration(method);
        if (isTrusted && isGetter(method, fieldTypes.get(method.getName()))) {
          offered.add(key);
        }
      }
    }
    byName.keySet().retainAll(offered);
    return new ArrayList<>(byName.values());
  }

  /** {@code fieldType} is that of the field with the method's name, if there is one. */
  private static boolean isGetter(Method method, Class<?> fieldType) {
    if (NOT_A_GETTER.matcher(method.getName()).matches()) {
      return false;
    }
    if (GETTER.matcher(method.getName()).matches()) {
      return true;
    }
    if (fieldType == null || Kinds.isJdk(method.getDeclaringClass())) {
      return false;
    }
    // A builder's lenient() sets the field of that name and returns the builder.
    Class<?> returns = method.getReturnType();
    return !returns.isAssignableFrom(method.getDeclaringClass())
        || returns.isAssignableFrom(fieldType)
        || fieldType.isAssignableFrom(returns);
  }

  private static List<Method> readers(Class<?> owner) {
    List<Method> readers = new ArrayList<>();
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getParameterCount() == 0 && isReadable(method, method.getReturnType())) {
        readers.add(method);
      }
    }
    return readers;
  }

  private static boolean isReadable(Member member, Class<?> yields) {
    return (member.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0
        && !member.isSynthetic()
        && yields != void.class
        && !Kinds.isStateful(yields);
  }

  /** The class and its superclasses but {@code Object}, then their interfaces. */
  private static Set<Class<?>> supertypes(Class<?> type) {
    List<Class<?>> found = new ArrayList<>();
    for (Class<?> level = type; level != Object.class; level = level.getSuperclass()) {
      found.add(level);
    }
    for (int i = 0; i < found.size(); i++) {
      Collections.addAll(found, found.get(i).getInterfaces());
    }
    return new LinkedHashSet<>(found);
  }
}
