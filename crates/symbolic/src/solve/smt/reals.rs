//! Floating values and decimals as real numbers: without rounding errors, NaN or scale.
//! What is found this way is a first guess, which the built-in solver corrects.

use super::encoding::limits;
use super::integers::ordering;
use super::meaning::{Application, Meaning, joined};
use super::values::real_literal;
use crate::expr::{Decimal, MathFn, Op, Rounding};
use crate::solve::numbers::real;

const LARGEST_EXPONENT: f64 = 8.0;

pub fn meaning(it: &Application) -> Option<Meaning> {
    let (encoding, source, [a, b, _]) = (it.encoding, it.source(), it.terms());
    if !encoding.is_real(source) {
        let is_widening = source.is_integer() && matches!(it.op, Op::Convert(_));
        return is_widening.then(|| format!("(to_real {})", encoding.number(a)).into());
    }
    let quotient = format!("(/ {a} {b})");
    let divided = |term: String| Some(Meaning::from(term).guarded(format!("(distinct {b} 0.0)")));
    let term = match it.op {
        Op::Add => format!("(+ {a} {b})"),
        Op::Sub => format!("(- {a} {b})"),
        Op::Mul => format!("(* {a} {b})"),
        Op::Div => return divided(quotient),
        Op::Rem => {
            return divided(format!("(- {a} (* {b} {}))", at_scale(&quotient, 0, Rounding::Down)?));
        }
        Op::DivideToScale(mode) => {
            return divided(at_scale(&quotient, it.fixed(2)?.as_int()?, mode)?);
        }
        Op::Neg => format!("(- {a})"),
        Op::Abs => format!("(abs {a})"),
        Op::Pow => {
            let is_small = |n: &f64| n.fract() == 0.0 && (0.0..=LARGEST_EXPONENT).contains(n);
            joined("*", "1.0", vec![a.to_owned(); real(it.fixed(1)?).filter(is_small)? as usize])
        }
        Op::Convert(to) if to.is_integer() => return Some(integer(it, Rounding::Down, a)),
        Op::Convert(to) if encoding.is_real(to) => a.into(),
        Op::StripZeros => a.into(),
        Op::SetScale(mode) => at_scale(a, it.fixed(1)?.as_int()?, mode)?,
        Op::ShiftPoint => format!("(* {a} {})", power_of_ten(it.fixed(1)?.as_int()?)?),
        Op::Math(MathFn::Floor) => at_scale(a, 0, Rounding::Floor)?,
        Op::Math(MathFn::Ceil) => at_scale(a, 0, Rounding::Ceiling)?,
        Op::Math(MathFn::Rint) => at_scale(a, 0, Rounding::HalfEven)?,
        Op::Math(MathFn::Round) => {
            return Some(integer(it, Rounding::Floor, &format!("(+ {a} 0.5)")));
        }
        Op::Math(MathFn::Signum) => format!("(ite (> {a} 0.0) 1.0 (ite (< {a} 0.0) (- 1.0) 0.0))"),
        Op::Math(MathFn::Sqrt) => return Some(square_root(it)),
        Op::Fixed(places @ 0..=18) => fixed(a, places)?,
        _ => return ordering(it),
    };
    Some(term.into())
}

fn power_of_ten(exponent: i32) -> Option<String> {
    real_literal(&Decimal::new(1, exponent.checked_neg()?))
}

/// The mathematical integer that `value` is rounded to.
fn whole(value: &str, mode: Rounding) -> String {
    let (floor, ceiling) = ("(to_int x)", "(- (to_int (- x)))");
    let (tie_up, tie_down) = ("(to_int (+ x 0.5))", "(- (to_int (- 0.5 x)))");
    let (if_positive, if_negative) = match mode {
        Rounding::Floor => (floor, floor),
        Rounding::Ceiling => (ceiling, ceiling),
        Rounding::Up => (ceiling, floor),
        Rounding::Down | Rounding::Unnecessary => (floor, ceiling),
        Rounding::HalfUp => (tie_up, tie_down),
        Rounding::HalfDown => (tie_down, tie_up),
        Rounding::HalfEven => {
            return format!("(let ((x {value})) (ite (= (mod {tie_up} 2) 0) {tie_up} {tie_down}))");
        }
    };
    format!("(let ((x {value})) (ite (>= x 0.0) {if_positive} {if_negative}))")
}

fn at_scale(value: &str, scale: i32, mode: Rounding) -> Option<String> {
    let unit = power_of_ten(scale)?;
    Some(format!("(/ (to_real {}) {unit})", whole(&format!("(* {value} {unit})"), mode)))
}

fn integer(it: &Application, mode: Rounding, value: &str) -> Meaning {
    let (number, (least, greatest)) = (whole(value, mode), limits(it.sort));
    let fits = format!("(<= (- {}) {number} {greatest})", least.unsigned_abs());
    Meaning::from(it.encoding.of_number(&number, it.sort)).guarded(fits)
}

fn square_root(it: &Application) -> Meaning {
    let ([a, ..], root) = (it.terms(), format!("{}_root", it.name));
    let helpers = format!(
        "(declare-const {root} Real)(assert (and (>= {root} 0.0) (= (* {root} {root}) (abs {a}))))"
    );
    Meaning { term: root, helpers, ..Meaning::default() }.guarded(format!("(>= {a} 0.0)"))
}

/// As `%.2f` prints it. A leading 1 keeps the zeros of the decimals, and is then cut off.
fn fixed(value: &str, places: u8) -> Option<String> {
    let scaled = format!("(* (abs {value}) {})", power_of_ten(places.into())?);
    let (digits, unit) = (whole(&scaled, Rounding::HalfUp), 10u64.pow(places.into()));
    let point = if places == 0 { "" } else { "." };
    Some(format!(
        "(let ((n {digits})) (str.++ (ite (< {value} 0.0) \"-\" \"\") (str.from_int (div n {unit})) \
         \"{point}\" (str.substr (str.from_int (+ {unit} (mod n {unit}))) 1 {places})))"
    ))
}
