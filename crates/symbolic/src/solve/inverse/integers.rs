//! Inverses for an `int` or `long` argument, with wrapping.

use super::Question;
use crate::expr::{Const, MathFn, Op, Sort};
use crate::solve::numbers::{cast, real};

/// One of each kind that `Character` tells apart.
const SAMPLE_CHARACTERS: &str = "aA01 _-\n";

pub fn guesses(question: &Question) -> Option<Vec<Const>> {
    let sort = question.old().sort();
    let old = question.old().as_integer()?;
    let found = match (question.other().as_integer(), question.target.as_integer()) {
        _ if is_about_characters(question.op) => characters(question, old)?,
        (Some(other), Some(target)) if question.args.len() == 2 => {
            binary(question, old, other, target)?
        }
        (_, Some(target)) => unary(question.op, sort, old, target)?,
        _ => from_other_sorts(question)?,
    };
    found.into_iter().map(|value| Const::number(sort, value)).collect()
}

fn width(sort: Sort) -> u32 {
    if sort == Sort::Int { 32 } else { 64 }
}

fn binary(question: &Question, old: i64, other: i64, target: i64) -> Option<Vec<i64>> {
    let bits = width(question.args[0].sort());
    let shift = other as u32 % bits;
    let low_bits = |count: u32| old & !(-1 << count);
    let (up, down) = (i64::wrapping_add, i64::wrapping_sub);
    Some(match (question.op, question.index) {
        (Op::Add, _) => vec![down(target, other)],
        (Op::Sub, 0) => vec![up(target, other)],
        (Op::Sub, _) => vec![down(other, target)],
        (Op::Mul, _) => {
            target.checked_div(other).into_iter().chain(wrapping_quotient(target, other)).collect()
        }
        (Op::Div | Op::FloorDiv, 0) => {
            let (least, spread) = (target.wrapping_mul(other), down(other.wrapping_abs(), 1));
            vec![least, up(least, spread), down(least, spread)]
        }
        (Op::Div | Op::FloorDiv, _) => {
            let near = other.checked_div(target).unwrap_or(up(other.wrapping_abs(), 1));
            vec![near, up(near, 1), down(near, 1)]
        }
        (Op::Rem | Op::FloorMod, 0) => {
            let near = up(down(old, old.checked_rem_euclid(other)?), target);
            vec![near, up(near, other), down(near, other), target]
        }
        (Op::Rem | Op::FloorMod, _) => {
            let multiple = down(other, target).wrapping_abs();
            let divisors = (2..=64).filter(|divisor| multiple % divisor == 0);
            divisors.chain([multiple, up(other.wrapping_abs(), 1)]).collect()
        }
        (Op::Min | Op::Max, _) => vec![target],
        (Op::And, _) => vec![old & !other | target],
        (Op::Or, _) => vec![old & other & target | target & !other],
        (Op::Xor, _) => vec![target ^ other],
        (Op::Shl, 0) => vec![target >> shift],
        (Op::Shr | Op::Ushr, 0) => vec![target << shift | low_bits(shift), target << shift],
        (Op::Shl | Op::Shr | Op::Ushr, _) => (0..bits.into()).collect(),
        _ => return None,
    })
}

/// The `x` for which `x * factor` wraps to `product`, in the low 32 bits as in all 64.
pub fn wrapping_quotient(product: i64, factor: i64) -> Option<i64> {
    let twos = factor.trailing_zeros();
    (factor != 0 && product.trailing_zeros() >= twos).then_some(())?;
    let odd = factor >> twos;
    // Newton's iteration doubles the number of right bits, and an odd number starts with three.
    let refine = |x: i64, _| x.wrapping_mul(2i64.wrapping_sub(odd.wrapping_mul(x)));
    Some((product >> twos).wrapping_mul((0..5).fold(odd, refine)))
}

fn unary(op: Op, sort: Sort, old: i64, target: i64) -> Option<Vec<i64>> {
    let bit = |place: i64| u32::try_from(place).ok().and_then(|n| 1i64.checked_shl(n)).unwrap_or(0);
    let with_low_bits = |count: i64| old & -bit(count) | target & (bit(count) - 1);
    Some(match op {
        Op::Neg => vec![target.wrapping_neg()],
        Op::Abs if old < 0 => vec![target.wrapping_neg(), target],
        Op::Abs => vec![target, target.wrapping_neg()],
        Op::Convert(_) => vec![with_low_bits(32), target],
        Op::Narrow(_) => vec![with_low_bits(8), with_low_bits(16), target],
        Op::Math(MathFn::BitCount) => vec![bit(target).wrapping_sub(1)],
        Op::Math(MathFn::TrailingZeros) => vec![bit(target)],
        Op::Math(MathFn::LeadingZeros) => vec![bit(i64::from(width(sort)) - 1 - target)],
        _ => return None,
    })
}

fn from_other_sorts(question: &Question) -> Option<Vec<i64>> {
    let (target, first) = (question.target, &question.args[0]);
    let scale = |value: &Const| value.as_decimal().map(|decimal| i64::from(decimal.scale));
    Some(match question.op {
        Op::Convert(_) => vec![cast(target, Sort::Long)?.as_integer()?],
        Op::FromBits => vec![Op::ToBits.evaluate(std::slice::from_ref(target))?.as_integer()?],
        Op::SetScale(_) | Op::DivideToScale(_) => vec![scale(target)?],
        Op::RoundToDigits(_) => vec![target.as_decimal()?.precision()],
        Op::ShiftPoint => vec![scale(first)? - scale(target)?],
        Op::Pow => vec![real(target)?.abs().log(real(first)?.abs()).round() as i64],
        _ => return None,
    })
}

fn is_about_characters(op: Op) -> bool {
    use Op::{Digit, FromChar, FromCodePoint, Is, LowerCase, UpperCase};
    matches!(op, FromChar | FromCodePoint | Is(_) | Digit | UpperCase | LowerCase)
}

fn characters(question: &Question, old: i64) -> Option<Vec<i64>> {
    let samples = SAMPLE_CHARACTERS.bytes().map(i64::from);
    Some(match (question.op, question.target) {
        (Op::Digit, _) if question.index == 1 => (2..=36).collect(),
        (Op::Digit, &Const::Int(digit)) => {
            let spelled = char::from_digit(digit as u32, 36).map(|digit| digit as i64);
            spelled.into_iter().chain(samples).collect()
        }
        (_, Const::Str(_)) => {
            let first = Op::CodePointAt.evaluate(&[question.target.clone(), 0.into()])?;
            vec![first.as_integer()?]
        }
        // The old character's case is kept.
        (_, &Const::Int(point)) => {
            let (same, other) = (i64::from(point), i64::from(point ^ 0x20));
            let was_mapped = question.op.evaluate(question.args)?.as_integer()? != old;
            if was_mapped { vec![other, same] } else { vec![same, other] }
        }
        _ => samples.collect(),
    })
}
