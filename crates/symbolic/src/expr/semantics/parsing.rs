//! Reading numbers as `Integer.parseInt`, `Double.parseDouble` and `new BigDecimal` do.

use crate::expr::{Const, Decimal, Sort};

/// Java throws `NumberFormatException`.
pub struct Malformed;

/// `None` where we cannot say: digits of other scripts, hexadecimal floats and huge decimals.
pub fn parse(text: &[u16], sort: Sort, radix: u8) -> Option<Result<Const, Malformed>> {
    let text = String::from_utf16_lossy(text);
    let radix = u32::from(radix);
    let number = match sort {
        Sort::Float | Sort::Double if is_hexadecimal(&text) => return None,
        Sort::Float => floating(&text).and_then(|text| text.parse().ok()).map(Const::Float),
        Sort::Double => floating(&text).and_then(|text| text.parse().ok()).map(Const::Double),
        _ if !text.is_ascii() || !(2..=36).contains(&radix) => return None,
        Sort::Int => i32::from_str_radix(&text, radix).ok().map(Const::Int),
        Sort::Long => i64::from_str_radix(&text, radix).ok().map(Const::Long),
        Sort::Decimal if is_huge(&text) => return None,
        Sort::Decimal => Decimal::parse(&text).map(Const::from),
        Sort::Bool | Sort::Str | Sort::Ref => return None,
    };
    Some(number.ok_or(Malformed))
}

fn is_hexadecimal(text: &str) -> bool {
    text.contains("0x") || text.contains("0X")
}

fn is_huge(text: &str) -> bool {
    text.len() > 1_000 || text.split_once(['e', 'E']).is_some_and(|(_, power)| power.len() > 9)
}

/// The part of `text` that Rust reads as Java does.
fn floating(text: &str) -> Option<&str> {
    let text = text.trim_matches(|c| c <= ' ');
    if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), "NaN" | "Infinity") {
        return Some(text);
    }
    let number = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text);
    number.chars().all(|c| c.is_ascii_digit() || "+-.eE".contains(c)).then_some(number)
}
