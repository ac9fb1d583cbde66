//! The built-in rows together with a project's own, and looking them up.

use serde::Deserialize;

use super::found::Assertion;
use super::rule::{AssertionRule, Check, Dialect, ValueConstructor, names_class};
use crate::syntax::Node;

/// The table names only the entry points of JUnit's assertions; their work is done in these.
const JUNIT_INTERNALS: [&str; 5] = [
    "org.junit.jupiter.api.Assert",
    "org.junit.internal.ComparisonCriteria",
    "org.junit.internal.ExactComparisonCriteria",
    "org.junit.internal.InexactComparisonCriteria",
    "com.google.common.base.Objects",
];

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(
        "the [[assertion]] for `{0}` needs `expected`, the position of the expected value, counted from 0"
    )]
    NoExpected(String),
    #[error("the [[assertion]] for `{0}` gives one position to `expected` and `actual`")]
    SamePosition(String),
    #[error("the template of the [[constructor]] for `{0}` has a `{{` that is not closed")]
    OpenHole(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    assertion: Vec<AssertionRule>,
    constructor: Vec<ValueConstructor>,
    dialect: Vec<Dialect>,
}

impl Default for Table {
    fn default() -> Self {
        toml::from_str(include_str!("table.toml")).expect("the built-in table is valid")
    }
}

impl Table {
    /// The built-in table, with a project's rows taking precedence.
    pub fn with(
        assertions: Vec<AssertionRule>,
        constructors: Vec<ValueConstructor>,
    ) -> Result<Self, TableError> {
        assertions.iter().try_for_each(validate)?;
        let is_open = |row: &&ValueConstructor| {
            row.template.split('{').skip(1).any(|hole| !hole.contains('}'))
        };
        if let Some(row) = constructors.iter().find(is_open) {
            return Err(TableError::OpenHole(row.class.clone()));
        }
        let mut table = Self::default();
        table.assertion.splice(..0, assertions);
        table.constructor.splice(..0, constructors);
        Ok(table)
    }

    /// What `call` asserts, if the table knows its method.
    pub fn assertion<'a>(&'a self, call: Node<'a>) -> Option<Assertion<'a>> {
        let method = call.symbol().filter(|_| call.is("METHOD_INVOCATION"))?;
        let rules = self.assertion.iter().filter(|rule| rule.method.contains(&method.name));
        rules
            .filter(|rule| names_class(&rule.class, &method.class))
            .find_map(|rule| Assertion::new(call, rule))
    }

    /// Whether the class belongs to an assertion library, or holds a project's listed helpers.
    pub fn is_assertion_class(&self, binary: &str) -> bool {
        self.assertion.iter().any(|rule| names_class(&rule.class, binary))
    }

    /// Whether the class is one of the table's, or does the comparing for them.
    pub fn does_asserting(&self, binary: &str) -> bool {
        self.is_assertion_class(binary) || JUNIT_INTERNALS.iter().any(|it| binary.starts_with(it))
    }

    /// Whether the node calls anything of an assertion library.
    pub fn is_assertion_call(&self, node: Node) -> bool {
        node.is("METHOD_INVOCATION")
            && node.symbol().is_some_and(|method| self.is_assertion_class(&method.class))
    }

    pub fn constructor(&self, binary: &str) -> Option<&ValueConstructor> {
        self.constructor.iter().find(|row| names_class(std::slice::from_ref(&row.class), binary))
    }

    /// The dialect of the library that `binary` belongs to.
    pub fn dialect(&self, binary: &str) -> Option<&Dialect> {
        self.dialect.iter().find(|dialect| names_class(&dialect.class, binary))
    }
}

fn validate(rule: &AssertionRule) -> Result<(), TableError> {
    use Check::*;
    let needs_expected =
        !matches!(rule.check, True | False | Null | Empty | Condition | Throws | Fail);
    match (rule.expected, rule.actual) {
        (None, _) if needs_expected => Err(TableError::NoExpected(rule.method.join(", "))),
        (Some(expected), Some(actual)) if expected == actual => {
            Err(TableError::SamePosition(rule.method.join(", ")))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_rows_obey_the_rules_for_a_projects_rows() {
        let table = Table::default();
        assert!(Table::with(table.assertion, table.constructor).is_ok());
    }

    #[test]
    fn an_equality_without_an_expected_position_is_refused() {
        let rule = toml::from_str("class = 'a.B'\nmethod = 'same'\ncheck = 'equals'").unwrap();
        assert!(
            matches!(Table::with(vec![rule], vec![]), Err(TableError::NoExpected(name)) if name == "same")
        );
    }
}
