//! JUnit 4's runners, rules and categories, in an old and the last version.

use mendel_jvm::Verdict;

use crate::support::{JUNIT4, Suite, jdks};

const IMPORTS: &str = "import java.util.*; import org.junit.*; import org.junit.runner.*;
    import org.junit.runners.*; import org.junit.experimental.runners.*;";
const CLASSES: &[&str] = &[
    "public class Plain {
        @Test public void passes() {}
        @Test public void fails() { Assert.assertEquals(1, 2); }
        @Test public void assumes() { Assume.assumeTrue(false); }
        @Ignore @Test public void ignored() {} }",
    "@Ignore public class Off { @Test public void a() {} }",
    "public class Helper {}",
    "@RunWith(Parameterized.class) public class Rows {
        @Parameterized.Parameters public static List<Object[]> rows() {
            return Arrays.asList(new Object[][] {{1}, {2}}); }
        final int row;
        public Rows(int row) { this.row = row; }
        @Test public void isOdd() { Assert.assertEquals(1, row % 2); }
        @Test public void other() {} }",
    "@RunWith(Enclosed.class) public class Outer {
        public static class Inner { @Test public void a() {} @Test public void b() {} } }",
    "public class BadStart {
        @BeforeClass public static void start() { throw mendel.probe.Probe.stub(1); }
        @Test public void a() {}
        @Test public void b() {} }",
    "public class BadEnd {
        @AfterClass public static void end() { throw new IllegalStateException(); }
        @Test public void a() {} }",
    "public class Invalid { @Test void hidden() {} }",
    "public class Twice {
        @After public void after() { throw new IllegalStateException(); }
        @Test public void a() { Assert.fail(); } }",
    "@RunWith(Suite.class) @Suite.SuiteClasses({BadStart.class, Rows.class}) public class All {}",
];

#[test]
fn every_kind_of_class_runs_under_old_and_new_versions() {
    let versions: [&[&str]; 2] = [&["junit:junit:4.5"], JUNIT4];
    for (workers, jars) in jdks().flat_map(|workers| versions.map(|jars| (workers, jars))) {
        let suite = Suite::new(workers, jars, IMPORTS, CLASSES);
        let mut running = suite.start();
        running.check_sorted(
            &["Plain", "Off", "Helper"],
            &[
                "Off#a skipped",
                "Plain#assumes skipped",
                "Plain#fails AssertionError",
                "Plain#ignored skipped",
                "Plain#passes passed",
            ],
        );
        for only in ["Rows/Rows#isOdd", "All/Rows#isOdd"] {
            running.check(&[only], &["Rows#isOdd passed", "Rows#isOdd[1] AssertionError"]);
        }
        running.check(&["Outer/Outer$Inner#b"], &["Outer$Inner#b passed"]);
        running.check_sorted(
            &["BadStart"],
            &["BadStart#a Error stubs [1]", "BadStart#b Error stubs [1]"],
        );
        running.check(&["BadEnd"], &["BadEnd#a passed", "BadEnd# IllegalStateException"]);
        running.check(&["Missing"], &["Missing# ClassNotFoundException"]);
        let invalid = running.results(&["Invalid/Invalid#hidden"]);
        assert!(
            matches!(&invalid[0].verdict, Verdict::Failed(_)) && invalid[0].id.method.is_empty()
        );
        let twice = running.check(&["Twice"], &["Twice#a AssertionError"]);
        assert!(matches!(&twice[0].verdict, Verdict::Failed(first) if first.suppressed.len() == 1));
    }
}

#[test]
fn categories_choose_tests_also_in_a_fresh_loader() {
    let class = "public class Mixed {
        public interface Slow {} public interface Slower extends Slow {} public interface Net {}
        @Rule public org.junit.rules.TestName name = new org.junit.rules.TestName();
        @Test public void plain() {}
        @Category(Slower.class) @Test public void slow() {
            Assert.assertEquals(\"slow\", name.getMethodName()); }
        @Category({Slow.class, Net.class}) @Test public void remote() {} }";
    let imports = "import org.junit.*; import org.junit.experimental.categories.Category;";
    for workers in jdks() {
        let mut suite = Suite::new(workers, JUNIT4, imports, &[class]);
        suite.spec.reloaded = vec![suite.classes.path().to_owned()];
        suite.spec.run.groups = vec!["Mixed$Slow".to_owned()];
        suite.spec.run.excluded_groups = vec!["Mixed$Net".to_owned()];
        suite.start().check(&["Mixed"], &["Mixed#slow passed"]);
    }
}
