//! A throwaway project, and runs of the binary in it.
//! All runs share one cache, so that the worker is compiled only once.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use tempfile::TempDir;

pub const MAIN: &str = "src/main/java/shop/Cart.java";
pub const TEST: &str = "src/test/java/shop/CartTest.java";

const CART: &str = "package shop;

public class Cart {
  public int total() {
    return 21;
  }

  public String currency() {
    return \"EUR\";
  }
}
";

const CART_TEST: &str = "package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class CartTest {
  @Test
  public void adds() {
    assertEquals(21, new Cart().total());
  }

  @Test
  public void paysInEuros() {
    assertEquals(\"EUR\", new Cart().currency());
  }
}
";

pub struct Sandbox(TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn empty() -> Sandbox {
        Sandbox(tempfile::tempdir().expect("a temporary folder"))
    }

    /// A class and its two passing tests, without git.
    pub fn shop() -> Sandbox {
        let sandbox = Sandbox::empty();
        sandbox.write(MAIN, CART);
        sandbox.write(TEST, CART_TEST);
        sandbox
    }

    pub fn committed(self) -> Sandbox {
        self.git(&["init", "--quiet"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--no-verify", "--message", "Start"]);
        self
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let file = self.root().join(path);
        fs::create_dir_all(file.parent().expect("a file is in a folder")).expect("it is writable");
        fs::write(file, contents).expect("it is writable");
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).expect("the file is there")
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} lacks {from}");
        self.write(path, text.replace(from, to));
    }

    /// Every file with its bytes, git's own included.
    pub fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_under(self.root())
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let settings =
            ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"];
        let mut git = Command::new("git");
        git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        let run = Run::of(git.current_dir(self.root()));
        assert_eq!(run.code, Some(0), "{}", run.stderr);
        run.stdout
    }

    pub fn mendel(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mendel"));
        command.current_dir(self.root()).stdin(Stdio::null()).env_remove("CLICOLOR_FORCE");
        command.env_remove("MENDEL_Z3");
        command.env("MENDEL_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli-cache"));
        command
    }

    /// The binary without a build tool, with JUnit 4 and these words as its arguments.
    pub fn plain(&self, words: &str) -> Command {
        let mut command = self.mendel();
        command.arg("--classpath").arg(junit()).args(words.split(' '));
        command
    }

    pub fn run(&self, words: &str) -> Run {
        Run::of(&mut self.plain(words))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        Run::from(command.output().expect("the program starts"))
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).expect("standard output is JSON")
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

/// By their paths relative to `root`.
pub fn files_under(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(root).into_iter().flatten();
    let read = |entry: walkdir::DirEntry| {
        Some((entry.path().strip_prefix(root).ok()?.to_owned(), fs::read(entry.path()).ok()?))
    };
    entries.filter_map(read).collect()
}

fn junit() -> OsString {
    env::join_paths(mendel_testkit::classpath(&["junit:junit:4.13.2"])).expect("plain paths")
}
