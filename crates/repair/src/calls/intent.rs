//! How much of what a test did on the old code a candidate still does on the new code.
//! [`score`] is the one place that decides this.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use mendel_java::api::similarity::of_bags;
use mendel_java::api::{Api, ApiDiff, Vocabulary, vocabulary};
use mendel_java::value::Value;
use mendel_jvm::{TestResult, Verdict};
use mendel_symbolic::intent::{Intent, Signals};

use crate::lab::failure_of;

/// Methods are compared by their code instead, since a change of the API is apt to rename them.
/// Plain values are in the log of calls too, but without them here right repairs score too low.
const TRACE_WEIGHTS: Signals = Signals { path: 2.0, methods: 0.0, values: 1.0, checks: 1.0 };
const TRACE_SHARE: f64 = 0.35;
/// The traces of two candidates that do the same differ by as much as this.
const TRACE_NOISE: f64 = 0.07;

/// What the probes saw of one test.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub passed: bool,
    /// The methods that it entered in changed classes, and the words of the lines that ran there.
    pub executed: Vocabulary,
    /// The numbers and strings that it gave to main code, and that reached its assertions.
    values: Vec<String>,
    /// How many calls it made, which shows how far a failing test got.
    pub length: usize,
    pub time: Duration,
}

/// From 0, nothing in common, to 1. Only passing tests are traced.
pub fn score(of_code: f64, of_traces: Option<f64>) -> f64 {
    of_traces.map_or(of_code, |it| of_code + TRACE_SHARE * (it - of_code))
}

/// How much more like the old run one candidate's is than another's. Each has its score by code
/// and by traces, and only what traces show beyond their noise counts.
pub fn lead(this: (f64, Option<f64>), other: (f64, Option<f64>)) -> f64 {
    let (Some(own), Some(theirs)) = (this.1, other.1) else {
        return score(this.0, this.1) - score(other.0, other.1);
    };
    let beyond_noise = own - theirs - (own - theirs).clamp(-TRACE_NOISE, TRACE_NOISE);
    score(this.0 - other.0, Some(beyond_noise))
}

pub fn of_traces((old, new): (&Intent, Intent)) -> Option<f64> {
    old.similarity(&new, &TRACE_WEIGHTS)
}

/// By the code that ran and the plain values that went in, which cheap probes show for every test.
pub fn of_code(diff: &ApiDiff, old: &Run, new: &Run) -> f64 {
    let share = |these: &Vocabulary, those: &Vocabulary| {
        if these.is_empty() { 1.0 } else { diff.share(these, those) }
    };
    let values = if old.values == new.values { 1.0 } else { of_bags(&old.values, &new.values) };
    // A name that only one build declares says nothing: the candidate is there to replace it.
    let comparable = |run: &Run| -> Vocabulary {
        run.executed
            .iter()
            .filter(|word| diff.old.declares(word) == diff.new.declares(word))
            .cloned()
            .collect()
    };
    let (was, now) = (comparable(old), comparable(new));
    // Doing less than before loses the intent; doing more may only be the new code's way.
    0.65 * share(&was, &now) + 0.15 * share(&now, &was) + 0.2 * values
}

/// Whether some invocation of a test ran, and none went wrong.
pub fn passes(results: &[TestResult]) -> bool {
    results.iter().any(|it| it.verdict == Verdict::Passed) && failure_of(results).is_none()
}

impl Run {
    /// From all invocations of one test, on the build that `api` describes.
    pub fn of(api: &Api, results: &[TestResult]) -> Self {
        let mut lines: BTreeMap<&str, BTreeSet<u32>> = BTreeMap::new();
        for (class, line) in results.iter().flat_map(|result| &result.recording.lines) {
            lines.entry(class).or_default().insert(*line);
        }
        let mut executed = Vocabulary::new();
        for (class, lines) in
            lines.iter().filter_map(|(name, lines)| Some((api.class(name)?, lines)))
        {
            for method in &class.methods {
                // A class is initialized by whichever test comes first, and all rely on it.
                let has_run = |line: Option<u32>| {
                    method.name == "<clinit>" || line.is_some_and(|it| lines.contains(&it))
                };
                let mut code = method.instructions.iter().filter(|it| has_run(it.line)).peekable();
                executed.extend(
                    code.peek()
                        .filter(|_| !method.name.contains(['<', '$']))
                        .map(|_| method.name.clone()),
                );
                executed.extend(vocabulary(code));
            }
        }
        let log = || results.iter().flat_map(|result| &result.recording.log);
        let arguments = log()
            .flat_map(|event| &event.arguments)
            .flat_map(|it| it.items().unwrap_or(std::slice::from_ref(it)));
        let is_plain = |value: &&Value| {
            value.as_float().is_some()
                || value.as_integer().is_some()
                || value.as_string().is_some()
        };
        let mut values: Vec<String> =
            arguments.filter(is_plain).filter_map(|it| Some(it.to_text()?.to_string())).collect();
        values.sort();
        values.dedup();
        Self {
            passed: passes(results),
            executed,
            values,
            length: log().count(),
            time: results.iter().map(|it| it.duration).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_difference_of_traces_gives_a_lead() {
        assert_eq!(lead((0.9, Some(0.86)), (0.9, Some(0.8))), 0.0);
        assert!(lead((0.9, Some(0.9)), (0.9, Some(0.5))) > 0.1);
        assert!(lead((0.7, Some(0.86)), (0.9, Some(0.8))) < -0.1);
    }
}
