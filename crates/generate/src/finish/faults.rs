//! Switches small faults on, to learn which results would show each. Faults that no chosen test
//! shows are tried on the search's other sequences, and the smallest that does becomes a test.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::bench::{Bench, FUEL_UNDER_FAULT};
use super::observe::{Observed, observe};
use super::shrink::shrink;
use crate::error::Result;
use crate::lab::{Ending, Outcome};
use crate::search::Archive;
use crate::sequence::Sequence;

const TESTS_PER_FAULT: usize = 16;
const MOST_RESERVES: usize = 2_500;
const RESERVES_PER_ROUND: usize = 12;
const RESERVE_ROUNDS: usize = 5;

/// How a test shows a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Symptom {
    /// It fails whatever it asserts.
    Fails,
    /// The results of these statements differ.
    Differs(Vec<usize>),
}

/// For each test, the faults that it can show.
pub(super) type Symptoms = Vec<BTreeMap<usize, Symptom>>;

fn symptom(test: &Observed, faulty: &Outcome) -> Option<Symptom> {
    let (plain, focus) = (&test.outcome, test.focus);
    let class = |it: &Outcome| {
        if let Ending::Threw { class, .. } = &it.ending { Some(class.clone()) } else { None }
    };
    if faulty.completed == usize::MAX {
        return None;
    }
    if faulty.completed.min(focus + 1) != plain.completed.min(focus + 1)
        || (plain.completed <= focus && class(faulty) != class(plain))
    {
        return Some(Symptom::Fails);
    }
    let differs = |&position: &usize| {
        !test.varies[position] && plain.digests.get(position) != faulty.digests.get(position)
    };
    let positions = Vec::from_iter((0..plain.completed.min(faulty.completed + 1)).filter(differs));
    (!positions.is_empty()).then_some(Symptom::Differs(positions))
}

fn felt(test: &Observed) -> &[usize] {
    if test.outcome.fuel < FUEL_UNDER_FAULT / 2 { &test.outcome.felt } else { &[] }
}

pub(super) fn symptoms(bench: &mut Bench, tests: &[Observed]) -> Result<Symptoms> {
    let mut by_fault: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, test) in tests.iter().enumerate() {
        felt(test).iter().for_each(|&fault| by_fault.entry(fault).or_default().push(index));
    }
    let mut all = vec![BTreeMap::new(); tests.len()];
    // A fault that the first tests show needs no others.
    for range in [0..TESTS_PER_FAULT / 2, TESTS_PER_FAULT / 2..4 * TESTS_PER_FAULT] {
        let chosen = by_fault.iter().flat_map(|(&fault, tests)| {
            tests.iter().skip(range.start).take(range.len()).map(move |&test| (test, fault))
        });
        let pairs = Vec::from_iter(chosen);
        let outcomes = bench
            .digest_under(pairs.iter().map(|&(test, fault)| (&tests[test].sequence, fault)))?;
        for ((test, fault), outcome) in pairs.into_iter().zip(outcomes) {
            if let Some(symptom) = symptom(&tests[test], &outcome) {
                all[test].insert(fault, symptom);
                by_fault.remove(&fault);
            }
        }
    }
    Ok(all)
}

/// Sequences that show faults other than `shown`, in the methods that had no tests before.
pub(super) fn reinforcements(
    bench: &mut Bench,
    archive: &Archive,
    shown: &BTreeSet<usize>,
) -> Result<Vec<Sequence>> {
    let subject = bench.subject;
    let tested = HashSet::<_>::from_iter(
        subject.goals.iter().zip(&subject.wanted).filter(|it| !it.1).map(|it| &it.0.method),
    );
    let has_own_tests = subject.wanted.contains(&false);
    let has_goals = HashSet::<_>::from_iter(subject.goals.iter().map(|goal| &goal.method));
    let is_open = |fault: &usize| {
        let method = &subject.faults[*fault];
        !shown.contains(fault)
            && !tested.contains(method)
            && (!has_own_tests || has_goals.contains(method))
    };
    let mut open = BTreeSet::from_iter((0..subject.faults.len()).filter(is_open));
    if open.is_empty() {
        return Ok(Vec::new());
    }
    let samples = archive
        .variety
        .iter()
        .step_by(1 + archive.variety.len() / MOST_RESERVES)
        .chain(&archive.recent);
    let mut reserves = observe(bench, samples.map(|it| it.sequence.clone()))?;
    let again = bench.digest(reserves.iter().map(|it| &it.sequence))?;
    let mut again = again.iter();
    reserves.retain_mut(|it| again.next().is_some_and(|other| it.compare(other, true)));
    let mut random = fastrand::Rng::with_seed(bench.site.job.options.seed);
    random.shuffle(&mut reserves);
    let reserves = &reserves;

    let mut witnesses: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, reserve) in reserves.iter().enumerate() {
        felt(reserve)
            .iter()
            .filter(|it| open.contains(it))
            .for_each(|&fault| witnesses.entry(fault).or_default().push(index));
    }
    let (mut sequences, mut duties) = (Vec::new(), Vec::new());
    for round in 0..RESERVE_ROUNDS {
        let range =
            RESERVES_PER_ROUND * ((1 << round) - 1)..RESERVES_PER_ROUND * ((2 << round) - 1);
        let pairs = witnesses.iter().filter(|it| open.contains(it.0)).flat_map(|(&fault, all)| {
            all.iter()
                .skip(range.start)
                .take(range.len())
                .map(move |&reserve| (&reserves[reserve], fault))
        });
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_cached_key(|it| bench.catalogue.cost(&it.0.sequence, it.0.focus + 1));
        let outcomes = bench.digest_under(pairs.iter().map(|it| (&it.0.sequence, it.1)))?;
        for ((reserve, fault), outcome) in pairs.into_iter().zip(outcomes) {
            let last = match symptom(reserve, &outcome).filter(|_| open.remove(&fault)) {
                Some(Symptom::Differs(positions)) => positions[0],
                Some(Symptom::Fails) => reserve.focus,
                None => continue,
            };
            sequences.push(reserve.sequence.first(last + 1));
            duties.push((
                fault,
                (last > reserve.focus).then(|| reserve.sequence.statements[last].name),
            ));
        }
    }
    shrink_for_faults(bench, &mut sequences, &Vec::from_iter(duties.iter().map(|it| it.0)))?;
    // The observer that showed the fault is not what the test is about, and will be added again.
    for (sequence, (_, observer)) in sequences.iter_mut().zip(duties) {
        let is_alone = sequence.len() == 1;
        sequence.statements.retain(|statement| is_alone || Some(statement.name) != observer);
    }
    let mut seen = HashSet::new();
    sequences.retain(|sequence| seen.insert(sequence.normalised()));
    Ok(sequences)
}

fn shrink_for_faults(
    bench: &mut Bench,
    sequences: &mut [Sequence],
    faults: &[usize],
) -> Result<()> {
    let catalogue = bench.catalogue;
    shrink(sequences, catalogue, |candidates| {
        let plain = bench.digest(candidates.iter().map(|it| &it.1))?;
        let is_felt = |index: &usize| {
            let ((origin, sequence), outcome) = (&candidates[*index], &plain[*index]);
            outcome.is_test(sequence, catalogue) && outcome.felt.contains(&faults[*origin])
        };
        let hopeful = Vec::from_iter((0..candidates.len()).filter(is_felt));
        let faulty = bench.digest_under(
            hopeful.iter().map(|&it| (&candidates[it].1, faults[candidates[it].0])),
        )?;
        let mut holds = vec![false; candidates.len()];
        for (index, faulty) in hopeful.into_iter().zip(faulty) {
            let plain = &plain[index];
            holds[index] = plain.digests.last() != faulty.digests.last()
                || plain.completed != faulty.completed
                || plain.ending != faulty.ending;
        }
        Ok(holds)
    })
}
