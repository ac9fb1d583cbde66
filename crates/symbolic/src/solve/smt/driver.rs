//! Asks Z3 in one encoding after another, and then for solutions with fewer changes.

use std::time::{Duration, Instant};

use mendel_project::{Silence, Z3, Z3Session};

use super::encoding::Encoding;
use super::meaning::joined;
use super::script::{Script, is_changed, variable};
use crate::expr::{Assignment, InputId};
use crate::solve::builtin;
use crate::solve::problem::{Limit, Problem};
use crate::solve::query::Why;

const OPTIONS: &str = "(reset)(set-option :encoding bmp)(set-option :pp.single_line true)\
    (set-option :pp.decimal true)(set-option :pp.decimal_precision 40)";
/// For a question that can be done without. Z3 counts steps, so the outcome is the same each time.
const SOME_STEPS: u32 = 2_000_000;
const ALL_STEPS: u32 = 0;
const MOST_TRIED_ALONE: usize = 8;
/// The time for printing a model, which is not lost to a deadline that has only just come.
const READING_TIME: Duration = Duration::from_millis(50);

pub struct Driver {
    z3: Z3,
    session: Option<Z3Session>,
}

enum Verdict {
    Sat,
    Unsat,
    Undecided,
}

/// How hard Z3 may try.
#[derive(Clone, Copy)]
struct Effort<'a> {
    limit: Limit<'a>,
    steps: u32,
}

pub fn could_help(problem: &Problem) -> bool {
    Encoding::plan(problem).into_iter().any(|encoding| Script::of(problem, encoding).is_some())
}

impl Driver {
    pub fn new(z3: Z3) -> Self {
        Self { z3, session: None }
    }

    /// Solutions, which may be none; `None` if it is proved that there are none.
    pub fn solve(
        &mut self,
        problem: &Problem,
        most: usize,
    ) -> Result<Option<Vec<Assignment>>, Why> {
        let plan = Encoding::plan(problem).into_iter();
        let mut scripts: Vec<_> =
            plan.filter_map(|encoding| Script::of(problem, encoding)).collect();
        scripts.dedup_by(|a, b| a.text == b.text);
        for (n, script) in scripts.iter().enumerate() {
            let is_last = n + 1 == scripts.len();
            let whole = Effort { limit: problem.limit, steps: ALL_STEPS };
            let effort = if is_last { whole } else { Effort::some(problem) };
            match self.check(script, true, "true", effort)? {
                Verdict::Sat => {
                    if let Some(solution) = self.solution(problem, script)? {
                        return Ok(Some(self.with_fewer_changes(problem, script, solution, most)));
                    }
                }
                Verdict::Unsat if script.is_exact => {
                    let is_proved = !script.has_gaps
                        || matches!(
                            self.check(script, false, "true", Effort::some(problem))?,
                            Verdict::Unsat
                        );
                    return Ok((!is_proved).then(Vec::new));
                }
                Verdict::Unsat | Verdict::Undecided => {}
            }
        }
        Ok(Some(Vec::new()))
    }

    /// A failure here only leaves the solution as it is.
    fn with_fewer_changes(
        &mut self,
        problem: &Problem,
        script: &Script,
        first: Assignment,
        most: usize,
    ) -> Vec<Assignment> {
        let mut find = |condition: String| {
            let verdict = self.check(script, true, &condition, Effort::some(problem)).ok()?;
            matches!(verdict, Verdict::Sat).then(|| self.solution(problem, script).ok()?)?
        };
        let alone = |input: InputId| {
            let others = problem.free.iter().filter(|&&other| other != input);
            let is_known = first.keys().eq([&input]);
            let any_other = joined("or", "false", others.copied().map(is_changed));
            if is_known { Some(first.clone()) } else { find(format!("(not {any_other})")) }
        };
        let suspects = problem.suspects().into_iter().take(MOST_TRIED_ALONE);
        let mut found: Vec<_> = suspects.filter_map(alone).take(most).collect();
        let flags = problem.free.iter().copied().map(is_changed).collect::<Vec<_>>().join(" ");
        let mut best = first;
        while found.is_empty()
            && best.len() > 2
            && let Some(fewer) = find(format!("((_ at-most {}) {flags})", best.len() - 1))
            && fewer.len() < best.len()
        {
            best = fewer;
        }
        found.push(best);
        found
    }

    fn check(
        &mut self,
        script: &Script,
        is_strict: bool,
        also: &str,
        effort: Effort,
    ) -> Result<Verdict, Why> {
        if effort.limit.reached().is_some() {
            return Ok(Verdict::Undecided);
        }
        // Z3's own timeout is no earlier than ours, and ends it should Mendel itself be killed.
        let left = effort.limit.deadline.saturating_duration_since(Instant::now());
        let timeout = u32::try_from(left.as_millis() + 100).unwrap_or(u32::MAX);
        let question = format!(
            "{OPTIONS}(set-option :timeout {timeout})(set-option :rlimit {})\
             (define-fun strict () Bool {is_strict})\n{}(assert {also})(check-sat)",
            effort.steps, script.text
        );
        Ok(match self.ask(&question, effort.limit)?.as_deref().map(str::trim) {
            Some("sat") => Verdict::Sat,
            Some("unsat") => Verdict::Unsat,
            _ => Verdict::Undecided,
        })
    }

    /// The last model, once the built-in solver has corrected and polished it.
    fn solution(&mut self, problem: &Problem, script: &Script) -> Result<Option<Assignment>, Why> {
        let print = |&input| format!("(eval {} :completion true)", variable(input));
        let deadline = problem.limit.deadline.max(Instant::now() + READING_TIME);
        let question: String = problem.free.iter().map(print).collect();
        let model = self.ask(&question, Limit { deadline, ..problem.limit })?;
        Ok(model.and_then(|model| builtin::adopt(problem, script.read(&model)?)))
    }

    /// `None` if the limit came first. Z3 is then killed, and the next question starts another.
    fn ask(&mut self, question: &str, limit: Limit) -> Result<Option<String>, Why> {
        let started = self.session.take().map_or_else(|| Z3Session::start(&self.z3.program), Ok);
        let reply = started.and_then(|mut session| {
            let reply = session.ask(question, limit.deadline, limit.cancel)?;
            self.session = Some(session);
            Ok(reply)
        });
        match reply {
            // Z3 skips a command that it refuses, so what it says afterwards is about something else.
            Ok(reply) => match reply.lines().find(|line| line.starts_with("(error")) {
                Some(error) if error.contains("resource limit") || error.contains("canceled") => {
                    Ok(None)
                }
                Some(error) => Err(Why::Z3Failed(error.to_owned())),
                None => Ok(Some(reply)),
            },
            Err(Silence::Late | Silence::Cancelled) => Ok(None),
            Err(failure) => Err(Why::Z3Failed(failure.to_string())),
        }
    }
}

impl<'a> Effort<'a> {
    fn some(problem: &Problem<'a>) -> Self {
        Self { limit: problem.limit.halved(), steps: SOME_STEPS }
    }
}
