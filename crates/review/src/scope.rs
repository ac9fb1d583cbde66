//! What a change can reach, as far as that is known before anything runs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use mendel_bytecode::opcode::PUTSTATIC;
use mendel_java::lexer;
use mendel_java::patch::is_java;
use walkdir::WalkDir;

use crate::builds::Builds;
use crate::code::{Catalog, RoutineId, differing_test_files};
use crate::error::Result;
use crate::job::Job;
use crate::result::Edit;
use crate::sides::{Both, Rev};

pub struct Scope {
    /// The modules whose tests have to run.
    pub units: Vec<Unit>,
    /// The test files that run in both of their versions. The others are shared.
    pub variants: BTreeSet<PathBuf>,
    pub has_changed_code: bool,
    /// Whether a test that enters no changed method may still feel the change: through static state,
    /// a declaration, a resource or a dependency.
    pub is_pervasive: bool,
    /// Whether only Java sources changed, so that a shared test finds the same files on either side.
    pub has_same_files: bool,
}

/// A module with tests, by its position on each side that has it.
pub struct Unit {
    pub modules: Both<Option<usize>>,
    /// Whether anything that its tests run against differs.
    pub has_other_source: bool,
}

impl Scope {
    pub fn of(job: &Job, builds: &Builds, catalog: &Catalog) -> Result<Self> {
        let changed = Vec::from_iter(catalog.all().filter(|&id| catalog.is_changed_main(id)));
        let files = job.project.changed_files(job.cancel)?;
        let variants =
            differing_test_files(catalog, &readers_of_resources(&files, builds, catalog));
        let mut is_pervasive =
            job.options.everything || changed.iter().any(|&id| writes_static_state(catalog, id));
        let mut changed_outputs = BTreeSet::new();
        let pairs = module_pairs(builds);
        for modules in &pairs {
            let holds = |rev: Rev, &id: &RoutineId| {
                catalog
                    .version(id, rev)
                    .is_some_and(|(class, _)| Some(class.module) == modules[rev])
            };
            let is_altered = modules
                .zipped()
                .is_some_and(|both| is_altered_beyond_methods(builds, catalog, both, &changed));
            is_pervasive |= is_altered;
            if is_altered || changed.iter().any(|id| holds(Rev::Old, id) || holds(Rev::New, id)) {
                changed_outputs.extend(
                    Rev::BOTH
                        .into_iter()
                        .filter_map(|rev| Some(&builds.module(rev, modules[rev]?).main_output)),
                );
            }
        }
        let unit = |modules: Both<Option<usize>>| {
            let sides = || Rev::BOTH.into_iter().filter_map(|rev| Some((rev, modules[rev]?)));
            let runs = |(rev, at): (Rev, usize)| {
                !builds.tests[rev][at].classes.is_empty()
                    && !builds.module(rev, at).test_run.skipped
            };
            let meets_change = |(rev, at)| {
                builds
                    .module(rev, at)
                    .test_run
                    .classpath
                    .iter()
                    .any(|it| changed_outputs.contains(it))
            };
            let has_variants = |(rev, at): (Rev, usize)| {
                builds.tests[rev][at].sources.iter().any(|(path, _)| variants.contains(path))
            };
            let has_other_source = job.options.everything || sides().any(meets_change);
            (sides().any(runs) && (has_other_source || sides().any(has_variants)))
                .then_some(Unit { modules, has_other_source })
        };
        let units = pairs.into_iter().filter_map(unit).collect();
        let has_changed_code = catalog.routines.iter().any(|routine| routine.edit != Edit::None);
        let is_source = |file: &PathBuf| is_java(file) && !file.iter().any(|it| it == "resources");
        let has_same_files = files.iter().all(is_source);
        Ok(Self { units, variants, has_changed_code, is_pervasive, has_same_files })
    }
}

fn module_pairs(builds: &Builds) -> Vec<Both<Option<usize>>> {
    let positions = |rev: Rev| 0..builds.sides[rev].build.modules.len();
    let kept =
        positions(Rev::New).map(|at| Both { old: builds.counterpart(Rev::New, at), new: Some(at) });
    let removed = positions(Rev::Old).filter(|&at| builds.counterpart(Rev::Old, at).is_none());
    kept.chain(removed.map(|at| Both { old: Some(at), new: None })).collect()
}

fn writes_static_state(catalog: &Catalog, id: RoutineId) -> bool {
    let mut versions = Rev::BOTH.into_iter().filter_map(|rev| catalog.version(id, rev));
    versions.any(|(_, method)| {
        method.name == "<clinit>" || method.instructions.iter().any(|it| it.opcode == PUTSTATIC)
    })
}

fn is_altered_beyond_methods(
    builds: &Builds,
    catalog: &Catalog,
    modules: Both<usize>,
    changed: &[RoutineId],
) -> bool {
    let explained =
        BTreeSet::from_iter(changed.iter().filter_map(|&id| catalog.latest(id).1.file.as_ref()));
    let classes = catalog
        .programs
        .new
        .classes
        .iter()
        .filter(|class| !class.is_test && class.module == modules.new);
    let mut pairs =
        classes.filter_map(|new| Some((catalog.programs.old.class(&new.info.name)?, new)));
    let is_redeclared = pairs.any(|(old, new)| {
        let texts = [(Rev::Old, old), (Rev::New, new)]
            .map(|(rev, class)| catalog.programs[rev].texts.get(class.file.as_ref()?));
        let is_explained = new.file.as_ref().is_none_or(|file| explained.contains(file));
        let (old, new) = (&old.info, &new.info);
        (&old.superclass, &old.interfaces, &old.fields)
            != (&new.superclass, &new.interfaces, &new.fields)
            || (texts[0] != texts[1]
                && !is_explained
                && texts[0].map(|it| lexer::code(it)) != texts[1].map(|it| lexer::code(it)))
    });
    let libraries = Both::from_fn(|rev| {
        let entries = builds.module(rev, modules[rev]).test_run.classpath.iter();
        Vec::from_iter(entries.map(|entry| builds.sides[rev].relative(entry)))
    });
    let resources = |rev| resources_in(&builds.module(rev, modules[rev]).main_output);
    is_redeclared || libraries.old != libraries.new || resources(Rev::Old) != resources(Rev::New)
}

fn resources_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path);
    // Classes for other Java versions get no probes, and so count too.
    let is_resource = |file: &PathBuf| {
        file.extension().is_none_or(|it| it != "class") || file.starts_with(folder.join("META-INF"))
    };
    let read =
        |file: PathBuf| Some((file.strip_prefix(folder).ok()?.to_owned(), fs::read(&file).ok()?));
    files.filter(is_resource).filter_map(read).collect()
}

/// The test files that name a test resource among the `changed` files.
fn readers_of_resources(changed: &[PathBuf], builds: &Builds, catalog: &Catalog) -> Vec<PathBuf> {
    let folders = builds.sides.iter().flat_map(|side| {
        let folders = side.build.modules.iter().flat_map(|module| &module.test_resources);
        folders.map(|folder| side.relative(&folder.source))
    });
    let folders = Vec::from_iter(folders);
    let resources =
        changed.iter().filter(|file| folders.iter().any(|folder| file.starts_with(folder)));
    let names = Vec::from_iter(resources.filter_map(|file| file.file_name()?.to_str()));
    let sources = catalog.programs.iter().flat_map(|program| {
        let files = program
            .classes
            .iter()
            .filter(|class| class.is_test)
            .filter_map(|class| class.file.as_ref());
        BTreeSet::from_iter(files).into_iter().filter_map(|file| program.texts.get_key_value(file))
    });
    sources
        .filter(|(_, text)| names.iter().any(|name| text.contains(name)))
        .map(|(file, _)| file.clone())
        .collect()
}
