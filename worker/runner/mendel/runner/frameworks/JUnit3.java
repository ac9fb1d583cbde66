package mendel.runner.frameworks;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import junit.extensions.TestDecorator;
import junit.framework.AssertionFailedError;
import junit.framework.Protectable;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestResult;
import junit.framework.TestSuite;
import mendel.runner.ClassFramework;
import mendel.runner.Frameworks;
import mendel.runner.Node;
import mendel.runner.Reporter;
import mendel.runner.Root;
import mendel.runner.TestClasses;
import mendel.runner.TestName;

/** Runs test cases and {@code suite()} methods, with nothing newer than JUnit 3.8. */
public final class JUnit3 implements ClassFramework {
  private static final Pattern UNMADE_CASE = Pattern.compile("Exception in constructor: (\\S+)");

  private final Frameworks frameworks;

  public JUnit3(Frameworks frameworks) {
    this.frameworks = frameworks;
  }

  @Override
  public Runnable plan(Class<?> type, Root root, Node parent) throws Throwable {
    Method suite = TestClasses.suiteMethod(type);
    try {
      Test test =
          suite == null
              ? new TestSuite(type.asSubclass(TestCase.class))
              : (Test) suite.invoke(null);
      if (suite != null) {
        // What one class's constructors did must not count against the others in the suite.
        frameworks.reporter.discardRecording();
      }
      return new Run(root, parent).plan(test, parent);
    } catch (InvocationTargetException inSuiteMethod) {
      throw inSuiteMethod.getCause();
    }
  }

  private static void construct(TestName test) throws ReflectiveOperationException {
    Constructor<?> constructor =
        TestSuite.getTestConstructor(TestClasses.find(test.className).asSubclass(TestCase.class));
    constructor.newInstance(
        Collections.nCopies(constructor.getParameterCount(), test.method).toArray());
  }

  private static Throwable thrownBy(Protectable action) {
    try {
      action.protect();
      return null;
    } catch (Throwable thrown) {
      return thrown;
    }
  }

  /** Suites cannot be filtered, so this result declines to run the cases that are not wanted. */
  private final class Run extends TestResult {
    private final Reporter reporter = frameworks.reporter;
    private final Root root;
    private final Node top;

    /** A suite may hold one test twice, and a decorator may repeat it. */
    private final Map<Test, Deque<Node>> planned = new IdentityHashMap<>();

    private final Set<Test> declined = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Test, Node> running = new IdentityHashMap<>();
    private final Map<Test, List<Throwable>> failures = new IdentityHashMap<>();

    Run(Root root, Node top) {
      this.root = root;
      this.top = top;
    }

    Runnable plan(Test test, Node parent) throws Throwable {
      if (test instanceof TestCase) {
        boolean isWarning = test.getClass().getName().startsWith("junit.framework.TestSuite$");
        return isWarning ? planWarning((TestCase) test, parent) : planCase((TestCase) test, parent);
      }
      Node group = Node.group(root, className(test, parent));
      note(test, group, parent);
      Runnable contents = planContents(test, group);
      boolean isOpaque = !(test instanceof TestSuite || test instanceof TestDecorator);
      return () -> {
        if (group.holdsTests() || isOpaque && !isJUnit4(test)) {
          reporter.started(group);
          contents.run();
          reporter.finished(group, Collections.emptyList());
        }
      };
    }

    private Runnable planContents(Test test, Node group) throws Throwable {
      if (test instanceof TestSuite) {
        List<Runnable> parts = new ArrayList<>();
        for (int i = 0; i < ((TestSuite) test).testCount(); i++) {
          parts.add(plan(((TestSuite) test).testAt(i), group));
        }
        if (test.getClass() == TestSuite.class) {
          return () -> parts.forEach(Runnable::run);
        }
      } else if (test instanceof TestDecorator) {
        plan(((TestDecorator) test).getTest(), group);
      } else if (isJUnit4(test)) {
        Class<?> adapted = (Class<?>) test.getClass().getMethod("getTestClass").invoke(test);
        return frameworks.junit4.plan(adapted, root, group);
      }
      return () -> test.run(this);
    }

    private boolean isJUnit4(Test test) {
      return test.getClass().getName().equals("junit.framework.JUnit4TestAdapter");
    }

    private String className(Test test, Node parent) {
      String name = test instanceof TestSuite ? ((TestSuite) test).getName() : null;
      return name != null && TestClasses.find(name) != null ? name : parent.className();
    }

    private Runnable planCase(TestCase test, Node parent) {
      String label = test.getName() == null ? "runTest" : test.getName();
      Node node = frameworks.admit(root, new TestName(test.getClass().getName(), label));
      if (node == null) {
        declined.add(test);
        return () -> {};
      }
      note(test, node, parent);
      return () -> test.run(this);
    }

    /** JUnit puts a case that always fails in the place of those that it could not make. */
    private Runnable planWarning(TestCase standIn, Node parent) {
      Throwable warning = thrownBy(standIn::runBare);
      String words = warning == null ? "" : String.valueOf(warning.getMessage());
      Matcher unmade = UNMADE_CASE.matcher(words);
      String method = unmade.lookingAt() ? unmade.group(1) : "";
      TestName name = new TestName(parent.className(), method);
      Node node = words.startsWith("No tests found") ? null : frameworks.admit(root, name);
      if (node == null) {
        declined.add(standIn);
        return () -> {};
      }
      note(standIn, node, parent);
      return () -> {
        reporter.started(node);
        // JUnit kept only the text of the exception, so the constructor is asked again.
        Throwable real = method.isEmpty() ? null : thrownBy(() -> construct(name));
        reporter.failed(
            node, real instanceof InvocationTargetException ? real.getCause() : warning);
      };
    }

    private void note(Test test, Node node, Node parent) {
      parent.add(node);
      planned.computeIfAbsent(test, unused -> new ArrayDeque<>()).add(node);
    }

    @Override
    protected void run(TestCase test) {
      if (planned.containsKey(test) || !declined.contains(test)) {
        super.run(test);
      }
    }

    @Override
    public synchronized void startTest(Test test) {
      Deque<Node> nodes = planned.get(test);
      Node node = nodes == null ? null : nodes.size() > 1 ? nodes.poll() : nodes.peek();
      if ((node == null || !node.isTest()) && !declined.contains(test)) {
        node = announce(test);
      }
      if (node != null) {
        running.put(test, node);
        failures.put(test, new ArrayList<>());
        reporter.started(node);
      }
    }

    /** Reports a test that a custom kind of suite kept to itself until now. */
    private Node announce(Test test) {
      TestName name = TestName.parse(test.toString());
      if (name == null) {
        name = new TestName(test.getClass().getName(), "run");
      }
      if (!root.wants(name.className, name.method)) {
        return null;
      }
      Node node = Node.test(root, name.className, name.method, null);
      reporter.plan(top, node);
      return node;
    }

    @Override
    public synchronized void addError(Test test, Throwable failure) {
      if (running.containsKey(test)) {
        failures.get(test).add(failure);
      } else if (planned.containsKey(test)) {
        reporter.failed(planned.get(test).peek(), failure);
      } else if (!(test instanceof TestCase) && test.countTestCases() > 1) {
        reporter.failed(top, failure);
      }
    }

    @Override
    public synchronized void addFailure(Test test, AssertionFailedError failure) {
      addError(test, failure);
    }

    @Override
    public synchronized void endTest(Test test) {
      Node node = running.remove(test);
      if (node != null) {
        reporter.finished(node, failures.remove(test));
      }
    }
  }
}
