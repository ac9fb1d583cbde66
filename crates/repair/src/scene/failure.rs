//! Finds the places in the tests' own source that a failure's stack runs through.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use mendel_java::assertions::{Assertion, Table};
use mendel_java::recording::{Event, Frame, Recording, Thrown};
use mendel_java::syntax::{Node, Unit};
use mendel_java::writer::Writer;
use mendel_jvm::TestResult;

use super::sites::call_line;
use crate::lab::{Subject, Version};

/// Definitions that use each other several times can lead along a vast number of paths.
const FUEL: u32 = 5_000;
/// What TestNG throws when an expected exception stays away.
const TESTNG_REPORT: &str = "org.testng.TestException";

/// One failing invocation of a test, in one version of the tests.
pub struct Scene<'a> {
    pub version: &'a Version<'a>,
    pub subject: &'a Subject,
    pub invocation: usize,
    pub thrown: &'a Thrown,
    pub recording: &'a Recording,
    /// The frames in test code, innermost first.
    pub frames: Vec<TestFrame<'a>>,
    /// The executions of each set of sites that was watched, one for each run.
    pub(super) events: RefCell<HashMap<Vec<String>, Vec<Event>>>,
    fuel: Cell<u32>,
}

#[derive(Clone, Copy)]
pub struct TestFrame<'a> {
    pub frame: &'a Frame,
    pub unit: &'a Unit,
    pub line: u32,
}

/// The failure itself or, if it bundles several, the first of them.
pub fn first_part(thrown: &Thrown) -> &Thrown {
    let is_bundle =
        thrown.classes.iter().any(|class| class.simple().starts_with("MultipleFailure"));
    thrown.suppressed.first().filter(|_| is_bundle).map_or(thrown, first_part)
}

impl<'a> Scene<'a> {
    pub fn new(
        version: &'a Version<'a>,
        subject: &'a Subject,
        result: &'a TestResult,
        thrown: &'a Thrown,
    ) -> Self {
        let thrown = first_part(thrown);
        let in_tests = |thrown: &'a Thrown| -> Vec<TestFrame<'a>> {
            let locate = |frame: &'a Frame| {
                Some(TestFrame { frame, unit: version.unit_of(&frame.class)?, line: frame.line? })
            };
            thrown.stack.iter().filter_map(locate).collect()
        };
        // JUnit reports an unexpected exception from outside the test, whose frames are then
        // only in the cause or in what the probes saw leave it.
        let witnesses = thrown.causes().chain(result.recording.escaped.iter().rev());
        let frames = witnesses.map(in_tests).find(|frames| !frames.is_empty()).unwrap_or_default();
        let (invocation, recording) = (result.invocation, &result.recording);
        Self {
            version,
            subject,
            invocation,
            thrown,
            recording,
            frames,
            events: RefCell::default(),
            fuel: Cell::new(FUEL),
        }
    }

    /// Pays for one step of an analysis of the source; false once there have been too many.
    pub fn burn_fuel(&self) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        self.has_fuel()
    }

    pub fn has_fuel(&self) -> bool {
        self.fuel.get() > 0
    }

    pub fn table(&self) -> &'a Table {
        self.version.lab.table()
    }

    pub fn writer(&self, beside: Node<'a>) -> Writer<'a> {
        self.version.writer(beside.unit)
    }

    /// The declaration of the test method, which may be inherited.
    pub fn test_method(&self) -> Option<Node<'a>> {
        self.version.test_method(&self.subject.id)
    }

    /// The latest exception that a test's own assertions did not raise.
    pub fn raised(&self) -> Option<&'a Thrown> {
        let is_report = |thrown: &Thrown| {
            let from_framework = thrown.stack.first().is_some_and(Frame::is_in_test_framework);
            let from_main =
                thrown.stack.first().is_some_and(|frame| self.version.lab.is_main(&frame.class));
            (thrown.is_assertion_failure() && !from_main)
                || (from_framework && (thrown.cause.is_some() || thrown.is_a(TESTNG_REPORT)))
        };
        // Truth makes the exception that an assertion looks at the cause of its failure.
        let only_examines = self.thrown.class_name().starts_with("com.google.common.truth.");
        self.thrown.causes().find(|thrown| !is_report(thrown)).filter(|_| !only_examines)
    }

    /// The exception that left the code in `within`, if one did.
    pub fn raised_in(&self, within: Node) -> Option<&'a Thrown> {
        let passes_through = |thrown: &&Thrown| {
            thrown.stack.iter().any(|frame| {
                let is_here = self
                    .version
                    .unit_of(&frame.class)
                    .is_some_and(|unit| unit.path == within.unit.path);
                is_here && frame.line.is_some_and(|line| within.lines().contains(&line))
            })
        };
        // The code may have caught an exception itself; the one that counts is named in the report.
        let report = self.thrown.message.as_ref().map(ToString::to_string).unwrap_or_default();
        let is_reported = |thrown: &&Thrown| {
            !thrown.is_assertion_failure() && report.contains(thrown.class_name())
        };
        let latest = self.recording.escaped.iter().rev().filter(is_reported);
        self.raised().or_else(|| latest.into_iter().find(passes_through))
    }

    /// Whether any line of the node ran.
    pub fn has_run(&self, node: Node) -> bool {
        self.recording.lines.iter().any(|(class, line)| {
            node.lines().contains(line)
                && self.version.file_of(class) == Some(node.unit.path.as_path())
        })
    }
}

impl<'a> TestFrame<'a> {
    /// The calls that this frame may be in the middle of.
    pub fn calls(self) -> Vec<Node<'a>> {
        let statements = self.unit.statements_on(self.line);
        let inside = self
            .unit
            .nodes()
            .filter(|node| node.is_call() && statements.iter().any(|s| s.holds(*node)));
        let (exact, near): (Vec<Node>, Vec<Node>) =
            inside.partition(|call| call_line(*call) == self.line);
        let mut calls = if exact.is_empty() { near } else { exact };
        calls.sort_by_key(|call| call.span().end);
        calls
    }

    pub fn assertions(self, table: &'a Table) -> Vec<Assertion<'a>> {
        self.calls().into_iter().filter_map(|call| table.assertion(call)).collect()
    }

    /// The innermost statement at this frame's line.
    pub fn statement(self) -> Option<Node<'a>> {
        let statements = self.unit.statements_on(self.line);
        let first = *statements.first()?;
        let in_lambda = self.frame.method.starts_with("lambda$");
        let fits =
            |node: &Node| node.ancestors().any(|outer| outer.is("LAMBDA_EXPRESSION")) == in_lambda;
        let is_simple = |node: &Node| {
            node.is("EXPRESSION_STATEMENT") || node.is("VARIABLE") || node.is("RETURN")
        };
        Some(statements.into_iter().filter(fits).find(is_simple).unwrap_or(first))
    }

    pub fn is_in(self, node: Node) -> bool {
        self.unit.path == node.unit.path && node.lines().contains(&self.line)
    }
}
