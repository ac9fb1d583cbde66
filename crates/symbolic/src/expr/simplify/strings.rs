//! Rules for strings. Above all, a string that is copied a character at a time, as parsers and
//! writers do, comes out as one substring.

use crate::expr::{Domain, Expr, Exprs, Op, Sort};

/// Joining longer constants one after another would take quadratic memory.
const LONGEST_JOINED_CONSTANT: usize = 256;
/// How many links of a chain are searched for the part that holds an index.
const DEEPEST_SEARCH: usize = 256;

impl Exprs {
    pub(super) fn simplify_string(&mut self, op: Op, args: &[Expr]) -> Option<Expr> {
        match (op, args) {
            (Op::Concat, &[a, b]) => self.simplify_concatenation(a, b),
            (Op::Length, &[text]) => self.simplify_length(text),
            (Op::CharAt, &[text, index]) => self.simplify_char_at(text, index),
            (Op::Substring, &[text, begin, end]) => self.simplify_substring(text, begin, end),
            (Op::StartsWith | Op::EndsWith | Op::Contains, &[text, part]) => {
                (text == part || self.is_always_empty(part)).then(|| self.constant(true))
            }
            (Op::Trim | Op::Strip(_), &[text]) => self.operands_of::<1>(op, text).map(|_| text),
            (Op::Parse(sort, 10) | Op::Parses(sort, 10), &[text]) => {
                let [number] = self.operands_of(Op::ToString, text)?;
                let fits = self.sort(number) == sort
                    || (self.sort(number), sort) == (Sort::Int, Sort::Long);
                match op {
                    Op::Parse(..) if fits => self.apply(Op::Convert(sort), &[number]),
                    _ => fits.then(|| self.constant(true)),
                }
            }
            _ => None,
        }
    }

    pub(super) fn simplify_from_char(&mut self, unit: Expr) -> Option<Expr> {
        let [text, index] = self.operands_of(Op::CharAt, unit)?;
        let one = self.constant(1);
        let next = self.apply(Op::Add, &[index, one])?;
        self.apply(Op::Substring, &[text, index, next])
    }

    fn is_always_empty(&self, text: Expr) -> bool {
        self.has_fixed_length(text) && self.recorded_length(text) == Some(0)
    }

    fn simplify_concatenation(&mut self, a: Expr, b: Expr) -> Option<Expr> {
        if self.is_always_empty(a) || self.is_always_empty(b) {
            return Some(if self.is_always_empty(a) { b } else { a });
        }
        match self.operands_of(Op::Concat, a) {
            Some([head, last]) => {
                let tail = self.join(last, b)?;
                self.apply(Op::Concat, &[head, tail])
            }
            None => self.join(a, b),
        }
    }

    /// Two short constants, or two adjacent substrings, as one.
    fn join(&mut self, a: Expr, b: Expr) -> Option<Expr> {
        if self.as_constant(a).and(self.as_constant(b)).is_some() {
            let length = self.recorded_length(a)? + self.recorded_length(b)?;
            return (length <= LONGEST_JOINED_CONSTANT).then(|| self.apply(Op::Concat, &[a, b]))?;
        }
        let [text, begin, middle] = self.operands_of(Op::Substring, a)?;
        let [other, start, end] = self.operands_of(Op::Substring, b)?;
        (text == other && middle == start)
            .then(|| self.apply(Op::Substring, &[text, begin, end]))?
    }

    fn simplify_length(&mut self, text: Expr) -> Option<Expr> {
        if self.has_fixed_length(text) {
            return Some(self.constant(self.recorded_length(text)? as i32));
        }
        match self.as_application(text)? {
            (Op::Substring, &[_, begin, end]) => self.apply(Op::Sub, &[end, begin]),
            _ => None,
        }
    }

    fn simplify_char_at(&mut self, text: Expr, index: Expr) -> Option<Expr> {
        match self.as_application(text)? {
            (Op::FromChar, &[unit]) => self.apply(Op::Narrow(Domain::Char), &[unit]),
            (Op::Substring, &[whole, begin, _]) => {
                let index = self.apply(Op::Add, &[begin, index])?;
                self.apply(Op::CharAt, &[whole, index])
            }
            _ => {
                let at = self.integer_constant(index)?;
                let (part, start) = self.part_holding(text, at, at + 1)?;
                let index = self.number(Sort::Int, at - start)?;
                self.apply(Op::CharAt, &[part, index])
            }
        }
    }

    fn simplify_substring(&mut self, text: Expr, begin: Expr, end: Expr) -> Option<Expr> {
        if begin == end {
            return Some(self.constant(""));
        }
        if self.integer_constant(begin) == Some(0) && self.apply(Op::Length, &[text]) == Some(end) {
            return Some(text);
        }
        let (whole, offset) = match self.operands_of(Op::Substring, text) {
            Some([whole, offset, _]) => (whole, offset),
            None => {
                let (from, to) = (self.integer_constant(begin)?, self.integer_constant(end)?);
                let (part, start) = self.part_holding(text, from, to)?;
                (part, self.number(Sort::Int, -start)?)
            }
        };
        let [begin, end] = [begin, end].map(|bound| self.apply(Op::Add, &[offset, bound]));
        self.apply(Op::Substring, &[whole, begin?, end?])
    }

    /// A proper part of the concatenation `text` that holds `from..to` whatever the inputs are,
    /// with the index at which it starts.
    fn part_holding(&self, text: Expr, from: i64, to: i64) -> Option<(Expr, i64)> {
        let (mut part, mut start) = (text, 0);
        for _ in 0..DEEPEST_SEARCH {
            let Some([left, right]) = self.operands_of(Op::Concat, part) else {
                return (part != text).then_some((part, start));
            };
            let middle = start + self.recorded_length(left)? as i64;
            match self.has_fixed_length(left) {
                true if to <= middle => part = left,
                true if from >= middle => (part, start) = (right, middle),
                _ => return (part != text).then_some((part, start)),
            }
        }
        None
    }
}
