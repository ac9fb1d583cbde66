package mendel.runner;

import java.util.List;
import java.util.Set;

/** The JUnit Platform, which takes many classes at once. */
public interface BatchFramework {
  /** Finds, runs and reports the tests under these classes. */
  void run(List<Root> roots, boolean oneAtATime);

  /** Whether the build's tag expressions select a test with these tags. */
  boolean selects(Set<String> tags);
}
