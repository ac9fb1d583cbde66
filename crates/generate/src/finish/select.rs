//! Chooses few and small sequences that together reach every wanted goal that the search reached.

use std::collections::{BTreeSet, HashMap};

use super::bench::Bench;
use super::shrink::shrink;
use crate::catalogue::CallId;
use crate::error::Result;
use crate::lab::Outcome;
use crate::search::Archive;
use crate::sequence::Sequence;

pub(super) fn covering(bench: &mut Bench, archive: &Archive) -> Result<Vec<Sequence>> {
    let (catalogue, wanted) = (bench.catalogue, &bench.subject.wanted);
    let (mut sequences, mut duties) = (Vec::new(), Vec::<Vec<(usize, bool)>>::new());
    let mut places = HashMap::new();
    for (goal, standing) in archive.goals.iter().enumerate().filter(|it| wanted[it.0]) {
        let Some(best) = &standing.best else { continue };
        let place = *places.entry(best.sequence.normalised()).or_insert_with(|| {
            sequences.push(best.sequence.clone());
            duties.push(Vec::new());
            duties.len() - 1
        });
        duties[place].push((goal, !best.throws));
    }
    shrink(&mut sequences, catalogue, |candidates| {
        let outcomes = bench.cover(candidates.iter().map(|it| &it.1))?;
        let holds = |((index, sequence), outcome): (&(usize, Sequence), Outcome)| {
            let is_done = |&(goal, returns): &(usize, bool)| {
                outcome.reached().any(|it| it.0 == goal && it.1 >= returns)
            };
            outcome.is_test(sequence, catalogue) && duties[*index].iter().all(is_done)
        };
        Ok(candidates.iter().zip(outcomes).map(holds).collect())
    })?;

    let outcomes = bench.cover(&sequences)?;
    let mut tests = Vec::from_iter(
        sequences.into_iter().zip(outcomes).filter(|it| it.1.is_test(&it.0, catalogue)),
    );
    // Coverage tools see a branch only if the code after it goes on, so reaching it in a statement
    // that returns is worth more.
    let merits = |outcome: &Outcome| {
        let reached = outcome.reached().filter(|it| wanted[it.0]);
        BTreeSet::from_iter(reached.flat_map(|(goal, returns)| [(goal, false), (goal, returns)]))
    };
    let mut holders: HashMap<(usize, bool), usize> = HashMap::new();
    tests
        .iter()
        .flat_map(|it| merits(&it.1))
        .for_each(|merit| *holders.entry(merit).or_default() += 1);
    tests.sort_by_key(|it| std::cmp::Reverse(catalogue.cost(&it.0, it.0.len())));
    tests.retain(|(_, outcome)| {
        let own = merits(outcome);
        let is_needed = own.iter().any(|merit| holders[merit] == 1);
        own.into_iter()
            .filter(|_| !is_needed)
            .for_each(|merit| *holders.entry(merit).or_default() -= 1);
        is_needed
    });
    let shown = Vec::from_iter(tests.iter().filter_map(|it| it.1.exception(&it.0)));
    let rejections = rejections(bench, archive, &shown)?;
    let mut chosen = Vec::from_iter(tests.into_iter().rev().map(|it| it.0).chain(rejections));
    chosen.extend(answers(bench, archive, &chosen)?);
    Ok(chosen)
}

/// The archive's extra sequences, shrunk, unless a chosen one ends in the same call and result.
fn answers(bench: &mut Bench, archive: &Archive, chosen: &[Sequence]) -> Result<Vec<Sequence>> {
    let catalogue = bench.catalogue;
    let mut ends = |sequences: Vec<&Sequence>| {
        let outcomes = bench.digest(sequences.iter().copied())?;
        let end = |(it, outcome): (&Sequence, Outcome)| {
            Some((it.statements.last()?.expr.call()?, *outcome.digests.get(it.len() - 1)?))
        };
        Result::<Vec<_>>::Ok(sequences.into_iter().zip(outcomes).map(end).collect())
    };
    let known = ends(chosen.iter().filter(|_| !archive.extras.is_empty()).collect())?;
    let extras = ends(archive.extras.iter().collect())?.into_iter().zip(archive.extras.clone());
    let (wanted, mut extras): (Vec<_>, Vec<_>) =
        extras.filter(|it| it.0.is_some() && !known.contains(&it.0)).unzip();
    shrink(&mut extras, catalogue, |candidates| {
        let found = ends(candidates.iter().map(|it| &it.1).collect())?;
        Ok(candidates.iter().zip(found).map(|((index, _), end)| end == wanted[*index]).collect())
    })?;
    Ok(extras)
}

/// A method that had no test gets one for each kind of exception that it throws on purpose, even
/// if a helper decides on that and so no branch of its own does.
fn rejections(
    bench: &mut Bench,
    archive: &Archive,
    shown: &[(CallId, &str)],
) -> Result<Vec<Sequence>> {
    let (subject, catalogue) = (bench.subject, bench.catalogue);
    let is_untested = |call: CallId| {
        subject
            .entrances
            .iter()
            .position(|it| *it == Some(call))
            .is_some_and(|goal| subject.wanted[goal])
    };
    let open = archive
        .rejections
        .iter()
        .map(|((call, class), sequence)| ((*call, class.as_str()), sequence.clone()));
    let (keys, mut sequences): (Vec<_>, Vec<_>) =
        open.filter(|(key, _)| is_untested(key.0) && !shown.contains(key)).unzip();
    shrink(&mut sequences, catalogue, |candidates| {
        let outcomes = bench.cover(candidates.iter().map(|it| &it.1))?;
        let holds = candidates.iter().zip(outcomes).map(|((index, sequence), outcome)| {
            outcome.is_test(sequence, catalogue)
                && outcome.exception(sequence) == Some(keys[*index])
        });
        Ok(holds.collect())
    })?;
    Ok(sequences)
}
