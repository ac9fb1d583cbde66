//! Puts the text report together: the groups under their headings,
//! then the tests without a patch, the notes and the summary.

use mendel_java::patch::PatchError;
use mendel_repair::result::{Repairs, Selection};

use super::page::Page;
use crate::paths::Paths;
use crate::report::Report;
use crate::style::{GOOD, STRONG, WARNING, paint};
use crate::summary;
use crate::wording::kind_heading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Long lists, diffs and lines are cut.
    Brief,
    Full,
}

#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub paths: &'a Paths,
    pub detail: Detail,
}

impl Text<'_> {
    pub fn report(&self, report: &Report) -> Result<String, PatchError> {
        let mut text = String::new();
        for group in 0..report.repairs.groups.len() {
            let candidate = report.delivery.candidate_of(group).unwrap_or(0);
            text += &self.heading_before(report.repairs, group);
            text += &self.group(report.repairs, Selection { group, candidate })?;
        }
        text += &self.closing(report);
        Ok(text.trim_start_matches('\n').to_owned())
    }

    /// The heading of the section that this group opens, or nothing.
    pub fn heading_before(&self, repairs: &Repairs, group: usize) -> String {
        let kind = |index: usize| repairs.groups.get(index).map(|group| group.kind);
        let previous = group.checked_sub(1).and_then(kind);
        let mut page = Page::default();
        if let Some(opened) = kind(group).filter(|&opened| Some(opened) != previous) {
            page.heading(kind_heading(opened));
        }
        page.finish()
    }

    /// All that follows the groups.
    pub fn closing(&self, report: &Report) -> String {
        let mut page = Page::default();
        self.failures(&mut page, report.repairs);
        if !report.repairs.notes.is_empty() {
            page.blank();
        }
        for note in &report.repairs.notes {
            page.line(format!("{} {note}", paint(WARNING, "Note:")));
        }
        page.blank();
        page.line(paint(if report.all_done() { GOOD } else { STRONG }, summary::tally(report)));
        for step in summary::next_steps(report, self.paths) {
            page.line(step);
        }
        page.finish()
    }

    /// How many of something to show.
    pub(super) fn at_most(&self, brief: usize) -> usize {
        if self.detail == Detail::Full { usize::MAX } else { brief }
    }
}
