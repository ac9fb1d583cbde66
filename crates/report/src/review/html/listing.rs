//! A method's source as the rows of a diff, with its syntax coloured and its changed words marked.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use mendel_review::result::{FileTexts, Method, Place};
use serde_json::{Value, json};
use similar::{Algorithm, DiffTag};

use crate::emphasis::{self, Line};
use crate::page::highlight::{Highlighted, SourceLine};

pub(super) struct Listings<'a> {
    files: &'a BTreeMap<PathBuf, FileTexts>,
    /// The old and the new text of each file that a method has asked for.
    highlighted: HashMap<&'a Path, [Option<Highlighted>; 2]>,
}

impl<'a> Listings<'a> {
    pub fn new(files: &'a BTreeMap<PathBuf, FileTexts>) -> Self {
        Self { files, highlighted: HashMap::new() }
    }

    /// Each row is `[old line, new line, spans]`, and lacks the number of a side that lacks it.
    pub fn rows(&mut self, method: &'a Method) -> Vec<Value> {
        let places = [&method.old_place, &method.new_place];
        places.into_iter().flatten().for_each(|place| self.highlight(&place.file));
        let [old, new] = [0, 1].map(|side| self.lines(places[side].as_ref(), side));
        if !method.source_changed() && (old.is_empty() || new.is_empty()) {
            // Only one side is known, and showing it as added or removed would be untrue.
            return old.iter().chain(&new).map(|line| same_row(line, line)).collect();
        }
        let runs = mendel_java::diff::runs(Algorithm::Patience, &texts(&old), &texts(&new));
        let mut rows = Vec::new();
        for (tag, old_range, new_range) in runs.iter().map(similar::DiffOp::as_tag_tuple) {
            let (old, new) = (&old[old_range], &new[new_range]);
            if tag == DiffTag::Equal {
                rows.extend(old.iter().zip(new).map(|(old, new)| same_row(old, new)));
                continue;
            }
            let (removed, added) = emphasis::compare(&texts(old), &texts(new));
            let (removed, added) = (old.iter().zip(removed), new.iter().zip(added));
            rows.extend(
                removed.map(|(line, words)| json!([line.number, null, spans(line, words)])),
            );
            rows.extend(added.map(|(line, words)| json!([null, line.number, spans(line, words)])));
        }
        rows
    }

    fn highlight(&mut self, file: &'a Path) {
        if let Some(FileTexts { old, new }) = self.files.get(file) {
            let both = || [old, new].map(|text| text.as_deref().map(Highlighted::new));
            self.highlighted.entry(file).or_insert_with(both);
        }
    }

    fn lines(&self, place: Option<&'a Place>, side: usize) -> Vec<SourceLine<'_>> {
        let lines = place.and_then(|Place { file, lines }| {
            Some(self.highlighted.get(file.as_path())?[side].as_ref()?.lines(lines))
        });
        lines.unwrap_or_default()
    }
}

fn texts<'a>(lines: &[SourceLine<'a>]) -> Vec<&'a str> {
    lines.iter().map(|line| line.text).collect()
}

fn same_row(old: &SourceLine, new: &SourceLine) -> Value {
    json!([old.number, new.number, spans(new, emphasis::plain(new.text))])
}

/// Splits the line wherever its colour or its emphasis changes. A span is `[text, classes]`.
fn spans(line: &SourceLine, words: Line) -> Vec<(String, String)> {
    let mut spans: Vec<(String, String)> = Vec::new();
    let (mut start, mut current) = (0, None);
    for piece in words {
        for (at, character) in piece.text.char_indices() {
            let look = (line.colours[start + at], piece.changed);
            if current.replace(look) != Some(look) {
                let classes = [look.0.class(), if piece.changed { "changed" } else { "" }];
                spans.push((String::new(), classes.join(" ").trim().to_owned()));
            }
            if let Some((text, _)) = spans.last_mut() {
                text.push(character);
            }
        }
        start += piece.text.len();
    }
    spans
}
