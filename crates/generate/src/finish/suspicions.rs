//! What looks like a bug: the crashes that the search met, and `equals` against its contract.

use std::collections::BTreeSet;

use mendel_java::names::simple_name;
use mendel_java::value::Value;

use super::bench::Bench;
use super::shrink::shrink;
use crate::catalogue::CallId;
use crate::error::Result;
use crate::result::{Suspicion, SuspicionKind};
use crate::search::Archive;
use crate::sequence::{Expr, Sequence};
use crate::write;

const MOST_CRASHES: usize = 150;
const MOST_OBJECTS: usize = 40;

pub(super) fn find(bench: &mut Bench, archive: &Archive) -> Result<Vec<Suspicion>> {
    let mut found = crashes(bench, archive)?;
    found.extend(broken_equals(bench, archive)?);
    found.sort_by_key(|it| (it.kind, it.line));
    Ok(found)
}

fn crashes(bench: &mut Bench, archive: &Archive) -> Result<Vec<Suspicion>> {
    let (subject, catalogue) = (bench.subject, bench.catalogue);
    // A stub may break the contract of its interface, and an internal member trusts its callers.
    let is_unfair = |part: &Expr| {
        part.call().is_some_and(|it| {
            catalogue[it].is_internal
                || catalogue.is_helper(catalogue[catalogue[it].result].of.name())
        })
    };
    let crashes = archive.crashes.iter().filter(|it| catalogue[it.0.0].is_offered);
    let crashes = crashes.filter(|it| it.1.count(is_unfair) == 0).take(MOST_CRASHES);
    let (keys, mut sequences): (Vec<_>, Vec<_>) =
        crashes.map(|(key, sequence)| (key, sequence.clone())).unzip();
    shrink(&mut sequences, catalogue, |candidates| {
        let outcomes = bench.cover(candidates.iter().map(|it| &it.1))?;
        let holds = candidates.iter().zip(outcomes).map(|((index, sequence), outcome)| {
            let (call, class) = keys[*index];
            outcome.exception(sequence) == Some((*call, class))
                && outcome.crashed(sequence, catalogue)
        });
        Ok(holds.collect())
    })?;
    let outcomes = bench.describe(&sequences)?;
    let mut found = Vec::new();
    for (((call, _), sequence), outcome) in keys.into_iter().zip(&sequences).zip(outcomes) {
        let Some(thrown) =
            outcome.details.thrown.as_ref().filter(|_| outcome.crashed(sequence, catalogue))
        else {
            continue;
        };
        let frame = thrown
            .stack
            .iter()
            .find(|frame| subject.classes.iter().any(|it| it.name() == frame.class));
        // A result that is null and is passed on is no different from a literal.
        let is_null = |part: &Expr| match part {
            Expr::Variable(name) => {
                sequence.position_of(*name).and_then(|it| outcome.details.values.get(it))
                    == Some(&Value::Null)
            }
            _ => *part == Expr::Null,
        };
        let is_on_null = sequence.count(is_null) > 0
            && (thrown.is_a("java.lang.NullPointerException")
                || thrown.is_a("java.lang.AssertionError"));
        let kind = if is_on_null { SuspicionKind::CrashOnNull } else { SuspicionKind::Crash };
        if let Some(frame) = frame {
            let what = format!("throws {}", simple_name(thrown.class_name()));
            let code = write::statements(bench.site, subject, sequence);
            let earlier = sequence.statements.iter().rev().skip(1).filter_map(|it| it.expr.call());
            let cause =
                Vec::from_iter(earlier.filter(|&it| catalogue[it].operation.has_receiver()));
            found.push((
                cause,
                Suspicion { kind, method: catalogue[*call].member(), what, line: frame.line, code },
            ));
        }
    }
    found.sort_by_key(|(_, it)| (it.kind, it.code.len()));
    // One state that breaks many methods, such as being closed, is one finding.
    let (mut places, mut causes) = (BTreeSet::new(), BTreeSet::new());
    found.retain(|(cause, it)| {
        (it.line.is_none() || places.insert((it.line, it.what.clone())))
            && (cause.is_empty() || causes.insert((cause.clone(), it.kind, it.what.clone())))
    });
    Ok(found.into_iter().map(|it| it.1).collect())
}

/// Makes some objects twice in the same way, and asks what the contract answers for.
fn broken_equals(bench: &mut Bench, archive: &Archive) -> Result<Vec<Suspicion>> {
    let catalogue = bench.catalogue;
    let is_equals = |call: &&CallId| {
        let operation = &catalogue[**call].operation;
        (&*operation.name, &*operation.descriptor) == ("equals", "(Ljava/lang/Object;)Z")
            && !catalogue[**call].is_of_jdk()
    };
    let mut found = Vec::new();
    for &equals in catalogue.offered.iter().filter(is_equals) {
        let of = catalogue[equals].operands[0];
        let Some(&hash) =
            catalogue[of].methods.iter().find(|&&it| catalogue[it].operation.name == "hashCode")
        else {
            continue;
        };
        let makings = archive.variety.iter().filter_map(|sample| {
            let position = sample.sequence.statements.iter().position(|it| it.of == of)?;
            Some(sample.sequence.first(position + 1).normalised())
        });
        let mut makings = Vec::from_iter(makings);
        makings.sort_by_key(Sequence::size);
        makings.dedup();
        makings.truncate(MOST_OBJECTS);
        let trials = Vec::from_iter(makings.iter().map(|making| {
            let mut both = making.clone();
            both.append(making);
            let [a, b] =
                [making.len(), both.len()].map(|end| Expr::Variable(both.statements[end - 1].name));
            for operands in [
                vec![a.clone(), a.clone()],
                vec![a.clone(), Expr::Null],
                vec![a.clone(), b.clone()],
                vec![a],
                vec![b],
            ] {
                both.push_call(
                    if operands.len() == 2 { equals } else { hash },
                    operands,
                    catalogue,
                );
            }
            both
        }));
        let broken = trials.iter().zip(bench.describe(&trials)?).find_map(|(trial, outcome)| {
            let [same, null, twin, own_hash, twins_hash] =
                outcome.details.values.get(trial.len() - 5..)?
            else {
                return None;
            };
            let yes = &Value::Boolean { value: true };
            let (what, shown) = match () {
                () if same != yes => ("is false for the object itself", 0..1),
                () if null == yes => ("is true for null", 1..2),
                () if twin == yes && own_hash != twins_hash => {
                    ("is true for objects whose hash codes differ", 2..5)
                }
                () => return None,
            };
            let mut shortened = trial.first(trial.len() - 5);
            shortened.statements.extend_from_slice(&trial.statements[trial.len() - 5..][shown]);
            Some((what, shortened))
        });
        found.extend(broken.map(|(what, sequence)| {
            let method = catalogue[equals].member();
            let line = bench
                .subject
                .goals
                .iter()
                .find(|goal| goal.method == method)
                .and_then(|goal| goal.line);
            let code = write::statements(bench.site, bench.subject, &sequence);
            Suspicion { kind: SuspicionKind::BrokenEquals, method, what: what.into(), line, code }
        }));
    }
    Ok(found)
}
