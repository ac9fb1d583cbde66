//! The review for a terminal or a log.

use super::outline::{Limits, Line, Part, Topic};
use super::report::Report;
use super::sections::sections;
use super::wording::{range, tally};
use crate::style::{ADDED, FAINT, GOOD, PLACE, REMOVED, STRONG, WARNING, paint};
use crate::text::{Detail, Page};
use crate::wording::visible;

const BRIEF: Limits =
    Limits { entries: 8, calls: 1, values: 3, views: 1, invariants: 4, width: 100 };

pub fn text(report: &Report, detail: Detail) -> String {
    let mut page = Page::default();
    for section in sections(report, if detail == Detail::Full { Limits::NONE } else { BRIEF }) {
        page.heading(section.topic.heading());
        for (index, entry) in section.entries.iter().enumerate() {
            if index == 0 || !matches!(section.topic, Topic::QuietEdits | Topic::UnrunEdits) {
                page.blank();
            }
            entry.iter().for_each(|line| print(&mut page, report, line));
        }
        if let Some(more) = section.omission() {
            page.blank();
            page.omission(format!("{more}; --verbose shows all"));
        }
    }
    if !report.review.notes.is_empty() {
        page.blank();
    }
    for note in &report.review.notes {
        page.line(format!("{} {}", paint(WARNING, "Note:"), visible(note)));
    }
    page.blank();
    page.line(format!("Reviewed {}.", visible(&range(report))));
    page.line(paint(if report.review.findings.is_empty() { GOOD } else { STRONG }, tally(report)));
    page.finish().trim_start_matches('\n').to_owned()
}

fn print(page: &mut Page, report: &Report, line: &Line) {
    let painted = |part: &Part| match part {
        Part::Words(text) | Part::Sentence(text) | Part::Code(text) => text.clone(),
        Part::Block(lines) => lines.join("\n"),
        Part::Aside(text) => paint(FAINT, text),
        Part::Warning(text) => paint(WARNING, text),
        Part::Name(text) => paint(STRONG, text),
        Part::Was(text) => paint(REMOVED, text),
        Part::Now(text) => paint(ADDED, text),
        Part::Place((file, line)) => {
            paint(PLACE, format!("{}:{line}", visible(&report.paths.show(file))))
        }
    };
    let text: String = line.parts.iter().map(painted).collect();
    match line.depth {
        0 => page.line(text),
        depth => text.split('\n').for_each(|it| match it {
            "" => page.blank(),
            _ => page.indented("  ".repeat(depth - 1) + it),
        }),
    }
}
