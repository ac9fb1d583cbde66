//! Turns a failed assertion into proposals, according to what its row of the table checks.

use mendel_java::assertions::{Assertion, Check};
use mendel_java::edit::Edit;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::flow::Nature;
use super::operands::Failed;
use super::rewrite::Rewriter;
use super::searches::for_searching_helper;
use super::substring::Anchor;
use crate::proposal::{Proposal, intent};
use crate::scene::{Halt, Scene};

/// Proposals for the innermost assertion on the failure's stack that yields any.
pub fn proposals<'a>(scene: &'a Scene<'a>) -> Result<Vec<Proposal>, Halt> {
    for (depth, frame) in scene.frames.iter().enumerate() {
        let mut found = Vec::new();
        for assertion in scene.failed_assertions(*frame) {
            found.extend(
                Failed { rewriter: Rewriter::new(scene, depth), assertion, outer: assertion }
                    .proposals()?,
            );
        }
        if !found.is_empty() && scene.has_fuel() {
            return Ok(found);
        }
    }
    for_searching_helper(scene)
}

impl<'a> Failed<'a> {
    fn proposals(self) -> Result<Vec<Proposal>, Halt> {
        let mut found = match self.assertion.check() {
            Check::Equals => self.equality()?,
            Check::True | Check::False | Check::Fail => self.condition()?,
            Check::Null | Check::Empty => self.with_value()?.into_iter().collect(),
            Check::Size => self.size()?,
            Check::Entry => self.entry()?,
            Check::Items | Check::ItemsInAnyOrder => self.items()?,
            Check::Contains => self.part_of_text(Anchor::Anywhere)?,
            Check::StartsWith => self.part_of_text(Anchor::Start)?,
            Check::EndsWith => self.part_of_text(Anchor::End)?,
            Check::InstanceOf => self.instance()?,
            Check::Matches | Check::AllOf => self.matchers()?,
            Check::Not => self.without_not().into_iter().collect(),
            Check::Condition | Check::Throws | Check::WillThrow => Vec::new(),
        };
        let reversed = self.reversed_order();
        let flipped =
            self.flipped().map(|it| if reversed.is_some() { it.as_fallback() } else { it });
        found.extend(reversed.into_iter().chain(flipped));
        Ok(found)
    }

    fn equality(self) -> Result<Vec<Proposal>, Halt> {
        let Some((node, old)) = self.expected()? else { return Ok(Vec::new()) };
        let is_fluent =
            self.outer.actual_position().is_none() || self.assertion.call != self.outer.call;
        let seen_as_expected = |actual: &Value| match (actual, &old) {
            (Value::Optional { value }, old)
                if is_fluent && !matches!(old, Value::Optional { .. }) =>
            {
                Some(value.as_deref().cloned().unwrap_or(Value::Null))
            }
            (Value::Object(_), Value::String { .. }) if is_fluent => {
                actual.to_text().map(|text| Value::String { text })
            }
            _ => Some(actual.clone()),
        };
        let new = match self.actual(seen_as_expected) {
            Ok(Some(new)) => new,
            Ok(None) => return Ok(Vec::new()),
            Err(Halt::Varies(why)) => {
                return self.alike_in_every_run(node)?.ok_or(Halt::Varies(why));
            }
            Err(error) => return Err(error),
        };
        if self.compares_two_inputs() {
            return Ok(Vec::new());
        }
        let rewriter = self.rewriter.with_tolerance(self.tolerance()?);
        let mut found = Vec::new();
        if new == Value::Null && self.rewriter.constant(node).is_some() && !node.is_name() {
            found.extend(self.without_value("expects no value"));
        }
        for proposal in rewriter.expectation(node, &old, &new) {
            if !self.edits_an_input_file(&proposal)? {
                found.push(proposal);
            }
        }
        if self.rewriter.nature(node) != Nature::FromCode {
            found.extend(self.by_accessors(node, &old, &new));
        }
        found.sort_by(|a, b| b.intent.total_cmp(&a.intent));
        Ok(found)
    }

    /// Both sides may hold something that varies, such as the time or an identity hash. An edit
    /// that every run asks for does not depend on it. `None` if there is no such edit.
    fn alike_in_every_run(self, node: Node<'a>) -> Result<Option<Vec<Proposal>>, Halt> {
        let edits = |(old, new): &(Value, Value)| self.rewriter.expectation(node, old, new);
        let mut runs = self.sides_of_each_run()?.iter().map(edits).collect::<Vec<_>>();
        let mut common = runs.pop().unwrap_or_default();
        common.retain(|found| {
            let is_among = |run: &Vec<Proposal>| run.iter().any(|it| it.patch == found.patch);
            found.intent == intent::WHOLE && runs.iter().all(is_among)
        });
        // The values stay out of the summary, so that the report is the same each time.
        let summary = || "expects another text around the part that varies".to_string();
        let common = common.into_iter().map(|found| Proposal { summary: summary(), ..found });
        Ok(Some(common.collect::<Vec<_>>()).filter(|all| !all.is_empty()))
    }

    fn size(self) -> Result<Vec<Proposal>, Halt> {
        let size =
            self.actual(|actual| Some(Value::Int { value: actual.size()?.try_into().ok()? }))?;
        let (Some((node, old)), Some(new)) = (self.expected()?, size) else {
            return Ok(Vec::new());
        };
        Ok(self.rewriter.expectation(node, &old, &new))
    }

    fn items(self) -> Result<Vec<Proposal>, Halt> {
        let Some(new) = self.actual(|actual| Some(actual.clone()))? else { return Ok(Vec::new()) };
        if new.size() == Some(0) {
            return Ok(self.without_value("expects no items").into_iter().collect());
        }
        let nodes = self.assertion.expected_items();
        let recorded = self
            .scene()
            .execution(self.assertion.call)?
            .and_then(|mut event| event.arguments.pop());
        let old = recorded.as_ref().and_then(Value::items).unwrap_or_default();
        if let ([array], Some(old)) = (nodes.as_slice(), &recorded)
            && array.type_name().ends_with(']')
        {
            return Ok(self.rewriter.expectation(*array, old, &new));
        }
        let in_order = self.assertion.check() == Check::Items;
        let edited = self.rewriter.listed(&nodes, old, &new, in_order);
        let guesses = recorded.iter().flat_map(|old| self.rewriter.guesses(&nodes, old, &new));
        let found = edited.into_iter().chain(guesses);
        Ok(found.map(|found| found.described(format!("expects {}", new.brief()))).collect())
    }

    fn part_of_text(self, anchor: Anchor) -> Result<Vec<Proposal>, Halt> {
        let Some((node, old)) = self.expected()? else { return Ok(Vec::new()) };
        let new = self.actual(|actual| match actual {
            Value::Optional { value } => value.as_deref().cloned(),
            _ => anchor.counterpart(&old, actual),
        })?;
        Ok(new.map(|new| self.rewriter.substring(node, &old, &new)).unwrap_or_default())
    }

    /// The value that the map now has for the key, which is the argument before the expected one.
    fn entry(self) -> Result<Vec<Proposal>, Halt> {
        let position = self.assertion.expected_position().and_then(|at| at.checked_sub(1));
        let key = self
            .scene()
            .execution(self.assertion.call)?
            .and_then(|event| event.arguments.get(position?).cloned());
        let new = self.actual(|actual| {
            let Value::Map { entries, .. } = actual else { return None };
            entries
                .iter()
                .find(|(other, _)| key.as_ref().is_some_and(|key| key.same_as(other)))
                .map(|(_, value)| value.clone())
        })?;
        let (Some((node, old)), Some(new)) = (self.expected()?, new) else { return Ok(Vec::new()) };
        Ok(self.rewriter.expectation(node, &old, &new))
    }

    fn instance(self) -> Result<Vec<Proposal>, Halt> {
        let class = self.actual(|actual| Some(Value::Class { class: actual.exact_class()? }))?;
        let (Some((node, old)), Some(new)) = (self.expected()?, class) else {
            return Ok(Vec::new());
        };
        Ok(self.rewriter.expectation(node, &old, &new))
    }

    fn matchers(self) -> Result<Vec<Proposal>, Halt> {
        let mut found = Vec::new();
        for matcher in self.assertion.expected_items() {
            if let Some(assertion) = self.scene().table().assertion(matcher.bare()) {
                found.extend(Self { assertion, ..self }.proposals()?);
            }
        }
        Ok(found)
    }

    /// `not(x)` becomes `x`; the `is` is needed where `x` is a plain value.
    fn without_not(self) -> Option<Proposal> {
        let call = self.assertion.call;
        let writer = self.scene().writer(call);
        let inner = self.assertion.expected()?;
        let edit = match inner.type_name().starts_with("org.hamcrest.") {
            true => Edit::replace(call.span(), inner.text()),
            false => writer.rename_call(call, "is"),
        };
        Some(
            Proposal::new(writer.patch([edit])?, intent::LOOSENED)
                .described("expects the opposite"),
        )
    }

    /// `assertNull(x)` becomes `assertEquals(3, x)`, and `isEmpty()` names the items.
    fn with_value(self) -> Result<Option<Proposal>, Halt> {
        let Some(new) = self.actual(|actual| Some(actual.clone()))? else { return Ok(None) };
        let call = self.assertion.call;
        let writer = self.scene().writer(call);
        let write = || {
            let method = self.assertion.rule.with_value.as_deref()?;
            let (method, values) = match (self.assertion.check(), &new) {
                (Check::Empty, Value::Optional { value }) => ("hasValue", vec![value.as_deref()?]),
                (Check::Empty, Value::String { .. } | Value::Map { .. }) => {
                    ("isEqualTo", vec![&new])
                }
                (Check::Empty, _) => (method, new.items()?.iter().collect()),
                _ => (method, vec![&new]),
            };
            let text = values
                .into_iter()
                .map(|value| writer.value(value))
                .collect::<Option<Vec<_>>>()?
                .join(", ");
            let argument = match self.assertion.actual_position() {
                Some(_) => Edit::insert(self.assertion.actual()?.span().start, text + ", "),
                None => Edit::insert(call.span().end - 1, text),
            };
            writer.patch([writer.rename_call(call, method), argument])
        };
        Ok(write().map(|patch| {
            Proposal::new(patch, intent::RESHAPED).described(format!("expects {}", new.brief()))
        }))
    }

    /// `assertEquals("a", x)` becomes `assertNull(x)`, and `containsExactly("a")` `isEmpty()`.
    fn without_value(self, summary: &str) -> Option<Proposal> {
        let call = self.assertion.call;
        let method = self.assertion.rule.without_value.as_deref().filter(|_| !self.is_swapped())?;
        let start = self.assertion.expected()?.span().start;
        let end = match self.assertion.actual_position() {
            Some(_) => self.assertion.actual()?.span().start,
            None => call.span().end - 1,
        };
        let writer = self.scene().writer(call);
        let patch = writer
            .patch([writer.rename_call(call, method), Edit::delete(start..end.max(start))])?;
        Some(Proposal::new(patch, intent::WHOLE).described(summary))
    }
}

/// `thrown.expectMessage("…")` is checked only after the test, so it is on no stack.
pub fn for_expected_message<'a>(
    scene: &'a Scene<'a>,
    rule: Node<'a>,
    raised: &mendel_java::recording::Thrown,
) -> Vec<Proposal> {
    let rewriter = Rewriter::new(scene, 0);
    let calls = rule
        .member()
        .into_iter()
        .flat_map(Node::descendants)
        .filter_map(|call| scene.table().assertion(call));
    let change = |assertion: Assertion<'a>| {
        let (node, message) =
            (assertion.expected()?, Value::String { text: raised.message.clone()? });
        let old = rewriter.constant(node)?;
        Some(rewriter.substring(node, &old, &Anchor::Anywhere.counterpart(&old, &message)?))
    };
    calls.filter(|assertion| assertion.rule.of_message).filter_map(change).flatten().collect()
}

/// An expected class that reaches the assertion through a variable.
pub fn for_class<'a>(scene: &'a Scene<'a>, variable: Node<'a>, new: &Value) -> Vec<Proposal> {
    let rewriter = Rewriter::new(scene, 0);
    let named = rewriter
        .sources(variable)
        .into_iter()
        .find_map(|(rewriter, source)| rewriter.constant(source));
    named.map(|old| rewriter.expectation(variable, &old, new)).unwrap_or_default()
}

/// The code that defines the expected side of the failed assertions.
pub fn definitions_behind<'a>(scene: &'a Scene<'a>) -> Vec<Node<'a>> {
    let frames = scene.frames.iter().enumerate();
    let assertions = frames.flat_map(|(depth, frame)| {
        scene.failed_assertions(*frame).into_iter().map(move |found| (depth, found))
    });
    let behind = |(depth, found): (usize, Assertion<'a>)| {
        let rewriter = Rewriter::new(scene, depth);
        let side = if rewriter.is_swapped(found) { found.actual() } else { found.expected() };
        side.map(|side| rewriter.slice(side)).unwrap_or_default()
    };
    assertions.flat_map(behind).collect()
}
