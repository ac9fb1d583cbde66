//! What became of one sequence.

use mendel_jvm::invoke::Details;

use crate::catalogue::{CallId, Catalogue};
use crate::sequence::{Sequence, Text};

/// The JVM throws these by itself, where code has overlooked a case.
const OVERSIGHTS: [&str; 6] = [
    "java.lang.NullPointerException",
    "java.lang.ArrayIndexOutOfBoundsException",
    "java.lang.StringIndexOutOfBoundsException",
    "java.lang.ClassCastException",
    "java.lang.NegativeArraySizeException",
    "java.lang.ArrayStoreException",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ending {
    Returned,
    Threw {
        class: String,
        is_on_purpose: bool,
    },
    /// The guard refused this call.
    Refused(String),
    /// It ran out of fuel or stack.
    Exhausted,
    /// It is no test: it called a method on `null`, say, or its JVM was lost.
    #[default]
    Invalid,
    /// It took too much time or memory.
    Stalled,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub ending: Ending,
    /// How many statements returned.
    pub completed: usize,
    pub fuel: u32,
    /// The first statement that drew on a random source without a seed, or asked about the machine.
    pub first_random: Option<usize>,
    pub reads_clock: bool,
    /// Whether it took a path that its JVM had not seen.
    pub is_novel: bool,
    /// Only those that came under their bars.
    pub approaches: Vec<Approach>,
    /// One for each statement that returned.
    pub digests: Vec<i32>,
    /// The small faults that would have changed something on its way.
    pub felt: Vec<usize>,
    /// The digest of the message of an exception that was thrown on purpose.
    pub message: i32,
    pub details: Details,
}

#[derive(Clone, Debug)]
pub(crate) struct Approach {
    pub goal: usize,
    /// Zero if the goal was reached.
    pub distance: f32,
    pub statement: usize,
    pub hint: Hint,
}

/// What was compared where a goal was missed most narrowly.
#[derive(Clone, Debug, Default)]
pub struct Hint {
    pub numbers: [f64; 2],
    /// The latest two strings that were compared before it.
    pub texts: Option<[Text; 2]>,
}

impl Outcome {
    /// Whether it ended in an exception that looks like a bug rather than a refusal of its input.
    pub fn crashed(&self, sequence: &Sequence, catalogue: &Catalogue) -> bool {
        let Ending::Threw { class, is_on_purpose } = &self.ending else { return false };
        let call = sequence.statements.get(self.completed).and_then(|it| it.expr.call());
        let names_it = |declared: &String| {
            declared
                .strip_prefix("java.lang.")
                .is_some_and(|name| name != "Exception" && class.ends_with(name))
        };
        let is_declared =
            call.is_some_and(|call| catalogue[call].operation.throws.iter().any(names_it));
        class == "java.lang.AssertionError"
            || (!is_on_purpose && !is_declared && OVERSIGHTS.contains(&&**class))
    }

    /// Whether the whole sequence can be a test: it returned, or its last call threw as it should.
    pub fn is_test(&self, sequence: &Sequence, catalogue: &Catalogue) -> bool {
        match self.ending {
            Ending::Returned => !sequence.is_empty(),
            Ending::Threw { .. } => {
                self.completed + 1 == sequence.len() && !self.crashed(sequence, catalogue)
            }
            _ => false,
        }
    }

    /// The last call and the class of its exception, if that is how the sequence ended.
    pub fn exception(&self, sequence: &Sequence) -> Option<(CallId, &str)> {
        let Ending::Threw { class, .. } = &self.ending else { return None };
        let [last] = sequence.statements.get(self.completed..)? else { return None };
        Some((last.expr.call()?, class))
    }

    /// The goals that it reached, each with whether the statement that did so returned.
    pub fn reached(&self) -> impl Iterator<Item = (usize, bool)> {
        let reached = self.approaches.iter().filter(|it| it.distance == 0.0);
        reached.map(|it| (it.goal, it.statement < self.completed))
    }
}
