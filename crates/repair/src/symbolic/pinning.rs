//! Tells an expected value from a tolerance or a bound: a check holds only near the first, and
//! for ever larger or smaller values of the others. Moving those would loosen the test.

use std::collections::BTreeSet;

use mendel_symbolic::expr::{Assignment, Const, Domain, Expr, Exprs, InputId, Op};
use mendel_symbolic::run::{Decision, DecisionKind};

use super::check::compares;
use super::rank::Solution;
use super::roles::Role;
use super::tracer::Traced;

/// How many times its own size a number is moved to see whether the check notices. It is prime,
/// since a shift's distance or a remainder comes round again.
const FAR: f64 = 1_009.0;

/// Whether each literal that was changed for this run bears on it, and is held in place by
/// whichever checks look at it.
pub fn loosens_nothing(traced: &Traced, solution: &Solution) -> bool {
    let (run, slicer) = (&traced.run, traced.slicer());
    let is_check = |(at, decision): &(usize, &Decision)| {
        let is_asserted = decision.crossing.is_some_and(|call| traced.roles[call] == Role::Asserts);
        decision.kind != DecisionKind::Guard && (is_asserted || compares(slicer, *at))
    };
    let checks = run.path.iter().enumerate().filter(is_check);
    let conditions: Vec<Expr> = checks.filter_map(|(_, decision)| decision.condition).collect();
    let decided = run.deps.inputs(run.path.iter().flat_map(|it| it.operands).map(|side| side.deps));
    traced.unknowns().filter(|(_, id)| solution.changes.contains_key(id)).all(|(input, _)| {
        let own = mentioning(&run.exprs, &conditions, &[input]);
        decided.contains(&input)
            && (own.is_empty() || is_pinned(&run.exprs, &own, &Assignment::new(), input))
    })
}

/// Those of the conditions that have one of these inputs in them, found in one pass.
pub fn mentioning(exprs: &Exprs, conditions: &[Expr], inputs: &[InputId]) -> Vec<Expr> {
    let mut tainted: BTreeSet<Expr> =
        inputs.iter().filter_map(|input| exprs.input_expr(*input)).collect();
    for expr in exprs.subexpressions(conditions) {
        if exprs.args(expr).iter().any(|argument| tainted.contains(argument)) {
            tainted.insert(expr);
        }
    }
    conditions.iter().copied().filter(|condition| tainted.contains(condition)).collect()
}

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
