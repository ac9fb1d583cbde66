//! Values, and the ways into them, spelled as Java and kept short.

use mendel_java::names::simple_name;
use mendel_java::source::Charset;
use mendel_java::spelling::Escapes;

use super::contrast::Step;
use super::value::{ClassRef, Container, Text, Value};
use crate::code::Layouts;

const LONGEST_TEXT: usize = 60;
const MOST_ITEMS: usize = 8;
const MOST_FIELDS: usize = 4;
/// So much of two texts is shown ahead of their first difference.
const LEAD: usize = 15;

#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub layouts: &'a Layouts,
}

impl Speller<'_> {
    pub fn value(&self, value: &Value) -> String {
        self.within(value, 1, 0)
    }

    /// Two values that differ, each from about where they part.
    pub fn pair(&self, old: &Value, new: &Value) -> (String, String) {
        let same = match (old, new) {
            (Value::Text(a) | Value::Printed(_, a), Value::Text(b) | Value::Printed(_, b)) => {
                let same = a.units.iter().zip(&b.units).take_while(|(a, b)| a == b).count();
                if same + LEAD < LONGEST_TEXT { 0 } else { same - LEAD }
            }
            (Value::Container { items: a, kind, .. }, Value::Container { items: b, .. })
                if kind.is_sequence() =>
            {
                let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
                if same < MOST_ITEMS { 0 } else { same - 1 }
            }
            _ => 0,
        };
        let (was, now) = (self.within(old, 1, same), self.within(new, 1, same));
        if was == now { (was, "other content".to_owned()) } else { (was, now) }
    }

    /// Objects show their fields for `depth` more levels; `skipped` units or items are left out.
    fn within(&self, value: &Value, depth: usize, skipped: usize) -> String {
        match value {
            Value::Void => "returns".to_owned(),
            Value::Null => "null".to_owned(),
            Value::Receiver => "this".to_owned(),
            Value::Boolean(truth) => truth.to_string(),
            Value::Character(unit) => escapes().character(*unit),
            Value::Integer('J', number) => format!("{number}L"),
            Value::Integer(_, number) => number.to_string(),
            Value::Real(letter, bits) => real(*letter, f64::from_bits(*bits)),
            Value::Text(text) => quoted(text, skipped),
            Value::Constant(ClassRef::Nameless(_), name) => String::from_utf16_lossy(&name.units),
            Value::Constant(class, name) => {
                format!("{}.{}", self.class(class), String::from_utf16_lossy(&name.units))
            }
            Value::Printed(ClassRef::Foreign(class), name) if class == "java.lang.Class" => {
                format!("{}.class", simple_name(&String::from_utf16_lossy(&name.units)))
            }
            Value::Printed(class, text) => {
                format!("{}({})", self.class(class), quoted(text, skipped))
            }
            Value::Thrown(class, message) => match &**message {
                Value::Null => format!("throws {}", self.class(class)),
                message => format!("throws {}({})", self.class(class), self.value(message)),
            },
            Value::Container { kind, size, items, .. } => {
                self.container(*kind, *size, items, depth, skipped)
            }
            Value::Object { class, fields, .. } => self.object(class, fields, depth),
        }
    }

    fn container(
        &self,
        kind: Container,
        size: Option<usize>,
        items: &[Value],
        depth: usize,
        skipped: usize,
    ) -> String {
        let width = if kind.is_map() { 2 } else { 1 };
        let spell = |item: &[Value]| {
            Vec::from_iter(item.iter().map(|it| self.within(it, depth.saturating_sub(1), 0)))
                .join("=")
        };
        let mut parts =
            Vec::from_iter(items.chunks(width).skip(skipped).take(MOST_ITEMS).map(spell));
        if kind.is_hashed() {
            parts.sort();
        }
        match size {
            Some(size) if size == parts.len() => {}
            Some(size) => parts.push(format!("… {size} in all")),
            None => parts.push("…".to_owned()),
        }
        let parts = format!("{}{}", if skipped > 0 { "…, " } else { "" }, parts.join(", "));
        match kind {
            Container::Optional if size == Some(0) => "Optional.empty()".to_owned(),
            Container::Optional => format!("Optional.of({parts})"),
            _ if kind.is_map() => format!("{{{parts}}}"),
            _ => format!("[{parts}]"),
        }
    }

    fn object(&self, class: &ClassRef, fields: &[Value], depth: usize) -> String {
        let name = self.class(class);
        let ClassRef::Shared(number) = class else { return name };
        if depth == 0 || fields.is_empty() {
            return name;
        }
        let plain = fields.iter().enumerate().filter(|(_, field)| field.is_scalar());
        let spell =
            |(at, field)| format!("{}={}", self.field(*number, at), self.within(field, 0, 0));
        let mut parts = Vec::from_iter(plain.take(MOST_FIELDS).map(spell));
        parts.extend((parts.len() < fields.len()).then(|| "…".to_owned()));
        format!("{name}{{{}}}", parts.join(", "))
    }

    pub fn class(&self, class: &ClassRef) -> String {
        match class {
            ClassRef::Foreign(name) => simple_name(name).to_owned(),
            ClassRef::Shared(number) | ClassRef::Nameless(number) => {
                let name = self.layouts.numbered(*number).map(|layout| simple_name(&layout.name));
                let is_spelled =
                    |name: &&str| !name.starts_with(|first: char| first.is_ascii_digit());
                let name = name.unwrap_or("Object");
                Some(name).filter(is_spelled).unwrap_or("<anonymous>").to_owned()
            }
        }
    }

    fn field(&self, class: u32, position: usize) -> &str {
        let field = self.layouts.numbered(class).and_then(|layout| layout.fields.get(position));
        field.map_or("?", |field| &field.name)
    }

    pub fn path(&self, start: &str, path: &[Step]) -> String {
        let step = |step: &Step| match *step {
            Step::Field(class, position) => format!(".{}", self.field(class, position)),
            Step::Index(index) => format!("[{index}]"),
            Step::Rest | Step::Message => String::new(),
        };
        path.iter().map(step).fold(start.to_owned(), |all, step| all + &step)
    }

    pub fn units(&self, units: &[u16]) -> String {
        escapes().string(units)
    }
}

fn escapes() -> Escapes {
    Escapes::of("", Charset::Utf8)
}

fn quoted(text: &Text, skipped: usize) -> String {
    let start = skipped.min(text.units.len());
    // What follows the start of a text that was cut in the middle is its end.
    let known = if start < text.ends().0.len() { text.ends().0 } else { &text.units };
    let shown = &known[start..known.len().min(start + LONGEST_TEXT)];
    let lead = if start > 0 { "…" } else { "" };
    let tail = if start + shown.len() < text.length {
        format!("… ({} chars)", text.length)
    } else {
        String::new()
    };
    format!("{lead}{}{tail}", escapes().string(shown))
}

fn real(letter: char, number: f64) -> String {
    let class = if letter == 'F' { "Float" } else { "Double" };
    match number {
        _ if number.is_nan() => format!("{class}.NaN"),
        f64::INFINITY => format!("{class}.POSITIVE_INFINITY"),
        f64::NEG_INFINITY => format!("{class}.NEGATIVE_INFINITY"),
        _ if letter == 'F' => format!("{:?}f", number as f32),
        _ => format!("{number:?}"),
    }
}
