//! Prepares one side of a Maven project.

use std::path::{Path, PathBuf};

use super::description::{Code, Description};
use super::invocation::{Maven, TEST_COMMAND};
use super::plugins::COMPILER;
use super::reactor::Reactor;
use super::resources::{self, Resource};
use super::{inputs, module, toolchain};
use crate::error::{ProjectError, Result};
use crate::key::Key;
use crate::launcher;
use crate::model::Module;
use crate::revision::snapshot::Snapshot;
use crate::side::answer::Described;
use crate::side::job::Job;

fn maven<'a>(job: &Job<'a>, pom: &Path) -> Result<Maven<'a>> {
    Maven::for_project(&pom.with_file_name(""), job.cache, job.jdk, job.cancel)
}

fn describe(job: &Job, reactor: &Reactor) -> Result<Description> {
    let pom = job.root.join(&reactor.pom);
    let ask = |_: &Job| {
        maven(job, &pom)?.describe(&pom, job.build_args).map_err(|error| match error {
            ProjectError::BuildTool { message, .. } => job.failure("Maven", TEST_COMMAND, &message),
            other => other,
        })
    };
    let build_key = inputs::build_key(reactor, job.files, job.jdk);
    Ok(job.fill(build_key, ask)?.0)
}

/// The homes of the JDKs that the build asks for.
pub fn toolchains(job: &Job, reactor: &Reactor) -> Result<Vec<PathBuf>> {
    let Some(declared) = toolchain::declared() else { return Ok(Vec::new()) };
    Ok(toolchain::homes(&describe(job, reactor)?, &declared))
}

pub fn modules(job: &Job, reactor: &Reactor) -> Result<Vec<Module>> {
    let (pom, description) = (job.root.join(&reactor.pom), describe(job, reactor)?);
    let mut modules = Vec::new();
    for described in &description.modules {
        let mut module = module::assemble(&description, described, job.toolchain)?;
        let fetch = |wanted: &[_]| maven(job, &pom)?.fetch(wanted, Some(&pom));
        launcher::complete(&mut module, Some(&description.repository), fetch)?;
        modules.push(module);
    }
    Ok(modules)
}

/// Returns the failure, if the build has one. Failing tests are none.
pub fn run_tests(job: &Job, reactor: &Reactor) -> Result<Option<ProjectError>> {
    let pom = job.root.join(&reactor.pom);
    let message = maven(job, &pom)?.test(&pom, job.build_args)?;
    Ok(message.map(|message| job.failure("Maven", "mvn test", &message)))
}

impl Described for Description {
    fn extend_key(&self, key: &mut Key, files: &Snapshot, root: &Path) {
        inputs::extend_key(key, self, files, root);
    }

    fn jars(&self) -> Vec<&PathBuf> {
        self.files().collect()
    }

    fn outputs(&self, root: &Path) -> Vec<PathBuf> {
        let mut outputs = Vec::new();
        for module in &self.modules {
            let sources = [module.roots(Code::Main), module.roots(Code::Test)].concat();
            let folders = [Code::Main, Code::Test].map(|code| module.output(code));
            let apart = folders
                .iter()
                .filter(|folder| !sources.iter().any(|source| source.starts_with(folder)));
            outputs.extend(apart.filter_map(|it| it.strip_prefix(root).ok().map(Path::to_owned)));
        }
        outputs
    }

    fn has_compiled(&self) -> bool {
        self.executed.iter().any(|run| run.plugin == COMPILER)
    }

    fn copies(&self, files: &Snapshot, root: &Path) -> Snapshot {
        resources::copies(self, files, root)
    }

    /// Unfiltered resources that did not come out as plain copies.
    fn stamp_inputs(&self, key: &mut Key, files: &Snapshot, root: &Path, generated: &Snapshot) {
        for resource in self.modules.iter().flat_map(Resource::of) {
            for (_, entry, copy) in resource.files(files, root) {
                if generated.contains_key(&copy) {
                    key.bytes(entry.hash.as_bytes());
                }
            }
        }
    }
}
