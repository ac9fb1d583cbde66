//! Tries values blindly: the usual ones for one input, or all of them where there are few.

use crate::expr::{Assignment, Const, InputId, Sort};
use crate::solve::numbers::{from_real, real};
use crate::solve::problem::Problem;

const RADIUS: i32 = 40;
const MOST_COMBINATIONS: i128 = 1024;
const USUAL_FRACTIONS: [f64; 7] =
    [0.5, -0.5, 0.1, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
const USUAL_TEXTS: [&str; 9] = ["", "a", "A", "0", "1", "-1", " ", "a a", "true"];

pub enum Exhausted {
    Found(Assignment),
    /// Every combination makes some constraint false.
    Nothing,
    Undecided,
}

/// Values near the old one and near zero, and the extremes.
pub fn nearby(problem: &Problem, id: InputId) -> Option<Assignment> {
    let input = problem.exprs.input(id);
    let steps = || (0..=RADIUS).flat_map(|by| [by, -by]);
    let values: Vec<Const> = match input.sort {
        Sort::Str => USUAL_TEXTS.map(Const::from).into(),
        Sort::Ref => problem.references(),
        Sort::Int | Sort::Long => {
            let (old, range) = (input.value.as_integer()?, input.domain.range()?);
            let near = [old, 0]
                .into_iter()
                .flat_map(|at| steps().map(move |by| at.wrapping_add(by.into())));
            let all = near.chain([*range.end(), *range.start()]);
            all.filter_map(|value| Const::number(input.sort, value)).collect()
        }
        sort => {
            let old = real(&input.value)?.round();
            let near =
                [old, 0.0].into_iter().flat_map(|at| steps().map(move |by| at + f64::from(by)));
            near.chain(USUAL_FRACTIONS).filter_map(|value| from_real(sort, value)).collect()
        }
    };
    let allowed = values.into_iter().filter(|value| input.domain.contains(value));
    let tried = allowed.take_while(|_| !problem.is_late());
    let ways = tried.map(|value| problem.with(&Assignment::new(), id, value));
    problem.plainest(ways.filter(|way| problem.holds(way)))
}

/// Goes through every combination, if the free inputs are a few booleans or bytes.
pub fn everything(problem: &Problem) -> Exhausted {
    let Some(combinations) = combinations(problem) else { return Exhausted::Undecided };
    let (mut solutions, mut are_all_false) = (Vec::new(), true);
    for way in combinations {
        if problem.is_late() {
            return Exhausted::Undecided;
        }
        let values: Vec<_> = problem.exprs.evaluate_all(&problem.constraints, &way).collect();
        are_all_false &= values.contains(&Some(false.into()));
        if values.iter().all(|value| *value == Some(true.into())) {
            solutions.push(way);
        }
    }
    match solutions.into_iter().min_by_key(|solution| problem.rank(solution)) {
        Some(best) => Exhausted::Found(best),
        None if are_all_false => Exhausted::Nothing,
        None => Exhausted::Undecided,
    }
}

fn combinations(problem: &Problem) -> Option<Vec<Assignment>> {
    let mut all = vec![Assignment::new()];
    for &id in &problem.free {
        let range = problem.exprs.input(id).domain.range()?;
        let size = i128::from(*range.end()) - i128::from(*range.start()) + 1;
        (size * all.len() as i128 <= MOST_COMBINATIONS).then_some(())?;
        let extended =
            |way| range.clone().map(move |n| problem.with(way, id, Const::Int(n as i32)));
        all = all.iter().flat_map(extended).collect();
    }
    Some(all)
}
