//! Switches on patterns. The JDK's `typeSwitch` gives the number of the first label that matches,
//! from a given one on, or -1 for null; an ordinary switch on that number follows.

use mendel_bytecode::Loadable;

use super::machine::Machine;
use crate::call::Modelled;
use crate::expr::{Const, Expr, Op, Sort};
use crate::memory::{Concrete, Deps, Shadow};

impl Machine<'_> {
    pub fn type_switch(
        &mut self,
        operands: &[Shadow],
        labels: &[Loadable],
        result: Concrete,
    ) -> Option<Modelled> {
        let &[value, first] = operands else { return None };
        let Some(subject) = value.expr else { return Some(value.into()) };
        let first = usize::try_from(first.concrete.as_int()?).ok()?;
        let mut number = self.memory.exprs.constant(labels.len() as i32);
        for (index, label) in labels.iter().enumerate().skip(first).rev() {
            let matches = self.matches(value, subject, label)?;
            number = self.choose(matches, index as i32, number)?;
        }
        if self.reference_expr(value).is_some() {
            let is_null = self.memory.exprs.is_null(subject)?;
            number = self.choose(is_null, -1, number)?;
        }
        let is_constant = self.memory.exprs.as_constant(number).is_some();
        let deps = if is_constant { Deps::NONE } else { value.deps };
        self.agrees(number, result).then_some(Modelled { expr: Some(number), deps })
    }

    fn matches(&mut self, value: Shadow, subject: Expr, label: &Loadable) -> Option<Expr> {
        let id = value.concrete.as_object();
        let exprs = &mut self.memory.exprs;
        let constant: Const = match label {
            Loadable::Class(class) => {
                let is_instance = id.is_some_and(|id| self.memory.heap.is_instance(id, class));
                return match exprs.sort(subject) {
                    Sort::Ref => exprs.instance_of(subject, class, is_instance),
                    _ => Some(exprs.constant(is_instance)),
                };
            }
            Loadable::Int(label) => (*label).into(),
            Loadable::Text(label) => label[..].into(),
            _ => return None,
        };
        let constant = exprs.constant(constant);
        exprs.apply(Op::Eq, &[subject, constant])
    }

    fn choose(&mut self, condition: Expr, number: i32, otherwise: Expr) -> Option<Expr> {
        let exprs = &mut self.memory.exprs;
        let number = exprs.constant(number);
        match exprs.as_constant(condition).and_then(Const::as_bool) {
            Some(holds) => Some(if holds { number } else { otherwise }),
            None => exprs.apply(Op::Ite, &[condition, number, otherwise]),
        }
    }
}
