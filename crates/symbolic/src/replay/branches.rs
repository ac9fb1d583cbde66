//! Two-way branches. The recorded operands decide where to go, and the shadows give the condition.

use super::checks::{alone, is_tracked};
use super::machine::{Machine, Step, Stop};
use crate::expr::{Expr, Op, Relation};
use crate::memory::{Concrete, Shadow};
use crate::run::DecisionKind;

impl Machine<'_> {
    pub fn if_zero(&mut self, relation: Relation, target: usize) -> Step {
        let recorded = self.thread.value()?;
        let [value] = self.pop()?;
        let value = self.check(value, recorded);
        let jumped = holds(relation, recorded, Concrete::Int(0))?;
        let frame = self.frame()?;
        let compared = frame.compared.take().filter(|(position, ..)| *position == frame.position);
        let sides = compared.map_or(alone(value), |(.., sides)| sides);
        match compared {
            Some((_, op, _)) if is_tracked(&sides) => {
                let condition = self.compared_condition(op, relation, sides);
                self.decide_branch(jumped, condition, sides);
            }
            _ => self.decide_relation(relation, jumped, alone(value)),
        }
        self.branch(jumped, target, sides, Some(relation))
    }

    pub fn if_ints(&mut self, relation: Relation, target: usize) -> Step {
        let (left, right) = (self.thread.value()?, self.thread.further_value()?);
        let [a, b] = self.pop()?;
        let sides = [self.check(a, left), self.check(b, right)];
        let jumped = holds(relation, left, right)?;
        self.decide_relation(relation, jumped, sides);
        self.branch(jumped, target, sides, Some(relation))
    }

    pub fn if_same(&mut self, jumps_if: bool, target: usize) -> Step {
        let recorded = self.thread.value()?;
        let sides = self.pop()?;
        self.test_identity(sides, recorded, jumps_if, target)
    }

    pub fn if_null(&mut self, jumps_if: bool, target: usize) -> Step {
        let recorded = self.thread.value()?;
        let [value] = self.pop()?;
        self.test_identity(alone(value), recorded, jumps_if, target)
    }

    fn test_identity(
        &mut self,
        sides: [Shadow; 2],
        recorded: Concrete,
        jumps_if: bool,
        target: usize,
    ) -> Step {
        let computed = Concrete::Int((sides[0].concrete == sides[1].concrete).into());
        self.check(computed.into(), recorded);
        let is_same = recorded == Concrete::Int(1);
        if self.is_open(&sides) && !self.can_never_be_same(sides) {
            let condition = self.sameness(sides).map(|same| (same, is_same));
            self.decide(DecisionKind::Branch { jumped: is_same == jumps_if }, condition, sides);
        }
        self.branch(is_same == jumps_if, target, sides, None)
    }

    /// Whatever the inputs, a value with a known content is no null and no object of another class.
    fn can_never_be_same(&self, [a, b]: [Shadow; 2]) -> bool {
        let class = |it: Shadow| it.concrete.as_object().map(|id| self.memory.heap.class_name(id));
        let is_fixed = |it: Shadow| !is_tracked(&[it]) || self.has_exact_content(it);
        is_fixed(a) && is_fixed(b) && class(a) != class(b)
    }

    /// Equal literals are one object, so the identity of two values goes by their content, unless
    /// the run has shown equal ones to be distinct.
    fn sameness(&mut self, sides: [Shadow; 2]) -> Option<Expr> {
        let [a, b] = sides;
        if sides.iter().any(|&side| self.reference_expr(side).is_some()) {
            let (a, b) = (self.reference_term(a)?, self.reference_term(b)?);
            return self.memory.exprs.apply(Op::Eq, &[a, b]);
        }
        let equal = self.relation(Relation::Eq, sides)?;
        let are_equal = self.memory.exprs.value(equal).as_bool()?;
        (are_equal == (a.concrete == b.concrete)).then_some(equal)
    }

    /// `fcmpl` and `fcmpg` differ in the side that NaN falls on: a relation that NaN satisfies is
    /// the negation of its opposite.
    fn compared_condition(
        &mut self,
        op: Op,
        relation: Relation,
        sides: [Shadow; 2],
    ) -> Option<Expr> {
        let opposite = match (op, relation) {
            (Op::CompareL, Relation::Lt) => Relation::Ge,
            (Op::CompareL, Relation::Le) => Relation::Gt,
            (Op::CompareG, Relation::Gt) => Relation::Le,
            (Op::CompareG, Relation::Ge) => Relation::Lt,
            _ => return self.relation(relation, sides),
        };
        self.relation(opposite, sides).map(|opposite| self.memory.exprs.not(opposite))
    }

    pub fn relation(&mut self, relation: Relation, [a, b]: [Shadow; 2]) -> Option<Expr> {
        a.expr.or(b.expr)?;
        let (a, b) = (self.term(a)?, self.term(b)?);
        self.memory.exprs.relate(relation, a, b)
    }

    fn decide_relation(&mut self, relation: Relation, jumped: bool, sides: [Shadow; 2]) {
        if self.is_open(&sides) {
            let condition = self.relation(relation, sides);
            self.decide_branch(jumped, condition, sides);
        }
    }

    fn decide_branch(&mut self, jumped: bool, to_jump: Option<Expr>, sides: [Shadow; 2]) {
        self.decide(DecisionKind::Branch { jumped }, to_jump.map(|it| (it, jumped)), sides);
    }

    fn branch(
        &mut self,
        jumped: bool,
        target: usize,
        sides: [Shadow; 2],
        relation: Option<Relation>,
    ) -> Step {
        let next = if jumped { target } else { self.frame()?.position + 1 };
        self.note_fork(sides, relation, next);
        self.jump(next)
    }
}

fn holds(relation: Relation, left: Concrete, right: Concrete) -> Step<bool> {
    let (a, b) = left.as_int().zip(right.as_int()).ok_or(Stop::Misfit("a branch needs ints"))?;
    Ok(match relation {
        Relation::Eq => a == b,
        Relation::Ne => a != b,
        Relation::Lt => a < b,
        Relation::Ge => a >= b,
        Relation::Gt => a > b,
        Relation::Le => a <= b,
    })
}
