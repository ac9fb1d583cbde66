package mendel.runner;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import mendel.common.Message;

/** The test frameworks on the class path, and which of them gets which class. */
public final class Frameworks {
  public final Reporter reporter;
  public final Message setup;

  /** Each is null if the project lacks it. */
  public final ClassFramework junit4;

  private final ClassFramework junit3;
  private final ClassFramework testNg;
  private final BatchFramework platform;
  private final boolean runsJUnit3And4;
  private final Categories categories;

  Frameworks(Message setup, Reporter reporter) throws IOException, ReflectiveOperationException {
    this.setup = setup;
    this.reporter = reporter;
    ClassLoader adapters = loader(Collections.singletonList(setup.text("adapter_classes")));
    junit3 = (ClassFramework) adapter(adapters, "JUnit3");
    junit4 = (ClassFramework) adapter(adapters, "JUnit4");
    testNg = (ClassFramework) adapter(adapters, "TestNg");
    platform = (BatchFramework) adapter(adapters, "JUnitPlatform");
    runsJUnit3And4 = platform == null || find("org/junit/vintage/engine/VintageTestEngine") != null;
    categories = new Categories(setup.texts("groups"), setup.texts("excluded_groups"));
  }

  /** The adapters that this class path needs, each with the address of its framework. */
  static Map<String, String> locate() {
    Map<String, String> found = new TreeMap<>();
    found.put("JUnit3", find("junit/framework/TestCase"));
    found.put("JUnit4", find("org/junit/runner/Request"));
    found.put("JUnitPlatform", find("org/junit/platform/launcher/Launcher"));
    // Beside the Platform, build tools run TestNG only through an engine.
    found.put("TestNg", found.get("JUnitPlatform") == null ? find("org/testng/TestNG") : null);
    found.values().removeAll(Collections.singleton(null));
    return found;
  }

  private static String find(String className) {
    URL address = ClassLoader.getSystemResource(className + ".class");
    return address == null ? null : address.toString();
  }

  static URLClassLoader loader(List<String> classpath) throws IOException {
    URL[] urls = new URL[classpath.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(classpath.get(i)).toURI().toURL();
    }
    return new FreshLoader(urls);
  }

  private Object adapter(ClassLoader adapters, String name) throws ReflectiveOperationException {
    if (!setup.texts("adapters").contains(name)) {
      return null;
    }
    Class<?> adapter = adapters.loadClass("mendel.runner.frameworks." + name);
    return adapter.getConstructor(Frameworks.class).newInstance(this);
  }

  /** The node of a JUnit 3 or 4 test, or null if it is not to run. */
  public Node admit(Root root, TestName test) {
    return categories.select(test, platform) ? root.admit(test.className, test.method) : null;
  }

  /** Like Surefire, runs the Platform's own tests first and those of JUnit 3 and 4 after them. */
  void run(Message request, ClassLoader loader) {
    List<Root> modern = new ArrayList<>();
    List<Root> classic = new ArrayList<>();
    List<Root> all = new ArrayList<>();
    request.objects("roots").forEach(selection -> all.add(new Root(selection)));
    Set<String> names = all.stream().map(root -> root.name).collect(Collectors.toSet());
    for (Root root : all) {
      reporter.discovering(Collections.singletonList(root));
      try {
        root.type = Class.forName(root.name, false, loader);
        if (!TestClasses.isPartOf(root.type, names)) {
          sort(root, modern, classic);
        }
      } catch (ClassNotFoundException | LinkageError | RuntimeException unloadable) {
        reporter.failedToList(root, unloadable);
      }
    }
    for (List<Root> batch : batches(modern, request.flag("separately"))) {
      platform.run(batch, request.flag("one_at_a_time"));
      batch.removeAll(classic);
      reporter.completed(batch);
    }
    for (Root root : classic) {
      // A test may have left another loader behind.
      Thread.currentThread().setContextClassLoader(loader);
      runClassic(root);
      reporter.completed(Collections.singletonList(root));
    }
  }

  private void sort(Root root, List<Root> modern, List<Root> classic) {
    int modifiers = root.type.getModifiers();
    if (Modifier.isAbstract(modifiers)) {
      return;
    }
    boolean isClassic = TestClasses.isJUnit3(root.type) || TestClasses.isJUnit4(root.type);
    if (platform == null) {
      if (isClassic || isTestNg(root.type)) {
        classic.add(root);
      }
      return;
    }
    boolean isBridge = TestClasses.isBridgeToPlatform(root.type);
    if (!isClassic || TestClasses.mayUsePlatform(root.type)) {
      modern.add(root);
    }
    if (isClassic && runsJUnit3And4 && Modifier.isPublic(modifiers) && !isBridge) {
      classic.add(root);
    }
  }

  private boolean isTestNg(Class<?> type) {
    return testNg != null && !TestClasses.testNgTests(type).isEmpty();
  }

  /** An inner class runs alone, because the Platform files its tests under the outer class. */
  private static List<List<Root>> batches(List<Root> roots, boolean separately) {
    List<List<Root>> batches = new ArrayList<>();
    boolean lastWasAlone = true;
    for (Root root : roots) {
      boolean isInner = root.name.contains("$") && !Modifier.isStatic(root.type.getModifiers());
      if (lastWasAlone || isInner) {
        batches.add(new ArrayList<>());
      }
      batches.get(batches.size() - 1).add(root);
      lastWasAlone = separately || isInner;
    }
    return batches;
  }

  private void runClassic(Root root) {
    reporter.discovering(Collections.singletonList(root));
    Node top = Node.group(root, root.name);
    Runnable tests;
    try {
      ClassFramework junit = TestClasses.isJUnit3(root.type) ? junit3 : junit4;
      tests = (isTestNg(root.type) ? testNg : junit).plan(root.type, root, top);
    } catch (Throwable failure) {
      reporter.failedToList(root, failure);
      return;
    }
    if (top.holdsTests()) {
      reporter.plan(null, top);
      reporter.started(top);
      try {
        tests.run();
        reporter.finished(top, Collections.emptyList());
      } catch (Throwable failure) {
        reporter.failed(top, failure);
      }
    }
  }
}
