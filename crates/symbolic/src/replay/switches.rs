//! Switches. An arm's condition is that the selector is one of its labels.

use std::collections::BTreeMap;

use super::checks::alone;
use super::machine::{Machine, Step, Stop};
use crate::expr::{Const, Expr, Exprs, Op};
use crate::program::Switch;
use crate::run::DecisionKind;

type Arms = BTreeMap<usize, Expr>;

impl Machine<'_> {
    pub fn switch(&mut self, switch: &Switch) -> Step {
        let recorded = self.thread.value()?;
        let [selector] = self.pop()?;
        let selector = self.check(selector, recorded);
        let key = recorded.as_int().ok_or(Stop::Misfit("a switch needs an int"))?;
        let case = switch.cases.binary_search_by_key(&key, |&(key, _)| key);
        let target = case.map_or(switch.default, |case| switch.cases[case].1);
        if self.is_open(&[selector]) {
            let arms = selector.expr.and_then(|it| self.arms_of(it, switch, target));
            let mut arms = arms.unwrap_or_default();
            let condition = arms.remove(&target).map(|condition| (condition, true));
            let others = arms.into_iter().map(|(target, arm)| (target as u32, arm)).collect();
            let kind = DecisionKind::Switch { target: target as u32, others };
            self.decide(kind, condition, alone(selector));
        }
        self.note_fork(alone(selector), None, target);
        self.jump(target)
    }

    fn arms_of(&mut self, selector: Expr, switch: &Switch, taken: usize) -> Option<Arms> {
        self.string_arms(selector, switch, taken).or_else(|| {
            let labels = switch.cases.iter().map(|&(key, target)| (key.into(), target));
            self.arms(selector, labels, switch.default)
        })
    }

    /// States a switch on strings by its labels, since no solver is good at hash codes. That fails
    /// only for a string that shares its hash with a label.
    fn string_arms(&mut self, hash: Expr, switch: &Switch, taken: usize) -> Option<Arms> {
        let (Op::HashCode, &[text]) = self.memory.exprs.as_application(hash)? else { return None };
        switch.labels.first()?;
        let labels = switch.labels.iter().map(|(label, target)| (label.clone().into(), *target));
        let arms = self.arms(text, labels, switch.default)?;
        self.memory.exprs.value(*arms.get(&taken)?).as_bool()?.then_some(arms)
    }

    fn arms(
        &mut self,
        selector: Expr,
        labels: impl Iterator<Item = (Const, usize)>,
        default: usize,
    ) -> Option<Arms> {
        let exprs = &mut self.memory.exprs;
        let mut tests = BTreeMap::<usize, Vec<Expr>>::new();
        for (label, target) in labels.filter(|(_, target)| *target != default) {
            tests.entry(target).or_default().push(selects(exprs, selector, label)?);
        }
        let failed: Vec<Expr> = tests.values().flatten().map(|&test| exprs.not(test)).collect();
        let mut arms = Arms::from([(default, exprs.all(failed)?)]);
        for (target, tests) in tests {
            arms.insert(target, exprs.any(tests)?);
        }
        Some(arms)
    }
}

/// The selector of a switch on patterns is a chain of tests that each choose a number. It has a
/// label's number if that test is the first to pass.
fn selects(exprs: &mut Exprs, mut selector: Expr, label: Const) -> Option<Expr> {
    let (label, mut failed, mut ways) = (exprs.constant(label), Vec::new(), Vec::new());
    while let Some([test, number, rest]) = exprs.operands_of(Op::Ite, selector) {
        if exprs.as_constant(number).is_none() {
            break;
        }
        if number == label {
            ways.push(exprs.all(failed.iter().copied().chain([test]))?);
        }
        failed.push(exprs.not(test));
        selector = rest;
    }
    failed.push(exprs.apply(Op::Eq, &[selector, label])?);
    ways.push(exprs.all(failed)?);
    exprs.any(ways)
}
