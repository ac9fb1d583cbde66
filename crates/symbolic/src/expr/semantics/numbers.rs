//! Arithmetic, comparison and conversion of the JVM's four kinds of number.

use num_traits::ToPrimitive;

use super::decimals;
use crate::expr::{Const, Decimal, Domain, MathFn, Op, Sort};

macro_rules! integer {
    ($name:ident, $sort:ident, $signed:ty, $unsigned:ty, $floating:ty) => {
        pub fn $name(op: Op, a: $signed, rest: &[Const]) -> Option<Const> {
            use Const::$sort as Same;
            let rounds_down = |b: $signed| a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
            Some(match (op, rest) {
                (Op::Add, &[Same(b)]) => Same(a.wrapping_add(b)),
                (Op::Sub, &[Same(b)]) => Same(a.wrapping_sub(b)),
                (Op::Mul, &[Same(b)]) => Same(a.wrapping_mul(b)),
                (Op::Div | Op::Rem | Op::FloorDiv | Op::FloorMod, [Same(0)]) => return None,
                (Op::FloorDiv, &[Same(b)]) if rounds_down(b) => Same(a / b - 1),
                (Op::FloorMod, &[Same(b)]) if rounds_down(b) => Same(a % b + b),
                (Op::Div | Op::FloorDiv, &[Same(b)]) => Same(a.wrapping_div(b)),
                (Op::Rem | Op::FloorMod, &[Same(b)]) => Same(a.wrapping_rem(b)),
                (Op::Min, &[Same(b)]) => Same(a.min(b)),
                (Op::Max, &[Same(b)]) => Same(a.max(b)),
                (Op::And, &[Same(b)]) => Same(a & b),
                (Op::Or, &[Same(b)]) => Same(a | b),
                (Op::Xor, &[Same(b)]) => Same(a ^ b),
                (Op::Shl, &[Const::Int(by)]) => Same(a.wrapping_shl(by as u32)),
                (Op::Shr, &[Const::Int(by)]) => Same(a.wrapping_shr(by as u32)),
                (Op::Ushr, &[Const::Int(by)]) => {
                    Same((a as $unsigned).wrapping_shr(by as u32) as $signed)
                }
                (Op::Lt, &[Same(b)]) => Const::Bool(a < b),
                (Op::Le, &[Same(b)]) => Const::Bool(a <= b),
                (Op::Compare, &[Same(b)]) => Const::Int(a.cmp(&b) as i32),
                (Op::Neg, []) => Same(a.wrapping_neg()),
                (Op::Abs, []) => Same(a.wrapping_abs()),
                (Op::Narrow(domain), []) => Const::Int(narrow(Same(a).as_int()?, domain)?),
                (Op::FromBits, []) => <$floating>::from_bits(a as $unsigned).into(),
                (Op::Math(MathFn::BitCount), []) => Const::Int(a.count_ones() as i32),
                (Op::Math(MathFn::LeadingZeros), []) => Const::Int(a.leading_zeros() as i32),
                (Op::Math(MathFn::TrailingZeros), []) => Const::Int(a.trailing_zeros() as i32),
                _ => return None,
            })
        }
    };
}

integer!(int, Int, i32, u32, f32);
integer!(long, Long, i64, u64, f64);

macro_rules! floating {
    ($name:ident, $sort:ident, $float:ty, $integer:ty) => {
        pub fn $name(op: Op, a: $float, rest: &[Const]) -> Option<Const> {
            use Const::$sort as Same;
            let canonical = |x: $float| if x.is_nan() { <$float>::NAN } else { x };
            let order = |b: $float| canonical(a).total_cmp(&canonical(b));
            Some(match (op, rest) {
                (Op::Add, &[Same(b)]) => Same(a + b),
                (Op::Sub, &[Same(b)]) => Same(a - b),
                (Op::Mul, &[Same(b)]) => Same(a * b),
                (Op::Div, &[Same(b)]) => Same(a / b),
                (Op::Rem, &[Same(b)]) => Same(a % b),
                (Op::Min | Op::Max, &[Same(b)]) if a.is_nan() || b.is_nan() => Same(a + b),
                (Op::Min, &[Same(b)]) => Same(if order(b).is_le() { a } else { b }),
                (Op::Max, &[Same(b)]) => Same(if order(b).is_ge() { a } else { b }),
                (Op::Pow, &[Const::Double(b)]) => Const::Double(exact_power(a.into(), b)?),
                (Op::Eq, &[Same(b)]) => Const::Bool(a == b),
                (Op::Lt, &[Same(b)]) => Const::Bool(a < b),
                (Op::Le, &[Same(b)]) => Const::Bool(a <= b),
                (Op::Compare, &[Same(b)]) => Const::Int(order(b) as i32),
                (Op::CompareL, &[Same(b)]) => a.partial_cmp(&b).map_or(-1, |o| o as i32).into(),
                (Op::CompareG, &[Same(b)]) => a.partial_cmp(&b).map_or(1, |o| o as i32).into(),
                (Op::Neg, []) => Same(-a),
                (Op::Abs, []) => Same(a.abs()),
                (Op::ToBits, []) => (canonical(a).to_bits() as $integer).into(),
                (Op::Math(MathFn::Sqrt), []) => Same(a.sqrt()),
                (Op::Math(MathFn::Floor), []) => Same(a.floor()),
                (Op::Math(MathFn::Ceil), []) => Same(a.ceil()),
                (Op::Math(MathFn::Rint), []) => Same(a.round_ties_even()),
                (Op::Math(MathFn::Signum), []) => Same(if a == 0.0 { a } else { a.signum() }),
                // Java rounds a tie up, where Rust rounds it away from zero.
                (Op::Math(MathFn::Round), []) => {
                    (if a.fract() == -0.5 { a.ceil() } else { a.round() } as $integer).into()
                }
                _ => return None,
            })
        }
    };
}

floating!(float, Float, f32, i32);
floating!(double, Double, f64, i64);

fn narrow(value: i32, domain: Domain) -> Option<i32> {
    match domain {
        Domain::Byte => Some((value as i8).into()),
        Domain::Char => Some((value as u16).into()),
        Domain::Short => Some((value as i16).into()),
        _ => None,
    }
}

/// `Math.pow` may be off by an ulp, except for integers whose power a `double` can hold.
fn exact_power(base: f64, exponent: f64) -> Option<f64> {
    let are_integers = base.fract() == 0.0 && exponent.fract() == 0.0;
    (are_integers && base != 0.0 && base.abs() < 1e18 && exponent <= 127.0).then_some(())?;
    let power = (base as i128).checked_pow(u32::try_from(exponent as i64).ok()?)?;
    (power as f64 as i128 == power).then_some(power as f64)
}

pub fn convert(value: &Const, sort: Sort) -> Option<Const> {
    if let Some(integer) = value.as_integer() {
        return Const::number(sort, integer);
    }
    if let Some(decimal) = value.as_decimal() {
        return match sort {
            Sort::Int | Sort::Long => {
                let low_bits = decimals::whole_part(decimal)? & num_bigint::BigInt::from(u64::MAX);
                Const::number(sort, low_bits.to_u64()? as i64)
            }
            _ => decimals::convert(decimal, sort),
        };
    }
    let floating = value.as_floating()?;
    match sort {
        Sort::Int => Some(Const::Int(floating as i32)),
        Sort::Long => Some(Const::Long(floating as i64)),
        Sort::Float => Some(Const::Float(floating as f32)),
        Sort::Double => Some(Const::Double(floating)),
        Sort::Decimal => Decimal::exactly(floating).map(Const::from),
        Sort::Bool | Sort::Str | Sort::Ref => None,
    }
}
