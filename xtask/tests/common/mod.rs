//! Small git repositories for the benchmarks to run on.

use std::fs;
use std::path::Path;
use std::process::Command;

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
