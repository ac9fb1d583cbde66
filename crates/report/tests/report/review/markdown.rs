//! The Markdown of a review, as a renderer reads it.

use insta::assert_snapshot;
use mendel_report::review::markdown;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::fixture::{AWKWARD, huge, made_of, ordinary, report};

const COMMENT_LIMIT: usize = 65_536;

fn events(document: &str) -> Vec<Event<'_>> {
    let github = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    Parser::new_ext(document, github).collect()
}

#[test]
fn the_summary_comes_first_and_invariants_are_folded() {
    assert_snapshot!(markdown(&report(&ordinary())));
}

#[test]
fn no_value_changes_the_structure() {
    let structure = |text: &str| {
        let document = markdown(&report(&made_of(text)));
        let markup = events(&document)
            .into_iter()
            .filter(|it| !matches!(it, Event::Text(_) | Event::Code(_)));
        markup.map(Event::into_static).collect::<Vec<_>>()
    };
    for text in [AWKWARD, "`", "# a", "1. a", "- a", "---", "    a", "\ta", "> a", "~~~", "a\\"] {
        assert_eq!(structure(text), structure("plain"), "{text}");
    }
}

#[test]
fn values_arrive_whole_and_notify_nobody() {
    let document = markdown(&report(&made_of("`@ann #12 www.example.com https://example.com ")));
    let (mut prose, mut in_block) = (String::new(), false);
    for event in events(&document) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Text(_) if in_block => {}
            Event::Text(text) => prose += &text,
            Event::Code(text) => assert!(text.contains("`@ann #12 www.example.com"), "{text}"),
            _ => {}
        }
    }
    assert!(prose.replace('\u{200b}', "").contains("`@ann #12 www.example.com"), "{prose}");
    assert!(!["@ann", "#12", "www.", "://"].iter().any(|link| prose.contains(link)), "{prose}");
}

#[test]
fn any_review_fits_a_comment_and_says_what_is_left_out() {
    let mut wordy = made_of(&"@\u{202e}😀".repeat(400));
    wordy.methods = vec![wordy.methods[0].clone(); 100];
    wordy.findings = vec![wordy.findings[0].clone(); 100];
    wordy.notes = vec![wordy.notes[0].clone(); 100];
    for review in [huge(2000), wordy] {
        let document = markdown(&report(&review));
        assert!(document.len() < COMMENT_LIMIT, "{}", document.len());
        assert!(document.contains("- **") && document.contains("more findings"));
    }
}
