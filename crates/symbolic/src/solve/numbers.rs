//! Treats the five sorts of number alike.

use std::cmp::Ordering;

use crate::expr::{Const, Decimal, Op, Sort};

pub fn is_number(sort: Sort) -> bool {
    sort.is_integer() || is_fractional(sort)
}

pub fn is_fractional(sort: Sort) -> bool {
    sort.is_floating() || sort == Sort::Decimal
}

pub fn apply(op: Op, a: &Const, b: &Const) -> Option<Const> {
    op.evaluate(&[a.clone(), b.clone()])
}

pub fn cast(value: &Const, sort: Sort) -> Option<Const> {
    Op::Convert(sort).evaluate(std::slice::from_ref(value))
}

pub fn real(value: &Const) -> Option<f64> {
    cast(value, Sort::Double)?.as_floating()
}

/// A decimal gets the digits that are printed for `value`, not all those of its binary fraction.
pub fn from_real(sort: Sort, value: f64) -> Option<Const> {
    match sort {
        Sort::Decimal => Decimal::parse(&value.to_string()).map(Const::from),
        _ => cast(&value.into(), sort),
    }
}

pub fn order(a: &Const, b: &Const) -> Option<Ordering> {
    match (a, b) {
        (Const::Decimal(a), Const::Decimal(b)) => a.compare(b),
        _ if a.sort().is_integer() => Some(a.as_integer()?.cmp(&b.as_integer()?)),
        _ => a.as_floating()?.partial_cmp(&b.as_floating()?),
    }
}

/// `a - b` without wrapping, and without losing a small difference between large integers.
pub fn gap(a: &Const, b: &Const) -> Option<f64> {
    match (a.as_integer(), b.as_integer()) {
        (Some(a), Some(b)) => Some((i128::from(a) - i128::from(b)) as f64),
        _ if a.sort() == Sort::Decimal => real(&apply(Op::Sub, a, b)?),
        _ => Some(a.as_floating()? - b.as_floating()?),
    }
}

/// The next values above and below; for a decimal, at its scale.
pub fn neighbours(value: &Const) -> Vec<Const> {
    match value {
        Const::Int(n) => vec![n.wrapping_add(1).into(), n.wrapping_sub(1).into()],
        Const::Long(n) => vec![n.wrapping_add(1).into(), n.wrapping_sub(1).into()],
        Const::Float(x) => vec![x.next_up().into(), x.next_down().into()],
        Const::Double(x) => vec![x.next_up().into(), x.next_down().into()],
        Const::Decimal(d) => {
            [1, -1].map(|by| Decimal::new(&d.unscaled + by, d.scale).into()).into()
        }
        _ => Vec::new(),
    }
}

/// The place of a floating value among all of its sort, with both zeros at 0. NaN has none.
pub fn ordinal(value: &Const) -> Option<i128> {
    let (magnitude, is_negative) = match *value {
        Const::Float(x) if !x.is_nan() => (i128::from(x.abs().to_bits()), x < 0.0),
        Const::Double(x) if !x.is_nan() => (i128::from(x.abs().to_bits()), x < 0.0),
        _ => return value.as_integer().map(i128::from),
    };
    Some(if is_negative { -magnitude } else { magnitude })
}

/// The same number with as few decimals as it needs, but at least `scale`.
pub fn at_least_scale(value: &Decimal, scale: i32) -> Option<Decimal> {
    let stripped = Op::StripZeros.evaluate(&[value.clone().into()])?;
    value.with_scale(stripped.as_decimal()?.scale.max(scale), crate::expr::Rounding::Unnecessary)
}
