//! Where the values of a run came from, for saying why a branch went as it did. A clue stands in
//! the dependencies of every value that owes something to it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use mendel_bytecode::MemberRef;

use crate::expr::Expr;
use crate::memory::{Concrete, Deps, ObjectId, Shadow};
use crate::run::Site;

/// An index into `Evidence::clues`. Later clues have greater ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClueId(pub u32);

#[derive(Debug, Default)]
pub struct Evidence {
    pub clues: Vec<Clue>,
    /// For each branch and switch, its first execution and its last few.
    pub forks: HashMap<Site, Vec<Fork>>,
    /// One for each exception, in order.
    pub failures: Vec<Failure>,
    pub loops: Vec<Loop>,
    /// The static fields that class initialisers wrote, or chose not to write.
    pub statics: Vec<(MemberRef, Deps)>,
}

#[derive(Clone, Debug)]
pub struct Clue {
    pub site: Site,
    pub crossing: Option<usize>,
    pub kind: ClueKind,
}

#[derive(Clone, Debug)]
pub enum ClueKind {
    /// A call without probes or a model gave the value, or may have put it into an operand.
    Call { callee: Arc<MemberRef>, is_static: bool, given: Deps, result: Option<Concrete> },
    /// A field that was not written since the test's current call began. A static has no holder.
    Field { field: MemberRef, holder: Option<Shadow>, value: Shadow },
    /// What test code passed to the site's method, counted with the receiver.
    Parameter { index: usize, value: Shadow },
    /// A branch on these dependencies chose the value, or chose to leave it as it was.
    /// `decision` is its place in `Run::path`.
    Choice { on: Deps, decision: Option<usize> },
    /// The value counts the turns of the loop with this index.
    Counter(usize),
}

/// One execution of a branch or switch, whatever it depends on.
#[derive(Clone, Debug)]
pub struct Fork {
    pub site: Site,
    pub operands: [Shadow; 2],
    /// Its place in `Run::path`, if it has one.
    pub decision: Option<usize>,
    /// How many decisions came before it.
    pub after: usize,
    pub crossing: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub exception: ObjectId,
    /// The instruction that threw comes last.
    pub stack: Vec<Site>,
    /// The call without probes or a model that threw.
    pub call: Option<ClueId>,
    /// The branch that led to a `throw`, or else the operands that an instruction refused.
    pub fork: Fork,
    /// The loops that it left, the outermost first.
    pub loops: Vec<usize>,
}

/// One run through a loop whose condition depends on what the test passed in.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Of its condition.
    pub site: Site,
    /// What the condition depended on at its first turn.
    pub bound: Deps,
    pub turns: i64,
    /// The number of turns as a `Long`, for any inputs, if the loop has ended and that is known.
    pub summary: Option<Expr>,
    /// Its part of `Run::path`.
    pub decisions: Range<usize>,
}

impl std::ops::Index<ClueId> for Evidence {
    type Output = Clue;

    fn index(&self, id: ClueId) -> &Clue {
        &self.clues[id.0 as usize]
    }
}

impl Clue {
    /// The object that a field held or that a test passed.
    pub fn object(&self) -> Option<ObjectId> {
        self.value()?.as_object()
    }

    pub fn value(&self) -> Option<Concrete> {
        match &self.kind {
            ClueKind::Field { value, .. } | ClueKind::Parameter { value, .. } => {
                Some(value.concrete)
            }
            _ => None,
        }
    }
}
