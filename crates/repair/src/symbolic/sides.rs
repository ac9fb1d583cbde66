//! Which side of a comparison the test wrote down, going by what each was computed from.

use std::collections::BTreeSet;

use mendel_symbolic::expr::InputId;
use mendel_symbolic::memory::{Deps, Source};
use mendel_symbolic::run::Run;

use super::roles::Role;

/// The backward slice of one value.
#[derive(Default)]
pub struct Side {
    pub literals: BTreeSet<InputId>,
    /// The calls of main code, by their index among the crossings.
    pub calls: BTreeSet<usize>,
    /// Whether main code has any part in it, if only through a constant.
    pub has_main: bool,
}

/// A run with the role of each of its crossings.
#[derive(Clone, Copy)]
pub struct Slicer<'r> {
    pub run: &'r Run,
    pub roles: &'r [Role],
}

impl<'r> Slicer<'r> {
    /// Whatever went into a call counts for its result, which covers control dependence too.
    pub fn side(self, roots: impl IntoIterator<Item = Deps>) -> Side {
        let (mut side, mut pending) = (Side::default(), Vec::from_iter(roots));
        while !pending.is_empty() {
            for source in self.run.deps.sources(std::mem::take(&mut pending)) {
                match source {
                    Source::Input(id) => drop(side.literals.insert(id)),
                    Source::Main => side.has_main = true,
                    Source::Clue(_) => {}
                    // Having been compared does not make an expected value a result.
                    Source::Call(at)
                        if matches!(self.roles[at], Role::Compares | Role::Asserts) => {}
                    Source::Call(at) => {
                        side.has_main = true;
                        if side.calls.insert(at) {
                            let call = &self.run.crossings[at];
                            pending.extend(call.operands.iter().map(|operand| operand.deep_deps));
                        }
                    }
                }
            }
        }
        side
    }

    /// Whether `side` is an expectation for `other`. `comes_first` says if the assertion's own
    /// convention takes it for one, which only decides where the slices cannot.
    pub fn is_expected(self, side: &Side, other: &Side, comes_first: bool) -> bool {
        if self.is_result(side) {
            return false;
        }
        if !other.has_main {
            return comes_first && side.calls.is_empty();
        }
        if side.calls.is_empty() {
            return true;
        }
        let (reads, builds) = (self.names(side, Role::Reads), self.names(side, Role::Builds));
        if self.is_result(other) {
            // An accessor that only this side calls is code under test in its own right.
            let mirrored = self.names(other, Role::Reads);
            return reads.iter().all(|name| mirrored.contains(name) || *name == "toString");
        }
        if !reads.is_empty() || !side.calls.is_disjoint(&other.calls) {
            return false;
        }
        // Both are objects that the test put together or named, so either may be what is tested:
        // a factory more likely than a constructor, and `equals` if they are made in one way.
        let is_no_fancier = builds.is_empty() || !self.names(other, Role::Builds).is_empty();
        !self.names(other, Role::Reads).is_empty()
            || (comes_first && is_no_fancier && self.makers(side) != self.makers(other))
    }

    fn makers(self, side: &Side) -> BTreeSet<(&'r str, &'r str)> {
        let callees = side.calls.iter().map(|at| &self.run.crossings[*at].callee);
        callees.map(|callee| (callee.owner.as_str(), callee.name.as_str())).collect()
    }

    fn is_result(self, side: &Side) -> bool {
        let is_plain =
            |at: &usize| matches!(self.roles[*at], Role::Constructs | Role::Builds | Role::Reads);
        !side.calls.iter().all(is_plain)
    }

    fn names(self, side: &Side, role: Role) -> BTreeSet<&'r str> {
        let calls = side.calls.iter().filter(|at| self.roles[**at] == role);
        calls.map(|at| self.run.crossings[*at].callee.name.as_str()).collect()
    }
}
