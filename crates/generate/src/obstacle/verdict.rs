//! Reads one run for the reason why a branch went as it did.

use mendel_symbolic::evidence::{ClueKind, Fork};
use mendel_symbolic::expr::Assignment;
use mendel_symbolic::run::Run;
use mendel_symbolic::solve::{Answer, Solver};

use super::arguments;
use super::calls::{self, Statics};
use super::codebase::Codebase;
use super::constraints::{self, Negation, Shortfall};
use super::finding::{Finding, Remedy};
use super::model::ObstacleKind;
use super::natures::Nature;
use super::objects::Objects;
use super::routes::{DeadEnd, Reach, Routes};
use super::slice::Slice;

/// How many of the branches that chose a value are negated in the place of one that only reads it.
const CHOICES_NEGATED: usize = 2;

pub(super) struct Judge<'a> {
    pub code: &'a Codebase<'a>,
    pub routes: &'a Routes<'a>,
    pub reach: Reach<'a>,
    pub statics: &'a Statics,
    pub solver: &'a mut Solver,
    /// Inputs that should turn the branch. Only a run tells whether they do.
    pub solutions: Vec<Assignment>,
    /// Whether the run is of a sequence, which can be given those.
    pub can_try: bool,
}

impl Judge<'_> {
    /// `arm` is where a switch should go.
    pub fn fork(&mut self, run: &mut Run, fork: &Fork, arm: Option<usize>) -> Finding {
        let own = fork.decision.and_then(|it| constraints::negate(run, it, arm, self.solver));
        let shortfall = constraints::shortfall(run, fork, own.as_ref(), self.solver);
        let negations = match own {
            Some(own) => vec![own],
            None => self.negate_choices(run, fork),
        };
        self.solutions.extend(negations.iter().flat_map(|it| it.answer.solutions()).cloned());
        self.solutions.extend(shortfall.as_ref().and_then(|it| it.solution.clone()));
        let slice = Slice::of(run, fork.operands.map(|it| it.deps));
        let is_hard = |it: &&Negation| Some(it.decision) == fork.decision;
        let found = self.statics.blame_environment(self.code, &slice, Nature::Environment);
        let found = found.or_else(|| self.blame_loop(run, &shortfall?));
        let found = found.or_else(|| self.blame_solver(run, negations.iter().find(is_hard)?));
        let found = found.or_else(|| self.blame_values(&slice, fork));
        let found = found.or_else(|| negations.iter().find_map(|it| self.blame_solver(run, it)));
        found.unwrap_or_else(|| self.describe(&slice, fork, negations.first()))
    }

    fn negate_choices(&mut self, run: &mut Run, fork: &Fork) -> Vec<Negation> {
        let slice = Slice::of(run, fork.operands.map(|it| it.deps));
        let decisions = slice.clues().filter_map(|(_, clue)| match clue.kind {
            ClueKind::Choice { decision, .. } => decision.filter(|&it| run.is_exact(&run.path[it])),
            _ => None,
        });
        let decisions = Vec::from_iter(decisions.take(CHOICES_NEGATED));
        decisions
            .into_iter()
            .filter_map(|it| constraints::negate(run, it, None, self.solver))
            .collect()
    }

    /// Level by level, for as long as a value is merely chosen by earlier branches.
    fn blame_values(&mut self, slice: &Slice, fork: &Fork) -> Option<Finding> {
        let (code, routes, reach) = (self.code, self.routes, self.reach);
        let objects = Objects { code, routes, reach, slice, fork };
        for level in 0..slice.levels.len() {
            let found = calls::blame_computation(code, slice, level, true);
            let found = found
                .or_else(|| arguments::blame_identity(code, slice, fork).filter(|_| level == 0));
            let found = found.or_else(|| objects.blame_state(level));
            let found = found.or_else(|| arguments::blame_content(code, slice, fork, level));
            let is_given =
                slice.level(level).any(|it| matches!(it.1.kind, ClueKind::Parameter { .. }));
            if found.is_some() || is_given {
                return found;
            }
            if let Some(found) = self.blame_choice(slice, level) {
                return Some(found);
            }
        }
        let setting = self.statics.blame_environment(code, slice, Nature::Setting);
        setting.or_else(|| {
            (0..slice.levels.len())
                .find_map(|level| calls::blame_computation(code, slice, level, false))
        })
    }

    /// A branch that chose the value, and that no test has turned either.
    fn blame_choice(&self, slice: &Slice, level: usize) -> Option<Finding> {
        slice.level(level).filter(|it| matches!(it.1.kind, ClueKind::Choice { .. })).find_map(
            |(_, clue)| {
                let goals = self.routes.goals_at(&clue.site.method, clue.site.position as usize);
                let goal = goals.into_iter().find(|&it| !self.reach.is_passed(it))?;
                let link = self.code.link(&clue.site, "the value is chosen here");
                let finding =
                    Finding::unknown("the value is chosen by another branch that no test takes");
                Some(Finding { behind: Some(DeadEnd::Decision(goal)), ..finding.through([link]) })
            },
        )
    }

    fn blame_loop(&self, run: &Run, shortfall: &Shortfall) -> Option<Finding> {
        let (it, turns) = (&run.evidence.loops[shortfall.index], shortfall.turns);
        let input = constraints::bound_of(self.code, run, it)?;
        let message = format!(
            "a loop over `{input}` must take about {turns} turns, which is more than a test may"
        );
        let link = self.code.link(&it.site, format!("`{input}` decides how often this loop turns"));
        let remedy = Remedy::LoopBound(turns.unsigned_abs());
        Some(Finding::new(ObstacleKind::LoopBound, input, message).through([link]).with(remedy))
    }

    fn blame_solver(&self, run: &Run, negation: &Negation) -> Option<Finding> {
        let values = negation.answer.solutions().first().filter(|_| !self.can_try);
        let values = values.map(|it| {
            format!("no test has such values as {}", constraints::spell_values(self.code, run, it))
        });
        let why = values.or_else(|| constraints::defeat(&negation.answer))?;
        let constraint = constraints::spell(self.code, run, negation.wanted);
        let link =
            self.code.link(&run.path[negation.decision].site, format!("this needs `{constraint}`"));
        let remedy = Remedy::Seed(format!("values for which {constraint}"));
        Some(Finding::new(ObstacleKind::Solver, constraint, why).through([link]).with(remedy))
    }

    /// What is known where nothing is to blame.
    fn describe(&self, slice: &Slice, fork: &Fork, negation: Option<&Negation>) -> Finding {
        let run = slice.run;
        let Some(negation) = negation.filter(|it| Some(it.decision) == fork.decision) else {
            let is_given = slice.clues().any(|it| matches!(it.1.kind, ClueKind::Parameter { .. }));
            return match is_given {
                true => Finding::unknown("the search found no values that lead the other way")
                    .with(Remedy::Seed("values that lead the other way".into())),
                false => Finding::unknown(
                    "no value that the closest test passes flows into this decision",
                ),
            };
        };
        let constraint = constraints::spell(self.code, run, negation.wanted);
        let message = match negation.answer {
            Answer::Unsatisfiable => {
                "the closest test's path rules this branch out, and the search found no other"
            }
            _ => "the solver has values for this branch, but no test was found with them",
        };
        let link = self.code.link(&fork.site, format!("on that path this needs `{constraint}`"));
        Finding::unknown(message)
            .through([link])
            .with(Remedy::Seed(format!("values for which {constraint}")))
    }
}
