//! `float` and `double` in the theory of IEEE numbers, which is exact and slow.

use super::encoding::{bit_literal, bit_vector, limits, to_fp, width};
use super::meaning::{Application, Meaning};
use crate::expr::{Const, MathFn, Op, Sort};

pub fn meaning(it: &Application) -> Option<Meaning> {
    let (encoding, source, [a, b, _]) = (it.encoding, it.source(), it.terms());
    let rounded = |name: &str| format!("({name} RNE {a} {b})");
    let whole = |mode: &str| format!("(fp.roundToIntegral {mode} {a})");
    let number = |text: &str| format!("({} RNE {text})", to_fp(source));
    let is_unordered = format!("(or (fp.isNaN {a}) (fp.isNaN {b}))");
    let (is_less, is_equal) = (format!("(fp.lt {a} {b})"), format!("(fp.eq {a} {b})"));
    // As `Double.compare` has it, -0.0 comes before 0.0 and NaN after everything.
    let precedes = format!(
        "(or {is_less} (and (fp.isNegative {a}) (fp.isPositive {b})) \
         (and (not (fp.isNaN {a})) (fp.isNaN {b})))"
    );
    let term = match it.op {
        Op::Convert(to) if source.is_integer() => {
            format!("({} RNE {})", to_fp(to), encoding.bits(a, source))
        }
        Op::FromBits => format!("({} {})", to_fp(it.sort), encoding.bits(a, source)),
        Op::Convert(to) if to.is_floating() => format!("({} RNE {a})", to_fp(to)),
        Op::Convert(to) => encoding.of_bits(&saturated(a, source, to)),
        Op::ToBits => return to_bits(it),
        Op::Add => rounded("fp.add"),
        Op::Sub => rounded("fp.sub"),
        Op::Mul => rounded("fp.mul"),
        Op::Div => rounded("fp.div"),
        Op::Neg => format!("(fp.neg {a})"),
        Op::Abs => format!("(fp.abs {a})"),
        Op::Min => {
            format!("(ite (or (fp.isNaN {a}) (and {precedes} (not (fp.isNaN {b})))) {a} {b})")
        }
        Op::Max => format!("(ite {precedes} {b} {a})"),
        Op::Eq => is_equal,
        Op::Lt => is_less,
        Op::Le => format!("(fp.leq {a} {b})"),
        Op::Compare => encoding.sign(&precedes, &format!("(= {a} {b})")),
        Op::CompareL => encoding.sign(&format!("(or {is_less} {is_unordered})"), &is_equal),
        Op::CompareG => encoding.sign(&is_less, &is_equal),
        Op::Math(MathFn::Sqrt) => format!("(fp.sqrt RNE {a})"),
        Op::Math(MathFn::Floor) => whole("RTN"),
        Op::Math(MathFn::Ceil) => whole("RTP"),
        Op::Math(MathFn::Rint) => whole("RNE"),
        Op::Math(MathFn::Round) => {
            let (floor, ceiling, half) = (whole("RTN"), whole("RTP"), number("0.5"));
            let near = format!("(ite (fp.geq (fp.sub RNE {a} {floor}) {half}) {ceiling} {floor})");
            encoding.of_bits(&saturated(&near, source, it.sort))
        }
        Op::Math(MathFn::Signum) => {
            let (zero, one) = (number("0.0"), number("1.0"));
            format!("(ite (fp.gt {a} {zero}) {one} (ite (fp.lt {a} {zero}) (fp.neg {one}) {a}))")
        }
        _ => return None,
    };
    Some(term.into())
}

/// Java's cast to an integer sort, as a bit vector.
fn saturated(value: &str, from: Sort, to: Sort) -> String {
    let (least, greatest) = limits(to);
    let [least, zero, greatest] = [least, 0, greatest].map(|n| bit_literal(n, to));
    let bound = format!("({} RNE {least})", to_fp(from));
    format!(
        "(let ((x {value})) (ite (fp.isNaN x) {zero} (ite (fp.leq x {bound}) {least} \
         (ite (fp.geq x (fp.neg {bound})) {greatest} ((_ fp.to_sbv {}) RTZ x)))))",
        width(to)
    )
}

fn to_bits(it: &Application) -> Option<Meaning> {
    let (source, [a, ..], bits) = (it.source(), it.terms(), format!("{}_bits", it.name));
    let helpers = format!(
        "(declare-const {bits} {})(assert (= ({} {bits}) {a}))",
        bit_vector(source),
        to_fp(source)
    );
    let nan: Const = if source == Sort::Float { f32::NAN.into() } else { f64::NAN.into() };
    let nan = bit_literal(Op::ToBits.evaluate(&[nan])?.as_integer()?, source);
    let term = it.encoding.of_bits(&format!("(ite (fp.isNaN {a}) {nan} {bits})"));
    Some(Meaning { term, helpers, ..Meaning::default() })
}
