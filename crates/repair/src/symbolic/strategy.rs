//! The symbolic strategy for one failure, from wrapping the literals to the proposals.

use std::collections::HashSet;
use std::time::Instant;

use mendel_bytecode::descriptor;
use mendel_java::assertions::{Assertion, Check as Checks};
use mendel_jvm::Verdict;
use mendel_symbolic::solve::Solver;

use super::explore::Explorer;
use super::freedom::Freedom;
use super::hints::Hints;
use super::offer::Offer;
use super::rank::{Ranking, Solution};
use super::slice::Slice;
use super::suggest::Suggester;
use super::tracer::{Traced, Tracer};
use super::turn::Turner;
use super::unknown::Unknown;
use super::wrap::wrap;
use crate::blame::Blame;
use crate::error::Result;
use crate::expectation::Rewriter;
use crate::proposal::Proposal;
use crate::scene::{Scene, first_part};

const WANTS_Z3: &str = "Z3 might solve the formula; `mendel doctor --install` gets it";
const TOO_LONG: &str = "the run is too long to trace, so its formulas were not solved";
const NOT_FOLLOWED: &str =
    "the run could not be traced faithfully, so its formulas were not solved";

#[derive(Default)]
pub struct Solved {
    /// Best first.
    pub proposals: Vec<Proposal>,
    /// What kept the engine from an answer that there may be.
    pub remark: Option<&'static str>,
    /// Whether `--literal` names a literal of this expectation, so that no other edit will do.
    pub is_named_by_user: bool,
    /// Whether a time limit ended a query or the search, so that another run may find more.
    pub cut_short: bool,
}

impl Solved {
    /// These proposals and those of the other strategies, best first.
    pub fn joined_with(mut self, others: Vec<Proposal>) -> Vec<Proposal> {
        let remarked = |mut other: Proposal| {
            if let (Some(choice), Some(remark)) = (&mut other.choice, self.remark) {
                *choice = format!("{choice}; {remark}");
            }
            other
        };
        let others =
            Vec::from_iter(others.into_iter().filter(|_| !self.is_named_by_user).map(remarked));
        self.proposals.extend(others);
        self.proposals.sort_by(|a, b| b.intent.total_cmp(&a.intent));
        self.proposals
    }
}

pub fn solve<'a>(scene: &'a Scene<'a>, blame: &Blame, deadline: Instant) -> Result<Solved> {
    if !may_hold_a_formula(scene) {
        return Ok(Solved::default());
    }
    // A neutral term changes a null string, a string's identity and the sign of a zero.
    for with_new_terms in [true, false] {
        let Some(wrapped) = wrap(scene, with_new_terms) else { continue };
        if wrapped.unknowns.is_empty() {
            return Ok(Solved::default());
        }
        let version = scene.version;
        let Ok(patch) = version.patch.then(&version.lab.sources.borrow(), &wrapped.patch) else {
            continue;
        };
        let Some(draft) = version.draft_for(patch, scene.subject)? else { continue };
        let tracer = Tracer { scene, wrapped: &draft };
        match tracer.run(&Solution::default())?.filter(|first| fails_alike(scene, first)) {
            Some(first) if first.run.cut => {
                return Ok(Solved { remark: Some(TOO_LONG), ..Solved::default() });
            }
            Some(first) if first.run.mismatches.is_empty() => {
                let hints = Hints::of(&blame.touched(scene.recording));
                return solve_traced(&tracer, first, &wrapped.unknowns, &hints, deadline);
            }
            _ if wrapped.unknowns.iter().any(Unknown::is_new_term) => {}
            _ => break,
        }
    }
    Ok(Solved { remark: Some(NOT_FOLLOWED), ..Solved::default() })
}

fn solve_traced<'a>(
    tracer: &Tracer<'_, 'a>,
    first: Traced,
    unknowns: &[Unknown<'a>],
    hints: &Hints,
    deadline: Instant,
) -> Result<Solved> {
    let (scene, job) = (tracer.scene, tracer.scene.version.lab.job);
    let Some(mut check) = first.check() else { return Ok(Solved::default()) };
    let assertion = failed_assertion(scene);
    check.expected_operand = check.call.zip(assertion).and_then(|(at, assertion)| {
        let call = &first.run.crossings[at];
        let receivers = call.operands.len() - descriptor::parameters(&call.callee.descriptor).len();
        Some(assertion.expected_position()? + receivers)
    });
    let slice = Slice::of(first.slicer(), &check, &HashSet::new());
    let freedom = Freedom::new(scene, assertion, unknowns, &first, &check, &slice);
    let course = check.course(first.slicer(), |call| slice.builders.contains(&call));
    let ranking = Ranking { unknowns, hints, test: scene.test_method() };
    let turner = Turner::new(Solver::new(job.options.z3.clone(), job.cancel.clone()), deadline);
    let mut suggester = Suggester { freedom: &freedom, ranking: &ranking, turner };
    let found =
        Explorer { tracer, ranking: &ranking, deadline }.explore(&mut suggester, first, &course)?;
    Ok(Solved {
        remark: (found.is_empty() && suggester.turner.z3_would_help).then_some(WANTS_Z3),
        proposals: Offer { scene, ranking: &ranking, freedom: &freedom }.proposals(found),
        is_named_by_user: freedom.is_named_by_user,
        cut_short: suggester.turner.ran_out_of_time || Instant::now() >= deadline,
    })
}

fn failed_assertion<'a>(scene: &'a Scene<'a>) -> Option<Assertion<'a>> {
    scene.failed_assertions(*scene.frames.first()?).pop()
}

/// Rules out, from the source alone, the failures that compare with no value.
fn may_hold_a_formula<'a>(scene: &'a Scene<'a>) -> bool {
    let asks_the_code = |assertion: Assertion<'a>| {
        let asked = assertion.actual().map(|actual| actual.bare());
        asked
            .is_some_and(|call| Rewriter::new(scene, 0).calls_main(call) && call.name() != "equals")
    };
    !scene.frames.is_empty()
        && scene.raised().is_none()
        && failed_assertion(scene).is_none_or(|assertion| match assertion.check() {
            Checks::True | Checks::False => !asks_the_code(assertion),
            Checks::Null | Checks::Empty | Checks::Condition | Checks::InstanceOf => false,
            Checks::Throws | Checks::WillThrow => false,
            _ => true,
        })
}

/// A wrapped test that does not fail just as the test does is not used. Its message may differ,
/// as one with an identity hash does in every run.
fn fails_alike(scene: &Scene, traced: &Traced) -> bool {
    let place = |frame: &mendel_java::recording::Frame| (frame.class.clone(), frame.line);
    let blurred = |message: Option<&mendel_java::value::JavaString>| {
        let text = message.map(ToString::to_string).unwrap_or_default();
        let mut pieces = text.split('@');
        let start = pieces.next().unwrap_or_default().to_string();
        pieces.fold(start, |all, piece| {
            all + piece.trim_start_matches(|c: char| c.is_ascii_hexdigit())
        })
    };
    let Verdict::Failed(thrown) = &traced.verdict else { return false };
    let thrown = first_part(thrown);
    thrown.classes == scene.thrown.classes
        && blurred(thrown.message.as_ref()) == blurred(scene.thrown.message.as_ref())
        && traced.test_frames.iter().map(place).eq(scene.frames.iter().map(|own| place(own.frame)))
}
