package mendel.probe;

import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;

/** Names classes, in a way that is the same in every run. */
final class TypeNames {
  /** What follows one of these in a generated class's name is a counter or an address. */
  private static final String[] GENERATED = {
    "$$Lambda", "$MockitoMock", "$$EnhancerBy", "$$$EasyMock"
  };

  private static final ClassValue<Map<String, Object>> NAMES =
      new ClassValue<Map<String, Object>>() {
        @Override
        protected Map<String, Object> computeValue(Class<?> type) {
          return describe(type);
        }
      };

  private TypeNames() {}

  static Map<String, Object> of(Class<?> type) {
    return NAMES.get(type);
  }

  /** Whether this is the class of a lambda, a proxy or a subclassing mock. */
  static boolean isGenerated(Class<?> type) {
    return !of(type).get("binary").equals(type.getName());
  }

  private static Map<String, Object> describe(Class<?> type) {
    String binary = stableName(type);
    Map<String, Object> name = new LinkedHashMap<>();
    name.put("binary", binary);
    try {
      String source = binary.equals(type.getName()) ? type.getCanonicalName() : null;
      name.put("source", source);
      name.put("access", source == null ? "private" : access(type));
    } catch (LinkageError enclosingClassIsMissing) {
      name.put("source", null);
      name.put("access", "private");
    }
    return name;
  }

  private static String stableName(Class<?> type) {
    if (Proxy.isProxyClass(type)) {
      Class<?>[] interfaces = type.getInterfaces();
      return (interfaces.length == 0 ? "" : interfaces[0].getName()) + "$$Proxy";
    }
    String name = type.getName();
    for (String marker : GENERATED) {
      int start = name.indexOf(marker);
      if (start >= 0) {
        return name.substring(0, start + marker.length());
      }
    }
    return name;
  }

  private static String access(Class<?> type) {
    if (type.isArray()) {
      return access(type.getComponentType());
    }
    String access = "public";
    for (Class<?> level = type; level != null; level = level.getEnclosingClass()) {
      if (Modifier.isPrivate(level.getModifiers())) {
        return "private";
      }
      if (!Modifier.isPublic(level.getModifiers())) {
        access = "package";
      }
    }
    return access;
  }
}
