//! What the trials of one change come to: the options worth offering, why the first is first,
//! and whether a person has to choose.

use mendel_java::api::similarity::of_words;
use mendel_java::sequence::Term;
use mendel_java::value::Value;

use super::change::Change;
use super::fix::{Fix, Footing, How};
use super::solve::{CLOSE_CALL, INTENT_WEIGHT, Solution};
use super::trial::{Court, Showing};

/// Below this, a fix that nothing else vouches for runs other code than the test did.
const LEAST_INTENT: f64 = 0.45;
/// That many tests pass with one fix is evidence of its own, so less is asked of their runs.
const MANY_TESTS: usize = 4;
const LEAST_INTENT_OF_MANY: f64 = 0.35;
/// Below this, one that was found by search needs a person's word, and a whole graph is not offered.
const SURE_INTENT: f64 = 0.6;
/// Two spellings of one call, such as a factory and a constructor, differ by as much as this.
const SAME_INTENT: f64 = 0.03;
/// A rival that is further behind is not shown.
const WORTH_SHOWING: f64 = 0.2;
const MOST_RIVALS: usize = 2;
/// The words by which a constant says that it is no real value.
const SENTINELS: [&str; 6] = ["NULL", "NIL", "UNKNOWN", "UNDEFINED", "INVALID", "MISSING"];

const CLOSE: &str = "more than one repair fits";
const LOOSE: &str = "what it calls now is only loosely like what it called before";
const REWIRED: &str = "no rule follows these calls, so they were put together by search";
const COPY: &str = "the tests then check a copy, and no longer main code";
const LESS_SET_UP: &str = "the test runs with less set up than before";
const OVERRULED: &str = "the test fails if it is given what the old code used";
const NULL: &str = "it passes null, or a constant that stands for none, for want of a better value";
const OTHER_EXCEPTION: &str = "it expects another exception";

pub struct Verdict {
    /// Best first, each with its score if it had a trial.
    pub options: Vec<(usize, Option<f64>)>,
    pub ranking: String,
    pub choice: Option<&'static str>,
}

impl Court<'_> {
    /// `None` if no option is good enough to offer.
    pub fn verdict(&self, solution: &Solution, task: usize) -> Option<Verdict> {
        let chosen = *solution.choices.get(&task)?;
        let (fix, draft) = &self.tasks[task].options[chosen];
        let expects = draft.changes_expectation.then_some(OTHER_EXCEPTION);
        let Some(showings) = solution.records.get(&task).map(|record| &record.showings) else {
            return Some(Verdict {
                options: vec![(chosen, None)],
                ranking: fix.evidence.into(),
                choice: expects,
            });
        };
        let first = showings.get(&chosen)?;
        let is_borne_out = |option: usize, showing: &Showing| {
            let has_judges = !self.tasks[task].judges.is_empty();
            match self.footing(task, option) {
                Footing::Certain | Footing::Clear => true,
                Footing::Guess => !has_judges || !showing.passing.is_empty(),
                _ if matches!(self.tasks[task].change, Change::Flow(_)) => {
                    !showing.passing.is_empty() && showing.intent() >= SURE_INTENT
                }
                _ if self.shows_nothing(task, option) => !showing.passing.is_empty(),
                Footing::Searched | Footing::Loose => {
                    let is_many = showing.passing.len() >= MANY_TESTS;
                    !showing.passing.is_empty()
                        && showing.intent()
                            >= if is_many { LEAST_INTENT_OF_MANY } else { LEAST_INTENT }
                }
            }
        };
        if !is_borne_out(chosen, first) {
            return None;
        }
        let behind = |option: usize| {
            let lead =
                Some(first.lead_over(&showings[&option])).filter(|it| it.abs() >= SAME_INTENT);
            self.cost(task, option) - self.cost(task, chosen) + INTENT_WEIGHT * lead.unwrap_or(0.0)
        };
        // A copy passes every test, so what keeps some of them on main code is shown all the same.
        let is_copy = matches!(fix.how, How::Revive { .. });
        let does_as_well = |it: &Showing| {
            is_copy || (it.passing == first.passing && it.broken_sites <= first.broken_sites)
        };
        let others = || showings.iter().filter(|(option, _)| **option != chosen);
        let mut rivals: Vec<usize> = others()
            .filter(|(option, it)| does_as_well(it) && is_borne_out(**option, it))
            .map(|it| *it.0)
            .collect();
        rivals.sort_by(|a, b| behind(*a).total_cmp(&behind(*b)));
        let failed = others().count() - rivals.len();
        let ranking = ranking(fix.evidence, first, failed, rivals.first().map(|it| &showings[it]));
        let is_close = rivals.first().is_some_and(|rival| behind(*rival) < CLOSE_CALL);
        rivals.retain(|rival| {
            is_copy || behind(*rival) < WORTH_SHOWING && (is_close || fix.footing > Footing::Clear)
        });
        rivals.truncate(MOST_RIVALS);

        let is_overruled = others().any(|(option, it)| {
            *option < chosen
                && self.footing(task, *option) < fix.footing.min(Footing::Guess)
                && it.broken_sites <= first.broken_sites
                && it.passing.len() < first.passing.len()
        });
        let is_loose = fix.footing == Footing::Loose
            || (fix.footing == Footing::Searched && first.intent() < SURE_INTENT);
        let choice = [
            (is_loose && is_copy, COPY),
            (is_close, CLOSE),
            (matches!(fix.how, How::Rewire), REWIRED),
            (is_loose && matches!(fix.how, How::Class(None)), LESS_SET_UP),
            (is_loose, LOOSE),
            (is_overruled, OVERRULED),
            (guesses_null(fix) || draft.lacks_value, NULL),
        ]
        .into_iter()
        .find(|it| it.0)
        .map(|it| it.1);
        let scored = |option: usize| (option, Some(showings[&option].intent()));
        Some(Verdict {
            options: [chosen].into_iter().chain(rivals).map(scored).collect(),
            ranking,
            choice: choice.or(expects),
        })
    }

    /// Whether no run can be like the old one. A copied class has no probes. A method that returned
    /// a constant ran nothing, so a word of its name in the class that took over has to do.
    fn shows_nothing(&self, task: usize, option: usize) -> bool {
        let (diff, task) = (&self.world.diff, &self.tasks[task]);
        let (Change::Member { operation, class }, How::Call(recipe)) =
            (&task.change, &task.options[option].0.how)
        else {
            return matches!(task.options[option].0.how, How::Revive { .. });
        };
        diff.is_replaced(class)
            && matches!(diff.old.body(operation).only_expression(), Some(Term::Literal(_)))
            && recipe.term.operation().is_some_and(|it| of_words(&it.name, &operation.name) > 0.0)
    }
}

fn guesses_null(fix: &Fix) -> bool {
    let How::Call(recipe) = &fix.how else { return false };
    let is_sentinel = |argument: &Term| {
        argument.operation().is_some_and(|it| {
            it.is_field() && it.is_static() && SENTINELS.iter().any(|word| has_word(&it.name, word))
        })
    };
    fix.footing >= Footing::Guess
        && (recipe.term.parts().any(|it| *it == Term::Literal(Value::Null))
            || recipe.term.arguments().iter().any(is_sentinel))
}

fn has_word(constant: &str, word: &str) -> bool {
    constant.split('_').any(|it| it == word)
}

fn ranking(evidence: &str, first: &Showing, failed: usize, runner_up: Option<&Showing>) -> String {
    let percent = |showing: &Showing| (showing.intent() * 100.0).round();
    match (runner_up, failed) {
        (Some(next), _) if percent(first) > percent(next) => {
            format!(
                "{evidence}, and its run is {}% like the old one where the next candidate's is {}%",
                percent(first),
                percent(next)
            )
        }
        (Some(_), _) | (None, 0) => evidence.into(),
        (None, 1) => format!("{evidence}, and the other candidate fails"),
        (None, _) => format!("{evidence}, and the {failed} other candidates fail"),
    }
}
