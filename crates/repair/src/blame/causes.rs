//! Reads the changes outside the tests, and finds those that a failure most likely goes back to.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use mendel_java::lexer;
use mendel_java::patch::is_java;
use mendel_java::recording::{Frame, Recording};
use mendel_java::source::SourceText;

use super::hunks::{Hunk, hunks_of, terms};
use crate::error::Result;
use crate::lab::{Lab, Side};
use crate::result::{MainChange, Place};

const MOST_SHOWN: usize = 2;
/// A larger file is data, and its diff would explain nothing.
const LARGEST_FILE: usize = 2 << 20;

pub struct Blame<'a> {
    pub(super) side: &'a Side,
    pub(super) old: &'a Side,
    root: &'a Path,
    pub(super) hunks: Vec<Hunk>,
}

impl<'a> Blame<'a> {
    /// Reads the changed main sources, main resources and build files.
    pub fn new(lab: &Lab<'a>, old: &'a Side, changed: &[PathBuf]) -> Result<Self> {
        let (project, side) = (lab.job.project, lab.side);
        let is_main_source = |path: &Path| {
            [side, old].iter().any(|side| {
                let compilations = side.build.modules.iter().flat_map(|module| &module.main);
                compilations
                    .flat_map(|compilation| &compilation.source_roots)
                    .any(|root| side.build.root.join(path).starts_with(root))
            })
        };
        let is_relevant = |path: &&PathBuf| {
            is_main_source(path)
                || path.ends_with("pom.xml")
                || path.iter().any(|part| part == "main")
        };
        let mut hunks = Vec::new();
        for path in changed.iter().filter(is_relevant) {
            let sides = [project.old_bytes(path), fs::read(project.root().join(path)).ok()]
                .map(Option::unwrap_or_default);
            if sides.iter().all(|bytes| bytes.len() < LARGEST_FILE && !bytes.contains(&0)) {
                let [before, after] =
                    sides.map(|bytes| SourceText::decode(&bytes, &lab.module.encoding));
                hunks.extend(hunks_of(path, before.text(), after.text()));
            }
        }
        Ok(Self { side, old, root: project.root(), hunks })
    }

    /// The changes that a run went through, likeliest cause first.
    /// `evidence` is text about the failure, whose words may show in the change.
    pub fn behind(
        &self,
        recording: &Recording,
        stack: &[Frame],
        evidence: &str,
    ) -> Vec<MainChange> {
        let ranked = self.ranked(recording, stack, evidence);
        let best = ranked.first().map_or(0, |(score, _)| *score);
        let close = ranked.into_iter().take_while(|(score, _)| score * 4 >= best * 3);
        close.take(MOST_SHOWN).map(|(_, hunk)| hunk.change.clone()).collect()
    }

    pub(super) fn ranked(
        &self,
        recording: &Recording,
        stack: &[Frame],
        evidence: &str,
    ) -> Vec<(usize, &Hunk)> {
        let on_stack =
            self.places(stack.iter().filter_map(|frame| Some((frame.class.as_str(), frame.line?))));
        let mut executed =
            self.places(recording.lines.iter().map(|(class, line)| (class.as_str(), *line)));
        executed.extend(on_stack.iter().cloned());
        let code = self.text_of(&executed, |_| false);
        let names_read: HashSet<&str> = lexer::words(&code).collect();
        let evidence = terms(lexer::words(evidence));
        let top = stack.iter().find_map(|frame| {
            Some(Place { file: self.side.main_file(&frame.class)?, line: frame.line? })
        });
        let score = |hunk: &Hunk| {
            let distance = |place: &Place| {
                (place.file == hunk.change.place.file).then(|| hunk.distance(place.line))
            };
            let nearest = |places: &BTreeSet<Place>| {
                places.iter().filter_map(distance).min().unwrap_or(u32::MAX)
            };
            let reach = match nearest(&executed) {
                0 => 10,
                _ if hunk.defines.iter().any(|name| names_read.contains(name.as_str())) => 9,
                1..=2 => 5,
                _ if !is_java(&hunk.change.place.file) => 1,
                _ => return 0,
            };
            let shown =
                hunk.differing.iter().filter(|word| evidence.contains(*word)).count().min(4);
            let at_top = top.as_ref().and_then(distance).is_some_and(|distance| distance <= 1);
            reach
                + 3 * usize::from(!hunk.change.removed.is_empty())
                + 3 * shown
                + 4 * usize::from(nearest(&on_stack) == 0)
                + 12 * usize::from(at_top)
        };
        let mut ranked: Vec<(usize, &Hunk)> = self
            .hunks
            .iter()
            .map(|hunk| (score(hunk), hunk))
            .filter(|(score, _)| *score > 0)
            .collect();
        ranked.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        ranked
    }

    /// The changes in `file` that remove or add a line on which `name` is declared.
    pub fn declaring(&self, file: &Path, name: &str) -> Option<MainChange> {
        let declares = |line: &String| {
            let code = lexer::code(line);
            code.windows(2).any(|pair| {
                pair[1] == name
                    && !matches!(
                        pair[0],
                        "." | "(" | "," | "=" | "return" | "new" | "*" | "#" | "link"
                    )
            })
        };
        let hunks =
            self.hunks.iter().map(|hunk| &hunk.change).filter(|change| change.place.file == file);
        let change = hunks
            .into_iter()
            .find(|change| change.removed.iter().chain(&change.added).any(declares))?;
        // Of a whole file that came or went, only that line is of interest.
        if change.removed.len() + change.added.len() <= 6 {
            return Some(change.clone());
        }
        let offset = change.added.iter().position(declares).unwrap_or_default() as u32;
        let only = |lines: &[String]| {
            lines.iter().find(|line| declares(line)).cloned().into_iter().collect()
        };
        let place = Place { file: file.into(), line: change.place.line + offset };
        Some(MainChange { place, removed: only(&change.removed), added: only(&change.added) })
    }

    pub(super) fn places<'c>(
        &self,
        lines: impl Iterator<Item = (&'c str, u32)>,
    ) -> BTreeSet<Place> {
        let mut files = std::collections::HashMap::new();
        let place = |(class, line)| {
            Some(Place {
                file: files.entry(class).or_insert_with(|| self.side.main_file(class)).clone()?,
                line,
            })
        };
        lines.filter_map(place).collect()
    }

    /// The lines at these places, and any others of their files that `is_wanted` too.
    pub(super) fn text_of(
        &self,
        places: &BTreeSet<Place>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> String {
        let places: Vec<&Place> = places.iter().collect();
        let mut found = String::new();
        for same_file in places.chunk_by(|a, b| a.file == b.file) {
            let bytes = fs::read(self.root.join(&same_file[0].file)).unwrap_or_default();
            for (line, text) in (1..).zip(String::from_utf8_lossy(&bytes).split_inclusive('\n')) {
                if same_file.binary_search_by_key(&line, |place| place.line).is_ok()
                    || is_wanted(text)
                {
                    found += text;
                }
            }
        }
        found
    }
}
