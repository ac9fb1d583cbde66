package mendel.probe;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.regex.Pattern;

/** Tells which objects a snapshot can look into without changing what the test does. */
final class Kinds {
  private static final Pattern TEST_LIBRARY =
      Pattern.compile(
          "(org\\.(assertj|hamcrest|junit|mockito)|com\\.google\\.common\\.truth|junit)\\..*");

  /** Views and wrappers are missing, since the program's own collection may be behind them. */
  private static final Pattern SELF_CONTAINED =
      Pattern.compile(
          "java\\.util\\.(ArrayList|LinkedList|ArrayDeque|Vector|Stack|Arrays\\$ArrayList"
              + "|(Linked)?Hash(Set|Map)|Tree(Set|Map)|EnumMap|(Regular|Jumbo)EnumSet"
              + "|Collections\\$(Empty|Singleton)(List|Set|Map)|ImmutableCollections\\$.*"
              + "|concurrent\\.(ConcurrentHashMap|CopyOnWriteArray(List|Set)))");

  private static final Class<?>[] STATEFUL = {
    AutoCloseable.class,
    Readable.class,
    Iterator.class,
    Enumeration.class,
    Spliterator.class,
    Thread.class,
    ClassLoader.class
  };

  /** Mockito puts this on the boot class path before it makes its first inline mock. */
  private static final String INLINE_MOCK_DISPATCHER =
      "org.mockito.internal.creation.bytebuddy.inject.MockMethodDispatcher";

  private Kinds() {}

  static boolean isData(Object value) {
    return value instanceof String
        || value instanceof Collection
        || value instanceof Map
        || value instanceof Optional
        || (value != null && value.getClass().isArray());
  }

  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || type.getName().startsWith("java.");
  }

  /** Whether iterating over this collection or map runs only the JDK's code. */
  static boolean isSelfContained(Class<?> type) {
    return isJdk(type) && SELF_CONTAINED.matcher(type.getName()).matches();
  }

  /** Whether reading from such an object can consume it, block or start something. */
  static boolean isStateful(Class<?> type) {
    for (Class<?> stateful : STATEFUL) {
      if (stateful.isAssignableFrom(type)) {
        return true;
      }
    }
    return false;
  }

  static boolean isTestLibrary(Class<?> type) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      if (TEST_LIBRARY.matcher(level.getName()).matches()) {
        return true;
      }
    }
    return false;
  }

  /** The field in which an AssertJ or Truth object keeps the value under test, or null. */
  static Field subjectField(Object value) {
    if (value == null || !isTestLibrary(value.getClass())) {
      return null;
    }
    for (Class<?> level = value.getClass(); level != null; level = level.getSuperclass()) {
      for (Field field : level.getDeclaredFields()) {
        if (field.getName().equals("actual")) {
          return field;
        }
      }
    }
    return null;
  }

  /**
   * Returns Mockito's test for mocks, or null unless inline mocks are in use. Those have the class
   * of the real thing, and asking any earlier would start Mockito up.
   */
  static Method inlineMockTest() {
    try {
      Class.forName(INLINE_MOCK_DISPATCHER, false, null);
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      return Class.forName("org.mockito.internal.util.MockUtil", false, loader)
          .getMethod("isMock", Object.class);
    } catch (ReflectiveOperationException | LinkageError notInUse) {
      return null;
    }
  }
}
