//! New code that is made of new text and of old spans. Rewrites may nest: a span that one keeps,
//! moves or copies is itself rewritten by the others.

use std::ops::{Add, Range};

use crate::edit::{Edit, overlap};
use crate::syntax::Node;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(String),
    Keep(Range<usize>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub span: Range<usize>,
    pub code: Code,
}

impl Code {
    pub fn joined(parts: impl IntoIterator<Item = Code>, separator: &str) -> Self {
        parts.into_iter().reduce(|all, part| all + separator + part).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its text, unless it keeps a part of a file's.
    pub fn into_text(self) -> Option<String> {
        let text = |piece| if let Piece::Text(text) = piece { Some(text) } else { None };
        self.0.into_iter().map(text).collect()
    }
}

impl From<&str> for Code {
    fn from(text: &str) -> Self {
        text.to_string().into()
    }
}

impl From<String> for Code {
    fn from(text: String) -> Self {
        Self(Vec::from_iter((!text.is_empty()).then_some(Piece::Text(text))))
    }
}

impl From<Range<usize>> for Code {
    fn from(span: Range<usize>) -> Self {
        Self(Vec::from_iter((!span.is_empty()).then_some(Piece::Keep(span))))
    }
}

impl From<Node<'_>> for Code {
    fn from(node: Node) -> Self {
        node.span().into()
    }
}

impl<T: Into<Code>> Add<T> for Code {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

impl Rewrite {
    pub fn new(span: Range<usize>, code: impl Into<Code>) -> Self {
        Self { span, code: code.into() }
    }

    pub fn insert(at: usize, code: impl Into<Code>) -> Self {
        Self::new(at..at, code)
    }

    pub fn delete(span: Range<usize>) -> Self {
        Self::new(span, "")
    }
}

/// All the rewrites of one text. Of two with the same span, the earlier is the outer one.
pub struct Rewrites<'a> {
    pub text: &'a str,
    pub all: &'a [Rewrite],
}

impl Rewrites<'_> {
    /// What `span` of the text becomes.
    pub fn result(&self, span: &Range<usize>) -> String {
        self.span_text(span, &[])
    }

    /// The edits of each rewrite. They leave in place what they can, so that they unite with those
    /// of the rewrites inside it, and absorb the rest.
    pub fn edits(&self) -> Vec<Vec<Edit>> {
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.sort_by_key(|&index| (self.all[index].span.len(), std::cmp::Reverse(index)));
        let mut edits = vec![Vec::new(); self.all.len()];
        for index in order {
            edits[index] = self.edits_of(index, &edits);
        }
        edits
    }

    /// `known` has the edits of the rewrites inside it.
    fn edits_of(&self, index: usize, known: &[Vec<Edit>]) -> Vec<Edit> {
        let inside: Vec<usize> =
            (0..self.all.len()).filter(|&other| self.holds(index, other)).collect();
        let inner_edits: Vec<Edit> =
            inside.iter().flat_map(|&other| known[other].clone()).collect();
        let edits = self.between(index, &self.staying(index, &inside), &inner_edits);
        // Two insertions at one point would have no order.
        let is_tied = |edit: &Edit| {
            edit.span.is_empty() && inner_edits.iter().any(|inner| inner.span == edit.span)
        };
        if edits.iter().any(is_tied) { self.between(index, &[], &inner_edits) } else { edits }
    }

    fn holds(&self, outer: usize, inner: usize) -> bool {
        let (a, b) = (&self.all[outer], &self.all[inner]);
        is_inside(&b.span, &a.span) && (a.span != b.span || (outer < inner && a != b))
    }

    /// The kept pieces that can stay where they are, by position; longer ones have precedence.
    fn staying(&self, index: usize, inside: &[usize]) -> Vec<(usize, Range<usize>)> {
        let rewrite = &self.all[index];
        let is_free = |span: &Range<usize>| {
            let cuts_across =
                |other: &Range<usize>| overlap(other, span) && !is_inside(other, span);
            is_inside(span, &rewrite.span)
                && !inside.iter().any(|&other| cuts_across(&self.all[other].span))
        };
        let kept = rewrite.code.0.iter().enumerate().filter_map(|(position, piece)| match piece {
            Piece::Keep(span) if is_free(span) => Some((position, span.clone())),
            _ => None,
        });
        let mut kept: Vec<_> = kept.collect();
        kept.sort_by_key(|(_, span)| std::cmp::Reverse(span.len()));
        let mut staying: Vec<(usize, Range<usize>)> = Vec::new();
        for (position, span) in kept {
            let is_in_order = |(other, known): &(usize, Range<usize>)| {
                if *other < position { known.end <= span.start } else { span.end <= known.start }
            };
            if staying.iter().all(is_in_order) {
                staying.push((position, span));
            }
        }
        staying.sort_by_key(|(position, _)| *position);
        staying
    }

    /// One edit for each gap between the pieces that stay.
    fn between(
        &self,
        index: usize,
        staying: &[(usize, Range<usize>)],
        inner: &[Edit],
    ) -> Vec<Edit> {
        let Rewrite { span, code } = &self.all[index];
        let (mut first, mut start) = (0, span.start);
        let mut edits = Vec::new();
        for (position, kept) in staying.iter().chain([&(code.0.len(), span.end..span.end)]) {
            let gap = start..kept.start;
            let text = self.pieces_text(&code.0[first..*position], &[index]);
            let is_absorbed = |edit: &&Edit| {
                let touches = |(_, kept): &(usize, Range<usize>)| {
                    kept.start <= edit.span.start && edit.span.end <= kept.end
                };
                gap.start <= edit.span.start
                    && edit.span.end <= gap.end
                    && !staying.iter().any(touches)
            };
            let absorbed: Vec<Edit> = inner.iter().filter(is_absorbed).cloned().collect();
            if text != self.text[gap.clone()] || !absorbed.is_empty() {
                edits.push(Edit::replace(gap, text).absorbing(absorbed));
            }
            (first, start) = (position + 1, kept.end);
        }
        edits
    }

    /// `open` are the rewrites whose code is being written, which must not apply again.
    fn pieces_text(&self, pieces: &[Piece], open: &[usize]) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Keep(span) => self.span_text(span, open),
        };
        pieces.iter().map(text).collect()
    }

    fn span_text(&self, span: &Range<usize>, open: &[usize]) -> String {
        let applies = |index: &usize| {
            let is_open =
                |&other: &usize| self.all[other] == self.all[*index] || self.holds(*index, other);
            is_inside(&self.all[*index].span, span) && !open.iter().any(is_open)
        };
        let mut inside: Vec<usize> = (0..self.all.len()).filter(applies).collect();
        inside.sort_by_key(|&index| {
            let span = &self.all[index].span;
            (span.start, !span.is_empty(), std::cmp::Reverse(span.end))
        });
        inside.dedup_by(|a, b| self.all[*a] == self.all[*b]);
        let (mut result, mut at) = (String::new(), span.start);
        for index in inside {
            let rewrite = &self.all[index];
            if rewrite.span.start >= at {
                result += &self.text[at..rewrite.span.start];
                result += &self.pieces_text(&rewrite.code.0, &[open, &[index]].concat());
                at = rewrite.span.end;
            }
        }
        result + &self.text[at..span.end]
    }
}

/// An insertion at the edge of a span is not inside it.
fn is_inside(inner: &Range<usize>, outer: &Range<usize>) -> bool {
    overlap(inner, outer) && outer.start <= inner.start && inner.end <= outer.end
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::Edits;

    fn united(text: &str, all: &[Rewrite]) -> String {
        let rewrites = Rewrites { text, all };
        let edits = Edits::new(rewrites.edits().concat()).unwrap();
        assert_eq!(edits.apply(text), rewrites.result(&(0..text.len())));
        edits.apply(text)
    }

    #[test]
    fn a_moved_or_copied_span_takes_its_own_rewrites_along() {
        let swap =
            Rewrite::new(0..10, Code::from("g(") + (7..9) + ", " + (2..5) + ", " + (7..9) + ")");
        let all = [swap, Rewrite::new(2..5, "one"), Rewrite::new(7..9, Code::from("-") + (7..9))];
        assert_eq!(united("f(aaa, bb);", &all), "g(-bb, one, -bb);");
    }

    #[test]
    fn wrappers_that_start_at_one_point_keep_their_order() {
        let wrap = |name: &str, span: Range<usize>| {
            Rewrite::new(span.clone(), Code::from(name) + span + ")")
        };
        assert_eq!(united(" a.b;", &[wrap("z(", 1..4), wrap("y(", 1..2)]), " z(y(a).b);");
    }

    #[test]
    fn every_link_of_a_long_chain_can_be_rewritten() {
        let link = |end: usize| Rewrite::new(0..end, Code::from(0..end - 1) + "b");
        let all = Vec::from_iter((1..=40).map(|count| link(2 * count)));
        assert_eq!(united(&".a".repeat(40), &all), ".b".repeat(40));
    }

    #[test]
    fn a_deletion_absorbs_the_rewrites_inside_it() {
        assert_eq!(united("a; b;", &[Rewrite::new(0..1, "x"), Rewrite::delete(0..3)]), "b;");
    }
}
