//! Finds the values of one input at which two numbers meet, by evaluating alone. It serves where
//! inversion cannot: an input that occurs several times, rounding errors, very long chains.

use std::cmp::Ordering;

use super::axis::Axis;
use crate::expr::{Assignment, Const, InputId, Op};
use crate::solve::inverse::wrapping_quotient;
use crate::solve::numbers::{apply, gap, order};
use crate::solve::problem::Problem;

/// The two numbers under an assignment.
pub type Sides<'a> = dyn Fn(&Assignment) -> Option<(Const, Const)> + 'a;

const SECANT_STEPS: usize = 4;

struct Line<'a> {
    problem: &'a Problem<'a>,
    input: InputId,
    axis: Axis,
    start: &'a Assignment,
    sides: &'a Sides<'a>,
}

/// Variants of `start` at and right beside the meeting points, the nearest first.
pub fn find(
    problem: &Problem,
    input: InputId,
    start: &Assignment,
    sides: &Sides,
) -> Vec<Assignment> {
    let Some(axis) = Axis::of(problem.exprs.input(input)) else { return Vec::new() };
    let line = Line { problem, input, axis, start, sides };
    let here = axis.position(&problem.current(input, start)).unwrap_or(0);
    let guess = line.secant(here).unwrap_or(here);
    let mut found = if line.order(guess) == Some(Ordering::Equal) {
        vec![guess, guess + 1, guess - 1]
    } else {
        let mut crossings =
            Vec::from_iter([1, -1].into_iter().filter_map(|d| line.cross(guess, d)));
        crossings.sort_by_key(|pair| {
            (line.order(pair[0]) != Some(Ordering::Equal), pair[0].abs_diff(guess))
        });
        crossings.concat()
    };
    found.extend(line.wrapping(here));
    found.into_iter().filter_map(|position| line.assignment(position)).collect()
}

/// The last position at which `holds`, going from `inside` towards `outside`.
pub fn edge(mut inside: i128, mut outside: i128, holds: impl Fn(i128) -> bool) -> i128 {
    while inside.abs_diff(outside) > 1 {
        let middle = inside.midpoint(outside);
        if holds(middle) { inside = middle } else { outside = middle }
    }
    inside
}

/// The last position at which `holds`, going from `from` in `direction` by steps that grow by
/// `factor`. `None` if it holds up to the end of the axis.
pub fn gallop(
    axis: Axis,
    (from, direction): (i128, i128),
    factor: i128,
    holds: impl Fn(i128) -> bool,
) -> Option<i128> {
    let (first, last) = axis.ends();
    let (mut inside, mut step) = (from, direction);
    loop {
        let next = (from + step).clamp(first, last);
        if next == inside {
            return None;
        }
        if !holds(next) {
            return Some(edge(inside, next, holds));
        }
        (inside, step) = (next, step * factor);
    }
}

impl Line<'_> {
    fn assignment(&self, position: i128) -> Option<Assignment> {
        Some(self.problem.with(self.start, self.input, self.axis.at(position)?))
    }

    fn sides(&self, position: i128) -> Option<(Const, Const)> {
        (self.sides)(&self.assignment(position).filter(|_| !self.problem.is_late())?)
    }

    fn order(&self, position: i128) -> Option<Ordering> {
        self.sides(position).and_then(|(a, b)| order(&a, &b))
    }

    /// A point with the distance between the sides there.
    fn point(&self, position: i128) -> Option<(f64, f64)> {
        let (a, b) = self.sides(position)?;
        Some((self.axis.real(position)?, gap(&a, &b)?))
    }

    /// The best position on the way of the secant method, which for a linear function is its root.
    fn secant(&self, here: i128) -> Option<i128> {
        let mut last = self.point(here)?;
        let mut best = (last.1.abs(), here);
        let mut position = self.axis.nearest(last.0 + (last.0.abs() / 2.0).max(1.0))?;
        for _ in 0..SECANT_STEPS {
            let Some((x, y)) = self.point(position).filter(|_| best.0 != 0.0) else { break };
            if y.abs() < best.0 {
                best = (y.abs(), position);
            }
            let Some(next) = self.axis.nearest(x - y * (x - last.0) / (y - last.1)) else { break };
            (last, position) = ((x, y), next);
        }
        Some(best.1)
    }

    /// The first position in `direction` at which the sides change their order, the one before it
    /// and the one after it.
    fn cross(&self, from: i128, direction: i128) -> Option<[i128; 3]> {
        let before = self.order(from)?;
        let is_same = |position| self.order(position).is_none_or(|order| order == before);
        let factor = if matches!(self.axis, Axis::Integer(_)) { 2 } else { 4 };
        let last = gallop(self.axis, (from, direction), factor, is_same)?;
        Some([last + direction, last, last + 2 * direction])
    }

    /// The root of a linear function of integers that wrap, such as a hash code.
    fn wrapping(&self, here: i128) -> Option<i128> {
        let Axis::Integer(domain) = self.axis else { return None };
        let lack = |position| self.sides(position).and_then(|(a, b)| apply(Op::Sub, &b, &a));
        let (now, next) = (lack(here)?, lack(here + 1)?);
        let slope = apply(Op::Sub, &now, &next)?.as_integer()?;
        let root = (here as i64).wrapping_add(wrapping_quotient(now.as_integer()?, slope)?);
        let root = Const::number(domain.sort(), Const::number(now.sort(), root)?.as_integer()?)?;
        root.as_integer().map(i128::from)
    }
}
