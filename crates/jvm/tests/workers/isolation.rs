//! What a test sees of its JVM, and what one request leaves to the next.

use mendel_java::value::JavaString;
use mendel_jvm::Verdict;

use crate::support::{JUNIT4, JUNIT5, Suite, jdks};

const IMPORTS: &str = "import java.util.*; import org.junit.*; import static org.junit.Assert.*;";

#[test]
fn a_fresh_loader_resets_statics_and_the_jvms_settings_are_restored() {
    let class = r#"class Dirty {
        static int runs;
        @Test void a() {
            assertEquals(1, ++runs);
            assertTrue(Dirty.class.desiredAssertionStatus());
            assertSame(Dirty.class.getClassLoader(), Thread.currentThread().getContextClassLoader());
            assertNull(System.setProperty("dirty", "yes"));
            assertNotEquals(Locale.KOREA, Locale.getDefault());
            assertNotEquals("Asia/Seoul", TimeZone.getDefault().getID());
            assertNotNull(System.out);
            Locale.setDefault(Locale.KOREA);
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Seoul"));
            System.setOut(null); } }"#;
    let imports = "import java.util.*; import org.junit.jupiter.api.*;
        import static org.junit.jupiter.api.Assertions.*;";
    for workers in jdks() {
        let mut suite = Suite::new(workers, JUNIT5, imports, &[class]);
        suite.spec.reloaded = vec![suite.classes.path().to_owned()];
        let mut running = suite.start();
        running.check(&["Dirty"], &["Dirty#a passed"]);
        running.check(&["Dirty"], &["Dirty#a passed"]);
    }
}

#[test]
fn the_projects_classes_win_over_a_library_that_has_the_same() {
    let class = |body: &str| format!("public class Twin {{ @Test public void a() {{ {body} }} }}");
    for workers in jdks() {
        let released = Suite::new(workers, JUNIT4, IMPORTS, &[&class("fail();")]);
        let mut suite = Suite::new(workers, JUNIT4, IMPORTS, &[&class("")]);
        suite.spec.run.classpath.push(released.classes.path().to_owned());
        suite.spec.reloaded = vec![suite.classes.path().to_owned()];
        suite.start().check(&["Twin"], &["Twin#a passed"]);
    }
}

#[test]
fn a_failures_message_arrives_unit_for_unit() {
    let class = r#"public class Odd { @Test public void a() { fail("\0\"é😀\ud800"); } }"#;
    let expected = JavaString("\0\"é😀".encode_utf16().chain([0xd800]).collect());
    for workers in jdks() {
        let results = Suite::new(workers, JUNIT4, IMPORTS, &[class]).start().results(&["Odd"]);
        let Verdict::Failed(thrown) = &results[0].verdict else { panic!("{results:?}") };
        assert_eq!(thrown.message.as_ref(), Some(&expected));
    }
}

#[test]
fn each_class_gets_its_own_jvm_if_the_build_says_so() {
    let classes = [
        "public class First { static int runs; @Test public void a() { assertEquals(1, ++runs); } }",
        "public class Second extends First {}",
    ];
    for workers in jdks() {
        let mut suite = Suite::new(workers, JUNIT4, IMPORTS, &classes);
        suite.start().check(&["First", "Second"], &["First#a passed", "Second#a AssertionError"]);
        suite.spec.run.reuse_jvm = false;
        suite.start().check(&["First", "Second"], &["First#a passed", "Second#a passed"]);
    }
}

#[test]
fn a_class_path_too_long_for_a_command_line_still_works() {
    let class = r#"public class Long { @Test public void a() {
        assertEquals("set", System.getenv("FOR_THE_TEST"));
        assertTrue(new java.io.File("Long.class").exists());
        assertTrue(System.getProperty("java.class.path").endsWith("1999")); } }"#;
    for workers in jdks() {
        let mut suite = Suite::new(workers, JUNIT4, IMPORTS, &[class]);
        let far = suite.classes.path().join("a folder ".repeat(9));
        let run = &mut suite.spec.run;
        run.classpath.extend((0..2000).map(|number| far.join(number.to_string())));
        run.environment.insert("FOR_THE_TEST".to_owned(), "set".to_owned());
        suite.start().check(&["Long"], &["Long#a passed"]);
    }
}
