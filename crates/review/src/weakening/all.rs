//! The weakened tests of all modules, as findings.

use mendel_bytecode::descriptor;

use super::check::Test;
use super::confirm::Confirmer;
use super::matching::compare;
use super::sources::edited_tests;
use super::spelling::Use;
use super::suspicion::Doubt;
use crate::builds::Builds;
use crate::code::{Catalog, RoutineId};
use crate::error::Result;
use crate::findings::Found;
use crate::job::Job;
use crate::result::Kind;
use crate::sides::{Both, Rev};

#[derive(Default)]
pub struct Weakenings {
    pub found: Vec<Found>,
    /// How many of the old tests were edited or removed, beyond names and layout.
    pub edited: usize,
    /// Doubts for which there was no time.
    pub unsettled: usize,
}

/// The classes must still be without probes.
pub fn weakened_tests(job: &Job, builds: &Builds, catalog: &Catalog) -> Result<Weakenings> {
    let mut all = Weakenings::default();
    for old in 0..builds.tests.old.len() {
        let Some(new) = builds.counterpart(Rev::Old, old) else { continue };
        if builds.module(Rev::New, new).test_run.skipped {
            continue;
        }
        let modules = Both { old, new };
        let tests = edited_tests(job, builds, modules)?;
        let mut matching = compare(&tests, &|member| is_gone(catalog, member));
        all.edited += matching.edited;
        if matching.suspicions.is_empty() {
            continue;
        }
        job.progress.stage("Trying small faults on the edited tests");
        let mut confirmer = Confirmer::open(job, builds, catalog, modules)?;
        // The others are reported with a fault or without, so they can do with less time.
        matching.suspicions.sort_by_key(|it| it.doubt == Doubt::None);
        for (done, suspicion) in matching.suspicions.iter().enumerate() {
            job.progress.advance(done, Some(matching.suspicions.len()));
            let (is_sure, has_time) = (suspicion.doubt == Doubt::None, confirmer.has_time());
            let fault = if has_time { confirmer.fault(suspicion)? } else { None };
            all.unsettled += usize::from(!is_sure && !has_time);
            let method = suspicion.successor.and_then(|it| routine(catalog, Rev::New, it));
            if let Some(method) = method
                .or(routine(catalog, Rev::Old, suspicion.old))
                .filter(|_| is_sure || fault.is_some())
            {
                let found = Found::new(
                    Kind::WeakenedTest,
                    method,
                    suspicion.line,
                    suspicion.message.clone(),
                );
                all.found.push(Found { fault, ..found });
            }
        }
    }
    Ok(all)
}

fn is_gone(catalog: &Catalog, Use { class, member, parameters }: &Use) -> bool {
    let count = |rev: Rev| {
        let lineage =
            catalog.programs[rev].lineage(class).filter(|it| !it.is_test).map(|it| &it.info);
        let own =
            lineage.take(if member.is_empty() || member == "<init>" { 1 } else { usize::MAX });
        let names = own.flat_map(|it| {
            it.methods
                .iter()
                .map(|it| it.name.as_str())
                .chain(it.fields.iter().map(|it| it.name.as_str()))
                .chain([""])
        });
        names.filter(|name| name == member).count()
    };
    let lineage = catalog.programs.new.lineage(class);
    let own = lineage.take(if member == "<init>" { 1 } else { usize::MAX });
    let overload_stays = own
        .flat_map(|it| &it.info.methods)
        .any(|it| it.name == *member && descriptor::parameters(&it.descriptor) == *parameters);
    count(Rev::New) < count(Rev::Old) && !overload_stays
}

fn routine(catalog: &Catalog, rev: Rev, test: &Test) -> Option<RoutineId> {
    let class = &catalog.programs[rev].class(&test.id.class)?.info;
    let namesakes = class.methods.iter().filter(|it| it.name == test.id.method);
    let line = |it: &&mendel_bytecode::MethodInfo| {
        it.instructions.first().and_then(|it| it.line).unwrap_or(0).abs_diff(test.line)
    };
    catalog.find(rev, &class.name, namesakes.min_by_key(line)?)
}
