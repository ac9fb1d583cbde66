//! Turns a check into its opposite. That suits a yes-or-no answer of the code; a check that
//! pinned a value down says next to nothing afterwards, so it is left to the user.

use mendel_java::assertions::Check;
use mendel_java::edit::Edit;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::operands::Failed;
use crate::proposal::{Proposal, intent};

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
    /// `a.compareTo(b) > 0` as `< 0`, which unlike `<= 0` still tells the two apart.
    pub fn reversed_order(self) -> Option<Proposal> {
        let (condition, wanted) = self.checked_condition()?;
        let is_strict = condition.is("LESS_THAN") || condition.is("GREATER_THAN");
        let left = condition.child("leftOperand").map(Node::bare);
        if !(wanted && is_strict && left.is_some_and(is_comparison)) {
            return None;
        }
        let loose = flipped_operator(condition)?;
        let edit = Edit::replace(loose.span, loose.text.trim_end_matches('='));
        let patch = self.scene().writer(self.assertion.call).patch([edit])?;
        Some(Proposal::new(patch, intent::LOOSENED).described("expects the opposite order"))
    }

    /// Another operator if the assertion holds a comparison, and else another method.
    pub fn flipped(self) -> Option<Proposal> {
        let opposite = self.assertion.rule.opposite.as_ref()?;
        let call = self.assertion.call;
        let condition = self.checked_condition();
        let behind =
            self.outer.actual().map(|actual| self.rewriter.slice(actual)).unwrap_or_default();
        // A test that was too slow is not to demand slowness.
        let mut names = behind.iter().flat_map(|node| node.descendants()).map(Node::name);
        if names.any(|name| matches!(name, "nanoTime" | "currentTimeMillis")) {
            return None;
        }
        let writer = self.scene().writer(call);
        let given = self.outer.actual().map(Node::bare).filter(|_| condition.is_some());
        let without_negation = |node: Node| {
            node.is("LOGICAL_COMPLEMENT")
                .then(|| Edit::delete(node.span().start..node.span().start + 1))
        };
        let edit = given.and_then(|node| flipped_operator(node).or_else(|| without_negation(node)));
        let patch = writer.patch([edit.unwrap_or_else(|| writer.rename_call(call, opposite))])?;
        let proposal = Proposal::new(patch, intent::LOOSENED).described("expects the opposite");
        let says_as_much = match condition {
            Some((node, wanted)) => is_plain_answer(node, wanted),
            None => {
                self.assertion.check() == Check::Condition
                    && call.name() != "containsKey"
                    && behind.iter().all(|node| !has_arithmetic(*node))
            }
        };
        Some(if says_as_much {
            proposal
        } else {
            proposal.needing_choice(NOTHING_LEFT).as_fallback()
        })
    }
}

/// Whether the condition says as much when it is turned from `wanted` to the opposite.
pub fn is_plain_answer(condition: Node, wanted: bool) -> bool {
    match condition.kind() {
        "EQUAL_TO" | "NOT_EQUAL_TO" => condition.is("EQUAL_TO") != wanted,
        "METHOD_INVOCATION" if wanted => {
            let is_bare = condition.child("arguments").is_none() && !has_arithmetic(condition);
            is_bare || (!condition.calls_jdk() && condition.name() != "equals")
        }
        "METHOD_INVOCATION" | "IDENTIFIER" | "MEMBER_SELECT" | "ARRAY_ACCESS" => true,
        "INSTANCE_OF" | "CONDITIONAL_AND" => !wanted,
        "CONDITIONAL_OR" => false,
        _ => {
            flipped_operator(condition).is_some()
                && !has_arithmetic(condition)
                && !checks_a_sign(condition)
        }
    }
}

/// A difference that is compared with a bound is an equality within a tolerance.
fn has_arithmetic(node: Node) -> bool {
    let subtracts = |name: &str| matches!(name, "abs" | "subtract") || name.starts_with("minus");
    node.descendants()
        .any(|part| matches!(part.kind(), "MINUS" | "DIVIDE") || subtracts(part.name()))
}

/// `balance() >= 0` is a rule that any result must keep, where `a.compareTo(b) > 0` is an answer.
fn checks_a_sign(comparison: Node) -> bool {
    let sides = ["leftOperand", "rightOperand"].map(|role| comparison.child(role).map(Node::bare));
    let is_zero = |side: &Node| side.literal().and_then(Value::as_float) == Some(0.0);
    sides.iter().flatten().any(is_zero) && !sides.into_iter().flatten().any(is_comparison)
}

pub fn is_comparison(node: Node) -> bool {
    node.is_call() && matches!(node.name(), "compare" | "compareTo" | "compareToIgnoreCase")
}

fn flipped_operator(comparison: Node) -> Option<Edit> {
    let (_, operator, opposite) = COMPARISONS.iter().find(|(kind, ..)| comparison.is(kind))?;
    let gap =
        comparison.child("leftOperand")?.span().end..comparison.child("rightOperand")?.span().start;
    let start = gap.start + comparison.unit.text[gap].find(operator)?;
    Some(Edit::replace(start..start + operator.len(), *opposite))
}
