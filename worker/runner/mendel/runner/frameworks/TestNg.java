package mendel.runner.frameworks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mendel.runner.ClassFramework;
import mendel.runner.Frameworks;
import mendel.runner.Node;
import mendel.runner.Reporter;
import mendel.runner.Root;
import mendel.runner.TestClasses;
import org.testng.IConfigurationListener;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestContext;
import org.testng.ITestListener;
import org.testng.ITestNGListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.TestNG;

/** Runs a class as a TestNG suite of its own. This compiles against 6.x and 7.x. */
public final class TestNg implements ClassFramework {
  private final Frameworks frameworks;

  public TestNg(Frameworks frameworks) {
    this.frameworks = frameworks;
  }

  @Override
  public Runnable plan(Class<?> type, Root root, Node parent) {
    Run run = new Run(parent);
    for (String method : TestClasses.testNgTests(type)) {
      Node node = root.admit(type.getName(), method);
      if (node != null) {
        parent.add(node);
        run.planned.put(method, node);
      }
    }
    TestNG suite = new TestNG(false);
    suite.setVerbose(0);
    suite.setTestClasses(new Class<?>[] {type});
    suite.setGroups(String.join(",", frameworks.setup.texts("groups")));
    suite.setExcludedGroups(String.join(",", frameworks.setup.texts("excluded_groups")));
    suite.addListener((ITestNGListener) run);
    return () -> {
      suite.run();
      run.finish();
    };
  }

  private final class Run implements ITestListener, IConfigurationListener, IMethodInterceptor {
    final Map<String, Node> planned = new LinkedHashMap<>();
    private final Reporter reporter = frameworks.reporter;
    private final Node top;
    private final Set<Node> used = new HashSet<>();
    private final Map<ITestResult, Node> running = new IdentityHashMap<>();

    /** TestNG skips the tests behind a broken set-up, where JUnit fails them. */
    private Throwable brokenSetUp;

    private boolean isSetUpBlamed;

    Run(Node top) {
      this.top = top;
    }

    /** Keeps the wanted tests, and those that they depend on. */
    @Override
    public List<IMethodInstance> intercept(List<IMethodInstance> all, ITestContext context) {
      Set<String> names = new HashSet<>(planned.keySet());
      Set<String> groups = new HashSet<>();
      List<IMethodInstance> kept = new ArrayList<>();
      for (int before = -1; before < kept.size(); ) {
        before = kept.size();
        kept.clear();
        for (IMethodInstance instance : all) {
          ITestNGMethod method = instance.getMethod();
          if (names.contains(method.getMethodName())
              || !Collections.disjoint(groups, Arrays.asList(method.getGroups()))) {
            kept.add(instance);
            Collections.addAll(groups, method.getGroupsDependedUpon());
            for (String needed : method.getMethodsDependedUpon()) {
              names.add(needed.substring(needed.lastIndexOf('.') + 1));
            }
          }
        }
      }
      return kept;
    }

    @Override
    public synchronized void onTestStart(ITestResult result) {
      Node node = planned.get(result.getMethod().getMethodName());
      if (node == null || running.containsKey(result)) {
        return;
      }
      if (!used.add(node)) {
        node = node.invocation();
        reporter.plan(top, node);
      }
      running.put(result, node);
      reporter.started(node);
    }

    private synchronized void end(ITestResult result, Throwable failure, boolean skipped) {
      onTestStart(result);
      Node node = running.remove(result);
      if (node == null) {
        return;
      }
      if (failure != null) {
        reporter.failed(node, failure);
      } else if (skipped) {
        reporter.skipped(node);
      } else {
        reporter.finished(node, Collections.emptyList());
      }
    }

    /** A test that is disabled, or in none of the chosen groups, is never announced. */
    synchronized void finish() {
      planned.values().stream().filter(node -> !used.contains(node)).forEach(reporter::skipped);
      if (brokenSetUp != null && !isSetUpBlamed) {
        throw new IllegalStateException("a configuration method failed", brokenSetUp);
      }
    }

    @Override
    public void onTestSuccess(ITestResult result) {
      end(result, null, false);
    }

    @Override
    public void onTestFailure(ITestResult result) {
      Throwable thrown = result.getThrowable();
      end(result, thrown == null ? new AssertionError("marked as failed") : thrown, false);
    }

    @Override
    public synchronized void onTestSkipped(ITestResult result) {
      isSetUpBlamed |= brokenSetUp != null;
      end(result, brokenSetUp, true);
    }

    @Override
    public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
      end(result, null, false);
    }

    @Override
    public synchronized void onConfigurationFailure(ITestResult result) {
      brokenSetUp = result.getThrowable();
    }

    @Override
    public void onConfigurationSuccess(ITestResult result) {}

    @Override
    public void onConfigurationSkip(ITestResult result) {}

    @Override
    public void onStart(ITestContext context) {}

    @Override
    public void onFinish(ITestContext context) {}
  }
}
