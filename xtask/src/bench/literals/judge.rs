//! Compares a first candidate with the literal that was spoiled.

use std::time::Duration;

use anyhow::Result;
use mendel_java::lexer::{self, TokenKind};
use mendel_java::patch::{FileUpdate, is_java};
use mendel_java::syntax::Unit;
use mendel_java::value::Value;
use mendel_jvm::{CompileRequest, Source, Workers};
use mendel_repair::measure::{Searched, Trial};

use super::copy::Spoiled;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// The literal has its value again, and nothing else changed.
    Restored,
    /// The test passes, and only literals changed.
    Passing,
    /// The test passes after some other edit.
    OtherRepair,
    Unrepaired,
    /// No test fails with the spoiled value.
    Harmless,
    /// Its test does not pass with the original value either.
    NotPassing,
}

pub struct Row<'a> {
    pub spoiled: Spoiled<'a>,
    pub grade: Grade,
    pub searched: Option<Searched>,
}

impl<'a> Row<'a> {
    pub fn judge(workers: &Workers, spoiled: Spoiled<'a>, trial: Trial) -> Result<Self> {
        let (grade, searched) = match trial {
            Trial::Passes => (Grade::Harmless, None),
            Trial::Skipped => (Grade::NotPassing, None),
            Trial::Searched(searched) => {
                (grade(workers, &spoiled, &searched.updates)?, Some(searched))
            }
        };
        Ok(Self { spoiled, grade, searched })
    }

    /// `None` for a literal that is counted apart.
    pub fn time(&self) -> Option<Duration> {
        self.searched.as_ref().filter(|_| self.grade != Grade::NotPassing).map(|it| it.time)
    }
}

fn grade(workers: &Workers, spoiled: &Spoiled, updates: &[FileUpdate]) -> Result<Grade> {
    let keeps_code = |update: &FileUpdate| {
        is_java(&update.path) && skeleton(&update.before_text) == skeleton(&update.after_text)
    };
    if updates.is_empty() {
        return Ok(Grade::Unrepaired);
    }
    if !updates.iter().all(keeps_code) {
        return Ok(Grade::OtherRepair);
    }
    let original = spoiled.drawn.literal;
    let is_restored = match replacement(spoiled, updates) {
        Some(text) if text == original.text => true,
        Some(text) => value_of(workers, text)?.is_some_and(|value| value.same_as(&original.value)),
        None => false,
    };
    Ok(if is_restored { Grade::Restored } else { Grade::Passing })
}

/// What now stands in the spoiled literal's place, if nothing else changed.
fn replacement<'u>(spoiled: &Spoiled, updates: &'u [FileUpdate]) -> Option<&'u str> {
    let [update] = updates else { return None };
    let before = Some(&update.before_text).filter(|_| update.path == spoiled.drawn.literal.file)?;
    let rest = update.after_text.strip_prefix(before.get(..spoiled.span.start)?)?;
    rest.strip_suffix(before.get(spoiled.span.end..)?)
}

/// The tokens, with a blank for each literal and its sign.
fn skeleton(text: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    for token in lexer::code_tokens(text) {
        let word = &text[token.span];
        if let [.., before, "-"] = tokens[..]
            && token.kind == TokenKind::Number
            && (before == "return" || "(,={?:+-*/".contains(before) && !before.is_empty())
        {
            tokens.pop();
        }
        let is_literal = matches!(token.kind, TokenKind::Number | TokenKind::Text);
        tokens.push(if is_literal || matches!(word, "true" | "false") { "" } else { word });
    }
    tokens
}

/// The value of a literal, as javac reads it.
fn value_of(workers: &Workers, literal: &str) -> Result<Option<Value>> {
    let text = format!("class Literal {{ Object value = {literal}; }}").into();
    let source = Source { path: "Literal.java".into(), text };
    let request = CompileRequest {
        sources: vec![source.clone()],
        trees: vec![source.path.clone()],
        ..CompileRequest::default()
    };
    let tree = workers.compile(&request)?.trees.remove(&source.path);
    let unit = tree.and_then(|tree| Unit::new(source.path, source.text, tree));
    Ok(unit
        .and_then(|unit| unit.nodes().find_map(|node| node.child("initializer"))?.signed_literal()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_belongs_to_its_literal_but_an_operator_does_not() {
        assert_eq!(skeleton("f(-1, \"a\", true)"), skeleton("f(2.5, \"\", false)"));
        assert_ne!(skeleton("f(a - 1)"), skeleton("f(a + 1)"));
        assert_ne!(skeleton("f(2 - 1)"), skeleton("f(1)"));
    }
}
