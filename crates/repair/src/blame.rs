//! The changes outside the tests, and which of them a failure most likely goes back to.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use mendel_java::lexer;
use mendel_java::patch::is_java;
use mendel_java::recording::{Frame, Recording};
use mendel_java::source::SourceText;
use similar::{Algorithm, DiffTag};

use crate::error::Result;
use crate::lab::{Lab, Side};
use crate::result::{MainChange, Place};

const MOST_SHOWN: usize = 2;
/// A larger file is data, and its diff would explain nothing.
const LARGEST_FILE: usize = 2 << 20;

pub struct Blame<'a> {
    side: &'a Side,
    root: &'a Path,
    hunks: Vec<Hunk>,
}

struct Hunk {
    change: MainChange,
    /// On the new side; empty where lines were only removed.
    lines: Range<u32>,
    /// The names that it gives a value to, which code elsewhere may read.
    defines: Vec<String>,
    /// The words that are on only one of its sides.
    differing: HashSet<String>,
}

impl<'a> Blame<'a> {
    /// Reads the changed main sources, main resources and build files.
    pub fn new(lab: &Lab<'a>, old: &Side, changed: &[PathBuf]) -> Result<Self> {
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
        Ok(Self { side, root: project.root(), hunks })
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

    /// Every change that a run went through or read, likeliest cause first.
    pub fn reached(&self, recording: &Recording, stack: &[Frame]) -> Vec<&MainChange> {
        self.ranked(recording, stack, "").into_iter().map(|(_, hunk)| &hunk.change).collect()
    }

    fn ranked(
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
        let names_read = self.words_at(&executed);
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
                _ if hunk.defines.iter().any(|name| names_read.contains(name)) => 9,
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

    fn places<'c>(&self, lines: impl Iterator<Item = (&'c str, u32)>) -> BTreeSet<Place> {
        let mut files = std::collections::HashMap::new();
        let place = |(class, line)| {
            Some(Place {
                file: files.entry(class).or_insert_with(|| self.side.main_file(class)).clone()?,
                line,
            })
        };
        lines.filter_map(place).collect()
    }

    fn words_at(&self, places: &BTreeSet<Place>) -> HashSet<String> {
        let places: Vec<&Place> = places.iter().collect();
        let mut words = HashSet::new();
        for same_file in places.chunk_by(|a, b| a.file == b.file) {
            let bytes = fs::read(self.root.join(&same_file[0].file)).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let lines: Vec<&str> = text.lines().collect();
            let executed = same_file
                .iter()
                .filter_map(|place| lines.get((place.line as usize).checked_sub(1)?));
            words.extend(executed.flat_map(|line| lexer::words(line)).map(String::from));
        }
        words
    }
}

impl Hunk {
    fn distance(&self, line: u32) -> u32 {
        if self.lines.is_empty() {
            return u32::from(
                !(self.lines.start.saturating_sub(1)..=self.lines.start).contains(&line),
            ) * line.abs_diff(self.lines.start);
        }
        self.lines.start.saturating_sub(line).max((line + 1).saturating_sub(self.lines.end))
    }
}

/// The runs of changed lines, without those that change only comments, imports or layout.
fn hunks_of(path: &Path, before: &str, after: &str) -> Vec<Hunk> {
    let (old, new): (Vec<&str>, Vec<&str>) = (before.lines().collect(), after.lines().collect());
    let (old_code, new_code) = (code_by_line(path, before), code_by_line(path, after));
    let runs = mendel_java::diff::runs(Algorithm::Patience, &old, &new);
    let ops =
        runs.iter().map(similar::DiffOp::as_tag_tuple).filter(|(tag, ..)| *tag != DiffTag::Equal);
    let hunk = |(_, removed, added): (DiffTag, Range<usize>, Range<usize>)| {
        let (was, now) =
            (old_code.get(removed.clone())?.concat(), new_code.get(added.clone())?.concat());
        let is_imports = |code: &[&str]| code.first().is_none_or(|first| *first == "import");
        if was == now || (is_imports(&was) && is_imports(&now)) {
            return None;
        }
        let words = |code: &[&str]| terms(code.iter().flat_map(|token| lexer::words(token)));
        let is_constant = now.contains(&"final") && now.contains(&"static");
        let defines = now
            .windows(2)
            .filter(|pair| pair[1] == "=" && is_constant)
            .map(|pair| pair[0].to_string())
            .collect();
        let lines = added.start as u32 + 1..added.end as u32 + 1;
        let text = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect();
        let change = MainChange {
            place: Place { file: path.into(), line: lines.start },
            removed: text(&old[removed]),
            added: text(&new[added]),
        };
        Some(Hunk { change, lines, defines, differing: &words(&was) ^ &words(&now) })
    };
    ops.filter_map(hunk).collect()
}

/// The tokens that start on each line.
fn code_by_line<'t>(path: &Path, text: &'t str) -> Vec<Vec<&'t str>> {
    if !is_java(path) {
        return text.lines().map(|line| line.split_whitespace().collect()).collect();
    }
    let mut tokens = lexer::code_tokens(text).peekable();
    let mut end = 0;
    let on_line = |line: &str| {
        end += line.len();
        let own = std::iter::from_fn(|| tokens.next_if(|token| token.span.start < end));
        own.map(|token| &text[token.span]).collect()
    };
    text.split_inclusive('\n').map(on_line).collect()
}

/// The words in lower case, with those in camel case split up.
pub fn terms<'t>(words: impl Iterator<Item = &'t str>) -> HashSet<String> {
    const COMMON: [&str; 8] = ["is", "get", "set", "new", "null", "to", "of", "error"];
    let parts = words.flat_map(|word| {
        let letters: Vec<char> = word.chars().collect();
        let humps = letters.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase()));
        humps.map(|hump| hump.iter().collect::<String>().to_lowercase()).collect::<Vec<_>>()
    });
    parts.filter(|part| !COMMON.contains(&part.as_str())).collect()
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changes_to_code_are_hunks() {
        let before = "import a.B;\n\n/* one\n two */\nstatic final int DAYS = 21;\n\nint f() { return 1; }\n";
        let after = "import a.C;\n\n/* one\n three */\nstatic final int DAYS = 21;\n\nint f() { return 1; }\n";
        assert!(hunks_of(Path::new("A.java"), before, after).is_empty());
        let hunks = hunks_of(Path::new("A.java"), before, &before.replace("21", "28"));
        assert_eq!(
            (hunks[0].lines.clone(), hunks[0].defines.clone()),
            (5..6, vec!["DAYS".to_string()])
        );
    }
}
