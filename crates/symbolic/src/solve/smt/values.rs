//! Values as SMT-LIB writes them, in both directions.

use super::encoding::{Encoding, bit_literal, to_fp};
use crate::expr::{Const, Decimal, Op, Sort};
use crate::solve::numbers::{at_least_scale, cast};

/// `None` for references, which the script numbers, and for vast decimals.
pub fn literal(encoding: Encoding, value: &Const) -> Option<String> {
    let sort = value.sort();
    match value {
        Const::Bool(value) => Some(value.to_string()),
        Const::Int(_) | Const::Long(_) => Some(encoding.integer(value.as_integer()?, sort)),
        Const::Str(text) => Some(format!("\"{}\"", text.iter().map(escaped).collect::<String>())),
        Const::Decimal(value) => real_literal(value),
        Const::Ref(_) => None,
        _ if encoding.floats_as_reals => real_literal(&as_printed(value)?),
        _ => {
            let bits = Op::ToBits.evaluate(std::slice::from_ref(value))?.as_integer()?;
            Some(format!("({} {})", to_fp(sort), bit_literal(bits, sort)))
        }
    }
}

fn escaped(&unit: &u16) -> String {
    match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') if byte != b'"' && byte != b'\\' => char::from(byte).into(),
        _ => format!("\\u{{{unit:x}}}"),
    }
}

/// 0.1 is taken for a tenth, so that solutions come out round. What is not finite lies far out.
fn as_printed(value: &Const) -> Option<Decimal> {
    match *value {
        _ if value.as_floating()?.is_nan() => Decimal::parse("1e310"),
        Const::Float(x) if x.is_finite() => Decimal::parse(&x.to_string()),
        _ => Decimal::parse(&value.as_floating()?.to_string().replace("inf", "1e309")),
    }
}

pub fn real_literal(value: &Decimal) -> Option<String> {
    let plain = at_least_scale(value, 1)?.to_plain()?;
    Some(plain.strip_prefix('-').map_or_else(|| plain.clone(), |rest| format!("(- {rest})")))
}

/// Reads a value of the sort of `old`. Floating values come as reals, or as their bits.
pub fn read(text: &str, old: &Const) -> Option<Const> {
    let sort = old.sort();
    if let Some(quoted) = text.strip_prefix('"') {
        return unescaped(quoted.strip_suffix('"')?).map(Const::from);
    }
    if let Some(digits) = text.strip_prefix("#x") {
        let bits = u64::from_str_radix(digits, 16).ok()? as i64;
        let bits = Const::number(if digits.len() == 8 { Sort::Int } else { Sort::Long }, bits)?;
        return if sort.is_floating() { Op::FromBits.evaluate(&[bits]) } else { Some(bits) };
    }
    // A negative number is `(- 1.5)`, and a question mark ends one that has more decimals.
    let number = Decimal::parse(&text.replace(['(', ')', ' ', '?'], ""))?;
    match old {
        Const::Decimal(old) => at_least_scale(&number, old.scale).map(Const::from),
        _ => cast(&number.into(), sort),
    }
}

fn unescaped(mut text: &str) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    while let Some(first) = text.chars().next() {
        if let Some(rest) = text.strip_prefix("\\u{") {
            let (digits, rest) = rest.split_once('}')?;
            units.push(u16::from_str_radix(digits, 16).ok()?);
            text = rest;
        } else {
            units.push(u16::try_from(u32::from(first)).ok()?);
            text = text.get(if first == '"' { 2 } else { first.len_utf8() }..)?;
        }
    }
    Some(units)
}
