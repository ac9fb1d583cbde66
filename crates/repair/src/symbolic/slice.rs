//! Sorts a run's literals: those that reach a comparison on its expected side, and those that
//! influence the code under test. A literal that does both is an input.

use std::collections::{BTreeSet, HashSet};

use mendel_symbolic::expr::InputId;
use mendel_symbolic::memory::Deps;
use mendel_symbolic::run::{Crossing, DecisionKind, Origin, Site};

use super::check::Check;
use super::roles::{Role, has_receiver};
use super::sides::{Side, Slicer};

/// Earlier comparisons rarely bear on the failure, and each costs a walk of its dependencies.
const MOST_COMPARISONS: usize = 48;
/// These put a result of the code beside other values, and pick no part of it.
const COMBINERS: [&str; 7] =
    ["append", "concat", "formatted", "add", "subtract", "multiply", "divide"];

#[derive(Debug, Default)]
pub struct Slice {
    /// They reach a comparison on a side that the code under test has no part in.
    pub expected: BTreeSet<InputId>,
    /// They influence the code under test, or choose the part of its result that is checked.
    pub inputs: BTreeSet<InputId>,
    /// The calls of main code that only put an expected value together.
    pub builders: BTreeSet<usize>,
    /// Whether some input reaches an expected side too.
    pub shares_inputs: bool,
}

impl Slice {
    /// `building_sites` are calls that an earlier run has shown to be builders.
    pub fn of(slicer: Slicer, check: &Check, building_sites: &HashSet<Site>) -> Self {
        let is_known = |at: &usize| building_sites.contains(&slicer.run.crossings[*at].site);
        let builders = (0..slicer.roles.len()).filter(is_known).collect();
        let mut slice = Self { builders, ..Self::default() };
        for (operands, first) in comparisons(slicer, check) {
            let sides: Vec<Side> = operands.iter().map(|deps| slicer.side([*deps])).collect();
            for (at, side) in sides.iter().enumerate() {
                let others = operands.iter().enumerate().filter(|(other, _)| *other != at);
                let rest = slicer.side(others.map(|(_, deps)| *deps));
                if slicer.is_expected(side, &rest, first == Some(at)) {
                    slice.expected.extend(&side.literals);
                    slice.builders.extend(&side.calls);
                }
            }
        }
        let calls = slicer.run.crossings.iter().zip(slicer.roles).enumerate();
        let used = calls.flat_map(|(at, (call, role))| match role {
            _ if slice.builders.contains(&at) => Vec::new(),
            Role::Asserts | Role::Compares => Vec::new(),
            Role::Computes => selectors(slicer, call),
            _ => call
                .operands
                .iter()
                .map(|operand| operand.deep_deps)
                .chain([call.main_reads])
                .collect(),
        });
        let influence = slicer.side(Vec::from_iter(used));
        slice.inputs = influence.literals;
        slice.shares_inputs = !slice.expected.is_disjoint(&slice.inputs);
        slice.expected.retain(|literal| !slice.inputs.contains(literal));
        slice.builders.retain(|call| !influence.calls.contains(call));
        slice
    }
}

/// The operands of the latest comparisons up to the failure, each with the position of the
/// expected one if a convention gives it.
fn comparisons(slicer: Slicer, check: &Check) -> Vec<(Vec<Deps>, Option<usize>)> {
    let run = slicer.run;
    let is_comparison = |at: &usize| matches!(slicer.roles[*at], Role::Asserts | Role::Compares);
    let calls = (0..check.crossings).rev().filter(is_comparison).map(|at| {
        let operands = run.crossings[at].operands.iter().map(|operand| operand.deep_deps);
        (Vec::from_iter(operands), check.expected_operand.filter(|_| check.call == Some(at)))
    });
    let branches = run.path[..check.decisions.end].iter().rev().filter(|decision| {
        decision.site.origin == Origin::Test
            && decision.kind != DecisionKind::Guard
            && decision.operands.iter().any(|side| side.deps.has_main())
    });
    let branches = branches.map(|decision| (decision.operands.map(|side| side.deps).into(), None));
    calls.take(MOST_COMPARISONS).chain(branches.take(MOST_COMPARISONS)).collect()
}

/// The arguments with which the test picks from a result, as in `parts.get(0)`.
fn selectors(slicer: Slicer, call: &Crossing) -> Vec<Deps> {
    let Some((receiver, arguments)) = call.operands.split_first() else { return Vec::new() };
    let picks = has_receiver(call)
        && receiver.value.deps.has_main()
        && arguments.iter().any(|argument| argument.deep_deps.has_input())
        && !COMBINERS.contains(&call.callee.name.as_str())
        && !slicer.side([receiver.value.deps]).calls.is_empty();
    if picks { arguments.iter().map(|argument| argument.deep_deps).collect() } else { Vec::new() }
}
