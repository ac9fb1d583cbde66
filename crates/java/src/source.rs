//! A file's bytes as text, and the way back.
//! Decoding never loses a byte, so what an edit does not touch is written as it was read.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use encoding_rs::Encoding;

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// Decoded text, without its byte-order mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    text: Arc<str>,
    charset: Charset,
    has_bom: bool,
}

/// How text is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "&str", from = "String")]
pub enum Charset {
    #[default]
    Utf8,
    /// Also stands in for bytes that are not valid in the project's encoding.
    Latin1,
    Other(&'static Encoding),
}

impl SourceText {
    /// Decodes `bytes` in the character set that Java calls `encoding`.
    pub fn decode(bytes: &[u8], encoding: &str) -> Self {
        let (has_bom, body) =
            bytes.strip_prefix(UTF8_BOM).map_or((false, bytes), |rest| (true, rest));
        let charset = if has_bom { Charset::Utf8 } else { Charset::named(encoding) };
        let (charset, text) = match charset.decode(body) {
            Some(text) => (charset, text),
            None => (Charset::Latin1, encoding_rs::mem::decode_latin1(body).into_owned()),
        };
        Self { text: text.into(), charset, has_bom }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn shared_text(&self) -> Arc<str> {
        Arc::clone(&self.text)
    }

    pub fn charset(&self) -> Charset {
        self.charset
    }

    /// `text` stored as this file is; `None` if its character set lacks one of the characters.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let bom = if self.has_bom { UTF8_BOM } else { &[] };
        Some([bom, &self.charset.encode(text)?].concat())
    }
}

impl From<Charset> for &str {
    fn from(charset: Charset) -> Self {
        match charset {
            Charset::Utf8 => "UTF-8",
            Charset::Latin1 => "ISO-8859-1",
            Charset::Other(encoding) => encoding.name(),
        }
    }
}

impl From<String> for Charset {
    fn from(name: String) -> Self {
        Self::named(&name)
    }
}

impl Charset {
    fn named(name: &str) -> Self {
        // The web's table of labels takes these for windows-1252, and Java does not.
        let plain: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
        if ["iso88591", "latin1", "88591"].contains(&plain.to_lowercase().as_str()) {
            return Self::Latin1;
        }
        match Encoding::for_label(name.as_bytes()) {
            Some(encoding) if encoding != encoding_rs::UTF_8 => Self::Other(encoding),
            _ => Self::Utf8,
        }
    }

    pub fn can_store(self, character: char) -> bool {
        self.encode(character.encode_utf8(&mut [0; 4])).is_some()
    }

    fn decode(self, bytes: &[u8]) -> Option<String> {
        match self {
            Self::Utf8 => String::from_utf8(bytes.to_vec()).ok(),
            Self::Latin1 => Some(encoding_rs::mem::decode_latin1(bytes).into_owned()),
            Self::Other(encoding) => {
                let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
                (self.encode(&text)? == bytes).then(|| text.into_owned())
            }
        }
    }

    fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.as_bytes().to_vec()),
            Self::Latin1 => text.chars().map(|c| u8::try_from(c).ok()).collect(),
            Self::Other(encoding) => {
                let (bytes, _, lossy) = encoding.encode(text);
                (!lossy).then(|| bytes.into_owned())
            }
        }
    }
}

/// The line ending that `text` uses at `offset`; a file may mix them.
pub fn line_ending_at(text: &str, offset: usize) -> &'static str {
    let next = text[offset..].find('\n').map(|found| offset + found);
    match next.or_else(|| text.rfind('\n')) {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// The offset at which the line that holds `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// The offset just past the ending of the line that holds `offset`.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}

/// The number, from 1, of the line that holds `offset`.
pub fn line_number(text: &str, offset: usize) -> u32 {
    let before = text.as_bytes().iter().take(offset).filter(|&&byte| byte == b'\n').count();
    u32::try_from(before + 1).unwrap_or(u32::MAX)
}

/// The blanks that open the line that holds `offset`.
pub fn indentation_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_file_is_written_back_as_it_was_read() {
        let forms: [(&[u8], &str, &str); 5] = [
            (b"caf\xC3\xA9", "UTF-8", "café"),
            (b"\xEF\xBB\xBFcaf\xC3\xA9\r\n", "UTF-8", "café\r\n"),
            (b"caf\xE9 \x80", "ISO-8859-1", "café \u{80}"),
            (b"caf\xE9 \x80", "Cp1252", "café €"),
            (b"caf\xE9", "UTF-8", "café"),
        ];
        for (bytes, encoding, text) in forms {
            let source = SourceText::decode(bytes, encoding);
            assert_eq!(source.text(), text);
            assert_eq!(source.encode(text).unwrap(), bytes);
        }
    }

    #[test]
    fn a_character_that_the_file_cannot_store_is_refused() {
        assert_eq!(SourceText::decode(b"", "ISO-8859-1").encode("€"), None);
    }

    #[test]
    fn the_line_ending_is_that_of_the_line_at_hand() {
        let text = "a\r\nb\nc";
        assert_eq!([0, 3, 5].map(|at| line_ending_at(text, at)), ["\r\n", "\n", "\n"]);
    }
}
