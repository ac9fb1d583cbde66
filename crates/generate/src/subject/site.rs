//! The module in which some classes are tested: its guarded class path, its JUnit and its level of Java.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mendel_bytecode::{ClassInfo, Probes};
use mendel_java::api::Api;
use mendel_java::recording::is_test_framework;
use mendel_jvm::probed::{self, ClassBytes, class_names};
use mendel_jvm::{CompileRequest, Source, guarded};
use mendel_project::{Compilation, Module};
use mendel_suite::Side;
use tempfile::TempDir;

use super::existing::{self, Existing};
use super::targets::Group;
use crate::error::{GenerateError, Result};
use crate::job::Job;
use crate::lab::Invokers;

pub(crate) struct Site<'a> {
    pub job: &'a Job<'a>,
    pub side: &'a Side,
    pub module: &'a Module,
    /// Copies of all that the tests run with, other than JUnit.
    pub guarded: Vec<PathBuf>,
    /// JUnit's own jars, which the generator never calls.
    pub frameworks: Vec<PathBuf>,
    /// The only folder in which generated calls could write.
    pub scratch: TempDir,
    pub release: u32,
    /// The classes of all of the class path.
    names: Vec<String>,
}

/// What the classes of a group share.
pub(crate) struct Survey {
    /// Main code, and the jar that the classes under test come from.
    pub classes: Arc<[ClassBytes]>,
    pub api: Api,
    pub existing: Existing,
    /// A further class whose goals count, though a test does not call it.
    pub watched: Option<String>,
}

impl<'a> Site<'a> {
    pub fn open(job: &'a Job<'a>, side: &'a Side, group: &Group) -> Result<Self> {
        let module = &side.build.modules[group.module];
        let (mut guarded, mut frameworks, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for entry in module.test_run.classpath.iter().filter(|it| **it != module.test_output) {
            let classes = class_names(entry);
            // A jar without classes may bring JUnit through its manifest.
            let is_named_so = entry.is_file()
                && entry.file_name().is_some_and(|it| it.to_string_lossy().starts_with("junit"));
            if *entry != group.home
                && (is_named_so || classes.iter().any(|it| is_test_framework(it)))
            {
                frameworks.push(entry.clone());
            } else {
                guarded.extend(guarded::copy(job.cache, entry)?);
            }
            names.extend(classes);
        }
        let scratch = job.cache.scratch()?;
        let mut site = Self { job, side, module, guarded, frameworks, scratch, release: 0, names };
        site.release =
            site.compilation().and_then(Compilation::release).unwrap_or(job.workers.jdk().major);
        if ![
            "org.junit.Test",
            "org.junit.jupiter.api.Test",
            "junit.framework.TestCase",
            "org.testng.TestNG",
        ]
        .iter()
        .any(|it| site.has_class(it))
        {
            return Err(GenerateError::NoFramework { module: module.name.clone() });
        }
        Ok(site)
    }

    pub fn has_class(&self, binary: &str) -> bool {
        self.names.iter().any(|name| name == binary)
    }

    /// Those of the class path, and the main classes of other modules.
    pub fn all_classes(&self) -> impl Iterator<Item = String> {
        self.side.classes.iter().flatten().map(ClassBytes::name).chain(self.names.iter().cloned())
    }

    pub fn invokers(&self, count: usize) -> Result<Invokers<'_>> {
        Invokers::start(self.job.workers, &self.module.test_run, self.scratch.path(), count)
    }

    pub fn survey(&self, group: &Group) -> Result<Survey> {
        self.survey_with(group, Probes::NONE)
    }

    /// Also finds the lines that the project's tests run.
    pub fn survey_with_lines(&self, group: &Group) -> Result<Survey> {
        self.survey_with(group, Probes { lines: true, ..Probes::NONE })
    }

    /// For a hunt, which has to know when a method of `watched` was entered, even one without branches.
    pub fn survey_watching(&self, group: &Group, watched: &str) -> Result<Survey> {
        let survey = self.survey_with(group, Probes { all_entries: true, ..Probes::NONE })?;
        Ok(Survey { watched: Some(watched.into()), ..survey })
    }

    fn survey_with(&self, group: &Group, probes: Probes) -> Result<Survey> {
        let modules = self.side.build.modules.iter().map(|module| &module.main_output);
        let mut folders =
            Vec::from_iter(modules.filter(|it| self.module.test_run.classpath.contains(it)));
        folders.retain(|it| **it != group.home);
        let mut classes = match group.home.is_dir() {
            true => probed::read_classes(&group.home)?,
            false => probed::read_jar(&group.home, |_| true)?,
        };
        for folder in folders {
            classes.extend(probed::read_classes(folder)?);
        }
        let api = classes
            .iter()
            .rev()
            .filter_map(|class| ClassInfo::outline(&class.bytes).ok())
            .collect();
        let existing = existing::measure(self, &classes, group, probes)?;
        Ok(Survey { classes: classes.into(), api, existing, watched: None })
    }

    fn compilation(&self) -> Option<&Compilation> {
        self.module.test.as_ref().or(self.module.main.first())
    }

    /// Compiles as the build would compile a test, without sources yet.
    pub fn compile_request(&self) -> CompileRequest {
        let classpath =
            self.module.test.as_ref().map_or(&self.module.test_run.classpath, |it| &it.classpath);
        let mut options = self.compilation().map(|it| it.options.clone()).unwrap_or_default();
        options.retain(|option| !option.starts_with("-proc:"));
        options.push("-proc:none".into());
        CompileRequest { classpath: classpath.clone(), options, ..CompileRequest::default() }
    }

    /// Leaves out the sources that have errors. Each stands alone, apart from `libraries`.
    pub fn compile_what_compiles(
        &self,
        sources: Vec<Source>,
        libraries: &[PathBuf],
        output: &Path,
    ) -> Result<()> {
        let mut request =
            CompileRequest { sources, output: Some(output.into()), ..self.compile_request() };
        request.classpath.extend_from_slice(libraries);
        while !request.sources.is_empty() {
            let (errors, count) =
                (self.job.workers.compile(&request)?.errors, request.sources.len());
            errors.iter().for_each(|error| tracing::debug!(%error, "left out"));
            let is_blamed =
                |source: &Source| errors.iter().any(|it| it.file.as_ref() == Some(&source.path));
            request.sources.retain(|source| !is_blamed(source));
            if request.sources.len() == count {
                break;
            }
        }
        Ok(())
    }

    /// The user's folder under which new tests go.
    pub fn test_root(&self) -> PathBuf {
        self.job.options.out.clone().unwrap_or_else(|| self.own_test_root())
    }

    /// The user's folder of the module's test sources.
    pub fn own_test_root(&self) -> PathBuf {
        let roots = self.module.test.iter().flat_map(|it| &it.source_roots);
        let is_generated = |root: &&PathBuf| {
            root.starts_with(self.module.test_output.parent().unwrap_or(Path::new("")))
        };
        let root = roots
            .clone()
            .find(|it| !is_generated(it))
            .cloned()
            .unwrap_or_else(|| self.module.dir.join("src/test/java"));
        self.job.project.root().join(self.side.relative(&root))
    }

    /// The text of a main class's file. A class from a jar has none.
    pub fn source_of(&self, class: &str) -> Option<String> {
        let text = self.side.text(&self.side.main_file(class)?, &self.module.encoding)?;
        // For javac a lone carriage return ends a line too.
        Some(text.text().replace("\r\n", "\n").replace('\r', "\n"))
    }
}
