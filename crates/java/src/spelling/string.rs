//! String and character literals, with the escapes of a model literal.

use std::collections::HashMap;

use crate::source::Charset;

/// How a literal spells its characters.
pub struct Escapes {
    /// The escapes that the model uses, by the code unit that they stand for.
    known: HashMap<u16, String>,
    escape_non_ascii: bool,
    upper_case: bool,
    charset: Charset,
}

impl Escapes {
    /// The habits of `model`, which may be any Java text, for a file in `charset`.
    pub fn of(model: &str, charset: Charset) -> Self {
        let mut known = HashMap::new();
        let mut rest = model;
        while let Some(at) = rest.find('\\') {
            rest = &rest[at..];
            let (unit, length) = read_escape(rest);
            known.extend(unit.map(|unit| (unit, rest[..length].to_string())));
            rest = &rest[length..];
        }
        let is_visible =
            |unit: &u16| *unit > 0x7F && char::from_u32((*unit).into()).is_none_or(is_printable);
        Self {
            escape_non_ascii: model.is_ascii() && known.keys().any(is_visible),
            upper_case: known
                .values()
                .any(|escape| escape.contains(|c: char| c.is_ascii_uppercase())),
            known,
            charset,
        }
    }

    pub fn string(&self, units: &[u16]) -> String {
        format!("\"{}\"", self.spell(units, Some('"')))
    }

    pub fn character(&self, unit: u16) -> String {
        format!("'{}'", self.spell(&[unit], Some('\'')))
    }

    /// The inside of a literal. A text block has no `quote` that must always be escaped.
    pub(super) fn spell(&self, units: &[u16], quote: Option<char>) -> String {
        let mut text = String::new();
        for decoded in char::decode_utf16(units.iter().copied()) {
            let character = match decoded {
                Ok(character) => character,
                Err(lone) => {
                    text += &self.unicode_escape(lone.unpaired_surrogate());
                    continue;
                }
            };
            let known = u16::try_from(character).ok().and_then(|unit| self.known.get(&unit));
            match (character, known) {
                (_, Some(escape)) => text += escape,
                ('\\', _) => text += "\\\\",
                ('\n', _) => text += "\\n",
                ('\r', _) => text += "\\r",
                ('\t', _) => text += "\\t",
                ('\u{8}', _) => text += "\\b",
                ('\u{c}', _) => text += "\\f",
                _ if Some(character) == quote => text.extend(['\\', character]),
                _ if self.is_written_plainly(character) => text.push(character),
                _ => text.extend(
                    character.encode_utf16(&mut [0; 2]).iter().map(|&u| self.unicode_escape(u)),
                ),
            }
        }
        text
    }

    fn is_written_plainly(&self, character: char) -> bool {
        is_printable(character)
            && (character.is_ascii()
                || (!self.escape_non_ascii && self.charset.can_store(character)))
    }

    fn unicode_escape(&self, unit: u16) -> String {
        if self.upper_case { format!("\\u{unit:04X}") } else { format!("\\u{unit:04x}") }
    }
}

/// Whether a reader would see the character for what it is.
fn is_printable(character: char) -> bool {
    // Rust's own escaping knows which characters are invisible, unassigned or combining.
    (' '..='~').contains(&character)
        || (character.escape_debug().len() == 1 && character != char::REPLACEMENT_CHARACTER)
}

/// The length of the escape that opens `text`, and its code unit if the spelling can be reused.
/// An octal escape cannot, since a digit after it would change its meaning.
fn read_escape(text: &str) -> (Option<u16>, usize) {
    let unit =
        text.strip_prefix("\\u").and_then(|rest| u16::from_str_radix(rest.get(..4)?, 16).ok());
    match (unit, text.as_bytes().get(1)) {
        (Some(unit), _) => ((unit != u16::from(b'\\')).then_some(unit), 6),
        (_, Some(&quote @ (b'\'' | b'"'))) => (Some(quote.into()), 2),
        (_, Some(b'\\')) => (None, 2),
        _ => (None, 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::JavaString;

    fn like(model: &str, charset: Charset, text: &str) -> String {
        Escapes::of(model, charset).string(&JavaString::from(text).0)
    }

    #[test]
    fn accents_are_escaped_only_if_the_model_or_the_encoding_asks_for_it() {
        assert_eq!(like("\"a\"", Charset::Utf8, "é€😀"), "\"é€😀\"");
        assert_eq!(like(r#""\u00E9""#, Charset::Utf8, "éü"), r#""\u00E9\u00FC""#);
        assert_eq!(like("\"é\"", Charset::Latin1, "é€"), r#""é\u20ac""#);
    }

    #[test]
    fn an_escaped_backslash_does_not_start_an_escape() {
        assert_eq!(like(r#""\\u597d""#, Charset::Utf8, "好\\u"), r#""好\\u""#);
    }

    #[test]
    fn what_a_reader_could_not_see_is_always_escaped() {
        assert_eq!(
            like("", Charset::Utf8, "\"\n\0\u{a0}\u{200b}'"),
            r#""\"\n\u0000\u00a0\u200b'""#
        );
        assert_eq!(Escapes::of("", Charset::Utf8).string(&[0xD800]), r#""\ud800""#);
    }
}
