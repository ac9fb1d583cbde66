//! For each dead end a test that gets that far, and its trace.

use std::collections::BTreeSet;

use mendel_java::recording::Trace;
use mendel_jvm::Selector;
use mendel_symbolic::run::{Origin, Run};
use mendel_symbolic::{Options, Program, replay};

use super::calls::Statics;
use super::routes::{DeadEnd, Reach, Routes};
use crate::error::Result;
use crate::lab::{Ending, Tracer};
use crate::search::{Standing, minimise};
use crate::sequence::Sequence;
use crate::subject::{Site, Subject};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Witness {
    Sequence(Sequence),
    /// One of the project's own.
    Test(Selector),
}

/// The best first. A later one serves if the trace of an earlier one does not get far enough.
pub(super) fn witnesses(
    end: DeadEnd,
    subject: &Subject,
    routes: &Routes,
    reach: Reach,
) -> Vec<Witness> {
    let standing = |goal: usize| &reach.archive.goals[goal];
    let best = |goal: usize| standing(goal).best.as_ref();
    let (samples, goals) = match end {
        DeadEnd::Decision(goal) => {
            let closest = &standing(goal).closest;
            let ties = closest.iter().filter(|it| it.distance == closest[0].distance);
            let closest = ties.map(|it| &it.sample).min_by_key(|it| it.cost);
            let plainest = routes.siblings(goal).filter_map(best).min_by_key(|it| it.cost);
            (vec![closest, plainest], Vec::from_iter(routes.siblings(goal)))
        }
        DeadEnd::Stopped(goal) | DeadEnd::Cut { after: goal, .. } => {
            let stopped = standing(goal).stopped.as_ref().filter(|_| ending(end, reach).is_some());
            (
                vec![stopped.map(|it| &it.sample).or(standing(goal).almost()).or(best(goal))],
                vec![goal],
            )
        }
        _ => return Vec::new(),
    };
    let mut all = Vec::from_iter(
        samples.into_iter().flatten().map(|it| Witness::Sequence(it.sequence.clone())),
    );
    all.dedup();
    if all.is_empty() {
        all.extend(
            goals.iter().find_map(|&goal| subject.covered_by[goal].clone()).map(Witness::Test),
        );
    }
    all
}

/// How the guard ended the tests at this dead end, if that is what makes it one.
pub(super) fn ending(end: DeadEnd, reach: Reach<'_>) -> Option<&Ending> {
    let (DeadEnd::Stopped(goal) | DeadEnd::Cut { after: goal, .. }) = end else { return None };
    let standing: &Standing = &reach.archive.goals[goal];
    let is_only_way =
        standing.best.is_none() && standing.almost().is_none() && !reach.is_covered[goal];
    let ending = &standing.stopped.as_ref()?.ending;
    (is_only_way || matches!(ending, Ending::Refused(_))).then_some(ending)
}

/// The traces of some witnesses. Each is replayed when it is asked for, since runs are large.
#[derive(Default)]
pub(super) struct Traced {
    sources: Vec<(Program, Options)>,
    traces: Vec<(Witness, usize, Trace)>,
    /// The witnesses, cut down.
    cut: Vec<(DeadEnd, Witness)>,
}

impl Traced {
    pub fn of(
        ends: &[(DeadEnd, Vec<Witness>)],
        (site, subject): (&Site, &Subject),
        tracer: &mut Tracer,
        statics: &mut Statics,
    ) -> Result<Self> {
        let (mut sequences, mut tests) = (Vec::new(), BTreeSet::new());
        let cut = minimised(ends, subject, tracer)?;
        for (_, witness) in &cut {
            match witness {
                Witness::Sequence(it) if sequences.contains(&it) => {}
                Witness::Sequence(it) => sequences.push(it),
                Witness::Test(it) => drop(tests.insert(it.clone())),
            }
        }
        let gathering =
            Options { gathers_evidence: true, hides_initialisers: true, ..Options::default() };
        let mut traced = Self::default();
        let own = tracer.trace(&sequences, true)?;
        for trace in &own.cold {
            statics.learn(&replay(&own.program, trace, &gathering));
        }
        let named = sequences.into_iter().zip(own.warm);
        traced.traces.extend(
            named.filter_map(|(it, trace)| Some((Witness::Sequence(it.clone()), 0, trace?))),
        );
        traced.sources.push((own.program, Options { literals: true, ..gathering.clone() }));
        if !tests.is_empty() {
            let (program, traces) = subject.trace_existing(site, tests.into_iter().collect())?;
            for (test, trace) in traces {
                statics.learn(&replay(&program, &trace, &gathering));
                traced.traces.push((Witness::Test(test), 1, trace));
            }
            let constants_of = program.classes(Origin::Test).map(String::from).collect();
            traced.sources.push((program, Options { constants_of, ..gathering }));
        }
        Ok(Self { cut, ..traced })
    }

    pub fn runs(&self, end: DeadEnd) -> impl Iterator<Item = (&Witness, Run)> {
        let own = self.cut.iter().filter(move |it| it.0 == end);
        let traces =
            own.flat_map(|(_, witness)| self.traces.iter().filter(move |it| it.0 == *witness));
        traces.map(|(witness, source, trace)| {
            let (program, options) = &self.sources[*source];
            (witness, replay(program, trace, options))
        })
    }
}

/// Whatever a test does besides would only add clues that mislead.
fn minimised(
    ends: &[(DeadEnd, Vec<Witness>)],
    subject: &Subject,
    tracer: &mut Tracer,
) -> Result<Vec<(DeadEnd, Witness)>> {
    let mut all =
        Vec::from_iter(ends.iter().flat_map(|(end, all)| all.iter().map(|it| (*end, it.clone()))));
    let own = all.iter_mut().filter_map(|it| match it {
        (
            DeadEnd::Decision(goal) | DeadEnd::Stopped(goal) | DeadEnd::Cut { after: goal, .. },
            Witness::Sequence(test),
        ) => Some((test, *goal)),
        _ => None,
    });
    let (places, goals): (Vec<_>, Vec<_>) = own.unzip();
    if !places.is_empty() {
        let mut tests = Vec::from_iter(places.iter().map(|it| (*it).clone()));
        minimise(tracer.covering()?, subject, (&mut tests, &goals), true)?;
        places.into_iter().zip(tests).for_each(|(place, test)| *place = test);
    }
    Ok(all)
}
