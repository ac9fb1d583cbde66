//! Chooses a fix for each change. All start with their cheapest. Each round then tries another
//! option for as many changes as share no test, and keeps those that do better.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::fix::{Fix, Footing};
use super::trial::{Choices, Court, Showing};
use crate::error::Result;

/// What a wholly different run costs, beside the cost of a fix.
pub const INTENT_WEIGHT: f64 = 1.5;
/// Options whose totals are nearer than this are for a person to choose from.
pub const CLOSE_CALL: f64 = 0.08;
const MOST_TRIES: usize = 12;
/// A change whose tests have passed with none of this many options is given up.
const MOST_VAIN_TRIES: usize = 6;
/// A change is tried afresh when another one's fix lets more of its tests run, but only so often.
const MOST_FRESH_STARTS: usize = 3;

/// The trials of one change so far.
#[derive(Default)]
pub struct Record {
    /// By option. The chosen one's is current.
    pub showings: BTreeMap<usize, Showing>,
    fresh_starts: usize,
}

impl Record {
    fn may_go_on(&self) -> bool {
        let has_passed = self.showings.values().any(|it| !it.passing.is_empty());
        self.showings.len() < if has_passed { MOST_TRIES } else { MOST_VAIN_TRIES }
    }
}

pub struct Solution {
    pub choices: Choices,
    /// Only for the changes that needed a trial.
    pub records: BTreeMap<usize, Record>,
    pub cut_short: bool,
}

impl Court<'_> {
    /// For the tasks from `first` on, beside the `settled` choices for those before.
    pub fn solve(&self, first: usize, settled: Choices, budget: Duration) -> Result<Solution> {
        let started = Instant::now();
        let solvable =
            self.tasks.iter().enumerate().skip(first).filter(|(_, task)| !task.options.is_empty());
        let is_open =
            |options: &[(Fix, _)]| options.len() > 1 || options[0].0.footing > Footing::Clear;
        let open = solvable.clone().filter(|(_, task)| is_open(&task.options));
        let mut solution = Solution {
            choices: solvable.map(|(index, _)| (index, 0)).chain(settled).collect(),
            records: open.map(|(index, _)| (index, Record::default())).collect(),
            cut_short: false,
        };
        loop {
            self.refresh(&mut solution)?;
            let tried = self.next_options(&solution);
            solution.cut_short = !tried.is_empty() && started.elapsed() >= budget;
            if tried.is_empty() || solution.cut_short {
                return Ok(solution);
            }
            let choices = solution
                .choices
                .iter()
                .chain(&tried)
                .map(|(task, option)| (*task, *option))
                .collect();
            for (task, showing) in self.hear(&choices, &Vec::from_iter(tried.keys().copied()))? {
                tracing::debug!(
                    summary = self.tasks[task].options[tried[&task]].0.summary,
                    cost = self.cost(task, tried[&task]),
                    ?showing,
                    "tried"
                );
                self.weigh(&mut solution, task, tried[&task], showing);
            }
        }
    }

    /// Hears the changes whose chosen option has no current showing.
    fn refresh(&self, solution: &mut Solution) -> Result<()> {
        let stale = solution
            .records
            .iter()
            .filter(|(task, record)| !record.showings.contains_key(&solution.choices[task]));
        let stale: Vec<usize> = stale.map(|(task, _)| *task).collect();
        if stale.is_empty() {
            return Ok(());
        }
        for (task, showing) in self.hear(&solution.choices, &stale)? {
            let option = solution.choices[&task];
            tracing::debug!(
                summary = self.tasks[task].options[option].0.summary,
                cost = self.cost(task, option),
                ?showing,
                "chosen"
            );
            solution.records.entry(task).or_default().showings.insert(option, showing);
        }
        Ok(())
    }

    fn next_options(&self, solution: &Solution) -> Choices {
        let mut wishes: Vec<(f64, usize, usize)> = Vec::new();
        for (&task, record) in solution.records.iter().filter(|(_, it)| it.may_go_on()) {
            let (chosen, known) = (solution.choices[&task], &self.tasks[task]);
            let Some(option) =
                (0..known.options.len()).find(|it| !record.showings.contains_key(it))
            else {
                continue;
            };
            let (current, gap) =
                (&record.showings[&chosen], self.cost(task, option) - self.cost(task, chosen));
            let is_complete = current.passing.len() == known.judges.len()
                && (current.broken_sites == 0 || !known.judges.is_empty());
            // No run can make up for more than the chosen one lacks.
            let reach = if self.footing(task, chosen) <= Footing::Clear { 0.15 } else { 0.5 };
            if !is_complete
                || gap < CLOSE_CALL + (INTENT_WEIGHT * (1.0 - current.intent())).min(reach)
            {
                wishes.push((gap + 0.1 * record.showings.len() as f64, task, option));
            }
        }
        wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut busy = BTreeSet::new();
        let mut is_free = |task: usize| {
            let judges = &self.tasks[task].judges;
            judges
                .iter()
                .all(|judge| !busy.contains(judge))
                .then(|| busy.extend(judges.iter().copied()))
                .is_some()
        };
        wishes
            .into_iter()
            .filter(|(_, task, _)| is_free(*task))
            .map(|(_, task, option)| (task, option))
            .collect()
    }

    fn weigh(&self, solution: &mut Solution, task: usize, option: usize, showing: Showing) {
        let chosen = solution.choices[&task];
        let showings = &mut solution.records.entry(task).or_default().showings;
        let current = &showings[&chosen];
        // That a failing test gets further counts only against a guess: behaviour may have changed.
        let is_guess = self.footing(task, chosen) > Footing::Clear;
        let merit = |it: &Showing| {
            (
                it.passing.len(),
                std::cmp::Reverse(it.broken_sites),
                if is_guess { it.progress } else { 0 },
            )
        };
        let may_be_new_behaviour = !is_guess && current.passing.is_empty();
        let gain = self.cost(task, chosen) - self.cost(task, option)
            + INTENT_WEIGHT * showing.lead_over(current);
        let is_cheaper = gain > CLOSE_CALL / 4.0;
        let is_further = showing.passing.len() > current.passing.len()
            || showing.broken_sites < current.broken_sites;
        let is_better = match merit(&showing).cmp(&merit(current)) {
            std::cmp::Ordering::Equal => is_cheaper && !may_be_new_behaviour,
            // A longer chain of calls also makes a longer run.
            order if !is_further && showing.passing.len() == current.passing.len() => {
                // Once tests pass, how far the others get is no reason to pay more.
                let is_affordable = showing.passing.is_empty() || gain > -CLOSE_CALL;
                order.is_gt() && showing.intent() > current.intent() && is_affordable
            }
            order => order.is_gt(),
        };
        let is_failing = showing.passing.len() < self.tasks[task].judges.len();
        showings.insert(option, showing);
        if is_better {
            solution.choices.insert(task, option);
            self.unsettle_neighbours(solution, task, is_further, is_failing);
        }
    }

    /// What was seen of the changes that share a test with this one no longer holds.
    fn unsettle_neighbours(
        &self,
        solution: &mut Solution,
        task: usize,
        is_further: bool,
        is_failing: bool,
    ) {
        let shares_judge = |other: usize| {
            self.tasks[other].judges.iter().any(|it| self.tasks[task].judges.contains(it))
        };
        for (other, record) in solution
            .records
            .iter_mut()
            .filter(|(other, _)| **other != task && shares_judge(**other))
        {
            let most = if is_further { MOST_FRESH_STARTS } else { usize::from(is_failing) };
            let has_more = record.fresh_starts < most && record.showings.len() > 1;
            record.fresh_starts += usize::from(has_more);
            record.showings.retain(|option, _| !has_more && *option != solution.choices[other]);
        }
    }

    pub fn cost(&self, task: usize, option: usize) -> f64 {
        self.tasks[task].options[option].0.cost
    }

    pub fn footing(&self, task: usize, option: usize) -> Footing {
        self.tasks[task].options[option].0.footing
    }
}
