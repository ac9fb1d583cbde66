//! Turns a solution into the one that a person would write: no needless change, the centre of a
//! tolerance, and no more digits than it takes.

use super::axis::Axis;
use super::roots::{edge, gallop};
use super::steer::Steer;
use crate::expr::{Assignment, Const, Expr, InputId, MathFn, Op, Sort};
use crate::solve::numbers::{is_fractional, real};
use crate::solve::problem::{Focus, Problem};

/// A number is essentially exact if it uses this part of the tolerance at most,
const TOLERANCE_SHARE: f64 = 1e-3;
/// and agrees with the centre to this many digits.
const EXACT_DIGITS: i32 = 6;
/// It is no coincidence if a rounding is right to this many more digits than it has.
const SPARE_DIGITS: i32 = 4;
const ALL_DIGITS: i32 = 17;
/// Fewer positions than this are rounding errors, and no tolerance.
const NARROW: u128 = 64;

/// One input of a solution, while the others stay.
struct Dial<'a> {
    problem: &'a Problem<'a>,
    solution: &'a Assignment,
    input: InputId,
    axis: Axis,
}

pub fn polish(problem: &Problem, mut solution: Assignment) -> Assignment {
    let changed: Vec<InputId> =
        problem.free.iter().rev().copied().filter(|id| solution.contains_key(id)).collect();
    for input in changed.into_iter().take_while(|_| !problem.is_late()) {
        let mut without = solution.clone();
        without.remove(&input);
        if problem.holds(&without) {
            solution = without;
        } else if let Some(axis) = Axis::of(problem.exprs.input(input)) {
            solution =
                Dial { problem, solution: &solution, input, axis }.best().unwrap_or(solution);
        }
    }
    solution
}

/// The `e` of each `|e|` that is compared with something.
fn deviations(problem: &Problem, focus: &Focus) -> Vec<Expr> {
    let compares = |op| matches!(op, Op::Lt | Op::Le | Op::Compare | Op::Sub);
    let compared = problem.applications().filter(|(_, op, _)| compares(*op));
    let deviation = |&arg| match problem.exprs.as_application(arg)? {
        (Op::Abs, &[deviation]) => Some(deviation).filter(|&e| focus.moves(e)),
        _ => None,
    };
    compared.flat_map(|(_, _, args)| args).filter_map(deviation).take(4).collect()
}

/// Variants of `base` that put a value at the centre of a tolerance.
pub fn centred(problem: &Problem, focus: &Focus, base: &Assignment) -> Vec<Assignment> {
    let aim = |deviation| {
        let zero = Const::number(problem.exprs.sort(deviation), 0)?;
        Some(Steer::new(problem, focus).aim(deviation, &zero, base))
    };
    deviations(problem, focus).into_iter().filter_map(aim).flatten().collect()
}

impl Dial<'_> {
    fn at(&self, position: i128) -> Option<Assignment> {
        let way = self.problem.with(self.solution, self.input, self.axis.at(position)?);
        (!self.problem.is_late() && self.problem.holds(&way)).then_some(way)
    }

    fn near(&self, number: f64) -> Option<Assignment> {
        self.at(self.axis.nearest(number)?)
    }

    fn position(&self, changes: &Assignment) -> Option<i128> {
        self.axis.position(&self.problem.current(self.input, changes))
    }

    fn best(&self) -> Option<Assignment> {
        let (problem, here) = (self.problem, self.position(self.solution)?);
        let focus = problem.focus(&[self.input]);
        let mut centres = centred(problem, &focus, self.solution).into_iter();
        let centre = centres.find(|way| problem.holds(way) && !problem.overflows(way));
        match (self.axis, centre) {
            (Axis::Integer(_), centre) => centre.or_else(|| self.nearer_to_the_old(here)),
            (Axis::Decimal { finest: 0, .. }, centre) => centre,
            (_, Some(centre)) => self.essentially(self.position(&centre)?, &focus).or(Some(centre)),
            _ if !self.is_fenced(&focus) || self.is_rounded_anyway(&focus) => self.roundest(here),
            _ => (self.middle(here).and_then(|middle| self.essentially(middle, &focus)))
                .or_else(|| self.roundest(here)),
        }
    }

    /// A search may end at a far larger number than it has to.
    fn nearer_to_the_old(&self, here: i128) -> Option<Assignment> {
        let old = self.position(&Assignment::new())?;
        let digits = |position: i128| position.unsigned_abs().checked_ilog10().unwrap_or(0);
        (digits(here) > digits(old) + 1).then_some(())?;
        let is_plain = |way: Assignment| !self.problem.overflows(&way);
        let nearer = edge(here, old, |position| self.at(position).is_some_and(is_plain));
        self.at(nearer).filter(|_| digits(nearer) < digits(here))
    }

    /// Whether two comparisons, and no equation, may be what holds the input in place.
    fn is_fenced(&self, focus: &Focus) -> bool {
        let moved = || self.problem.applications().filter(|(node, ..)| focus.moves(*node));
        moved().filter(|(_, op, _)| matches!(op, Op::Lt | Op::Le)).count() >= 2
            && !moved().any(|(node, op, _)| op == Op::Eq && self.problem.violated.contains(&node))
    }

    fn is_rounded_anyway(&self, focus: &Focus) -> bool {
        self.problem.applications().any(|(node, op, args)| {
            let rounds = match op {
                Op::Convert(sort) => sort.is_integer() || sort == Sort::Float,
                Op::Math(function) => function != MathFn::Sqrt,
                Op::Fixed(_) | Op::SetScale(_) | Op::DivideToScale(_) | Op::RoundToDigits(_) => {
                    true
                }
                _ => false,
            };
            rounds && focus.moves(node) && is_fractional(self.problem.exprs.sort(args[0]))
        })
    }

    /// The middle of the solutions around `here`, if they are bounded on both sides.
    fn middle(&self, here: i128) -> Option<i128> {
        let end = |direction| gallop(self.axis, (here, direction), 64, |at| self.at(at).is_some());
        let (low, high) = (end(-1)?, end(1)?);
        (low.abs_diff(high) > NARROW).then_some(())?;
        let (low, high) = (self.axis.real(low)?, self.axis.real(high)?);
        // What ends only where a product overflows is not bounded.
        (high - low < 1e6 * low.abs().min(high.abs()).max(1.0)).then_some(())?;
        self.axis.nearest(low.midpoint(high))
    }

    fn roundest(&self, here: i128) -> Option<Assignment> {
        let number = self.axis.real(here)?;
        self.places(number).find_map(|places| {
            let (near, unit) = (rounded(number, places)?, 10f64.powi(-places));
            let beyond = || rounded(near + unit.copysign(number - near), places);
            self.near(near).or_else(|| self.near(beyond()?))
        })
    }

    /// The roundest number that stands for the centre of a tolerance.
    fn essentially(&self, centre: i128, focus: &Focus) -> Option<Assignment> {
        let exact = self.axis.real(centre)?;
        let deviations = deviations(self.problem, focus);
        let deviation = |way: &Assignment| -> Option<f64> {
            deviations.iter().map(|&e| Some(real(&self.problem.value(e, way)?)?.abs())).sum()
        };
        let least =
            self.at(centre).and_then(|way| deviation(&way)).filter(|_| !deviations.is_empty());
        self.places(exact).find_map(|places| {
            let near = rounded(exact, places)?;
            let (way, error) = (self.near(near)?, near - exact);
            let agrees_to =
                |digits: i32| error.abs() <= exact.abs().max(f64::EPSILON) * 10f64.powi(-digits);
            let uses_at_most = |share: f64| self.near(exact + error / share).is_some();
            let is_telling = agrees_to(places + magnitude(exact) + 1 + SPARE_DIGITS);
            let is_exact = (agrees_to(EXACT_DIGITS) || exact.abs() < 1e-12)
                && uses_at_most(if is_telling { 0.25 } else { TOLERANCE_SHARE });
            let is_no_worse = deviation(&way).zip(least).is_some_and(|(own, least)| own <= least);
            (is_exact || is_no_worse).then_some(way)
        })
    }

    /// The numbers of decimals to try, the roundest first.
    fn places(&self, number: f64) -> impl Iterator<Item = i32> {
        let first_digit = -magnitude(number);
        let fewest = match self.axis {
            Axis::Decimal { least, .. } => least,
            _ if first_digit < -15 => first_digit,
            _ => 0,
        };
        [fewest].into_iter().chain(first_digit.max(fewest + 1)..first_digit + ALL_DIGITS)
    }
}

/// The power of ten of the first digit.
fn magnitude(number: f64) -> i32 {
    if number == 0.0 { 0 } else { number.abs().log10().floor() as i32 }
}

fn rounded(number: f64, places: i32) -> Option<f64> {
    number.is_finite().then_some(())?;
    let text = match usize::try_from(places) {
        Ok(places) => format!("{number:.places$}"),
        Err(_) => format!("{number:.*e}", usize::try_from(magnitude(number) + places).ok()?),
    };
    text.parse().ok()
}
