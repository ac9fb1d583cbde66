//! A linear relation among two or three whole numbers: the line or plane through the first points.

use num_integer::Integer;

use super::fact::Effect;
use crate::stream::Value;

/// So many more points must lie on it than it takes to fix it.
const ENOUGH_CHECKS: usize = 2;
/// A relation with larger factors is a coincidence of few points.
const LARGEST_FACTOR: i128 = 1000;

type Point = [i32; 3];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linear {
    /// First those that fix it, and then the checks.
    points: Vec<Point>,
    variables: usize,
}

impl Linear {
    pub fn meet(&mut self, values: &[&Value]) -> Option<Effect> {
        let mut point = Point::default();
        for (place, value) in point.iter_mut().zip(values) {
            match value {
                Value::Integer(_, number) if i32::try_from(*number).is_ok() => {
                    *place = *number as i32
                }
                Value::Null => return None,
                _ => return Some(Effect::Refutes),
            }
        }
        self.variables = values.len();
        if self.points.contains(&point) {
            return Some(Effect::Agrees);
        }
        let effect = match self.normal() {
            Some(normal) if dot(normal, step(self.points[0], point)) != 0 => {
                return Some(Effect::Refutes);
            }
            Some(_) if self.is_checked() => return Some(Effect::Agrees),
            Some(_) => Effect::Supports,
            None if self.points.len() == 2
                && cross(step(self.points[0], self.points[1]), step(self.points[0], point))
                    == [0; 3] =>
            {
                return Some(Effect::Agrees);
            }
            None => Effect::Widens,
        };
        self.points.push(point);
        Some(effect)
    }

    /// A relation with a factor of 0 is one among fewer variables.
    pub fn is_justified(&self) -> bool {
        let is_plain = |factor: &i128| (1..=LARGEST_FACTOR).contains(&factor.abs());
        self.is_checked()
            && self.equation().is_some_and(|(factors, _)| factors.iter().all(is_plain))
    }

    /// `a·x == b·y + c·z + d`, as the factors and `d`. It is in lowest terms, with `a` positive.
    pub fn equation(&self) -> Option<(Vec<i128>, i128)> {
        let normal = self.normal()?;
        let divisor =
            normal.iter().fold(0, |all, part| part.gcd(&all)) * if normal[0] < 0 { -1 } else { 1 };
        let normal = normal.map(|part| part / divisor);
        let factors = [normal[0], -normal[1], -normal[2]][..self.variables].to_vec();
        Some((factors, dot(normal, step(Point::default(), self.points[0]))))
    }

    fn is_checked(&self) -> bool {
        self.points.len() >= self.variables + ENOUGH_CHECKS
    }

    fn normal(&self) -> Option<[i128; 3]> {
        let along = step(*self.points.first()?, *self.points.get(1)?);
        let across = if self.variables == 2 {
            [0, 0, 1]
        } else {
            step(self.points[0], *self.points.get(2)?)
        };
        Some(cross(along, across))
    }
}

fn step(from: Point, to: Point) -> [i128; 3] {
    [0, 1, 2].map(|axis| i128::from(to[axis]) - i128::from(from[axis]))
}

fn dot(a: [i128; 3], b: [i128; 3]) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: [i128; 3], b: [i128; 3]) -> [i128; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
