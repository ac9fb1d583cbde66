//! String concatenation by `invokedynamic`. The older way, with a `StringBuilder`, is a model's.

use super::checks::is_tracked;
use super::invoke::Pending;
use super::machine::Machine;
use crate::call::Modelled;
use crate::expr::{Expr, Text};
use crate::memory::{Concrete, Deps, Shadow};
use crate::models;
use crate::program::Piece;
use crate::run::Cause;

/// A part of a text: fixed, or a value with the descriptor of its declared type.
pub(super) enum Part<'a> {
    Fixed(Text),
    Value(Shadow, &'a str),
}

impl Machine<'_> {
    pub fn concatenate(
        &mut self,
        call: &Pending,
        pieces: &[Piece],
        result: Concrete,
    ) -> Option<Modelled> {
        let heap = &self.memory.heap;
        let mut objects = call.operands.iter().filter_map(|it| it.concrete.as_object());
        if !is_tracked(&call.operands) && objects.all(|id| heap.is_immutable(id)) {
            return Some(Modelled { expr: None, deps: self.memory.deps_of(&call.operands) });
        }
        let mut operands = call.operands.iter();
        let parts = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => Some(Part::Fixed(text.clone())),
            Piece::Operand(declared) => Some(Part::Value(*operands.next()?, declared)),
        });
        self.join(call, &parts.collect::<Option<Vec<_>>>()?, result)
    }

    /// The stretch from the first to the last part of unknown text is cut out of the result.
    pub fn join(&mut self, call: &Pending, parts: &[Part], result: Concrete) -> Option<Modelled> {
        let recorded = self.memory.heap.text(result)?.clone();
        let texts: Vec<Modelled> = parts.iter().map(|part| self.spell(call, part)).collect();
        let head = texts.iter().take_while(|text| text.expr.is_some()).count();
        let tail = texts[head..].iter().rev().take_while(|text| text.expr.is_some()).count();
        let (head, rest) = texts.split_at(head);
        let (middle, tail) = rest.split_at(rest.len() - tail);
        let (start, end) = (self.length_of(head)?, self.length_of(tail)?);
        let unknown = recorded.get(start..recorded.len().checked_sub(end)?)?;
        let middle = (!middle.is_empty()).then(|| self.unknown_text(call, middle, unknown.into()));
        let texts = || head.iter().chain(&middle).chain(tail);
        let exprs: Vec<Expr> = texts().filter_map(|text| text.expr).collect();
        let deps = self.memory.deps.union_all(texts().map(|text| text.deps));
        Some(Modelled { expr: self.memory.exprs.concat(exprs), deps })
    }

    fn spell(&mut self, call: &Pending, part: &Part) -> Modelled {
        match *part {
            Part::Fixed(ref text) => {
                Modelled { expr: Some(self.memory.exprs.constant(text.clone())), deps: Deps::NONE }
            }
            Part::Value(value, declared) => {
                let text =
                    models::text_of(value, declared, &call.callbacks.first, &mut self.memory);
                text.unwrap_or_else(|| Modelled {
                    expr: None,
                    deps: self.memory.deep_deps(&[value]),
                })
            }
        }
    }

    fn length_of(&self, texts: &[Modelled]) -> Option<usize> {
        texts.iter().map(|text| self.memory.exprs.recorded_length(text.expr?)).sum()
    }

    fn unknown_text(&mut self, call: &Pending, parts: &[Modelled], text: Text) -> Modelled {
        let deps = parts.iter().map(|part| part.deps).chain([call.callbacks.deps]);
        let deps = self.memory.deps.union_all(deps);
        let deps = self.lose(deps, || Cause::Call(call.callee.member.clone()));
        let exprs = &mut self.memory.exprs;
        let known: Vec<Expr> = parts.iter().filter_map(|part| part.expr).collect();
        let expr = match deps.may_vary() {
            true => exprs.opaque(call.callee.member.clone(), &known, text.into()),
            false => exprs.constant(text),
        };
        Modelled { expr: Some(expr), deps }
    }
}
