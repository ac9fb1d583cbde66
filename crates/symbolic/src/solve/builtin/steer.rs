//! Carries a wanted value down an expression to its inputs, inverting one operator at a time.

use std::cell::Cell;

use super::{roots, template};
use crate::expr::{Assignment, Const, Expr, Node, Op, Sort};
use crate::solve::inverse::Question;
use crate::solve::numbers::is_number;
use crate::solve::problem::{Focus, Problem};

/// Anything deeper is left to the search for roots, which does not recurse.
const DEEPEST: usize = 100;
/// Beyond this size a few evaluations cost less than checking all that inversion proposes.
const LARGE: u32 = 200;
/// Shared subexpressions have exponentially many paths; this many steps are taken along them.
const BASIC_FUEL: usize = 300;
const FUEL_PER_INPUT: usize = 30;
const ROOT_SEARCH_COST: usize = 40;
const MOST_ANSWERS: usize = 5;
const MOST_CHAINED: usize = 3;

pub struct Steer<'a> {
    pub problem: &'a Problem<'a>,
    pub focus: &'a Focus,
    fuel: Cell<usize>,
    depth: Cell<usize>,
}

impl<'a> Steer<'a> {
    pub fn new(problem: &'a Problem<'a>, focus: &'a Focus) -> Self {
        let fuel = Cell::new(BASIC_FUEL + FUEL_PER_INPUT * focus.inputs.len());
        Self { problem, focus, fuel, depth: Cell::new(0) }
    }

    /// With new fuel, at the same depth.
    pub fn afresh(&self) -> Self {
        Self { depth: self.depth.clone(), ..Self::new(self.problem, self.focus) }
    }

    /// Variants of `base` under which `expr` is likely to be `target`.
    pub fn reach(&self, expr: Expr, target: &Const, base: &Assignment) -> Vec<Assignment> {
        if self.problem.value(expr, base).as_ref() == Some(target) {
            return vec![base.clone()];
        }
        self.descend(expr, target, base)
    }

    /// Like `reach`, but a number that inversion misses is searched for.
    pub fn aim(&self, expr: Expr, target: &Const, base: &Assignment) -> Vec<Assignment> {
        let (problem, is_single) = (self.problem, self.focus.only_input().is_some());
        if !is_number(target.sort()) || problem.exprs.as_input(expr).is_some() {
            return self.reach(expr, target, base);
        }
        let is_hit = |way: &Assignment| problem.value(expr, way).as_ref() == Some(target);
        let sides = |way: &Assignment| Some((problem.value(expr, way)?, target.clone()));
        if is_single && problem.exprs.size(expr) > LARGE {
            let found = self.roots(expr, base, &sides);
            let inverted = (!found.iter().any(is_hit)).then(|| self.reach(expr, target, base));
            return [inverted.unwrap_or_default(), found].concat();
        }
        let ways = self.reach(expr, target, base);
        if ways.iter().any(|way| is_hit(way) && !problem.overflows(way)) {
            return ways;
        }
        let near_miss = ways.first().filter(|way| is_single && !is_hit(way));
        [self.roots(expr, near_miss.unwrap_or(base), &sides), ways].concat()
    }

    fn roots(&self, expr: Expr, start: &Assignment, sides: &roots::Sides) -> Vec<Assignment> {
        let exprs = self.problem.exprs;
        let used = self.focus.only_input().map_or_else(|| exprs.inputs_of(expr), |only| vec![only]);
        let inputs = self.focus.inputs.iter().filter(|input| used.binary_search(input).is_ok());
        (inputs.take_while(|_| self.spend(ROOT_SEARCH_COST)))
            .flat_map(|&input| roots::find(self.problem, input, start, sides))
            .collect()
    }

    fn spend(&self, amount: usize) -> bool {
        let fuel = self.fuel.get();
        self.fuel.set(fuel.saturating_sub(amount));
        fuel > 0 && !self.problem.is_late()
    }

    fn descend(&self, expr: Expr, target: &Const, base: &Assignment) -> Vec<Assignment> {
        if !self.focus.moves(expr) || self.depth.get() == DEEPEST || !self.spend(1) {
            return Vec::new();
        }
        self.depth.set(self.depth.get() + 1);
        let exprs = self.problem.exprs;
        let ways = match exprs.node(expr) {
            Node::Input(id) if exprs.input(*id).domain.contains(target) => {
                vec![self.problem.with(base, *id, target.clone())]
            }
            Node::Apply(op, args) => self.through(expr, *op, args, target, base),
            Node::Input(_) | Node::Const(_) | Node::Opaque { .. } => Vec::new(),
        };
        self.depth.set(self.depth.get() - 1);
        ways
    }

    fn through(
        &self,
        expr: Expr,
        op: Op,
        args: &[Expr],
        target: &Const,
        base: &Assignment,
    ) -> Vec<Assignment> {
        match (op, args, target) {
            (Op::Concat, _, Const::Str(text)) => template::spell(self, expr, text, base),
            (Op::And, &[a, b], Const::Bool(true)) | (Op::Or, &[a, b], Const::Bool(false)) => {
                self.both((a, target), (b, target), base)
            }
            (Op::And | Op::Or, &[a, b], Const::Bool(_)) => {
                [a, b].into_iter().flat_map(|side| self.reach(side, target, base)).collect()
            }
            (Op::Ite, &[condition, then, otherwise], _) => {
                let taken = self.problem.is_true(condition, base);
                let through = |holds: bool| {
                    let arm = if holds { then } else { otherwise };
                    self.both((arm, target), (condition, &holds.into()), base)
                };
                [taken, !taken].into_iter().flat_map(through).collect()
            }
            (Op::Eq | Op::Lt | Op::Le | Op::Compare | Op::CompareL | Op::CompareG, &[a, b], _)
                if self.focus.moves(a) && self.focus.moves(b) && self.is_numeric(a) =>
            {
                let value = |side, way: &Assignment| self.problem.value(side, way);
                let met = self.roots(expr, base, &|way| value(a, way).zip(value(b, way)));
                [met, self.invert(op, args, target, base)].concat()
            }
            _ => self.invert(op, args, target, base),
        }
    }

    fn is_numeric(&self, expr: Expr) -> bool {
        is_number(self.problem.exprs.sort(expr))
    }

    fn both(&self, a: (Expr, &Const), b: (Expr, &Const), base: &Assignment) -> Vec<Assignment> {
        let halfway = self.reach(a.0, a.1, base);
        let most = MOST_CHAINED * self.focus.inputs.len();
        halfway.iter().take(most).flat_map(|way| self.reach(b.0, b.1, way)).collect()
    }

    fn invert(&self, op: Op, args: &[Expr], target: &Const, base: &Assignment) -> Vec<Assignment> {
        let problem = self.problem;
        let value = |&arg: &Expr| {
            // Under one input's changes, what that input does not reach is as it was recorded.
            let is_recorded = !self.focus.moves(arg) && self.focus.covers(base);
            let changed = if is_recorded { None } else { problem.value(arg, base) };
            changed.unwrap_or_else(|| problem.exprs.value(arg))
        };
        let values: Vec<Const> = args.iter().map(value).collect();
        let is_entangled = args.iter().filter(|&&arg| self.focus.moves(arg)).count() > 1;
        let mut ways = Vec::new();
        for (index, &arg) in args.iter().enumerate().filter(|&(_, &arg)| self.focus.moves(arg)) {
            let mut answers = Question { op, args: &values, index, target, is_entangled }.answers();
            answers.truncate(MOST_ANSWERS);
            if values[index].sort() == Sort::Ref {
                answers = problem.references();
            }
            // Where a calculation ends, its result is checked and corrected as a whole.
            let is_last = !is_number(target.sort()) || !self.is_numeric(args[0]);
            for answer in &answers {
                let next = if is_last && self.is_numeric(arg) { Self::aim } else { Self::descend };
                ways.extend(next(self, arg, answer, base));
            }
        }
        ways
    }
}
