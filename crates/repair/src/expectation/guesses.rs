//! Expectations that are built by code of any shape: builders, helpers, loops, nested objects.
//! A literal that goes into one and shows where the values differ is changed; the run decides.

use std::cmp::Reverse;
use std::ops::Range;

use mendel_java::syntax::Node;
use mendel_java::value::{JavaString, Value};

use super::differences::{differences, replacements};
use super::formats::between_specifiers;
use super::rewrite::Rewriter;
use super::tables::MOST_GUESSES;
use crate::proposal::{Proposal, intent};

/// A large difference is not one literal's doing.
const MOST_DIFFERENCES: usize = 24;

/// How a literal shows in a difference, from the surest way to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    /// As a part of a text, of this length.
    Within(Reverse<usize>),
    /// A number of an object has moved, and this one is moved as far.
    Shifted(u64),
}

impl<'a> Rewriter<'a> {
    /// Edits of single literals behind `nodes`, which together have the value `old`.
    pub fn guesses(self, nodes: &[Node<'a>], old: &Value, new: &Value) -> Vec<Proposal> {
        let mut parts = differences(old, new);
        parts.truncate(MOST_DIFFERENCES);
        let mut edits: Vec<(Fit, Node, Value, Value)> = Vec::new();
        for literal in nodes.iter().flat_map(|node| self.literals_behind(*node)) {
            let Some(value) = literal.signed_literal() else { continue };
            // Which operand of a formula to change is for the solver to say.
            let is_operand = literal.parent().is_some_and(|outer| {
                literal.role().ends_with("Operand") && outer.type_name() != "java.lang.String"
            });
            if is_operand {
                continue;
            }
            let is_object = matches!(old, Value::Object(_));
            for (was, now) in &parts {
                // The recorded value tells how Java widened the literal.
                let own = if value.same_as(was) { was } else { &value };
                let fits = fits(&value, was, now, is_object).into_iter();
                edits.extend(fits.map(|(fit, now)| (fit, literal, own.clone(), now)));
            }
        }
        edits.sort_by_cached_key(|(fit, literal, ..)| {
            (*fit, Reverse(self.likeness_of_row(*literal)))
        });
        let mut found: Vec<Proposal> = Vec::new();
        for (_, literal, was, now) in edits {
            let Some(mut guess) = self.replaced(literal, &was, &now, intent::WHOLE) else {
                continue;
            };
            if found.iter().all(|known| known.patch != guess.patch) && !self.is_input(literal) {
                let makers = literal.ancestors().filter(|outer| outer.makes_its_own_class());
                guess.rebuilds.extend(makers.filter(|call| call.is_call()).filter_map(callee_name));
                found.push(guess.as_fallback());
            }
            if found.len() == MOST_GUESSES {
                break;
            }
        }
        found
    }

    /// The literals that ran, of those that may go into `node`; each with its sign.
    fn literals_behind(self, node: Node<'a>) -> Vec<Node<'a>> {
        let is_signed =
            |part: &Node| part.parent().is_some_and(|outer| outer.signed_literal().is_some());
        let has_run = |part: &Node| {
            // javac leaves no code on the line of a constant.
            part.statement().is_some_and(|it| it.is("VARIABLE") || self.scene.has_run(it))
        };
        let parts = self.behind(node).into_iter().flat_map(|(_, source, _)| source.descendants());
        parts
            .filter(|part| part.signed_literal().is_some() && !is_signed(part))
            .filter(has_run)
            .collect()
    }
}

/// What a call goes by in the log of calls.
pub fn callee_name(call: Node) -> Option<String> {
    let callee = call.symbol()?;
    let is_constructor = callee.name == "<init>";
    Some(
        if is_constructor { mendel_java::names::simple_name(&callee.class) } else { &callee.name }
            .into(),
    )
}

/// The values that a literal could take to turn the part `old` into `new`.
fn fits(literal: &Value, old: &Value, new: &Value, is_object: bool) -> Vec<(Fit, Value)> {
    if literal.same_as(old) {
        return vec![(Fit::Whole, new.clone())];
    }
    if let (Some(part), Some(old), Some(new)) =
        (literal.to_text(), old.as_string(), new.as_string())
    {
        let within = |span: Range<usize>| {
            let (before, after) = (&part.0[..span.start], &part.0[span.end..]);
            let texts = replacements(&part.0[span.clone()], &old.0, &new.0).into_iter();
            let values =
                texts.filter_map(|text| like(literal, JavaString([before, text, after].concat())));
            values.map(|value| (Fit::Within(Reverse(span.len())), value)).collect::<Vec<_>>()
        };
        return std::iter::once(0..part.0.len())
            .chain(between_specifiers(&part.0))
            .flat_map(within)
            .collect();
    }
    let shifted = || {
        let (given, was, now) = (literal.as_integer()?, old.as_integer()?, new.as_integer()?);
        let value = given.checked_add(now.checked_sub(was)?).filter(|value| *value >= 0)?;
        // A field may count from another origin, as a date's year and month do.
        let distance = given.abs_diff(was);
        let value = like(literal, value.to_string().as_str().into())?;
        (is_object && (distance == 1 || distance.is_multiple_of(100)))
            .then_some((Fit::Shifted(distance), value))
    };
    shifted().into_iter().collect()
}

/// The value of the literal's type that prints as `text`.
fn like(literal: &Value, text: JavaString) -> Option<Value> {
    let type_name = match literal {
        Value::String { .. } => "String",
        Value::Char { .. } => "char",
        Value::Boolean { .. } => "boolean",
        Value::Int { .. } => "int",
        Value::Long { .. } => "long",
        Value::Float { .. } => "float",
        Value::Double { .. } => "double",
        _ => return None,
    };
    Value::parse(type_name, &text)
}
