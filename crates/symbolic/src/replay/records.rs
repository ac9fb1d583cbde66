//! The `toString`, `equals` and `hashCode` that the JDK links for a record. They read its fields
//! without leaving events, so they rest on the stored shadows.

use mendel_bytecode::MemberRef;

use super::invoke::Pending;
use super::machine::Machine;
use super::strings::Part;
use crate::call::Modelled;
use crate::expr::{Domain, Expr, Op, Sort};
use crate::memory::{Concrete, Shadow};
use crate::run::Cause;

impl<'p> Machine<'p> {
    pub fn record_method(
        &mut self,
        call: &Pending,
        fields: &'p [MemberRef],
        result: Concrete,
    ) -> Option<Modelled> {
        let known = match call.callee.member.name.as_str() {
            "toString" => self.record_text(call, fields, result),
            "equals" => self.record_equality(call, fields),
            _ => self.record_hash(call, fields),
        };
        // The JDK does not specify these results to the letter, so a difference is no fault.
        let known = known.filter(|it| it.expr.is_some_and(|expr| self.agrees(expr, result)));
        known.or_else(|| {
            let deps = self.memory.deep_deps(&call.operands);
            let deps = self.lose(deps, || Cause::Call(call.callee.member.clone()));
            Some(Modelled { expr: self.tag(call, result, deps), deps })
        })
    }

    fn components(&mut self, record: Shadow, fields: &'p [MemberRef]) -> Option<Vec<Shadow>> {
        let id = record.concrete.as_object()?;
        let component = |member| {
            let field = self.field(member).id;
            let value = self.memory.heap.field(id, field)?;
            Some(value.with_deps(self.memory.deps.union(value.deps, record.deps)))
        };
        fields.iter().map(component).collect()
    }

    fn record_text(
        &mut self,
        call: &Pending,
        fields: &'p [MemberRef],
        result: Concrete,
    ) -> Option<Modelled> {
        let values = self.components(*call.operands.first()?, fields)?;
        let recorded = self.memory.heap.text(result)?;
        let opening = recorded.split_inclusive(|&unit| unit == u16::from(b'[')).next()?;
        let mut parts = vec![Part::Fixed(opening.into())];
        for (index, (field, value)) in fields.iter().zip(values).enumerate() {
            let label = format!("{}{}=", if index > 0 { ", " } else { "" }, field.name);
            parts.extend([
                Part::Fixed(label.as_str().into()),
                Part::Value(value, &field.descriptor),
            ]);
        }
        parts.push(Part::Fixed("]".into()));
        self.join(call, &parts, result)
    }

    fn record_equality(&mut self, call: &Pending, fields: &'p [MemberRef]) -> Option<Modelled> {
        let &[this, other] = &call.operands[..] else { return None };
        let class = |it: Shadow| it.concrete.as_object().map(|id| self.memory.heap.class_name(id));
        if class(this) != class(other) {
            return Some(Modelled { expr: Some(self.memory.exprs.constant(0)), deps: other.deps });
        }
        let (own, others) = (self.components(this, fields)?, self.components(other, fields)?);
        let tests = own.iter().zip(&others).map(|(&a, &b)| self.component_equality(call, a, b));
        let tests = tests.collect::<Option<Vec<_>>>()?;
        let equal = self.memory.exprs.all(tests)?;
        let deps = own.iter().chain(&others).map(|it| it.deps).chain([call.callbacks.deps]);
        Some(Modelled {
            expr: self.memory.exprs.to_int(equal),
            deps: self.memory.deps.union_all(deps),
        })
    }

    fn component_equality(&mut self, call: &Pending, a: Shadow, b: Shadow) -> Option<Expr> {
        if let Some((a, b)) = self.term(a).zip(self.term(b)) {
            let exprs = &mut self.memory.exprs;
            let [a, b] = [a, b].map(|it| exprs.apply(Op::ToBits, &[it]).unwrap_or(it));
            return exprs.apply(Op::Eq, &[a, b]);
        }
        let is_fixed =
            |it: Shadow| it.concrete.as_object().is_none_or(|id| self.memory.heap.is_immutable(id));
        if a.concrete == b.concrete || is_fixed(a) || b.concrete == Concrete::Null {
            return Some(self.memory.exprs.constant(a.concrete == b.concrete));
        }
        let outcome = self.called_on(call, a, "equals")?;
        self.memory.exprs.to_condition(outcome)
    }

    fn record_hash(&mut self, call: &Pending, fields: &'p [MemberRef]) -> Option<Modelled> {
        let values = self.components(*call.operands.first()?, fields)?;
        let (mut sum, factor) = (self.memory.exprs.constant(0), self.memory.exprs.constant(31));
        for (field, &value) in fields.iter().zip(&values) {
            let hash = self.component_hash(call, value, &field.descriptor)?;
            let shifted = self.memory.exprs.apply(Op::Mul, &[sum, factor])?;
            sum = self.memory.exprs.apply(Op::Add, &[shifted, hash])?;
        }
        let deps = values.iter().map(|it| it.deps).chain([call.callbacks.deps]);
        Some(Modelled { expr: Some(sum), deps: self.memory.deps.union_all(deps) })
    }

    fn component_hash(&mut self, call: &Pending, value: Shadow, declared: &str) -> Option<Expr> {
        let Some(content) = self.term(value) else {
            let is_null = value.concrete == Concrete::Null;
            return if is_null {
                Some(self.memory.exprs.constant(0))
            } else {
                self.called_on(call, value, "hashCode")
            };
        };
        let exprs = &mut self.memory.exprs;
        let bits = match exprs.sort(content) {
            Sort::Str => return exprs.apply(Op::HashCode, &[content]),
            Sort::Float | Sort::Double => exprs.apply(Op::ToBits, &[content])?,
            _ => content,
        };
        if Domain::of_descriptor(declared) == Domain::Boolean {
            let [yes, no] = [1231, 1237].map(|hash| exprs.constant(hash));
            let is_set = exprs.to_condition(bits)?;
            return exprs.apply(Op::Ite, &[is_set, yes, no]);
        }
        if exprs.sort(bits) != Sort::Long {
            return Some(bits);
        }
        let distance = exprs.constant(32);
        let high = exprs.apply(Op::Ushr, &[bits, distance])?;
        let folded = exprs.apply(Op::Xor, &[bits, high])?;
        exprs.apply(Op::Convert(Sort::Int), &[folded])
    }

    /// The result of the component's own method, if that has probes.
    fn called_on(&mut self, call: &Pending, component: Shadow, name: &str) -> Option<Expr> {
        let callback = call.callbacks.first.iter().find(|callback| {
            let receiver = callback.arguments.first().map(|it| it.concrete);
            callback.method.name == name && receiver == Some(component.concrete)
        });
        self.term(callback?.result?)
    }
}
