//! Takes over a model of Z3's, which may be off by a rounding and is seldom fit to be read.

use super::{polish, search};
use crate::expr::{Assignment, Const, InputId};
use crate::solve::problem::Problem;

const LONGEST_TIDIED: usize = 200;
const PLAIN_UNITS: [u8; 4] = *b"aA0 ";

pub fn adopt(problem: &Problem, model: Assignment) -> Option<Assignment> {
    let changed: Vec<InputId> = model.keys().copied().collect();
    let solution =
        if problem.holds(&model) { model } else { search::repair(problem, &changed, &model)? };
    let polished = polish::polish(problem, solution);
    Some(changed.into_iter().fold(polished, |solution, input| tidy(problem, solution, input)))
}

/// Gives a string its old units back where it can, and plain ones for those that do not print.
fn tidy(problem: &Problem, mut solution: Assignment, input: InputId) -> Assignment {
    let (Const::Str(old), Const::Str(new)) =
        (&problem.exprs.input(input).value, problem.current(input, &solution))
    else {
        return solution;
    };
    let mut units = new.to_vec();
    for at in (0..units.len().min(LONGEST_TIDIED)).filter(|&at| old.get(at) != Some(&new[at])) {
        let is_plain = u8::try_from(new[at]).is_ok_and(|unit| unit.is_ascii_graphic());
        let plain = PLAIN_UNITS.into_iter().filter(|_| !is_plain).map(u16::from);
        for unit in old.get(at).copied().into_iter().chain(plain).take_while(|_| !problem.is_late())
        {
            units[at] = unit;
            let tidier = problem.with(&solution, input, units[..].into());
            if problem.holds(&tidier) {
                solution = tidier;
                break;
            }
            units[at] = new[at];
        }
    }
    solution
}
