//! `mendel assist` as a user runs it: from another editor and a terminal, and in a browser.

use std::io::{BufRead, BufReader, Lines};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

use crate::sandbox::{Run, Sandbox};

const WRITTEN: &str = "src/test/java/shop/SafeGeneratedTest.java";

/// Neither the search nor the solver can undo the digest.
const SAFE: &str = r#"package shop;

import java.io.File;
import java.nio.file.Files;

public class Safe {
    private static int digest(String text) {
        return java.util.UUID.nameUUIDFromBytes(text.getBytes()).hashCode();
    }

    public static String open(String phrase, int turns) {
        if (digest(phrase) != digest(new StringBuilder("emases nepo").reverse().toString())) {
            return "shut";
        }
        return turns == 417 ? "open" : "ajar";
    }

    public static String note(File file, boolean isLoud) throws Exception {
        String text = new String(Files.readAllBytes(file.toPath()), "UTF-8");
        return isLoud ? text + "!" : text;
    }

    public static int sign(int value) {
        if (value * 0 > 0) {
            return 1;
        }
        return 0;
    }
}
"#;

struct Assisting {
    /// `None` once it has ended.
    child: Option<Child>,
    progress: Lines<BufReader<ChildStderr>>,
}

impl Assisting {
    fn start(sandbox: &Sandbox) -> Self {
        sandbox.write("src/main/java/shop/Safe.java", SAFE);
        let mut command = sandbox.plain("assist Safe --stall 2s --jobs 1 --format json");
        let mut child =
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("it starts");
        let progress = BufReader::new(child.stderr.take().expect("a pipe")).lines();
        Self { child: Some(child), progress }
    }

    /// The rest of the next line of progress that has these words.
    fn after(&mut self, words: &str) -> String {
        let mut lines =
            self.progress.by_ref().map_while(Result::ok).inspect(|it| eprintln!("{it}"));
        lines.find_map(|line| Some(line.split_once(words)?.1.to_owned())).expect(words)
    }

    fn end(mut self) -> Run {
        Run::from(self.child.take().expect("it runs").wait_with_output().expect("it ends"))
    }
}

/// It would wait for help for ever if a test failed.
impl Drop for Assisting {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

#[cfg(unix)]
#[test]
fn help_from_another_editor_is_run_and_an_interrupt_writes_its_tests() {
    let sandbox = Sandbox::empty();
    let help = |body: &str| {
        let text =
            format!("package shop;\nclass SafeHelp {{\nstatic void seed() {{ {body} }}\n}}\n");
        sandbox.write("src/test/java/shop/SafeHelp.java", text);
    };
    help("Safe.open();");
    let mut run = Assisting::start(&sandbox);
    run.after("SafeHelp.java:3: ");
    run.after("Paused at ");
    help("Safe.open(\"open sesame\", 417);");
    run.after("Branches that the search lacked: ");
    let id = run.child.as_ref().unwrap().id();
    Run::of(Command::new("kill").args(["-INT", &id.to_string()])).exits(0);
    assert_eq!(run.end().exits(130).json()["classes"][0]["file"], WRITTEN);
    assert!(
        sandbox.read(WRITTEN).contains("assertEquals(\"open\", Safe.open(\"open sesame\", 417));")
    );
}

#[test]
fn a_port_in_use_or_several_classes_are_wrong_usage() {
    let sandbox = Sandbox::shop();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let run = sandbox.run(&format!("assist Cart --port {}", listener.local_addr().unwrap().port()));
    assert!(run.exits(2).stderr.contains("give --port another"));
    sandbox.write("src/main/java/shop/Safe.java", SAFE);
    assert!(sandbox.run("assist shop").exits(2).stderr.contains("stands for 2 classes"));
}

#[test]
#[ignore = "needs Chromium, and `npm ci` in crates/report/tests/web; .ci/run runs it"]
fn the_whole_loop_works_in_chromium() {
    let sandbox = Sandbox::empty();
    let mut run = Assisting::start(&sandbox);
    let status = Command::new("node")
        .args(["--test", "assist.test.mjs"])
        .env("PAGE", run.after("Open "))
        .env("PROJECT", sandbox.root())
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../report/tests/web"))
        .status()
        .expect("node is on the PATH");
    assert!(status.success());
    assert_eq!(run.end().exits(0).json()["classes"][0]["branches"]["covered"], 7);

    // Another run measures the written tests as the build runs them, and finds the mark again.
    let again = sandbox.run("generate Safe --format json").exits(0).json();
    let class = &again["classes"][0];
    assert_eq!(class["branches"]["covered_before"], 7);
    assert_eq!(class["help"]["infeasible"][0]["reason"], "It is never above zero.");
    assert_eq!(class["uncovered"], serde_json::json!([]));
}
