//! Compiling versions of the tests. Code that does not compile is cut out, so the rest can run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mendel_java::patch::{Patch, is_java};
use mendel_java::syntax::Unit;
use mendel_jvm::{CompileRequest, Compiled, Source};

use super::bench::Lab;
use super::cuts::{Stub, cut_out};
use super::run::Subject;
use super::version::Version;
use crate::error::{RepairError, Result};

pub(super) type Texts = BTreeMap<PathBuf, Arc<str>>;

impl<'a> Version<'a> {
    /// Compiles all the lab's tests with `patch`, cutting out members until the rest compiles.
    pub fn compile(lab: &'a Lab<'a>, patch: Patch) -> Result<Self> {
        let compile = |texts: &Texts| {
            let request = CompileRequest { trees_of_errors: true, ..lab.request(texts, &[])? };
            Ok(lab.job.workers.compile_cached(&request, &lab.side.build.root)?)
        };
        Self::cutting(lab, patch, |_| true, compile)
    }

    /// A draft of these files alone, in which `patch` takes the place of this version's own.
    /// What does not compile is cut out.
    pub fn trial(&'a self, patch: Patch, files: &BTreeSet<PathBuf>) -> Result<Self> {
        let scratch = self.lab.job.cache.scratch()?;
        let folder = scratch.path().join("classes");
        let compile = |texts: &Texts| {
            let request = CompileRequest {
                trees_of_errors: true,
                output: Some(folder.clone()),
                ..self.lab.request(texts, &[&self.folder])?
            };
            let compiled = self.lab.job.workers.compile(&request)?;
            Ok(if compiled.errors.is_empty() { Ok(folder.clone()) } else { Err(compiled) })
        };
        let version = Self::cutting(self.lab, patch, |file| files.contains(file), compile)?;
        Ok(version.into_draft_of(self, scratch))
    }

    fn cutting(
        lab: &'a Lab<'a>,
        mut patch: Patch,
        is_wanted: impl Fn(&Path) -> bool,
        compile: impl Fn(&Texts) -> Result<Result<PathBuf, Compiled>>,
    ) -> Result<Self> {
        let mut stubs: Vec<Stub> = Vec::new();
        loop {
            let mut texts = lab.texts(&patch);
            texts.retain(|path, _| is_wanted(path));
            let failed = match compile(&texts)? {
                Ok(folder) => {
                    let mut version = Version::new(lab, patch, texts, folder)?;
                    version.stubs = stubs;
                    return Ok(version);
                }
                Err(failed) => failed,
            };
            let errors = failed.errors;
            let units = lab.units_of(&texts, failed.trees);
            let cuts = cut_out(lab, &patch, &texts, &units, &errors, &mut stubs)?;
            if cuts.is_empty() {
                let error = errors.first().map(|error| error.message.clone()).unwrap_or_default();
                return Err(RepairError::TestsDoNotCompile {
                    module: lab.module.name.clone(),
                    error,
                });
            }
            patch = patch.then(&lab.sources.borrow(), &cuts)?;
        }
    }

    /// A draft in which `patch`, which includes this version's own, is applied.
    /// `None` if it does not compile.
    pub fn draft(&'a self, patch: Patch) -> Result<Option<Version<'a>>> {
        let texts = self.lab.texts(&patch);
        self.draft_of(patch, texts, None)
    }

    /// A draft that is quicker to make, and in which only tests of the subject's name can be run.
    pub fn draft_for(&'a self, patch: Patch, subject: &Subject) -> Result<Option<Version<'a>>> {
        let texts = self.lab.texts(&patch);
        self.draft_of(patch, texts, Some(subject))
    }

    /// A draft of the very text that would be written, unused imports removed.
    pub fn final_draft(&'a self, patch: Patch) -> Result<Option<Version<'a>>> {
        let mut texts = self.lab.texts(&patch);
        let updates = self.lab.sources.borrow().apply(&patch)?;
        texts.extend(
            updates
                .into_iter()
                .filter(|update| is_java(&update.path))
                .map(|update| (update.path, update.after_text.into())),
        );
        self.draft_of(patch, texts, None)
    }

    fn draft_of(
        &'a self,
        patch: Patch,
        mut texts: Texts,
        focus: Option<&Subject>,
    ) -> Result<Option<Version<'a>>> {
        let (lab, root) = (self.lab, self.root.unwrap_or(self));
        let edited: Vec<PathBuf> = texts
            .iter()
            .filter(|(path, text)| root.files.get(*path).is_none_or(|file| file.text != **text))
            .map(|(path, _)| path.clone())
            .collect();
        let mut stale: BTreeSet<PathBuf> = edited.iter().cloned().collect();
        // javac copies a constant into each class that uses it.
        for (path, _) in patch
            .without(&root.patch)
            .edits()
            .filter(|(path, edit)| root.is_in_shared_field(path, &edit.span))
        {
            stale.extend(lab.dependents_of(path));
        }
        texts.retain(|path, _| stale.contains(path));
        let scratch = lab.job.cache.scratch()?;
        let folder = scratch.path().join("classes");
        std::fs::create_dir_all(&folder)?;
        let mut compiled = texts.clone();
        for (path, text) in &mut compiled {
            if let Some(less) = focus.and_then(|subject| root.focused(path, &patch, subject)) {
                *text = less;
            }
        }
        let request = CompileRequest {
            output: Some(folder.clone()),
            ..lab.request(&compiled, &[&root.folder])?
        };
        let errors =
            if texts.is_empty() { Vec::new() } else { lab.job.workers.compile(&request)?.errors };
        if let Some(error) = errors.first() {
            tracing::debug!(%error, "a draft does not compile");
            return Ok(None);
        }
        Ok(Some(Version::new(lab, patch, texts, folder)?.into_draft_of(root, scratch)))
    }

    /// The trees of `texts`, typed against this version and its main code, errors or not.
    pub fn parse(&self, texts: &Texts) -> Result<BTreeMap<PathBuf, Unit>> {
        let folders: Vec<&Path> = self.layers().map(|layer| layer.folder.as_path()).collect();
        let mut request = self.lab.request(texts, &folders)?;
        request.trees = request.sources.iter().map(|source| source.path.clone()).collect();
        Ok(self.lab.units_of(texts, self.lab.job.workers.compile(&request)?.trees))
    }
}

impl Lab<'_> {
    /// Every Java source with `patch` applied.
    fn texts(&self, patch: &Patch) -> Texts {
        let sources = self.sources.borrow();
        let patched = sources.iter().filter(|(path, _)| is_java(path)).map(|(path, source)| {
            (
                path.to_path_buf(),
                patch.file(path).map_or_else(
                    || source.shared_text(),
                    |edits| edits.apply(source.text()).into(),
                ),
            )
        });
        patched.collect()
    }

    fn request(&self, texts: &Texts, first_on_classpath: &[&Path]) -> Result<CompileRequest> {
        let source = |(path, text): (&PathBuf, &Arc<str>)| Source {
            path: self.side.build.root.join(path),
            text: Arc::clone(text),
        };
        let (classpath, options) = match &self.module.test {
            Some(compilation) => (&compilation.classpath, compilation.options.clone()),
            None => (&self.module.test_run.classpath, Vec::new()),
        };
        // Classes installed earlier would hide that a declaration was cut out.
        let others = classpath.iter().filter(|entry| **entry != self.module.test_output).cloned();
        let own = first_on_classpath.iter().map(|folder| folder.to_path_buf());
        let classpath = own.chain(others).chain([self.job.workers.probe_runtime()?]).collect();
        Ok(CompileRequest {
            sources: texts.iter().map(source).collect(),
            classpath,
            options,
            ..CompileRequest::default()
        })
    }

    fn units_of(
        &self,
        texts: &Texts,
        trees: std::collections::HashMap<PathBuf, mendel_java::tree::Tree>,
    ) -> BTreeMap<PathBuf, Unit> {
        let unit = |(path, tree): (PathBuf, _)| {
            let path = self.side.relative(&path).to_path_buf();
            Some((path.clone(), Unit::new(path.clone(), Arc::clone(texts.get(&path)?), tree)?))
        };
        trees.into_iter().filter_map(unit).collect()
    }
}
