//! The places where the items of a collection are written, and the edits that add or remove
//! some. Whatever stands between the items that stay is left alone.

use std::ops::Range;

use mendel_java::edit::Edit;
use mendel_java::layout::{new_line_like, whole_lines};
use mendel_java::lexer::{self, TokenKind};
use mendel_java::syntax::Node;
use mendel_java::value::Value;
use mendel_java::writer::Writer;

/// Where one item, or one entry of a map, is written: an expression or a whole statement.
#[derive(Clone)]
pub struct Slot<'a> {
    pub span: Range<usize>,
    pub key: Option<Node<'a>>,
    pub value: Node<'a>,
}

impl<'a> Slot<'a> {
    pub fn of(value: Node<'a>) -> Self {
        Self { span: value.span(), key: None, value }
    }

    pub fn of_call(span: Range<usize>, call: Node<'a>) -> Option<Self> {
        match *call.arguments().as_slice() {
            [value] => Some(Self { span, key: None, value }),
            [key, value] => Some(Self { span, key: Some(key), value }),
            _ => None,
        }
    }

    /// This slot's text with another key and value.
    pub fn written_for(
        &self,
        writer: &Writer,
        key: Option<&Value>,
        value: &Value,
    ) -> Option<String> {
        let source = &self.value.unit.text;
        let mut text = String::new();
        let mut at = self.span.start;
        for (node, value) in self.key.zip(key).into_iter().chain([(self.value, value)]) {
            text = text + &source[at..node.span().start] + &writer.value_like(value, node, None)?;
            at = node.span().end;
        }
        Some(text + &source[at..self.span.end])
    }
}

/// Puts `added` in the place of the slots in `removed`, a run that may be empty.
pub fn splice(slots: &[Slot], removed: Range<usize>, added: &[String]) -> Vec<Edit> {
    if removed.is_empty() && added.is_empty() {
        return Vec::new();
    }
    let text: &str = &slots[0].value.unit.text;
    let (previous, next) =
        (removed.start.checked_sub(1).map(|at| &slots[at]), slots.get(removed.end));
    let gone = &slots[removed];
    let separator = separator(slots);
    let before_next: String = added.iter().map(|item| format!("{item}{separator}")).collect();
    let after_previous: String = added.iter().map(|item| format!("{separator}{item}")).collect();
    if is_statement(&slots[0]) {
        let insertion = match (gone.first().or(next), previous) {
            _ if added.is_empty() => None,
            (_, Some(previous)) => Some(Edit::insert(previous.span.end, after_previous)),
            (Some(first), None) => {
                return splice_first_statements(text, first, gone, added, &separator);
            }
            (None, None) => None,
        };
        return gone
            .iter()
            .map(|slot| Edit::delete(whole_lines(text, slot.span.clone())))
            .chain(insertion)
            .collect();
    }
    match (previous, gone.first().zip(gone.last()), next) {
        (_, None, Some(next)) => vec![Edit::insert(next.span.start, before_next)],
        (_, Some((first, last)), Some(next)) => {
            // A comment on a line of its own is about the item below it.
            let gap = last.span.end..next.span.start;
            let own_line = comments(text, gap.clone())
                .find(|comment| text[gap.start..comment.start].contains('\n'));
            vec![Edit::replace(
                first.span.start..own_line.map_or(gap.end, |comment| comment.start),
                before_next,
            )]
        }
        (None, Some((first, last)), None) => {
            vec![Edit::replace(first.span.start..last.span.end, added.join(&separator))]
        }
        (Some(previous), Some((first, last)), None) => {
            let gap = previous.span.end..first.span.start;
            let joint = lexer::code_tokens(&text[gap.clone()])
                .next()
                .map(|token| gap.start + token.span.start..gap.start + token.span.end);
            match joint.filter(|_| comments(text, gap.clone()).next().is_some()) {
                Some(joint) if added.is_empty() => {
                    vec![Edit::delete(joint), Edit::delete(first.span.start..last.span.end)]
                }
                Some(_) => {
                    vec![Edit::replace(first.span.start..last.span.end, added.join(&separator))]
                }
                None => vec![Edit::replace(gap.start..last.span.end, after_previous)],
            }
        }
        (Some(previous), None, None) => vec![Edit::insert(previous.span.end, after_previous)],
        (None, None, None) => Vec::new(),
    }
}

/// New statements at the very start take the place of the first one that goes, if one does.
fn splice_first_statements(
    text: &str,
    first: &Slot,
    gone: &[Slot],
    added: &[String],
    separator: &str,
) -> Vec<Edit> {
    let opening = match gone {
        [] => Edit::insert(first.span.start, added.join(separator) + separator),
        _ => Edit::replace(first.span.clone(), added.join(separator)),
    };
    gone.iter()
        .skip(1)
        .map(|slot| Edit::delete(whole_lines(text, slot.span.clone())))
        .chain([opening])
        .collect()
}

fn is_statement(slot: &Slot) -> bool {
    slot.value.unit.text[slot.span.clone()].ends_with(';')
}

fn comments(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let found = lexer::tokens(&text[within.clone()])
        .into_iter()
        .filter(|token| token.kind == TokenKind::Comment);
    found.map(move |token| within.start + token.span.start..within.start + token.span.end)
}

/// What stands between two slots, less any comment.
fn separator(slots: &[Slot]) -> String {
    let text = &slots[0].value.unit.text;
    let mut gaps = slots.windows(2).map(|pair| &text[pair[0].span.end..pair[1].span.start]);
    let new_line = new_line_like(text, slots[slots.len() - 1].span.start);
    match gaps.rfind(|gap| !gap.contains('/')) {
        _ if is_statement(&slots[0]) => new_line,
        Some(gap) => gap.to_string(),
        None if slots.len() == 1 => ", ".into(),
        None if slots[0].value.role().ends_with("Operand") => format!(" +{new_line}"),
        None => format!(",{new_line}"),
    }
}
