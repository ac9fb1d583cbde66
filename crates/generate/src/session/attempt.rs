//! Compiles the help class as it is now and runs its seeds, without the cost of a new catalogue.

use std::collections::BTreeMap;

use mendel_jvm::CompileError;
use mendel_jvm::invoke::{Stage, Wanted};

use super::frontier::{Approach, lines_of};
use super::rounds::Session;
use crate::catalogue::{CallId, Catalogue, TypeId};
use crate::error::Result;
use crate::help::{self, Help, HelpClass};
use crate::lab::{Ending, Orders, Trial};
use crate::sequence::{Expr, Sequence, Statement};

#[derive(Clone, Debug, Default)]
pub struct Attempt {
    pub errors: Vec<CompileError>,
    /// The seeds and factories that take nothing.
    pub seeds: Vec<SeedRun>,
    /// What looks like help but is none, in sentences.
    pub slips: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct SeedRun {
    pub name: String,
    /// Why it cannot be a test, as the rest of a sentence about it.
    pub trouble: Option<String>,
    /// The exception in which it ends, if that is one that a test can expect.
    pub thrown: Option<String>,
    /// Of the class under test.
    pub lines: Vec<u32>,
    /// How near it came to each goal that the search has not reached.
    pub approaches: BTreeMap<usize, Approach>,
    /// The branches among those that it reached.
    pub gains: Vec<usize>,
}

impl Session<'_> {
    pub fn try_help(&mut self) -> Result<Attempt> {
        // Also without a help class, so that the first save does not have to wait for this.
        if self.tests.is_none() {
            self.tests = Some(Help::tests(self.site, &self.survey.existing)?);
        }
        let compiled = self.file.load(self.site, &self.survey.existing)?;
        self.is_stale = true;
        Ok(match compiled {
            Ok(Some(class)) => {
                Attempt { errors: Vec::new(), seeds: self.run_seeds(&class)?, slips: class.slips() }
            }
            Ok(None) => Attempt::default(),
            Err(errors) => Attempt { errors, ..Attempt::default() },
        })
    }

    fn run_seeds(&mut self, class: &HelpClass) -> Result<Vec<SeedRun>> {
        let own = [self.with_lines.path(), class.guarded.path()].map(Into::into);
        let others = self.site.guarded.iter().chain(self.tests.iter().flatten()).cloned();
        let (goals, members) = (&self.subject.goals, Vec::from_iter(class.runnable()));
        self.invokers.load(Stage {
            classpath: own.into_iter().chain(others).collect(),
            members: members.clone(),
            goals: goals.len(),
            grants: Some(self.configured.granted().unwrap_or_default()),
            ..Stage::default()
        });
        let call = |index: usize| Expr::Call(CallId(index as u16), Vec::new());
        let alone = |index| Sequence {
            statements: vec![Statement { name: 0, of: TypeId(0), expr: call(index) }],
        };
        let calls = Vec::from_iter((0..members.len()).map(alone));
        let bar = |goal| if self.is_covered(goal) { -1.0 } else { f32::INFINITY };
        let catalogue = &Catalogue::default();
        let orders = Orders {
            catalogue,
            bars: &Vec::from_iter((0..goals.len()).map(bar)),
            fuel: self.configured.fuel(),
            wanted: Wanted { traces: true, ..Wanted::default() },
        };
        let outcomes = self.invokers.run(&Vec::from_iter(calls.iter().map(Trial::from)), orders)?;
        let runs = members.into_iter().zip(outcomes).map(|(member, outcome)| {
            let trouble = help::trouble(&outcome, outcome.crashed(&Sequence::default(), catalogue));
            let threw = matches!(outcome.ending, Ending::Threw { .. }) && trouble.is_none();
            let reached = outcome.reached().map(|it| it.0);
            SeedRun {
                name: member.name,
                thrown: outcome.details.thrown.as_ref().filter(|_| threw).map(|it| it.headline()),
                lines: lines_of(&outcome).collect(),
                approaches: outcome
                    .approaches
                    .iter()
                    .map(|it| (it.goal, Approach::from(it)))
                    .collect(),
                gains: reached
                    .filter(|&it| goals[it].edge.is_some() && trouble.is_none())
                    .collect(),
                trouble,
            }
        });
        Ok(runs.collect())
    }
}
