//! Reads the numbers and texts that the probe runtime's `Bytes` writes. `None` means damage.

const LONG_FORM: u8 = 15;
const MIDDLE_OF_ASCII: i64 = 64;

pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    #[inline]
    pub fn tagged(&mut self) -> Option<(u8, i64)> {
        let byte = *self.0.split_off_first()?;
        let number = if byte >> 4 == LONG_FORM { self.number()? } else { (byte >> 4).into() };
        Some((byte & 0x0F, number))
    }

    #[inline]
    pub fn number(&mut self) -> Option<i64> {
        let mut bits = 0_u64;
        let mut shift = 0;
        while shift < u64::BITS {
            let byte = *self.0.split_off_first()?;
            bits |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some((bits >> 1) as i64 ^ -((bits & 1) as i64));
            }
            shift += 7;
        }
        None
    }

    pub fn text(&mut self) -> Option<Vec<u16>> {
        let length = self.number()?;
        (0..length).map(|_| Some(self.number()?.wrapping_add(MIDDLE_OF_ASCII) as u16)).collect()
    }
}
