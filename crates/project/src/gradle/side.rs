//! Prepares one side of a Gradle project, and says what Gradle's answer depends on.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::description::Description;
use super::files::role;
use super::invocation::{self, INIT_SCRIPT, SKIPPED_TASKS};
use super::modules::Assembly;
use crate::error::{ProjectError, Result};
use crate::key::Key;
use crate::layout::Role;
use crate::model::Module;
use crate::paths::{is_document, is_java};
use crate::platform::real_path;
use crate::revision::snapshot::{self, Snapshot};
use crate::side::answer::Described;
use crate::side::job::Job;
use crate::side::mirror;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:getenv|environmentVariable|env)\W{1,4}([A-Z_][A-Z0-9_]*)"#)
        .expect("the expression is valid")
});

/// Asking for toolchains fills the copy once more, which most builds can be spared.
pub fn may_name_toolchain(files: &Snapshot) -> bool {
    let scripts = files.iter().filter(|(path, _)| role(path) == Role::BuildFile);
    let mut texts = scripts.filter_map(|(_, entry)| String::from_utf8(entry.bytes()?).ok());
    texts.any(|text| text.to_lowercase().contains("toolchain"))
}

/// The homes of the JDKs that the build compiles and tests with.
pub fn toolchains(job: &Job) -> Result<Vec<PathBuf>> {
    let (description, _) = job.fill::<Description>(build_key(job), invocation::describe)?;
    Ok(description.projects.into_iter().flat_map(|project| project.toolchains).collect())
}

pub fn modules(job: &Job) -> Result<Vec<Module>> {
    let (description, files) = job.fill::<Description>(build_key(job), invocation::describe)?;
    if description.projects.is_empty() {
        return Err(ProjectError::NoJavaPlugin { root: job.home.to_owned() });
    }
    let assembly = Assembly::new(&description, job.toolchain);
    // Mendel expects these beside the classes of Java. Tests may also name them where Gradle put them.
    for (resources, output) in assembly.resource_moves() {
        let Ok(resources) = resources.strip_prefix(job.root) else { continue };
        for (path, entry) in snapshot::under(&files, resources) {
            mirror::write(&output.join(path.strip_prefix(resources).unwrap_or(path)), entry)?;
        }
    }
    let mut modules = assembly.modules()?;
    for module in &mut modules {
        job.complete_junit(module)?;
    }
    Ok(modules)
}

/// The build's own files, and Gradle's surroundings.
fn build_key(job: &Job) -> Key {
    let mut key = Key::new();
    key.text(INIT_SCRIPT).text(SKIPPED_TASKS).path(&job.jdk.home).text(&job.jdk.version);
    key.stamp(&which::which("gradle").ok().and_then(|it| real_path(&it).ok()).unwrap_or_default());
    let home = env::var_os("GRADLE_USER_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(dirs::home_dir()?.join(".gradle"))).unwrap_or_default();
    for name in ["gradle.properties", "init.gradle", "init.gradle.kts", "init.d"] {
        key.stamp(&home.join(name));
    }
    let mut named = vec!["GRADLE_OPTS".to_owned()];
    for (path, entry) in job.files.iter().filter(|(path, _)| role(path) == Role::BuildFile) {
        key.path(path).bytes(entry.hash.as_bytes());
        let text = String::from_utf8_lossy(&entry.bytes().unwrap_or_default()).into_owned();
        named.extend(VARIABLE.captures_iter(&text).map(|found| found[1].to_owned()));
    }
    let mut variables = Vec::from_iter(env::vars_os().filter(|(name, _)| {
        let name = name.to_string_lossy();
        name.starts_with("ORG_GRADLE_PROJECT_") || named.iter().any(|it| *it == name)
    }));
    variables.sort();
    for (name, value) in variables {
        key.bytes(name.as_encoded_bytes()).bytes(value.as_encoded_bytes());
    }
    key
}

impl Described for Description {
    /// Any task may read any file, so only what Mendel compiles itself is left out.
    fn extend_key(&self, key: &mut Key, files: &Snapshot, root: &Path) {
        let unread = self.sets().filter(|set| !self.compiled || set.name == "test");
        let unread = unread.flat_map(|set| &set.roots).filter_map(|it| it.strip_prefix(root).ok());
        let unread = Vec::from_iter(unread);
        let is_unread = |path: &Path| {
            is_java(path) && unread.iter().any(|folder| path.starts_with(folder))
                || is_document(path) && role(path) == Role::Other
        };
        for (path, entry) in files.iter().filter(|(path, _)| !is_unread(path)) {
            key.path(path).bytes(entry.hash.as_bytes());
        }
    }

    fn jars(&self) -> Vec<&PathBuf> {
        let compiled = self.sets().flat_map(|set| set.classpath.iter().chain(&set.processor_path));
        compiled.chain(self.projects.iter().flat_map(|it| &it.test.classpath)).collect()
    }

    fn outputs(&self, root: &Path) -> Vec<PathBuf> {
        let apart =
            self.sets().filter(|set| !set.roots.iter().any(|it| it.starts_with(&set.classes)));
        apart.filter_map(|set| Some(set.classes.strip_prefix(root).ok()?.to_owned())).collect()
    }

    fn has_compiled(&self) -> bool {
        self.compiled
    }
}
