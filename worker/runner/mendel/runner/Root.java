package mendel.runner;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mendel.common.Message;

/** A class that Mendel asked for, and which of the tests under it are to run. */
public final class Root {
  public final String name;
  private final List<String> only;
  private final Set<String> skipped;
  private final Map<String, Integer> occurrences = new HashMap<>();
  Class<?> type;

  Root(Message selection) {
    name = selection.text("class");
    only = selection.has("only") ? selection.texts("only") : null;
    skipped = new HashSet<>(selection.texts("skipped"));
  }

  public Class<?> type() {
    return type;
  }

  /** The method of this class, if just one test is wanted and its name is not overloaded. */
  public Method onlyMethod() {
    Method found = null;
    if (only == null || only.size() != 1) {
      return null;
    }
    for (Class<?> level : TestClasses.hierarchy(type)) {
      for (Method method : level.getDeclaredMethods()) {
        if (only.contains(name + "#" + method.getName())) {
          if (found != null) {
            return null;
          }
          found = method;
        }
      }
    }
    return found;
  }

  /**
   * Counts one more occurrence of a test and returns its node, or null if it is not to run. The
   * count tells apart the occurrences of one method, whose display names need not be stable.
   */
  public Node admit(String className, String method) {
    String test = className + "#" + method;
    String key = test + "#" + occurrences.merge(test, 1, Integer::sum);
    boolean admitted = wants(className, method) && !skipped.contains(key);
    return admitted ? Node.test(this, className, method, key) : null;
  }

  public boolean wants(String className, String method) {
    String wholeClass = className + "#";
    if (skipped.contains(wholeClass + method)) {
      return false;
    }
    if (only == null || only.contains(wholeClass + method) || only.contains(wholeClass)) {
      return true;
    }
    // A class that cannot list its tests may be hiding the wanted one.
    return method.isEmpty()
        && (className.equals(name) || only.stream().anyMatch(test -> test.startsWith(wholeClass)));
  }

  /** Forgets the occurrences, before the class is searched again. */
  public void rewind() {
    occurrences.clear();
  }
}
