//! The two sides of a failed assertion, as the run recorded them.

use super::flow::Nature;
use super::rewrite::Rewriter;
use crate::proposal::Proposal;
use crate::scene::{Halt, Scene};
use mendel_java::assertions::Assertion;
use mendel_java::edit::Edit;
use mendel_java::patch::Patch;
use mendel_java::recording::Event;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

/// A check that did not hold.
#[derive(Clone, Copy)]
pub(super) struct Failed<'a> {
    pub rewriter: Rewriter<'a>,
    pub assertion: Assertion<'a>,
    /// The call that was given the actual value: for a matcher, its `assertThat`.
    pub outer: Assertion<'a>,
}

impl<'a> Failed<'a> {
    pub fn scene(self) -> &'a Scene<'a> {
        self.rewriter.scene
    }

    /// Whether the test passed its arguments the wrong way round, as many do.
    pub fn is_swapped(self) -> bool {
        self.rewriter.is_swapped(self.assertion)
    }

    /// Some aspect of the actual value, which must be the same in every run.
    pub fn actual(self, aspect: impl Fn(&Value) -> Option<Value>) -> Result<Option<Value>, Halt> {
        let (scene, outer) = (self.scene(), self.outer);
        let position =
            if self.is_swapped() { outer.expected_position() } else { outer.actual_position() };
        let of_message = self.assertion.rule.of_message;
        let whole = |event: &Event| match position {
            Some(position) => event.arguments.get(position).cloned(),
            None => event.receiver.as_ref()?.part("actual").cloned(),
        };
        let read =
            |value: Value| aspect(if of_message { value.part("getMessage")? } else { &value });
        if let Some(value) = scene.read(outer.call, |event| read(whole(event)?))? {
            return Ok(Some(value));
        }
        // A project's own fluent class keeps its subject where only it knows.
        let opening = outer.subject_call().filter(|_| position.is_none() && !of_message);
        opening.map_or(Ok(None), |call| scene.read(call, |event| aspect(event.arguments.first()?)))
    }

    /// The expected and the actual text in each run, if one call is given both.
    pub fn sides_of_each_run(self) -> Result<Vec<(Value, Value)>, Halt> {
        let found = self.assertion;
        let sides = |event: &Event| {
            let expected = event.arguments.get(found.expected_position()?)?;
            let actual = match found.actual_position() {
                Some(position) => event.arguments.get(position)?,
                None => event.receiver.as_ref()?.part("actual")?,
            };
            let (old, new) =
                if self.is_swapped() { (actual, expected) } else { (expected, actual) };
            old.as_string().and(new.as_string()).map(|_| (old.clone(), new.clone()))
        };
        let runs = self.scene().executions(found.call)?;
        Ok(runs.iter().map(sides).collect::<Option<_>>().unwrap_or_default())
    }

    /// The expected side, as written and as it was when the test ran.
    pub fn expected(self) -> Result<Option<(Node<'a>, Value)>, Halt> {
        let found = self.assertion;
        let position =
            if self.is_swapped() { found.actual_position() } else { found.expected_position() };
        let Some((position, node)) =
            position.and_then(|at| Some((at, *found.call.arguments().get(at)?)))
        else {
            return Ok(None);
        };
        let event = self.scene().execution(found.call)?;
        let value = event.and_then(|event| event.arguments.get(position).cloned());
        // A check for several substrings that was given just one.
        let value = value.map(|value| match value.items() {
            Some([only])
                if found.call.symbol().is_some_and(|s| s.is_varargs)
                    && !node.type_name().ends_with(']') =>
            {
                only.clone()
            }
            _ => value,
        });
        Ok(value.map(|value| (node, value)))
    }

    pub fn tolerance(self) -> Result<f64, Halt> {
        let call = self.assertion.call;
        let within = call.chain().find(|call| call.name() == "isWithin").map(|call| (call, 0));
        let Some((call, position)) =
            self.assertion.tolerance_position().map(|at| (call, at)).or(within)
        else {
            return Ok(0.0);
        };
        let given = call.arguments().get(position).copied();
        // AssertJ wraps it, in `within(0.1)` or `offset(0.1)`.
        let wrapped =
            given.filter(|node| matches!(node.name(), "within" | "offset")).map(|node| (node, 0));
        let (call, position) = wrapped.unwrap_or((call, position));
        let event = if given.is_some() { self.scene().execution(call)? } else { None };
        Ok(event.and_then(|event| event.arguments.get(position)?.as_float()).unwrap_or_default())
    }

    /// Whether both sides are made in one way, as in a test of `equals` itself.
    pub fn compares_two_inputs(self) -> bool {
        let maker = |side: Option<Node<'a>>| match self.rewriter.sources(side?).as_slice() {
            [(rewriter, source)]
                if source.is_call() && rewriter.nature(*source) == Nature::Written =>
            {
                Some(*source)
            }
            _ => None,
        };
        let makers = maker(self.assertion.expected()).zip(maker(self.outer.actual()));
        makers.is_some_and(|(expected, actual)| {
            expected.same_symbol(actual) || (expected.is("NEW_CLASS") && actual.is("NEW_CLASS"))
        })
    }

    /// Whether the proposal rewrites a golden file that the code under test reads as well.
    /// It does if the actual value changes when the file holds something else.
    pub fn edits_an_input_file(self, proposal: &Proposal) -> Result<bool, Halt> {
        let Some((path, edit)) =
            proposal.patch.edits().next().filter(|_| proposal.rewrites_golden_file)
        else {
            return Ok(false);
        };
        let call = self
            .outer
            .subject_call()
            .filter(|_| self.outer.actual_position().is_none())
            .unwrap_or(self.outer.call);
        let position = if self.is_swapped() {
            self.outer.expected_position()
        } else {
            self.outer.actual_position()
        };
        let actual = |event: Event| event.arguments.get(position.unwrap_or_default()).cloned();
        let disturbed = Patch::of(
            path,
            [Edit::replace(edit.span.clone(), format!("{}Mendel\n", edit.text.repeat(2)))],
        )?;
        let with_other_text = self.scene().execution_with(&disturbed, call)?.and_then(actual);
        Ok(with_other_text.is_some()
            && with_other_text != self.scene().execution(call)?.and_then(actual))
    }
}
