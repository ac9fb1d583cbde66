//! The last built-in step: moves one number after another downhill in branch distance.

use std::cell::Cell;

use super::axis::Axis;
use super::distance::Distance;
use super::search::satisfy;
use crate::expr::{Assignment, InputId};
use crate::solve::problem::{Focus, Problem};

/// In evaluated nodes, so that the same query always gets the same effort.
const EFFORT: usize = 60_000;
/// An inversion costs about as much as this many evaluations.
const INVERSION_COST: usize = 6;
const MOST_PAIRED: usize = 4;
const FRACTIONAL_STEPS: [f64; 4] = [1.0, 0.1, 0.01, 0.001];

struct Climber<'a> {
    problem: &'a Problem<'a>,
    distance: Distance<'a>,
    evaluations: Cell<usize>,
}

struct Point {
    distance: f64,
    changes: Assignment,
}

pub fn climb(problem: &Problem) -> Option<Assignment> {
    let evaluations = Cell::new(EFFORT / problem.nodes.len().max(1));
    let climber = Climber { problem, distance: Distance::new(problem), evaluations };
    let mut best = climber.point(Assignment::new(), None)?;
    loop {
        let before = best.distance;
        for &input in &problem.free {
            climber.slide(&mut best, input, None);
        }
        if best.distance == before {
            climber.slide_in_pairs(&mut best);
        }
        if best.distance == 0.0 || best.distance == before {
            return Some(best.changes).filter(|changes| problem.holds(changes));
        }
    }
}

impl Climber<'_> {
    /// An equation between two inputs is a valley that neither can follow alone.
    fn slide_in_pairs(&self, best: &mut Point) {
        let few = || self.problem.free.iter().take(MOST_PAIRED);
        for &follower in few() {
            let focus = self.problem.focus(&[follower]);
            for &input in few().filter(|&&input| input != follower) {
                self.slide(best, input, Some(&focus));
            }
        }
    }

    /// Moves `input` by doubling steps for as long as that helps.
    fn slide(&self, best: &mut Point, input: InputId, follower: Option<&Focus>) -> Option<()> {
        let axis = Axis::of(self.problem.exprs.input(input))?;
        let sizes = if matches!(axis, Axis::Integer(_)) { 1 } else { FRACTIONAL_STEPS.len() };
        for mut step in FRACTIONAL_STEPS[..sizes].iter().flat_map(|&size| [size, -size]) {
            while best.distance > 0.0 {
                let here = axis.position(&self.problem.current(input, &best.changes))?;
                let value = axis.at(axis.nearest(axis.real(here)? + step)?)?;
                let next = self.point(self.problem.with(&best.changes, input, value), follower)?;
                if next.distance >= best.distance {
                    break;
                }
                (*best, step) = (next, step * 2.0);
            }
        }
        Some(())
    }

    /// A follower first mends one violated constraint. `None` once the effort is spent.
    fn point(&self, changes: Assignment, follower: Option<&Focus>) -> Option<Point> {
        let cost = if follower.is_some() { INVERSION_COST } else { 1 };
        let left = self.evaluations.get().checked_sub(cost).filter(|_| !self.problem.is_late());
        self.evaluations.set(left?);
        let mended = follower.and_then(|focus| {
            let violated = self.problem.violations(&changes).into_iter().find(|&c| focus.moves(c));
            Some(satisfy(self.problem, focus, violated?, &changes))
        });
        let ways = mended.into_iter().flatten().filter(|way| !self.problem.overflows(way));
        let points = ways
            .chain([changes])
            .map(|changes| Point { distance: self.distance.at(&changes), changes });
        points.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
