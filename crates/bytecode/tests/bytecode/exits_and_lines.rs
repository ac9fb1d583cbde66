//! What is recorded of exceptions, stubs and executed lines.

use mendel_bytecode::Probes;
use mendel_java::recording::Thrown;

use crate::scenario::{marked_lines, record, record_on};
use crate::support::{ALL, JDKS};

const CLASS: &str = "ExitScenarios";

fn message(thrown: &Thrown) -> String {
    thrown.message.as_ref().map(ToString::to_string).unwrap_or_default()
}

#[test]
fn the_latest_distinct_exceptions_that_left_a_method_are_kept() {
    for recording in record(CLASS, "swallowed") {
        let messages: Vec<_> = recording.escaped.iter().map(message).collect();
        assert_eq!(messages, ["number 3", "number 4", "number 5", "constructor"]);
        let first = &recording.escaped[0];
        assert_eq!(first.stack[0].line, Some(marked_lines(CLASS, "thrower")[0]));
        assert_eq!(first.classes[0].binary, "java.lang.IllegalArgumentException");
        assert_eq!(first.classes[3].binary, "java.lang.Throwable");
    }
}

#[test]
fn a_stack_overflow_is_recorded_with_a_shortened_stack() {
    // With no other probes, the first one ever to run finds the stack full.
    let alone = Probes { exits: true, ..Probes::default() };
    for (jdk, probes) in JDKS.iter().flat_map(|jdk| [(jdk, ALL), (jdk, alone)]) {
        let recording = record_on(jdk, probes, CLASS, "overflow", 0);
        let latest = recording.escaped.last().unwrap();
        assert_eq!(latest.classes[0].binary, "java.lang.StackOverflowError");
        assert_eq!(latest.stack.len(), 200);
    }
}

#[test]
fn bundles_cycles_and_bad_messages_are_described() {
    for recording in record(CLASS, "tangled") {
        let outer = recording.escaped.last().unwrap();
        assert_eq!(message(&outer.suppressed[0]), "suppressed");
        let [hostile, wordy] = &outer.cause.as_ref().unwrap().suppressed[..] else { panic!() };
        assert_eq!((&hostile.message, &hostile.cause), (&None, &None));
        assert_eq!(message(wordy), "x".repeat(20_000) + "...");
    }
}

#[test]
fn a_stub_notes_its_number() {
    for recording in record(CLASS, "stub") {
        assert_eq!(recording.stubs, [7]);
    }
}

#[test]
fn exactly_the_lines_that_ran_are_recorded() {
    let ran: Vec<_> =
        marked_lines(CLASS, "ran").into_iter().map(|n| (CLASS.to_owned(), n)).collect();
    for recording in record(CLASS, "lines") {
        assert_eq!(recording.lines, ran);
    }
}
