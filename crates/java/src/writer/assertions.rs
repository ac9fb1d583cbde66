//! New assertions, in the dialect of a test's library. None ends in a semicolon.

use super::names::Writer;
use super::values::fill;
use crate::assertions::Dialect;
use crate::syntax::Node;
use crate::value::{TypeName, Value};

impl<'a> Writer<'a> {
    /// The dialects that the code around `place` uses, nearest first.
    pub fn dialects(&self, place: Node<'a>) -> Vec<&'a Dialect> {
        let table = self.style.table;
        let nearby =
            place.descendants().chain(place.member().into_iter().flat_map(Node::descendants));
        let calls = nearby.chain(self.unit.nodes()).filter(|node| node.is("METHOD_INVOCATION"));
        // `fail` says little, since tests borrow JUnit's whatever else they use.
        let called = calls
            .filter(|call| call.name() != "fail")
            .filter_map(Node::symbol)
            .map(|symbol| &symbol.class);
        let imported = self.unit.header.imports.iter().map(|import| &import.name);
        let inherited =
            place.ancestors().filter_map(Node::symbol).flat_map(|symbol| &symbol.supertypes);
        let mut dialects = Vec::new();
        for dialect in
            called.chain(inherited).chain(imported).filter_map(|class| table.dialect(class))
        {
            if !dialects.contains(&dialect) {
                dialects.push(dialect);
            }
        }
        dialects
    }

    /// An assertion that `actual`, of the static type `type_name`, is `value`.
    pub fn assert_is(
        &self,
        dialect: &Dialect,
        actual: &str,
        type_name: &str,
        value: &Value,
    ) -> Option<String> {
        let is_primitive =
            !type_name.contains(['.', '[']) && type_name.starts_with(char::is_lowercase);
        let template = match value {
            Value::Null => &dialect.null,
            Value::Boolean { value: true } if is_primitive => &dialect.is_true,
            Value::Boolean { value: false } if is_primitive => &dialect.is_false,
            Value::Float { .. } | Value::Double { .. } if is_primitive => {
                dialect.exactly.as_ref().unwrap_or(&dialect.equals)
            }
            Value::Array { .. } => dialect.array.as_ref().unwrap_or(&dialect.equals),
            _ => &dialect.equals,
        };
        let mut expected = self.value(value)?;
        // A primitive beside a box makes JUnit's overloads ambiguous.
        let is_box = type_name.starts_with("java.lang.") && type_name != "java.lang.Object";
        if is_box && (value.as_float().is_some() || matches!(value, Value::Char { .. })) {
            expected = format!("{}.valueOf({expected})", self.class_named(type_name));
        }
        self.write(template, &[("expected", &expected), ("actual", actual)])
    }

    pub fn assert_not_null(&self, dialect: &Dialect, actual: &str) -> Option<String> {
        self.write(&dialect.not_null, &[("actual", actual)])
    }

    /// An assertion that `code`, an expression or a block, throws `class`.
    pub fn assert_throws(&self, dialect: &Dialect, class: &TypeName, code: &str) -> Option<String> {
        let template = dialect.throws.as_ref().filter(|_| self.style.release >= 8)?;
        self.write(template, &[("class", &self.class(class)?), ("code", code)])
    }

    pub fn assert_does_not_throw(&self, dialect: &Dialect, code: &str) -> Option<String> {
        self.write(dialect.does_not_throw.as_ref()?, &[("code", code)])
    }

    pub fn fail(&self, dialect: &Dialect, message: &str) -> Option<String> {
        self.write(dialect.fail.as_ref()?, &[("message", &self.value(&Value::string(message))?)])
    }

    fn write(&self, template: &str, holes: &[(&str, &str)]) -> Option<String> {
        let mut pieces = template.split('@');
        let mut named = pieces.next()?.to_string();
        for piece in pieces {
            let (method, rest) = piece.split_at(piece.find('(')?);
            let (class, method) = method.rsplit_once('.')?;
            named = named + &self.static_method(class, method) + rest;
        }
        fill(&named, |hole| {
            holes.iter().find(|(name, _)| *name == hole).map(|(_, text)| text.to_string())
        })
    }
}
