//! Line diffs over bytes. A line ends at a line feed and nowhere else, as it does for git,
//! so the same hunks serve the screen and `git apply`.

use std::ops::Range;

use mendel_java::patch::FileUpdate;
use mendel_project::slashed;
use similar::{Algorithm, DiffOp, DiffTag};

/// The context that `git apply` and `patch` expect.
pub(crate) const USUAL_CONTEXT: usize = 3;

/// Changed lines that are close together, with their context.
pub(crate) struct Hunk<'a> {
    /// Line indexes, from 0.
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub runs: Vec<Run<'a>>,
}

/// Lines include their endings.
pub(crate) enum Run<'a> {
    Same(Vec<&'a [u8]>),
    Changed { removed: Vec<&'a [u8]>, added: Vec<&'a [u8]> },
}

pub(crate) fn hunks<'a>(before: &'a [u8], after: &'a [u8], context: usize) -> Vec<Hunk<'a>> {
    let lines = |text: &'a [u8]| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>();
    let (old, new) = (lines(before), lines(after));
    let run = |operation: &DiffOp| match operation.as_tag_tuple() {
        (DiffTag::Equal, same, _) => Run::Same(old[same].to_vec()),
        (_, removed, added) => {
            Run::Changed { removed: old[removed].to_vec(), added: new[added].to_vec() }
        }
    };
    let operations = mendel_java::diff::runs(Algorithm::Myers, &old, &new);
    let groups = similar::group_diff_ops(operations, context);
    let hunk = |group: &Vec<DiffOp>| {
        let (first, last) = (group.first()?, group.last()?);
        Some(Hunk {
            old: first.old_range().start..last.old_range().end,
            new: first.new_range().start..last.new_range().end,
            runs: group.iter().map(run).collect(),
        })
    };
    groups.iter().filter_map(hunk).collect()
}

impl Hunk<'_> {
    pub fn write_unified(&self, out: &mut Vec<u8>) {
        out.extend(format!("@@ -{} +{} @@\n", extent(&self.old), extent(&self.new)).bytes());
        for run in &self.runs {
            match run {
                Run::Same(lines) => write_lines(out, b' ', lines),
                Run::Changed { removed, added } => {
                    write_lines(out, b'-', removed);
                    write_lines(out, b'+', added);
                }
            }
        }
    }
}

/// An empty range is named by the line before it.
fn extent(lines: &Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

fn write_lines(out: &mut Vec<u8>, sign: u8, lines: &[&[u8]]) {
    for line in lines {
        out.push(sign);
        out.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// A unified diff of the decoded text, with paths relative to the project's root.
pub(crate) fn unified_text(updates: &[FileUpdate]) -> String {
    let mut out = Vec::new();
    for update in updates.iter().filter(|update| update.before_text != update.after_text) {
        let path = slashed(&update.path);
        let end = if path.contains(' ') { "\t" } else { "" };
        out.extend(format!("--- a/{path}{end}\n+++ b/{path}{end}\n").bytes());
        let (before, after) = (update.before_text.as_bytes(), update.after_text.as_bytes());
        for hunk in hunks(before, after, USUAL_CONTEXT) {
            hunk.write_unified(&mut out);
        }
    }
    String::from_utf8_lossy(&out).into_owned()
}
