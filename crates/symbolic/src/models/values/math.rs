//! The methods of `Math` and `StrictMath` whose results are specified to the bit.

use crate::expr::{Const, Expr, MathFn, Op, Sort};
use crate::models::model::Model;
use crate::models::signature::parts;

const OPERATORS: [(&str, Op); 10] = [
    ("abs", Op::Abs),
    ("min", Op::Min),
    ("max", Op::Max),
    ("pow", Op::Pow),
    ("sqrt", Op::Math(MathFn::Sqrt)),
    ("floor", Op::Math(MathFn::Floor)),
    ("ceil", Op::Math(MathFn::Ceil)),
    ("rint", Op::Math(MathFn::Rint)),
    ("round", Op::Math(MathFn::Round)),
    ("signum", Op::Math(MathFn::Signum)),
];

pub fn formula(m: &mut Model, method: &str, args: &[Expr]) -> Option<Expr> {
    let (name, parameters) = parts(method);
    if let Some(&(_, op)) = OPERATORS.iter().find(|(each, _)| *each == name) {
        return m.op(op, args);
    }
    let sort = m.sort(*args.first()?);
    let (zero, one) = (Const::number(sort, 0)?, Const::number(sort, 1)?);
    let (zero, one) = (term!(m, { zero }), term!(m, { one }));
    match (name, args) {
        ("floorDiv", &[a, b]) => Some(term!(m, FloorDiv(a, Convert[sort](b)))),
        ("floorMod", &[a, b]) => {
            let result = if parameters.ends_with('I') { Sort::Int } else { Sort::Long };
            Some(term!(m, Convert[result](FloorMod(a, Convert[sort](b)))))
        }
        ("addExact", &[a, b]) => exact(m, Op::Add, a, b),
        ("subtractExact", &[a, b]) => exact(m, Op::Sub, a, b),
        ("multiplyExact", &[a, b]) => exact(m, Op::Mul, a, b),
        ("incrementExact", &[a]) => exact(m, Op::Add, a, one),
        ("decrementExact", &[a]) => exact(m, Op::Sub, a, one),
        ("negateExact", &[a]) => exact(m, Op::Sub, zero, a),
        ("toIntExact", &[a]) => {
            let int = term!(m, Convert[Sort::Int](a));
            require!(m, Eq(Convert[Sort::Long](int), a));
            Some(int)
        }
        _ => None,
    }
}

/// Arithmetic that throws where it would wrap.
fn exact(m: &mut Model, op: Op, a: Expr, b: Expr) -> Option<Expr> {
    let sort = m.sort(a);
    let b = term!(m, Convert[sort](b));
    let result = m.op(op, &[a, b])?;
    match (op, sort) {
        (_, Sort::Int) | (Op::Mul, _) => {
            let wide = if sort == Sort::Int { Sort::Long } else { Sort::Decimal };
            let operands = [term!(m, Convert[wide](a)), term!(m, Convert[wide](b))];
            let unwrapped = m.op(op, &operands)?;
            require!(m, Eq(Convert[wide](result), unwrapped));
        }
        (Op::Add, _) => require!(m, Le(0i64, And(Xor(a, result), Xor(b, result)))),
        _ => require!(m, Le(0i64, And(Xor(a, b), Xor(a, result)))),
    }
    Some(result)
}
