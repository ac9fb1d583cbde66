//! Puts members into the text of a help class. That text may be half written, so only its tokens
//! are looked at.

use std::collections::BTreeSet;

use mendel_java::imports::Header;
use mendel_java::lexer;
use mendel_java::names::{package_of, simple_name};
use mendel_java::source::line_number;

use super::rounds::Session;

const INDENT: &str = "    ";

impl Session<'_> {
    /// Adds the code of some advice, which is a whole help class or just imports and members.
    /// Also returns the line at which the members start.
    pub fn with_pasted(&self, text: &str, advice: &[String]) -> (String, u32) {
        pasted(text, &self.file.class, advice)
    }
}

fn pasted(text: &str, class: &str, advice: &[String]) -> (String, u32) {
    let imports = Header::read(&advice.join("\n")).imports;
    let imports = imports.into_iter().map(|it| (it.is_static, it.name)).collect();
    let is_header =
        |it: &&String| it.is_empty() || it.starts_with("package ") || it.starts_with("import ");
    let members = match &advice[advice.iter().take_while(is_header).count()..] {
        [first, inner @ .., _] if first.starts_with("class ") => {
            inner.iter().map(|it| it.strip_prefix(INDENT).unwrap_or(it).into()).collect()
        }
        members => members.to_vec(),
    };
    with_members(text, class, &imports, &members)
}

/// `text` is blank if there is no class yet. Also returns the line at which the members start.
pub(super) fn with_members(
    text: &str,
    class: &str,
    imports: &BTreeSet<(bool, String)>,
    members: &[String],
) -> (String, u32) {
    let mut text = match package_of(class) {
        _ if !text.trim().is_empty() => text.to_owned(),
        "" => format!("class {class} {{\n}}\n"),
        package => format!("package {package};\n\nclass {} {{\n}}\n", simple_name(class)),
    };
    for (is_static, import) in imports {
        let header = Header::read(&text);
        if header.imports.iter().all(|it| it.name != *import) {
            let edit = header.add(&text, *is_static, import);
            text.replace_range(edit.span, &edit.text);
        }
    }
    let end = lexer::code_tokens(&text).filter(|it| &text[it.span.clone()] == "}").last();
    let (before, after) = text.split_at(end.map_or(text.len(), |it| it.span.start));
    let before = before.trim_end();
    let before = format!("{before}{}", if before.ends_with('{') { "\n" } else { "\n\n" });
    let indented = |line: &String| format!("{INDENT}{line}").trim_end().to_owned() + "\n";
    let line = line_number(&before, before.len());
    (before + &String::from_iter(members.iter().map(indented)) + after, line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_that_is_a_whole_class_joins_one_that_has_appeared_since() {
        let advice = "package a;\n\nimport b.C;\n\nclass AHelp {\n    static C c() {}\n}";
        let lines = Vec::from_iter(advice.lines().map(String::from));
        let (first, line) = pasted("", "a.AHelp", &lines);
        assert_eq!((first.trim_end(), line), (advice, 6));
        let (second, line) = pasted(&first, "a.AHelp", &lines);
        assert_eq!(
            (second.matches("import").count(), second.matches("c()").count(), line),
            (1, 2, 8)
        );
    }
}
