//! Invariants about what strings hold.

use super::fact::{Effect, verdict};
use crate::stream::Text;

/// The classes of characters as a regular expression has them, by their bits.
pub const CLASSES: [&str; 5] = ["a-z", "A-Z", "0-9", "\\\\s", "\\\\p{Punct}"];
pub const LOWER: u8 = 1;
pub const UPPER: u8 = 2;
const OTHER: u8 = 1 << CLASSES.len();

#[derive(Clone, Debug, PartialEq)]
pub enum TextFact {
    Prefix(Option<Vec<u16>>),
    Suffix(Option<Vec<u16>>),
    /// The bits of the classes that were seen.
    Characters(u8),
    /// [`LOWER`] or [`UPPER`], whichever letters were seen.
    Case(u8),
    StartsWith,
    EndsWith,
    Contains,
    /// The second contains the first.
    IsPartOf,
    EqualsIgnoringCase,
}

impl TextFact {
    pub const UNARY: [Self; 4] =
        [Self::Prefix(None), Self::Suffix(None), Self::Characters(0), Self::Case(0)];
    pub const BINARY: [Self; 5] = [
        Self::EqualsIgnoringCase,
        Self::StartsWith,
        Self::EndsWith,
        Self::Contains,
        Self::IsPartOf,
    ];

    pub fn meet(&mut self, text: &Text, other: Option<&Text>) -> Option<Effect> {
        // Every string contains the empty one.
        let both = || Some((text.whole()?, other?.whole().filter(|it| !it.is_empty())?));
        let contains = |whole: &[u16], part: &[u16]| {
            part.is_empty() || whole.windows(part.len()).any(|it| it == part)
        };
        Some(match self {
            Self::Prefix(known) => narrow(known, text.ends().0.iter()),
            Self::Suffix(known) => narrow(known, text.ends().1.iter().rev()),
            Self::Characters(seen) => {
                widen(seen, classes_in(text), |all| all & OTHER != 0 || all.count_ones() > 3)
            }
            Self::Case(seen) => {
                let letters =
                    Some(classes_in(text) & (LOWER | UPPER)).filter(|&letters| letters != 0)?;
                widen(seen, letters, |all| all == LOWER | UPPER)
            }
            Self::StartsWith => both().map(|(a, b)| verdict(a.starts_with(b)))?,
            Self::EndsWith => both().map(|(a, b)| verdict(a.ends_with(b)))?,
            Self::Contains => both().map(|(a, b)| verdict(contains(a, b)))?,
            Self::IsPartOf => both().map(|(a, b)| verdict(contains(b, a)))?,
            Self::EqualsIgnoringCase => {
                let lower = |units: &[u16]| String::from_utf16_lossy(units).to_lowercase();
                both().map(|(a, b)| verdict(a.len() == b.len() && lower(a) == lower(b)))?
            }
        })
    }

    pub fn says_something(&self) -> bool {
        *self != Self::Characters(0)
    }
}

/// A suffix is kept backwards.
fn narrow<'a>(known: &mut Option<Vec<u16>>, units: impl Iterator<Item = &'a u16>) -> Effect {
    let effect = match known {
        None => {
            *known = Some(units.copied().collect());
            Effect::Widens
        }
        Some(known) => {
            let common = known.iter().zip(units).take_while(|(a, b)| a == b).count();
            let effect = if common < known.len() { Effect::Widens } else { Effect::Agrees };
            known.truncate(common);
            effect
        }
    };
    if known.as_ref().is_some_and(Vec::is_empty) { Effect::Refutes } else { effect }
}

fn widen(seen: &mut u8, more: u8, is_too_wide: impl Fn(u8) -> bool) -> Effect {
    let is_known = *seen | more == *seen;
    *seen |= more;
    match is_known {
        true => Effect::Agrees,
        false if is_too_wide(*seen) => Effect::Refutes,
        false => Effect::Widens,
    }
}

fn classes_in(text: &Text) -> u8 {
    let class = |unit: &u16| match u8::try_from(*unit).unwrap_or(u8::MAX) {
        b'a'..=b'z' => LOWER,
        b'A'..=b'Z' => UPPER,
        b'0'..=b'9' => 4,
        byte if byte.is_ascii_whitespace() => 8,
        byte if byte.is_ascii_punctuation() => 16,
        _ => OTHER,
    };
    // The middle of a long text is unknown.
    text.units.iter().map(class).fold(if text.is_whole() { 0 } else { OTHER }, |all, one| all | one)
}
