//! A review as nested lines whose parts know what they are, but not how they look.
//! The terminal gives each part a colour, and Markdown the right quoting.

use super::report::Spot;
use crate::wording::{count, elide, visible};

pub(super) struct Section<'a> {
    pub topic: Topic,
    /// The first line of each is its title.
    pub entries: Vec<Vec<Line<'a>>>,
    /// How many more entries there are.
    pub left_out: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Findings,
    Verdicts,
    Behaviour,
    Invariants,
    QuietEdits,
    /// Those of a review in which no test ran.
    UnrunEdits,
}

impl Topic {
    /// The title and the sentence under it.
    pub fn heading(self) -> (&'static str, &'static str) {
        match self {
            Topic::Findings => ("Findings", "The most serious come first."),
            Topic::Verdicts => {
                ("Changed test results", "These tests tell the old code from the new.")
            }
            Topic::Behaviour => (
                "Changed behaviour",
                "The same test gets another outcome from the new code than from the old.",
            ),
            Topic::Invariants => (
                "Changed invariants",
                "What held in every sampled call: no longer (-), only now (+), or in another form (~).",
            ),
            Topic::QuietEdits => ("Other edits", "No test showed a difference in these."),
            Topic::UnrunEdits => ("Other edits", "No test was run on these."),
        }
    }
}

impl Section<'_> {
    /// `3 more methods`, if any were left out.
    pub fn omission(&self) -> Option<String> {
        let noun = match self.topic {
            Topic::Findings => "more finding",
            Topic::Verdicts => "more test",
            _ => "more method",
        };
        (self.left_out > 0).then(|| count(self.left_out, noun))
    }
}

pub(super) struct Line<'a> {
    pub depth: usize,
    pub parts: Vec<Part<'a>>,
}

/// No text in a part holds a control character.
pub(super) enum Part<'a> {
    Words(String),
    /// Words that may quote code between backticks.
    Sentence(String),
    /// Words that matter less.
    Aside(String),
    Warning(&'static str),
    /// The method or test that an entry is about.
    Name(String),
    Code(String),
    Was(String),
    Now(String),
    Place(Spot<'a>),
    /// Lines of Java, alone in their line of the outline.
    Block(Vec<String>),
}

/// How much of a review is shown.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// In one section.
    pub entries: usize,
    /// For one method.
    pub calls: usize,
    /// The fields, inputs and outcomes of one call, each.
    pub values: usize,
    /// For one method, of those that differ from each other.
    pub views: usize,
    /// For one method in one view.
    pub invariants: usize,
    /// The characters of one value.
    pub width: usize,
}

impl Limits {
    pub const NONE: Self = Self {
        entries: usize::MAX,
        calls: usize::MAX,
        values: usize::MAX,
        views: usize::MAX,
        invariants: usize::MAX,
        width: usize::MAX,
    };

    pub fn value(self, text: &str) -> String {
        cut(text, self.width)
    }

    pub fn sentence(self, text: &str) -> String {
        cut(text, self.width.saturating_mul(4))
    }

    /// Two values, cut so that the place where they part stays in view.
    pub fn pair(self, was: &str, now: &str) -> [String; 2] {
        let shared = was.chars().zip(now.chars()).take_while(|(a, b)| a == b).count();
        let lead = self.width / 4;
        let is_long = |text: &str| text.chars().count() > self.width;
        if shared <= 2 * lead || !(is_long(was) || is_long(now)) {
            return [was, now].map(|text| self.value(text));
        }
        [was, now].map(|text| {
            let (start, rest) = (text.chars().take(lead), text.chars().skip(shared - lead));
            self.value(&start.chain(['…']).chain(rest).collect::<String>())
        })
    }
}

fn cut(text: &str, width: usize) -> String {
    match width {
        usize::MAX => visible(text),
        _ => visible(&elide(text, width - width / 4, width / 4)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_values_are_cut_around_their_difference() {
        let filler = "é".repeat(500);
        let limits = Limits { width: 40, ..Limits::NONE };
        let [was, now] = limits.pair(&format!("{filler}1{filler}"), &format!("{filler}2{filler}"));
        assert!(was.contains("é1é") && now.contains("é2é"), "{was} {now}");
        assert!(now.chars().count() < 50);
    }
}
