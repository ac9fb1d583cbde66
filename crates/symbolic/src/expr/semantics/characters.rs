//! The operators of `Character`. Unicode's tables change from one JDK to the next, so they have
//! values only for the blocks listed here, which have not changed since Java 8.

use crate::expr::{CharClass, Const, Op};

pub fn evaluate(op: Op, point: i32, rest: &[Const]) -> Option<Const> {
    Some(match (op, rest) {
        (Op::FromChar, []) => vec![point as u16].into(),
        (Op::FromCodePoint, []) => units_of(point)?.into(),
        (Op::Is(class), []) => Const::Bool(is(class, point)?),
        (Op::UpperCase, []) => Const::Int(upper_case(point)?),
        (Op::LowerCase, []) => Const::Int(lower_case(point)?),
        (Op::Digit, &[Const::Int(radix)]) => {
            kind(point)?;
            let digit = char::from_u32(point as u32).and_then(|c| c.to_digit(36));
            let digit = digit.map(|digit| digit as i32).filter(|&digit| digit < radix);
            Const::Int(digit.filter(|_| (2..=36).contains(&radix)).unwrap_or(-1))
        }
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Digit,
    /// A letter of either case, with the distance to its counterpart.
    Upper(i32),
    Lower(i32),
    Caseless,
    /// A currency sign or a connector.
    NamePart,
    /// A control or format character that a Java name may contain.
    Ignorable,
    Other,
}

fn kind(point: i32) -> Option<Kind> {
    Some(match point {
        0x30..=0x39 => Kind::Digit,
        0x41..=0x5A | 0xC0..=0xD6 | 0xD8..=0xDE | 0x410..=0x42F => Kind::Upper(0x20),
        0x61..=0x7A | 0xE0..=0xF6 | 0xF8..=0xFE | 0x430..=0x44F => Kind::Lower(-0x20),
        0xAA | 0xBA | 0xDF => Kind::Lower(0),
        0xB5 => Kind::Lower(0x39C - 0xB5),
        0xFF => Kind::Lower(0x178 - 0xFF),
        0x3041..=0x3096 | 0x30A1..=0x30FA | 0x4E00..=0x9FA5 | 0xAC00..=0xD7A3 => Kind::Caseless,
        0x24 | 0x5F | 0xA2..=0xA5 | 0x20A0..=0x20B9 => Kind::NamePart,
        0x00..=0x08 | 0x0E..=0x1B | 0x7F..=0x9F | 0xAD | 0xFEFF => Kind::Ignorable,
        ..=0xFF | 0x2000..=0x200A | 0x2010..=0x2029 | 0x3000..=0x3003 => Kind::Other,
        0xD800..=0xF8FF | 0xFFFC..=0xFFFF | 0x1F300..=0x1F64F | 0x11_0000.. => Kind::Other,
        _ => return None,
    })
}

pub fn is(class: CharClass, point: i32) -> Option<bool> {
    let is_letter = |kind| matches!(kind, Kind::Upper(_) | Kind::Lower(_) | Kind::Caseless);
    Some(match class {
        CharClass::SpaceChar => is_space(point)?,
        CharClass::Whitespace => {
            let breaks = !matches!(point, 0xA0 | 0x2007 | 0x202F);
            is_space(point)? && breaks || matches!(point, 0x09..=0x0D | 0x1C..=0x1F)
        }
        CharClass::Digit => kind(point)? == Kind::Digit,
        CharClass::Letter => is_letter(kind(point)?),
        CharClass::UpperCase => matches!(kind(point)?, Kind::Upper(_)),
        CharClass::LowerCase => matches!(kind(point)?, Kind::Lower(_)),
        CharClass::JavaIdentifierStart => is_letter(kind(point)?) || kind(point)? == Kind::NamePart,
        CharClass::JavaIdentifierPart => kind(point)? != Kind::Other,
    })
}

/// The Mongolian vowel separator is a space only in Java 8.
fn is_space(point: i32) -> Option<bool> {
    let is_wide = matches!(point, 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000);
    (point != 0x180E).then_some(is_wide || matches!(point, 0x20 | 0xA0 | 0x2028 | 0x2029))
}

pub fn upper_case(point: i32) -> Option<i32> {
    Some(if let Kind::Lower(distance) = kind(point)? { point + distance } else { point })
}

pub fn lower_case(point: i32) -> Option<i32> {
    Some(if let Kind::Upper(distance) = kind(point)? { point + distance } else { point })
}

pub fn units_of(point: i32) -> Option<Vec<u16>> {
    match u16::try_from(point) {
        Ok(unit) => Some(vec![unit]),
        Err(_) => Some(char::from_u32(point as u32)?.encode_utf16(&mut [0; 2]).to_vec()),
    }
}

/// The code points of a string; a lone surrogate stands for itself.
pub fn code_points(units: &[u16]) -> impl Iterator<Item = i32> {
    let decoded = char::decode_utf16(units.iter().copied());
    decoded.map(|point| point.map_or_else(|lone| lone.unpaired_surrogate().into(), |c| c as i32))
}
