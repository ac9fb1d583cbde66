//! A test as the comparison sees it.

use std::collections::BTreeSet;

use mendel_jvm::TestId;

use super::spelling::{Spelled, blanked, literals};

pub struct Test {
    pub id: TestId,
    pub line: u32,
    /// The annotation that keeps it from running.
    pub disabled_by: Option<String>,
    pub checks: Vec<Check>,
    /// The literals of its annotations, which may be its data.
    pub data: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Check {
    /// The code whose result is looked at.
    pub subject: Spelled,
    pub claim: Claim,
    pub muffled: Option<Muffled>,
    /// As it is written, on one line.
    pub text: String,
    /// In the test itself, even if a helper makes the check.
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// What is asked of the subject, such as `== 3`.
    pub words: String,
    pub strength: Strength,
    pub tolerance: Option<f64>,
    /// A class that it must throw or be of, and then that class's supertypes.
    pub class: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// A plain statement, which checks only that nothing is thrown.
    #[default]
    Runs,
    Vacuous,
    /// It rules out one value, such as `null`.
    Faint,
    Partial,
    Exact,
    /// An assertion that the table does not know.
    Unknown,
}

/// Why a check may not fail its test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Muffled {
    /// It runs only under a condition or an assumption.
    Conditional,
    /// What the code under test throws is caught.
    Exceptions,
    /// Its own failure is caught.
    Failures,
    Unreachable,
}

impl Claim {
    pub fn new(strength: Strength, words: impl Into<String>) -> Self {
        Self { strength, words: words.into(), ..Self::default() }
    }

    /// Asks no more than a plain statement does, but on purpose.
    pub fn no_throw() -> Self {
        Self::new(Strength::Runs, "throws nothing")
    }

    pub fn is_throw(&self) -> bool {
        self.words == "throws"
    }
}

impl Check {
    pub fn is_assertion(&self) -> bool {
        self.claim.strength != Strength::Runs
    }

    pub fn is_same_as(&self, other: &Check) -> bool {
        (&self.subject.code, &self.claim, self.muffled)
            == (&other.subject.code, &other.claim, other.muffled)
    }

    /// Whether `other` is the same check, and at least as sure to be heard.
    pub fn is_kept_by(&self, other: &Check) -> bool {
        (&self.subject.code, &self.claim) == (&other.subject.code, &other.claim)
            && other.muffled <= self.muffled
    }

    /// The classes and members that its subject names, apart from the JDK's.
    pub fn members(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.subject.uses.iter().filter(|it| !it.class.starts_with("java."));
        own.map(|it| (it.class.as_str(), it.member.as_str()))
    }

    /// Its subject without the values in it.
    pub fn shape(&self) -> String {
        blanked(&self.subject.code)
    }
}

impl Test {
    pub fn assertions(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.is_assertion())
    }

    pub fn is_same_as(&self, other: &Test) -> bool {
        (self.disabled_by.is_some(), &self.data, self.checks.len())
            == (other.disabled_by.is_some(), &other.data, other.checks.len())
            && self.checks.iter().zip(&other.checks).all(|(a, b)| a.is_same_as(b))
    }

    pub fn members(&self) -> BTreeSet<(&str, &str)> {
        self.checks.iter().flat_map(Check::members).collect()
    }

    /// Whether it names half of the members that `other` does, apart from the JDK's.
    pub fn uses_most_of(&self, other: &Test) -> bool {
        let [own, others] = [self, other].map(Test::members);
        2 * own.intersection(&others).count() >= others.len()
    }

    /// The values that it gives to the code under test.
    pub fn inputs(&self) -> BTreeSet<&str> {
        let codes = self.checks.iter().map(|check| &check.subject.code).chain(&self.data);
        codes.flat_map(|code| literals(code)).collect()
    }
}
