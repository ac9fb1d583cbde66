//! Tells an expected value from a tolerance or a bound: a check holds only near the first, and
//! for ever larger or smaller values of the others. Moving those would loosen the test.

use mendel_symbolic::expr::{Assignment, Const, Domain, Expr, Exprs, InputId, Op};

/// How many times its own size a number is moved to see whether the check notices.
const FAR: f64 = 1_000.0;

/// Whether `conditions`, which hold under `solution`, leave `input` no room to speak of.
pub fn is_pinned(
    exprs: &Exprs,
    conditions: &[Expr],
    solution: &Assignment,
    input: InputId,
) -> bool {
    let known = exprs.input(input);
    let value = solution.get(&input).unwrap_or(&known.value);
    // Any item of a collection would satisfy a test of membership.
    let is_membership =
        |condition: &Expr| matches!(exprs.as_application(*condition), Some((Op::Or, _)));
    let holds_for = |other: Const| {
        let mut moved = solution.clone();
        moved.insert(input, other);
        exprs.all_hold(conditions, &moved)
    };
    !conditions.iter().all(is_membership)
        && !far_from(value, known.domain).into_iter().filter(|other| other != value).any(holds_for)
}

fn far_from(value: &Const, domain: Domain) -> Vec<Const> {
    let moved = |number: f64| [-FAR, FAR].map(|by| number + by * (number.abs() + 1.0));
    match (value, domain.range()) {
        (Const::Str(text), _) => {
            let longer = [text, &[u16::from(b'~')][..]].concat();
            vec!["".into(), longer.into(), "\u{ffff}".into()]
        }
        (_, Some(range)) => {
            let whole = moved(value.as_integer().unwrap_or_default() as f64);
            let inside = whole.map(|number| (number as i64).clamp(*range.start(), *range.end()));
            inside.into_iter().filter_map(|number| Const::number(value.sort(), number)).collect()
        }
        (Const::Float(number), _) => moved((*number).into()).map(|far| (far as f32).into()).into(),
        (Const::Double(number), _) => moved(*number).map(Const::from).into(),
        _ => Vec::new(),
    }
}
