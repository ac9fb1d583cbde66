//! One description of a build, whichever tool it came from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::jdk::major_version;

/// One revision, copied into the cache and ready to be compiled. All paths are absolute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// The copy of the project's root: a path relative to it names the same file of the user's.
    pub root: PathBuf,
    /// Each comes after those that it depends on.
    pub modules: Vec<Module>,
}

impl Build {
    /// Whether another module needs this one's test classes, as it does a test-jar's.
    pub fn lends_tests(&self, module: &Module) -> bool {
        let others = self
            .modules
            .iter()
            .filter(|other| other.dir != module.dir || other.name != module.name);
        let mut classpaths = others.flat_map(|other| {
            let compilations = other.main.iter().chain(&other.test);
            compilations.map(|it| &it.classpath).chain([&other.test_run.classpath])
        });
        classpaths.any(|entries| entries.contains(&module.test_output))
    }

    /// Whether its tests have to be compiled at all.
    pub fn needs_tests(&self, module: &Module) -> bool {
        !module.test_run.is_left_out || self.lends_tests(module)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub name: String,
    pub dir: PathBuf,
    /// The name of the sources' character set.
    pub encoding: String,
    /// The runs of javac over main code, in order; each sees the classes of those before it.
    pub main: Vec<Compilation>,
    /// All test sources. `None` if there are none.
    pub test: Option<Compilation>,
    /// Where the build tool would put main classes. Processed resources are already there.
    pub main_output: PathBuf,
    /// The same for test classes and test resources.
    pub test_output: PathBuf,
    pub test_resources: Vec<ResourceFolder>,
    pub test_run: TestRun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compilation {
    pub source_roots: Vec<PathBuf>,
    /// The files to compile, sorted, without `module-info.java`.
    pub sources: Vec<PathBuf>,
    /// Complete: it names the output folders of this module and of its siblings.
    pub classpath: Vec<PathBuf>,
    /// For javac, without classpath, output folder, encoding or anything that fails on a warning.
    pub options: Vec<String>,
    /// The module's main or test output, or a folder inside it.
    pub output: PathBuf,
}

/// The files under `source` are copied to `output`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResourceFolder {
    pub source: PathBuf,
    pub output: PathBuf,
}

/// How the build tool runs a module's tests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestRun {
    /// Whether the build is set to run none.
    pub skipped: bool,
    /// Whether it is skipped because the user chose other modules.
    pub is_left_out: bool,
    pub working_dir: PathBuf,
    /// Complete and in order, with a launcher and engine where the project leaves them out.
    pub classpath: Vec<PathBuf>,
    /// With `-ea` and `-D` properties, without coverage agents.
    pub jvm_args: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// Patterns of test classes, in Surefire's syntax.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// Tag expressions on the JUnit Platform, category classes in JUnit 4.
    pub groups: Vec<String>,
    pub excluded_groups: Vec<String>,
    /// Configuration parameters of the JUnit Platform.
    pub platform_parameters: BTreeMap<String, String>,
    /// False if each test class gets a JVM of its own.
    pub reuse_jvm: bool,
    /// Further tests for the same JVM.
    pub integration: Option<IntegrationTests>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IntegrationTests {
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// As `-D` arguments.
    pub properties: Vec<String>,
}

impl Compilation {
    /// The language level, if the options name one.
    pub fn release(&self) -> Option<u32> {
        let is_level = |pair: &&[String]| matches!(&*pair[0], "--release" | "-source" | "--source");
        self.options.windows(2).filter(is_level).find_map(|pair| major_version(&pair[1]))
    }
}
