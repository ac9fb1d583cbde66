//! `java.math.BigDecimal`: an integer and a scale, with Java's rules for the scale of a result.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_traits::{Float, Signed, Zero};

/// Results that need more digits than this have no value, which bounds time and memory.
const MOST_DIGITS: i64 = 2_000;

/// `unscaled × 10^-scale`. As in Java, `1.0` and `1.00` are not equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decimal {
    pub unscaled: BigInt,
    pub scale: i32,
}

/// `java.math.RoundingMode`, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Up,
    Down,
    Ceiling,
    Floor,
    HalfUp,
    HalfDown,
    HalfEven,
    Unnecessary,
}

impl Decimal {
    pub fn new(unscaled: impl Into<BigInt>, scale: i32) -> Self {
        Self { unscaled: unscaled.into(), scale }
    }

    pub(super) fn checked(unscaled: BigInt, scale: i64) -> Option<Self> {
        let is_modest = unscaled.bits() as i64 <= 4 * MOST_DIGITS;
        is_modest.then_some(Self { unscaled, scale: scale.try_into().ok()? })
    }

    /// As `new BigDecimal(text)`, for ASCII digits.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = format!("{whole}{fraction}");
        digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
        let magnitude: BigInt = digits.parse().ok()?;
        let scale = fraction.len() as i64 - i64::from(exponent.parse::<i32>().ok()?);
        Self::checked(if number.starts_with('-') { -magnitude } else { magnitude }, scale)
    }

    /// The exact value of a finite `double`, as `new BigDecimal(value)`.
    pub fn exactly(value: f64) -> Option<Self> {
        // A binary fraction has one decimal for each bit after the point.
        let (significand, exponent, _) = value.integer_decode();
        let places = (-i32::from(exponent) - significand.trailing_zeros() as i32).max(1) as usize;
        let all = format!("{value:.places$}");
        Self::parse(all.trim_end_matches('0'))
    }

    pub fn precision(&self) -> i64 {
        self.unscaled.magnitude().to_string().len() as i64
    }

    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        self.aligned(other).map(|(a, b, _)| a.cmp(&b))
    }

    /// Both unscaled values at the larger of the scales, and that scale.
    pub(super) fn aligned(&self, other: &Self) -> Option<(BigInt, BigInt, i64)> {
        let scale = i64::from(self.scale.max(other.scale));
        let widen = |d: &Self| Some(&d.unscaled * power_of_ten(scale - i64::from(d.scale))?);
        Some((widen(self)?, widen(other)?, scale))
    }

    pub fn with_scale(&self, scale: i32, rounding: Rounding) -> Option<Self> {
        self.divide_to_scale(&Self::new(1, 0), scale, rounding)
    }

    pub fn divide_to_scale(&self, by: &Self, scale: i32, rounding: Rounding) -> Option<Self> {
        let shift = i64::from(scale) + i64::from(by.scale) - i64::from(self.scale);
        let dividend = &self.unscaled * power_of_ten(shift.max(0))?;
        let divisor = &by.unscaled * power_of_ten((-shift).max(0))?;
        Self::checked(rounding.divide(&dividend, &divisor)?, scale.into())
    }

    pub fn round_to_digits(&self, digits: i32, rounding: Rounding) -> Option<Self> {
        let mut rounded = self.clone();
        // Rounding 999 up gains a digit, which a second round drops.
        while digits != 0 && rounded.precision() > digits.into() {
            let excess = rounded.precision() - i64::from(u32::try_from(digits).ok()?);
            let scale = i32::try_from(i64::from(rounded.scale) - excess).ok()?;
            rounded = rounded.with_scale(scale, rounding)?;
        }
        Some(rounded)
    }

    /// The same number without trailing zeros, but with a scale of at least `least`.
    pub(super) fn stripped_to(&self, least: i64) -> Option<Self> {
        let (mut unscaled, mut scale) = (self.unscaled.clone(), i64::from(self.scale));
        if unscaled.is_zero() {
            return Self::checked(unscaled, least);
        }
        while scale > least && (&unscaled % 10u8).is_zero() {
            unscaled /= 10u8;
            scale -= 1;
        }
        Self::checked(unscaled, scale)
    }

    pub fn to_plain(&self) -> Option<String> {
        let places = self.scale.max(0);
        (i64::from(places) <= MOST_DIGITS).then_some(())?;
        let (unscaled, places) =
            (self.with_scale(places, Rounding::Down)?.unscaled, places as usize);
        let digits = format!("{:0>1$}", unscaled.magnitude().to_string(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let point = if places == 0 { "" } else { "." };
        Some(format!("{}{whole}{point}{fraction}", self.sign()))
    }

    fn sign(&self) -> &'static str {
        if self.unscaled.is_negative() { "-" } else { "" }
    }
}

/// As `BigDecimal.toString`.
impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exponent = self.precision() - 1 - i64::from(self.scale);
        if let Some(plain) = (self.scale >= 0 && exponent >= -6).then(|| self.to_plain()).flatten()
        {
            return out.write_str(&plain);
        }
        let digits = self.unscaled.magnitude().to_string();
        let (first, rest) = digits.split_at(1);
        let point = if rest.is_empty() { "" } else { "." };
        write!(out, "{}{first}{point}{rest}E{exponent:+}", self.sign())
    }
}

impl Rounding {
    /// Each mode with its name in Java, by ordinal.
    pub const ALL: [(Self, &str); 8] = [
        (Self::Up, "UP"),
        (Self::Down, "DOWN"),
        (Self::Ceiling, "CEILING"),
        (Self::Floor, "FLOOR"),
        (Self::HalfUp, "HALF_UP"),
        (Self::HalfDown, "HALF_DOWN"),
        (Self::HalfEven, "HALF_EVEN"),
        (Self::Unnecessary, "UNNECESSARY"),
    ];

    fn divide(self, dividend: &BigInt, divisor: &BigInt) -> Option<BigInt> {
        let quotient = dividend.checked_div(divisor)?;
        let remainder = dividend - &quotient * divisor;
        if remainder.is_zero() {
            return Some(quotient);
        }
        let is_negative = dividend.is_negative() != divisor.is_negative();
        let half = (remainder.magnitude() * 2u8).cmp(divisor.magnitude());
        let away_from_zero = match self {
            Self::Up => true,
            Self::Down => false,
            Self::Ceiling => !is_negative,
            Self::Floor => is_negative,
            Self::HalfUp => half.is_ge(),
            Self::HalfDown => half.is_gt(),
            Self::HalfEven => half.is_gt() || half.is_eq() && quotient.bit(0),
            Self::Unnecessary => return None,
        };
        Some(quotient + i32::from(away_from_zero) * if is_negative { -1 } else { 1 })
    }
}

fn power_of_ten(exponent: i64) -> Option<BigInt> {
    (0..=MOST_DIGITS).contains(&exponent).then(|| BigInt::from(10).pow(exponent as u32))
}
