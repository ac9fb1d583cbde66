//! Expected values that the test reads from a file among its resources.

use std::path::Path;

use mendel_java::edit::Edit;
use mendel_java::patch::Patch;
use mendel_java::source::line_ending_at;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::rewrite::Rewriter;
use crate::proposal::{Proposal, intent};

impl<'a> Rewriter<'a> {
    /// Rewrites the resource that holds the old value. Several may; the run shows which is read.
    pub fn golden_files(self, node: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        let (Some(old), Some(new)) = (file_text(old), file_text(new)) else { return Vec::new() };
        if self.constant(node).is_some() || old.trim().is_empty() || self.is_also_input(node) {
            return Vec::new();
        }
        // No encoding takes more than three bytes for what UTF-8 holds in one.
        let could_hold = |_: &Path, size: u64| {
            (old.len() as u64 / 3..=old.len() as u64 * 3 + 64).contains(&size)
        };
        let mut files = self.scene.version.lab.resources(could_hold);
        let is_named = |path: &Path| {
            path.file_stem()
                .and_then(|stem| stem.to_str())
                .is_some_and(|stem| node.unit.text.contains(stem))
        };
        files.sort_by_key(|(path, _)| !is_named(path));
        let rewritten = files.iter().filter_map(|(path, file)| {
            let patch = Patch::of(
                path,
                [replacement(&self.scene.version.resource_text(path, file), &old, &new)?],
            )
            .ok()?;
            let name = path.file_name()?.to_string_lossy();
            let proposal =
                Proposal { rewrites_golden_file: true, ..Proposal::new(patch, intent::WHOLE) };
            Some(proposal.described(format!(", in {name}")).as_fallback())
        });
        rewritten.collect()
    }
}

/// A string, a list of lines or an array of bytes, as the text of a file.
fn file_text(value: &Value) -> Option<String> {
    match (value, value.items()) {
        (Value::String { text }, _) => String::from_utf16(&text.0).ok(),
        (Value::Array { component, .. }, Some(items)) if component.binary == "byte" => {
            String::from_utf8(
                items.iter().map(|byte| Some(byte.as_integer()? as u8)).collect::<Option<_>>()?,
            )
            .ok()
        }
        (_, Some(items)) => {
            let lines: Option<Vec<String>> =
                items.iter().map(|line| Some(line.as_string()?.to_string())).collect();
            Some(lines?.join("\n"))
        }
        _ => None,
    }
}

/// The edit that makes `file` read as `new` in the way that it now reads as `old`: tests often
/// trim what they read, and even out its line endings.
fn replacement(file: &str, old: &str, new: &str) -> Option<Edit> {
    let spellings = [line_ending_at(file, 0), "\n"].map(|ending| {
        let spell = |text: &str| {
            if old.contains('\r') { text.to_string() } else { text.replace('\n', ending) }
        };
        (spell(old), spell(new))
    });
    spellings.into_iter().find_map(|(old, new)| {
        let start = file.find(&old)?;
        let is_all = file[..start].trim().is_empty() && file[start + old.len()..].trim().is_empty();
        // Tests that read one file in different ways must come to the same edit.
        let after = format!("{}{new}{}", &file[..start], &file[start + old.len()..]);
        is_all.then(|| Edit::replace(0..file.len(), after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_its_line_endings_and_its_final_newline() {
        assert_eq!(
            replacement("a\r\nb\r\n", "a\nb", "a\nc"),
            Some(Edit::replace(0..6, "a\r\nc\r\n"))
        );
    }

    #[test]
    fn a_file_that_only_contains_the_value_is_not_the_golden_one() {
        assert_eq!(replacement("a b", "a", "c"), None);
    }
}
