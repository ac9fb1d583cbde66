package mendel.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tells which framework a class is written for. Works by name, as any of them may be absent. */
public final class TestClasses {
  private TestClasses() {}

  /** Whether JUnit 4 would hand the class to JUnit 3. */
  static boolean isJUnit3(Class<?> type) {
    if (annotation(type, "org.junit.runner.RunWith") != null
        || annotation(type, "org.junit.Ignore") != null) {
      return false;
    }
    return suiteMethod(type) != null || isSubtype(type, "junit.framework.TestCase");
  }

  static boolean isJUnit4(Class<?> type) {
    return annotation(type, "org.junit.runner.RunWith") != null || !junit4Tests(type).isEmpty();
  }

  /** Whether the class has no tests apart from those that run with one of these outer classes. */
  static boolean isPartOf(Class<?> type, Set<String> outerNames) {
    Class<?> outer = type.getEnclosingClass();
    if (outer == null || !type.isMemberClass()) {
      return outer != null;
    }
    Annotation runWith = annotation(outer, "org.junit.runner.RunWith");
    boolean isEnclosed = runWith != null && runWith.toString().contains(".Enclosed");
    return outerNames.contains(outer.getName())
        && (isEnclosed || !Modifier.isStatic(type.getModifiers()));
  }

  /** Whether the class only lets JUnit 4 start tests that the Platform finds by itself. */
  static boolean isBridgeToPlatform(Class<?> type) {
    Annotation runWith = annotation(type, "org.junit.runner.RunWith");
    return runWith != null && runWith.toString().contains("org.junit.platform.runner.");
  }

  /** False if the class has no annotation that an engine of the Platform could be looking for. */
  static boolean mayUsePlatform(Class<?> type) {
    for (Class<?> level : hierarchy(type)) {
      List<AnnotatedElement> parts = new ArrayList<>(Arrays.asList(level.getDeclaredMethods()));
      Collections.addAll(parts, level.getDeclaredClasses());
      parts.add(level);
      for (AnnotatedElement part : parts) {
        for (Annotation annotation : part.getDeclaredAnnotations()) {
          if (!isOfJdkOrJUnit4(annotation.annotationType().getName())) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static boolean isOfJdkOrJUnit4(String name) {
    return name.startsWith("java.")
        || name.startsWith("jdk.")
        || name.startsWith("org.junit.")
            && !name.startsWith("org.junit.jupiter.")
            && !name.startsWith("org.junit.platform.");
  }

  public static Method suiteMethod(Class<?> type) {
    Method suite = publicMethod(type, "suite");
    boolean fits =
        suite != null
            && suite.getParameterCount() == 0
            && Modifier.isStatic(suite.getModifiers())
            && isSubtype(suite.getReturnType(), "junit.framework.Test");
    return fits ? suite : null;
  }

  public static List<String> junit4Tests(Class<?> type) {
    List<String> names = new ArrayList<>();
    for (Class<?> level : hierarchy(type)) {
      for (Method method : level.getDeclaredMethods()) {
        if (annotation(method, "org.junit.Test") != null && !names.contains(method.getName())) {
          names.add(method.getName());
        }
      }
    }
    Collections.sort(names);
    return names;
  }

  /** On a class, TestNG's annotation marks each public method that has no other role. */
  public static Set<String> testNgTests(Class<?> type) {
    String marker = "org.testng.annotations.Test";
    Set<String> names = new TreeSet<>();
    for (Class<?> level : hierarchy(type)) {
      boolean marksAll = hierarchy(level).stream().anyMatch(up -> annotation(up, marker) != null);
      for (Method method : level.getDeclaredMethods()) {
        boolean isPlain =
            Modifier.isPublic(method.getModifiers())
                && method.getReturnType() == void.class
                && !Arrays.toString(method.getAnnotations()).contains("@org.testng.");
        if (annotation(method, marker) != null || marksAll && isPlain) {
          names.add(method.getName());
        }
      }
    }
    return names;
  }

  /** A public method of that name, if possible the one without parameters; or null. */
  static Method publicMethod(Class<?> type, String name) {
    Method found = null;
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name) && (found == null || method.getParameterCount() == 0)) {
        found = method;
      }
    }
    return found;
  }

  /** The class of that name among the tests, or null. */
  public static Class<?> find(String name) {
    try {
      return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException | LinkageError notAClass) {
      return null;
    }
  }

  public static Annotation annotation(AnnotatedElement element, String name) {
    for (Annotation annotation : element.getAnnotations()) {
      if (annotation.annotationType().getName().equals(name)) {
        return annotation;
      }
    }
    return null;
  }

  /** The class, its superclasses but {@code Object}, and its interfaces. */
  static List<Class<?>> hierarchy(Class<?> type) {
    List<Class<?>> levels = new ArrayList<>();
    if (type != null && type != Object.class) {
      levels.add(type);
      levels.addAll(hierarchy(type.getSuperclass()));
      for (Class<?> implemented : type.getInterfaces()) {
        levels.addAll(hierarchy(implemented));
      }
    }
    return levels;
  }

  private static boolean isSubtype(Class<?> type, String name) {
    return hierarchy(type).stream().anyMatch(level -> level.getName().equals(name));
  }
}
