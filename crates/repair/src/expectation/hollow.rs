//! Edits of one literal or operand that get a test to pass, but leave little of what it checked.

use mendel_java::assertions::Table;
use mendel_java::edit::Edit;
use mendel_java::lexer::{self, TokenKind};
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::flips::{is_comparison, is_plain_answer};
use crate::lab::Version;
use crate::proposal::{Proposal, intent};

const NOTHING_LEFT: &str = "the check no longer says what the value is";
const NO_EFFECT: &str = "a step of the formula no longer does anything";
const PASTED: &str = "a value is pasted over a variable of the formula";

/// The proposal as a last resort for the user to choose, if it is such an edit.
pub fn doubting_hollow_edits(version: &Version, proposal: Proposal) -> Proposal {
    let doubt = proposal.patch.edits().find_map(|(path, edit)| {
        let node = version.unit(path)?.node_at(edit.span.start)?;
        doubt(version.lab.table(), node, edit)
    });
    match doubt.filter(|_| proposal.choice.is_none()) {
        Some(why) => {
            let intent = proposal.intent.min(intent::REPLACED);
            Proposal { intent, ..proposal.needing_choice(why).as_fallback() }
        }
        None => proposal,
    }
}

fn doubt<'a>(table: &'a Table, node: Node<'a>, edit: &Edit) -> Option<&'static str> {
    let parent = node.parent().filter(|_| node.span() == edit.span)?;
    let is_text = matches!(&lexer::tokens(&edit.text)[..], [only] if only.kind == TokenKind::Text);
    let is_search = |it: Node| it.calls_jdk() && it.name().to_lowercase().ends_with("indexof");
    let is_twin = |other: &Node| *other != node && other.text() == edit.text;
    if is_verdict(table, node) || (edit.text == "-1" && judged(table, node).is_some_and(is_search))
    {
        Some(NOTHING_LEFT)
    } else if parent.calls_jdk() && parent.name().starts_with("replace") {
        parent.arguments().iter().any(is_twin).then_some(NO_EFFECT)
    } else {
        (node.is_variable() && parent.is("PLUS") && is_text).then_some(PASTED)
    }
}

/// Whether the literal only says that a comparison inside the check came out equal, as the 0 of
/// `assertEquals(0, a.compareTo(b))` does. The expectation is then one of that comparison's sides.
pub fn is_verdict<'a>(table: &'a Table, literal: Node<'a>) -> bool {
    let Some((value, judged)) = literal.literal().zip(judged(table, literal)) else { return false };
    match value {
        Value::Boolean { value } => {
            (judged.is("EQUAL_TO") || judged.is("NOT_EQUAL_TO") || judged.calls_jdk())
                && !is_plain_answer(judged, *value)
        }
        _ => value.as_float() == Some(0.0) && (judged.is("MINUS") || is_comparison(judged)),
    }
}

/// What the literal is compared with, by `==` or by an assertion.
fn judged<'a>(table: &'a Table, literal: Node<'a>) -> Option<Node<'a>> {
    let parent = literal.parent()?;
    let sides = match parent.kind() {
        "EQUAL_TO" | "NOT_EQUAL_TO" => [parent.child("leftOperand"), parent.child("rightOperand")],
        _ => table.assertion(parent).map(|it| [it.expected(), it.actual()])?,
    };
    let other = sides.into_iter().flatten().find(|side| *side != literal);
    other.filter(|_| sides.contains(&Some(literal))).map(Node::bare)
}
