//! The theories in which Java's numbers can be stated, and the order in which to try them.

use crate::expr::{MathFn, Op, Sort};
use crate::solve::numbers::is_fractional;
use crate::solve::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub integers: Integers,
    /// Reals are a thousand times faster than IEEE numbers, but know no rounding.
    pub floats_as_reals: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integers {
    /// Mathematical integers that are forbidden to overflow, which gives natural solutions.
    Natural,
    /// Mathematical integers that wrap. Z3's strings mix with these, and hardly with bit vectors.
    Wrapping,
    Bits,
}

impl Encoding {
    /// The quick one first, where it is of use, and the exact one last.
    pub fn plan(problem: &Problem) -> Vec<Self> {
        let has_sort =
            |test: fn(Sort) -> bool| problem.nodes.iter().any(|&n| test(problem.exprs.sort(n)));
        let has_op = |test: fn(Op) -> bool| {
            problem
                .applications()
                .any(|(node, op, _)| test(op) && problem.exprs.sort(node) != Sort::Bool)
        };
        let needs_numbers = has_sort(|sort| matches!(sort, Sort::Str | Sort::Decimal));
        let integers = if needs_numbers { Integers::Wrapping } else { Integers::Bits };
        let exact = Self { integers, floats_as_reals: false };
        if has_op(works_on_bits) && !needs_numbers && !has_sort(is_fractional) {
            return vec![exact];
        }
        vec![Self { integers: Integers::Natural, floats_as_reals: true }, exact]
    }

    pub fn is_real(self, sort: Sort) -> bool {
        sort == Sort::Decimal || sort.is_floating() && self.floats_as_reals
    }

    pub fn sort(self, sort: Sort) -> String {
        match sort {
            Sort::Bool => "Bool".into(),
            Sort::Str => "String".into(),
            _ if self.is_real(sort) => "Real".into(),
            Sort::Float => "Float32".into(),
            Sort::Double => "Float64".into(),
            Sort::Int | Sort::Long if self.integers == Integers::Bits => bit_vector(sort),
            _ => "Int".into(),
        }
    }

    /// An integer of this encoding as a bit vector.
    pub fn bits(self, term: &str, sort: Sort) -> String {
        match self.integers {
            Integers::Bits => term.into(),
            _ => format!("((_ int_to_bv {}) {term})", width(sort)),
        }
    }

    pub fn of_bits(self, term: &str) -> String {
        if self.integers == Integers::Bits { term.into() } else { format!("(sbv_to_int {term})") }
    }

    /// An integer of this encoding as a mathematical one.
    pub fn number(self, term: &str) -> String {
        if self.integers == Integers::Bits { format!("(sbv_to_int {term})") } else { term.into() }
    }

    /// A mathematical integer, which must fit `sort`, in this encoding.
    pub fn of_number(self, term: &str, sort: Sort) -> String {
        match self.integers {
            Integers::Bits => format!("((_ int_to_bv {}) {term})", width(sort)),
            _ => term.into(),
        }
    }

    pub fn integer(self, value: i64, sort: Sort) -> String {
        if self.integers == Integers::Bits {
            bit_literal(value, sort)
        } else {
            numeral(value.into())
        }
    }

    pub fn within(self, term: &str, sort: Sort, low: i64, high: i64) -> String {
        let at_most = if self.integers == Integers::Bits { "bvsle" } else { "<=" };
        let (low, high) = (self.integer(low, sort), self.integer(high, sort));
        format!("(and ({at_most} {low} {term}) ({at_most} {term} {high}))")
    }

    /// The `Int` of a three-way comparison.
    pub fn sign(self, is_less: &str, is_equal: &str) -> String {
        let [less, equal, greater] = [-1, 0, 1].map(|value| self.integer(value, Sort::Int));
        format!("(ite {is_less} {less} (ite {is_equal} {equal} {greater}))")
    }
}

pub fn works_on_bits(op: Op) -> bool {
    use MathFn::{BitCount, LeadingZeros, TrailingZeros};
    use Op::{And, Math, Or, Shl, Shr, Ushr, Xor};
    matches!(op, And | Or | Xor | Shl | Shr | Ushr | Math(BitCount | LeadingZeros | TrailingZeros))
}

pub fn width(sort: Sort) -> u32 {
    if matches!(sort, Sort::Int | Sort::Float) { 32 } else { 64 }
}

/// The least and the greatest value of an integer sort.
pub fn limits(sort: Sort) -> (i64, i64) {
    (i64::MIN >> (64 - width(sort)), i64::MAX >> (64 - width(sort)))
}

pub fn bit_vector(sort: Sort) -> String {
    format!("(_ BitVec {})", width(sort))
}

pub fn bit_literal(value: i64, sort: Sort) -> String {
    if width(sort) == 32 { format!("#x{:08x}", value as i32) } else { format!("#x{value:016x}") }
}

pub fn numeral(value: i128) -> String {
    if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() }
}

/// The conversion to a floating sort.
pub fn to_fp(sort: Sort) -> &'static str {
    if sort == Sort::Float { "(_ to_fp 8 24)" } else { "(_ to_fp 11 53)" }
}
