package mendel.runner;

/** The class and Java method behind a JUnit 3 or 4 name, such as {@code adds[2](pkg.SumTest)}. */
public final class TestName {
  public final String className;
  public final String method;

  public TestName(String className, String label) {
    this.className = className;
    this.method = method(TestClasses.find(className), label);
  }

  /** Null if the text does not end in a class name in parentheses. */
  public static TestName parse(String text) {
    int open = text.lastIndexOf('(');
    if (open < 0 || !text.endsWith(")")) {
      return null;
    }
    return new TestName(text.substring(open + 1, text.length() - 1), text.substring(0, open));
  }

  /** Runners put parameters before or after the name, so the first word that is a method wins. */
  private static String method(Class<?> type, String label) {
    if (label.isEmpty() || label.startsWith("initializationError")) {
      return "";
    }
    if (type != null && !label.chars().allMatch(Character::isJavaIdentifierPart)) {
      for (String word : label.split("\\P{javaJavaIdentifierPart}+")) {
        if (TestClasses.publicMethod(type, word) != null) {
          return word;
        }
      }
    }
    int bracket = label.indexOf('[');
    return bracket > 0 ? label.substring(0, bracket) : label;
  }
}
