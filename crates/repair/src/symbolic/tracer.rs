//! Runs the wrapped test with some values for its unknowns, and replays the run.

use mendel_java::recording::{Frame, Watch};
use mendel_java::value::{JavaString, Value};
use mendel_jvm::{TestResult, Verdict};
use mendel_symbolic::expr::{Const, Domain, InputId};
use mendel_symbolic::run::{InputSource, Run};
use mendel_symbolic::{Options, replay};

use super::check::Check;
use super::rank::Solution;
use super::roles::Role;
use super::sides::Slicer;
use crate::error::Result;
use crate::lab::Version;
use crate::scene::{Scene, first_part};

pub struct Tracer<'t, 'a> {
    pub scene: &'a Scene<'a>,
    pub wrapped: &'t Version<'a>,
}

/// One run of the scene's invocation.
pub struct Traced {
    pub run: Run,
    /// Of each crossing.
    pub roles: Vec<Role>,
    pub verdict: Verdict,
    /// The failure's frames in test code, innermost first.
    pub test_frames: Vec<Frame>,
    /// How many invocations of the test passed.
    pub passed: usize,
}

impl Tracer<'_, '_> {
    /// `None` if the invocation does not take place.
    pub fn run(&self, solution: &Solution) -> Result<Option<Traced>> {
        let text =
            |(id, (_, new)): (&usize, &(Value, Value))| Some((*id, new.to_text()?.to_string()));
        let literals = solution.changes.iter().filter_map(text).collect();
        let results =
            self.wrapped.run_traced(self.scene.subject, Watch { literals, ..Watch::default() })?;
        let passed = results.iter().filter(|result| result.verdict == Verdict::Passed).count();
        let is_own = |result: &TestResult| result.invocation == self.scene.invocation;
        let Some(result) = results.into_iter().find(is_own) else { return Ok(None) };
        let options = Options { literals: true, ..Options::default() };
        let run = replay(&self.wrapped.traceable()?.program, &result.recording.trace, &options);
        tracing::debug!(?solution.changes, ?run.counts, ?run.mismatches, run.cut, "replayed");
        let stack = match &result.verdict {
            Verdict::Failed(thrown) => first_part(thrown).stack.as_slice(),
            _ => &[],
        };
        let in_tests = stack.iter().filter(|frame| self.wrapped.is_test_class(&frame.class));
        Ok(Some(Traced {
            roles: run.crossings.iter().map(|call| Role::of(call, self.scene.table())).collect(),
            run,
            test_frames: in_tests.cloned().collect(),
            verdict: result.verdict,
            passed,
        }))
    }
}

impl Traced {
    pub fn slicer(&self) -> Slicer<'_> {
        Slicer { run: &self.run, roles: &self.roles }
    }

    pub fn check(&self) -> Option<Check> {
        Some(Check::find(self.slicer(), self.test_frames.first()?))
    }

    /// The inputs of this run, each with the number of its unknown.
    pub fn unknowns(&self) -> impl Iterator<Item = (InputId, usize)> {
        let inputs = (0..).map(InputId).take(self.run.inputs.len());
        inputs.filter_map(|input| Some((input, self.unknown(input)?)))
    }

    pub fn unknown(&self, input: InputId) -> Option<usize> {
        match self.run.inputs.get(input.0 as usize)? {
            InputSource::Literal(id) => (*id).try_into().ok(),
            _ => None,
        }
    }

    /// What an input was in this run.
    pub fn recorded(&self, input: InputId) -> Option<Value> {
        self.value(input, &self.run.exprs.input(input).value)
    }

    /// `constant` as a value of the input's Java type, if a literal can have it.
    pub fn value(&self, input: InputId, constant: &Const) -> Option<Value> {
        Some(match (constant, self.run.exprs.input(input).domain) {
            (Const::Int(value), Domain::Boolean) => Value::Boolean { value: *value != 0 },
            (Const::Int(value), Domain::Char) => Value::Char { value: (*value).try_into().ok()? },
            (Const::Int(value), _) => Value::Int { value: (*value).into() },
            (Const::Long(value), _) => Value::Long { value: *value },
            (Const::Float(value), _) if value.is_finite() => {
                Value::Float { text: format!("{value:?}") }
            }
            (Const::Double(value), _) if value.is_finite() => {
                Value::Double { text: format!("{value:?}") }
            }
            (Const::Str(text), _) => Value::String { text: JavaString(text.to_vec()) },
            _ => return None,
        })
    }
}
