//! Pairs each old test with its successor, and each of its checks with what became of it.

use std::collections::BTreeSet;

use super::check::{Check, Claim, Strength, Test};
use super::spelling::Use;
use super::suspicion::{Doubt, Suspicion, lessened};
use crate::sides::Both;

/// Whether main code had this class and member, and no longer has.
pub type IsGone<'a> = &'a dyn Fn(&Use) -> bool;

pub struct Matching<'a> {
    /// How many old tests are not what they were.
    pub edited: usize,
    pub suspicions: Vec<Suspicion<'a>>,
}

struct Pair<'a> {
    old: &'a Test,
    new: Option<&'a Test>,
    /// The checks that have no counterpart yet.
    lost: Vec<&'a Check>,
    gained: Vec<&'a Check>,
}

pub fn compare<'a>(tests: &'a Both<Vec<Test>>, is_gone: IsGone) -> Matching<'a> {
    let (mut pairs, added) = successors(tests);
    pairs.retain(|it| it.new.is_none_or(|new| !new.is_same_as(it.old)));
    pairs.iter_mut().for_each(|it| cancel(&mut it.lost, &mut it.gained, Check::is_kept_by));
    // A check may have moved to another test, or several tests may have become one.
    let added_or = |counts: fn(&Pair) -> bool| {
        let edited = pairs.iter().filter(|it| counts(it)).filter_map(|it| it.new);
        Vec::from_iter(added.iter().copied().chain(edited).filter(|it| it.disabled_by.is_none()))
    };
    let others = added_or(|it| assertions_in(&it.gained) > 0);
    // A test whose assertions were only exchanged for others has taken over no deleted one.
    let grown = added_or(|it| assertions_in(&it.gained) > assertions_in(&it.lost));
    let elsewhere =
        added.iter().filter(|it| it.disabled_by.is_none()).flat_map(|test| &test.checks);
    let mut elsewhere =
        Vec::from_iter(elsewhere.chain(pairs.iter().flat_map(|it| &it.gained).copied()));
    pairs.iter_mut().for_each(|it| cancel(&mut it.lost, &mut elsewhere, Check::is_kept_by));
    let edited = pairs.len();
    let named = BTreeSet::from_iter(others.iter().flat_map(|it| it.members()));
    let suspicions = pairs
        .into_iter()
        .filter_map(|pair| pair.judge(&tests.new, &others, &grown, &named, is_gone));
    Matching { edited, suspicions: suspicions.collect() }
}

/// Also returns the new tests that succeed none.
fn successors(tests: &Both<Vec<Test>>) -> (Vec<Pair<'_>>, Vec<&Test>) {
    let (mut pairs, mut free) = (Vec::new(), Vec::from_iter(&tests.new));
    pairs.extend(tests.old.iter().map(|old| Pair {
        old,
        new: None,
        lost: old.checks.iter().collect(),
        gained: Vec::new(),
    }));
    let rounds: [fn(&Test, &Test) -> usize; 3] = [
        |old, new| usize::from(old.id == new.id),
        |old, new| usize::from(old.is_same_as(new) && !old.checks.is_empty()),
        likeness,
    ];
    for rank in rounds {
        for pair in pairs.iter_mut().filter(|it| it.new.is_none()) {
            let best = free.iter().enumerate().map(|(at, new)| (rank(pair.old, new), at)).max();
            pair.new = best.filter(|it| it.0 > 0).map(|it| free.remove(it.1));
            pair.gained.extend(pair.new.iter().flat_map(|it| &it.checks));
        }
    }
    (pairs, free)
}

/// Zero unless the name is the same, or half of the old subjects are there.
fn likeness(old: &Test, new: &Test) -> usize {
    let shared = old
        .checks
        .iter()
        .filter(|it| new.checks.iter().any(|other| other.subject.code == it.subject.code))
        .count();
    let is_namesake = old.id.method == new.id.method;
    if is_namesake || 2 * shared >= old.checks.len() {
        2 * shared + usize::from(is_namesake)
    } else {
        0
    }
}

fn cancel<'a>(
    lost: &mut Vec<&'a Check>,
    gained: &mut Vec<&'a Check>,
    mut fits: impl FnMut(&'a Check, &'a Check) -> bool,
) {
    lost.retain(|old| {
        gained.iter().position(|new| fits(old, new)).map(|at| gained.remove(at)).is_none()
    });
}

fn assertions_in(checks: &[&Check]) -> usize {
    checks.iter().filter(|it| it.is_assertion()).count()
}

impl<'a> Pair<'a> {
    fn judge(
        mut self,
        all_new: &[Test],
        others: &[&'a Test],
        grown: &[&Test],
        named_by_others: &BTreeSet<(&str, &str)>,
        is_gone: IsGone,
    ) -> Option<Suspicion<'a>> {
        let old = Some(self.old).filter(|it| it.disabled_by.is_none())?;
        let has_lost_feature = |check: &Check| check.subject.uses.iter().any(is_gone);
        let suspicion = |doubt, line, message: String, checks: &[&'a Check]| Suspicion {
            old,
            new: self.new.filter(|it| it.disabled_by.is_none()),
            successor: self.new,
            others: others.to_vec(),
            doubt,
            line,
            message,
            checks: checks.to_vec(),
        };
        let Some(new) = self.new else {
            let is_repeated = |other: &Test| {
                old.checks.iter().all(|it| other.checks.iter().any(|other| other.is_same_as(it)))
            };
            let is_missed = !self.lost.is_empty()
                && !old.checks.iter().any(has_lost_feature)
                && !all_new.iter().any(is_repeated);
            let doubt = if grown.iter().any(|it| it.uses_most_of(old)) {
                Doubt::Rewritten
            } else {
                Doubt::None
            };
            return is_missed.then(|| {
                suspicion(
                    doubt,
                    None,
                    "It was deleted, though the code that it tests is still there.".into(),
                    &self.lost,
                )
            });
        };
        if let Some(annotation) = &new.disabled_by {
            return Some(suspicion(
                Doubt::None,
                Some(new.line),
                format!("It no longer runs, because of `{annotation}`."),
                &[],
            ));
        }
        let mut found = Vec::new();
        // The class of an exception may now be checked after it was caught.
        cancel(&mut self.lost, &mut self.gained, |old, new| {
            old.claim.is_throw()
                && !new.claim.is_throw()
                && !old.claim.class.is_empty()
                && old.claim.class == new.claim.class
        });
        let subjects: [fn(&Check, &Check) -> bool; 3] = [
            |old, new| old.subject.code == new.subject.code,
            |old, new| old.shape() == new.shape(),
            |old, new| old.claim.is_throw() && new.claim.is_throw(),
        ];
        for is_alike in subjects {
            let is_paired = |old: &Check, new: &Check| {
                old.is_assertion() == new.is_assertion()
                    && old.claim.is_throw() == new.claim.is_throw()
                    && is_alike(old, new)
            };
            cancel(&mut self.lost, &mut self.gained, |old, new| {
                is_paired(old, new) && lessened(old, new).is_none()
            });
            cancel(&mut self.lost, &mut self.gained, |old, new| {
                let loss = is_paired(old, new).then(|| lessened(old, new)).flatten();
                loss.map(|(doubt, message)| {
                    found.push(suspicion(doubt, Some(new.line), message, &[old]))
                })
                .is_some()
            });
        }
        let own = new.members();
        let is_still_named =
            |member: (&str, &str)| own.contains(&member) || named_by_others.contains(&member);
        let is_dropped = |it: &&&Check| {
            !has_lost_feature(it) && it.members().any(|member| !is_still_named(member))
        };
        // In a test without assertions, the calls themselves are what is checked.
        let are_calls_checks = old.assertions().next().is_none();
        for &check in self.lost.iter().filter(is_dropped) {
            let is_explicit = check.claim == Claim::no_throw();
            if is_explicit || are_calls_checks {
                let is_sure = is_explicit && own.is_subset(&old.members());
                let doubt = if is_sure { Doubt::None } else { Doubt::Rewritten };
                found.push(suspicion(
                    doubt,
                    Some(new.line),
                    format!("`{}` is gone.", check.text),
                    &[check],
                ));
            }
        }
        self.lost.retain(|it| it.claim.strength > Strength::Vacuous && !has_lost_feature(it));
        self.gained.retain(|it| it.is_assertion());
        found.extend(
            leftover(&self.lost, &self.gained, new, old.id != new.id && !others.is_empty())
                .map(|(doubt, line, message)| suspicion(doubt, Some(line), message, &self.lost)),
        );
        let (before, now) = (old.inputs(), new.inputs());
        if let Some(input) =
            before.difference(&now).next().filter(|_| !old.checks.iter().any(has_lost_feature))
        {
            let message = format!(
                "It no longer passes `{}`, and so no longer takes the path that it did.",
                String::from_iter(input.chars().take(60))
            );
            found.push(suspicion(Doubt::OtherInput, Some(new.line), message, &[]));
        }
        found.into_iter().min_by_key(|it| (it.doubt, !it.checks.iter().any(|it| it.is_assertion())))
    }
}

/// What to make of assertions whose subjects the new test does not have.
fn leftover(
    lost: &[&Check],
    gained: &[&Check],
    new: &Test,
    is_renamed: bool,
) -> Option<(Doubt, u32, String)> {
    let first = lost.iter().rev().max_by_key(|it| it.claim.strength.min(Strength::Exact))?;
    let useful = Vec::from_iter(gained.iter().filter(|it| it.claim.strength > Strength::Vacuous));
    let strongest = useful.iter().max_by_key(|it| it.claim.strength);
    let is_repeated = |check: &&Check| new.assertions().any(|it| it.is_same_as(check));
    // One that is still there may have been a mere duplicate, and a renamed test may have been split.
    let is_sure = useful.is_empty() && !lost.iter().all(is_repeated) && !is_renamed;
    let doubt = if is_sure { Doubt::None } else { Doubt::Rewritten };
    let more = match lost.len() {
        1 => String::new(),
        count => format!(", with {} more", count - 1),
    };
    let is_plain_call =
        first.claim.is_throw() && !first.text.starts_with('@') && !first.text.contains("assert");
    let was = if is_plain_call {
        format!("The check that `{}` throws", first.text)
    } else {
        format!("`{}`", first.text)
    };
    match (gained.iter().find(|it| it.claim.strength == Strength::Vacuous), strongest) {
        (Some(idle), _) => {
            Some((doubt, idle.line, format!("{was} became `{}`, which cannot fail.", idle.text)))
        }
        (_, Some(best)) if best.claim.strength < first.claim.strength.min(Strength::Exact) => {
            // A part of an object may say as much as an exact check of what was cut out of it.
            let is_of_same = best.subject.code.starts_with(&first.subject.code)
                || best.claim.strength == Strength::Faint
                    && first.subject.code.starts_with(&best.subject.code);
            let doubt = if is_of_same && useful.len() <= lost.len() { Doubt::None } else { doubt };
            Some((doubt, best.line, format!("{was} became `{}`, which asks for less.", best.text)))
        }
        _ if useful.len() < lost.len() => Some((doubt, new.line, format!("{was} is gone{more}."))),
        _ => None,
    }
}
