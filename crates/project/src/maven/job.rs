//! Prepares one side of a Maven project: finds or gets Maven's answer, and fills the copy.
//! The copy then holds the revision's files, processed resources and generated sources.

use std::path::Path;

use super::answer::{self, Answer, Answers};
use super::invocation::Maven;
use super::reactor::Reactor;
use super::{inputs, module, resources};
use crate::cache::Cache;
use crate::control::Cancel;
use crate::error::{ProjectError, Result};
use crate::jdk::Jdk;
use crate::launcher;
use crate::model::Module;
use crate::revision::snapshot::Snapshot;
use crate::side::mirror::mirror;
use crate::side::place::{Place, Side};

pub struct Job<'a> {
    pub reactor: &'a Reactor,
    pub files: &'a Snapshot,
    /// The root of the copy.
    pub root: &'a Path,
    pub side: Side,
    pub place: &'a Place,
    pub cache: &'a Cache,
    pub jdk: &'a Jdk,
    /// How an error message calls this revision.
    pub what: String,
    pub cancel: &'a Cancel,
}

impl Job<'_> {
    pub fn modules(&self) -> Result<Vec<Module>> {
        let Answer { description, generated } = self.answer()?;
        let outputs = answer::outputs(&description, self.root);
        let mut files = self.files.clone();
        files.retain(|path, _| !outputs.iter().any(|output| path.starts_with(output)));
        files.extend(resources::copies(&description, self.files, self.root));
        for (path, entry) in generated {
            // The user may since have added a file of their own where one was generated.
            if !self.files.contains_key(&path)
                || outputs.iter().any(|output| path.starts_with(output))
            {
                files.insert(path, entry);
            }
        }
        mirror(&files, self.root, self.cancel)?;

        let pom = self.root.join(&self.reactor.pom);
        let mut modules = Vec::new();
        for described in &description.modules {
            let mut module = module::assemble(&description, described, self.jdk)?;
            if module.test.is_some() && !module.test_run.skipped {
                let fetch = |wanted: &[_]| self.maven()?.fetch(wanted, Some(&pom));
                let added = launcher::missing_jars(
                    &module.test_run.classpath,
                    Some(&description.repository),
                    fetch,
                )?;
                module.test_run.classpath.extend(added);
            }
            modules.push(module);
        }
        Ok(modules)
    }

    fn answer(&self) -> Result<Answer> {
        let mut build_key = inputs::build_key(self.reactor, self.files, self.jdk);
        // An answer names paths in the copy, so it serves this place only.
        build_key.text(&self.place.name());
        let root_in_side = self.root.strip_prefix(self.place.side(self.side)).unwrap_or(self.root);
        build_key.path(root_in_side).path(self.cache.root());
        let answers = Answers {
            cache: self.cache,
            place: self.place,
            side: self.side,
            root: self.root,
            files: self.files,
            build_key,
        };
        if let Some(answer) = answers.find() {
            return Ok(answer);
        }
        mirror(self.files, self.root, self.cancel)?;
        let json =
            self.maven()?.describe(&self.root.join(&self.reactor.pom)).map_err(
                |error| match error {
                    ProjectError::Maven { message, .. } => {
                        // The user knows their own files, not our copies.
                        let message = message.replace(
                            &*self.root.to_string_lossy(),
                            &self.reactor.root.to_string_lossy(),
                        );
                        ProjectError::Maven { what: self.what.clone(), message }
                    }
                    other => other,
                },
            )?;
        answers.store(&json)
    }

    fn maven(&self) -> Result<Maven<'_>> {
        let folder = self.root.join(&self.reactor.pom).with_file_name("");
        Maven::for_project(&folder, self.cache, self.jdk, self.cancel)
    }
}
