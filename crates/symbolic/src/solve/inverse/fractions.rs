//! Inverses for a `float`, `double` or `BigDecimal` argument. They may be off by a rounding.

use super::Question;
use crate::expr::{Const, Decimal, MathFn, Op, Rounding, Sort};
use crate::solve::numbers::{apply, at_least_scale, cast, from_real, is_fractional, real};

/// A quotient of decimals that does not end is cut this far after the decimals of its dividend.
const EXTRA_DECIMALS: i32 = 8;

pub fn is_fraction(value: &Const) -> bool {
    is_fractional(value.sort())
}

pub fn guesses(question: &Question) -> Option<Vec<Const>> {
    let old = question.old();
    let found = inverse(question)?;
    // `equals` sees the scale, which the old value is likely to have right.
    Some(found.into_iter().flat_map(|guess| [in_scale_of(old, &guess), guess]).collect())
}

/// `value` with the decimals of `model`, or more if it needs them.
pub fn in_scale_of(model: &Const, value: &Const) -> Const {
    let pair = model.as_decimal().zip(value.as_decimal());
    let scaled = pair.and_then(|(model, value)| at_least_scale(value, model.scale));
    scaled.map_or_else(|| value.clone(), Const::from)
}

fn inverse(question: &Question) -> Option<Vec<Const>> {
    let (old, other, target) = (question.old(), question.other(), question.target);
    let sort = old.sort();
    let unary = |op: Op, value: &Const| op.evaluate(std::slice::from_ref(value));
    let only = match (question.op, question.index) {
        (Op::Add, _) => apply(Op::Sub, target, other),
        (Op::Sub, 0) => apply(Op::Add, target, other),
        (Op::Sub, _) => apply(Op::Sub, other, target),
        (Op::Mul, _) => quotient(target, other),
        (Op::Div | Op::DivideToScale(_), 0) => apply(Op::Mul, target, other),
        (Op::Div | Op::DivideToScale(_), _) => quotient(other, target),
        (Op::Rem, 0) => {
            let whole = apply(Op::Sub, old, &apply(Op::Rem, old, other)?)?;
            return Some(vec![apply(Op::Add, &whole, target)?, target.clone()]);
        }
        (Op::Rem, _) => apply(Op::Sub, other, target),
        (Op::Pow, 0) => return with_either_sign(old, root(sort, real(target)?, real(other)?)?),
        (Op::Pow, _) => from_real(sort, real(target)?.abs().log(real(other)?.abs()).round()),
        (Op::Neg, _) => unary(Op::Neg, target),
        (Op::Abs, _) => return with_either_sign(old, target.clone()),
        (Op::Math(MathFn::Sqrt), _) => apply(Op::Mul, target, target),
        (Op::ToBits, _) => unary(Op::FromBits, target),
        (Op::ShiftPoint, _) => apply(Op::ShiftPoint, target, &unary(Op::Neg, other)?),
        (Op::Scale, _) => apply(Op::SetScale(Rounding::HalfUp), old, target),
        (Op::Precision, _) => apply(Op::RoundToDigits(Rounding::HalfUp), old, target),
        (Op::Convert(_), _) if sort != Sort::Float && target.sort().is_floating() => {
            return Some(
                [shortest(target, sort), cast(target, sort)].into_iter().flatten().collect(),
            );
        }
        // What is left rounds or chooses, and so leaves its own results as they are.
        _ => cast(target, sort),
    };
    Some(vec![only?])
}

/// The number that is printed for `value`, which for 0.1f is not the `double` that it widens to.
fn shortest(value: &Const, sort: Sort) -> Option<Const> {
    match value {
        Const::Float(value) => from_real(sort, value.to_string().parse().ok()?),
        _ => from_real(sort, value.as_floating()?),
    }
}

fn root(sort: Sort, power: f64, exponent: f64) -> Option<Const> {
    let root = power.abs().powf(exponent.recip());
    from_real(sort, format!("{root:.12e}").parse().ok()?)
}

fn with_either_sign(old: &Const, magnitude: Const) -> Option<Vec<Const>> {
    let negated = Op::Neg.evaluate(std::slice::from_ref(&magnitude))?;
    Some(if real(old)? < 0.0 { vec![negated, magnitude] } else { vec![magnitude, negated] })
}

fn quotient(dividend: &Const, divisor: &Const) -> Option<Const> {
    apply(Op::Div, dividend, divisor).or_else(|| {
        let (dividend, divisor): (&Decimal, _) = (dividend.as_decimal()?, divisor.as_decimal()?);
        let scale = dividend.scale.checked_add(EXTRA_DECIMALS)?;
        dividend.divide_to_scale(divisor, scale, Rounding::HalfEven).map(Const::from)
    })
}
