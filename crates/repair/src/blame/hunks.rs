//! The runs of changed lines in one file, with the words that tell them apart.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use mendel_java::lexer;
use mendel_java::patch::is_java;
use similar::{Algorithm, DiffTag};

use crate::result::{MainChange, Place};

pub struct Hunk {
    pub change: MainChange,
    /// On the new side; empty where lines were only removed.
    pub lines: Range<u32>,
    /// The names that it gives a value to, which code elsewhere may read.
    pub defines: Vec<String>,
    /// The words that are on only one of its sides.
    pub differing: HashSet<String>,
}

impl Hunk {
    pub fn distance(&self, line: u32) -> u32 {
        if self.lines.is_empty() {
            return u32::from(
                !(self.lines.start.saturating_sub(1)..=self.lines.start).contains(&line),
            ) * line.abs_diff(self.lines.start);
        }
        self.lines.start.saturating_sub(line).max((line + 1).saturating_sub(self.lines.end))
    }
}

/// The runs of changed lines, without those that change only comments, imports or layout.
pub fn hunks_of(path: &Path, before: &str, after: &str) -> Vec<Hunk> {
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
        let defines = constants_defined(&now);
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

/// The names that these tokens give a constant value to.
pub fn constants_defined(code: &[&str]) -> Vec<String> {
    let is_constant = code.contains(&"final") && code.contains(&"static");
    let assigned = code.windows(2).filter(|pair| is_constant && pair[1] == "=");
    assigned.map(|pair| pair[0].to_string()).collect()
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
