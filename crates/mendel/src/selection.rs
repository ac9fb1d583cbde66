//! Which repairs `--apply`, `--patch` and `--accept` take without asking.
//! It is always a group's first candidate, and never without the groups that it requires.

use std::collections::BTreeSet;

use mendel_java::patch::Patch;
use mendel_repair::result::{BrokenTest, GroupKind, Repairs, Selection};

use crate::arguments::Scope;

pub fn select(repairs: &Repairs, scope: Scope, accept: &[String]) -> Vec<Selection> {
    let accepted = accepted_groups(repairs, accept);
    let mut taken = Vec::new();
    for (index, group) in repairs.groups.iter().enumerate() {
        let in_scope = scope == Scope::All || group.kind == GroupKind::Call;
        let wanted = accepted.contains(&index) || (in_scope && group.choice.is_none());
        let first = Selection { group: index, candidate: 0 };
        if wanted
            && missing_requirement(repairs, index, &taken).is_none()
            && fits(repairs, first, &taken)
        {
            taken.push(first);
        }
    }
    taken
}

/// Whether this candidate's edits leave those of the ones taken alone.
pub fn fits(repairs: &Repairs, candidate: Selection, taken: &[Selection]) -> bool {
    let patch =
        |s: &Selection| Some(&repairs.groups.get(s.group)?.candidates.get(s.candidate)?.patch);
    Patch::union(taken.iter().chain([&candidate]).filter_map(patch)).is_ok()
}

/// The first group that this one requires and that is not among those taken.
pub fn missing_requirement(repairs: &Repairs, group: usize, taken: &[Selection]) -> Option<usize> {
    let requires = &repairs.groups.get(group)?.requires;
    requires.iter().copied().find(|&required| taken.iter().all(|taken| taken.group != required))
}

/// The names given to `--accept` that stand for no test with a repair.
pub fn unmatched<'a>(repairs: &Repairs, accept: &'a [String]) -> Vec<&'a String> {
    let has_repair = |name: &str| {
        repairs.tests.iter().any(|test| is_named(test, name) && !test.groups.is_empty())
    };
    accept.iter().filter(|name| !has_repair(name)).collect()
}

/// Accepting a test's repair accepts all that it rests on.
fn accepted_groups(repairs: &Repairs, accept: &[String]) -> BTreeSet<usize> {
    let named = repairs.tests.iter().filter(|test| accept.iter().any(|name| is_named(test, name)));
    let mut groups: BTreeSet<usize> = named.flat_map(|test| test.groups.clone()).collect();
    for (index, group) in repairs.groups.iter().enumerate().rev() {
        if groups.contains(&index) {
            groups.extend(&group.requires);
        }
    }
    groups
}

/// A name is a test or its class, with or without the package.
fn is_named(test: &BrokenTest, name: &str) -> bool {
    [test.id.as_str(), mendel_report::short_test_name(&test.id)]
        .iter()
        .filter_map(|id| id.strip_prefix(name))
        .any(|rest| rest.is_empty() || rest.starts_with(['#', '$']))
}

#[cfg(test)]
mod tests {
    use mendel_repair::result::Outcome;
    use mendel_report::{Delivery, Report};

    use super::*;
    use crate::fixture;

    /// The groups that are taken, and whether that leaves nothing to do.
    fn outcome(repairs: &Repairs, scope: Scope, accept: &[&str]) -> (Vec<usize>, bool) {
        let accept: Vec<String> = accept.iter().map(ToString::to_string).collect();
        let delivery = Delivery { taken: select(repairs, scope, &accept), ..Delivery::default() };
        let done = Report { repairs, base: "HEAD", delivery: &delivery }.all_done();
        (delivery.taken.iter().map(|taken| taken.group).collect(), done)
    }

    #[test]
    fn a_choice_and_what_requires_it_are_left_to_the_user() {
        assert_eq!(outcome(&fixture::repairs(), Scope::All, &[]), (vec![0, 1], false));
    }

    #[test]
    fn calls_leave_every_expectation_alone() {
        assert_eq!(outcome(&fixture::repairs(), Scope::Calls, &[]), (vec![0], false));
    }

    #[test]
    fn accepting_a_test_frees_the_groups_that_waited_for_it() {
        for name in ["shop.CartTest#refuses", "CartTest#refuses", "CartTest", "shop.CartTest"] {
            assert_eq!(outcome(&fixture::repairs(), Scope::All, &[name]), (vec![0, 1, 2, 3], true));
        }
    }

    #[test]
    fn accepting_a_test_takes_what_its_groups_require_whatever_the_scope() {
        let taken = outcome(&fixture::repairs(), Scope::Calls, &["CartTest#explains"]).0;
        assert_eq!(taken, [0, 2, 3]);
    }

    #[test]
    fn a_group_that_clashes_with_an_earlier_one_is_left_for_the_next_run() {
        let mut repairs = fixture::repairs();
        repairs.groups[1].candidates = vec![fixture::candidate("total", "amount")];
        assert_eq!(outcome(&repairs, Scope::All, &["CartTest"]), (vec![0, 2, 3], false));
    }

    #[test]
    fn part_of_a_name_accepts_nothing() {
        let accept = ["Cart", "CartTest#refuse", "CartTest#refuses"].map(String::from);
        assert_eq!(unmatched(&fixture::repairs(), &accept), ["Cart", "CartTest#refuse"]);
    }

    #[test]
    fn a_test_without_a_patch_is_never_done_even_if_its_groups_are_taken() {
        let mut repairs = fixture::repairs();
        repairs.tests[0].outcome = Outcome::Regression;
        assert_eq!(outcome(&repairs, Scope::All, &["CartTest"]), (vec![0, 1, 2, 3], false));
    }

    #[test]
    fn with_nothing_broken_there_is_nothing_to_do() {
        assert_eq!(outcome(&Repairs::default(), Scope::All, &[]), (vec![], true));
    }
}
