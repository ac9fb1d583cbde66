//! The text encoding of class files: UTF-16 code units, each written as in UTF-8,
//! with two bytes for zero. Lone surrogates are legal in it.

use crate::error::{ClassError, Result};

const MALFORMED: ClassError = ClassError::Damaged("a text constant is malformed");

/// A lone surrogate, which a Rust string cannot hold, is spelled `\ud800`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    // Bytes that are valid in both encodings mean the same in both.
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Ok(text.to_owned());
    }
    let mut text = String::new();
    for decoded in char::decode_utf16(code_units(bytes)?) {
        match decoded {
            Ok(character) => text.push(character),
            Err(lone) => text.push_str(&format!("\\u{:04x}", lone.unpaired_surrogate())),
        }
    }
    Ok(text)
}

pub(crate) fn code_units(bytes: &[u8]) -> Result<Vec<u16>> {
    let mut units = Vec::new();
    let mut bytes = bytes.iter().map(|&byte| u16::from(byte));
    while let Some(first) = bytes.next() {
        let mut next = || bytes.next().filter(|byte| byte & 0xC0 == 0x80).ok_or(MALFORMED);
        units.push(match first {
            0x00..=0x7F => first,
            0xC0..=0xDF => (first & 0x1F) << 6 | next()? & 0x3F,
            0xE0..=0xEF => (first & 0x0F) << 12 | (next()? & 0x3F) << 6 | next()? & 0x3F,
            _ => return Err(MALFORMED),
        });
    }
    Ok(units)
}

pub(crate) fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for unit in text.encode_utf16() {
        let continuation = |shift: u16| 0x80 | (unit >> shift & 0x3F) as u8;
        match unit {
            0x01..=0x7F => bytes.push(unit as u8),
            0x00 | 0x80..=0x7FF => bytes.extend([0xC0 | (unit >> 6) as u8, continuation(0)]),
            _ => bytes.extend([0xE0 | (unit >> 12) as u8, continuation(6), continuation(0)]),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_and_astral_characters_take_the_long_forms() {
        let bytes = [0xC0, 0x80, 0xC3, 0xA9, 0xED, 0xA0, 0xBD, 0xED, 0xB8, 0x80];
        assert_eq!(encode("\0é😀"), bytes);
        assert_eq!(decode(&bytes).unwrap(), "\0é😀");
    }

    #[test]
    fn a_lone_surrogate_is_spelled_out() {
        assert_eq!(decode(&[b'a', 0xED, 0xA0, 0x80]).unwrap(), "a\\ud800");
    }

    #[test]
    fn a_cut_sequence_is_an_error() {
        assert_eq!(decode(&[0xE0, 0x80]), Err(MALFORMED));
    }
}
