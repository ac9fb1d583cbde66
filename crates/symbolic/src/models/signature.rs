//! The short form in which models name a method: `substring(II)`, `valueOf([C)`, `put(OO)`.

use mendel_bytecode::{MemberRef, descriptor};

/// Primitives keep the JVM's letters. `T` is a `String` or `CharSequence`, and `O` any other class.
pub fn signature(method: &MemberRef) -> String {
    let mut text = format!("{}(", method.name);
    for parameter in descriptor::split(&method.descriptor).0 {
        let element = parameter.trim_start_matches('[');
        text += &parameter[..parameter.len() - element.len()];
        text += match element {
            "Ljava/lang/String;" | "Ljava/lang/CharSequence;" => "T",
            _ if element.len() > 1 => "O",
            _ => element,
        };
    }
    text + ")"
}

/// The name, and the letters of the parameters.
pub fn parts(signature: &str) -> (&str, &str) {
    let (name, rest) = signature.split_once('(').unwrap_or((signature, ""));
    (name, rest.trim_end_matches(')'))
}
