//! Large inputs, for a hunt: the files that the project's tests read, and lists that nearly repeat
//! each other. A parser gets deep only on text in its own format.

use std::fs::File;
use std::io::Read;

use mendel_bytecode::{ClassInfo, Operand};
use mendel_project::Module;
use walkdir::WalkDir;

use super::growth::Editor;
use super::pick;
use crate::catalogue::{Shape, TypeId};
use crate::number::{Number, Scalar};
use crate::sequence::{Expr, Text};

const MOST_DOCUMENTS: usize = 100;
const MOST_BYTES: usize = 900;
const MOST_LINES: usize = 24;
const TAB: u16 = b'\t' as u16;
const NEWLINE: u16 = b'\n' as u16;

/// The beginnings of the text files among the test resources that these classes name.
pub(crate) fn documents(module: &Module, tests: &[&ClassInfo]) -> Vec<Text> {
    let instructions = tests.iter().flat_map(|it| &it.methods).flat_map(|it| &it.instructions);
    let constants = Vec::from_iter(instructions.filter_map(|it| match &it.operand {
        Operand::Constant(text) if text.contains('.') => Some(text.trim_matches('"')),
        _ => None,
    }));
    let folders =
        module.test_resources.iter().map(|it| WalkDir::new(&it.source).sort_by_file_name());
    let named = folders.flatten().flatten().filter(|file| {
        let name = file.file_name().to_string_lossy();
        file.file_type().is_file() && constants.iter().any(|it| it.ends_with(&*name))
    });
    let read = |file: walkdir::DirEntry| {
        let mut bytes = Vec::new();
        File::open(file.path()).ok()?.take(MOST_BYTES as u64).read_to_end(&mut bytes).ok()?;
        let last_line =
            bytes.iter().rposition(|&it| it == b'\n').filter(|_| bytes.len() == MOST_BYTES);
        bytes.truncate(last_line.map_or(MOST_BYTES, |at| at + 1));
        Some(String::from_utf8(bytes).ok()?.encode_utf16().collect())
    };
    named.filter_map(read).take(MOST_DOCUMENTS).collect()
}

fn lines(text: &[u16]) -> Vec<&[u16]> {
    text.split_inclusive(|&unit| unit == NEWLINE).collect()
}

impl Editor<'_> {
    /// With this chance in a hundred.
    pub fn document(&mut self, chance: u8) -> Option<Text> {
        let documents = self.seeds.documents.as_ref().filter(|it| !it.is_empty())?;
        let whole = pick(self.random, documents).filter(|_| self.random.u8(..100) < chance)?;
        Some(if self.random.bool() { whole.clone() } else { self.changed_document(whole) })
    }

    /// One line is changed, repeated or taken from another document, or some are dropped.
    pub fn changed_document(&mut self, text: &[u16]) -> Text {
        let mut all = Vec::from_iter(lines(text).into_iter().map(Text::from));
        let at = self.random.usize(..all.len().max(1));
        let other = pick(self.random, self.seeds.documents.as_deref().unwrap_or_default());
        let foreign = other.and_then(|it| pick(self.random, &lines(it)).map(|&it| Text::from(it)));
        match (self.random.u8(..8), foreign) {
            _ if all.is_empty() => {}
            (0, Some(line)) => all.insert(at, line),
            (1, Some(line)) => all[at] = line,
            (2, _) => all.insert(at, all[at].clone()),
            (3, _) => drop(all.remove(at)),
            (4, _) => all.truncate(at + 1),
            _ => {
                let line = all[at].strip_suffix(&[NEWLINE]).unwrap_or(&all[at]).to_vec();
                all[at] = self.changed_line(&line).iter().copied().chain([NEWLINE]).collect();
            }
        }
        all.concat().into_iter().take(2 * MOST_BYTES).collect()
    }

    /// Numbers in a document are mostly counts and positions, which matter when they are off by little.
    /// A tab often stands where a blank is allowed too.
    fn changed_line(&mut self, line: &[u16]) -> Text {
        if line.contains(&TAB) && self.random.u8(..4) == 0 {
            return line.iter().map(|&unit| if unit == TAB { b' '.into() } else { unit }).collect();
        }
        let digit =
            self.random.choice(Vec::from_iter((0..line.len()).filter(|&at| is_digit(line[at]))));
        let Some(at) = digit.filter(|_| self.random.bool()) else { return self.changed_text(line) };
        [&line[..at], &[self.random.digit(10) as u16], &line[at + 1..]].concat().into()
    }

    /// Whether it is long and of several lines, in a search that takes such inputs.
    pub fn is_document(&self, text: &[u16]) -> bool {
        self.seeds.documents.is_some() && text.len() > 40 && lines(text).len() > 2
    }

    /// Changes a document that is spelt in bytes or characters, each of which counts as a literal.
    pub fn change_spelt_document(&mut self) -> bool {
        if self.seeds.documents.is_none() || self.random.u8(..4) == 0 {
            return false;
        }
        let Some(old @ Expr::Array(element, _)) = self.earlier(|it| it.spelt_text().is_some())
        else {
            return false;
        };
        let (Shape::Scalar(kind), Some(text)) = (&self.catalogue[element].shape, old.spelt_text())
        else {
            return false;
        };
        let new = Expr::Array(element, units(*kind, &self.changed_document(&text)));
        let place = self.sequence.part_mut(self.catalogue, 0, &|it| *it == old);
        place.map(|(place, _)| *place = new).is_some()
    }

    /// A document's bytes or lines, many short texts, or an earlier list with a change or two.
    pub fn large_items(&mut self, element: TypeId) -> Option<Vec<Expr>> {
        self.seeds.documents.as_ref()?;
        let shape = &self.catalogue[element].shape;
        match (shape, self.random.u8(..8)) {
            (Shape::Scalar(kind @ (Scalar::Byte | Scalar::Char)), _) => {
                Some(units(*kind, &self.document(50)?))
            }
            (Shape::Text, 0 | 1) => {
                let text = self.document(100)?;
                let lines = text.split(|&unit| unit == NEWLINE).take(MOST_LINES);
                Some(lines.map(|line| Expr::Text(line.into())).collect())
            }
            (Shape::Text, 2) => {
                let letters = (b'a'..).take(self.random.usize(4..12));
                Some(letters.map(|it| Expr::Text([it.into()].into())).collect())
            }
            (Shape::Text | Shape::Scalar(_), 3..6) => {
                let is_like = |it: &Expr| matches!(it, Expr::Array(of, _) if *of == element);
                let mut items = self.earlier(is_like)?.operands().to_vec();
                (0..self.random.usize(1..3)).for_each(|_| self.change_items(&mut items, shape));
                Some(items)
            }
            _ => None,
        }
    }
}

pub(super) fn units(kind: Scalar, text: &[u16]) -> Vec<Expr> {
    text.iter().map(|&unit| Expr::Number(Number::whole(kind, unit.into()))).collect()
}

pub(super) fn is_digit(unit: u16) -> bool {
    u8::try_from(unit).is_ok_and(|it| it.is_ascii_digit())
}
