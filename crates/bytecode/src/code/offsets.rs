//! The translation between byte offsets and positions in a list of instructions.
//! The position after the last instruction stands for the end of the code.

use crate::error::{ClassError, Result};

const MISSES: ClassError = ClassError::Damaged("an offset points at no instruction");

/// The offset of each instruction, then the length of the code.
pub(super) struct Offsets(pub Vec<usize>);

impl Offsets {
    /// The position of an instruction, or of the end.
    pub fn boundary(&self, offset: usize) -> Result<usize> {
        self.0.binary_search(&offset).map_err(|_| MISSES)
    }

    pub fn instruction(&self, offset: usize) -> Result<usize> {
        Some(self.boundary(offset)?).filter(|position| position + 1 < self.0.len()).ok_or(MISSES)
    }

    /// The first boundary at or after the offset. The JVM accepts sloppy debug tables.
    pub fn nearest(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start < offset).min(self.0.len() - 1)
    }

    pub fn offset(&self, position: usize) -> Result<u16> {
        let offset = *self.0.get(position).ok_or(MISSES)?;
        offset.try_into().map_err(|_| ClassError::TooLarge("64 KB of code"))
    }
}
