//! Diffs for the screen: a place that an IDE links, then numbered lines
//! with the changed words emphasised.

use std::borrow::Cow;

use anstyle::Style;
use mendel_java::patch::FileUpdate;
use mendel_repair::result::{MainChange, Place};

use super::page::Page;
use super::whole::{Detail, Text};
use crate::emphasis::{self, Line, Piece};
use crate::hunks::{Hunk, Run, hunks};
use crate::style::{ADDED, FAINT, PLACE, REMOVED, paint};
use crate::wording::{count, visible};

const CONTEXT: usize = 1;
const MAIN_CHANGES: usize = 2;
/// How many removed lines in a row are shown, and how many added ones.
const MAIN_LINES: usize = 5;
const REPAIR_LINES: usize = 30;

#[derive(Clone, Copy)]
enum Sign {
    Same,
    Removed,
    Added,
}

/// Lines in a row that have the same sign.
struct Block {
    sign: Sign,
    /// Given where the lines are in the user's file as it was read.
    first_number: Option<usize>,
    lines: Vec<Line>,
}

impl Text<'_> {
    pub(super) fn main_changes(&self, page: &mut Page, changes: &[MainChange]) {
        let shown = changes.len().min(self.at_most(MAIN_CHANGES));
        for MainChange { place, removed, added } in &changes[..shown] {
            let margin = common_margin(removed.iter().chain(added).map(String::as_str));
            let (removed, added) =
                emphasis::compare(&trimmed(removed, margin), &trimmed(added, margin));
            let blocks = vec![
                Block { sign: Sign::Removed, first_number: None, lines: removed },
                Block { sign: Sign::Added, first_number: Some(place.line as usize), lines: added },
            ];
            self.excerpt(page, "Your change", place, blocks, self.at_most(MAIN_LINES));
        }
        if shown < changes.len() {
            page.omission(format!("{} in main code", count(changes.len() - shown, "more change")));
        }
    }

    pub(super) fn repair_diff(&self, page: &mut Page, updates: &[FileUpdate], most_hunks: usize) {
        let mut all = updates.iter().flat_map(|update| {
            let (before, after) = (update.before_text.as_bytes(), update.after_text.as_bytes());
            hunks(before, after, CONTEXT).into_iter().map(move |hunk| (&update.path, hunk))
        });
        for (file, hunk) in all.by_ref().take(most_hunks) {
            let place = Place { file: file.clone(), line: first_changed_line(&hunk) };
            self.excerpt(page, "Repair", &place, blocks(&hunk), self.at_most(REPAIR_LINES));
        }
        let mut files: Vec<_> = all.map(|(file, _)| file).collect();
        if !files.is_empty() {
            let places = count(files.len(), "more place");
            files.dedup();
            page.blank();
            page.omission(format!(
                "{places} in {}; --verbose shows all",
                count(files.len(), "file")
            ));
        }
    }

    fn excerpt(&self, page: &mut Page, label: &str, at: &Place, blocks: Vec<Block>, most: usize) {
        page.blank();
        page.indented(format!("{label}  {}", paint(PLACE, self.paths.place(at))));
        for Block { sign, first_number, lines } in blocks {
            let total = lines.len();
            // A line that says "1 more line" would save nothing.
            let shown = if total.saturating_sub(1) <= most { total } else { most };
            for (index, line) in lines.into_iter().take(shown).enumerate() {
                let line =
                    if self.detail == Detail::Full { line } else { emphasis::shortened(line) };
                let number = first_number.map(|first| (first + index).to_string());
                page.indented(row(&number.unwrap_or_default(), sign, &line));
            }
            if shown < total {
                let rest = format!("… {}", count(total - shown, "more line"));
                page.indented(row("", sign, &emphasis::plain(&rest)));
            }
        }
    }
}

fn row(number: &str, sign: Sign, line: &Line) -> String {
    let (mark, style) = match sign {
        Sign::Same => (' ', Style::new()),
        Sign::Removed => ('-', REMOVED),
        Sign::Added => ('+', ADDED),
    };
    let piece = |piece: &Piece| {
        paint(if piece.changed { style.invert() } else { style }, visible(&piece.text))
    };
    let text: String = line.iter().filter(|piece| !piece.text.is_empty()).map(piece).collect();
    let gutter = paint(FAINT, format!("{number:>4} │"));
    format!("{gutter} {} {text}", paint(style, mark)).trim_end_matches(' ').to_owned()
}

fn first_changed_line(hunk: &Hunk) -> u32 {
    let context = if let Some(Run::Same(lines)) = hunk.runs.first() { lines.len() } else { 0 };
    u32::try_from(hunk.old.start + context + 1).unwrap_or(u32::MAX)
}

fn blocks(hunk: &Hunk) -> Vec<Block> {
    let all = hunk.runs.iter().flat_map(|run| match run {
        Run::Same(lines) => decoded(lines),
        Run::Changed { removed, added } => [decoded(removed), decoded(added)].concat(),
    });
    let margin = common_margin(all.collect::<Vec<_>>().iter().map(AsRef::as_ref));
    let mut blocks = Vec::new();
    let mut number = hunk.old.start + 1;
    for run in &hunk.runs {
        let first_number = Some(number);
        match run {
            Run::Same(same) => {
                number += same.len();
                let lines =
                    trimmed(&decoded(same), margin).into_iter().map(emphasis::plain).collect();
                blocks.push(Block { sign: Sign::Same, first_number, lines });
            }
            Run::Changed { removed, added } => {
                number += removed.len();
                let (removed, added) = (decoded(removed), decoded(added));
                let (removed, added) =
                    emphasis::compare(&trimmed(&removed, margin), &trimmed(&added, margin));
                blocks.push(Block { sign: Sign::Removed, first_number, lines: removed });
                blocks.push(Block { sign: Sign::Added, first_number: None, lines: added });
            }
        }
    }
    blocks
}

fn decoded<'a>(lines: &[&'a [u8]]) -> Vec<Cow<'a, str>> {
    lines.iter().map(|line| String::from_utf8_lossy(line)).collect()
}

/// The indentation that all lines with any text share, in bytes.
pub(crate) fn common_margin<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    lines.filter(|line| !line.trim().is_empty()).map(margin).min().unwrap_or(0)
}

/// The lines without that margin and without their endings.
fn trimmed(lines: &[impl AsRef<str>], margin: usize) -> Vec<&str> {
    let without_margin = lines.iter().map(|line| line.as_ref().get(margin..).unwrap_or(""));
    without_margin.map(|line| line.trim_end_matches(['\r', '\n'])).collect()
}
