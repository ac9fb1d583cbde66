//! Inventing and changing strings, and putting what a comparison wanted in the place of what it got.

use super::growth::Editor;
use super::pick;
use crate::lab::Hint;
use crate::number::{Number, Scalar};
use crate::sequence::{Expr, Text};

const LONGEST: usize = 160;

/// The last is the only file that the guard lets a run look for.
const WORDS: [&str; 24] = [
    "",
    "a",
    "b",
    "abc",
    "A",
    "x",
    "Hello World",
    " ",
    "0",
    "1",
    "-1",
    "42",
    "1.5",
    "1e3",
    "true",
    "null",
    "a,b",
    "a=b",
    "a.b",
    "\n",
    "UTF-8",
    "2020-01-31",
    "9223372036854775808",
    "no-such-file",
];
const UNUSUAL: [u16; 10] = [0, 9, 10, 13, 0x7F, 0xE9, 0x20AC, 0xD83D, 0xDE00, 0xFFFF];

impl Editor<'_> {
    pub fn character(&mut self) -> u16 {
        let seeded = self.random.bool().then(|| self.token());
        let seeded = seeded.and_then(|token| pick(self.random, &token).copied());
        seeded.unwrap_or_else(|| match self.random.u8(..12) {
            0 => UNUSUAL[self.random.usize(..UNUSUAL.len())],
            1..4 => self.random.u16(32..127),
            4..7 => self.random.digit(10) as u16,
            7..9 => self.random.uppercase() as u16,
            _ => self.random.lowercase() as u16,
        })
    }

    fn token(&mut self) -> Text {
        let pool = self.pool();
        let seeded = pick(self.random, &pool.texts).filter(|_| self.random.u8(..5) > 0).cloned();
        seeded.unwrap_or_else(|| WORDS[self.random.usize(..WORDS.len())].encode_utf16().collect())
    }

    pub fn text(&mut self) -> Text {
        match self.random.u8(..12) {
            0..3 => WORDS[self.random.usize(..4)].encode_utf16().collect(),
            3..6 => match self.earlier(|it| matches!(it, Expr::Text(_))) {
                Some(Expr::Text(text)) if self.random.bool() => text,
                Some(Expr::Text(text)) => self.changed_text(&text),
                _ => self.token(),
            },
            6..9 => self.token(),
            9 => (0..self.random.usize(1..6)).map(|_| self.character()).collect(),
            _ => (0..self.random.usize(2..5))
                .flat_map(|_| self.token().to_vec())
                .take(LONGEST)
                .collect(),
        }
    }

    pub fn changed_text(&mut self, text: &[u16]) -> Text {
        let mut units = text.to_vec();
        let start = match self.random.u8(..6) {
            0 => 0,
            1 | 2 => units.len(),
            _ => self.random.usize(..=units.len()),
        };
        let reach = if self.random.u8(..4) == 0 { units.len() } else { self.random.usize(1..4) };
        let end = units.len().min(start + reach);
        let at = self.random.usize(..units.len().max(1));
        match self.random.u8(..16) {
            0..5 => drop(units.splice(start..start, self.token().iter().copied())),
            5..7 => units.insert(start, self.character()),
            7..9 => drop(units.splice(start..end, self.token().iter().copied())),
            9 if !units.is_empty() => units[at] = self.character(),
            10 if !units.is_empty() => {
                units[at] = units[at].wrapping_add_signed(self.random.i16(-3..=3))
            }
            11 if !units.is_empty() => drop(units.remove(at)),
            12 => drop(units.drain(start..end)),
            13 => {
                let times = if self.random.u8(..4) == 0 { self.random.usize(2..34) } else { 1 };
                drop(units.splice(at..at, text[at..text.len().min(at + reach)].repeat(times)));
            }
            14 => return self.token(),
            _ => units.push(self.character()),
        }
        units.truncate(LONGEST);
        units.into()
    }

    /// Changes one literal that holds one side of the comparison, so that it holds the other.
    pub fn follow(&mut self, hint: &Hint) -> bool {
        let side = usize::from(self.random.u8(..4) == 0);
        let (had, wanted) = (hint.numbers[side], hint.numbers[1 - side]);
        let nudge = [0.0, 0.0, 1.0, -1.0][self.random.usize(..4)];
        let as_text = |number: f64| Text::from([number as u16]);
        let texts = match &hint.texts {
            Some(texts) if had == wanted || self.random.bool() => {
                let side = self.random.usize(..2);
                [texts[side].clone(), texts[1 - side].clone()]
            }
            _ => [as_text(had), as_text(wanted + nudge)],
        };
        let holds = |part: &Expr| match part {
            Expr::Number(it) => {
                it.as_fraction() == had && it.kind != Scalar::Boolean && had != wanted
            }
            Expr::Text(text) => !places(text, &texts[0]).is_empty(),
            _ => false,
        };
        let count = self.sequence.count(holds);
        let is_literal = |part: &Expr| matches!(part, Expr::Number(_) | Expr::Text(_));
        let is_chosen = |part: &Expr| if count > 0 { holds(part) } else { is_literal(part) };
        let index = self.random.usize(..self.sequence.count(is_chosen).max(1));
        match self.sequence.part_mut(self.catalogue, index, &is_chosen) {
            // The operand may be the literal plus something, or minus it.
            Some((Expr::Number(number), _)) => {
                let sign = if count > 0 || self.random.bool() { 1.0 } else { -1.0 };
                *number = Number::fraction(
                    number.kind,
                    number.as_fraction() + sign * (wanted - had) + nudge,
                );
            }
            Some((Expr::Text(text), _)) => {
                let found =
                    pick(self.random, &places(text, &texts[0])).map(|&at| at..at + texts[0].len());
                let range = found.unwrap_or(text.len()..text.len());
                let parts = [&text[..range.start], &texts[1][..], &text[range.end..]];
                *text = parts.concat().into_iter().take(LONGEST).collect();
            }
            _ => return false,
        }
        true
    }
}

/// Code often changes the case of its input before it compares.
fn places(text: &[u16], part: &[u16]) -> Vec<usize> {
    let folded =
        |unit: &u16| u8::try_from(*unit).map_or(*unit, |it| it.to_ascii_uppercase().into());
    let starts = (0..(text.len() + 1).saturating_sub(part.len()))
        .filter(|_| !part.is_empty() || text.is_empty());
    starts
        .filter(|&at| text[at..at + part.len()].iter().map(folded).eq(part.iter().map(folded)))
        .collect()
}
