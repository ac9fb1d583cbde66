//! The parts of a class's binary name.

/// `Entry` for `java.util.Map$Entry`.
pub fn simple_name(binary: &str) -> &str {
    binary.rsplit(['.', '$']).next().unwrap_or(binary)
}

/// `java.util.Map` for `java.util.Map$Entry`.
pub fn outermost(binary: &str) -> &str {
    binary.split('$').next().unwrap_or(binary)
}

/// `Map` for `java.util.Map$Entry`.
pub fn outermost_simple_name(binary: &str) -> &str {
    let simple = binary.rsplit('.').next().unwrap_or(binary);
    simple.split('$').find(|part| !part.is_empty()).unwrap_or(simple)
}

/// `java.util` for `java.util.Map$Entry`.
pub fn package_of(binary: &str) -> &str {
    binary.rsplit_once('.').map_or("", |(package, _)| package)
}

/// Whether it is an anonymous or local class or lies in one, so that no other file can name it.
pub fn is_local(binary: &str) -> bool {
    binary.split('$').skip(1).any(|part| part.starts_with(|first: char| first.is_ascii_digit()))
}
