//! Repairs a made-up project at two sizes, to see how time and memory grow.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::maven::{binary, time_with_empty_cache};

const TESTS_PER_CLASS: usize = 30;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// JUnit 4 and Hamcrest
    #[arg(long, value_name = "PATHS")]
    classpath: String,
    /// The numbers of tests, of which one in 30 is broken
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "3000,30000")]
    tests: Vec<usize>,
    /// The binary to time [default: a release build]
    #[arg(long, value_name = "FILE")]
    mendel: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mendel = binary(arguments.mendel.as_deref())?;
    for &tests in &arguments.tests {
        let (folder, classes) = (tempfile::tempdir()?, tests / TESTS_PER_CLASS);
        for (side, is_changed) in [("old", false), ("new", true)] {
            (0..classes)
                .try_for_each(|class| write(&folder.path().join(side), class, is_changed))?;
        }
        let mut command = Command::new(&mendel);
        command.args([
            "repair",
            "--base=../old",
            "--quiet",
            "--format=json",
            "--classpath",
            &arguments.classpath,
        ]);
        command.current_dir(folder.path().join("new"));
        let timed = time_with_empty_cache(command)?;
        let report: Value = serde_json::from_str(&timed.output)?;
        let repaired = report["tests"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|it| it["outcome"] == "repaired")
            .count();
        ensure!(repaired == classes, "{repaired} of {classes} broken tests were repaired");
        let (seconds, megabytes) =
            (timed.time.as_secs_f64(), timed.peak_kilobytes.unwrap_or_default() / 1024);
        println!(
            "{} tests, {repaired} repaired: {seconds:.1} s, {megabytes} MiB",
            report["tests_run"]
        );
    }
    Ok(())
}

/// Each class has a cause of its own, which is the dearest case.
fn write(root: &Path, class: usize, is_changed: bool) -> Result<()> {
    let (package, fee) = (format!("part{}", class / 50), 5 + usize::from(is_changed));
    let main = format!(
        "public class Till{class} {{\n  public int price(int items) {{\n    return items * 3;\n  }}\n\n  public int fee() {{\n    return {fee};\n  }}\n}}\n"
    );
    let mut test = format!(
        "import static org.junit.Assert.assertEquals;\n\npublic class Till{class}Test {{\n"
    );
    for number in 0..TESTS_PER_CLASS {
        let (expected, call) = if number == 0 {
            (5, "fee()".into())
        } else {
            (3 * number, format!("price({number})"))
        };
        test += &format!(
            "  @org.junit.Test\n  public void case{number}() {{\n    assertEquals({expected}, new Till{class}().{call});\n  }}\n"
        );
    }
    for (kind, suffix, text) in [("main", "", main), ("test", "Test", test + "}\n")] {
        let folder = root.join(format!("src/{kind}/java/{package}"));
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join(format!("Till{class}{suffix}.java")),
            format!("package {package};\n\n{text}"),
        )?;
    }
    Ok(())
}
