//! `equals` and `hashCode` of values, and of whatever modelled objects hold.

use super::State;
use super::model::Model;
use super::values::primitive_of;
use crate::expr::{Const, Expr, Op, Sort};
use crate::memory::{Concrete, Description, Shadow};

/// A collection can contain itself.
const DEEPEST_NESTING: u8 = 8;
/// Comparing sets takes a condition for each pair of members.
const MOST_PAIRS: usize = 1_024;

impl Model<'_> {
    /// As the `equals` of their boxes compares them: NaN is itself, and `-0.0` is not `0.0`.
    pub fn same_content(&mut self, a: Expr, b: Expr) -> Option<Expr> {
        if self.sort(a).is_floating() {
            return Some(term!(self, Eq(Compare(a, b), 0)));
        }
        self.op(Op::Eq, &[a, b])
    }

    /// `Objects.equals(a, b)`, or the same for two primitives.
    pub fn equal(&mut self, a: Shadow, b: Shadow) -> Option<Expr> {
        self.note(a.deps);
        self.note(b.deps);
        if let Some(answer) =
            self.callback("equals", &[a, b]).filter(|_| self.free_reference(a).is_none())
        {
            let answer = self.content(answer)?;
            return self.condition(answer);
        }
        if self.equals_only_itself(a) || self.equals_only_itself(b) {
            let [a, b] = [a, b].map(|side| self.identity(side));
            return self.op(Op::Eq, &[a?, b?]);
        }
        (self.free_reference(a).or(self.free_reference(b)).is_none()).then_some(())?;
        if self.memory.heap.value(a.concrete).is_some() {
            if self.class_of(a) != self.class_of(b) {
                return Some(term!(self, false));
            }
            let (a, b) = (self.content(a)?, self.content(b)?);
            return self.same_content(a, b);
        }
        if a.concrete == b.concrete {
            return Some(term!(self, true));
        }
        self.nested(|m| m.equal_insides(a, b))
    }

    /// Whether the two have equal items in the same order.
    pub fn all_equal(
        &mut self,
        a: &[Shadow],
        b: &[Shadow],
        equal: fn(&mut Self, Shadow, Shadow) -> Option<Expr>,
    ) -> Option<Expr> {
        if a.len() != b.len() {
            return Some(term!(self, false));
        }
        self.connect(Op::And, a.iter().zip(b), |m, (&a, &b)| equal(m, a, b))
    }

    /// Whether `sought` equals any of `items`.
    pub fn any_equal(&mut self, sought: Shadow, items: &[Shadow]) -> Option<Expr> {
        self.note(sought.deps);
        self.connect(Op::Or, items, |m, &item| m.equal(sought, item))
    }

    pub fn contains_all(&mut self, whole: &[Shadow], part: &[Shadow]) -> Option<Expr> {
        (whole.len() * part.len() <= MOST_PAIRS).then_some(())?;
        self.connect(Op::And, part, |m, &item| m.any_equal(item, whole))
    }

    /// Joins conditions by `And` or `Or`. Like Java it stops once the outcome is certain, after
    /// which no more `equals` methods were called.
    pub fn connect<T>(
        &mut self,
        op: Op,
        items: impl IntoIterator<Item = T>,
        mut condition: impl FnMut(&mut Self, T) -> Option<Expr>,
    ) -> Option<Expr> {
        let (mut joined, certain) =
            (term!(self, { op == Op::And }), term!(self, { op != Op::And }));
        for item in items {
            let next = condition(self, item)?;
            joined = self.op(op, &[joined, next])?;
            if joined == certain {
                break;
            }
        }
        Some(joined)
    }

    /// Runs `step` one level further inside a container.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        (self.depth < DEEPEST_NESTING).then_some(())?;
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// `Objects.hashCode(value)`, or the same for a primitive with the descriptor `kind`.
    pub fn hash(&mut self, value: Shadow, kind: &str) -> Option<Expr> {
        if self.is_null(value)? {
            return Some(term!(self, 0));
        }
        if let Some(answer) = self.callback("hashCode", &[value]) {
            return self.content(answer);
        }
        if self.is_a(value, "java.util.List") {
            let items = self.items(value)?;
            return self.nested(|m| m.hash_all(&items, "O"));
        }
        self.memory.heap.value(value.concrete)?;
        let content = self.content(value)?;
        match (self.sort(content), self.class_of(value)) {
            (Sort::Str, _) => self.op(Op::HashCode, &[content]),
            (_, Some(class)) => self.hash_primitive(content, primitive_of(class)?),
            (_, None) => self.hash_primitive(content, kind),
        }
    }

    pub fn hash_all(&mut self, items: &[Shadow], kind: &str) -> Option<Expr> {
        items.iter().try_fold(term!(self, 1), |sum, &item| {
            let hash = self.hash(item, kind)?;
            Some(term!(self, Add(Mul(sum, 31), hash)))
        })
    }

    fn equals_only_itself(&self, value: Shadow) -> bool {
        let is_unique = |id| {
            use Description::{Array, Class, Enum};
            matches!(self.memory.heap.description(id), Enum { .. } | Class(_) | Array { .. })
        };
        value.expr.is_none()
            && (value.concrete == Concrete::Null
                || value.concrete.as_object().is_some_and(is_unique))
    }

    pub fn identity(&mut self, value: Shadow) -> Option<Expr> {
        // An empty `OptionalInt` is compared as null with the number in another.
        let known =
            self.memory.heap.identity(value.concrete).unwrap_or(Const::object(u64::MAX, ""));
        Some(self.free_reference(value).unwrap_or_else(|| self.memory.exprs.constant(known)))
    }

    fn equal_insides(&mut self, a: Shadow, b: Shadow) -> Option<Expr> {
        let id = self.open(a)?;
        let shared = ["java.util.List", "java.util.Set", "java.util.Map", "java.util.Map$Entry"];
        let kind = match self.state(id)? {
            State::Cell(_) => self.class_of(a).filter(|class| class.contains("Optional"))?,
            _ => shared.into_iter().find(|kind| self.is_a(a, kind))?,
        };
        if !self.is_a(b, kind) {
            return Some(term!(self, false));
        }
        let (a, b) = match kind {
            "java.util.List" => (self.items(a)?, self.items(b)?),
            "java.util.Set" => return self.equal_sets(a, b),
            "java.util.Map" => return self.equal_maps(a, b),
            "java.util.Map$Entry" => (self.pair(a)?.into(), self.pair(b)?.into()),
            _ => (vec![self.cell(a)?], vec![self.cell(b)?]),
        };
        self.all_equal(&a, &b, Self::equal)
    }

    fn equal_sets(&mut self, a: Shadow, b: Shadow) -> Option<Expr> {
        let (a, b) = (self.members(a)?, self.members(b)?);
        if a.len() == b.len() { self.contains_all(&a, &b) } else { Some(term!(self, false)) }
    }

    fn equal_maps(&mut self, a: Shadow, b: Shadow) -> Option<Expr> {
        let (a, b) = (self.mappings(a)?, self.mappings(b)?);
        if a.len() != b.len() {
            return Some(term!(self, false));
        }
        (a.len() * b.len() <= MOST_PAIRS).then_some(())?;
        self.connect(Op::And, a, |m, (key, value)| {
            m.connect(Op::Or, &b, |m, &(k, v)| m.all_equal(&[key, value], &[k, v], Self::equal))
        })
    }
}
