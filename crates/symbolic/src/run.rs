//! What a replay found: the path with its conditions, the test's calls, and how far to trust them.

use std::fmt;
use std::ops::{AddAssign, Range};
use std::sync::Arc;

use mendel_bytecode::MemberRef;

use crate::evidence::Evidence;
use crate::expr::{Expr, Exprs};
use crate::memory::{Dependencies, Deps, Heap, LossId, Shadow};

/// Whose code a probed class is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Test,
    Main,
    Library,
}

#[derive(Debug, Default)]
pub struct Run {
    pub exprs: Exprs,
    /// Spells out any `Deps` of this run.
    pub deps: Dependencies,
    /// As it was at the end. It describes the objects that shadows refer to.
    pub heap: Heap,
    /// Indexed by `InputId`.
    pub inputs: Vec<InputSource>,
    /// The decisions that depend on an input or an opaque result, in order.
    pub path: Vec<Decision>,
    /// In the order in which they began.
    pub crossings: Vec<Crossing>,
    /// Each is a fault in Mendel, or a trace of other classes than the program's.
    pub mismatches: Vec<Mismatch>,
    /// Indexed by `LossId`.
    pub losses: Vec<Loss>,
    /// Whether the run went on beyond what was traced or replayed.
    pub cut: bool,
    pub counts: Counts,
    /// Empty without `Options::gathers_evidence`.
    pub evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum InputSource {
    /// The id in `Literals.of(id, value)`.
    Literal(i32),
    Constant(Site),
    /// The first object that this constructor call made, or a `null`.
    Object(Site),
    /// Counted from 0, without the receiver.
    Parameter(usize),
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub method: Arc<MemberRef>,
    /// Among the instructions of the method without probes.
    pub position: u32,
    pub line: Option<u32>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Decision {
    pub site: Site,
    pub kind: DecisionKind,
    /// True as taken. Absent if the operands depend on an input but have lost their expressions.
    pub condition: Option<Expr>,
    /// The two sides, seen through `lcmp` and its kin. A test of one value has zero or null second.
    pub operands: [Shadow; 2],
    /// The innermost crossing in progress.
    pub crossing: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DecisionKind {
    Branch {
        jumped: bool,
    },
    /// `others` has the position and condition of each arm that was not taken.
    Switch {
        target: u32,
        others: Box<[(u32, Expr)]>,
    },
    /// What an instruction or a modelled call needs to behave as it did: a divisor that is not
    /// zero, an index in range or at the value that it had.
    Guard,
}

/// A call from test code to anything else.
#[derive(Clone, Debug)]
pub struct Crossing {
    pub site: Site,
    /// As the instruction names it.
    pub callee: Arc<MemberRef>,
    /// Of the body that ran; `None` if that has no probes.
    pub origin: Option<Origin>,
    pub is_modelled: bool,
    /// The receiver first, as they were before the call.
    pub operands: Vec<Operand>,
    /// A constructor's is its object.
    pub result: Option<Operand>,
    pub threw: bool,
    /// The crossing that called back into the test code that made this one.
    pub parent: Option<usize>,
    /// Its part of `Run::path`. Other threads' decisions may lie between its own.
    pub decisions: Range<usize>,
    /// The distinct methods of main code entered during it, in order.
    pub main_methods: Vec<Arc<MemberRef>>,
    /// All that main code received or read during it.
    pub main_reads: Deps,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub value: Shadow,
    /// The dependencies of the value and of what is reachable from it.
    pub deep_deps: Deps,
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub site: Site,
    pub detail: String,
}

/// A cause of lost expressions, and how often it struck.
#[derive(Clone, Debug)]
pub struct Loss {
    pub cause: Cause,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A call without probes or a model had an operand that depends on an input.
    Call(Arc<MemberRef>),
    /// An array was read at an index that depends on an input in an unknown way.
    Index,
    /// Replay had to abandon the frames of a thread, whose events did not fit their code.
    Misfit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub events: usize,
    /// Computed values that were compared with recorded ones.
    pub checks: usize,
    /// Those of the checks that had an expression.
    pub symbolic_checks: usize,
    /// Branches on values that came from inputs but that the guards of the path hold constant.
    pub fixed_branches: usize,
    pub modelled_calls: usize,
    pub opaque_calls: usize,
    /// Events of frames that began before the trace did, or of classes outside the program.
    pub skipped_events: usize,
}

impl Run {
    /// Whether the decision has a condition that is known for all values of the inputs.
    pub fn is_exact(&self, decision: &Decision) -> bool {
        decision.condition.is_some_and(|condition| !self.exprs.has_opaque(condition))
    }

    /// Where an operand of the decision lost its expression, if that is known.
    pub fn loss_of(&self, decision: &Decision) -> Option<&Loss> {
        let LossId(index) = decision.operands.iter().find_map(|side| self.deps.loss(side.deps))?;
        self.losses.get(index as usize)
    }
}

impl Decision {
    pub fn depends_on_input(&self) -> bool {
        self.operands.iter().any(|side| side.deps.has_input())
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(call) => write!(out, "{}.{}{}", call.owner, call.name, call.descriptor),
            Self::Index => out.write_str("an array index"),
            Self::Misfit => out.write_str("events that did not fit"),
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.events += more.events;
        self.checks += more.checks;
        self.symbolic_checks += more.symbolic_checks;
        self.fixed_branches += more.fixed_branches;
        self.modelled_calls += more.modelled_calls;
        self.opaque_calls += more.opaque_calls;
        self.skipped_events += more.skipped_events;
    }
}
