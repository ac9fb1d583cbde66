//! The review for a pull-request comment or a CI summary.
//! The summary comes first, and files are relative to the project's root.

use mendel_project::slashed;

use super::outline::{Limits, Line, Part, Section, Topic};
use super::report::Report;
use super::sections::sections;
use super::wording::{range, tally};
use crate::markdown::{code_span, escaped, fenced, with_code_spans};
use crate::wording::{count, one_line};

/// GitHub takes 65,536 characters. Counting bytes is stricter, and a workflow may add a few lines.
const MOST_BYTES: usize = 64_000;
const LIMITS: Limits =
    Limits { entries: 40, calls: 2, values: 4, views: 1, invariants: 8, width: 120 };

/// Shows fewer entries of each section until the whole fits, so no markup is ever cut open.
pub fn markdown(report: &Report) -> String {
    let mut limits = LIMITS;
    loop {
        let document = document(report, limits);
        if document.len() <= MOST_BYTES || limits.entries == 0 {
            return document;
        }
        limits.entries = limits.entries * 2 / 3;
    }
}

fn document(report: &Report, limits: Limits) -> String {
    let mut blocks = vec![format!("## Review of {}", prose(&range(report))), tally(report)];
    blocks.extend(sections(report, limits).iter().map(section));
    let notes = &report.review.notes;
    let (shown, rest) = notes.split_at(notes.len().min(limits.entries));
    blocks.extend(shown.iter().map(|note| format!("Note: {}", prose(note))));
    if !rest.is_empty() {
        blocks.push(omission(&count(rest.len(), "more note")));
    }
    blocks.join("\n\n") + "\n"
}

fn section(section: &Section) -> String {
    let (title, explanation) = section.topic.heading();
    let items: Vec<String> = section.entries.iter().flatten().map(item).collect();
    let mut blocks = vec![explanation.to_owned(), items.join("\n")];
    blocks.extend(section.omission().as_deref().map(omission));
    blocks.retain(|block| !block.is_empty());
    let body = blocks.join("\n\n");
    match section.topic {
        Topic::Findings | Topic::Verdicts | Topic::Behaviour => format!("### {title}\n\n{body}"),
        Topic::Invariants | Topic::QuietEdits | Topic::UnrunEdits => {
            let methods = count(section.entries.len() + section.left_out, "method");
            format!("<details><summary>{title} ({methods})</summary>\n\n{body}\n\n</details>")
        }
    }
}

fn item(line: &Line) -> String {
    if let [Part::Block(code)] = &line.parts[..] {
        let indent = "  ".repeat(line.depth);
        return indent.clone()
            + &fenced("java", code.clone()).replace('\n', &format!("\n{indent}"));
    }
    let quoted = |part: &Part| match part {
        Part::Words(text) | Part::Aside(text) => escaped(text),
        Part::Sentence(text) => with_code_spans(text),
        Part::Block(lines) => code_span(&lines.join(" ")),
        Part::Warning(text) => format!("**{text}**"),
        Part::Name(text) | Part::Code(text) | Part::Was(text) | Part::Now(text) => code_span(text),
        Part::Place((file, line)) => {
            format!("at {}", code_span(&format!("{}:{line}", one_line(&slashed(file)))))
        }
    };
    let text: String = line.parts.iter().map(quoted).collect();
    format!("{}- {}", "  ".repeat(line.depth), without_block_marker(text.trim_start()))
}

/// At the start of an item, `+`, `-`, `#` or `1.` would open a list or a heading inside it.
fn without_block_marker(text: &str) -> String {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    match rest.starts_with(['+', '-', '#', '.', ')']) {
        true => format!("{}\\{rest}", &text[..text.len() - rest.len()]),
        false => text.to_owned(),
    }
}

fn prose(text: &str) -> String {
    escaped(&one_line(text))
}

fn omission(more: &str) -> String {
    format!("… and {more}; `--html` shows all.")
}
