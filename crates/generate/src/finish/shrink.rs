//! Makes sequences shorter and their values plainer, for as long as each still does its job.
//! All are worked on together, so that every round is one batch.

use std::ops::Range;

use crate::catalogue::{Catalogue, Shape};
use crate::error::Result;
use crate::number::{Number, Scalar};
use crate::sequence::{Expr, Sequence};

const BATCH: usize = 240;
const MOST_ROUNDS: usize = 600;
const MOST_PASSES: usize = 3;

enum Step {
    Remove(Range<usize>),
    /// Of the part with this index.
    Cut(usize, Range<usize>),
    Replace(usize, Expr),
}

struct Progress {
    steps: Vec<Step>,
    next: usize,
    passes: usize,
    has_shrunk: bool,
}

/// `holds` is given candidates, each with the index of the sequence that it would replace.
pub(crate) fn shrink(
    sequences: &mut [Sequence],
    catalogue: &Catalogue,
    mut holds: impl FnMut(&[(usize, Sequence)]) -> Result<Vec<bool>>,
) -> Result<()> {
    let start = |it: &Sequence| Progress {
        steps: steps(it, catalogue),
        next: 0,
        passes: 1,
        has_shrunk: false,
    };
    let mut all = Vec::from_iter(sequences.iter().map(start));
    for _ in 0..MOST_ROUNDS {
        for progress in all
            .iter_mut()
            .filter(|it| it.next >= it.steps.len() && it.has_shrunk && it.passes < MOST_PASSES)
        {
            (progress.next, progress.passes, progress.has_shrunk) = (0, progress.passes + 1, false);
        }
        let active =
            Vec::from_iter((0..all.len()).filter(|&it| all[it].next < all[it].steps.len()));
        if active.is_empty() {
            break;
        }
        let width = (BATCH / active.len()).clamp(3, 16);
        let tried = |index: usize| {
            let steps = all[index].steps[all[index].next..].iter().take(width);
            Vec::from_iter(steps.map(|step| (index, applied(&sequences[index], step, catalogue))))
        };
        let candidates = Vec::from_iter(active.iter().flat_map(|&index| tried(index)));
        let verdicts = holds(&candidates)?;
        let mut latest = None;
        for ((index, candidate), holds) in candidates.into_iter().zip(verdicts) {
            if latest == Some(index) {
                continue;
            }
            if holds {
                (all[index].steps, all[index].has_shrunk) = (steps(&candidate, catalogue), true);
                (sequences[index], latest) = (candidate, Some(index));
            } else {
                all[index].next += 1;
            }
        }
    }
    Ok(())
}

/// Ranges of halves, quarters and so on, the later ones first.
fn ranges(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes =
        std::iter::successors(Some(length / 2), |size| Some(size / 2)).take_while(|&size| size > 0);
    sizes.flat_map(move |size| {
        (0..length.div_ceil(size)).rev().map(move |at| at * size..length.min(at * size + size))
    })
}

fn steps(sequence: &Sequence, catalogue: &Catalogue) -> Vec<Step> {
    let mut steps = Vec::from_iter(ranges(sequence.len()).map(Step::Remove));
    let (mut index, mut copy, mut end_of_text) = (0, None, 0);
    let mut add = |part: &Expr| {
        if let Some(text) = part.spelt_text() {
            end_of_text = index + 1 + text.len();
        }
        match part {
            // Plainer numbers would make no plainer text.
            Expr::Number(_) if index < end_of_text => {}
            Expr::Text(text) => {
                steps.extend(ranges(text.len()).map(|range| Step::Cut(index, range)));
                let plain =
                    |&unit: &u16| if (32..127).contains(&unit) { unit } else { u16::from(b'a') };
                let is_slight = text.len() == 1 || text.iter().all(|&unit| unit <= 32);
                let plain = Expr::Text(if is_slight {
                    [u16::from(b'a')].into()
                } else {
                    text.iter().map(plain).collect()
                });
                steps.extend((plain != *part).then_some(Step::Replace(index, plain)));
            }
            Expr::Array(_, items) => {
                steps.extend(ranges(items.len()).map(|range| Step::Cut(index, range)))
            }
            Expr::Number(number) => {
                steps.extend(
                    plainer(*number, index)
                        .into_iter()
                        .map(|it| Step::Replace(index, Expr::Number(it))),
                );
            }
            Expr::Caught(inner) => steps.push(Step::Replace(index, (**inner).clone())),
            // A `null` that is not needed would mislead the reader.
            Expr::Null => {
                let place = copy.get_or_insert_with(|| sequence.clone()).part_mut(
                    catalogue,
                    index,
                    &|_| true,
                );
                if place.is_some_and(|(_, of)| catalogue[of].shape == Shape::Text) {
                    steps.push(Step::Replace(index, Expr::Text([u16::from(b'a')].into())));
                }
            }
            // Nor should an object be wrapped in another for nothing.
            Expr::Variable(name) => {
                let made = sequence.position_of(*name).map(|it| &sequence.statements[it].expr);
                let place = copy.get_or_insert_with(|| sequence.clone()).part_mut(
                    catalogue,
                    index,
                    &|_| true,
                );
                let fits = |inner: &&Expr| {
                    let Expr::Variable(inner) = inner else { return false };
                    let given = sequence.position_of(*inner).map(|it| sequence.statements[it].of);
                    given
                        .zip(place.as_ref())
                        .is_some_and(|(given, place)| catalogue.fits(given, place.1))
                };
                let inner = made.iter().flat_map(|it| it.operands()).find(fits);
                steps.extend(inner.map(|inner| Step::Replace(index, inner.clone())));
            }
            _ => {}
        }
        index += 1;
    };
    sequence.statements.iter().for_each(|statement| statement.expr.visit(&mut add));
    steps
}

/// Values become small, positive and different from each other. An edge case that stays is then
/// one that matters, and no zeros hide wrong arithmetic.
fn plainer(number: Number, index: usize) -> Vec<Number> {
    let (kind, value) = (number.kind, number.as_fraction());
    let ordinary = [2.0, 3.0, 5.0, 7.0][index % 4];
    let ugliness = |it: f64| if it.is_finite() { it.abs().to_string().len().min(30) } else { 9 };
    if kind == Scalar::Char {
        return Vec::from_iter(
            (!(32.0..127.0).contains(&value)).then(|| Number::whole(kind, b'a'.into())),
        );
    }
    if kind == Scalar::Boolean || (value > 0.0 && ugliness(value) <= 2) {
        return Vec::new();
    }
    let rounded = (0..7).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    let values = [2.0, 10.0, 100.0]
        .map(|it: f64| it.copysign(value))
        .into_iter()
        .chain([0.0])
        .chain(rounded);
    let digits =
        |it: Number| format!("{:e}", it.as_fraction().abs()).len() + ugliness(it.as_fraction());
    let values =
        values.map(|it| Number::fraction(kind, it)).filter(|&it| digits(it) < digits(number));
    let mut values = Vec::from_iter([Number::fraction(kind, ordinary)].into_iter().chain(values));
    values.dedup();
    values
}

fn applied(sequence: &Sequence, step: &Step, catalogue: &Catalogue) -> Sequence {
    let mut copy = sequence.clone();
    match step {
        Step::Remove(range) => {
            for position in range.clone().rev() {
                copy.remove(position, catalogue);
            }
        }
        Step::Cut(index, range) => match copy.part_mut(catalogue, *index, &|_| true) {
            Some((Expr::Text(text), _)) => {
                *text = [&text[..range.start], &text[range.end..]].concat().into()
            }
            Some((Expr::Array(_, items), _)) => drop(items.drain(range.clone())),
            _ => {}
        },
        Step::Replace(index, new) => {
            if let Some((part, _)) = copy.part_mut(catalogue, *index, &|_| true) {
                *part = new.clone();
            }
        }
    }
    copy
}
