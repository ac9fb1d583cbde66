//! A way to follow one change of the API, which has yet to be written at its sites and tried.

use std::path::PathBuf;
use std::sync::Arc;

use mendel_java::sequence::{Operation, Term};
use mendel_java::types::Type;

#[derive(Clone, Debug)]
pub struct Fix {
    pub how: How,
    /// How little the two builds speak for it: 0 for a plain rename, about 1 for a guess.
    pub cost: f64,
    pub footing: Footing,
    /// What it does, in a line.
    pub summary: String,
    /// What speaks for it, as a clause.
    pub evidence: &'static str,
}

/// What a fix rests on, from the firmest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Footing {
    /// The same code under another name or signature, so a failing test shows new behaviour.
    Certain,
    /// Much the same code, and every value has a known source.
    Clear,
    /// A value is made up or dropped, so a failing test may be the fix's fault.
    Guess,
    /// Put together by search; only the runs can show that it does the same.
    Searched,
    /// It may be another feature, so a person has to say.
    Loose,
}

#[derive(Clone, Debug)]
pub enum How {
    /// Names this class instead. Without one, it drops the imports that nothing needs.
    Class(Option<String>),
    /// Copies a removed class into the tests.
    Revive {
        file: PathBuf,
        text: String,
    },
    Call(Box<Recipe>),
    /// Passes the assigned value to the constructor, at this position, where the object is made.
    Fold {
        constructor: Arc<Operation>,
        position: usize,
    },
    /// Keeps this object in a field, for the calls that now need one.
    Keep(Term),
    /// Casts these arguments to the types that they had.
    Cast(Vec<usize>),
    /// For each new type parameter, the old one's position or else a type.
    TypeArguments(Vec<Result<usize, Type>>),
    /// Adds the missing methods, which throw or else return nothing of note.
    Implement {
        throws: bool,
    },
    DropOverride,
    /// Makes an object of an empty anonymous class, in the place of a constructor's call.
    Anonymous,
    /// Gives a loop's variable the new type of the items, and its uses this way back to the old.
    Items(Term),
    /// Drops the accessor after a call, which now gives that value itself.
    Unwrap,
    /// Calls a chain of setters on a builder, and finishes that.
    OnBuilder,
    /// Replaces all the invalid calls of one method. Its draft comes from the method's graph.
    Rewire,
}

/// What takes the place of a member's use.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub term: Term,
    /// An object that gets a variable before the call, and is the `Result` input of the others.
    pub prepared: Option<Term>,
    /// Statements that prepare the receiver, or that object.
    pub before: Vec<Term>,
    /// Statements that go on to set up the term's result.
    pub afterwards: Vec<Term>,
    pub result: Option<NewResult>,
}

/// How to live with a result of another type. Both terms take the `Result` input.
#[derive(Clone, Debug)]
pub struct NewResult {
    pub new: Type,
    /// Turns the new result into the old.
    pub back: Term,
    /// Turns an old result into a new one, for stubs.
    pub forth: Option<Term>,
    /// Whether a local that holds it takes the new type, and its uses follow.
    pub retypes: bool,
}

/// A value for some place, with what speaks for it.
#[derive(Clone, Debug)]
pub struct Offer {
    pub term: Term,
    pub cost: f64,
    pub footing: Footing,
    /// For the report: what is passed and where that comes from.
    pub notes: Vec<String>,
}

impl Fix {
    pub fn new(how: How, footing: Footing, summary: String, evidence: &'static str) -> Self {
        Self { how, cost: 0.0, footing, summary, evidence }
    }

    pub fn costing(self, cost: f64) -> Self {
        Self { cost, ..self }
    }
}

impl Offer {
    pub fn new(term: Term, cost: f64, footing: Footing) -> Self {
        Self { term, cost, footing, notes: Vec::new() }
    }

    pub fn noting(mut self, note: String) -> Self {
        self.notes.push(note);
        self
    }

    /// An offer of `term`, which is made from this one and `other`.
    pub fn and(&self, other: &Offer, term: Term) -> Self {
        Self {
            term,
            cost: self.cost + other.cost,
            footing: self.footing.max(other.footing),
            notes: [&self.notes[..], &other.notes].concat(),
        }
    }
}

/// The cheapest `count` offers, each term once.
pub fn cheapest(mut offers: Vec<Offer>, count: usize) -> Vec<Offer> {
    offers.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut kept: Vec<Offer> = Vec::new();
    for offer in offers {
        if kept.len() < count && !kept.iter().any(|known| known.term == offer.term) {
            kept.push(offer);
        }
    }
    kept
}
