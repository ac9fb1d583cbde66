//! javac counts UTF-16 code units, and Mendel counts bytes.
//! A table is only built for text beyond ASCII, so most files cost nothing.

pub(super) struct Offsets {
    /// For each code unit, the byte at which its character starts. Empty for ASCII.
    starts: Vec<usize>,
    length: usize,
}

impl Offsets {
    pub fn of(text: &str) -> Self {
        let mut starts = Vec::new();
        if !text.is_ascii() {
            for (start, character) in text.char_indices() {
                starts.extend(std::iter::repeat_n(start, character.len_utf16()));
            }
        }
        Self { starts, length: text.len() }
    }

    /// Always the boundary of a character in the text.
    pub fn bytes(&self, units: usize) -> usize {
        if self.starts.is_empty() {
            return units.min(self.length);
        }
        self.starts.get(units).copied().unwrap_or(self.length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_offset_becomes_a_character_boundary() {
        let offsets = Offsets::of("aé😀b");
        let bytes: Vec<usize> = (0..7).map(|units| offsets.bytes(units)).collect();
        assert_eq!(bytes, [0, 1, 3, 3, 7, 8, 8]);
    }
}
