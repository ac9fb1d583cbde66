//! Numbers the values of an input in their order, so that one search serves every sort of number.

use num_traits::ToPrimitive;

use crate::expr::{Const, Decimal, Domain, Input, Rounding, Sort};
use crate::solve::numbers::{at_least_scale, from_real, ordinal, real};

/// How many decimals a decimal may gain.
const EXTRA_DECIMALS: i32 = 6;
/// Within these limits every value on an axis is also a finite `double`.
const LARGEST_SCALE: u32 = 200;
const LARGEST_UNSCALED: i128 = 1 << 100;

#[derive(Clone, Copy)]
pub enum Axis {
    Integer(Domain),
    Floating(Sort),
    /// Multiples of `10^-finest`, with at least `least` decimals. A string that spells a number
    /// has this axis too, since it is likely to be parsed.
    Decimal {
        least: i32,
        finest: i32,
        is_text: bool,
    },
}

impl Axis {
    pub fn of(input: &Input) -> Option<Self> {
        Some(match &input.value {
            Const::Int(_) | Const::Long(_) => Self::Integer(input.domain),
            Const::Float(_) | Const::Double(_) => Self::Floating(input.sort),
            value => {
                let (least, is_text) = (decimal(value)?.scale, input.sort == Sort::Str);
                (least.unsigned_abs() <= LARGEST_SCALE).then_some(())?;
                let extra = if is_text && least == 0 { 0 } else { EXTRA_DECIMALS };
                Self::Decimal { least, finest: least + extra, is_text }
            }
        })
    }

    /// The first and the last position. Infinities are left out.
    pub fn ends(self) -> (i128, i128) {
        let last = match self {
            Self::Integer(domain) => {
                return domain.range().map_or((0, 0), |r| ((*r.start()).into(), (*r.end()).into()));
            }
            Self::Floating(Sort::Float) => f32::MAX.to_bits().into(),
            Self::Floating(_) => f64::MAX.to_bits().into(),
            Self::Decimal { .. } => LARGEST_UNSCALED,
        };
        (-last, last)
    }

    pub fn at(self, position: i128) -> Option<Const> {
        let (first, last) = self.ends();
        (first..=last).contains(&position).then_some(())?;
        let (bits, sign) = (position.unsigned_abs(), if position < 0 { -1.0 } else { 1.0 });
        match self {
            Self::Integer(domain) => Const::number(domain.sort(), position as i64),
            Self::Floating(Sort::Float) => Some((f32::from_bits(bits as u32) * sign as f32).into()),
            Self::Floating(_) => Some((f64::from_bits(bits as u64) * sign).into()),
            Self::Decimal { least, finest, is_text } => {
                let value = at_least_scale(&Decimal::new(position, finest), least)?;
                Some(if is_text { value.to_plain()?.as_str().into() } else { value.into() })
            }
        }
    }

    pub fn position(self, value: &Const) -> Option<i128> {
        let position = match self {
            Self::Decimal { finest, .. } => {
                decimal(value)?.with_scale(finest, Rounding::HalfEven)?.unscaled.to_i128()?
            }
            _ => ordinal(value)?,
        };
        let (first, last) = self.ends();
        Some(position.clamp(first, last))
    }

    pub fn real(self, position: i128) -> Option<f64> {
        match self {
            Self::Decimal { finest, .. } => {
                format!("{position}e{}", -i64::from(finest)).parse().ok()
            }
            _ => real(&self.at(position)?),
        }
    }

    pub fn nearest(self, number: f64) -> Option<i128> {
        number.is_finite().then_some(())?;
        match self {
            Self::Integer(_) => self.position(&Const::Long(number.round() as i64)),
            Self::Floating(sort) => self.position(&from_real(sort, number)?),
            Self::Decimal { .. } => self.position(&from_real(Sort::Decimal, number)?),
        }
    }
}

fn decimal(value: &Const) -> Option<Decimal> {
    match value {
        Const::Str(text) if text.len() <= 40 => Decimal::parse(&text.to_string()),
        _ => value.as_decimal().cloned(),
    }
}
