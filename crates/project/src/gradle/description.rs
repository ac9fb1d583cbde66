//! What the init script reports from inside Gradle, as it reports it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Description {
    /// Whether Gradle had to compile main code itself, for a task that needs it.
    pub compiled: bool,
    /// Those that have the Java plugin.
    pub projects: Vec<GradleProject>,
}

#[derive(Debug, Default, Deserialize)]
pub struct GradleProject {
    /// As in `:libs:core`.
    pub path: String,
    pub name: String,
    pub dir: PathBuf,
    /// `main`, `test`, and those that some project's tests need.
    pub sets: Vec<SourceSet>,
    /// The source sets that each jar would hold.
    pub jars: BTreeMap<PathBuf, Vec<String>>,
    /// The folders of classes in every JVM language.
    pub other_outputs: Vec<PathBuf>,
    /// The homes of the JDKs that compile its main code and run its tests.
    pub toolchains: Vec<PathBuf>,
    pub test: TestTask,
}

#[derive(Debug, Default, Deserialize)]
pub struct SourceSet {
    pub name: String,
    pub roots: Vec<PathBuf>,
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    pub classes: PathBuf,
    pub resource_roots: Vec<PathBuf>,
    /// Where Gradle puts the processed resources.
    pub resources: Option<PathBuf>,
    pub classpath: Vec<PathBuf>,
    pub processor_path: Vec<PathBuf>,
    pub arguments: Vec<String>,
    pub encoding: Option<String>,
    pub release: Option<u32>,
    pub source: Option<String>,
    pub target: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
pub struct TestTask {
    pub enabled: bool,
    pub working_dir: PathBuf,
    pub classpath: Vec<PathBuf>,
    pub jvm_args: Vec<String>,
    /// What differs from Gradle's own.
    pub environment: BTreeMap<String, String>,
    /// Ant patterns over class files.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// The patterns of the task's `filter`, over the names of classes and methods.
    pub included_names: Vec<String>,
    pub excluded_names: Vec<String>,
    pub groups: Vec<String>,
    pub excluded_groups: Vec<String>,
    pub forks_every: u64,
}

impl Description {
    pub fn sets(&self) -> impl Iterator<Item = &SourceSet> {
        self.projects.iter().flat_map(|project| &project.sets)
    }
}

impl GradleProject {
    pub fn set(&self, name: &str) -> Option<&SourceSet> {
        self.sets.iter().find(|set| set.name == name)
    }

    /// The source sets that an entry of a classpath stands for.
    pub fn sets_in(&self, entry: &Path) -> impl Iterator<Item = &SourceSet> {
        let packed = self.jars.get(entry).map_or(&[][..], Vec::as_slice);
        self.sets.iter().filter(move |set| {
            packed.contains(&set.name)
                || set.classes == entry
                || set.resources.as_deref() == Some(entry)
                || self.foreign_classes(set).any(|folder| folder == entry)
        })
    }

    /// What Gradle has compiled of a source set in other languages, such as `classes/kotlin/main`.
    pub fn foreign_classes(&self, set: &SourceSet) -> impl Iterator<Item = &PathBuf> {
        let is_foreign = |folder: &&PathBuf| **folder != set.classes && folder.ends_with(&set.name);
        self.other_outputs.iter().filter(is_foreign)
    }
}
