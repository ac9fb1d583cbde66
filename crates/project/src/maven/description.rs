//! What the extension reports from inside Maven, as it reports it.
//! Paths lie in the copy that Maven ran in, or in the local repository.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};

use super::xml::Element;
use crate::paths::normalize;

#[derive(Debug, Default, Deserialize)]
pub struct Description {
    /// The local repository.
    pub repository: PathBuf,
    /// Those given with `-D`, as in `.mvn/maven.config`.
    pub user_properties: BTreeMap<String, String>,
    pub executed: Vec<ExecutedGoal>,
    /// In the order of the build, without those that only aggregate.
    pub modules: Vec<MavenModule>,
}

#[derive(Debug, Deserialize)]
pub struct ExecutedGoal {
    pub plugin: String,
    pub goal: String,
    pub configuration: String,
}

#[derive(Debug, Default, Deserialize)]
pub struct MavenModule {
    pub group: String,
    pub artifact: String,
    pub dir: PathBuf,
    /// Its own pom, then its ancestors.
    pub poms: Vec<PathBuf>,
    /// The `build` part of the effective pom, with all its plugins.
    #[serde(deserialize_with = "parse_xml")]
    pub declared: Element,
    /// The same after the build, with the resources that plugins have added.
    #[serde(deserialize_with = "parse_xml")]
    pub model: Element,
    /// With those that plugins have set.
    pub properties: BTreeMap<String, String>,
    pub main_roots: Vec<PathBuf>,
    pub test_roots: Vec<PathBuf>,
    pub dependencies: Vec<Dependency>,
    /// The jars that a plugin's setting names, by `setting/execution`.
    pub tool_jars: BTreeMap<String, Vec<Dependency>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dependency {
    pub group: String,
    pub artifact: String,
    pub version: String,
    pub classifier: String,
    pub scope: String,
    /// `None` for a module of this build.
    pub file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Main,
    Test,
}

impl Description {
    /// The jars or output folders of these dependencies.
    pub fn classpath<'a>(
        &self,
        dependencies: impl IntoIterator<Item = &'a Dependency>,
    ) -> Vec<PathBuf> {
        let sibling_output = |dependency: &Dependency| {
            let mut modules = self.modules.iter();
            let sibling = modules.find(|module| {
                module.group == dependency.group && module.artifact == dependency.artifact
            })?;
            Some(sibling.output(if dependency.classifier == "tests" {
                Code::Test
            } else {
                Code::Main
            }))
        };
        dependencies
            .into_iter()
            .filter_map(|dependency| dependency.file.clone().or_else(|| sibling_output(dependency)))
            .collect()
    }

    /// All poms and jars that the description was made from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.modules.iter().flat_map(|module| {
            let dependencies =
                module.dependencies.iter().chain(module.tool_jars.values().flatten());
            module.poms.iter().chain(dependencies.filter_map(|dependency| dependency.file.as_ref()))
        })
    }
}

impl MavenModule {
    pub fn path(&self, written: impl AsRef<Path>) -> PathBuf {
        normalize(&self.dir.join(written))
    }

    pub fn output(&self, code: Code) -> PathBuf {
        self.path(match code {
            Code::Main => self.model.value("build/outputDirectory").unwrap_or("target/classes"),
            Code::Test => {
                self.model.value("build/testOutputDirectory").unwrap_or("target/test-classes")
            }
        })
    }

    pub fn roots(&self, code: Code) -> Vec<PathBuf> {
        let roots = if code == Code::Main { &self.main_roots } else { &self.test_roots };
        roots.iter().map(|root| self.path(root)).collect()
    }
}

fn parse_xml<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Element, D::Error> {
    Element::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}
