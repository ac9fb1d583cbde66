package mendel.runner.frameworks;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import mendel.common.Message;
import mendel.runner.BatchFramework;
import mendel.runner.Frameworks;
import mendel.runner.Node;
import mendel.runner.Reporter;
import mendel.runner.Root;
import mendel.runner.TestClasses;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs JUnit 5 and 6, and any other engine, through the Platform's launcher. The vintage engine is
 * left out, because it cannot pick one test from a JUnit 3 suite and the other adapters can.
 */
public final class JUnitPlatform implements BatchFramework {
  private final Reporter reporter;
  private final Message setup;

  public JUnitPlatform(Frameworks frameworks) {
    reporter = frameworks.reporter;
    setup = frameworks.setup;
  }

  @Override
  public void run(List<Root> roots, boolean oneAtATime) {
    reporter.discovering(roots);
    Run run = new Run(roots);
    try {
      LauncherFactory.create().execute(request(roots, oneAtATime).filters(run).build(), run);
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError failure) {
      if (run.top != null) {
        reporter.failed(run.top, failure);
      } else if (roots.size() == 1) {
        reporter.failedToList(roots.get(0), failure);
      } else {
        for (Root root : roots) {
          root.rewind();
          run(Collections.singletonList(root), oneAtATime);
        }
      }
    }
  }

  @Override
  public boolean selects(Set<String> tags) {
    TestDescriptor test =
        new AbstractTestDescriptor(UniqueId.forEngine("mendel"), "test") {
          @Override
          public Type getType() {
            return Type.TEST;
          }

          @Override
          public Set<TestTag> getTags() {
            return tags.stream().map(TestTag::create).collect(Collectors.toSet());
          }
        };
    return tagFilters().stream().allMatch(filter -> filter.apply(test).included());
  }

  private LauncherDiscoveryRequestBuilder request(List<Root> roots, boolean oneAtATime) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    for (Root root : roots) {
      Method only = root.onlyMethod();
      request.selectors(
          only != null && isJupiterTest(only)
              ? DiscoverySelectors.selectMethod(root.type(), only)
              : DiscoverySelectors.selectClass(root.type()));
    }
    request.filters(EngineFilter.excludeEngines("junit-vintage"));
    tagFilters().forEach(request::filters);
    Message parameters = setup.object("platform_parameters");
    for (String name : parameters.names()) {
      request.configurationParameter(name, parameters.text(name));
    }
    if (oneAtATime) {
      request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    }
    return request;
  }

  /** Listing every test of a large class takes far longer than running one of them. */
  private static boolean isJupiterTest(Method method) {
    return TestClasses.annotation(method, "org.junit.jupiter.api.Test") != null
        || TestClasses.annotation(method, "org.junit.jupiter.params.ParameterizedTest") != null;
  }

  private List<PostDiscoveryFilter> tagFilters() {
    List<PostDiscoveryFilter> filters = new ArrayList<>();
    if (!setup.texts("groups").isEmpty()) {
      filters.add(TagFilter.includeTags(setup.texts("groups")));
    }
    if (!setup.texts("excluded_groups").isEmpty()) {
      filters.add(TagFilter.excludeTags(setup.texts("excluded_groups")));
    }
    return filters;
  }

  /** Where a descriptor stands: under which requested class, and in which class. */
  private static final class Place {
    Root root;
    String className;
  }

  private final class Run implements PostDiscoveryFilter, TestExecutionListener {
    private final Root first;
    private final Map<String, Root> roots = new HashMap<>();

    /** By unique id. */
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();

    private TestPlan plan;
    Node top;

    Run(List<Root> batch) {
      first = batch.get(0);
      batch.forEach(root -> roots.put(root.name, root));
    }

    @Override
    public FilterResult apply(TestDescriptor descriptor) {
      String method =
          method(
              descriptor.getSource().orElse(null),
              descriptor.isTest(),
              descriptor.getDisplayName());
      if (method == null || !descriptor.getChildren().isEmpty()) {
        return FilterResult.included("a group");
      }
      Place place = new Place();
      for (TestDescriptor at = descriptor; at != null; at = at.getParent().orElse(null)) {
        ascend(place, at.getSource().orElse(null));
      }
      Node node = root(place).admit(className(place), method);
      if (node != null) {
        nodes.put(descriptor.getUniqueId().toString(), node);
      }
      return FilterResult.includedIf(node != null);
    }

    /** The innermost class names a test, and the outermost requested one is its root. */
    private void ascend(Place place, TestSource source) {
      if (source instanceof ClassSource) {
        String name = ((ClassSource) source).getClassName();
        place.className = place.className == null ? name : place.className;
        place.root = roots.getOrDefault(name, place.root);
      }
    }

    private Root root(Place place) {
      return place.root == null ? first : place.root;
    }

    private String className(Place place) {
      return place.className == null ? first.name : place.className;
    }

    private String method(TestSource source, boolean isTest, String displayName) {
      if (source instanceof MethodSource) {
        return ((MethodSource) source).getMethodName();
      }
      return isTest ? displayName : null;
    }

    private Node describe(TestIdentifier identifier, Node parent) {
      if (parent.isTest()) {
        return parent.invocation();
      }
      Place place = new Place();
      for (TestIdentifier at = identifier; at != null; at = plan.getParent(at).orElse(null)) {
        ascend(place, at.getSource().orElse(null));
      }
      String method =
          method(
              identifier.getSource().orElse(null),
              identifier.isTest(),
              identifier.getDisplayName());
      return method == null
          ? Node.group(root(place), place.className)
          : Node.test(root(place), className(place), method, null);
    }

    private void add(TestIdentifier identifier, Node parent) {
      Node node =
          nodes.computeIfAbsent(identifier.getUniqueId(), unused -> describe(identifier, parent));
      parent.add(node);
      plan.getChildren(identifier).forEach(child -> add(child, node));
    }

    @Override
    public void testPlanExecutionStarted(TestPlan testPlan) {
      plan = testPlan;
      top = Node.group(first, null);
      plan.getRoots().forEach(engine -> add(engine, top));
      reporter.plan(null, top);
      reporter.started(top);
    }

    @Override
    public void testPlanExecutionFinished(TestPlan testPlan) {
      reporter.finished(top, Collections.emptyList());
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier identifier) {
      Node parent = identifier.getParentId().map(nodes::get).orElse(top);
      Node node = describe(identifier, parent);
      nodes.put(identifier.getUniqueId(), node);
      reporter.plan(parent, node);
    }

    @Override
    public void executionStarted(TestIdentifier identifier) {
      reporter.started(nodes.get(identifier.getUniqueId()));
    }

    @Override
    public void executionSkipped(TestIdentifier identifier, String reason) {
      reporter.skipped(nodes.get(identifier.getUniqueId()));
    }

    @Override
    public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
      Node node = nodes.get(identifier.getUniqueId());
      if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
        reporter.finished(node, Collections.emptyList());
      } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
        reporter.skipped(node);
      } else {
        reporter.failed(node, result.getThrowable().orElseGet(AssertionError::new));
      }
    }
  }
}
