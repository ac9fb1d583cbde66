//! Names for variables.

use mendel_java::names::simple_name;
use mendel_java::types::Type;

const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum expected extends false final finally float for goto if implements \
    import instanceof int interface java long mendel native new null org package private protected public \
    return short static strictfp super switch synchronized this throw throws transient true try void \
    volatile while";

pub(super) fn variable(of: &Type, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = match of.element() {
        Some(element) if element.is_primitive() => format!("{}s", element.name()),
        Some(_) => "items".into(),
        None if of.name() == "java.lang.String" => "text".into(),
        None => {
            let name = simple_name(of.name());
            // `URLReader` becomes `urlReader`.
            let capitals = name.chars().take_while(char::is_ascii_uppercase).count();
            let (head, tail) = name.split_at(if capitals == name.len() {
                capitals
            } else {
                capitals.saturating_sub(1).max(capitals.min(1))
            });
            head.to_lowercase() + tail
        }
    };
    let stem = if RESERVED.split_whitespace().any(|it| it == stem) || stem.len() < 2 {
        "value".into()
    } else {
        stem
    };
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    [stem.clone()].into_iter().chain(numbered).find(|it| !is_taken(it)).unwrap_or(stem)
}
