//! Printing numbers as `toString` and `Formatter` do in the root locale.

use std::cmp::Ordering::Equal;

use num_bigint::BigInt;
use num_traits::Zero;

use crate::expr::{Const, Decimal, Op, Padding, Rounding};

pub fn print(op: Op, value: &Const) -> Option<String> {
    match (op, value) {
        (Op::ToString, Const::Bool(value)) => Some(value.to_string()),
        (Op::ToString, Const::Int(_) | Const::Long(_)) => Some(value.as_integer()?.to_string()),
        (Op::ToString, Const::Decimal(value)) => Some(value.to_string()),
        (Op::ToString, _) => floating(value),
        (Op::ToPlain, Const::Decimal(value)) => value.to_plain(),
        (Op::ToRadix { radix: radix @ 2..=36, unsigned }, _) => {
            let number = match (value, unsigned) {
                (Const::Int(value), true) => BigInt::from(*value as u32),
                (Const::Long(value), true) => BigInt::from(*value as u64),
                _ => BigInt::from(value.as_integer()?),
            };
            Some(number.to_str_radix(radix.into()))
        }
        // Java 8 prints `0E+2` as `000`.
        (Op::Fixed(_), Const::Decimal(value)) if value.scale < 0 && value.unscaled.is_zero() => {
            None
        }
        (Op::Fixed(places), Const::Decimal(value)) => fixed(value, places),
        // Java rounds the digits that `toString` shows, so 0.15 becomes 0.2 although it is less.
        (Op::Fixed(places), &Const::Double(number)) => {
            let digits = fixed(&Decimal::parse(&floating(&number.abs().into())?)?, places)?;
            Some(if number.is_sign_negative() { format!("-{digits}") } else { digits })
        }
        _ => None,
    }
}

fn fixed(value: &Decimal, places: u8) -> Option<String> {
    let magnitude = Decimal::new(value.unscaled.magnitude().clone(), value.scale);
    let digits = magnitude.with_scale(places.into(), Rounding::HalfUp)?.to_plain()?;
    Some(if magnitude == *value { digits } else { format!("-{digits}") })
}

fn floating(value: &Const) -> Option<String> {
    let number = value.as_floating()?;
    if !number.is_finite() {
        let infinity = if number < 0.0 { "-Infinity" } else { "Infinity" };
        return Some(if number.is_nan() { "NaN" } else { infinity }.to_string());
    }
    let shortest = match value {
        Const::Float(number) => format!("{number:E}"),
        _ => format!("{number:E}"),
    };
    // Of two shortest spellings that are equally near, Java takes the even one, as this does.
    let places =
        shortest.chars().take_while(|&c| c != 'E').filter(char::is_ascii_digit).count() - 1;
    let scientific = format!("{number:.places$E}");
    let decimal = Decimal::parse(&scientific)?;
    prints_alike_on_every_jdk(value, &decimal).then_some(())?;
    Some(if number == 0.0 {
        format!("{number:.1}")
    } else if (1e-3..1e7).contains(&number.abs()) {
        decimal.with_scale(decimal.scale.max(1), Rounding::Down)?.to_plain()?
    } else if places == 0 {
        scientific.replace('E', ".0E")
    } else {
        scientific
    })
}

/// Before JDK 19, the digits were not always the shortest or nearest for subnormal numbers, powers
/// of two and large integers. All JDKs agree on these only if the shortest digits are exact.
fn prints_alike_on_every_jdk(value: &Const, shortest: &Decimal) -> bool {
    let (number, is_normal, large_integers) = match *value {
        Const::Float(x) => (f64::from(x), x.is_normal(), 2f64.powi(24)..1e27),
        Const::Double(x) => (x, x.is_normal(), 2f64.powi(53)..1e41),
        _ => return false,
    };
    let is_power_of_two = number.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    is_normal && !is_power_of_two && !large_integers.contains(&number.abs())
        || Decimal::exactly(number).and_then(|exact| exact.compare(shortest)) == Some(Equal)
}

pub fn group(text: &[u16]) -> Vec<u16> {
    let is_digit = |unit: &u16| (0x30..=0x39).contains(unit);
    let (sign, rest) = text.split_at(text.iter().position(is_digit).unwrap_or(text.len()));
    let (digits, tail) = rest.split_at(rest.iter().take_while(|unit| is_digit(unit)).count());
    let groups: Vec<&[u16]> = digits.rchunks(3).rev().collect();
    [sign, &groups.join(&u16::from(b',')), tail].concat()
}

pub fn pad(text: &[u16], padding: Padding, width: usize) -> Vec<u16> {
    let has_sign = text.first().is_some_and(|&unit| b"+- ".iter().any(|&s| unit == u16::from(s)));
    let (at, filler) = match padding {
        Padding::Before => (0, b' '),
        Padding::After => (text.len(), b' '),
        Padding::Zeros => (usize::from(has_sign), b'0'),
    };
    [&text[..at], &vec![filler.into(); width.saturating_sub(text.len())], &text[at..]].concat()
}
