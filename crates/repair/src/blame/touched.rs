//! The lines and methods of main code that one run went through, and which of them changed.

use std::collections::{BTreeSet, HashSet};

use mendel_bytecode::MethodInfo;
use mendel_java::lexer;
use mendel_java::names::simple_name;
use mendel_java::recording::Recording;

use super::causes::Blame;
use super::hunks::constants_defined;
use crate::result::{MainChange, Place};

#[derive(Default)]
pub struct Touched {
    /// The changed text that the run executed or read, before and after.
    pub edits: Vec<(String, String)>,
    /// The lines that it executed in changed classes, and the constants that those name.
    pub code: String,
}

impl Blame<'_> {
    pub fn touched(&self, recording: &Recording) -> Touched {
        let executed =
            self.places(recording.lines.iter().map(|(class, line)| (class.as_str(), *line)));
        let defined = |line: &str| constants_defined(&lexer::code(line));
        let lines = self.text_of(&executed, |line| !defined(line).is_empty());
        // A class's initializer runs all its constants, of which the test may need only one.
        let (mut constants, mut code): (Vec<&str>, Vec<&str>) =
            lines.lines().partition(|line| !defined(line).is_empty());
        let mut names: HashSet<&str> = code.iter().flat_map(|line| lexer::words(line)).collect();
        let is_among = |line: &str, names: &HashSet<&str>| {
            defined(line).iter().any(|name| names.contains(name.as_str()))
        };
        while let Some(at) = constants.iter().position(|line| is_among(line, &names)) {
            names.extend(lexer::words(constants[at]));
            code.push(constants.swap_remove(at));
        }
        let is_reached = |change: &MainChange, offset: usize| {
            let (line, text) = (change.place.line + offset as u32, &change.added[offset]);
            match defined(text).is_empty() {
                true => executed.contains(&Place { file: change.place.file.clone(), line }),
                false => is_among(text, &names),
            }
        };
        let changes = self.hunks.iter().map(|hunk| &hunk.change);
        let reached =
            changes.flat_map(|change| reached_lines(change, |offset| is_reached(change, offset)));
        let mut edits = Vec::from_iter(reached);
        // Lines that were only removed are reached by what is near them.
        if edits.is_empty() {
            edits = self
                .ranked(recording, &[], "")
                .iter()
                .map(|(_, hunk)| whole(&hunk.change))
                .collect();
        }
        Touched { edits, code: code.join("\n") }
    }

    /// The methods that ran and whose code is not what it was. A constructor has its class's name.
    pub fn changed_methods(&self, recording: &Recording) -> BTreeSet<String> {
        let has_same_code = |a: &MethodInfo, b: &MethodInfo| {
            let [a, b] =
                [a, b].map(|method| method.instructions.iter().map(|it| (it.opcode, &it.operand)));
            a.eq(b)
        };
        let mut names = BTreeSet::new();
        for lines in recording.lines.chunk_by(|a, b| a.0 == b.0) {
            let Some(class) = self.side.api().class(&lines[0].0) else { continue };
            let before = self.old.api().class(&class.name).map_or(&[][..], |old| &old.methods);
            let has_run = |method: &&MethodInfo| {
                method
                    .instructions
                    .iter()
                    .any(|it| lines.iter().any(|(_, line)| it.line == Some(*line)))
            };
            let is_changed = |method: &&MethodInfo| {
                !before.iter().any(|old| old.name == method.name && has_same_code(old, method))
            };
            let name = |method: &MethodInfo| match method.name.as_str() {
                "<init>" => simple_name(&class.name).to_string(),
                name => name.to_string(),
            };
            names.extend(
                class
                    .methods
                    .iter()
                    .filter(|it| it.name != "<clinit>")
                    .filter(is_changed)
                    .filter(has_run)
                    .map(name),
            );
        }
        names
    }
}

/// Neighbouring constants change together but are read apart, so a change is taken line by line
/// where its lines pair up.
fn reached_lines(change: &MainChange, is_reached: impl Fn(usize) -> bool) -> Vec<(String, String)> {
    if change.removed.len() != change.added.len() {
        return Vec::from_iter((0..change.added.len()).any(is_reached).then(|| whole(change)));
    }
    let (mut pairs, mut goes_on) = (Vec::new(), false);
    for (offset, (before, after)) in change.removed.iter().zip(&change.added).enumerate() {
        let counts = goes_on || is_reached(offset);
        goes_on = counts && !lexer::code(after).last().is_some_and(|end| ";}".contains(end));
        pairs.extend(counts.then(|| (before.clone(), after.clone())));
    }
    pairs
}

fn whole(change: &MainChange) -> (String, String) {
    (change.removed.join("\n"), change.added.join("\n"))
}
