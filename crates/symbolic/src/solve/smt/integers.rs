//! `int` and `long`, as bit vectors or as mathematical integers, and characters.

use super::encoding::{Encoding, Integers, bit_literal, limits, numeral, width, works_on_bits};
use super::meaning::{Application, Meaning, joined};
use crate::expr::{Const, Domain, MathFn, Op, Sort};

pub fn meaning(it: &Application) -> Option<Meaning> {
    let (encoding, sort, [_, b, _]) = (it.encoding, it.source(), it.terms());
    let meaning = match it.op {
        Op::Is(_) | Op::UpperCase | Op::LowerCase | Op::Digit => return character(it),
        op if encoding.integers == Integers::Bits || works_on_bits(op) => on_bits(it)?.into(),
        _ => on_numbers(it)?,
    };
    let divides = matches!(it.op, Op::Div | Op::Rem | Op::FloorDiv | Op::FloorMod);
    let is_not_zero = || format!("(distinct {b} {})", encoding.integer(0, sort));
    Some(if divides { meaning.guarded(is_not_zero()) } else { meaning })
}

fn on_bits(it: &Application) -> Option<String> {
    let (encoding, sort, size) = (it.encoding, it.source(), width(it.source()));
    let bits = |n: usize| it.args.get(n).map(|arg| encoding.bits(&arg.term, arg.recorded.sort()));
    let (a, b) = (bits(0)?, bits(1).unwrap_or_default());
    let plain = |name: &str| format!("({name} {a} {b})");
    let shift = |name: &str| {
        let low = size.ilog2();
        format!("({name} {a} ((_ zero_extend {}) ((_ extract {} 0) {b})))", size - low, low - 1)
    };
    let narrow =
        |how: &str, low: u32| format!("((_ {how} {}) ((_ extract {} 0) {a}))", 32 - low, low - 1);
    let bit = |place: u32| format!("((_ extract {place} {place}) {a})");
    let zeros_before_a_one = |place: &dyn Fn(u32) -> u32| {
        let count = |n: u32| bit_literal(n.into(), Sort::Int);
        let test = |rest, n| format!("(ite (= {} #b1) {} {rest})", bit(place(n)), count(n));
        (0..size).rev().fold(count(size), test)
    };
    let term = match it.op {
        Op::Lt => return Some(plain("bvslt")),
        Op::Le => return Some(plain("bvsle")),
        Op::Compare => return Some(encoding.sign(&plain("bvslt"), &plain("="))),
        Op::Add => plain("bvadd"),
        Op::Sub => plain("bvsub"),
        Op::Mul => plain("bvmul"),
        Op::Div => plain("bvsdiv"),
        Op::Rem => plain("bvsrem"),
        Op::FloorMod => plain("bvsmod"),
        Op::FloorDiv => {
            let [quotient, modulus, remainder] = ["bvsdiv", "bvsmod", "bvsrem"].map(plain);
            let one = bit_literal(1, sort);
            format!("(ite (= {modulus} {remainder}) {quotient} (bvsub {quotient} {one}))")
        }
        Op::Min => format!("(ite (bvsle {a} {b}) {a} {b})"),
        Op::Max => format!("(ite (bvsle {a} {b}) {b} {a})"),
        Op::Neg => format!("(bvneg {a})"),
        Op::Abs => format!("(ite (bvslt {a} {}) (bvneg {a}) {a})", bit_literal(0, sort)),
        Op::And => plain("bvand"),
        Op::Or => plain("bvor"),
        Op::Xor => plain("bvxor"),
        Op::Shl => shift("bvshl"),
        Op::Shr => shift("bvashr"),
        Op::Ushr => shift("bvlshr"),
        Op::Convert(to) if to == sort => a.clone(),
        Op::Convert(Sort::Long) => format!("((_ sign_extend 32) {a})"),
        Op::Convert(Sort::Int) => format!("((_ extract 31 0) {a})"),
        Op::Narrow(Domain::Byte) => narrow("sign_extend", 8),
        Op::Narrow(Domain::Short) => narrow("sign_extend", 16),
        Op::Narrow(Domain::Char) => narrow("zero_extend", 16),
        Op::Math(MathFn::BitCount) => {
            joined("bvadd", "", (0..size).map(|n| format!("((_ zero_extend 31) {})", bit(n))))
        }
        Op::Math(MathFn::LeadingZeros) => zeros_before_a_one(&|n| size - 1 - n),
        Op::Math(MathFn::TrailingZeros) => zeros_before_a_one(&|n| n),
        _ => return None,
    };
    Some(encoding.of_bits(&term))
}

fn on_numbers(it: &Application) -> Option<Meaning> {
    let (encoding, [a, b, _]) = (it.encoding, it.terms());
    let fit = |term: String| Some(fitted(encoding, &term, it.sort));
    // SMT-LIB's division leaves a remainder that is never negative.
    let term = match it.op {
        Op::Add => return fit(format!("(+ {a} {b})")),
        Op::Sub => return fit(format!("(- {a} {b})")),
        Op::Mul => return fit(format!("(* {a} {b})")),
        Op::Neg => return fit(format!("(- {a})")),
        Op::Abs => return fit(format!("(abs {a})")),
        Op::Div => return fit(format!("(ite (>= {a} 0) (div {a} {b}) (- (div (- {a}) {b})))")),
        Op::FloorDiv => return fit(format!("(ite (> {b} 0) (div {a} {b}) (div (- {a}) (- {b})))")),
        Op::Convert(Sort::Int) => return fit(a.into()),
        Op::Convert(Sort::Long) => a.into(),
        Op::Rem => format!("(ite (>= {a} 0) (mod {a} {b}) (- (mod (- {a}) {b})))"),
        Op::FloorMod => format!("(ite (> {b} 0) (mod {a} {b}) (- (mod (- {a}) (- {b}))))"),
        Op::Narrow(domain) => wrapped(a, domain.range()?.into_inner()),
        _ => return ordering(it),
    };
    Some(term.into())
}

/// The operators that only compare, which read alike for integers and reals.
pub fn ordering(it: &Application) -> Option<Meaning> {
    let [a, b, _] = it.terms();
    let term = match it.op {
        Op::Eq => format!("(= {a} {b})"),
        Op::Lt => format!("(< {a} {b})"),
        Op::Le => format!("(<= {a} {b})"),
        Op::Min => format!("(ite (<= {a} {b}) {a} {b})"),
        Op::Max => format!("(ite (<= {a} {b}) {b} {a})"),
        Op::Compare | Op::CompareL | Op::CompareG => {
            it.encoding.sign(&format!("(< {a} {b})"), &format!("(= {a} {b})"))
        }
        _ => return None,
    };
    Some(term.into())
}

fn fitted(encoding: Encoding, number: &str, sort: Sort) -> Meaning {
    let (least, greatest) = limits(sort);
    let fits = encoding.within(number, sort, least, greatest);
    match encoding.integers {
        Integers::Natural => Meaning::from(number.to_owned()).guarded(fits).approximate(),
        _ => format!("(ite {fits} {number} {})", wrapped(number, (least, greatest))).into(),
    }
}

pub fn wrapped(number: &str, (least, greatest): (i64, i64)) -> String {
    let (size, least) = (i128::from(greatest) - i128::from(least) + 1, numeral(least.into()));
    format!("(+ (mod (- {number} {least}) {size}) {least})")
}

/// Tabulates the operator for ASCII, in runs over which its result is constant or rises by one.
fn character(it: &Application) -> Option<Meaning> {
    let (encoding, [point, ..]) = (it.encoding, it.terms());
    let radix = if it.op == Op::Digit { Some(it.fixed(1)?.clone()) } else { None };
    let result = |point: i32| {
        it.op.evaluate(&Vec::from_iter([point.into()].into_iter().chain(radix.clone())))
    };
    let table: Vec<(i32, Const)> =
        (0..128).map(|n| Some((n, result(n)?))).collect::<Option<_>>()?;
    let offset =
        |(point, value): &(i32, Const)| value.as_int().filter(|&n| n >= 0).map(|n| n - point);
    let runs = table.chunk_by(|a, b| a.1 == b.1 || offset(a).is_some() && offset(a) == offset(b));
    let plus = if encoding.integers == Integers::Bits { "bvadd" } else { "+" };
    let int = |value: i32| encoding.integer(value.into(), Sort::Int);
    let term = runs.fold(String::new(), |lower, run| {
        let value = match (offset(&run[0]), &run[0].1) {
            (Some(offset), _) => format!("({plus} {point} {})", int(offset)),
            (None, value) => {
                value.as_int().map_or_else(|| (*value == true.into()).to_string(), int)
            }
        };
        let is_here = encoding.within(point, Sort::Int, run[0].0.into(), 127);
        if lower.is_empty() { value } else { format!("(ite {is_here} {value} {lower})") }
    });
    Some(Meaning::from(term).scoped(encoding.within(point, Sort::Int, 0, 127)))
}
