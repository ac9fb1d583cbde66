//! The operators on `BigDecimal`.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::expr::{Const, Decimal, Op, Rounding, Sort};

const LARGEST_EXPONENT: u32 = 999;

pub fn evaluate(op: Op, a: &Decimal, rest: &[Const]) -> Option<Const> {
    let scale = i64::from(a.scale);
    let result = match (op, rest) {
        (_, [Const::Decimal(b)]) => return binary(op, a, b),
        (Op::Scale, []) => return Some(Const::Int(a.scale)),
        (Op::Precision, []) => return Some(Const::Int(a.precision() as i32)),
        (Op::Neg, []) => Some(Decimal::new(-&a.unscaled, a.scale)),
        (Op::Abs, []) => Some(Decimal::new(a.unscaled.abs(), a.scale)),
        (Op::StripZeros, []) if a.unscaled.is_zero() => Some(Decimal::new(0, 0)),
        (Op::StripZeros, []) => a.stripped_to(i64::MIN),
        (Op::Pow, &[Const::Int(n)]) => {
            let n = u32::try_from(n).ok().filter(|&n| n <= LARGEST_EXPONENT)?;
            Decimal::checked(a.unscaled.pow(n), scale * i64::from(n))
        }
        (Op::ShiftPoint, &[Const::Int(n)]) => {
            Decimal::checked(a.unscaled.clone(), scale - i64::from(n))
        }
        (Op::SetScale(rounding), &[Const::Int(scale)]) => a.with_scale(scale, rounding),
        (Op::RoundToDigits(rounding), &[Const::Int(n)]) => a.round_to_digits(n, rounding),
        (Op::DivideToScale(rounding), [Const::Decimal(b), Const::Int(scale)]) => {
            a.divide_to_scale(b, *scale, rounding)
        }
        _ => None,
    };
    result.map(Const::from)
}

fn binary(op: Op, a: &Decimal, b: &Decimal) -> Option<Const> {
    let result = match op {
        Op::Compare => return Some(Const::Int(a.compare(b)? as i32)),
        Op::Lt => return Some(Const::Bool(a.compare(b)?.is_lt())),
        Op::Le => return Some(Const::Bool(a.compare(b)?.is_le())),
        Op::Min => Some(if a.compare(b)?.is_le() { a } else { b }.clone()),
        Op::Max => Some(if a.compare(b)?.is_ge() { a } else { b }.clone()),
        Op::Add => a.aligned(b).and_then(|(a, b, scale)| Decimal::checked(a + b, scale)),
        Op::Sub => a.aligned(b).and_then(|(a, b, scale)| Decimal::checked(a - b, scale)),
        Op::Mul => {
            Decimal::checked(&a.unscaled * &b.unscaled, i64::from(a.scale) + i64::from(b.scale))
        }
        Op::Div => exact_quotient(a, b),
        _ => None,
    };
    result.map(Const::from)
}

fn exact_quotient(a: &Decimal, b: &Decimal) -> Option<Decimal> {
    let preferred = i64::from(a.scale) - i64::from(b.scale);
    // A quotient that ends needs one more decimal for each factor 2 or 5 of the divisor, at most.
    let ample = i32::try_from(preferred + b.unscaled.bits() as i64).ok()?;
    a.divide_to_scale(b, ample, Rounding::Unnecessary)?.stripped_to(preferred)
}

pub fn whole_part(decimal: &Decimal) -> Option<BigInt> {
    Some(decimal.with_scale(0, Rounding::Down)?.unscaled)
}

pub fn convert(decimal: &Decimal, sort: Sort) -> Option<Const> {
    let text = format!("{}e{}", decimal.unscaled, -i64::from(decimal.scale));
    match sort {
        Sort::Float => text.parse().ok().map(Const::Float),
        Sort::Double => text.parse().ok().map(Const::Double),
        Sort::Decimal => Some(decimal.clone().into()),
        _ => None,
    }
}
