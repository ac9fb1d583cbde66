//! A file of help as it lies on disk, and as the editor has it: decoded, and with plain line feeds.

use std::path::Path;
use std::{fs, io};

use mendel_java::source::{SourceText, line_ending_at};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HelpText {
    /// None if there is no file.
    pub bytes: Vec<u8>,
    source: SourceText,
}

impl HelpText {
    pub fn read(path: &Path, encoding: &str) -> Result<Self, String> {
        match fs::read(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(format!("Cannot read {}: {error}.", path.display()))
            }
            bytes => Ok(Self::of(bytes.unwrap_or_default(), encoding)),
        }
    }

    pub fn of(bytes: Vec<u8>, encoding: &str) -> Self {
        Self { source: SourceText::decode(&bytes, encoding), bytes }
    }

    /// As javac gets it.
    pub fn exact(&self) -> &str {
        self.source.text()
    }

    pub fn plain(&self) -> String {
        plain(self.exact())
    }

    /// `text` in this file's character set and line endings.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, String> {
        let bytes = self.source.encode(&text.replace('\n', line_ending_at(self.exact(), 0)));
        bytes.ok_or_else(|| {
            let odd = text.chars().find(|&it| !self.source.charset().can_store(it));
            format!(
                "The file's character set lacks {:?}. Write it as a \\u escape.",
                odd.unwrap_or('?')
            )
        })
    }

    /// Where a byte of the exact text lies in the plain one, counted as JavaScript does.
    pub fn position(&self, offset: usize) -> usize {
        plain(self.exact().get(..offset).unwrap_or(self.exact())).encode_utf16().count()
    }
}

fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_the_files_mark_and_line_endings() {
        let file = HelpText::of("\u{feff}é😀\r\nb\r\n".into(), "UTF-8");
        assert_eq!(file.plain(), "é😀\nb\n");
        assert_eq!(file.position("é😀\r\n".len()), 4);
        assert_eq!(file.encode("a\nb\n").unwrap(), "\u{feff}a\r\nb\r\n".as_bytes());
        assert!(HelpText::of(Vec::new(), "ISO-8859-1").encode("€").unwrap_err().contains('€'));
    }
}
