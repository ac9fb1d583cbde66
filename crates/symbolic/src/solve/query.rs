//! What the solver is asked, and what it answers.

use std::fmt;
use std::time::Instant;

use crate::expr::{Assignment, Expr, InputId};

#[derive(Clone, Debug)]
pub struct Query {
    /// Conditions that must all hold.
    pub constraints: Vec<Expr>,
    /// The inputs that may change, the preferred first. All others keep their recorded values.
    pub free: Vec<InputId>,
    pub deadline: Instant,
    /// How many solutions are wanted.
    pub most: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// At least one, each checked by evaluation and each changing another set of inputs. Those
    /// with the fewest changes come first, then those of preferred inputs. They rely on an
    /// overflow (see `relies_on_overflow`) only if no others were found.
    /// If the constraints hold already, the one solution is empty.
    Solutions(Vec<Assignment>),
    /// It is proved that no values of the free inputs will do.
    Unsatisfiable,
    Unknown {
        why: Why,
        /// There is no Z3, and the constraints are of a kind that it takes.
        z3_would_help: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Why {
    OutOfTime,
    Cancelled,
    /// A free input reaches this opaque node, whose value for other arguments nobody knows.
    Opaque(Expr),
    /// The methods at hand found neither a solution nor a proof that there is none.
    TooHard,
    /// Z3 did not start, crashed, or refused the question.
    Z3Failed(String),
}

impl Answer {
    /// Empty unless there are solutions.
    pub fn solutions(&self) -> &[Assignment] {
        if let Self::Solutions(solutions) = self { solutions } else { &[] }
    }
}

impl fmt::Display for Why {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfTime => out.write_str("the solver ran out of time"),
            Self::Cancelled => out.write_str("solving was cancelled"),
            Self::Opaque(_) => out.write_str("a value passes through a call that has no model"),
            Self::TooHard => out.write_str("the solver found neither values nor a proof"),
            Self::Z3Failed(reason) => write!(out, "Z3 failed: {reason}"),
        }
    }
}
