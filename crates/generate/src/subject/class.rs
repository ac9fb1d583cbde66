//! One class under test, with the classes inside it: its goals, its faults and its catalogue.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mendel_bytecode::{ClassInfo, Goal, MemberRef, Operand, Probes, faults, goals_with};
use mendel_java::api::Api;
use mendel_java::names::package_of;
use mendel_jvm::Selector;
use mendel_jvm::guarded::GUARDED;
use mendel_jvm::invoke::Stage;
use mendel_jvm::probed::{self, ClassBytes};
use tempfile::TempDir;

use super::library;
use super::site::{Site, Survey};
use crate::catalogue::{CallId, Catalogue};
use crate::error::{GenerateError, Result};
use crate::help::{Help, HelpClass, HelpFile, Settings};
use crate::lab;
use crate::search::{Seeds, documents, lift};
use crate::sequence::Sequence;
use crate::write::Conventions;

const MOST_NEIGHBOURS: usize = 40;

pub(crate) struct Subject {
    pub name: String,
    pub classes: Vec<ClassBytes>,
    /// The classes of the same code that it uses or extends.
    pub neighbours: Vec<ClassBytes>,
    /// All main code, and the jar that it comes from.
    pub code: Arc<[ClassBytes]>,
    pub api: Api,
    pub catalogue: Catalogue,
    /// Controllers are numbered across all its classes.
    pub goals: Vec<Goal>,
    /// For each goal, whether the project's own tests leave it to be reached.
    pub wanted: Vec<bool>,
    /// For each of the others, the plainest test that reaches it.
    pub covered_by: Vec<Option<Selector>>,
    /// The class files of those tests.
    pub tests: Option<PathBuf>,
    /// For each goal, the offered call whose method holds it.
    pub entrances: Vec<Option<CallId>>,
    /// The method of each small fault.
    pub faults: Vec<MemberRef>,
    pub fault_lines: Vec<Option<u32>>,
    pub seeds: Seeds,
    /// What the project's own tests do with it.
    pub examples: Vec<Sequence>,
    /// The seeds of the help class: their statements, and calls of them as they are.
    pub given: Vec<Sequence>,
    pub conventions: Conventions,
    pub help: Help,
    /// The class files of the catalogue's helpers.
    pub helpers: TempDir,
    pub with_coverage: TempDir,
    /// These have both kinds of probes.
    pub with_faults: TempDir,
}

pub(crate) fn is_part_of(class: &str, target: &str) -> bool {
    class.strip_prefix(target).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
}

impl Subject {
    pub fn prepare(site: &Site, survey: &mut Survey, name: &str) -> Result<Self> {
        let class = HelpFile::of(site, name).load(site, &survey.existing)?;
        let class = class.map_err(GenerateError::BrokenHelp)?;
        Self::with_help(site, survey, name, &site.job.options.help, class)
    }

    pub fn with_help(
        site: &Site,
        survey: &mut Survey,
        name: &str,
        settings: &Settings,
        help_class: Option<HelpClass>,
    ) -> Result<Self> {
        let unreadable = |source| GenerateError::UnreadableClass { class: name.into(), source };
        let watched = survey.watched.clone();
        let has_goals =
            |class: &str| is_part_of(class, name) || watched.iter().any(|it| is_part_of(class, it));
        let mut classes = copies(&survey.classes, has_goals);
        classes.sort_by_key(ClassBytes::name);
        classes.dedup_by_key(|class| class.name());
        let infos: Vec<ClassInfo> = classes
            .iter()
            .map(|it| ClassInfo::read(&it.bytes))
            .collect::<Result<_, _>>()
            .map_err(unreadable)?;
        let mut used = BTreeSet::from_iter(infos.iter().flat_map(used_classes));
        used.extend(survey.api.lineage(name).iter().map(|class| class.name.clone()));
        let mut neighbours =
            copies(&survey.classes, |class| used.contains(class) && !has_goals(class));
        neighbours.truncate(MOST_NEIGHBOURS);
        let mut help = Help::gather(site, &survey.existing, (name, &used), settings, help_class)?;
        help.wishes.is_for_hunt = watched.is_some();
        let is_new = |class: &str| neighbours.iter().all(|it| it.name() != class);
        neighbours.extend(copies(&help.dependencies, is_new));
        let nearby =
            Vec::from_iter(neighbours.iter().filter_map(|it| ClassInfo::read(&it.bytes).ok()));
        survey.api.add(infos.iter().chain(&nearby).cloned());
        let names =
            Vec::from_iter(classes.iter().map(ClassBytes::name).filter(|it| is_part_of(it, name)));
        let (mut api, helpers) = (survey.api.clone(), site.job.cache.scratch()?);
        api.add(help.infos.iter().cloned());
        let catalogue = library::catalogue(site, &mut api, &names, &help.wishes, helpers.path())?;
        help.join_helpers(helpers.path())?;
        tracing::debug!(
            types = catalogue.types.len(),
            calls = catalogue.calls.len(),
            "made the catalogue"
        );

        let (mut all_goals, mut covered_by, mut all_faults) =
            (Vec::<Goal>::new(), Vec::new(), Vec::new());
        let mut fault_lines = Vec::new();
        let (with_coverage, with_faults) = (site.job.cache.scratch()?, site.job.cache.scratch()?);
        for class in &classes {
            let first = all_goals.len();
            let all_entries = watched.is_some();
            let covering = Probes { coverage: Some(first as u32), all_entries, ..GUARDED };
            probed::write(with_coverage.path(), &[(class, covering)])?;
            probed::write(
                with_faults.path(),
                &[(class, Probes { faults: Some(all_faults.len() as u32), ..covering })],
            )?;
            let goals = goals_with(&class.bytes, all_entries).map_err(unreadable)?;
            for (position, mut goal) in goals.into_iter().enumerate() {
                covered_by.push(survey.existing.reached.get(&(class.name(), position)).cloned());
                goal.controllers.iter_mut().for_each(|controller| *controller += first);
                all_goals.push(goal);
            }
            let sites = faults(&class.bytes).map_err(unreadable)?;
            all_faults.extend(sites.iter().map(|site| site.method.clone()));
            fault_lines.extend(sites.iter().map(|site| site.line));
        }

        help.attach(site, (&classes, &infos), &all_goals, &catalogue, settings)?;

        let tests = survey.existing.classes.iter();
        let tests =
            Vec::from_iter(tests.filter(|test| used_classes(test).any(|it| is_part_of(&it, name))));
        let distant = tests.iter().copied().chain(&nearby);
        let is_probed = |it: &&ClassInfo| help.dependencies.iter().any(|own| own.name() == it.name);
        let telling = infos.iter().chain(&help.infos).chain(nearby.iter().filter(is_probed));
        let given = Vec::from_iter(help.class.iter().flat_map(|it| &it.infos));
        let mut seeds = Seeds::gather(&all_goals, &Vec::from_iter(telling), distant);
        seeds.documents = watched.map(|_| documents(site.module, &tests));
        Ok(Self {
            name: name.into(),
            seeds,
            given: lift(&api, &catalogue, &given)
                .into_iter()
                .chain(catalogue.runnable_help())
                .collect(),
            examples: lift(&api, &catalogue, &tests),
            conventions: Conventions::of(site, &survey.existing.classes),
            entrances: all_goals.iter().map(|goal| entrance(&catalogue, &goal.method)).collect(),
            api,
            help,
            helpers,
            goals: all_goals,
            faults: all_faults,
            fault_lines,
            classes,
            neighbours,
            catalogue,
            wanted: covered_by.iter().map(Option::is_none).collect(),
            covered_by,
            tests: survey.existing.folder.clone(),
            code: Arc::clone(&survey.classes),
            with_coverage,
            with_faults,
        })
    }

    pub fn package(&self) -> &str {
        package_of(&self.name)
    }

    /// The classes in `first` take the place of the guarded ones.
    pub fn stage(&self, site: &Site, first: &Path) -> Stage {
        let classpath = [first, self.helpers.path()]
            .map(Path::to_owned)
            .into_iter()
            .chain(site.guarded.iter().cloned())
            .collect();
        self.help.equip(Stage { classpath, goals: self.goals.len(), ..lab::stage(&self.catalogue) })
    }
}

fn copies(classes: &[ClassBytes], is_wanted: impl Fn(&str) -> bool) -> Vec<ClassBytes> {
    let wanted = classes.iter().filter(|class| is_wanted(&class.name()));
    wanted
        .map(|class| ClassBytes { path: class.path.clone(), bytes: class.bytes.clone() })
        .collect()
}

fn used_classes(class: &ClassInfo) -> impl Iterator<Item = String> {
    let instructions = class.methods.iter().flat_map(|method| &method.instructions);
    instructions.filter_map(|it| {
        if let Operand::Member(member) = &it.operand { Some(member.owner.clone()) } else { None }
    })
}

fn entrance(catalogue: &Catalogue, method: &MemberRef) -> Option<CallId> {
    catalogue.offered.iter().copied().find(|&call| catalogue[call].member() == *method)
}
