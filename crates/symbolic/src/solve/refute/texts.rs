//! Texts that a string expression can never give.

use crate::expr::{Const, Expr, Op};
use crate::solve::inverse::could_print;
use crate::solve::problem::Problem;

/// Whether `text` is fixed, and the parts of `template` do not fit into it in their order.
pub fn cannot_spell(problem: &Problem, template: Expr, text: Expr) -> bool {
    let fixed = |expr| problem.is_fixed(expr).then(|| problem.exprs.value(expr));
    let Some(Const::Str(text)) = fixed(text) else { return false };
    let (mut runs, mut changeable) = (vec![Vec::new()], Vec::new());
    for part in problem.exprs.parts(template) {
        if let (Some(Const::Str(units)), Some(run)) = (fixed(part), runs.last_mut()) {
            run.extend_from_slice(&units);
        } else {
            runs.push(Vec::new());
            changeable.push(part);
        }
    }
    let [first, between @ .., last] = &runs[..] else { return false };
    let middle = text.strip_prefix(&first[..]).and_then(|rest| rest.strip_suffix(&last[..]));
    let Some(mut rest) = middle else { return true };
    if let [only] = changeable[..] {
        return never_gives(problem, only, rest);
    }
    between.iter().any(|run| {
        let at = (0..=rest.len()).find(|&at| rest[at..].starts_with(run));
        at.inspect(|at| rest = &rest[at + run.len()..]).is_none()
    })
}

fn never_gives(problem: &Problem, part: Expr, text: &[u16]) -> bool {
    let Some((op, &[argument])) = problem.exprs.as_application(part) else { return false };
    let (sort, whole) = (problem.exprs.sort(argument), Const::from(text));
    let of_text = |op: Op| op.evaluate(std::slice::from_ref(&whole));
    match op {
        // These leave their own results as they are.
        Op::UpperCase | Op::LowerCase | Op::Trim | Op::Strip(_) => {
            of_text(op).is_some_and(|again| again != whole)
        }
        Op::ToString if sort.is_integer() => {
            of_text(Op::Parse(sort, 10)).and_then(|number| op.evaluate(&[number])) != Some(whole)
        }
        // `%.2f` prints words for what is not finite.
        Op::Fixed(_) if text.iter().any(|&unit| b"NI".map(u16::from).contains(&unit)) => false,
        _ => !could_print(op, sort, text),
    }
}
