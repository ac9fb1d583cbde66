//! Checks of a condition that compares with a value, such as `assertTrue(size() == 3)`.

use mendel_java::assertions::Check;
use mendel_java::edit::Edit;
use mendel_java::recording::Event;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::flow::Nature;
use super::operands::Failed;
use super::substring::Anchor;
use crate::proposal::{Proposal, intent};
use crate::scene::Halt;

impl<'a> Failed<'a> {
    /// Proposals that make the checked condition hold by changing a value in it.
    pub fn condition(self) -> Result<Vec<Proposal>, Halt> {
        let Some((node, wanted)) = self.checked_condition() else { return Ok(Vec::new()) };
        let is_equality = (node.is("EQUAL_TO") && wanted) || (node.is("NOT_EQUAL_TO") && !wanted);
        match (node.child("leftOperand"), node.child("rightOperand")) {
            (Some(left), Some(right)) if is_equality => {
                self.compared(node, [left, right], |event, side| {
                    // A comparison with zero or null has one operand in bytecode.
                    event.arguments.get(side).or(event.arguments.first()).cloned()
                })
            }
            _ if node.is("INSTANCE_OF") && wanted => self.type_test(node),
            _ if node.is("METHOD_INVOCATION") && wanted => self.predicate(node),
            _ => Ok(Vec::new()),
        }
    }

    /// The condition without its negations, and the value that the test wants it to have.
    pub fn checked_condition(self) -> Option<(Node<'a>, bool)> {
        let (mut node, mut wanted) = match self.assertion.check() {
            Check::True | Check::False => {
                (self.outer.actual()?, self.assertion.check() == Check::True)
            }
            Check::Fail => {
                let statement = self.assertion.call.statement()?;
                let branch =
                    statement.ancestors().take(2).find(|node| node.role() == "thenStatement")?;
                (branch.parent()?.child("condition")?, false)
            }
            _ => return None,
        };
        loop {
            node = match self.rewriter.sources(node).as_slice() {
                [(_, source)] if source.member() == node.member() => *source,
                _ => node.bare(),
            };
            // A variable may be defined as the negation of itself.
            match node.child("expression").filter(|_| node.is("LOGICAL_COMPLEMENT")) {
                Some(negated) if negated.bare().is_variable() => {
                    return Some((negated.bare(), !wanted));
                }
                Some(negated) => (node, wanted) = (negated, !wanted),
                None => return Some((node, wanted)),
            }
        }
    }

    fn predicate(self, call: Node<'a>) -> Result<Vec<Proposal>, Halt> {
        let anchor = match (call.name(), call.arguments().as_slice(), call.receiver()) {
            ("equals" | "deepEquals", &[left, right], _) => {
                return self.compared(call, [left, right], |event, side| {
                    event.arguments.get(side).cloned()
                });
            }
            ("equals" | "equalsIgnoreCase" | "contentEquals", &[right], Some(left)) => {
                return self.compared(call, [left, right], |event, side| match side {
                    0 => event.receiver.clone(),
                    _ => event.arguments.first().cloned(),
                });
            }
            ("contains", [_], _) => Anchor::Anywhere,
            ("startsWith", [_], _) => Anchor::Start,
            ("endsWith", [_], _) => Anchor::End,
            _ => return Ok(Vec::new()),
        };
        let Some(old) = self.scene().execution(call)?.and_then(|mut event| event.arguments.pop())
        else {
            return Ok(Vec::new());
        };
        let new =
            self.scene().read(call, |event| anchor.counterpart(&old, event.receiver.as_ref()?))?;
        Ok(new
            .map(|new| self.rewriter.substring(call.arguments()[0], &old, &new))
            .unwrap_or_default())
    }

    /// Changes whichever of two sides the test wrote down to the value of the other.
    fn compared(
        self,
        node: Node<'a>,
        sides: [Node<'a>; 2],
        value: impl Fn(&Event, usize) -> Option<Value>,
    ) -> Result<Vec<Proposal>, Halt> {
        let written =
            [1, 0].into_iter().find(|&side| self.rewriter.nature(sides[side]) == Nature::Written);
        let Some(side) = written else { return Ok(Vec::new()) };
        let recorded = self.scene().execution(node)?.and_then(|event| value(&event, side));
        let old = self.rewriter.constant(sides[side]).or(recorded);
        let (Some(old), Some(new)) =
            (old, self.scene().read(node, |event| value(event, 1 - side))?)
        else {
            return Ok(Vec::new());
        };
        // `==` on objects asks for identity, which no literal can give.
        let is_comparable = node.is_call()
            || new.as_float().is_some()
            || matches!(new, Value::Enum { .. } | Value::Char { .. });
        Ok(if is_comparable {
            self.rewriter.expectation(sides[side], &old, &new)
        } else {
            Vec::new()
        })
    }

    /// `x.get() instanceof A` names the class that the call now returns.
    fn type_test(self, test: Node<'a>) -> Result<Vec<Proposal>, Halt> {
        let (Some(call), Some(named)) =
            (test.child("expression").filter(|node| node.is_call()), test.child("type"))
        else {
            return Ok(Vec::new());
        };
        let new = self.scene().read(call, |event| {
            Some(Value::Class { class: event.result.as_ref()?.exact_class()? })
        })?;
        let Some(Value::Class { class }) = new else { return Ok(Vec::new()) };
        if named.symbol().is_some_and(|old| old.supertypes.contains(&class.binary)) {
            return Ok(Vec::new());
        }
        let writer = self.scene().writer(test);
        let patch =
            writer.class(&class).and_then(|name| writer.patch([Edit::replace(named.span(), name)]));
        let summary = format!("expects {} instead of {}", class.simple(), named.text());
        Ok(patch
            .map(|patch| Proposal::new(patch, intent::RESHAPED).described(summary))
            .into_iter()
            .collect())
    }
}
