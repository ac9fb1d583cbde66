//! Collects the lines of a text report.
//! Whatever opens a paragraph starts with its own blank line.

use crate::style::{FAINT, HEADING, paint};

pub(super) const INDENT: &str = "   ";

#[derive(Default)]
pub(crate) struct Page(String);

impl Page {
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.0.push_str(text.as_ref());
        self.0.push('\n');
    }

    pub fn indented(&mut self, text: impl AsRef<str>) {
        self.0.push_str(INDENT);
        self.line(text);
    }

    pub fn blank(&mut self) {
        self.line("");
    }

    pub fn heading(&mut self, (title, explanation): (&str, &str)) {
        self.blank();
        self.line(paint(HEADING, title));
        self.line(paint(FAINT, explanation));
    }

    /// Stands for what was cut.
    pub fn omission(&mut self, what: impl AsRef<str>) {
        self.indented(paint(FAINT, format!("… {}", what.as_ref())));
    }

    pub fn finish(self) -> String {
        self.0
    }
}
