//! Inventing and changing numbers.

use super::growth::Editor;
use super::pick;
use super::seeds::Pool;
use crate::number::{Number, Scalar};
use crate::sequence::Expr;

const FRACTIONS: [f64; 12] = [
    0.0,
    1.0,
    -1.0,
    0.5,
    2.0,
    -0.0,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN_POSITIVE,
    1e-9,
];

impl<'a> Editor<'a> {
    /// The constants near the goal are the likeliest to matter.
    pub fn pool(&mut self) -> &'a Pool {
        match (self.random.u8(..10), self.near) {
            (0..5, Some(near)) => near,
            (9, _) => &self.seeds.distant,
            (7.., _) if self.seeds.own.texts.len() < 8 => &self.seeds.distant,
            _ => &self.seeds.own,
        }
    }

    /// A part of the sequence so far, so that values can be equal.
    pub fn earlier(&mut self, is_chosen: impl Fn(&Expr) -> bool) -> Option<Expr> {
        let index = self.random.usize(..self.sequence.count(&is_chosen).max(1));
        self.sequence.part_mut(self.catalogue, index, &is_chosen).map(|(part, _)| part.clone())
    }

    pub fn number(&mut self, kind: Scalar) -> Number {
        let found = match self.random.u8(..20) {
            _ if kind == Scalar::Boolean => Some(Number::whole(kind, self.random.i64(0..2))),
            0..16 if kind == Scalar::Char => Some(Number::whole(kind, self.character().into())),
            0..4 => {
                let pool = self.pool();
                pick(self.random, &pool.numbers).map(|it| it.converted(kind))
            }
            4..6 => match self.earlier(|it| matches!(it, Expr::Number(_))) {
                Some(Expr::Number(number)) => Some(number.converted(kind)),
                _ => None,
            },
            6..11 if kind.is_fraction() => {
                pick(self.random, &FRACTIONS).map(|it| Number::fraction(kind, *it))
            }
            11..14 if kind.is_fraction() => {
                Some(Number::fraction(kind, self.random.i64(-40..100) as f64 / 4.0))
            }
            6 => Some(Number::whole(kind, kind.limits()[self.random.usize(..2)])),
            7 => Some(Number::whole(kind, self.random.i64(..) >> self.random.u32(..64))),
            8..10 => Some(Number::whole(kind, self.random.i64(-20..130))),
            _ => None,
        };
        found.unwrap_or_else(|| {
            let most = if self.random.bool() { 3 } else { 10 };
            Number::whole(kind, self.random.i64(-1..most))
        })
    }

    /// Steps of every size, so that a distance can be closed from afar and then exactly.
    pub fn changed_number(&mut self, number: Number) -> Number {
        let (kind, sign) = (number.kind, if self.random.bool() { 1 } else { -1 });
        let (whole, fraction) = (number.as_whole(), number.as_fraction());
        match self.random.u8(..12) {
            _ if kind == Scalar::Boolean => Number::whole(kind, whole + 1),
            0..4 => self.number(kind),
            4 => Number::fraction(kind, -fraction),
            5 => Number::fraction(kind, if sign > 0 { fraction * 2.0 } else { fraction / 2.0 }),
            6..8 if kind.is_fraction() => Number::fraction(kind, fraction + sign as f64),
            _ if kind.is_fraction() => {
                let places = self.random.i32(-3..7);
                let step = (sign * self.random.i64(1..10)) as f64 * 10_f64.powi(-places);
                let rounded = format!("{:.6}", fraction + step).parse().unwrap_or(fraction);
                Number::fraction(kind, rounded)
            }
            6..9 => Number::whole(kind, whole.wrapping_add(sign)),
            _ => {
                let widest = 4 + (64 - whole.unsigned_abs().leading_zeros()).min(58);
                let bits = self.random.u32(1..widest);
                Number::whole(kind, whole.wrapping_add(sign * self.random.i64(1..=1 << bits)))
            }
        }
    }
}
