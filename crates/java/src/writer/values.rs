//! Recorded values as Java expressions.

use super::names::Writer;
use crate::spelling::{Escapes, float_like, integer_like, text_block_like};
use crate::syntax::Node;
use crate::value::{Object, TypeName, Value};

/// `Map.of` has overloads up to this many entries.
const MAP_OF_LIMIT: usize = 10;

impl Writer<'_> {
    /// An expression that equals `value`, if one can be written here.
    pub fn value(&self, value: &Value) -> Option<String> {
        Some(match value {
            Value::Null => "null".into(),
            Value::Boolean { value } => value.to_string(),
            Value::Char { value } => self.escapes("").character(*value),
            Value::Byte { value } => format!("(byte) {value}"),
            Value::Short { value } => format!("(short) {value}"),
            Value::Int { value } => value.to_string(),
            Value::Long { value } => format!("{value}L"),
            Value::Float { text } => {
                special_float("Float", text).unwrap_or_else(|| format!("{text}f"))
            }
            Value::Double { text } => special_float("Double", text).unwrap_or_else(|| text.clone()),
            Value::String { text } => self.escapes("").string(&text.0),
            Value::Enum { class, name } => format!("{}.{name}", self.class(class)?),
            Value::Class { class } => format!("{}.class", self.class(class)?),
            Value::Array { component, items } => {
                format!("new {}[] {}", self.class(component)?, self.initializer(component, items)?)
            }
            Value::List { items, .. } => self.list(items)?,
            Value::Set { items, .. } => self.set(items)?,
            Value::Map { entries, .. } => self.map(entries)?,
            Value::Optional { value: None } => self.call("java.util.Optional", "empty", &[])?,
            Value::Optional { value: Some(inner) } => {
                self.call("java.util.Optional", "of", &[inner])?
            }
            Value::Object(object) => self.object(object)?,
            Value::Cut => return None,
        })
    }

    /// `value` spelled like the expression `model` where it can be, and else plainly.
    /// `was` is the model's own value as it was recorded, after any widening.
    pub fn value_like(&self, value: &Value, model: Node, was: Option<&Value>) -> Option<String> {
        let text = model.text();
        let same_type =
            was.is_none_or(|was| std::mem::discriminant(was) == std::mem::discriminant(value));
        let spelled = match (model.signed_literal(), value) {
            (Some(Value::String { text: old }), Value::String { text: new })
                if text.starts_with("\"\"\"") =>
            {
                text_block_like(text, &old.0, &new.0, self.style.charset)
            }
            (Some(Value::String { .. }), Value::String { text: new }) => {
                Some(self.escapes(text).string(&new.0))
            }
            (Some(Value::Char { .. }), Value::Char { value }) => {
                Some(self.escapes(text).character(*value))
            }
            (Some(old), _) if same_type => self.number_like(value, &old, text),
            (None, Value::Enum { class, name }) => self.constant_like(class, name, model),
            (None, _) if model.is("TYPE_CAST") && value.as_float().is_some() => {
                let inner = model.child("expression")?;
                let cast = &text[..inner.span().start - model.span().start];
                self.value_like(&unsigned_like(value, inner), inner, None)
                    .filter(|_| same_type)
                    .map(|number| format!("{cast}{number}"))
            }
            (None, Value::Array { component, items }) if text.starts_with('{') => {
                self.initializer(component, items)
            }
            // JUnit compares whole numbers as `long`, but the test's own type is what to write.
            (None, Value::Long { value }) if same_type && model.type_name() == "int" => {
                Some(integer_like("0", *value))
            }
            _ => None,
        };
        spelled.or_else(|| self.value(value))
    }

    /// An item of an array of `component`, where a literal needs no cast.
    pub fn item(&self, component: &TypeName, item: &Value) -> Option<String> {
        match item {
            Value::Byte { value } | Value::Short { value } if !component.binary.contains('.') => {
                Some(value.to_string())
            }
            Value::Array { component: inner, items } if component.binary.starts_with('[') => {
                self.initializer(inner, items)
            }
            _ => self.value(item),
        }
    }

    fn number_like(&self, value: &Value, old: &Value, model: &str) -> Option<String> {
        match (old, value) {
            (Value::Char { .. }, _) => {
                Some(self.escapes(model).character(value.as_integer()?.try_into().ok()?))
            }
            (
                Value::Int { .. } | Value::Long { .. },
                Value::Float { .. } | Value::Double { .. },
            ) => {
                let number = value
                    .as_float()
                    .filter(|number| number.fract() == 0.0 && number.abs() < 1e15)?;
                Some(integer_like(model, number as i64))
            }
            (Value::Int { .. } | Value::Long { .. }, Value::Char { value }) => {
                Some(integer_like(model, (*value).into()))
            }
            (Value::Int { .. } | Value::Long { .. }, _) => {
                Some(integer_like(model, value.as_integer()?))
            }
            (
                Value::Float { .. } | Value::Double { .. },
                Value::Float { text } | Value::Double { text },
            ) => value
                .as_float()
                .filter(|number| number.is_finite())
                .map(|_| float_like(model, text)),
            _ => None,
        }
    }

    /// Another constant of the enum that `model` names a constant of, qualified in the same way.
    fn constant_like(&self, class: &TypeName, name: &str, model: Node) -> Option<String> {
        model.symbol().filter(|old| old.kind == "ENUM_CONSTANT" && old.class == class.binary)?;
        if model.is("IDENTIFIER") {
            self.import_beside(model.name(), name);
        }
        Some(format!("{}{name}", model.text().strip_suffix(model.name())?))
    }

    fn escapes(&self, model: &str) -> Escapes {
        Escapes::of(model, self.style.charset)
    }

    fn initializer(&self, component: &TypeName, items: &[Value]) -> Option<String> {
        let items: Option<Vec<String>> =
            items.iter().map(|item| self.item(component, item)).collect();
        Some(format!("{{{}}}", items?.join(", ")))
    }

    fn call(&self, class: &str, method: &str, arguments: &[&Value]) -> Option<String> {
        let arguments: Option<Vec<String>> =
            arguments.iter().map(|argument| self.value(argument)).collect();
        Some(format!("{}.{method}({})", self.class_named(class), arguments?.join(", ")))
    }

    /// Whether `List.of` and its kin exist and take these items.
    fn has_factories<'v>(&self, mut items: impl Iterator<Item = &'v Value>) -> bool {
        self.style.release >= 9 && items.all(|item| *item != Value::Null)
    }

    fn list(&self, items: &[Value]) -> Option<String> {
        let all: Vec<&Value> = items.iter().collect();
        let uses = |factory: &str| self.unit.text.contains(factory);
        match items {
            [Value::Null | Value::Array { .. }] => {
                self.call("java.util.Collections", "singletonList", &all)
            }
            _ if self.has_factories(items.iter()) && (uses("List.of(") || !uses("asList(")) => {
                self.call("java.util.List", "of", &all)
            }
            [] => self.call("java.util.Collections", "emptyList", &[]),
            _ => self.call("java.util.Arrays", "asList", &all),
        }
    }

    fn set(&self, items: &[Value]) -> Option<String> {
        match items {
            _ if self.has_factories(items.iter()) => {
                self.call("java.util.Set", "of", &items.iter().collect::<Vec<_>>())
            }
            [] => self.call("java.util.Collections", "emptySet", &[]),
            [only] => self.call("java.util.Collections", "singleton", &[only]),
            _ => Some(format!(
                "new {}<>({})",
                self.class_named("java.util.HashSet"),
                self.list(items)?
            )),
        }
    }

    fn map(&self, entries: &[(Value, Value)]) -> Option<String> {
        let flat: Vec<&Value> = entries.iter().flat_map(|(key, value)| [key, value]).collect();
        match (entries.len(), self.has_factories(flat.iter().copied())) {
            (0..=MAP_OF_LIMIT, true) => self.call("java.util.Map", "of", &flat),
            (_, true) => {
                let pairs: Option<Vec<String>> =
                    flat.chunks(2).map(|pair| self.call("java.util.Map", "entry", pair)).collect();
                Some(format!(
                    "{}.ofEntries({})",
                    self.class_named("java.util.Map"),
                    pairs?.join(", ")
                ))
            }
            (0, false) => self.call("java.util.Collections", "emptyMap", &[]),
            (1, false) => self.call("java.util.Collections", "singletonMap", &flat),
            _ => None,
        }
    }

    fn object(&self, object: &Object) -> Option<String> {
        let Some(constructor) = self.style.table.constructor(&object.class.binary) else {
            let parts = object.accessors.iter().map(|component| self.value(&component.value));
            let parts: Vec<String> = object.is_record.then(|| parts.collect::<Option<_>>())??;
            return Some(format!("new {}({})", self.class(&object.class)?, parts.join(", ")));
        };
        fill(&constructor.template, |hole| match hole {
            "class" => self.class(&object.class),
            "text" => self.value(&Value::String { text: object.text.clone()? }),
            _ => self.value(
                &object
                    .accessors
                    .iter()
                    .find(|part| part.name == hole.trim_end_matches("()"))?
                    .value,
            ),
        })
    }
}

/// `template` with each `{hole}` replaced.
pub(super) fn fill(template: &str, mut hole: impl FnMut(&str) -> Option<String>) -> Option<String> {
    let mut pieces = template.split('{');
    let mut text = pieces.next()?.to_string();
    for piece in pieces {
        let (name, rest) = piece.split_once('}')?;
        text = text + &hole(name)? + rest;
    }
    Some(text)
}

fn special_float(class: &str, text: &str) -> Option<String> {
    let constant = match text {
        "NaN" => "NaN",
        "Infinity" => "POSITIVE_INFINITY",
        "-Infinity" => "NEGATIVE_INFINITY",
        _ => return None,
    };
    Some(format!("{class}.{constant}"))
}

/// A negative byte or short as the bits that a cast cuts it from, where the literal `model` is
/// written so: `(byte) 0xFF`, not `(byte) -1`.
fn unsigned_like(value: &Value, model: Node) -> Value {
    let (number, span) = match *value {
        Value::Byte { value } => (value, 1 << 8),
        Value::Short { value } => (value, 1 << 16),
        _ => return value.clone(),
    };
    let shows_bits = model.literal().and_then(Value::as_integer).is_some_and(|old| {
        let is_decimal = !model.text().contains(['x', 'X', 'b', 'B']);
        old >= if is_decimal { span / 2 } else { 0 }
    });
    Value::Int { value: if shows_bits { number.rem_euclid(span) } else { number } }
}
