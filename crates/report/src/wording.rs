//! The words that the text and Markdown reports share,
//! and the shortening of what is too long to read.

use mendel_java::recording::Frame;
use mendel_repair::result::{Behaviour, BrokenTest, GroupKind, Outcome, Score, SmallFault};

/// `1 test`, `3 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `CartTest#adds` for `shop.CartTest#adds`.
pub fn short_test_name(id: &str) -> &str {
    let class = id.split('#').next().unwrap_or(id);
    class.rfind('.').map_or(id, |dot| &id[dot + 1..])
}

pub(crate) fn test_label(test: &BrokenTest) -> String {
    let name = short_test_name(&test.id);
    test.module.as_ref().map_or_else(|| name.to_owned(), |module| format!("{name} ({module})"))
}

/// `a, b and 3 more`. One more than the limit is named, since that takes no more room.
pub(crate) fn list(items: &[String], limit: usize) -> String {
    if items.len().saturating_sub(1) <= limit {
        items.join(", ")
    } else {
        format!("{} and {} more", items[..limit].join(", "), items.len() - limit)
    }
}

/// A section's title and the sentence under it.
pub(crate) fn kind_heading(kind: GroupKind) -> (&'static str, &'static str) {
    match kind {
        GroupKind::Call => (
            "Adapted calls",
            "These follow the changed API; the tests expect what they did before.",
        ),
        GroupKind::Expectation => (
            "Changed expectations",
            "These make the tests expect the new behaviour. Take them only if you meant it.",
        ),
    }
}

pub(crate) fn outcome_heading(outcome: Outcome) -> (&'static str, &'static str) {
    match outcome {
        Outcome::Repaired => ("Repaired", "These pass with their patch."),
        Outcome::NeedsChoice => ("Needs a choice", "Only you can say whether the patch is right."),
        Outcome::Obsolete => {
            ("Obsolete", "What these test is gone. Delete them if you meant that.")
        }
        Outcome::Regression => {
            ("Regressions", "These look like faults in the change. Fix the main code.")
        }
        Outcome::Flaky => ("Flaky", "What these see differs from run to run."),
        Outcome::OrderDependent => {
            ("Order-dependent", "These fail only after other tests have run.")
        }
        Outcome::AlreadyFailing => ("Already failing", "These fail on the base as well."),
        Outcome::NewTest => {
            ("New tests", "You wrote or changed these, so they stand as your specification.")
        }
        Outcome::Inconclusive => ("Inconclusive", "The runs did not show why these fail."),
        Outcome::Unrepaired => ("Unrepaired", "No repair that passes was found for these."),
    }
}

pub(crate) fn outcome_count(outcome: Outcome, number: usize) -> String {
    let words = match outcome {
        Outcome::Regression => return count(number, "regression"),
        Outcome::NewTest => return count(number, "new test"),
        Outcome::Repaired => "with a repair",
        Outcome::NeedsChoice => "with a repair that needs your choice",
        Outcome::Obsolete => "obsolete",
        Outcome::Flaky => "flaky",
        Outcome::OrderDependent => "order-dependent",
        Outcome::AlreadyFailing => "already failing",
        Outcome::Inconclusive => "inconclusive",
        Outcome::Unrepaired => "unrepaired",
    };
    format!("{number} {words}")
}

/// A frame as Java prints it.
pub(crate) fn java_frame(frame: &Frame) -> String {
    let source = match (&frame.file, frame.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        (Some(file), None) => file.clone(),
        (None, _) => "Unknown Source".into(),
    };
    format!("{}.{}({source})", frame.class, frame.method)
}

/// Keeps about `head` and `tail` characters of a longer text, around an ellipsis.
pub(crate) fn elide(text: &str, head: usize, tail: usize) -> String {
    const WORTH_CUTTING: usize = 10;
    let length = text.chars().count();
    if length <= head + tail + WORTH_CUTTING {
        return text.to_owned();
    }
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}

/// Spells out control characters, which a terminal would hide or obey.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unseen(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Besides controls: what reorders the text around it, breaks a line, or has no width.
/// Joiners are left alone, since scripts and emoji need them.
fn is_unseen(character: char) -> bool {
    let is_bidi = matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    let is_blank = matches!(character, '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{feff}');
    character.is_control() && character != '\t' || is_bidi || is_blank
}

/// A message that may quote the program's values, as one line of bounded length.
pub(crate) fn one_line(text: &str) -> String {
    visible(&elide(text, 220, 60))
}

/// The evidence that a test has lost something.
pub(crate) fn lost_fault(SmallFault { place, code, change, is_reached }: &SmallFault) -> String {
    let file = place.file.file_name().unwrap_or_default().to_string_lossy();
    let now =
        if *is_reached { "now that passes unnoticed" } else { "now it never meets that fault" };
    format!("It caught {change} in `{}` ({file}:{}); {now}.", elide(code, 70, 20), place.line)
}

pub(crate) fn fault_score(Score { tried, caught_before, still_caught, lost }: &Score) -> String {
    let lost = lost.as_ref().map(|it| format!(" {}", lost_fault(it))).unwrap_or_default();
    format!(
        "still catches {still_caught} of the {caught_before} that it caught, of {tried} tried.{lost}"
    )
}

pub(crate) fn outcomes(Behaviour { subject, was, now, .. }: &Behaviour) -> String {
    match was.strip_prefix("throws ") {
        Some(exception) => format!("threw {exception}, now {}", elide(now, 120, 40)),
        None => format!("{subject} was {}, now {}", elide(was, 120, 40), elide(now, 120, 40)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_name_drops_only_the_package() {
        assert_eq!(short_test_name("a.b.CartTest$Empty#adds"), "CartTest$Empty#adds");
        assert_eq!(
            short_test_name("CartTest#help(java.util.List)"),
            "CartTest#help(java.util.List)"
        );
    }

    #[test]
    fn eliding_counts_characters_not_bytes() {
        assert_eq!(elide(&"é".repeat(40), 2, 1), "éé…é");
        assert_eq!(elide(&"é".repeat(13), 2, 1), "é".repeat(13));
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(one_line("a\u{1b}[2J\nb\tc"), "a\\u{1b}[2J\\nb\tc");
    }
}
