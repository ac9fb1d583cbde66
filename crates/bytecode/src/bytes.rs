//! Big-endian reading and writing. Every read is checked against the input,
//! and no count in the input decides the size of an allocation.

use crate::error::{ClassError, Result};

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, length: bytes.len() }
    }

    /// Reads `bytes` with `read`, which must use them all.
    pub fn whole<T>(bytes: &'a [u8], read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut reader = Self::new(bytes);
        let value = read(&mut reader)?;
        if reader.is_done() { Ok(value) } else { Err(ClassError::Damaged("bytes are left over")) }
    }

    pub fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or(ClassError::Truncated)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (head, rest) = self.rest.split_first_chunk().ok_or(ClassError::Truncated)?;
        self.rest = rest;
        Ok(*head)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_be_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    /// Bytes that follow their 32-bit length.
    pub fn block(&mut self) -> Result<&'a [u8]> {
        let length = self.u32()?;
        self.take(length as usize)
    }

    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| item(self)).collect()
    }

    /// Items that follow their 16-bit count.
    pub fn table<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.u16()?;
        self.repeat(count.into(), item)
    }
}

/// The counterpart of [`Reader`].
pub(crate) trait Writer {
    fn u16(&mut self, value: u16);
    fn i32(&mut self, value: i32);
    fn block(&mut self, bytes: &[u8]) -> Result<()>;
    fn table<T>(
        &mut self,
        items: &[T],
        item: impl FnMut(&mut Self, &T) -> Result<()>,
    ) -> Result<()>;
    fn indexes(&mut self, indexes: &[u16]) -> Result<()>;
}

impl Writer for Vec<u8> {
    fn u16(&mut self, value: u16) {
        self.extend_from_slice(&value.to_be_bytes());
    }

    fn i32(&mut self, value: i32) {
        self.extend_from_slice(&value.to_be_bytes());
    }

    fn block(&mut self, bytes: &[u8]) -> Result<()> {
        self.i32(bytes.len().try_into().map_err(|_| ClassError::TooLarge("an attribute's size"))?);
        self.extend_from_slice(bytes);
        Ok(())
    }

    fn table<T>(
        &mut self,
        items: &[T],
        mut item: impl FnMut(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        self.u16(items.len().try_into().map_err(|_| ClassError::TooLarge("a table's length"))?);
        items.iter().try_for_each(|each| item(self, each))
    }

    fn indexes(&mut self, indexes: &[u16]) -> Result<()> {
        self.table(indexes, |out, &index| {
            out.u16(index);
            Ok(())
        })
    }
}
