package mendel.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Applies the build's groups to JUnit 3 and 4 tests. JUnit's own filter looks for test classes in
 * JUnit's class loader, where they need not be.
 */
final class Categories {
  private final List<String> included;
  private final List<String> excluded;

  Categories(List<String> included, List<String> excluded) {
    this.included = included;
    this.excluded = excluded;
  }

  /** Where the Platform is present, groups are its tag expressions and categories are tags. */
  boolean select(TestName test, BatchFramework platform) {
    if (included.isEmpty() && excluded.isEmpty() || test.method.isEmpty()) {
      return true;
    }
    Set<String> names = new HashSet<>();
    Class<?> type = TestClasses.find(test.className);
    if (type != null) {
      collect(type, names);
      collect(TestClasses.publicMethod(type, test.method), names);
    }
    if (platform != null) {
      return platform.selects(names);
    }
    return (included.isEmpty() || !Collections.disjoint(included, names))
        && Collections.disjoint(excluded, names);
  }

  private static void collect(AnnotatedElement element, Set<String> names) {
    Annotation category =
        element == null
            ? null
            : TestClasses.annotation(element, "org.junit.experimental.categories.Category");
    if (category == null) {
      return;
    }
    try {
      Object values = category.annotationType().getMethod("value").invoke(category);
      for (Class<?> value : (Class<?>[]) values) {
        for (Class<?> level : TestClasses.hierarchy(value)) {
          names.add(level.getName());
        }
      }
    } catch (ReflectiveOperationException missingCategory) {
      throw new IllegalStateException(missingCategory);
    }
  }
}
