//! Types as javac prints them in a tree.

use super::model::{OBJECT, Type};
use crate::syntax::Node;

impl Node<'_> {
    /// The static type of an expression or variable; `Object` if javac gave none.
    pub fn static_type(self) -> Type {
        Type::printed(self.type_name())
    }
}

impl Type {
    pub fn printed(text: &str) -> Self {
        let text = text.trim().trim_start_matches("capture of ");
        let bounded = |bound, is_lower| Self::Wildcard {
            bound: Some(Box::new(Self::printed(bound))),
            is_lower,
        };
        if let Some(bound) = text.strip_prefix("? extends ") {
            return bounded(bound, false);
        }
        if let Some(bound) = text.strip_prefix("? super ") {
            return bounded(bound, true);
        }
        if let Some(element) = text.strip_suffix("[]").or(text.strip_suffix("...")) {
            return Self::printed(element).array();
        }
        if let Some(supertype) = text.strip_prefix("<anonymous ").and_then(|t| t.strip_suffix('>'))
        {
            return Self::printed(supertype);
        }
        match text {
            "?" => Self::ANY,
            "" => Self::named(OBJECT),
            "<nulltype>" => Self::named("null"),
            _ => class(parts(text, '&')[0]),
        }
    }
}

fn class(text: &str) -> Type {
    let names = parts(text, '.');
    let last = names.last().and_then(|last| last.strip_suffix('>')?.split_once('<'));
    let arguments = last.map(|(_, inside)| parts(inside, ',')).unwrap_or_default();
    let mut binary = String::new();
    // javac prints a nested class like a top-level one. By convention packages are in lower case.
    let mut is_nested = false;
    for name in names.iter().filter_map(|name| name.split('<').next()) {
        if !binary.is_empty() {
            binary.push(if is_nested { '$' } else { '.' });
        }
        binary.push_str(name);
        is_nested |= name.starts_with(char::is_uppercase);
    }
    if is_nested && binary.len() <= 2 {
        return Type::Variable(binary);
    }
    Type::generic(&binary, arguments.into_iter().map(Type::printed).collect())
}

/// Splits at each `mark` that is outside angle brackets. There is always one part.
fn parts(text: &str, mark: char) -> Vec<&str> {
    let mut depth = 0;
    let splits = |character: char| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == mark && depth == 0
    };
    text.split(splits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_generic_and_captured_types_are_read() {
        let entry = Type::printed("java.util.Map.Entry<capture of ? extends p.Key,int[]>[]");
        assert_eq!(entry.erased(), "java.util.Map$Entry[]");
        assert_eq!(entry.to_string(), "Entry<? extends Key, int[]>[]");
        assert_eq!(Type::printed("<anonymous p.Task<T>>").to_string(), "Task<T>");
    }
}
