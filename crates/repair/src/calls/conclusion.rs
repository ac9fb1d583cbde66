//! Turns the verdicts into patches, each with the lines of main code that called for it.

use std::collections::BTreeMap;

use mendel_java::names::simple_name;
use mendel_java::syntax::Node;

use super::adaptation::{Adaptation, Adaptations};
use super::fix::{Fix, Footing, How};
use super::obstacles::Obstacle;
use super::solve::Solution;
use super::trial::{Choices, Court};
use super::verdict::Verdict;
use crate::blame::Blame;
use crate::lab::Side;
use crate::proposal::intent;
use crate::result::{Candidate, MainChange, Outcome};
use crate::triage::Finding;

impl Court<'_> {
    /// `obstacles` has an entry for each witness.
    pub fn conclude(
        &self,
        solution: &Solution,
        mut obstacles: Vec<Option<Obstacle>>,
        old: &Side,
        blame: &Blame,
    ) -> Adaptations {
        let verdicts: BTreeMap<usize, Verdict> = (0..self.tasks.len())
            .filter_map(|task| Some((task, self.verdict(solution, task)?)))
            .collect();
        for (witness, obstacle) in
            self.witnesses.iter().zip(&mut obstacles).filter(|(_, it)| it.is_none())
        {
            let failed = witness
                .tasks
                .iter()
                .find(|task| solution.choices.contains_key(task) && !verdicts.contains_key(task));
            *obstacle = failed.map(|&task| {
                let reason = format!(
                    "nothing that was tried in the place of {} passes and does what the test did",
                    self.tasks[task].change
                );
                Obstacle { outcome: Outcome::Unrepaired, reason, task }
            });
        }
        let stuck = || {
            self.witnesses
                .iter()
                .zip(&obstacles)
                .filter_map(|(witness, it)| Some((witness, it.as_ref()?)))
        };
        let is_needed = |method: &Node| {
            self.witnesses
                .iter()
                .zip(&obstacles)
                .any(|(it, stuck)| stuck.is_none() && it.reach.includes(*method))
        };
        let spared: Vec<Node> = stuck()
            .filter_map(|(witness, _)| witness.reach.method)
            .filter(|it| !is_needed(it))
            .collect();
        let choices: Choices =
            verdicts.iter().map(|(task, verdict)| (*task, verdict.options[0].0)).collect();
        let patches =
            self.patches(&choices, &spared).into_iter().filter(|(_, patch)| !patch.is_empty());
        let adaptation = |(task, first): (usize, _)| {
            let (verdict, known) = (&verdicts[&task], &self.tasks[task]);
            let mut first = Some(first);
            let candidate = |&(option, score): &(usize, Option<f64>)| {
                let rival = || {
                    self.patches(
                        &choices.clone().into_iter().chain([(task, option)]).collect(),
                        &spared,
                    )
                    .remove(&task)
                };
                let fix = &known.options[option].0;
                let intent =
                    score.filter(|_| fix.footing > Footing::Clear).unwrap_or(intent::WHOLE);
                Some(Candidate {
                    summary: fix.summary.clone(),
                    patch: first.take().or_else(rival)?,
                    intent,
                })
            };
            let fix = &known.options[choices[&task]].0;
            let users = self.witnesses.iter().filter(|witness| witness.tasks.contains(&task));
            Adaptation {
                candidates: verdict.options.iter().filter_map(candidate).collect(),
                footing: fix.footing,
                ranking: verdict.ranking.clone(),
                choice: verdict.choice,
                changes: self.main_changes(task, Some(fix), old, blame),
                sites: known
                    .sites
                    .iter()
                    .map(|site| (site.unit.path.clone(), site.span()))
                    .collect(),
                users: users.map(|witness| witness.subject.id.clone()).collect(),
            }
        };
        let finding = |it: &Obstacle| {
            (Finding::new(it.outcome, &it.reason), self.main_changes(it.task, None, old, blame))
        };
        let unsolved =
            self.tasks.iter().enumerate().filter(|(task, _)| !verdicts.contains_key(task));
        let dead_ends = unsolved.flat_map(|(_, task)| {
            let reason = format!("nothing was found to take the place of {}", task.change);
            let places = task.sites.iter().map(|site| (site.unit.path.clone(), site.span().start));
            places.map(move |place| (place, Finding::new(Outcome::Unrepaired, &reason)))
        });
        Adaptations {
            dead_ends: dead_ends.collect(),
            all: patches.map(adaptation).collect(),
            obstacles: stuck()
                .map(|(witness, it)| (witness.subject.id.clone(), finding(it)))
                .collect(),
            cut_short: solution.cut_short,
        }
    }

    /// The declaration that went, and the one that came.
    fn main_changes(
        &self,
        task: usize,
        fix: Option<&Fix>,
        old: &Side,
        blame: &Blame,
    ) -> Vec<MainChange> {
        let (change, new) = (&self.tasks[task].change, self.world.broken.lab.side);
        let was =
            old.main_file(change.class()).and_then(|file| blame.declaring(&file, change.name()));
        let successor = fix.and_then(|fix| match &fix.how {
            How::Class(class) => class.as_deref().map(|class| (class, simple_name(class))),
            How::Call(recipe) => {
                recipe.term.operation().map(|it| (it.owner.as_str(), it.plain_name()))
            }
            _ => None,
        });
        let now = successor.and_then(|(class, name)| blame.declaring(&new.main_file(class)?, name));
        match (was, now) {
            // The old file may be gone, so the new one is the place to look.
            (Some(was), Some(now)) if was != now => {
                vec![MainChange { removed: was.removed, ..now }]
            }
            (was, now) => now.or(was).into_iter().collect(),
        }
    }
}
