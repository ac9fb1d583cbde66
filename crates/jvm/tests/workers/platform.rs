//! JUnit 5 and 6 through the Platform's launcher.

use crate::support::{JUNIT5, Suite, jdks};

const EARLY: &[&str] =
    &["org.junit.jupiter:junit-jupiter:5.4.2", "org.junit.platform:junit-platform-launcher:1.4.2"];
const JUNIT6: &[&str] =
    &["org.junit.jupiter:junit-jupiter:6.0.0", "org.junit.platform:junit-platform-launcher:6.0.0"];

const IMPORTS: &str = "import java.util.stream.*; import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;";
const CLASSES: &[&str] = &[
    "abstract class Base { @Test void inherited() {} }",
    "class Kinds extends Base {
        @Disabled @Test void disabled() {}
        @Test void assumes() { Assumptions.assumeTrue(false); }
        @ParameterizedTest @ValueSource(ints = {1, 2}) void rows(int row) {
            Assertions.assertEquals(1, row); }
        @RepeatedTest(2) void repeated() {}
        @TestFactory Stream<DynamicTest> made() {
            return Stream.of(DynamicTest.dynamicTest(\"one\", () -> {})); }
        @ParameterizedTest @MethodSource(\"none\") void unfed(int row) {}
        static IntStream none() { throw mendel.probe.Probe.stub(2); }
        @Nested class Inner { @Test void deep() {} } }",
    "class Zebra { @Test void a() {} }",
    "class Helper {}",
    "class BadStart {
        @BeforeAll static void start() { throw mendel.probe.Probe.stub(1); }
        @Test void a() {}
        @Nested class Inner { @Test void b() {} } }",
    "class Swallows {
        @BeforeAll static void start() { mendel.probe.Probe.stub(3); }
        @Nested class One { @Test void a() {} }
        @Nested class Two { @Test void b() {} } }",
    "class BadEnd {
        @AfterAll static void end() { throw new IllegalStateException(); }
        @Test void a() {} }",
    "class BadStatic { static int field = Integer.parseInt(\"x\"); @Test void a() {} }",
];

#[test]
fn every_kind_of_test_runs_under_early_and_late_versions() {
    for workers in jdks() {
        let latest = if workers.jdk().major >= 17 { JUNIT6 } else { JUNIT5 };
        for jars in [EARLY, latest] {
            let suite = Suite::new(workers, jars, IMPORTS, CLASSES);
            let mut running = suite.start();
            running.check_sorted(
                &["Base", "Kinds", "Helper"],
                &[
                    "Kinds#assumes skipped",
                    "Kinds#disabled skipped",
                    "Kinds#inherited passed",
                    "Kinds#made passed",
                    "Kinds#repeated passed",
                    "Kinds#repeated[1] passed",
                    "Kinds#rows passed",
                    "Kinds#rows[1] AssertionFailedError",
                    "Kinds#unfed Error stubs [2]",
                    "Kinds$Inner#deep passed",
                ],
            );
            let results = running.check(
                &["Zebra", "Kinds/Kinds$Inner#deep", "BadEnd", "Kinds/Kinds#inherited"],
                &[
                    "Zebra#a passed",
                    "Kinds#inherited passed",
                    "Kinds$Inner#deep passed",
                    "BadEnd#a passed",
                    "BadEnd# IllegalStateException",
                ],
            );
            assert_eq!(results[2].root, "Kinds");
            running.check(&["Kinds$Inner"], &["Kinds$Inner#deep passed"]);
            running.check(
                &["BadStart", "BadStatic", "Zebra"],
                &[
                    "BadStart#a Error stubs [1]",
                    "BadStart$Inner#b Error stubs [1]",
                    "BadStatic#a ExceptionInInitializerError",
                    "Zebra#a passed",
                ],
            );
            running.check_sorted(
                &["Swallows"],
                &["Swallows$One#a passed stubs [3]", "Swallows$Two#b passed stubs [3]"],
            );
        }
    }
}

#[test]
fn tags_and_configuration_parameters_apply() {
    let class = "class Tagged {
        @Tag(\"fast\") @Disabled @Test void fast() {}
        @Tag(\"fast\") @Tag(\"net\") @Test void remote() {}
        @Test void plain() {} }";
    for workers in jdks() {
        let mut suite = Suite::new(workers, JUNIT5, IMPORTS, &[class]);
        let run = &mut suite.spec.run;
        run.groups = vec!["fast | slow".to_owned()];
        run.excluded_groups = vec!["net".to_owned()];
        run.platform_parameters.insert("junit.jupiter.conditions.deactivate".into(), "*".into());
        suite.start().check(&["Tagged"], &["Tagged#fast passed"]);
    }
}

#[test]
fn a_parameterized_class_runs_one_method_in_all_its_invocations() {
    let class = "@ParameterizedClass @ValueSource(ints = {1, 2}) class Rows {
        @Parameter int row;
        @Test void a() {}
        @Test void isOdd() { Assertions.assertEquals(1, row); } }";
    for workers in jdks() {
        Suite::new(workers, JUNIT5, IMPORTS, &[class]).start().check(
            &["Rows/Rows#isOdd"],
            &["Rows#isOdd passed", "Rows#isOdd[1] AssertionFailedError"],
        );
    }
}

#[test]
fn junit_4_classes_run_only_where_the_vintage_engine_is_present() {
    let classes = [
        "public class Older { @org.junit.Test public void a() {} }",
        "public class Both { @org.junit.Test public void a() {} @Test void b() {} }",
    ];
    let with_junit4 = [JUNIT5, &["junit:junit:4.13.2"]].concat();
    let with_vintage = [JUNIT5, &["org.junit.vintage:junit-vintage-engine:5.13.4"]].concat();
    for workers in jdks() {
        let suite = Suite::new(workers, &with_junit4, IMPORTS, &classes);
        suite.start().check(&["Older", "Both"], &["Both#b passed"]);
        let suite = Suite::new(workers, &with_vintage, IMPORTS, &classes);
        let expected = ["Both#b passed", "Older#a passed", "Both#a passed"];
        suite.start().check(&["Older", "Both"], &expected);
    }
}
