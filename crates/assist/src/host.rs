//! What the caller does on this crate's behalf, since only it prints or changes the user's files.

use std::path::Path;

use mendel_generate::help::Settings;

/// Errors are sentences for the page.
pub trait Host {
    /// Prints a line that stays.
    fn say(&self, line: &str);

    /// A path as the user would write it.
    fn show(&self, path: &Path) -> String;

    /// Where `mendel.toml` is, or would be.
    fn settings_path(&self) -> &Path;

    /// The help that this text of `mendel.toml` gives.
    fn settings(&self, text: &str) -> Result<Settings, String>;

    /// Writes a file atomically if it still has the bytes `before`, which are none for a new one.
    fn replace(&self, path: &Path, before: &[u8], after: &[u8]) -> Result<(), String>;
}
