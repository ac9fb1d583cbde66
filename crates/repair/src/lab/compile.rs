//! Compiling versions of the tests. Code that does not compile is cut out, so the rest can run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mendel_java::patch::{Patch, is_java};
use mendel_java::syntax::Unit;
use mendel_jvm::CompileRequest;
use mendel_suite::{Remainder, TestCompiler, Texts, patched};

use super::run::Subject;
use super::setting::Lab;
use super::version::Version;
use crate::error::Result;

impl<'a> Version<'a> {
    /// Compiles all the lab's tests with `patch`, cutting out members until the rest compiles.
    pub fn compile(lab: &'a Lab<'a>, patch: Patch) -> Result<Self> {
        let remainder = lab.compiler().cached(&lab.sources.borrow(), patch, &[])?;
        Self::of(lab, remainder)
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
                ..self.lab.compiler().request(texts, &[&self.folder])?
            };
            let compiled = self.lab.job.workers.compile(&request)?;
            Ok(if compiled.errors.is_empty() { Ok(folder.clone()) } else { Err(compiled) })
        };
        let (sources, is_wanted) = (self.lab.sources.borrow(), |file: &Path| files.contains(file));
        let remainder = self.lab.compiler().cutting(&sources, patch, is_wanted, compile)?;
        Ok(Self::of(self.lab, remainder)?.into_draft_of(self, scratch))
    }

    fn of(lab: &'a Lab<'a>, remainder: Remainder) -> Result<Self> {
        let mut version = Version::new(lab, remainder.patch, remainder.texts, remainder.folder)?;
        version.stubs = remainder.stubs;
        Ok(version)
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
            ..lab.compiler().request(&compiled, &[&root.folder])?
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
        Ok(self.lab.compiler().parse(texts, &folders)?)
    }
}

impl Lab<'_> {
    fn compiler(&self) -> TestCompiler<'_> {
        TestCompiler { workers: self.job.workers, side: self.side, module: self.module }
    }

    fn texts(&self, patch: &Patch) -> Texts {
        patched(&self.sources.borrow(), patch)
    }
}
