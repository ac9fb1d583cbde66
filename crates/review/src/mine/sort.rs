//! The few sorts of declared type that decide which facts are tried.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Boolean,
    Number,
    Text,
    Container,
    /// `Object` and the like, which may hold any of these.
    Any,
    Other,
}

pub fn sort_of(declared: &str) -> Sort {
    match declared.strip_prefix("java.lang.").unwrap_or(declared) {
        "boolean" | "Boolean" => Sort::Boolean,
        "byte" | "short" | "int" | "long" | "float" | "double" => Sort::Number,
        "Byte" | "Short" | "Integer" | "Long" | "Float" | "Double" => Sort::Number,
        "String" | "CharSequence" => Sort::Text,
        "Object" | "Number" | "char" | "Character" => Sort::Any,
        "Iterable" => Sort::Container,
        name if name.ends_with("[]") => Sort::Container,
        name if name.starts_with("java.util.")
            && ["List", "Set", "Map", "Collection", "Queue", "Deque", "Stack", "Vector"]
                .iter()
                .any(|it| name.ends_with(it)) =>
        {
            Sort::Container
        }
        _ => Sort::Other,
    }
}
