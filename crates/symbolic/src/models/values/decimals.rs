//! `BigDecimal`.

use crate::call::Modelled;
use crate::expr::{Decimal, Expr, Op, Rounding, Sort};
use crate::memory::{Description, Shadow};
use crate::models::State;
use crate::models::model::Model;
use crate::models::signature::parts;

const OPERATORS: [(&str, Op); 17] = [
    ("add(O)", Op::Add),
    ("subtract(O)", Op::Sub),
    ("multiply(O)", Op::Mul),
    ("divide(O)", Op::Div),
    ("negate()", Op::Neg),
    ("abs()", Op::Abs),
    ("min(O)", Op::Min),
    ("max(O)", Op::Max),
    ("pow(I)", Op::Pow),
    ("compareTo(O)", Op::Compare),
    ("scale()", Op::Scale),
    ("precision()", Op::Precision),
    ("stripTrailingZeros()", Op::StripZeros),
    ("scaleByPowerOfTen(I)", Op::ShiftPoint),
    ("toString()", Op::ToString),
    ("toPlainString()", Op::ToPlain),
    ("<init>(T)", Op::Parse(Sort::Decimal, 10)),
];

pub fn decimal(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let (&last, others) = operands.split_last()?;
    match (method, others) {
        ("equals(O)", &[this]) => {
            let equal = m.equal(this, last)?;
            m.gives(equal)
        }
        ("round(O)" | "multiply(OO)", _) => {
            let (digits, mode) = context(m, last)?;
            m.formula(method, others, |m, method, args| {
                let exact = match (method, args) {
                    ("round(O)", &[x]) => x,
                    ("multiply(OO)", &[a, b]) => term!(m, Mul(a, b)),
                    _ => return None,
                };
                Some(term!(m, RoundToDigits[mode](exact, digits)))
            })
        }
        ("setScale(IO)" | "setScale(II)" | "divide(OIO)" | "divide(OII)", _)
        | ("divide(OO)" | "divide(OI)", _) => {
            let mode = rounding(m, last)?;
            m.formula(method, others, |m, method, args| match (parts(method).0, args) {
                ("setScale", _) => m.op(Op::SetScale(mode), args),
                (_, &[a, b]) => Some(term!(m, DivideToScale[mode](a, b, Scale(a)))),
                _ => m.op(Op::DivideToScale(mode), args),
            })
        }
        _ => m.formula(method, operands, formula),
    }
}

fn formula(m: &mut Model, method: &str, args: &[Expr]) -> Option<Expr> {
    if let Some(&(_, op)) = OPERATORS.iter().find(|(each, _)| *each == method) {
        return m.op(op, args);
    }
    let (to, exactly) = (Sort::Decimal, Rounding::Unnecessary);
    Some(match (method, args) {
        ("<init>(I)" | "<init>(J)" | "<init>(D)" | "valueOf(J)", &[x]) => term!(m, Convert[to](x)),
        ("valueOf(JI)", &[x, scale]) => term!(m, ShiftPoint(Convert[to](x), Neg(scale))),
        ("valueOf(D)", &[x]) => {
            require!(m, Le(Abs(x), { f64::MAX }));
            term!(m, Parse[to, 10](ToString(x)))
        }
        ("plus()", &[x]) => x,
        ("signum()", &[x]) => term!(m, Compare(x, { Decimal::new(0, 0) })),
        ("setScale(I)", &[x, scale]) => {
            let cut = term!(m, SetScale[Rounding::Down](x, scale));
            require!(m, Eq(Compare(cut, x), 0));
            term!(m, SetScale[exactly](x, scale))
        }
        ("movePointLeft(I)" | "movePointRight(I)", &[x, places]) => {
            // JDKs differ over moving by nothing when the scale is negative.
            holds!(m, Not(Eq(places, 0))).then_some(())?;
            let power = if method == "movePointLeft(I)" { term!(m, Neg(places)) } else { places };
            let moved = term!(m, ShiftPoint(x, power));
            term!(m, SetScale[exactly](moved, Max(Scale(moved), 0)))
        }
        ("intValueExact()" | "longValueExact()", &[x]) => {
            let whole = m.number_value(method.strip_suffix("Exact()")?, x)?;
            require!(m, Eq(Compare(Convert[to](whole), x), 0));
            whole
        }
        (_, &[x]) => m.number_value(parts(method).0, x)?,
        _ => return None,
    })
}

/// A `RoundingMode`, or the number that stood for one before there were enums.
fn rounding(m: &mut Model, mode: Shadow) -> Option<Rounding> {
    let ordinal = match mode.concrete.as_object().map(|id| m.memory.heap.description(id)) {
        Some(&Description::Enum { ordinal, .. }) if mode.expr.is_none() => ordinal as usize,
        _ => m.content(mode).and_then(|number| m.pin_index(number))?,
    };
    m.note(mode.deps);
    Rounding::ALL.get(ordinal).map(|&(mode, _)| mode)
}

fn context(m: &mut Model, context: Shadow) -> Option<(Expr, Rounding)> {
    let id = m.open(context)?;
    let &State::Pair(digits, mode) = m.state(id)? else { return None };
    Some((m.content(digits)?, rounding(m, mode)?))
}
