//! Values that a running test held, as the probe runtime describes them.

use serde::{Deserialize, Serialize};

/// A snapshot of one run-time value. In JSON the variant is the `kind` field.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Value {
    Null,
    Boolean {
        value: bool,
    },
    Char {
        value: u16,
    },
    Byte {
        value: i64,
    },
    Short {
        value: i64,
    },
    Int {
        value: i64,
    },
    Long {
        value: i64,
    },
    /// `text` is what `Float.toString` prints.
    Float {
        text: String,
    },
    /// `text` is what `Double.toString` prints.
    Double {
        text: String,
    },
    String {
        text: JavaString,
    },
    Enum {
        class: TypeName,
        name: String,
    },
    /// A `java.lang.Class` object.
    Class {
        class: TypeName,
    },
    /// `component` is the type of the items.
    Array {
        component: TypeName,
        items: Vec<Value>,
    },
    /// A `List`, or any other `Collection` that is not a `Set`.
    List {
        class: TypeName,
        items: Vec<Value>,
    },
    Set {
        class: TypeName,
        items: Vec<Value>,
    },
    Map {
        class: TypeName,
        entries: Vec<(Value, Value)>,
    },
    Optional {
        value: Option<Box<Value>>,
    },
    Object(Box<Object>),
    /// Left out because the snapshot reached a limit or met a cycle.
    Cut,
}

/// Any other object. Only a watched snapshot fills in more than the class.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Object {
    pub class: TypeName,
    /// The result of `toString`, if the class overrides it.
    #[serde(default)]
    pub text: Option<JavaString>,
    /// Record components in order; for other classes, getters by name.
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub is_record: bool,
}

/// A way to read part of an object: a method without parameters, or a public field.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Accessor {
    pub name: String,
    #[serde(default)]
    pub is_field: bool,
    /// The binary names of the object's classes and interfaces that declare it.
    pub declared_in: Vec<String>,
    /// The declared result type, as `Class.getName` prints it.
    pub returns: String,
    pub value: Value,
}

/// A run-time class.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeName {
    /// As `Class.getName` prints it: `java.util.Map$Entry`, `int`, `[I`.
    pub binary: String,
    /// As source code names it; anonymous and local classes have no such name.
    #[serde(default)]
    pub source: Option<String>,
    /// The narrowest access of the class and those that enclose it.
    pub access: Access,
}

/// Who can name a class. `Protected` counts as `Package`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Public,
    Package,
    Private,
}

/// UTF-16 text, which unlike a Rust string may hold a lone surrogate.
/// In JSON it is a string, or an array of code units when it holds one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "WireString", into = "WireString")]
pub struct JavaString(pub Vec<u16>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum WireString {
    Text(String),
    Units(Vec<u16>),
}

impl From<WireString> for JavaString {
    fn from(wire: WireString) -> Self {
        match wire {
            WireString::Text(text) => text.as_str().into(),
            WireString::Units(units) => Self(units),
        }
    }
}

impl From<JavaString> for WireString {
    fn from(text: JavaString) -> Self {
        String::from_utf16(&text.0).map_or(Self::Units(text.0), Self::Text)
    }
}

impl From<&str> for JavaString {
    fn from(text: &str) -> Self {
        Self(text.encode_utf16().collect())
    }
}

impl std::fmt::Display for JavaString {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&String::from_utf16_lossy(&self.0))
    }
}
