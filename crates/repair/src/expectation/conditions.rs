//! Checks of a condition. If it compares with a value, the value is changed; else it is flipped.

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

const NOTHING_LEFT: &str = "the opposite check no longer says what the value is";

/// Each comparison by its kind of node, with its operator and the opposite one.
const COMPARISONS: [(&str, &str, &str); 6] = [
    ("EQUAL_TO", "==", "!="),
    ("NOT_EQUAL_TO", "!=", "=="),
    ("LESS_THAN", "<", ">="),
    ("LESS_THAN_EQUAL", "<=", ">"),
    ("GREATER_THAN", ">", "<="),
    ("GREATER_THAN_EQUAL", ">=", "<"),
];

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
    fn checked_condition(self) -> Option<(Node<'a>, bool)> {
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
        while node.bare().is("LOGICAL_COMPLEMENT") {
            (node, wanted) = (node.bare().child("expression")?, !wanted);
        }
        Some((node.bare(), wanted))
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
            .map(|new| self.rewriter.expectation(call.arguments()[0], &old, &new))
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
        let writer = self.scene().writer(test);
        let patch =
            writer.class(&class).and_then(|name| writer.patch([Edit::replace(named.span(), name)]));
        let summary = format!("expects {} instead of {}", class.simple(), named.text());
        Ok(patch
            .map(|patch| Proposal::new(patch, intent::RESHAPED).described(summary))
            .into_iter()
            .collect())
    }

    /// The opposite check: another operator if the condition is an ordering, else another method.
    pub fn flipped(self) -> Result<Option<Proposal>, Halt> {
        let Some(opposite) = &self.assertion.rule.opposite else { return Ok(None) };
        let call = self.assertion.call;
        let writer = self.scene().writer(call);
        let condition = self.checked_condition();
        let negation = self
            .outer
            .actual()
            .map(Node::bare)
            .filter(|node| condition.is_some() && node.is("LOGICAL_COMPLEMENT"));
        let edit = condition.and_then(|(node, _)| flipped_operator(node)).or_else(|| {
            negation.map(|node| Edit::delete(node.span().start..node.span().start + 1))
        });
        let edit = edit.unwrap_or_else(|| writer.rename_call(call, opposite));
        let Some(patch) = writer.patch([edit]) else { return Ok(None) };
        let proposal = Proposal::new(patch, intent::LOOSENED).described("expects the opposite");
        Ok(Some(if self.pins_a_value(condition) {
            proposal.needing_choice(NOTHING_LEFT).as_fallback()
        } else {
            proposal
        }))
    }

    /// Whether the check says what a value is, which "it is something else" would give up.
    fn pins_a_value(self, condition: Option<(Node, bool)>) -> bool {
        let on_text =
            |node: Option<Node>| node.is_some_and(|node| node.type_name() == "java.lang.String");
        match (self.assertion.check(), condition) {
            (Check::Null | Check::Empty | Check::Equals, _) => true,
            (Check::Contains, _) => on_text(self.outer.actual()),
            (_, Some((node, wanted))) => {
                let has_constant =
                    node.children().any(|part| self.rewriter.constant(part).is_some());
                match node.kind() {
                    "EQUAL_TO" | "NOT_EQUAL_TO" => node.is("EQUAL_TO") == wanted,
                    "CONDITIONAL_AND" | "INSTANCE_OF" => wanted,
                    "CONDITIONAL_OR" => !wanted,
                    "METHOD_INVOCATION" if wanted => {
                        (on_text(node.receiver()) && node.child("arguments").is_some())
                            || (node.name() == "equals" && has_constant)
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }
}

fn flipped_operator(comparison: Node) -> Option<Edit> {
    let (_, operator, opposite) = COMPARISONS.iter().find(|(kind, ..)| comparison.is(kind))?;
    let gap =
        comparison.child("leftOperand")?.span().end..comparison.child("rightOperand")?.span().start;
    let start = gap.start + comparison.unit.text[gap].find(operator)?;
    Some(Edit::replace(start..start + operator.len(), *opposite))
}
