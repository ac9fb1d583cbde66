//! Replacements of spans in one text, and their algebra: applying, composing, uniting.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
    /// Earlier edits whose result this one rewrites, and which it therefore stands in for.
    absorbed: Vec<Edit>,
}

impl Edit {
    pub fn replace(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into(), absorbed: Vec::new() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn delete(span: Range<usize>) -> Self {
        Self::replace(span, "")
    }

    /// The same edit, standing in for others whose text it rewrites or drops.
    pub fn absorbing(self, absorbed: Vec<Edit>) -> Self {
        Self { absorbed, ..self }
    }

    /// Whether applying this edit makes `other` too.
    pub fn includes(&self, other: &Edit) -> bool {
        (self.span == other.span && self.text == other.text)
            || self.absorbed.iter().any(|earlier| earlier.includes(other))
    }
}

/// Whether two spans share text, or one is a point strictly inside the other.
pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Edits of one text that do not overlap, in order.
/// Insertions at one point are ordered by their text, which keeps added imports sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edits(Vec<Edit>);

impl Edits {
    /// Unites edits of one text; `None` if two of them contradict each other.
    pub fn new(edits: impl IntoIterator<Item = Edit>) -> Option<Self> {
        let mut all: Vec<Edit> = edits.into_iter().collect();
        let absorbed: Vec<Edit> = all.iter().flat_map(|edit| edit.absorbed.clone()).collect();
        all.retain(|edit| {
            !absorbed.iter().any(|gone| gone.includes(edit) && !edit.includes_all_of(gone))
        });
        all.sort_by(|a, b| {
            (a.span.start, a.span.end, &a.text).cmp(&(b.span.start, b.span.end, &b.text))
        });
        all.dedup_by(|a, b| a.span == b.span && a.text == b.text);
        all.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start).then_some(Self(all))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Edit> {
        self.0.iter()
    }

    pub fn apply(&self, text: &str) -> String {
        splice(text, 0..text.len(), self.0.iter())
    }

    /// The span of the original text that became `span` of the edited one.
    /// It is widened to the whole of any edit that it reaches into.
    pub fn original_span(&self, span: &Range<usize>) -> Range<usize> {
        let placed = self.placed();
        let map = |at: usize, is_end: bool| {
            // An end stays before a deletion at the same point, and a start goes after it.
            let passed = |new: &Range<usize>| new.start < at || (new.end == at && !is_end);
            match placed.iter().rfind(|(new, _)| passed(new)) {
                None => at,
                Some((new, edit)) if at >= new.end => edit.span.end + (at - new.end),
                Some((_, edit)) if is_end => edit.span.end,
                Some((_, edit)) => edit.span.start,
            }
        };
        let start = map(span.start, false);
        start..map(span.end, true).max(start)
    }

    /// One set of edits of `original` that does what these do and then what `later` does.
    pub fn then(&self, original: &str, later: &Edits) -> Option<Edits> {
        let middle = self.apply(original);
        let placed = self.placed();
        let mut clusters: Vec<(Range<usize>, Vec<&Edit>)> = Vec::new();
        for edit in later.iter() {
            let touched = placed.iter().filter(|(new, _)| overlap(new, &edit.span));
            let reach = touched.fold(edit.span.clone(), |all, (new, _)| {
                all.start.min(new.start)..all.end.max(new.end)
            });
            match clusters.last_mut() {
                Some((span, edits)) if reach.start < span.end => {
                    span.end = span.end.max(reach.end);
                    edits.push(edit);
                }
                _ => clusters.push((reach, vec![edit])),
            }
        }
        let composed = clusters.into_iter().map(|(span, edits)| Edit {
            span: self.original_span(&span),
            text: splice(&middle, span.clone(), edits.into_iter()),
            absorbed: placed
                .iter()
                .filter(|(new, _)| overlap(new, &span))
                .map(|(_, e)| (*e).clone())
                .collect(),
        });
        Edits::new(composed.chain(self.0.iter().cloned()))
    }

    /// Each edit with the span that its text takes in the result.
    fn placed(&self) -> Vec<(Range<usize>, &Edit)> {
        let (mut old_end, mut new_end) = (0, 0);
        let place = |edit: &Edit| {
            let start = new_end + (edit.span.start - old_end);
            (old_end, new_end) = (edit.span.end, start + edit.text.len());
            start..new_end
        };
        self.0.iter().map(place).zip(&self.0).collect()
    }
}

impl Edit {
    /// Whether this edit came after `other` and rewrote it, even if back to an earlier text.
    fn includes_all_of(&self, other: &Edit) -> bool {
        self.absorbed.iter().any(|earlier| earlier == other || earlier.includes_all_of(other))
    }
}

fn splice<'a>(text: &str, span: Range<usize>, edits: impl Iterator<Item = &'a Edit>) -> String {
    let mut result = String::with_capacity(span.len());
    let mut at = span.start;
    for edit in edits {
        result.push_str(&text[at..edit.span.start]);
        result.push_str(&edit.text);
        at = edit.span.end;
    }
    result + &text[at..span.end]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edits(list: &[(Range<usize>, &str)]) -> Edits {
        Edits::new(list.iter().map(|(span, text)| Edit::replace(span.clone(), *text))).unwrap()
    }

    #[test]
    fn equal_edits_count_once_and_contradicting_ones_do_not_unite() {
        assert_eq!(edits(&[(0..1, "x"), (0..1, "x")]).apply("ab"), "xb");
        assert_eq!(Edits::new([Edit::replace(0..2, "x"), Edit::replace(1..3, "y")]), None);
        assert_eq!(Edits::new([Edit::replace(0..2, "x"), Edit::insert(1, "y")]), None);
    }

    #[test]
    fn composing_equals_applying_one_after_the_other() {
        let original = "abcdef";
        let spans =
            |n: usize| (0..=n).flat_map(move |start| (start..=n).map(move |end| start..end));
        for (first_span, first_text) in spans(6).flat_map(|s| [(s.clone(), "XYZ"), (s, "")]) {
            let first = edits(&[(first_span, first_text)]);
            let middle = first.apply(original);
            for span in spans(middle.len()).filter(|span| !span.is_empty()) {
                let second = edits(&[(span, "12")]);
                let both = first.then(original, &second).unwrap();
                assert_eq!(
                    both.apply(original),
                    second.apply(&middle),
                    "{first:?} then {second:?}"
                );
            }
        }
    }

    #[test]
    fn an_edit_stands_in_for_the_one_that_it_rewrote() {
        let rename = edits(&[(2..5, "total")]);
        let both = rename.then("a.sum();", &edits(&[(0..9, "check(a.total())")])).unwrap();
        let united = Edits::new(rename.iter().chain(both.iter()).cloned()).unwrap();
        assert_eq!(united.apply("a.sum();"), "check(a.total());");
    }
}
