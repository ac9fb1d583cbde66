//! Another value for a literal, of its type and in its spelling.

use fastrand::Rng;
use mendel_java::source::Charset;
use mendel_java::spelling::{Escapes, float_like, integer_like, text_block_like};
use mendel_java::value::Value;

/// The largest byte, short, char, int and long. A constant that passes one may no longer compile.
const LIMITS: [u64; 5] = [0x7F, 0x7FFF, 0xFFFF, 0x7FFF_FFFF, i64::MAX as u64];

/// The text to put in the place of the literal `text`, whose value is `value`.
pub fn spoil(text: &str, value: &Value, charset: Charset, random: &mut Rng) -> Option<String> {
    let escapes = Escapes::of(text, charset);
    Some(match value {
        Value::Boolean { value } => (!value).to_string(),
        Value::Char { value } => escapes.character(other_unit(*value, random)),
        Value::Int { value } | Value::Long { value } => {
            integer_like(text, other_integer(*value, random))
        }
        Value::Float { .. } | Value::Double { .. } => {
            float_like(text, &other_float(value.as_float()?, random))
        }
        Value::String { text: old } if text.starts_with("\"\"\"") => {
            text_block_like(text, &old.0, &other_text(&old.0, random), charset)?
        }
        Value::String { text: old } => escapes.string(&other_text(&old.0, random)),
        _ => return None,
    })
}

/// One to nine more or less, with the same sign.
fn other_integer(value: i64, random: &mut Rng) -> i64 {
    let (size, step) = (value.unsigned_abs(), random.u64(1..=9));
    let can_grow =
        size < LIMITS[4] && !LIMITS.iter().any(|&limit| size <= limit + 1 && size + step > limit);
    let grows = can_grow && (size <= step || random.bool());
    let change = if grows == (value >= 0) { step as i64 } else { -(step as i64) };
    value + change
}

/// One to nine more, or a fraction of a number so large that adding would not show.
fn other_float(value: f64, random: &mut Rng) -> String {
    let step = f64::from(random.u8(1..=9));
    if value.abs() >= 1e6 {
        return format!("{:.3e}", value / (step + 1.0));
    }
    let places = value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    format!("{:.*}", places.min(6), value + step.copysign(value))
}

/// One character is replaced, added or dropped.
fn other_text(old: &[u16], random: &mut Rng) -> Vec<u16> {
    if old.is_empty() {
        return vec![other_unit(0, random)];
    }
    let (mut text, at) = (old.to_vec(), random.usize(..old.len()));
    match random.u8(..4) {
        0 => text.insert(at + random.usize(..2), other_unit(old[at], random)),
        1 => drop(text.remove(at)),
        _ => text[at] = other_unit(old[at], random),
    }
    text
}

/// A digit for a digit, a capital for a capital, and a small letter for anything else.
fn other_unit(unit: u16, random: &mut Rng) -> u16 {
    let range = match u8::try_from(unit) {
        Ok(b'0'..=b'9') => b'0'..=b'9',
        Ok(b'A'..=b'Z') => b'A'..=b'Z',
        _ => b'a'..=b'z',
    };
    let others: Vec<u16> = range.map(u16::from).filter(|other| *other != unit).collect();
    others[random.usize(..others.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_changes_and_still_fits_every_type_that_held_it() {
        let mut random = Rng::with_seed(1);
        let edges =
            [0, 1, -1, 120, 127, -128, 32_767, 65_535, i64::from(i32::MIN), i64::MIN, i64::MAX];
        for value in edges.into_iter().cycle().take(1000) {
            let other = other_integer(value, &mut random);
            let fits = |n: i64| {
                [
                    i8::try_from(n).is_ok(),
                    i16::try_from(n).is_ok(),
                    u16::try_from(n).is_ok(),
                    i32::try_from(n).is_ok(),
                ]
            };
            assert_ne!(other, value);
            assert_eq!(fits(other), fits(value), "{value} became {other}");
        }
    }
}
