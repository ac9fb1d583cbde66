//! Printing numbers as `toString` and `Formatter` do in the root locale.

use num_bigint::BigInt;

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
    let (plain, scientific) = match value {
        Const::Float(number) => (format!("{number}"), format!("{number:E}")),
        _ => (format!("{number}"), format!("{number:E}")),
    };
    prints_alike_on_every_jdk(value, &scientific).then_some(())?;
    let is_plain = number == 0.0 || (1e-3..1e7).contains(&number.abs());
    Some(match (is_plain, plain.contains('.'), scientific.contains('.')) {
        (true, true, _) => plain,
        (true, false, _) => plain + ".0",
        (false, _, true) => scientific,
        (false, _, false) => scientific.replace('E', ".0E"),
    })
}

/// Before JDK 19 some numbers get more digits than they need.
fn prints_alike_on_every_jdk(value: &Const, shortest: &str) -> bool {
    let digits = shortest.chars().take_while(|&c| c != 'E').filter(char::is_ascii_digit).count();
    match *value {
        Const::Float(x) => x == 0.0 || x.is_normal() && x.abs() < 1e7 && digits <= 6,
        Const::Double(x) => x == 0.0 || x.is_normal() && x.abs() < 1e15 && digits <= 15,
        _ => false,
    }
}

pub fn group(text: &[u16]) -> Vec<u16> {
    let is_digit = |unit: &u16| (0x30..=0x39).contains(unit);
    let (sign, rest) = text.split_at(text.iter().position(is_digit).unwrap_or(text.len()));
    let (digits, tail) = rest.split_at(rest.iter().take_while(|unit| is_digit(unit)).count());
    let groups: Vec<&[u16]> = digits.rchunks(3).rev().collect();
    [sign, &groups.join(&u16::from(b',')), tail].concat()
}

pub fn pad(text: &[u16], padding: Padding, width: usize) -> Vec<u16> {
    let has_sign = text.first().is_some_and(|&unit| b"+- ".iter().any(|&s| unit == s.into()));
    let (at, filler) = match padding {
        Padding::Before => (0, b' '),
        Padding::After => (text.len(), b' '),
        Padding::Zeros => (usize::from(has_sign), b'0'),
    };
    [&text[..at], &vec![filler.into(); width.saturating_sub(text.len())], &text[at..]].concat()
}
