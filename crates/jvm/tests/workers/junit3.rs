//! JUnit 3's test cases, suites and decorators, under each JUnit that can run them.

use crate::support::{JUNIT3, JUNIT4, Suite, jdks};

const IMPORTS: &str = "import junit.framework.*; import junit.extensions.*;";
const CLASSES: &[&str] = &[
    "public abstract class Base extends TestCase { public void testInherited() {} }",
    "public class Plain extends Base { public void testFails() { assertEquals(1, 2); } }",
    "public class Empty extends TestCase {}",
    "public class Guarded extends TestCase {
        static boolean open;
        public void testA() { assertTrue(open); }
        public void testB() { assertTrue(open); } }",
    "public class All { public static Test suite() {
        TestSuite all = new TestSuite();
        all.addTestSuite(Plain.class);
        all.addTest(new TestSetup(new TestSuite(Guarded.class)) {
            protected void setUp() { Guarded.open = true; }
            protected void tearDown() { Guarded.open = false; } });
        return all; } }",
    "public class BadSetup { public static Test suite() {
        return new TestSetup(new TestSuite(Guarded.class)) {
            protected void setUp() { throw mendel.probe.Probe.stub(4); } }; } }",
    "public class BadSuite { public static Test suite() { throw new IllegalStateException(); } }",
    "public class Twice { public static Test suite() {
        return new RepeatedTest(TestSuite.createTest(Plain.class, \"testInherited\"), 2); } }",
    "public class BadField extends TestCase {
        int field = Integer.parseInt(\"x\");
        public void testA() {} }",
];

#[test]
fn cases_and_suites_run_whole_or_one_test_at_a_time() {
    for (workers, jars) in jdks().flat_map(|workers| [(workers, JUNIT3), (workers, JUNIT4)]) {
        let suite = Suite::new(workers, jars, IMPORTS, CLASSES);
        let mut running = suite.start();
        running.check_sorted(
            &["Base", "Plain", "Empty"],
            &["Plain#testFails AssertionFailedError", "Plain#testInherited passed"],
        );
        let results = running.check(&["All/Guarded#testB"], &["Guarded#testB passed"]);
        assert_eq!(results[0].root, "All");
        assert_eq!(running.results(&["All"]).len(), 4);
        running.check_sorted(
            &["BadSetup"],
            &["Guarded#testA Error stubs [4]", "Guarded#testB Error stubs [4]"],
        );
        running.check(&["BadSuite"], &["BadSuite# IllegalStateException"]);
        running.check(&["BadField"], &["BadField#testA NumberFormatException"]);
        running.check(&["Twice"], &["Plain#testInherited passed", "Plain#testInherited[1] passed"]);
    }
}

#[test]
fn a_junit_4_class_can_stand_in_a_junit_3_suite() {
    let classes = [
        "public class Newer {
            @org.junit.Test public void a() {}
            @org.junit.Test public void b() {}
            public static Test suite() { return new JUnit4TestAdapter(Newer.class); } }",
        "public class Decorated { public static Test suite() {
            return new TestSetup(Newer.suite()); } }",
    ];
    for workers in jdks() {
        let suite = Suite::new(workers, JUNIT4, IMPORTS, &classes);
        let mut running = suite.start();
        running.check_sorted(&["Newer"], &["Newer#a passed", "Newer#b passed"]);
        running.check(&["Newer/Newer#b"], &["Newer#b passed"]);
        running.check_sorted(&["Decorated"], &["Newer#a passed", "Newer#b passed"]);
    }
}
