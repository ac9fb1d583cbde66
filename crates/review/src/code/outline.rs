//! Where a method stands in its file, which of its lines changed, and where it returns.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use mendel_bytecode::opcode::{ACONST_NULL, GETSTATIC, GOTO, IRETURN, LDC2_W, RETURN};
use mendel_bytecode::{MethodInfo, Operand};
use mendel_java::lexer;
use mendel_java::names::simple_name;
use similar::{Algorithm, DiffOp};

use super::catalog::{Catalog, RoutineId};
use crate::result::Place;
use crate::sides::Rev;

/// Each token of a file with its line.
type Tokens = Rc<[(String, u32)]>;

/// Keeps the tokens of the files that have been asked about.
#[derive(Default)]
pub struct Outlines(RefCell<HashMap<(Rev, PathBuf), Tokens>>);

pub struct Outline {
    pub place: Place,
    tokens: Tokens,
    /// From its first annotation or modifier, then from its name. Absent if javac wrote the method.
    declaration: Option<(usize, Range<usize>)>,
}

/// One return instruction.
#[derive(Clone, Copy)]
pub struct Exit {
    pub line: Option<u32>,
    /// Whether the source itself says that the result is always the same, as `return false` does.
    pub is_literal: bool,
}

impl Outlines {
    pub fn of(&self, catalog: &Catalog, id: RoutineId, rev: Rev) -> Option<Outline> {
        let (class, method) = catalog.version(id, rev)?;
        let file = class.file.clone()?;
        let text = catalog.programs[rev].texts.get(&file)?;
        let tokens =
            self.0.borrow_mut().entry((rev, file.clone())).or_insert_with(|| read(text)).clone();
        let lines = || method.instructions.iter().filter_map(|it| it.line);
        let name =
            if method.name == "<init>" { simple_name(&class.info.name) } else { &method.name };
        let declaration = declaration(&tokens, name, lines().next()?);
        let lines = match &declaration {
            Some((_, span)) => tokens[span.start].1..=tokens[span.end - 1].1,
            None => lines().min()?..=lines().max()?,
        };
        Some(Outline { place: Place { file, lines }, tokens, declaration })
    }
}

fn read(text: &str) -> Tokens {
    let (mut line, mut counted) = (1, 0);
    let with_line = |token: lexer::Token| {
        let between = &text[counted..token.span.start];
        line += (between.matches(['\n', '\r']).count() - between.matches("\r\n").count()) as u32;
        counted = token.span.start;
        (text[token.span].to_owned(), line)
    };
    lexer::code_tokens(text).map(with_line).collect()
}

/// The innermost method of this name around a line.
fn declaration(tokens: &[(String, u32)], name: &str, line: u32) -> Option<(usize, Range<usize>)> {
    let word = |at: usize| tokens.get(at).map_or("", |(word, _)| word);
    let is_named = |at: &usize| {
        word(*at) == name && word(at + 1) == "(" && !matches!(word(at - 1), "." | "new")
    };
    let with_body = |at: usize| {
        let after = closing(tokens, at + 1)? + 1;
        let opening = match word(after) {
            "throws" => (after..tokens.len()).find(|&next| matches!(word(next), "{" | ";"))?,
            _ => after,
        };
        let end = closing(tokens, Some(opening).filter(|&at| word(at) == "{")?)?;
        (tokens[end].1 >= line).then_some(at..end + 1)
    };
    let before = tokens.partition_point(|(_, at)| *at <= line);
    let span = (1..before).rev().filter(is_named).find_map(with_body)?;
    let mut depth = 0;
    let ends_previous = |at: &usize| {
        depth += i32::from(word(*at) == ")") - i32::from(word(*at) == "(");
        depth <= 0 && matches!(word(*at), ";" | "{" | "}")
    };
    Some(((0..span.start).rev().find(ends_previous).map_or(0, |at| at + 1), span))
}

fn closing(tokens: &[(String, u32)], opening: usize) -> Option<usize> {
    let mut depth = 0;
    (opening..tokens.len()).find(|&at| {
        depth += match tokens[at].0.as_str() {
            "(" | "{" => 1,
            ")" | "}" => -1,
            _ => 0,
        };
        depth <= 0
    })
}

impl Outline {
    pub fn is_written(&self) -> bool {
        self.declaration.is_some()
    }

    /// Its tokens; none if javac wrote it.
    pub fn code(&self, with_annotations: bool) -> Vec<String> {
        let span = self
            .declaration
            .clone()
            .map(|(first, span)| if with_annotations { first..span.end } else { span });
        self.tokens[span.unwrap_or_default()].iter().map(|(word, _)| word.clone()).collect()
    }

    fn lines(&self) -> BTreeMap<u32, Vec<&str>> {
        let mut lines: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
        for (word, line) in self.tokens.iter().filter(|(_, line)| self.place.lines.contains(line)) {
            lines.entry(*line).or_default().push(word);
        }
        lines
    }

    /// For each of its lines that `old` has too, the number that it has there.
    pub fn kept_lines(&self, old: &Outline) -> BTreeMap<u32, u32> {
        let [(old_numbers, old_code), (numbers, code)]: [(Vec<_>, Vec<_>); 2] =
            [old, self].map(|outline| outline.lines().into_iter().unzip());
        let mut kept = BTreeMap::new();
        for run in mendel_java::diff::runs(Algorithm::Patience, &old_code, &code) {
            if let DiffOp::Equal { old_index, new_index, len } = run {
                kept.extend(
                    (0..len).map(|at| (numbers[new_index + at], old_numbers[old_index + at])),
                );
            }
        }
        kept
    }

    /// Its lines that `old` lacks, without those that only hold brackets.
    pub fn changed_lines(&self, old: Option<&Outline>) -> BTreeSet<u32> {
        let kept = old.map(|old| self.kept_lines(old)).unwrap_or_default();
        let says_something = |words: &[&str]| {
            words.iter().any(|it| !matches!(*it, "{" | "}" | ")" | ";" | "else" | "try"))
        };
        let changed = self
            .lines()
            .into_iter()
            .filter(|(line, words)| !kept.contains_key(line) && says_something(words));
        changed.map(|(line, _)| line).collect()
    }
}

impl Exit {
    /// In the order in which the probes number them.
    pub fn all(method: &MethodInfo) -> Vec<Exit> {
        let code = &method.instructions;
        let is_jumped_to = |target: usize| {
            code.iter().enumerate().any(|(at, it)| {
                it.opcode == GOTO && it.operand == Operand::Number(target as i64 - at as i64)
            })
        };
        let is_literal = |at: usize| {
            let is_boxing = |at: &usize| matches!(&code[*at].operand, Operand::Member(it) if it.name == "valueOf" && it.owner.starts_with("java.lang."));
            let source = at
                .checked_sub(1)
                .and_then(|last| if is_boxing(&last) { last.checked_sub(1) } else { Some(last) });
            source.is_some_and(|source| {
                matches!(code[source].opcode, ACONST_NULL..=LDC2_W | GETSTATIC)
                    && !is_jumped_to(source + 1)
            })
        };
        let returns =
            code.iter().enumerate().filter(|(_, it)| matches!(it.opcode, IRETURN..=RETURN));
        returns.map(|(at, it)| Exit { line: it.line, is_literal: is_literal(at) }).collect()
    }
}
