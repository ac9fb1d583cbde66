//! An obstacle as plain data.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use mendel_bytecode::MemberRef;

use crate::result::Branches;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    /// The method, type, input or constraint that is in the way.
    pub subject: String,
    /// One sentence without a full stop.
    pub message: String,
    /// Never empty. The first is the one that `chain` leads to.
    pub branches: Vec<Blocked>,
    /// From the cause to the place where the tests turn away. Never empty.
    pub chain: Vec<Link>,
    pub advice: Option<Advice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ObstacleKind {
    ExternalCall,
    ObjectCreation,
    LoopBound,
    Solver,
    Infeasible,
    Unknown,
}

impl ObstacleKind {
    pub const ALL: [Self; 6] = [
        Self::ExternalCall,
        Self::ObjectCreation,
        Self::LoopBound,
        Self::Solver,
        Self::Infeasible,
        Self::Unknown,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::ExternalCall => "external-call",
            Self::ObjectCreation => "object-creation",
            Self::LoopBound => "loop-bound",
            Self::Solver => "solver",
            Self::Infeasible => "infeasible",
            Self::Unknown => "unknown",
        }
    }
}

/// A branch that lies behind an obstacle. It lies behind no other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blocked {
    /// Its position among the goals of the search.
    pub goal: usize,
    pub method: MemberRef,
    pub line: Option<u32>,
    /// Whether some test runs its decision.
    pub is_on_frontier: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub place: Place,
    pub what: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    /// A binary name.
    pub class: String,
    /// Relative to the project's root. A class from a jar has none.
    pub file: Option<PathBuf>,
    pub line: Option<u32>,
}

/// Help that a person could give.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advice {
    /// What to do, as one sentence without a full stop.
    pub what: String,
    /// Where `code` goes, relative to the project's root.
    pub file: PathBuf,
    pub code: Vec<String>,
}

/// What was found out about one class.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Explanation {
    /// The one with the most branches behind it comes first.
    pub obstacles: Vec<Obstacle>,
    pub candidates: Vec<Candidate>,
    /// The lines of the class that have branches, or that no test runs.
    pub lines: BTreeMap<u32, Line>,
    /// The text of the class's file, and of those that chains lead through.
    pub sources: BTreeMap<PathBuf, Arc<str>>,
}

/// Something that the traced runs met and that might have been in the way: a place that calls code
/// without probes or a model, or a method's parameter that takes an object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Candidate {
    pub kind: ObstacleKind,
    pub place: Place,
    pub subject: String,
    /// If not, it is pruned.
    pub is_blamed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub branches: Branches,
    pub is_never_run: bool,
}
