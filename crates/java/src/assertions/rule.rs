//! The rows of the assertion table. A project writes its own in the same form.

use serde::{Deserialize, Deserializer};

/// What one or more assertion methods check, and where their operands are.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct AssertionRule {
    /// The declaring classes. A final `*` matches any rest of the name.
    #[serde(deserialize_with = "one_or_many")]
    pub class: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub method: Vec<String>,
    pub check: Check,
    /// The position, from 0, of the expected value.
    pub expected: Option<usize>,
    /// The position of the actual value. Without it, that is the subject of the chain or matcher.
    pub actual: Option<usize>,
    /// The position of a tolerance, which the call may leave out.
    pub tolerance: Option<usize>,
    /// Whether overloads put a message before the other arguments, as JUnit 4's do.
    #[serde(default)]
    pub message_first: bool,
    /// Whether it checks the message of an exception, not the exception.
    #[serde(default)]
    pub of_message: bool,
    /// The method that checks the opposite with the same arguments.
    pub opposite: Option<String>,
    /// The method to use instead once there is a value, or are items, to name.
    pub with_value: Option<String>,
    /// The method to use instead once the value is null, or there are no items.
    pub without_value: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Equals,
    True,
    False,
    Null,
    Empty,
    Size,
    /// A map has the value at `expected` for the key in the argument before it.
    Entry,
    /// The arguments from `expected` on are all the items, in order.
    Items,
    ItemsInAnyOrder,
    Contains,
    StartsWith,
    EndsWith,
    InstanceOf,
    /// A check that can only be turned into its opposite.
    Condition,
    /// `expected` is a Hamcrest matcher.
    Matches,
    /// A matcher that holds if the matchers in its arguments do.
    AllOf,
    /// A matcher that holds if its argument does not.
    Not,
    /// The code at `actual` throws, and the class at `expected` is what it throws.
    Throws,
    /// The rest of the test throws the class at `expected`.
    WillThrow,
    Fail,
}

/// How to write a value of one class.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ValueConstructor {
    pub class: String,
    /// Java with holes: `{class}`, `{text}` for the result of `toString`, or an accessor's name.
    pub template: String,
}

/// How one library writes assertions. `@pkg.Class.method` stands for a static method.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Dialect {
    #[serde(deserialize_with = "one_or_many")]
    pub class: Vec<String>,
    pub equals: String,
    pub array: Option<String>,
    /// For floating-point numbers, which some libraries compare only with a tolerance.
    pub exactly: Option<String>,
    pub is_true: String,
    pub is_false: String,
    pub null: String,
    pub not_null: String,
    pub throws: Option<String>,
    pub does_not_throw: Option<String>,
    pub fail: Option<String>,
}

/// Whether one of the patterns names the class `binary`; `.` and `$` count as the same.
pub(super) fn names_class(patterns: &[String], binary: &str) -> bool {
    let dotted = |byte: u8| if byte == b'$' { b'.' } else { byte };
    patterns.iter().any(|pattern| {
        let start = pattern.strip_suffix('*');
        let fits = start.map_or(binary.len() == pattern.len(), |start| start.len() <= binary.len());
        fits && start
            .unwrap_or(pattern)
            .bytes()
            .zip(binary.bytes())
            .all(|(a, b)| dotted(a) == dotted(b))
    })
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a name or a list of names")]
    enum Names {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Names::deserialize(deserializer)? {
        Names::One(name) => vec![name],
        Names::Many(names) => names,
    })
}
