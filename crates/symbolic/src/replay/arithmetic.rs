//! Arithmetic, casts and comparisons. `Op` holds Java's semantics, for values and expressions alike.

use super::checks::alone;
use super::machine::{Machine, Step, Stop};
use crate::expr::{Args, Const, Op, Relation};
use crate::memory::{Concrete, Shadow};

const NO_NUMBER: Stop = Stop::Misfit("an operand is not a number of the right type");

impl Machine<'_> {
    pub fn unary(&mut self, op: Op) -> Step {
        let operands = self.pop::<1>()?;
        let result = self.operate(op, operands).ok_or(NO_NUMBER)?;
        self.push(result)
    }

    pub fn binary(&mut self, op: Op) -> Step {
        let operands @ [_, right] = self.top()?;
        if matches!(op, Op::Div | Op::Rem) {
            self.divisor(right)?;
        }
        self.pop::<2>()?;
        let result = self.operate(op, operands).ok_or(NO_NUMBER)?;
        self.push(result)
    }

    pub fn increment(&mut self, slot: u16, by: i16) -> Step {
        let operands = [*self.frame()?.local(slot)?, Concrete::Int(by.into()).into()];
        *self.frame()?.local(slot)? = self.operate(Op::Add, operands).ok_or(NO_NUMBER)?;
        Ok(())
    }

    /// The branch that follows takes the two sides, not the -1, 0 or 1 that this leaves.
    pub fn compare(&mut self, op: Op) -> Step {
        let (left, right) = (self.thread.value()?, self.thread.further_value()?);
        let [a, b] = self.pop()?;
        let operands = [self.check(a, left), self.check(b, right)];
        let result = self.operate(op, operands).ok_or(NO_NUMBER)?;
        let frame = self.frame()?;
        frame.compared = Some((frame.position + 1, op, operands));
        self.push(result)
    }

    pub fn operate<const N: usize>(&mut self, op: Op, operands: [Shadow; N]) -> Option<Shadow> {
        let values = operands.map(|operand| operand.concrete.as_primitive().unwrap_or(Const::NULL));
        let concrete = Concrete::of_primitive(&op.evaluate(&values)?)?;
        let deps = self.memory.deps_of(&operands);
        if operands.iter().all(|operand| operand.expr.is_none()) {
            return Some(Shadow { concrete, expr: None, deps });
        }
        let terms: Option<Args> = operands.into_iter().map(|it| self.term(it)).collect();
        let expr = terms.and_then(|terms| self.memory.exprs.apply(op, &terms));
        // A result that no input can change, such as that of `x * 0`, depends on none.
        let is_constant = expr.is_some_and(|expr| self.memory.exprs.as_constant(expr).is_some());
        let deps = if is_constant && !deps.has_main() { Default::default() } else { deps };
        Some(self.memory.shadow(concrete, expr, deps))
    }

    /// Waits for the exception if an integer is divided by zero.
    fn divisor(&mut self, divisor: Shadow) -> Step {
        let Some(value) = divisor.concrete.as_primitive().filter(|it| it.sort().is_integer())
        else {
            return Ok(());
        };
        let exprs = &mut self.memory.exprs;
        let is_zero = divisor.expr.and_then(|divisor| {
            let zero = exprs.number(value.sort(), 0)?;
            exprs.relate(Relation::Eq, divisor, zero)
        });
        self.guard(is_zero, alone(divisor));
        if value.as_integer() == Some(0) { Err(Stop::Waiting) } else { Ok(()) }
    }
}
