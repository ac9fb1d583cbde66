//! Spells paths so that they work from the folder that the user is in,
//! which is what lets a terminal or an IDE turn `file:line` into a link.

use std::path::{Path, PathBuf};

use mendel_project::slashed;
use mendel_repair::result::Place;

/// The project's root and the user's current folder, both absolute.
#[derive(Clone, Debug)]
pub struct Paths {
    pub root: PathBuf,
    pub current: PathBuf,
}

impl Paths {
    /// `path` is absolute or relative to the root. Far from the user's folder it stays absolute.
    pub fn show(&self, path: &Path) -> String {
        let absolute = self.root.join(path);
        for (steps_up, folder) in self.current.ancestors().enumerate() {
            if steps_up > 0 && !folder.starts_with(&self.root) {
                break;
            }
            if let Ok(below) = absolute.strip_prefix(folder) {
                let parts = std::iter::repeat_n("..".as_ref(), steps_up).chain(below);
                let relative: PathBuf = parts.collect();
                let is_here = relative.as_os_str().is_empty();
                return if is_here { ".".into() } else { relative.display().to_string() };
            }
        }
        absolute.display().to_string()
    }

    /// An absolute path as programs get it: relative to the root, if it lies there.
    pub fn in_project(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).map_or_else(|_| path.display().to_string(), slashed)
    }

    pub(crate) fn place(&self, place: &Place) -> String {
        format!("{}:{}", self.show(&place.file), place.line)
    }

    /// Run from a subfolder, `git apply` silently leaves out the files above it, hence the `-C`.
    pub(crate) fn apply_command(&self, patch: &Path) -> String {
        let patch = patch.strip_prefix(&self.root).unwrap_or(patch).to_string_lossy();
        if self.current == self.root {
            format!("git apply {}", shell_word(&patch))
        } else {
            format!("git -C {} apply {}", shell_word(&self.show(&self.root)), shell_word(&patch))
        }
    }
}

pub(crate) fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from(current: &str) -> Paths {
        Paths { root: "/home/ann/shop".into(), current: current.into() }
    }

    #[test]
    fn a_file_is_named_from_the_users_folder() {
        let file = Path::new("src/test/A.java");
        assert_eq!(from("/home/ann/shop").show(file), "src/test/A.java");
        assert_eq!(from("/home/ann").show(file), "shop/src/test/A.java");
        assert_eq!(from("/home/ann/shop/src/main").show(file), "../test/A.java");
        assert_eq!(from("/tmp").show(file), "/home/ann/shop/src/test/A.java");
    }

    #[test]
    fn the_apply_command_runs_git_in_the_root() {
        let patch = Path::new("/home/ann/shop/my fixes.patch");
        assert_eq!(from("/home/ann/shop").apply_command(patch), "git apply 'my fixes.patch'");
        assert_eq!(
            from("/home/ann/shop/src").apply_command(patch),
            "git -C .. apply 'my fixes.patch'"
        );
    }
}
