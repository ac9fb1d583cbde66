//! Small git repositories for the benchmarks to run on.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

pub fn git(repository: &Path, arguments: &[&str]) -> String {
    let identity = ["-c", "user.name=T", "-c", "user.email=t@example.invalid"];
    let output =
        Command::new("git").current_dir(repository).args(identity).args(arguments).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn commit(repository: &Path, shop: &str, tests: &str) {
    let imports = "import static org.junit.Assert.*;\nimport org.junit.Test;";
    for (path, text) in [
        ("core/src/main/java/Shop.java", format!("class Shop {{{shop}\n}}\n")),
        (
            "core/src/test/java/ShopTest.java",
            format!("{imports}\npublic class ShopTest {{{tests}\n}}\n"),
        ),
    ] {
        let path = repository.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    git(repository, &["add", "."]);
    git(repository, &["commit", "--quiet", "--no-gpg-sign", "-m", "Change"]);
}

/// Runs a benchmark on the project that `commit` wrote, and returns its report.
pub fn bench(name: &str, repository: &Path, arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .arg("bench")
        .args(name.split(' '))
        .arg(repository)
        .args(arguments)
        .args(["--dir", "core", "--classpath"])
        .arg(env::join_paths(mendel_testkit::classpath(&["junit:junit:4.13.2"])).unwrap())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
    report
}
