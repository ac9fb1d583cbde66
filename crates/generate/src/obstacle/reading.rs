//! Hands each kind of dead end to what can find its cause, with a run or without one.

use std::collections::BTreeSet;

use mendel_symbolic::evidence::ClueKind;
use mendel_symbolic::run::Run;
use mendel_symbolic::solve::Solver;

use super::calls::Statics;
use super::codebase::Codebase;
use super::explainer::Explainer;
use super::finding::Finding;
use super::routes::{DeadEnd, Reach, Routes};
use super::unreached;
use super::verdict::Judge;
use super::witnesses::{self, Witness};
use crate::error::Result;
use crate::lab::{Ending, with_values};
use crate::subject::load;

impl Explainer<'_> {
    /// `None` if the run does not get to the dead end.
    pub(super) fn read(
        &mut self,
        end: DeadEnd,
        witness: &Witness,
        mut run: Run,
        reach: Reach,
    ) -> Option<Finding> {
        self.code.read(run.evidence.clues.iter().filter_map(|clue| match &clue.kind {
            ClueKind::Field { field, .. } => Some(&*field.owner),
            ClueKind::Parameter { .. } => Some(&*clue.site.method.owner),
            _ => None,
        }));
        self.met.note(&self.code, &run);
        let (subject, mut judge) = (
            self.code.subject,
            judge(&self.code, &self.routes, reach, &self.statics, &mut self.solver),
        );
        judge.can_try = matches!(witness, Witness::Sequence(_));
        let finding = match (end, witnesses::ending(end, reach)) {
            (_, Some(ending)) => {
                // The same values get more fuel.
                judge.solutions.extend((*ending == Ending::Exhausted).then(Default::default));
                judge.stop(Some(&run), ending)
            }
            (DeadEnd::Decision(goal), _) => {
                let (method, edge) = (&subject.goals[goal].method, subject.goals[goal].edge?);
                let mut forks = run.evidence.forks.iter();
                let (_, forks) = forks
                    .find(|it| it.0.position as usize == edge.from && *it.0.method == *method)?;
                let fork = forks.last()?.clone();
                judge.fork(&mut run, &fork, Some(edge.to))
            }
            (DeadEnd::Stopped(goal), _) => {
                judge.exception(&mut run, &subject.goals[goal].method)?
            }
            (DeadEnd::Cut { method, .. }, _) => {
                judge.exception(&mut run, &self.routes.bodies[method].id)?
            }
            _ => return None,
        };
        let Witness::Sequence(sequence) = witness else { return Some(finding) };
        self.solved.extend(
            judge.solutions.iter().map(|it| with_values(&subject.catalogue, sequence, &run, it)),
        );
        Some(Finding { closest: Some(sequence.clone()), ..finding })
    }

    pub(super) fn without_run(&mut self, end: DeadEnd, reach: Reach) -> Result<Finding> {
        if let Some(ending) = witnesses::ending(end, reach) {
            return Ok(judge(&self.code, &self.routes, reach, &self.statics, &mut self.solver)
                .stop(None, ending));
        }
        Ok(match end {
            DeadEnd::Handler { method, catch } => {
                let body = &self.routes.bodies[method];
                let owners = unreached::tried(body, catch).map(|it| it.1.owner.clone());
                let classes = owners
                    .chain(body.info.catches[catch].class.clone())
                    .filter(|it| !it.starts_with('['));
                load(self.code.site, &mut self.code.api, classes.collect(), &mut BTreeSet::new())?;
                unreached::handler(&self.code, body, catch)
            }
            DeadEnd::Uncalled(method) => {
                unreached::uncalled(&self.code, &self.routes, &self.routes.bodies[method], reach)
            }
            DeadEnd::Unwritten(_) => {
                Finding::unknown("the search reached this, but no test of it passes every time")
            }
            DeadEnd::Beyond(_) => Finding::unknown(
                "the way to these branches leads through one that is dead or set apart",
            ),
            DeadEnd::Stopped(_) => Finding::unknown("every test that gets here then crashes"),
            DeadEnd::Cut { .. } => {
                Finding::unknown("tests get here, but the call does not lead into the method")
            }
            DeadEnd::Decision(_) => Finding::unknown("no run that gets here was traced"),
        })
    }
}

fn judge<'j>(
    code: &'j Codebase<'j>,
    routes: &'j Routes<'j>,
    reach: Reach<'j>,
    statics: &'j Statics,
    solver: &'j mut Solver,
) -> Judge<'j> {
    Judge { code, routes, reach, statics, solver, solutions: Vec::new(), can_try: false }
}
