//! Questions about recorded values: their parts, their text, and whether two are the same.

use crate::names::simple_name;
use crate::recording::Thrown;
use crate::value::{Access, JavaString, TypeName, Value};

const BRIEF_LENGTH: usize = 48;

impl Value {
    pub fn string(text: &str) -> Self {
        Self::String { text: text.into() }
    }

    pub fn as_string(&self) -> Option<&JavaString> {
        if let Self::String { text } = self { Some(text) } else { None }
    }

    /// The value of a whole number; a `char` is not one.
    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Self::Byte { value }
            | Self::Short { value }
            | Self::Int { value }
            | Self::Long { value } => Some(*value),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        match self {
            Self::Float { text } | Self::Double { text } => text.parse().ok(),
            _ => self.as_integer().map(|value| value as f64),
        }
    }

    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Self::Array { items, .. } | Self::List { items, .. } | Self::Set { items, .. } => {
                Some(items)
            }
            _ => None,
        }
    }

    /// The length of a string, array, collection or map that was recorded whole.
    pub fn size(&self) -> Option<usize> {
        match self {
            Self::String { text } => Some(text.0.len()),
            Self::Map { entries, .. } => {
                entries.iter().all(|(key, _)| *key != Self::Cut).then_some(entries.len())
            }
            _ => self.items().filter(|items| !items.contains(&Self::Cut)).map(<[Value]>::len),
        }
    }

    /// What the accessor `name` of an object returned.
    pub fn part(&self, name: &str) -> Option<&Value> {
        let Self::Object(object) = self else { return None };
        object
            .accessors
            .iter()
            .find(|accessor| accessor.name == name)
            .map(|accessor| &accessor.value)
    }

    /// The run-time class of an object that is not a box or a string.
    pub fn class(&self) -> Option<&TypeName> {
        match self {
            Self::Object(object) => Some(&object.class),
            Self::Enum { class, .. }
            | Self::List { class, .. }
            | Self::Set { class, .. }
            | Self::Map { class, .. } => Some(class),
            _ => None,
        }
    }

    /// The run-time class of anything but null and arrays.
    pub fn exact_class(&self) -> Option<TypeName> {
        let simple = match self {
            Self::Boolean { .. } => "Boolean",
            Self::Char { .. } => "Character",
            Self::Byte { .. } => "Byte",
            Self::Short { .. } => "Short",
            Self::Int { .. } => "Integer",
            Self::Long { .. } => "Long",
            Self::Float { .. } => "Float",
            Self::Double { .. } => "Double",
            Self::String { .. } => "String",
            _ => return self.class().cloned(),
        };
        Some(TypeName::public(&format!("java.lang.{simple}")))
    }

    pub fn negated(&self) -> Option<Self> {
        Some(match self {
            Self::Int { value } => Self::Int { value: value.wrapping_neg() },
            Self::Long { value } => Self::Long { value: value.wrapping_neg() },
            Self::Float { text } => Self::Float { text: format!("-{text}") },
            Self::Double { text } => Self::Double { text: format!("-{text}") },
            _ => return None,
        })
    }

    /// What string concatenation would make of it, where that is known.
    pub fn to_text(&self) -> Option<JavaString> {
        Some(match self {
            Self::Null => "null".into(),
            Self::Boolean { value } => value.to_string().as_str().into(),
            Self::Char { value } => JavaString(vec![*value]),
            Self::Float { text } | Self::Double { text } | Self::Enum { name: text, .. } => {
                text.as_str().into()
            }
            Self::String { text } => text.clone(),
            Self::Object(object) => object.text.clone()?,
            _ => self.as_integer()?.to_string().as_str().into(),
        })
    }

    /// The value of the primitive, box or string type `type_name` that prints as `text`.
    pub fn parse(type_name: &str, text: &JavaString) -> Option<Self> {
        let plain = text.to_string();
        let value = match type_name.trim_start_matches("java.lang.").to_lowercase().as_str() {
            "string" => Self::String { text: text.clone() },
            "boolean" => Self::Boolean { value: plain.parse().ok()? },
            "char" | "character" => Self::Char { value: *text.0.first()? },
            "byte" | "short" | "int" | "integer" => {
                Self::Int { value: plain.parse::<i32>().ok()?.into() }
            }
            "long" => Self::Long { value: plain.parse().ok()? },
            "float" => Self::Float { text: plain.parse::<f32>().is_ok().then_some(plain)? },
            "double" => Self::Double { text: plain.parse::<f64>().is_ok().then_some(plain)? },
            _ => return None,
        };
        (value.to_text().as_ref() == Some(text)).then_some(value)
    }

    /// Whether both stand for the same thing, whichever number type or collection class holds it.
    pub fn same_as(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Char { value }, number) | (number, Self::Char { value })
                if number.as_integer().is_some() =>
            {
                number.as_integer() == Some(i64::from(*value))
            }
            (Self::Class { class: a }, Self::Class { class: b }) => a.binary == b.binary,
            (Self::Enum { class: a, name }, Self::Enum { class: b, name: other }) => {
                a.binary == b.binary && name == other
            }
            (Self::Map { entries: a, .. }, Self::Map { entries: b, .. }) => {
                a.len() == b.len()
                    && a.iter().all(|(k, v)| b.iter().any(|(l, w)| k.same_as(l) && v.same_as(w)))
            }
            (Self::Set { items: a, .. }, Self::Set { items: b, .. }) => {
                a.len() == b.len() && a.iter().all(|x| b.iter().any(|y| x.same_as(y)))
            }
            _ => match (self.items(), other.items(), self.as_integer(), other.as_integer()) {
                (Some(a), Some(b), ..) => {
                    a.len() == b.len() && a.iter().zip(b).all(|(x, y)| x.same_as(y))
                }
                (.., Some(a), Some(b)) => a == b,
                _ => self == other || self.as_float().is_some_and(|a| Some(a) == other.as_float()),
            },
        }
    }

    /// A short description for a sentence.
    pub fn brief(&self) -> String {
        let join = |parts: Vec<String>| parts.join(", ");
        shorten(&match self {
            Self::String { text } => format!("{:?}", text.to_string()),
            Self::Char { value } => format!("{:?}", char::from_u32((*value).into()).unwrap_or('?')),
            Self::Class { class } => format!("{}.class", class.simple()),
            Self::Map { entries, .. } => {
                format!(
                    "{{{}}}",
                    join(
                        entries
                            .iter()
                            .map(|(k, v)| format!("{}={}", k.brief(), v.brief()))
                            .collect()
                    )
                )
            }
            Self::Optional { value: Some(value) } => format!("Optional[{}]", value.brief()),
            Self::Optional { value: None } => "Optional.empty".into(),
            _ => match (self.items(), self.to_text(), self.class()) {
                (Some(items), ..) => {
                    format!("[{}]", join(items.iter().map(Value::brief).collect()))
                }
                (_, Some(text), _) => text.to_string().replace(['\r', '\n'], " "),
                (.., Some(class)) => format!("an instance of {}", class.simple()),
                _ => "…".into(),
            },
        })
    }

    /// Short descriptions of two values that show where they differ, even far into a long string.
    pub fn contrast(&self, other: &Value) -> (String, String) {
        let (Some(a), Some(b)) = (self.as_string(), other.as_string()) else {
            return (self.brief(), other.brief());
        };
        let shared = a.0.iter().zip(&b.0).take_while(|(x, y)| x == y).count();
        let skipped = if a.0.len().max(b.0.len()) < BRIEF_LENGTH - 2 {
            0
        } else {
            shared.saturating_sub(BRIEF_LENGTH / 3)
        };
        let tail = |text: &JavaString| {
            let dots = if skipped > 0 { "…" } else { "" };
            Value::string(&format!("{dots}{}", String::from_utf16_lossy(&text.0[skipped..])))
                .brief()
        };
        (tail(a), tail(b))
    }
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(BRIEF_LENGTH) {
        Some((at, _)) => {
            format!("{}…{}", &text[..at], if text.starts_with('"') { "\"" } else { "" })
        }
        None => text.to_string(),
    }
}

impl TypeName {
    /// A class that is known to be public and to have no `$` of its own in its name.
    pub fn public(binary: &str) -> Self {
        Self {
            binary: binary.into(),
            source: Some(binary.replace('$', ".")),
            access: Access::Public,
        }
    }

    pub fn simple(&self) -> &str {
        simple_name(&self.binary)
    }
}

impl Thrown {
    pub fn class_name(&self) -> &str {
        self.classes.first().map_or("java.lang.Throwable", |class| &class.binary)
    }

    pub fn is_a(&self, binary: &str) -> bool {
        self.classes.iter().any(|class| class.binary == binary)
    }

    /// Whether it reports a failed assertion. JUnit 3.8 has an error of its own for that.
    pub fn is_assertion_failure(&self) -> bool {
        self.is_a("java.lang.AssertionError") || self.is_a("junit.framework.AssertionFailedError")
    }

    /// This exception and its causes, outermost first.
    pub fn causes(&self) -> impl Iterator<Item = &Thrown> {
        std::iter::successors(Some(self), |thrown| thrown.cause.as_deref())
    }

    /// Its simple class name and the start of its message, on one line.
    pub fn headline(&self) -> String {
        const LENGTH: usize = 200;
        let message = self.message.as_ref().map(ToString::to_string).unwrap_or_default();
        // The JVM adds the class loaders of a failed cast, which differ from run to run.
        let message = message
            .split(" (")
            .next()
            .filter(|_| self.is_a("java.lang.ClassCastException"))
            .unwrap_or(&message);
        let mut line = message.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((at, _)) = line.char_indices().nth(LENGTH) {
            line.replace_range(at.., "…");
        }
        let separator = if line.is_empty() { "" } else { ": " };
        format!("{}{separator}{line}", simple_name(self.class_name()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_the_same_across_their_types() {
        assert!(Value::Int { value: 3 }.same_as(&Value::Double { text: "3.0".into() }));
        assert!(!Value::Long { value: i64::MAX }.same_as(&Value::Long { value: i64::MAX - 1 }));
        assert!(!Value::Int { value: 3 }.same_as(&Value::string("3")));
    }

    #[test]
    fn text_is_parsed_only_if_the_value_would_print_that_way() {
        assert_eq!(Value::parse("int", &"57".into()), Some(Value::Int { value: 57 }));
        assert_eq!(Value::parse("int", &"057".into()), None);
        assert_eq!(Value::parse("char", &"ab".into()), None);
    }

    #[test]
    fn a_contrast_skips_a_long_shared_start() {
        let long = |end: &str| Value::string(&format!("{}{end}", "x".repeat(100)));
        let (a, b) = long("a").contrast(&long("b"));
        assert_eq!((a.as_str(), b.as_str()), ("\"…xxxxxxxxxxxxxxxxa\"", "\"…xxxxxxxxxxxxxxxxb\""));
    }
}
