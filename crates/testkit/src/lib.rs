//! What Mendel's own tests need from outside: jars, fetched through Maven, Z3, and the JDKs to try.
//! Anything missing is a panic, so that no test skips silently.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use mendel_project::{Cache, Cancel, Z3};

const DEPENDENCY_PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";

/// The jars of these `group:artifact:version` coordinates and of all that they depend on.
pub fn classpath(coordinates: &[&str]) -> Vec<PathBuf> {
    let folder = in_target("test-jars")
        .join(coordinates.iter().map(|c| short_name(c)).collect::<Vec<_>>().join("+"));
    let _turn = lock(&folder);
    read_listing(&folder).unwrap_or_else(|| {
        resolve(&folder, coordinates);
        read_listing(&folder).expect("Maven wrote the classpath")
    })
}

/// The jar of one artifact, without its dependencies.
pub fn jar(coordinate: &str) -> PathBuf {
    classpath(&[coordinate]).swap_remove(0)
}

/// The homes of the JDKs in `MENDEL_TEST_JDKS` (a path list), or else the one on the `PATH`.
pub fn jdks() -> Vec<PathBuf> {
    match std::env::var_os("MENDEL_TEST_JDKS") {
        Some(list) if !list.is_empty() => std::env::split_paths(&list).collect(),
        _ => vec![default_jdk()],
    }
}

/// The home of the JDK in `JAVA_HOME`, or else of the one whose `javac` is on the `PATH`.
pub fn default_jdk() -> PathBuf {
    if let Some(home) = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        return home.into();
    }
    let output = Command::new("java")
        .args(["-XshowSettings:properties", "-version"])
        .output()
        .expect("the tests need a JDK on the PATH");
    let settings = String::from_utf8_lossy(&output.stderr);
    let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
    let home = Path::new(home.expect("java names its home"));
    // JDK 8 reports the runtime inside it.
    home.parent().filter(|_| home.ends_with("jre")).unwrap_or(home).to_path_buf()
}

/// The Z3 that `MENDEL_Z3` names, or else the pinned build, downloaded once for all tests.
pub fn z3() -> Z3 {
    static FOUND: LazyLock<Z3> = LazyLock::new(|| {
        let (folder, cancel) = (in_target("test-z3"), Cancel::default());
        let _turn = lock(&folder);
        let z3 = match Z3::named(None) {
            Some(program) => Z3::at(&program, &cancel),
            None => Z3::install(&Cache::at(&folder).expect("the folder is writable"), &cancel),
        };
        z3.unwrap_or_else(|error| panic!("the tests need Z3: {error}"))
    });
    FOUND.clone()
}

fn in_target(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target").join(name)
}

/// Keeps other tests out of the folder until the file is dropped.
fn lock(folder: &Path) -> File {
    fs::create_dir_all(folder).expect("the target folder is writable");
    let lock = File::create(folder.join("lock")).expect("the target folder is writable");
    lock.lock().expect("the target folder supports locks");
    lock
}

fn short_name(coordinate: &str) -> String {
    coordinate.split(':').skip(1).collect::<Vec<_>>().join("-")
}

fn read_listing(folder: &Path) -> Option<Vec<PathBuf>> {
    let listing = fs::read_to_string(folder.join("classpath.txt")).ok()?;
    let jars: Vec<PathBuf> = std::env::split_paths(listing.trim()).collect();
    jars.iter().all(|jar| jar.is_file()).then_some(jars)
}

fn resolve(folder: &Path, coordinates: &[&str]) {
    let dependencies: String = coordinates.iter().map(|c| dependency_element(c)).collect();
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId>\
         <artifactId>jars</artifactId><version>1</version>\
         <dependencies>{dependencies}</dependencies></project>"
    );
    fs::write(folder.join("pom.xml"), pom).expect("the target folder is writable");
    let output = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" })
        .args(["-B", "-q", "-Dmdep.outputFile=classpath.txt"])
        .arg(format!("{DEPENDENCY_PLUGIN}:build-classpath"))
        .current_dir(folder)
        .output()
        .expect("the tests need Maven on the PATH");
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "Maven could not fetch {coordinates:?}:\n{log}");
}

fn dependency_element(coordinate: &str) -> String {
    let tags = ["groupId", "artifactId", "version", "classifier"];
    let parts = tags.iter().zip(coordinate.split(':'));
    let fields: String = parts.map(|(tag, part)| format!("<{tag}>{part}</{tag}>")).collect();
    format!("<dependency>{fields}</dependency>")
}
