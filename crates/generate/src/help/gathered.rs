//! All help for one class, in the forms in which the search and the writer use it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mendel_bytecode::{ClassInfo, Goal, MemberRef};
use mendel_jvm::guarded;
use mendel_jvm::invoke::Stage;
use mendel_jvm::probed::ClassBytes;
use tempfile::TempDir;

use super::class::HelpClass;
use super::marks::{self, Placed};
use super::roles::{self, Role};
use super::settings::{Mark, Settings};
use super::{files, idle, probed};
use crate::catalogue::{Catalogue, Files, Wishes};
use crate::error::Result;
use crate::subject::{Existing, Site};

const USUAL_LOOP_BOUND: u32 = 400_000;

#[derive(Default)]
pub(crate) struct Help {
    pub class: Option<HelpClass>,
    pub wishes: Wishes,
    /// The classes of the help and of factories elsewhere.
    pub infos: Vec<ClassInfo>,
    /// Guarded: the help class, and what else of the tests it may need.
    pub classpath: Vec<PathBuf>,
    /// The files that may be read. With `None` the guard makes no exception at all.
    grants: Option<Vec<String>>,
    loop_bound: Option<u32>,
    pub dependencies: Vec<ClassBytes>,
    /// The dependencies' goals. Their probes count on from those of the class under test.
    pub guides: Vec<Goal>,
    pub with_guides: Option<TempDir>,
    /// The class under test and the dependencies, calling the stubs.
    pub with_stubs: Option<TempDir>,
    /// Help that has no effect, in sentences.
    pub problems: Vec<String>,
    marks: Vec<Placed>,
    /// Each with the number of the call that it restricts.
    assumptions: Vec<(usize, MemberRef)>,
}

impl Help {
    /// What the catalogue needs to know. `used` are the classes that the subject calls.
    pub fn gather(
        site: &Site,
        existing: &Existing,
        (subject, used): (&str, &BTreeSet<String>),
        settings: &Settings,
        class: Option<HelpClass>,
    ) -> Result<Self> {
        let blocks = || settings.blocks_for(subject);
        let mut help = Self { class, ..Self::default() };
        help.problems = idle::strays(site, settings);
        help.loop_bound = blocks().filter_map(|it| it.loop_bound).last();
        help.wishes.forbidden = blocks().flat_map(|it| it.forbid.clone()).collect();
        help.wishes.favoured = blocks().flat_map(|it| it.favour.clone()).collect();
        let probes = Vec::from_iter(blocks().flat_map(|it| &it.probe));
        help.dependencies =
            probed::dependencies(site, (subject, used), &probes, &mut help.problems)?;

        if let Some(class) = &help.class {
            help.problems.extend(class.slips());
            help.infos.clone_from(&class.infos);
            help.wishes.class = Some(class.name.clone());
            help.wishes
                .methods
                .extend(class.methods(Role::Seed).chain(class.methods(Role::Factory)));
            help.classpath.push(class.guarded.path().into());
        }
        let is_named = |class: &&ClassInfo| {
            blocks().flat_map(|it| &it.factories).any(|it| it.names_class(&class.name))
                && help.infos.iter().all(|known| known.name != class.name)
        };
        for class in Vec::from_iter(existing.classes.iter().filter(is_named)) {
            help.wishes.methods.extend(Role::Factory.methods_in(class));
            help.infos.push(class.clone());
        }
        if !help.infos.is_empty() {
            help.classpath.extend(Self::tests(site, existing)?);
        }

        let named = blocks().flat_map(|it| &it.files).map(|it| settings.folder.join(it));
        let readable = files::provide(site, named, &mut help.problems)?;
        let has_factory = blocks().any(|it| it.file_factory);
        help.wishes.files = (has_factory || !readable.roots.is_empty())
            .then_some(Files { given: readable.offered, has_factory });
        help.grants =
            (help.wishes.files.is_some() || !help.infos.is_empty()).then_some(readable.roots);
        Ok(help)
    }

    /// Guarded copies of the module's tests, their resources and JUnit.
    pub fn tests(site: &Site, existing: &Existing) -> Result<Vec<PathBuf>> {
        let entries =
            existing.folder.iter().chain([&site.module.test_output]).chain(&site.frameworks);
        let copies = entries.filter_map(|entry| guarded::copy(site.job.cache, entry).transpose());
        Ok(copies.collect::<Result<_, _>>()?)
    }

    /// The rest, once the class under test has its goals and its catalogue.
    pub fn attach(
        &mut self,
        site: &Site,
        (classes, infos): (&[ClassBytes], &[ClassInfo]),
        goals: &[Goal],
        catalogue: &Catalogue,
        settings: &Settings,
    ) -> Result<()> {
        let subject = infos.first().map_or("", |it| &it.name);
        self.place_marks(site, subject, goals, settings);
        if !self.dependencies.is_empty() {
            let folder = site.job.cache.scratch()?;
            self.guides = probed::with_coverage(&self.dependencies, goals.len(), folder.path())?;
            self.with_guides = Some(folder);
        }
        for block in settings.blocks_for(subject) {
            self.problems.extend(idle::rules(block, self, catalogue));
        }
        let Some(class) = &self.class else { return Ok(()) };
        let pairs = probed::redirections(class.methods(Role::Stub), infos, &mut self.problems);
        if !pairs.is_empty() {
            let folder = site.job.cache.scratch()?;
            probed::with_coverage(&probed::redirected(classes, &pairs), 0, folder.path())?;
            self.with_stubs = Some(folder);
        }
        let offered =
            BTreeSet::from_iter(catalogue.offered.iter().map(|&it| &catalogue[it].operation));
        for assumption in class.methods(Role::Assumption) {
            let restricted = catalogue.calls.iter().enumerate().filter(|(_, call)| {
                (call.is_offered || !call.is_of_jdk() && offered.contains(&call.operation))
                    && roles::restricts(&assumption, &call.member(), call.operation.has_receiver())
            });
            let known = self.assumptions.len();
            self.assumptions.extend(restricted.map(|it| (it.0, assumption.clone())));
            if self.assumptions.len() == known {
                let name = &assumption.name;
                self.problems
                    .push(format!("the assumption {name} fits no method's name and parameters"));
            }
        }
        Ok(())
    }

    pub fn place_marks(&mut self, site: &Site, subject: &str, goals: &[Goal], settings: &Settings) {
        if !settings.marks.is_empty() {
            let source = site.source_of(subject);
            self.marks = marks::place(&settings.marks, subject, goals, source.as_deref());
        }
    }

    /// The turns of loops and calls that one test may take.
    pub fn fuel(&self) -> u32 {
        self.loop_bound.unwrap_or(USUAL_LOOP_BOUND)
    }

    /// What `Grants` in the probes' runtime reads.
    pub fn granted(&self) -> Option<String> {
        self.grants.as_ref().map(|paths| paths.join("|"))
    }

    pub fn equip(&self, mut stage: Stage) -> Stage {
        stage.classpath.extend_from_slice(&self.classpath);
        stage.grants = self.granted();
        for (call, assumption) in &self.assumptions {
            stage.assumptions.extend([*call, stage.members.len()]);
            stage.members.push(assumption.clone());
        }
        stage
    }

    /// Whether a mark names exactly this goal, so that it is not worth a search.
    pub fn rules_out(&self, goal: usize) -> bool {
        self.marks.iter().any(|it| it.mark.branch.is_some() && it.goals == [goal])
    }

    /// For each goal that is not covered, the mark that says that it cannot be.
    pub fn set_apart(
        &self,
        goals: &[Goal],
        is_covered: &dyn Fn(usize) -> bool,
    ) -> Vec<Option<&Mark>> {
        marks::set_apart(&self.marks, goals, is_covered)
    }

    /// Help that has no effect, and marks that have lapsed or are wrong.
    pub fn all_problems(&self, is_covered: &dyn Fn(usize) -> bool) -> Vec<String> {
        let faults = self.marks.iter().filter_map(|it| it.fault(is_covered));
        self.problems.iter().cloned().chain(faults).collect()
    }

    /// Puts the help class beside the generator's own helpers, so that it is traced like them.
    pub fn join_helpers(&self, folder: &Path) -> Result<()> {
        Ok(self.class.iter().try_for_each(|class| class.write_guarded(folder))?)
    }
}
