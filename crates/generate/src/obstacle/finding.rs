//! The cause of one dead end, before it is joined with those that have the same.

use mendel_bytecode::MemberRef;

use super::model::{Link, ObstacleKind};
use super::routes::DeadEnd;
use crate::sequence::Sequence;

#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub kind: ObstacleKind,
    pub subject: String,
    pub message: String,
    pub chain: Vec<Link>,
    pub remedy: Remedy,
    /// The test whose run showed it, if the search made that.
    pub closest: Option<Sequence>,
    /// Other dead ends, which keep tests from the code that would change the outcome here.
    pub behind: Option<DeadEnd>,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Remedy {
    #[default]
    None,
    /// The closest test as a seed, with what to change in it.
    Seed(String),
    Factory(String),
    /// `result` is the `boolean` that the real call gave.
    Stub {
        callee: MemberRef,
        is_static: bool,
        result: Option<bool>,
    },
    Files,
    Probe(String),
    /// At least so many turns.
    LoopBound(u64),
    /// With the reason.
    Mark(usize, String),
}

impl Finding {
    pub fn new(kind: ObstacleKind, subject: impl Into<String>, message: impl Into<String>) -> Self {
        let (subject, message) = (subject.into(), message.into());
        Self {
            kind,
            subject,
            message,
            chain: Vec::new(),
            remedy: Remedy::None,
            closest: None,
            behind: None,
        }
    }

    /// Its subject is filled in later: the method that holds the branch.
    pub fn unknown(message: impl Into<String>) -> Self {
        Self::new(ObstacleKind::Unknown, "", message)
    }

    pub fn through(mut self, links: impl IntoIterator<Item = Link>) -> Self {
        self.chain.extend(links);
        self
    }

    pub fn with(self, remedy: Remedy) -> Self {
        Self { remedy, ..self }
    }
}
