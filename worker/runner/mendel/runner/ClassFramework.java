package mendel.runner;

/** JUnit 3, JUnit 4 or TestNG, which take one class at a time. */
public interface ClassFramework {
  /** Adds the tests of a class to {@code parent}, and returns what runs and reports them. */
  Runnable plan(Class<?> type, Root root, Node parent) throws Throwable;
}
