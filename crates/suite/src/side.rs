//! One revision with its main code compiled.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use mendel_bytecode::ClassInfo;
use mendel_java::api::Api;
use mendel_java::names::package_of;
use mendel_java::patch::Sources;
use mendel_java::source::SourceText;
use mendel_jvm::Workers;
use mendel_jvm::probed::{ClassBytes, read_classes};
use mendel_project::{Build, Module};

use crate::error::Result;

/// A line of a file, relative to the project's root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: PathBuf,
    pub line: u32,
}

pub struct Side {
    pub build: Build,
    /// The main classes of each module, in the build's order.
    pub classes: Vec<Vec<ClassBytes>>,
    api: OnceLock<Api>,
}

impl Side {
    pub fn build(workers: &Workers, build: Build) -> Result<Self> {
        workers.build_main(&build)?;
        let classes = build
            .modules
            .iter()
            .map(|module| read_classes(&module.main_output))
            .collect::<Result<_, _>>()?;
        Ok(Self { build, classes, api: OnceLock::new() })
    }

    pub fn api(&self) -> &Api {
        self.api.get_or_init(|| {
            self.classes
                .iter()
                .flatten()
                .filter_map(|class| ClassInfo::read(&class.bytes).ok())
                .collect()
        })
    }

    pub fn read_tests(&self, module: &Module) -> Result<Sources> {
        let mut sources = Sources::default();
        for path in module.test.iter().flat_map(|compilation| &compilation.sources) {
            let text = SourceText::decode(&fs::read(path)?, &module.encoding);
            sources.insert(self.relative(path).into(), text);
        }
        Ok(sources)
    }

    /// Takes out the probes that a run has put into the main classes.
    pub fn restore_main(&self) -> Result<()> {
        for (module, classes) in self.build.modules.iter().zip(&self.classes) {
            classes.iter().try_for_each(|class| class.write_to(&module.main_output))?;
        }
        Ok(())
    }

    /// The main classes of all the modules that this one's tests run with.
    pub fn classes_under_test<'a>(
        &'a self,
        module: &'a Module,
    ) -> impl Iterator<Item = &'a ClassBytes> {
        let modules = self.build.modules.iter().zip(&self.classes);
        let used = modules.filter(|(it, _)| module.test_run.classpath.contains(&it.main_output));
        used.flat_map(|(_, classes)| classes)
    }

    /// The module that stands where `module` of `other` does, or else has its name.
    pub fn counterpart(&self, other: &Side, module: &Module) -> Option<&Module> {
        let modules = || self.build.modules.iter();
        modules()
            .find(|own| self.relative(&own.dir) == other.relative(&module.dir))
            .or_else(|| modules().find(|own| own.name == module.name))
    }

    /// The name that the user knows a file of this side by.
    pub fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.build.root).unwrap_or(path)
    }

    /// The text of a file, by the name that the user knows it by.
    pub fn text(&self, file: &Path, encoding: &str) -> Option<SourceText> {
        Some(SourceText::decode(&fs::read(self.build.root.join(file)).ok()?, encoding))
    }

    /// The source file of a main class.
    pub fn main_file(&self, binary: &str) -> Option<PathBuf> {
        let compilations = self.build.modules.iter().flat_map(|module| &module.main);
        let sources =
            compilations.flat_map(|compilation| &compilation.sources).map(PathBuf::as_path);
        source_of(self.api().class(binary)?, sources).map(|path| self.relative(path).into())
    }
}

/// The file that a class was compiled from. It need not lie in its package's folder.
pub fn source_of<'p>(
    class: &ClassInfo,
    sources: impl Iterator<Item = &'p Path>,
) -> Option<&'p Path> {
    let name = class.source_file.as_deref()?;
    let in_package: PathBuf = package_of(&class.name).split('.').chain([name]).collect();
    sources
        .filter(|path| path.ends_with(name))
        .min_by_key(|path| (!path.ends_with(&in_package), path.as_os_str().len()))
}
