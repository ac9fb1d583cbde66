//! A static type, and what can be said about it without knowing any class.

use std::collections::BTreeMap;
use std::fmt;

use crate::names::simple_name;

pub const OBJECT: &str = "java.lang.Object";

/// Each primitive type with its box. The numbers come in the order in which they widen.
const BOXES: [(&str, &str); 8] = [
    ("byte", "java.lang.Byte"),
    ("short", "java.lang.Short"),
    ("int", "java.lang.Integer"),
    ("long", "java.lang.Long"),
    ("float", "java.lang.Float"),
    ("double", "java.lang.Double"),
    ("char", "java.lang.Character"),
    ("boolean", "java.lang.Boolean"),
];
const NUMBERS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// A class by its binary name, a primitive type, `void` or `null`.
    Named {
        name: String,
        arguments: Vec<Type>,
    },
    Array(Box<Type>),
    Variable(String),
    Wildcard {
        bound: Option<Box<Type>>,
        is_lower: bool,
    },
}

/// What type variables stand for.
pub type Bindings = BTreeMap<String, Type>;

impl Type {
    pub const ANY: Self = Self::Wildcard { bound: None, is_lower: false };

    /// From an erased name such as `int` or `java.util.Map$Entry[]`.
    pub fn named(name: &str) -> Self {
        match name.strip_suffix("[]") {
            Some(element) => Self::named(element).array(),
            None => Self::generic(name, Vec::new()),
        }
    }

    pub fn generic(name: &str, arguments: Vec<Type>) -> Self {
        Self::Named { name: name.into(), arguments }
    }

    pub fn array(self) -> Self {
        Self::Array(Box::new(self))
    }

    /// The name of a class or primitive type; empty for anything else.
    pub fn name(&self) -> &str {
        if let Self::Named { name, .. } = self { name } else { "" }
    }

    pub fn arguments(&self) -> &[Type] {
        if let Self::Named { arguments, .. } = self { arguments } else { &[] }
    }

    pub fn element(&self) -> Option<&Type> {
        if let Self::Array(element) = self { Some(element) } else { None }
    }

    pub fn erased(&self) -> String {
        match self.upper_bound() {
            Self::Array(element) => element.erased() + "[]",
            other => other.name().into(),
        }
    }

    /// The type of a value that is read through a wildcard or a type variable.
    pub fn upper_bound(&self) -> Self {
        match self {
            Self::Wildcard { bound: Some(bound), is_lower: false } => bound.upper_bound(),
            Self::Wildcard { .. } | Self::Variable(_) => Self::named(OBJECT),
            other => other.clone(),
        }
    }

    pub fn is_void(&self) -> bool {
        self.name() == "void"
    }

    pub fn is_primitive(&self) -> bool {
        BOXES.iter().any(|(primitive, _)| *primitive == self.name())
    }

    /// Whether so many values have this type that it says nothing about what one means.
    pub fn is_plain(&self) -> bool {
        self.unboxed().is_primitive()
            || matches!(&*self.erased(), OBJECT | "java.lang.String" | "java.lang.CharSequence")
    }

    pub fn boxed(&self) -> Self {
        let found = BOXES.iter().find(|(primitive, _)| *primitive == self.name());
        found.map_or_else(|| self.clone(), |(_, boxed)| Self::named(boxed))
    }

    pub fn unboxed(&self) -> Self {
        let found = BOXES.iter().find(|(_, boxed)| *boxed == self.name());
        found.map_or_else(|| self.clone(), |(primitive, _)| Self::named(primitive))
    }

    /// Whether both are primitive and this one converts to the other without a cast.
    pub fn widens_to(&self, other: &Self) -> bool {
        let rank = |name: &str| BOXES[..NUMBERS].iter().position(|(number, _)| *number == name);
        let from = if self.name() == "char" { rank("int") } else { rank(self.name()) };
        (self.is_primitive() && self == other)
            || from.zip(rank(other.name())).is_some_and(|(from, to)| from <= to)
    }

    /// The same type with each part that `replacement` knows replaced, outermost first.
    pub fn mapped(&self, replacement: &impl Fn(&Type) -> Option<Type>) -> Self {
        replacement(self).unwrap_or_else(|| match self {
            Self::Named { name, arguments } => {
                Self::generic(name, arguments.iter().map(|each| each.mapped(replacement)).collect())
            }
            Self::Array(element) => element.mapped(replacement).array(),
            Self::Wildcard { bound, is_lower } => Self::Wildcard {
                bound: bound.as_ref().map(|bound| Box::new(bound.mapped(replacement))),
                is_lower: *is_lower,
            },
            Self::Variable(_) => self.clone(),
        })
    }

    pub fn substituted(&self, bindings: &Bindings) -> Self {
        self.mapped(&|part| match part {
            Self::Variable(name) => bindings.get(name).cloned(),
            _ => None,
        })
    }

    pub fn has_variable(&self) -> bool {
        self.mapped(&|part| matches!(part, Self::Variable(_)).then_some(Self::ANY)) != *self
    }

    /// As source code has it, given the way to name a class.
    pub fn spelled(&self, class: &impl Fn(&str) -> String) -> String {
        match self {
            Self::Named { name, .. } if self.is_primitive() || self.is_void() => name.clone(),
            Self::Named { name, arguments } if arguments.is_empty() => class(name),
            Self::Named { name, arguments } => {
                let arguments = Vec::from_iter(arguments.iter().map(|each| each.spelled(class)));
                format!("{}<{}>", class(name), arguments.join(", "))
            }
            Self::Array(element) => element.spelled(class) + "[]",
            Self::Variable(name) => name.clone(),
            Self::Wildcard { bound: None, .. } => "?".into(),
            Self::Wildcard { bound: Some(bound), is_lower } => {
                format!(
                    "? {} {}",
                    if *is_lower { "super" } else { "extends" },
                    bound.spelled(class)
                )
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(&|class| simple_name(class).into()))
    }
}
