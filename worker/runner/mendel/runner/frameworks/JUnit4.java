package mendel.runner.frameworks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mendel.runner.ClassFramework;
import mendel.runner.Frameworks;
import mendel.runner.Node;
import mendel.runner.Reporter;
import mendel.runner.Root;
import mendel.runner.TestClasses;
import mendel.runner.TestName;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/**
 * Runs a class with its JUnit 4 runner. This compiles against every 4.x, so the methods that later
 * versions added to the listener carry no {@code @Override}.
 */
public final class JUnit4 implements ClassFramework {
  private final Frameworks frameworks;

  public JUnit4(Frameworks frameworks) {
    this.frameworks = frameworks;
  }

  @Override
  public Runnable plan(Class<?> type, Root root, Node parent) throws NoTestsRemainException {
    Runner runner = request(type).getRunner();
    Run run = new Run(root, parent);
    if (!run.plan(runner.getDescription(), parent)) {
      return () -> {};
    }
    if (!run.declined.isEmpty()) {
      new Only(run.planned.keySet()).apply(runner);
    }
    RunNotifier notifier = new RunNotifier();
    notifier.addListener(run);
    return () -> runner.run(notifier);
  }

  /** A class gets here with a {@code suite()} only if that method wraps it for JUnit 3. */
  private static Request request(Class<?> type) {
    try {
      return (Request)
          Request.class.getMethod("classWithoutSuiteMethod", Class.class).invoke(null, type);
    } catch (ReflectiveOperationException beforeItWasAdded) {
      return Request.aClass(type);
    }
  }

  private static final class Only extends Filter {
    private final Set<Description> wanted;

    Only(Set<Description> wanted) {
      this.wanted = wanted;
    }

    @Override
    public boolean shouldRun(Description description) {
      return wanted.contains(description)
          || description.getChildren().stream().anyMatch(this::shouldRun);
    }

    @Override
    public String describe() {
      return "the tests that Mendel asked for";
    }
  }

  private final class Run extends RunListener {
    private final Reporter reporter = frameworks.reporter;
    private final Root root;
    private final Node top;

    /** Descriptions are equal if their names are, so one may stand for several nodes in turn. */
    final Map<Description, Deque<Node>> planned = new HashMap<>();

    final Set<Description> declined = new HashSet<>();
    private final Map<Description, Node> running = new HashMap<>();
    private final Map<Node, List<Throwable>> failures = new HashMap<>();
    private final Set<Node> assumedAway = new HashSet<>();

    Run(Root root, Node top) {
      this.root = root;
      this.top = top;
    }

    /** Returns whether anything under the description is to run. */
    boolean plan(Description description, Node parent) {
      TestName name = description.isTest() ? TestName.parse(description.getDisplayName()) : null;
      Node node = name == null ? group(description, parent) : frameworks.admit(root, name);
      if (node == null || !node.holdsTests()) {
        declined.add(description);
        return false;
      }
      parent.add(node);
      planned.computeIfAbsent(description, unused -> new ArrayDeque<>()).add(node);
      return true;
    }

    private Node group(Description description, Node parent) {
      Class<?> type = TestClasses.find(description.getDisplayName());
      Node group = Node.group(root, type == null ? parent.className() : type.getName());
      for (Description child : description.getChildren()) {
        plan(child, group);
      }
      // The runner of an ignored class does not list its tests.
      if (description.isTest() && type != null) {
        for (String method : TestClasses.junit4Tests(type)) {
          Node test = frameworks.admit(root, new TestName(type.getName(), method));
          if (test != null) {
            group.add(test);
          }
        }
      }
      return group;
    }

    /** The node whose turn it is, or null for a test that a runner could not leave out. */
    private Node next(Description description) {
      Deque<Node> nodes = planned.get(description);
      if (nodes != null) {
        return nodes.size() > 1 ? nodes.poll() : nodes.peek();
      }
      TestName name = TestName.parse(description.getDisplayName());
      if (declined.contains(description)
          || name == null
          || !root.wants(name.className, name.method)) {
        return null;
      }
      Node unannounced = Node.test(root, name.className, name.method, null);
      reporter.plan(top, unannounced);
      return unannounced;
    }

    public void testSuiteStarted(Description description) {
      if (description.isSuite()) {
        testStarted(description);
      }
    }

    public void testSuiteFinished(Description description) {
      if (description.isSuite()) {
        testFinished(description);
      }
    }

    @Override
    public void testStarted(Description description) {
      Node node = next(description);
      if (node != null) {
        running.put(description, node);
        reporter.started(node);
      }
    }

    @Override
    public void testFailure(Failure failure) {
      Description description = failure.getDescription();
      Node node = running.get(description);
      if (node != null) {
        failures.computeIfAbsent(node, unused -> new ArrayList<>()).add(failure.getException());
      } else if (planned.containsKey(description) || !declined.contains(description)) {
        node = next(description);
        reporter.failed(node == null ? top : node, failure.getException());
      }
    }

    public void testAssumptionFailure(Failure failure) {
      testIgnored(failure.getDescription());
    }

    @Override
    public void testIgnored(Description description) {
      if (running.containsKey(description)) {
        assumedAway.add(running.get(description));
        return;
      }
      Node node = next(description);
      if (node != null) {
        reporter.skipped(node);
      }
    }

    @Override
    public void testFinished(Description description) {
      Node node = running.remove(description);
      if (node == null) {
        return;
      }
      List<Throwable> thrown = failures.remove(node);
      if (assumedAway.remove(node) && thrown == null) {
        reporter.skipped(node);
      } else {
        reporter.finished(node, thrown == null ? Collections.emptyList() : thrown);
      }
    }
  }
}
