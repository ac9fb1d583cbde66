//! Traces that are cut, damaged or of other classes. Replay says so, and neither panics nor hangs.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use mendel_java::recording::{Trace, TracePart};
use mendel_symbolic::run::{Cause, Run};
use mendel_symbolic::{Options, Program, replay};

use crate::scenarios::{describe, traced};

fn literals() -> Options {
    Options { literals: true, ..Options::default() }
}

fn runs(test: &str) -> impl Iterator<Item = Run> {
    traced().iter().map(move |(_, it)| replay(&it.program, it.trace("Faults", test), &literals()))
}

fn path(run: &Run) -> Vec<String> {
    run.path.iter().map(|decision| describe(run, decision)).collect()
}

#[test]
fn a_stack_overflow_inside_finally_and_synchronized_cuts_the_trace() {
    for run in runs("overflow") {
        assert!(run.cut && run.mismatches.is_empty(), "{:?}", run.mismatches);
        assert_eq!(path(&run), ["a > 0"]);
    }
}

#[test]
fn a_trace_past_the_limit_is_cut_and_keeps_its_beginning() {
    let run = runs("endless").next().expect("a JDK");
    assert!(run.cut && run.mismatches.is_empty(), "{:?}", run.mismatches);
    assert_eq!(path(&run), ["a > 0"]);
}

#[test]
fn a_frame_that_began_before_the_trace_is_skipped() {
    for run in runs("leftOverThread") {
        assert!(run.counts.skipped_events > 0 && run.mismatches.is_empty(), "{:?}", run.mismatches);
        assert_eq!(path(&run), ["a > 0"]);
    }
}

#[test]
fn a_trace_of_unknown_classes_gives_an_empty_run() {
    let run = replay(&Program::new(), traced()[0].1.trace("Calls", "overrides"), &literals());
    assert!(run.path.is_empty() && run.counts.skipped_events == run.counts.events);
}

#[test]
fn damaged_traces_are_reported_as_misfits_mismatches_or_cuts() {
    let traced = &traced().last().expect("a JDK").1;
    let mut random = fastrand::Rng::with_seed(3);
    let (mut misfits, mut mismatches, mut cuts) = (0, 0, 0);
    for result in traced.results.iter().filter(|result| result.id.class != "Faults") {
        for _ in 0..40 {
            let parts = result.recording.trace.parts.iter().map(|part| damaged(part, &mut random));
            let run = replay(&traced.program, &Trace { parts: parts.collect() }, &literals());
            misfits += usize::from(run.losses.iter().any(|loss| loss.cause == Cause::Misfit));
            mismatches += run.mismatches.len();
            cuts += usize::from(run.cut);
        }
    }
    assert!(misfits > 0 && mismatches > misfits && cuts > 0);
}

/// Overwrites or drops one byte.
fn damaged(part: &TracePart, random: &mut fastrand::Rng) -> Arc<TracePart> {
    let mut part = part.clone();
    let text = if random.u8(..4) == 0 { &mut part.objects } else { &mut part.events };
    let mut bytes = BASE64_STANDARD.decode(&*text).expect("Base64");
    let place = random.usize(..bytes.len());
    bytes.splice(place..=place, random.bool().then(|| random.u8(..)));
    *text = BASE64_STANDARD.encode(bytes);
    Arc::new(part)
}
