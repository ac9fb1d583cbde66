//! Repairs a build that the real Gradle describes.

use crate::sandbox::{Run, Sandbox};

const SETTINGS: &str = "rootProject.name = 'shop'; include 'app', 'core'";

const SHARED: &str = r#"
subprojects {
    apply plugin: 'java-library'
    apply plugin: 'java-test-fixtures'
    repositories { mavenCentral() }
    dependencies {
        testImplementation 'org.junit.jupiter:junit-jupiter:5.14.4'
        testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
    }
    tasks.withType(JavaCompile).configureEach { options.compilerArgs += ['-Werror', '-Xlint:all'] }
    test {
        useJUnitPlatform { excludeTags 'slow' }
        systemProperty 'unit', providers.gradleProperty('unit').get()
    }
}
project(':app') {
    dependencies {
        implementation project(':core')
        testImplementation testFixtures(project(':core'))
    }
    def made = layout.buildDirectory.dir('made')
    def generate = tasks.register('generate') {
        outputs.dir(made)
        doLast { made.get().file('Made.java').asFile.text = 'class Made { static int two() { return 2; } }' }
    }
    sourceSets.main.java.srcDir(generate)
    processResources { expand(name: project.name) }
}"#;

const FIXTURE: &str = "public class Samples { public static int fee() { return Fees.flat(); } }";
const CORE_TEST: &str = "class FeesTest { @org.junit.jupiter.api.Test void label() { assert Fees.label(\"x\").endsWith(\"x\"); } }";
const APP: &str = "class App { static int twice(int fee) { return Made.two() * fee; } }";

const TESTS: &str = r#"
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class Checks {
    @Nested class Inner { @Test void fee() { assertEquals(6, App.twice(Samples.fee())); } }
    static class Apart {
        @Test void setting() { assertEquals("3 ct", Fees.label(System.getProperty("unit"))); }
    }
    @Test void resource() throws Exception {
        assertEquals('a', App.class.getResourceAsStream("name.txt").read());
    }
    @Test @Tag("slow") void excluded() { fail(); }
}"#;

fn fees(method: &str, space: &str) -> String {
    format!(
        "public class Fees {{ public static int {method}() {{ return 3; }}
           public static String label(String unit) {{ return \"3{space}\" + unit; }} }}"
    )
}

#[test]
fn fixtures_and_tests_of_several_projects_are_repaired() {
    let sandbox = Sandbox::empty();
    for (path, text) in [
        ("settings.gradle", SETTINGS),
        ("build.gradle", SHARED),
        ("gradle.properties", "org.gradle.configuration-cache=true"),
        ("mendel.toml", "build-arg = '-Punit=ct'"),
        ("core/src/main/java/Fees.java", &fees("flat", " ")),
        ("core/src/testFixtures/java/Samples.java", FIXTURE),
        ("core/src/test/java/FeesTest.java", CORE_TEST),
        ("app/src/main/java/App.java", APP),
        ("app/src/main/resources/name.txt", "$name"),
        ("app/src/test/java/Checks.java", TESTS),
    ] {
        sandbox.write(path, text);
    }
    let sandbox = sandbox.committed();
    sandbox.write("core/src/main/java/Fees.java", fees("flatFee", "-"));

    let run = Run::of(sandbox.mendel().args(["repair", "--apply", "-C", "app/src"])).exits(0);
    let fixture = sandbox.read("core/src/testFixtures/java/Samples.java");
    assert!(fixture.contains("Fees.flatFee()"), "{}", run.stdout);
    assert_eq!(sandbox.read("app/src/test/java/Checks.java"), TESTS.replace("3 ct", "3-ct"));
    assert_eq!(sandbox.git(&["status", "--short"]).lines().count(), 3);

    let of_core = Run::of(sandbox.mendel().args(["repair", "--module=core", "--format=json"]));
    let of_core = of_core.exits(0).json();
    assert_eq!((&of_core["tests_run"], &of_core["notes"]), (&1.into(), &serde_json::json!([])));

    for file in ["core/src/main/java/Fees.java", "app/src/main/java/App.java"] {
        sandbox.edit(file, "; } }", "; } int idle() { return 0; } }");
    }
    let of_app = Run::of(sandbox.mendel().args(["review", "--module=app", "--format=json"]));
    let of_app = of_app.json()["findings"].to_string();
    assert!(of_app.contains("App#idle") && !of_app.contains("Fees#idle"), "{of_app}");

    let run = Run::of(sandbox.mendel().args(["doctor", "--tests"])).exits(0);
    assert!(run.stdout.contains("4 pass and 0 fail, in each class as in Gradle"), "{}", run.stdout);
}
