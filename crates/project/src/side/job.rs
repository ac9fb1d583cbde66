//! Prepares one side with a build tool: finds or gets the tool's answer, and fills the copy.
//! The copy then holds the revision's files, processed resources and generated sources.

use std::path::Path;

use super::answer::{Answer, Answers, Described};
use super::mirror::mirror;
use super::place::{Place, Side};
use crate::cache::Cache;
use crate::control::Cancel;
use crate::error::{ProjectError, Result};
use crate::jdk::Jdk;
use crate::key::Key;
use crate::launcher;
use crate::maven::invocation::{Maven, usual_local_repository};
use crate::model::Module;
use crate::revision::snapshot::Snapshot;

pub struct Job<'a> {
    pub files: &'a Snapshot,
    /// The root of the copy.
    pub root: &'a Path,
    /// The user's own root.
    pub home: &'a Path,
    pub side: Side,
    pub place: &'a Place,
    pub cache: &'a Cache,
    /// Runs the build tool.
    pub jdk: &'a Jdk,
    /// Compiles and runs the project.
    pub toolchain: &'a Jdk,
    /// For the build tool.
    pub build_args: &'a [String],
    /// How an error message calls this revision.
    pub what: String,
    pub cancel: &'a Cancel,
}

impl Job<'_> {
    /// `ask` runs the tool in the copy, unless an answer for `build_key` is at hand. Also returns
    /// what the copy now holds.
    pub fn fill<D: Described>(
        &self,
        mut build_key: Key,
        ask: impl FnOnce(&Self) -> Result<Vec<u8>>,
    ) -> Result<(D, Snapshot)> {
        // An answer names paths in the copy, so it serves this place only.
        let root_in_side = self.root.strip_prefix(self.place.side(self.side)).unwrap_or(self.root);
        build_key.text(&self.place.name()).path(root_in_side).path(self.cache.root());
        build_key.text(&self.build_args.join("\0"));
        let answers = Answers { job: self, build_key };
        let Answer::<D> { description, generated } = match answers.find() {
            Some(answer) => answer,
            None => {
                mirror(self.files, self.root, self.cancel)?;
                answers.store(&ask(self)?)?
            }
        };
        let outputs = description.outputs(self.root);
        let is_output = |path: &Path| outputs.iter().any(|output| path.starts_with(output));
        let mut files = self.files.clone();
        files.retain(|path, _| !is_output(path));
        files.extend(description.copies(self.files, self.root));
        // The user may since have added a file of their own where one was generated.
        let is_free = |path: &Path| !self.files.contains_key(path) || is_output(path);
        files.extend(generated.into_iter().filter(|(path, _)| is_free(path)));
        mirror(&files, self.root, self.cancel)?;
        Ok((description, files))
    }

    /// `check` is a command with which the user can see the failure.
    pub fn failure(&self, tool: &'static str, check: &'static str, message: &str) -> ProjectError {
        // The user knows their own files, not our copies.
        let message = message.replace(&*self.root.to_string_lossy(), &self.home.to_string_lossy());
        ProjectError::BuildTool { tool, check, what: self.what.clone(), message }
    }

    /// Adds the launcher and engine that the tests lack, from outside any Maven build.
    pub fn complete_junit(&self, module: &mut Module) -> Result<()> {
        launcher::complete(module, usual_local_repository().as_deref(), |wanted| {
            Maven::installed(self.cache, self.jdk, self.cancel)?.fetch(wanted, None)
        })
    }
}
