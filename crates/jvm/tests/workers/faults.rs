//! Tests that cost their worker: each gets its own verdict, and the run goes on.

use std::fs;
use std::time::Duration;

use mendel_jvm::{JvmError, Verdict, Workers};
use mendel_project::Cancel;

use crate::support::{JUNIT3, JUNIT4, JUNIT5, Suite, cache, jdks};

/// Far more than any test here needs, unless it never ends.
const SHORT_LIMIT: Duration = Duration::from_secs(2);

const OF_JUNIT4: &str = "import java.io.*; import java.util.*; import org.junit.*;
    import org.junit.runner.*; import org.junit.runners.*;";
const OF_JUNIT5: &str = "import java.util.*; import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;";

#[test]
fn each_fault_costs_one_worker_and_nothing_runs_twice() {
    let class = r#"@FixMethodOrder(MethodSorters.NAME_ASCENDING) public class Faults {
        static List<long[]> hoard = new ArrayList<>();
        @Test public void a() throws Exception { Assert.assertTrue(new File("a").createNewFile()); }
        @Test public void b() { mendel.probe.Probe.stub(1); System.exit(3); }
        @Test public void c() { Runtime.getRuntime().halt(0); }
        @Test public void d() { while (true) hoard.add(new long[1000]); }
        @Test public void e() { while (true) System.err.write(new byte[999], 0, 999); }
        @Test public void f() throws Exception {
            OutputStream raw = new FileOutputStream(FileDescriptor.out);
            while (true) raw.write(new byte[9999]); }
        @Test public void g() throws Exception {
            new FileOutputStream(FileDescriptor.out).write("{\"done\":{}}\n".getBytes());
            Assert.assertEquals(-1, System.in.read());
            new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start();
            Thread.currentThread().interrupt(); }
        @Test(expected = OutOfMemoryError.class) public void h() { hoard.add(new long[1 << 28]); } }"#;
    for workers in jdks() {
        let suite = Suite::new(workers, JUNIT4, OF_JUNIT4, &[class]);
        let mut running = suite.start();
        let expected = [
            "Faults#a passed",
            "Faults#b exited 3 stubs [1]",
            "Faults#c exited 0",
            "Faults#d outofmemory",
            "Faults#e flooded",
            "Faults#f flooded",
            "Faults#g passed",
            "Faults#h passed",
        ];
        running.check(&["Faults"], &expected);
        running.check(&["Faults/Faults#c"], &["Faults#c exited 0"]);
        running.check(&["Faults/Faults#h"], &["Faults#h passed"]);
    }
}

#[test]
fn a_hung_test_is_reported_with_its_stack_and_recording() {
    let classes = [
        "@FixMethodOrder(MethodSorters.NAME_ASCENDING) public class Hangs {
            @Test public void a() throws Exception { mendel.probe.Probe.stub(5); Thread.sleep(1L << 40); }
            @Test public void b() {} }",
        "public class Stuck {
            static { while (Boolean.TRUE) java.util.concurrent.locks.LockSupport.park(); }
            @Test public void a() {} }",
    ];
    for workers in jdks() {
        let suite = Suite::new(workers, JUNIT4, OF_JUNIT4, &classes);
        let mut running = suite.start();
        running.limit = SHORT_LIMIT;
        let expected = ["Hangs#a hung stubs [5]", "Hangs#b passed", "Stuck#a hung"];
        let results = running.check(&["Hangs", "Stuck"], &expected);
        let Verdict::Hung(stack) = &results[0].verdict else { unreachable!() };
        assert!(stack.iter().any(|frame| frame.class == "Hangs" && frame.method == "a"));
    }
}

#[test]
fn a_fault_while_looking_for_tests_is_blamed_on_the_class() {
    let classes = [
        "public class Quits { public static Test suite() { System.exit(1); return null; } }",
        "public class Sound extends TestCase { public void testA() {} }",
    ];
    for workers in jdks() {
        let suite = Suite::new(workers, JUNIT3, "import junit.framework.*;", &classes);
        suite.start().check(&["Quits", "Sound"], &["Quits# exited 1", "Sound#testA passed"]);
    }
}

#[test]
fn on_the_platform_faults_are_traced_to_invocations_set_up_and_tear_down() {
    let classes = [
        "@TestMethodOrder(MethodOrderer.MethodName.class) class Rows {
            @ParameterizedTest @ValueSource(ints = {1, 2, 3}) void a(int row) {
                if (row > 1) System.exit(row); }
            @Test void b() { List<long[]> all = new ArrayList<>(); while (true) all.add(new long[9999]); }
            @Test void c() {} }",
        "class Start { @BeforeAll static void start() { System.exit(4); } @Test void a() {} }",
        "class End { @AfterAll static void end() { System.exit(5); } @Test void a() {} }",
    ];
    let expected = [
        "Rows#a passed",
        "Rows#a[1] exited 2",
        "Rows#b outofmemory",
        "Rows#c passed",
        "Start#a exited 4",
        "End#a passed",
        "End# exited 5",
    ];
    for workers in jdks() {
        let suite = Suite::new(workers, JUNIT5, OF_JUNIT5, &classes);
        suite.start().check(&["Rows", "Start", "End"], &expected);
    }
}

#[test]
fn a_test_that_ran_beside_the_culprit_is_not_blamed() {
    // In parallel both are running when the JVM ends; one at a time, neither waits.
    let class = "class Pair {
        static java.util.concurrent.CountDownLatch both = new java.util.concurrent.CountDownLatch(2);
        static boolean meet() throws Exception {
            if (Thread.currentThread().getName().equals(\"main\")) return false;
            both.countDown(); both.await(); return true; }
        @Test void guilty() throws Exception { meet(); System.exit(1); }
        @Test void innocent() throws Exception { if (meet()) Thread.sleep(1L << 40); } }";
    for workers in jdks() {
        let mut suite = Suite::new(workers, JUNIT5, OF_JUNIT5, &[class]);
        let settings = [
            ("enabled", "true"),
            ("mode.default", "concurrent"),
            ("config.strategy", "fixed"),
            ("config.fixed.parallelism", "4"),
        ];
        suite.spec.run.platform_parameters.extend(settings.map(|(name, value)| {
            (format!("junit.jupiter.execution.parallel.{name}"), value.to_owned())
        }));
        suite.start().check_sorted(&["Pair"], &["Pair#guilty exited 1", "Pair#innocent passed"]);
    }
}

#[test]
fn a_jvm_that_does_not_start_is_quoted() {
    for workers in jdks() {
        let mut suite = Suite::new(workers, JUNIT4, "", &["class None {}"]);
        suite.spec.run.jvm_args.push("-XX:+NoSuchFlag".to_owned());
        let mut running = suite.start();
        let error = running.runner.run(&running.request(&["None"]), &mut |_| {}).unwrap_err();
        assert!(error.is_project_fault());
        assert!(error.to_string().contains("Unrecognized VM option 'NoSuchFlag'"), "{error}");
    }
}

#[test]
fn cancelling_ends_the_worker_and_the_processes_that_it_started() {
    // The child holds a port open for as long as it lives.
    let class = r#"@FixMethodOrder(MethodSorters.NAME_ASCENDING) public class Spawns {
        public static void main(String[] arguments) throws Exception {
            java.net.ServerSocket server =
                new java.net.ServerSocket(0, 1, java.net.InetAddress.getByName("127.0.0.1"));
            System.out.println(server.getLocalPort());
            java.net.Socket held = server.accept();
            held.getInputStream().read(); }
        @Test public void a() throws Exception {
            Process child = new ProcessBuilder(System.getProperty("java.home") + "/bin/java",
                "-cp", System.getProperty("java.class.path"), "Spawns").start();
            try (Writer port = new FileWriter("port")) {
                port.write(new Scanner(child.getInputStream()).nextLine()); } }
        @Test public void b() throws Exception { Thread.sleep(1L << 40); } }"#;
    for shared in jdks() {
        let cancel = Cancel::default();
        let workers = Workers::new(shared.jdk().clone(), cache(), cancel.clone(), 1).unwrap();
        let suite = Suite::new(shared, JUNIT4, OF_JUNIT4, &[class]);
        let request = suite.start().request(&["Spawns"]);
        let mut to_child = None;
        let outcome = workers.runner(&suite.spec).unwrap().run(&request, &mut |_| {
            let port = fs::read_to_string(suite.classes.path().join("port")).unwrap();
            to_child = std::net::TcpStream::connect(format!("127.0.0.1:{port}")).ok();
            cancel.cancel();
        });
        assert!(matches!(outcome, Err(JvmError::Cancelled)));
        let mut to_child = to_child.unwrap();
        to_child.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        match std::io::Read::read(&mut to_child, &mut [0]) {
            Ok(bytes) => assert_eq!(bytes, 0),
            Err(error) => assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset),
        }
    }
}
