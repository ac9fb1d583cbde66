//! Classes from jars and from javac, and a JVM to run them in.
//! Classes are kept in memory by their binary names.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use mendel_bytecode::{Probes, instrument};
use tempfile::tempdir;

pub const ALL: Probes = Probes {
    calls: true,
    exits: true,
    lines: true,
    ambient: true,
    trace: true,
    values: Some(0),
    ..Probes::NONE
};
pub const GUAVA: &str = "com.google.guava:guava:33.4.0-jre";
pub const LANG: &str = "org.apache.commons:commons-lang3:3.17.0";
/// Compiled for Java 1.1: it has no frames, and uses `jsr` and `ret`.
pub const ANCIENT: &str = "junit:junit:3.8.1";
const OPENTEST: &str = "org.opentest4j:opentest4j:1.3.0";

pub type Classes = BTreeMap<String, Vec<u8>>;

/// A JDK, with the runtime and `tests/java` as its own javac compiles them.
pub struct Jdk {
    pub home: PathBuf,
    pub has_records: bool,
    pub runtime: Classes,
    pub programs: Classes,
}

pub static JDKS: LazyLock<Vec<Jdk>> =
    LazyLock::new(|| mendel_testkit::jdks().into_iter().map(Jdk::prepare).collect());

pub fn crate_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

impl Jdk {
    fn prepare(home: PathBuf) -> Self {
        let output = Command::new(home.join("bin/java")).arg("-version").output().unwrap();
        let banner = String::from_utf8_lossy(&output.stderr);
        let version = banner.split_once("version \"").unwrap().1;
        let has_records =
            version.split(['.', '"', '-']).next().unwrap().parse::<u32>().unwrap() >= 16;
        let mut sources = files(&crate_path("../../worker/probe"), "java");
        sources.extend(files(&crate_path("tests/java"), "java"));
        sources.retain(|source| has_records || !source.ends_with("RecordScenarios.java"));
        let (runtime, programs) =
            javac(&home, &sources).into_iter().partition(|(name, _)| name.starts_with("mendel."));
        Self { home, has_records, runtime, programs }
    }

    pub fn compile(&self, class: &str, source: &str) -> Classes {
        let folder = tempdir().unwrap();
        let path = folder.path().join(format!("{class}.java"));
        fs::write(&path, source).unwrap();
        javac(&self.home, &[path])
    }

    /// Runs a main class with `classes` before `jars`, and returns what it printed.
    pub fn java(&self, classes: &Classes, jars: &[PathBuf], arguments: &[&str]) -> String {
        let (boot, own) = (tempdir().unwrap(), tempdir().unwrap());
        write_classes(&self.runtime, boot.path());
        write_classes(&self.programs, own.path());
        write_classes(classes, own.path());
        let classpath = [&[own.path().to_owned(), mendel_testkit::jar(OPENTEST)], jars].concat();
        run(Command::new(self.home.join("bin/java"))
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
            .arg(format!("-Xbootclasspath/a:{}", boot.path().display()))
            .arg("-cp")
            .arg(std::env::join_paths(classpath).unwrap())
            .args(arguments))
    }

    /// One line for each of the classes that the JVM refuses to link.
    pub fn rejected(&self, classes: &Classes, jars: &[PathBuf]) -> Vec<String> {
        let folder = tempdir().unwrap();
        let list = folder.path().join("classes.txt");
        fs::write(&list, classes.keys().cloned().collect::<Vec<_>>().join("\n")).unwrap();
        self.java(classes, jars, &["Verify", list.to_str().unwrap()])
            .lines()
            .map(Into::into)
            .collect()
    }
}

pub fn probed(classes: &Classes, probes: Probes) -> Classes {
    let probe = |(name, bytes): (&String, &Vec<u8>)| {
        (name.clone(), instrument(bytes, probes).unwrap_or_else(|e| panic!("{name}: {e}")).bytes)
    };
    classes.iter().map(probe).collect()
}

pub fn classes_in_jar(jar: &Path) -> Classes {
    let mut archive = zip::ZipArchive::new(File::open(jar).unwrap()).unwrap();
    let mut classes = Classes::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).unwrap();
        if let Some(name) = entry.name().strip_suffix(".class").map(|name| name.replace('/', ".")) {
            entry.read_to_end(classes.entry(name).or_default()).unwrap();
        }
    }
    classes
}

pub fn classes_in_folder(folder: &Path) -> Classes {
    let read = |path: PathBuf| {
        let name = path.strip_prefix(folder).unwrap().with_extension("");
        (name.to_str().unwrap().replace(['/', '\\'], "."), fs::read(&path).unwrap())
    };
    files(folder, "class").into_iter().map(read).collect()
}

pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn javac(home: &Path, sources: &[PathBuf]) -> Classes {
    let output = tempdir().unwrap();
    run(Command::new(home.join("bin/javac"))
        .args(["-J-XX:TieredStopAtLevel=1", "-g", "-cp"])
        .arg(mendel_testkit::jar(OPENTEST))
        .arg("-d")
        .arg(output.path())
        .args(sources));
    classes_in_folder(output.path())
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn write_classes(classes: &Classes, folder: &Path) {
    for (name, bytes) in classes {
        let path = folder.join(name.replace('.', "/") + ".class");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}
