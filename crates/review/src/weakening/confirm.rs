//! Looks for a small fault that a suspect test caught and no longer catches.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mendel_java::api::access::{ABSTRACT, STATIC};
use mendel_java::names::outermost;
use mendel_jvm::{Selector, TestId};
use mendel_suite::faults::{Aim, FaultBench, SmallFault, contest};

use super::check::Test;
use super::suspicion::{Doubt, Suspicion};
use crate::builds::Builds;
use crate::code::{Catalog, Class};
use crate::error::Result;
use crate::job::Job;
use crate::sides::{Both, Rev};

const BUDGET_OF_TEST: Duration = Duration::from_secs(2);
const MOST_OTHERS: usize = 40;

pub struct Confirmer<'a> {
    catalog: &'a Catalog,
    benches: Both<FaultBench<'a>>,
    deadline: Instant,
}

impl<'a> Confirmer<'a> {
    pub fn open(
        job: &Job,
        builds: &'a Builds,
        catalog: &'a Catalog,
        modules: Both<usize>,
    ) -> Result<Self> {
        let open = |rev| {
            FaultBench::open(
                job.workers,
                job.cache,
                &builds.sides[rev],
                builds.module(rev, modules[rev]),
                &[],
            )
        };
        let benches = Both::in_parallel(job.options.jobs, open).transpose()?;
        Ok(Self { catalog, benches, deadline: Instant::now() + job.options.fault_budget })
    }

    pub fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    pub fn fault(&mut self, suspicion: &Suspicion) -> Result<Option<SmallFault>> {
        let Some(earlier) = self.selector(Rev::Old, suspicion.old) else { return Ok(None) };
        let mut others =
            if suspicion.doubt == Doubt::None { Vec::new() } else { suspicion.others.clone() };
        others.sort_by_key(|it| {
            (it.id.class != suspicion.old.id.class, !it.uses_most_of(suspicion.old))
        });
        let later = suspicion.new.into_iter().chain(others.into_iter().take(MOST_OTHERS));
        let later = Vec::from_iter(later.filter_map(|test| self.selector(Rev::New, test)));
        let uses = suspicion.checks.iter().flat_map(|check| &check.subject.uses);
        let aim = Aim {
            methods: &BTreeSet::from_iter(uses.map(|it| it.member.clone())),
            only_unreached: suspicion.doubt == Doubt::OtherInput,
            stops_at_loss: true,
            budget: BUDGET_OF_TEST,
        };
        let Both { old, new } = &mut self.benches;
        Ok(contest((old, &[earlier]), (new, &later), &aim)?.and_then(|score| score.lost))
    }

    /// A test of an abstract class runs in its first heir.
    fn selector(&self, rev: Rev, test: &Test) -> Option<Selector> {
        let program = &self.catalog.programs[rev];
        let runs_it = |class: &&Class| {
            class.info.access & ABSTRACT == 0
                && program.lineage(&class.info.name).any(|it| it.info.name == test.id.class)
        };
        let class =
            &program.class(&test.id.class).into_iter().chain(&program.classes).find(runs_it)?.info;
        let is_static = class.declared.nested_access.is_none_or(|it| it & STATIC != 0);
        let root = if is_static { &class.name } else { outermost(&class.name) };
        Some(Selector {
            root: root.into(),
            only: Some(TestId { class: class.name.clone(), method: test.id.method.clone() }),
        })
    }
}
