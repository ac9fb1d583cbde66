//! Follows a comparison whose operand was parsed from the digits in a text, for a hunt.

use std::ops::Range;

use super::documents::{is_digit, units};
use super::growth::Editor;
use super::pick;
use crate::catalogue::Shape;
use crate::lab::Hint;
use crate::sequence::{Expr, Text};

impl Editor<'_> {
    /// Where a text spells one side of the comparison, makes it spell the other.
    pub fn follow_numeral(&mut self, hint: &Hint) -> bool {
        if self.seeds.documents.is_none() || self.random.u8(..4) == 0 {
            return false;
        }
        let side = usize::from(self.random.u8(..4) == 0);
        let nudge = [0.0, 0.0, 0.0, 0.0, 1.0, -1.0][self.random.usize(..6)];
        let (had, wanted) = (hint.numbers[side], hint.numbers[1 - side] + nudge);
        let Some((had, wanted)) = spelling(had).zip(spelling(wanted)).filter(|it| it.0 != it.1)
        else {
            return false;
        };
        let text_of = |part: &Expr| match part {
            Expr::Text(text) => Some(text.clone()),
            _ => part.spelt_text(),
        };
        let holds = |part: &Expr| text_of(part).is_some_and(|it| !numerals(&it, &had).is_empty());
        let index = self.random.usize(..self.sequence.count(holds).max(1));
        let Some((part, _)) = self.sequence.part_mut(self.catalogue, index, &holds) else {
            return false;
        };
        let text = text_of(part).unwrap_or_default();
        let Some(place) = pick(self.random, &numerals(&text, &had)).cloned() else { return false };
        let text = Text::from([&text[..place.start], &wanted[..], &text[place.end..]].concat());
        match part {
            Expr::Array(element, items) => {
                let Shape::Scalar(kind) = self.catalogue[*element].shape else { return false };
                *items = units(kind, &text);
            }
            _ => *part = Expr::Text(text),
        }
        true
    }
}

/// The digits of a whole number. A sign is seldom read together with them.
fn spelling(number: f64) -> Option<Vec<u16>> {
    (number.fract() == 0.0 && number.abs() < 1e20)
        .then(|| format!("{:.0}", number.abs()).encode_utf16().collect())
}

/// Where these digits stand with no further digit beside them.
fn numerals(text: &[u16], digits: &[u16]) -> Vec<Range<usize>> {
    let (mut places, mut start) = (Vec::new(), 0);
    for run in text.split(|&unit| !is_digit(unit)) {
        places.extend((run == digits).then_some(start..start + run.len()));
        start += run.len() + 1;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numeral_is_found_only_as_a_whole() {
        let text = Vec::from_iter("12 of 112, -12;120".encode_utf16());
        assert_eq!(numerals(&text, &spelling(-12.0).unwrap()), [0..2, 12..14]);
        assert_eq!([1.5, f64::NAN, f64::INFINITY].map(spelling), [None, None, None]);
    }
}
