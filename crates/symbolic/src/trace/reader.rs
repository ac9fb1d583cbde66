//! Reads the numbers and texts that the runtime's `Bytes` writes. `None` means damage.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::expr::Text;

const LONG_FORM: u8 = 15;
const MIDDLE_OF_ASCII: i64 = 64;

pub(super) struct Reader(std::vec::IntoIter<u8>);

impl Reader {
    pub fn of_base64(text: &str) -> Option<Self> {
        BASE64_STANDARD.decode(text).ok().map(|bytes| Self(bytes.into_iter()))
    }

    pub fn is_done(&self) -> bool {
        self.0.as_slice().is_empty()
    }

    pub fn tagged(&mut self) -> Option<(u8, i64)> {
        let byte = self.0.next()?;
        let number = if byte >> 4 == LONG_FORM { self.number()? } else { (byte >> 4).into() };
        Some((byte & 0x0F, number))
    }

    pub fn number(&mut self) -> Option<i64> {
        let mut bits = 0_u64;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.0.next()?;
            bits |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some((bits >> 1) as i64 ^ -((bits & 1) as i64));
            }
        }
        None
    }

    pub fn text(&mut self) -> Option<Text> {
        let length = self.number()?;
        let units = (0..length).map(|_| Some(self.number()?.wrapping_add(MIDDLE_OF_ASCII) as u16));
        units.collect::<Option<Vec<u16>>>().map(Text::from)
    }
}
