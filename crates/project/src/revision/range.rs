//! Reads `BASE[..HEAD]` as git does, but leaves the dots in a folder's path alone.

use std::path::Path;
use std::str::FromStr;

/// The two sides, as [`Settings`](crate::Settings) takes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    /// For `A...B` this is all of it, which as a base stands for the merge base of the two.
    pub base: String,
    /// `None` for the working tree.
    pub head: Option<String>,
}

impl FromStr for Range {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if is_path(text) {
            return Ok(Self { base: text.to_owned(), head: None });
        }
        let (base, head) = match (ends(text, "..."), ends(text, "..")) {
            (Some((left, right)), _) => (format!("{left}...{right}"), right),
            (None, Some((left, right))) => (left.to_owned(), right),
            (None, None) => return Ok(Self { base: text.to_owned(), head: None }),
        };
        if head.starts_with('.') || text.matches("..").count() > 1 || text == "..." {
            return Err(format!(
                "`{text}` is no range; write BASE, BASE..HEAD, or BASE...HEAD to start where HEAD \
                 left BASE"
            ));
        }
        Ok(Self { base, head: Some(head.to_owned()) })
    }
}

/// The revisions on either side of the dots. One that is left out is `HEAD`.
pub fn ends<'a>(text: &'a str, dots: &str) -> Option<(&'a str, &'a str)> {
    let or_head = |name: &'a str| if name.is_empty() { "HEAD" } else { name };
    let (left, right) = text.split_once(dots).filter(|_| !is_path(text))?;
    Some((or_head(left), or_head(right)))
}

/// No revision's name is absolute, or has a part that is `.` or `..`.
fn is_path(text: &str) -> bool {
    Path::new(text).is_absolute() || text.split(['/', '\\']).any(|part| part == "." || part == "..")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_as_git_reads_them() {
        for (text, base, head) in [
            ("v1.2", "v1.2", None),
            ("v1.2..origin/v1.3", "v1.2", Some("origin/v1.3")),
            ("main..", "main", Some("HEAD")),
            ("..topic", "HEAD", Some("topic")),
            ("main...topic", "main...topic", Some("topic")),
            ("main...", "main...HEAD", Some("HEAD")),
        ] {
            assert_eq!(text.parse(), Ok(Range { base: base.into(), head: head.map(Into::into) }));
        }
    }

    #[test]
    fn the_dots_of_a_path_make_no_range() {
        for text in ["..", "../old", "a/../old", "./a..b", "../.."] {
            assert_eq!(text.parse(), Ok(Range { base: text.into(), head: None }));
        }
    }

    #[test]
    fn too_many_dots_are_refused() {
        for text in ["a..b..c", "a....b", "a...b..c", "..."] {
            assert!(text.parse::<Range>().unwrap_err().contains("BASE..HEAD"), "{text}");
        }
    }
}
