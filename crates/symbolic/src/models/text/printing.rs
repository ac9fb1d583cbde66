//! `String.valueOf` of values, and of whatever modelled objects hold.

use crate::expr::{Expr, Op};
use crate::memory::{Description, Shadow};
use crate::models::State;
use crate::models::model::Model;
use crate::models::values::primitive_of;

impl Model<'_> {
    /// The text of `value`. `kind` is its descriptor, which matters only for a primitive.
    pub fn print(&mut self, value: Shadow, kind: &str) -> Option<Expr> {
        self.note(value.deps);
        if self.is_null(value)? {
            return Some(term!(self, "null"));
        }
        let Some(id) = value.concrete.as_object() else {
            return self.content(value).and_then(|x| self.print_primitive(x, kind));
        };
        self.free_reference(value).is_none().then_some(())?;
        if let Some(text) = self.callback("toString", &[value]) {
            return self.content(text);
        }
        match (self.memory.heap.description(id), self.state(id)) {
            (Description::Value(_), _) | (_, Some(State::Buffer(_) | State::BufferOf(_))) => {
                let kind = primitive_of(self.class_of(value)?).unwrap_or("O");
                self.content(value).and_then(|content| self.print_primitive(content, kind))
            }

            (Description::Enum { name, .. }, _) => {
                let name = name.clone();
                self.has_guessed = true;
                Some(term!(self, { name }))
            }
            (_, Some(State::Joiner(joiner))) => {
                let joiner = joiner.clone();
                self.open(value).and_then(|_| self.print_joiner(&joiner))
            }
            (_, Some(_)) => self.nested(|m| m.print_container(value)),
            _ => None,
        }
    }

    pub fn print_primitive(&mut self, x: Expr, kind: &str) -> Option<Expr> {
        match kind {
            "C" => self.op(Op::FromChar, &[x]),
            "Z" => self.condition(x).and_then(|flag| self.op(Op::ToString, &[flag])),
            _ if self.sort(x) == crate::expr::Sort::Str => Some(x),
            _ => self.op(Op::ToString, &[x]),
        }
    }

    pub fn print_all(&mut self, items: &[Shadow], kind: &str, separator: Expr) -> Option<Expr> {
        let texts: Option<Vec<Expr>> = items.iter().map(|&item| self.print(item, kind)).collect();
        self.join(texts?, separator)
    }

    /// `Arrays.toString`.
    pub fn print_array(&mut self, array: Shadow) -> Option<Expr> {
        let (items, kind) = (self.elements(array)?, self.element_kind(array)?);
        self.print_list(&items, &kind)
    }

    fn print_list(&mut self, items: &[Shadow], kind: &str) -> Option<Expr> {
        let comma = term!(self, ", ");
        let inside = self.print_all(items, kind, comma)?;
        Some(term!(self, Concat(Concat("[", inside), "]")))
    }

    fn print_container(&mut self, container: Shadow) -> Option<Expr> {
        if self.is_a(container, "java.util.Collection") {
            return self.items(container).and_then(|items| self.print_list(&items, "O"));
        }
        if self.is_a(container, "java.util.Map") {
            let entries = self.ordered_mappings(container)?.into_iter();
            let texts: Option<_> = entries.map(|entry| self.print_entry(entry.into())).collect();
            let comma = term!(self, ", ");
            let inside = self.join(texts?, comma)?;
            return Some(term!(self, Concat(Concat("{", inside), "}")));
        }
        if self.is_a(container, "java.util.Map$Entry") {
            return self.pair(container).and_then(|entry| self.print_entry(entry));
        }
        let value = self.cell(container)?;
        let name = self.class_of(container)?.rsplit('.').next()?.to_string();
        let inside = self.print(value, if name == "AtomicBoolean" { "Z" } else { "O" })?;
        Some(match name.starts_with("Optional") {
            true if self.is_null(value)? => term!(self, Concat({ name.as_str() }, ".empty")),
            true => term!(self, Concat(Concat(Concat({ name.as_str() }, "["), inside), "]")),
            false => inside,
        })
    }

    fn print_entry(&mut self, [key, value]: [Shadow; 2]) -> Option<Expr> {
        let equals = term!(self, "=");
        self.print_all(&[key, value], "O", equals)
    }

    fn join(&mut self, texts: Vec<Expr>, separator: Expr) -> Option<Expr> {
        self.memory.exprs.concat(texts.into_iter().flat_map(|text| [separator, text]).skip(1))
    }
}
