//! Field and method descriptors, turned into dotted binary names such as `int`
//! and `java.util.Map$Entry[]`. A malformed descriptor yields what precedes the fault.

/// The parameter types of a method descriptor.
pub fn parameters(descriptor: &str) -> Vec<String> {
    split(descriptor).0.into_iter().map(type_name).collect()
}

/// The result type of a method descriptor, or the type of a field descriptor.
pub fn result(descriptor: &str) -> String {
    type_name(split(descriptor).1)
}

/// The descriptors of the parameters, and that of the result.
pub fn split(descriptor: &str) -> (Vec<&str>, &str) {
    let Some(mut rest) = descriptor.strip_prefix('(') else { return (Vec::new(), descriptor) };
    let mut parameters = Vec::new();
    while let Some((parameter, after)) = first_type(rest) {
        parameters.push(parameter);
        rest = after;
    }
    (parameters, rest.strip_prefix(')').unwrap_or_default())
}

fn first_type(text: &str) -> Option<(&str, &str)> {
    let element = text.trim_start_matches('[');
    let length = match element.bytes().next()? {
        b'L' => element.find(';')? + 1,
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' => 1,
        _ => return None,
    };
    text.split_at_checked(text.len() - element.len() + length)
}

fn type_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match element {
        "Z" => "boolean",
        "B" => "byte",
        "C" => "char",
        "S" => "short",
        "I" => "int",
        "J" => "long",
        "F" => "float",
        "D" => "double",
        "V" => "void",
        _ => element.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(element),
    };
    name.replace('/', ".") + &"[]".repeat(descriptor.len() - element.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_get_dotted_binary_names() {
        let descriptor = "(I[Ljava/util/Map$Entry;[[JLLé;)Ljava/lang/String;";
        assert_eq!(parameters(descriptor), ["int", "java.util.Map$Entry[]", "long[][]", "Lé"]);
        assert_eq!(result(descriptor), "java.lang.String");
        assert_eq!(result("()V"), "void");
        assert_eq!(result("[Z"), "boolean[]");
    }

    #[test]
    fn a_malformed_descriptor_yields_what_precedes_the_fault() {
        assert_eq!(parameters("(ILjava/lang"), ["int"]);
        assert_eq!(result("(é"), "");
    }
}
