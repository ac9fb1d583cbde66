//! The scratch copy of the project that Mendel repairs. It has no history, and while a literal is
//! spoiled its original value is nowhere in it.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;
use mendel_java::source::SourceText;

use super::sample::Drawn;
use super::spoil::spoil;

/// A literal as it stands in the copy.
pub struct Spoiled<'a> {
    pub drawn: Drawn<'a>,
    /// In the spoiled file.
    pub span: Range<usize>,
    pub text: String,
}

/// The files of one round, with the bytes that they had.
pub struct Damage<'a> {
    pub literals: Vec<Spoiled<'a>>,
    originals: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Damage<'a> {
    /// `round` is in the order of files and positions.
    pub fn inflict(root: &Path, encoding: &str, round: &[Drawn<'a>]) -> Result<Self> {
        let mut damage = Self { literals: Vec::new(), originals: BTreeMap::new() };
        for in_file in round.chunk_by(|a, b| a.literal.file == b.literal.file) {
            let path = root.join(&in_file[0].literal.file);
            let bytes = fs::read(&path)?;
            let source = SourceText::decode(&bytes, encoding);
            let (mut spoiled, mut copied) = (String::new(), 0);
            for &drawn in in_file {
                let (literal, mut random) = (drawn.literal, Rng::with_seed(drawn.seed));
                let text = spoil(&literal.text, &literal.value, source.charset(), &mut random)
                    .with_context(|| format!("cannot spoil the literal at {}", literal.place()))?;
                spoiled += &source.text()[copied..literal.span.start];
                let span = spoiled.len()..spoiled.len() + text.len();
                spoiled += &text;
                copied = literal.span.end;
                damage.literals.push(Spoiled { drawn, span, text });
            }
            spoiled += &source.text()[copied..];
            fs::write(&path, source.encode(&spoiled).context("a spoiled file cannot be encoded")?)?;
            damage.originals.insert(path, bytes);
        }
        Ok(damage)
    }

    pub fn undo(&self) -> Result<()> {
        Ok(self.originals.iter().try_for_each(|(path, bytes)| fs::write(path, bytes))?)
    }
}
