//! Adds calls to the end of a sequence, with whatever statements their operands need.

use fastrand::Rng;

use super::documents::units;
use super::pick;
use super::seeds::{Pool, Seeds};
use super::stock::Stock;
use crate::catalogue::{CallId, Catalogue, Shape, TypeId};
use crate::number::Scalar;
use crate::sequence::{Expr, Name, Sequence, Statement};

/// From this depth on only the simplest makers are used, and from twice this none.
const DEEP: usize = 3;
pub(super) const MOST_STATEMENTS: usize = 60;

/// A sequence that is being changed.
pub(super) struct Editor<'a> {
    pub catalogue: &'a Catalogue,
    pub seeds: &'a Seeds,
    pub stock: &'a Stock,
    /// The constants near the goal that is aimed at.
    pub near: Option<&'a Pool>,
    /// The offered calls whose methods still have open goals.
    pub promising: &'a [CallId],
    /// Whether objects may also come from makers other than their natural ones.
    pub takes_detours: bool,
    pub random: &'a mut Rng,
    pub sequence: Sequence,
    pub next_name: Name,
    /// The length that most new arrays are to have, if any.
    pub array_length: Option<usize>,
}

impl Editor<'_> {
    /// Runs `work` on the statements before `position`, and then puts the others back.
    pub fn before<T>(&mut self, position: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let rest = self.sequence.statements.split_off(position);
        let result = work(self);
        self.sequence.statements.extend(rest);
        result
    }

    pub fn add_any_call(&mut self) {
        let catalogue = self.catalogue;
        if let Some(call) = self.recommended(&catalogue.favoured, 30) {
            self.add_call(call, None, 0);
            return;
        }
        let choice = self.random.u8(..10);
        if choice < 5 {
            let has_methods = |it: &Statement| !catalogue[it.of].methods.is_empty();
            if let Some((name, of)) = self.variable(has_methods) {
                return self.add_method(name, of, 0);
            }
        }
        let calls = if choice < 8 || self.promising.is_empty() {
            &catalogue.offered
        } else {
            self.promising
        };
        if let Some(&call) = pick(self.random, calls) {
            self.add_call(call, None, 0);
        }
    }

    /// One of the calls that the help recommends, with this chance in a hundred.
    fn recommended(&mut self, calls: &[CallId], chance: u8) -> Option<CallId> {
        let is_due = !calls.is_empty() && self.random.u8(..100) < chance;
        is_due.then(|| pick(self.random, calls).copied())?
    }

    fn by_factory(&mut self, of: TypeId, depth: usize) -> Option<Expr> {
        let info = &self.catalogue[of];
        let chance = if info.shape == Shape::Object { 55 } else { 20 };
        let has_room = depth < 2 * DEEP && self.sequence.len() < MOST_STATEMENTS;
        let call = self.recommended(&info.factories, chance).filter(|_| has_room)?;
        self.add_call(call, None, depth + 1).map(Expr::Variable)
    }

    fn add_method(&mut self, name: Name, of: TypeId, depth: usize) {
        if let Some(&call) = pick(self.random, &self.catalogue[of].methods) {
            self.add_call(call, Some(name), depth);
        }
    }

    pub fn add_call(&mut self, call: CallId, receiver: Option<Name>, depth: usize) -> Option<Name> {
        let info = &self.catalogue[call];
        let mut operands = Vec::with_capacity(info.operands.len());
        for (index, &of) in info.operands.iter().enumerate() {
            operands.push(match receiver {
                Some(name) if index == 0 => Expr::Variable(name),
                None if index == 0 && info.operation.has_receiver() => self.receiver(of, depth)?,
                _ => self.value(of, depth),
            });
        }
        Some(self.add(info.result, Expr::Call(call, operands)))
    }

    pub fn add(&mut self, of: TypeId, expr: Expr) -> Name {
        self.next_name += 1;
        self.sequence.statements.push(Statement { name: self.next_name, of, expr });
        self.next_name
    }

    fn variable(&mut self, is_chosen: impl Fn(&Statement) -> bool) -> Option<(Name, TypeId)> {
        let chosen = || self.sequence.statements.iter().filter(|it| is_chosen(it));
        let index = self.random.usize(..chosen().count().max(1));
        chosen().nth(index).map(|it| (it.name, it.of))
    }

    /// An earlier result that fits, with this chance in a hundred.
    fn reused(&mut self, of: TypeId, chance: u8) -> Option<Expr> {
        let catalogue = self.catalogue;
        let fits = |it: &Statement| catalogue.fits(it.of, of);
        let found = (self.random.u8(..100) < chance).then(|| self.variable(fits))?;
        found.map(|(name, _)| Expr::Variable(name))
    }

    pub fn receiver(&mut self, of: TypeId, depth: usize) -> Option<Expr> {
        let known = self.reused(of, 92).or_else(|| self.by_factory(of, depth));
        known.or_else(|| self.made(of, depth)).or_else(|| self.reused(of, 100))
    }

    pub fn value(&mut self, of: TypeId, depth: usize) -> Expr {
        let info = &self.catalogue[of];
        let chance = match info.shape {
            Shape::Void => return Expr::Null,
            Shape::Scalar(_) | Shape::Text => 4,
            Shape::Array(_) | Shape::Class(_) => 15,
            _ => 40,
        };
        if !info.of.is_primitive() && self.random.u8(..100) < if depth == 0 { 4 } else { 1 } {
            return Expr::Null;
        }
        let known = self.reused(of, chance).or_else(|| self.by_factory(of, depth));
        let value = known.or_else(|| match &info.shape {
            Shape::Scalar(kind) => Some(Expr::Number(self.number(*kind))),
            Shape::Text => Some(Expr::Text(self.document(6).unwrap_or_else(|| self.text()))),
            Shape::Class(classes) => pick(self.random, classes).map(|&class| Expr::Class(class)),
            Shape::Array(element) => Some(self.array(*element, depth)),
            Shape::Any(simple) if info.makers.is_empty() || self.random.u8(..8) > 0 => {
                let choices = if self.random.bool() || depth >= DEEP {
                    &simple[..simple.len().min(3)]
                } else {
                    simple
                };
                pick(self.random, choices).map(|&simple| self.value(simple, depth + 1))
            }
            Shape::Lambda { parameters, result }
                if info.makers.is_empty() || self.random.bool() =>
            {
                let argument = parameters.iter().position(|&it| self.catalogue.fits(it, *result));
                let argument = argument.filter(|_| self.random.bool()).map(|it| it as u8);
                let is_constant = argument.is_none() && depth < 2 * DEEP;
                let value = if is_constant { self.value(*result, depth + 2) } else { Expr::Null };
                Some(Expr::Lambda(of, argument, Box::new(value)))
            }
            _ => self.made(of, depth),
        });
        value.or_else(|| self.reused(of, 100)).unwrap_or(Expr::Null)
    }

    fn array(&mut self, element: TypeId, depth: usize) -> Expr {
        if let Some(items) = self.large_items(element) {
            return Expr::Array(element, items);
        }
        let kind =
            if let Shape::Scalar(kind) = self.catalogue[element].shape { Some(kind) } else { None };
        // Vectors and the rows of a matrix must mostly agree in length.
        let usual = self.array_length.filter(|_| depth < 2 * DEEP && self.random.u8(..4) > 0);
        let items = match (kind, self.random.u8(..8)) {
            _ if usual.is_some() => {
                (0..usual.unwrap_or(0)).map(|_| self.value(element, depth + 1)).collect()
            }
            (Some(kind @ (Scalar::Byte | Scalar::Char)), 0..4) => units(kind, &self.text()),
            (Some(_), 4) => {
                (0..self.random.usize(4..20)).map(|_| self.value(element, depth + 1)).collect()
            }
            _ if depth >= 2 * DEEP => Vec::new(),
            (_, 7) => Vec::new(),
            _ => (0..self.random.usize(1..4)).map(|_| self.value(element, depth + 1)).collect(),
        };
        Expr::Array(element, items)
    }

    /// A new object, on which some methods may already have been called.
    fn made(&mut self, of: TypeId, depth: usize) -> Option<Expr> {
        if depth > 2 * DEEP || self.sequence.len() >= MOST_STATEMENTS {
            return None;
        }
        if self.takes_detours
            && self.random.u8(..4) == 0
            && let Some((recipe, position)) = self.stock.recipe(of, self.random)
        {
            return Some(Expr::Variable(self.follow_recipe(recipe, *position)));
        }
        let (natural, detours) =
            self.catalogue[of].makers.split_at(self.catalogue[of].natural_makers);
        let takes_detour = self.takes_detours && !detours.is_empty() && self.random.u8(..5) < 2;
        let makers = if takes_detour { detours } else { natural };
        let share = if depth >= DEEP { 4 } else { self.random.usize(1..3) };
        let call = *pick(self.random, &makers[..makers.len().div_ceil(share)])?;
        let info = &self.catalogue[call];
        if info.operands.is_empty()
            && info.operation.is_field()
            && self.catalogue[info.result].methods.is_empty()
        {
            return Some(Expr::Call(call, Vec::new()));
        }
        let name = self.add_call(call, None, depth + 1)?;
        if self.catalogue.is_helper(&info.operation.owner) && depth < DEEP {
            self.set_results(name, info.result, depth + 1);
        }
        while depth < DEEP && self.random.u8(..5) < 2 {
            self.add_method(name, info.result, depth + 1);
        }
        Some(Expr::Variable(name))
    }

    /// Returns the name of the statement at `position`. Names must not clash with those of
    /// statements that `before` has set aside.
    fn follow_recipe(&mut self, recipe: &Sequence, position: usize) -> Name {
        let first = self.next_name + 1;
        for mut statement in recipe.normalised().statements {
            statement.expr.visit_mut(&mut |part| {
                if let Expr::Variable(name) = part {
                    *name += first;
                }
            });
            self.add(statement.of, statement.expr);
        }
        first + position as Name
    }

    /// A stub that answers `null` seldom gets anybody far.
    fn set_results(&mut self, stub: Name, of: TypeId, depth: usize) {
        let (catalogue, methods) = (self.catalogue, &self.catalogue[of].methods);
        let writes = methods.iter().filter(|&&call| catalogue[call].operation.is_field());
        let count = writes.clone().count();
        for &write in writes {
            if self.random.usize(..count.max(5)) < 4 {
                self.add_call(write, Some(stub), depth);
            }
        }
    }
}
