//! Puts probes into the classes of both sides, where they lie, and keeps the numbers of their methods.

use std::collections::BTreeSet;
use std::path::Path;

use mendel_bytecode::{ClassInfo, Probes, instrument};
use mendel_java::recording::ValueWatch;
use mendel_jvm::probed::{self, ClassBytes};

use super::crossing::Crossed;
use super::prepare::{Lab, Setup};
use crate::builds::Builds;
use crate::code::{Catalog, RoutineId, is_pure, static_row};
use crate::error::Result;
use crate::sides::{Both, Rev};

/// Main code has the first numbers, then come the tests, and then those compiled for the other source.
pub struct Probed {
    main: Both<Vec<Entry>>,
    tests: Both<Vec<Entry>>,
    first_test: usize,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    routine: Option<RoutineId>,
    /// A position among its program's classes.
    class: u32,
    is_pure: bool,
    is_equals: bool,
    /// Known only in changed classes.
    lacks_probes: bool,
}

/// How many calls of a method one test records, and how closely.
#[derive(Clone, Copy, Default)]
pub struct Sampling {
    pub calls: u32,
    pub is_fine: bool,
    /// After so many samples in a run, its later tests record little.
    pub budget: u32,
}

impl Sampling {
    /// Without a budget, so that no test's samples depend on the tests before it.
    pub fn in_every_test(calls: u32, is_fine: bool) -> Self {
        Self { calls, is_fine, budget: u32::MAX }
    }
}

/// Tells the routine that a number in a record stands for.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    main: &'a [Entry],
    tests: &'a [Entry],
    first_test: usize,
}

impl Probed {
    pub fn install(
        jobs: usize,
        builds: &Builds,
        catalog: &Catalog,
        crossed: &Both<Vec<Option<Crossed>>>,
    ) -> Result<Self> {
        let main = Both::in_parallel(jobs, |rev| {
            let mut prober = Prober::new(catalog, rev, 0);
            for (module, classes) in
                builds.sides[rev].build.modules.iter().zip(&builds.sides[rev].classes)
            {
                prober.write(&module.main_output, classes)?;
            }
            Result::<_>::Ok(prober.entries)
        });
        let main = main.transpose()?;
        let first_test = main.old.len().max(main.new.len());
        let tests = Both::in_parallel(jobs, |rev| {
            let mut prober = Prober::new(catalog, rev, first_test);
            for (module, tests) in builds.sides[rev].build.modules.iter().zip(&builds.tests[rev]) {
                prober.write(&module.test_output, &tests.classes)?;
            }
            for crossed in crossed[rev].iter().flatten() {
                prober.write(crossed.folder.path(), &crossed.classes)?;
            }
            Result::<_>::Ok(prober.entries)
        });
        Ok(Self { main, tests: tests.transpose()?, first_test })
    }
}

struct Prober<'a> {
    catalog: &'a Catalog,
    rev: Rev,
    first: usize,
    changed_classes: BTreeSet<&'a str>,
    entries: Vec<Entry>,
}

impl<'a> Prober<'a> {
    fn new(catalog: &'a Catalog, rev: Rev, first: usize) -> Self {
        let changed = catalog
            .all()
            .filter(|&id| catalog.is_changed_main(id))
            .filter_map(|id| catalog.version(id, rev));
        let changed_classes = changed.map(|(class, _)| class.info.name.as_str()).collect();
        Self { catalog, rev, first, changed_classes, entries: Vec::new() }
    }

    fn write(&mut self, folder: &Path, classes: &[ClassBytes]) -> Result<()> {
        let program = &self.catalog.programs[self.rev];
        let mut probed = Vec::new();
        for class in classes {
            let Ok(info) = ClassInfo::read(&class.bytes) else { continue };
            let Some(position) = program.position(&info.name) else { continue };
            let values = Some((self.first + self.entries.len()) as u32);
            let lines = self.changed_classes.contains(info.name.as_str());
            let probes = Probes { values, lines, ambient: true, entries: true, ..Probes::NONE };
            probed.push((class, probes));
            let unprobed = if lines {
                instrument(&class.bytes, probes).ok().map(|it| it.unprobed)
            } else {
                Some(Vec::new())
            };
            self.entries.extend(info.methods.iter().map(|method| Entry {
                routine: self.catalog.find(self.rev, &info.name, method),
                class: position as u32,
                lacks_probes: unprobed.as_ref().is_none_or(|all| {
                    all.iter()
                        .any(|it| it.ends_with(&format!("#{}{}", method.name, method.descriptor)))
                }),
                is_pure: is_pure(program, method),
                is_equals: method.name == "equals" && method.descriptor == "(Ljava/lang/Object;)Z",
            }));
        }
        Ok(probed::write(folder, &probed)?)
    }
}

impl Lab<'_> {
    pub fn numbers(&self, setup: Setup) -> Numbers<'_> {
        let probed = &self.probed;
        Numbers {
            main: &probed.main[setup.source],
            tests: &probed.tests[setup.tests],
            first_test: probed.first_test,
        }
    }

    /// The changed methods that are too large for probes.
    pub fn unprobed(&self) -> impl Iterator<Item = RoutineId> {
        let entries = self.probed.main.iter().flatten().filter(|entry| entry.lacks_probes);
        entries.filter_map(|entry| entry.routine).filter(|&id| self.catalog.is_changed_main(id))
    }

    /// Code of the tests is never sampled; its probes only keep the call stack.
    pub(super) fn watch(
        &self,
        setup: Setup,
        sampling: &dyn Fn(RoutineId) -> Sampling,
    ) -> ValueWatch {
        let rows = |rev: Rev, is_test: bool| {
            let classes = self.catalog.programs[rev].classes.iter().enumerate();
            classes
                .filter(move |(_, class)| class.is_test == is_test)
                .map(move |(at, _)| self.layouts.of(rev, at).row())
        };
        // A program lists its main classes first, so a position there is one here.
        let mut classes = Vec::from_iter(rows(setup.source, false).chain(rows(setup.tests, true)));
        let numbers = self.numbers(setup);
        let describe = |number: usize| {
            let entry = numbers.entry(number).copied().unwrap_or_default();
            let main = entry.routine.filter(|_| number < numbers.first_test);
            let Sampling { calls, is_fine, budget } = main.map(sampling).unwrap_or_default();
            let is_changed = main.is_some_and(|id| self.catalog.is_changed_main(id));
            let flags = u32::from(is_changed)
                + 2 * u32::from(entry.is_pure)
                + 4 * u32::from(entry.is_equals);
            let row = main
                .filter(|&id| self.frame(id).statics > 0)
                .and_then(|id| static_row(self.catalog, id, setup.source));
            let statics = if row.is_some() { classes.len() as u32 } else { 0 };
            classes.extend(row);
            [main.map_or(0, |_| entry.class), calls, is_fine.into(), flags, budget, statics]
        };
        let methods = (0..numbers.first_test + numbers.tests.len()).flat_map(describe).collect();
        ValueWatch { classes, methods, skipped_hashes: 0 }
    }
}

impl Numbers<'_> {
    pub fn routine(&self, number: usize) -> Option<RoutineId> {
        self.entry(number)?.routine
    }

    fn entry(&self, number: usize) -> Option<&Entry> {
        number
            .checked_sub(self.first_test)
            .map_or_else(|| self.main.get(number), |at| self.tests.get(at))
    }
}
