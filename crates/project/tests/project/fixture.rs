//! A scratch folder with a project in it, and a cache of its own.
//! Paths are relative to the folder.

#![allow(clippy::unwrap_used, reason = "a fixture that cannot be set up fails its test")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use mendel_project::{Build, Cache, Cancel, Jdk, Plain, Project, ProjectError, Settings};
use tempfile::TempDir;

pub const MAIN: &str = "src/main/java/a/A.java";
pub const TEST: &str = "src/test/java/a/ATest.java";

pub struct Fixture(TempDir);

impl Fixture {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        fs::create_dir(fixture.path("")).unwrap();
        for (path, content) in files {
            fixture.write(path, content);
        }
        fixture
    }

    /// A repository on `main` whose one commit holds these files.
    pub fn committed(files: &[(&str, &str)]) -> Self {
        let fixture = Self::new(files);
        fixture.git("init -q -b main");
        fixture.commit();
        fixture
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("my project").join(relative)
    }

    pub fn write(&self, relative: &str, content: &str) {
        write(&self.path(relative), content);
    }

    pub fn git(&self, arguments: &str) -> String {
        git(&self.path(""), arguments)
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q -m change");
    }

    pub fn open(&self, settings: Settings) -> Result<Project, ProjectError> {
        let dir = self.path("").join(&settings.dir);
        let jdk = Jdk::at(&mendel_testkit::default_jdk())?;
        Project::open(Settings { dir, ..settings }, &Cache::at(&self.0.path().join("cache"))?, &jdk)
    }

    /// Opens the folder `dir` without a build tool.
    pub fn plain(&self, dir: &str, base: Option<&str>) -> Project {
        let (base, plain) = (base.map(str::to_owned), Some(Plain::default()));
        self.open(Settings { dir: dir.into(), base, plain, ..Settings::default() }).unwrap()
    }
}

pub fn git(folder: &Path, arguments: &str) -> String {
    let output = Command::new("git")
        .args([
            "-c",
            "user.name=T",
            "-c",
            "user.email=t@example.invalid",
            "-c",
            "commit.gpgSign=false",
        ])
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "git {arguments}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

pub fn write(path: &Path, content: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn read(path: PathBuf) -> String {
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The sorted files under a folder, without git's own.
pub fn files(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".git").map(Result::unwrap);
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files
        .map(|file| file.path().strip_prefix(folder).unwrap().to_str().unwrap().to_owned())
        .collect()
}

pub fn changed(project: &Project) -> Vec<String> {
    let files = project.changed_files(&Cancel::default()).unwrap();
    files.iter().map(|file| file.to_str().unwrap().to_owned()).collect()
}

pub fn new_side(project: &Project) -> Build {
    project.new_side(&Cancel::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn old_side(project: &Project) -> Build {
    project
        .old_side(&new_side(project), &Cancel::default())
        .unwrap_or_else(|error| panic!("{error}"))
}
