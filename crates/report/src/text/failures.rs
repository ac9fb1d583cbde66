//! The tests without a patch as text, each with its reason,
//! and for a regression the stack and the changed lines.

use mendel_repair::result::{Repairs, StackLine};

use super::page::Page;
use super::whole::{Detail, Text};
use crate::style::{FAINT, PLACE, REMOVED, STRONG, paint};
use crate::unpatched::{Alike, both_ends, by_outcome};
use crate::wording::{count, java_frame, list, one_line, outcome_heading, test_label, visible};

const FAILURES_AN_OUTCOME: usize = 12;
const TESTS_NAMED: usize = 3;
const FRAMES: usize = 9;

impl Text<'_> {
    pub(super) fn failures(&self, page: &mut Page, repairs: &Repairs) {
        for (outcome, failures) in by_outcome(repairs) {
            page.heading(outcome_heading(outcome));
            let (shown, rest) =
                failures.split_at(failures.len().min(self.at_most(FAILURES_AN_OUTCOME)));
            for alike in shown {
                self.failure(page, alike);
            }
            if !rest.is_empty() {
                let more = count(rest.iter().map(|alike| alike.all.len()).sum(), "more test");
                page.blank();
                page.omission(format!("{more}; --verbose shows all"));
            }
        }
    }

    fn failure(&self, page: &mut Page, alike: &Alike) {
        let test = alike.first;
        let names: Vec<String> = alike.all.iter().map(|test| test_label(test)).collect();
        let names = paint(STRONG, list(&names, self.at_most(TESTS_NAMED)));
        page.blank();
        page.line(match &test.place {
            Some(place) => format!("{names}  {}", paint(PLACE, self.paths.place(place))),
            None => names,
        });
        let message = if self.detail == Detail::Full { visible } else { one_line };
        page.indented(message(&test.reason));
        if !test.failure.is_empty() {
            page.indented(paint(REMOVED, message(&test.failure)));
        }
        let (top, left_out, bottom) = both_ends(&test.stack, self.at_most(FRAMES));
        top.iter().for_each(|line| self.stack_line(page, line));
        if left_out > 0 {
            page.indented(paint(FAINT, format!("  … {}", count(left_out, "more frame"))));
        }
        bottom.iter().for_each(|line| self.stack_line(page, line));
        self.main_changes(page, &test.changes);
    }

    fn stack_line(&self, page: &mut Page, StackLine { frame, place }: &StackLine) {
        page.indented(match place {
            Some(place) => {
                let place = paint(PLACE, self.paths.place(place));
                format!("  at {}.{} ({place})", frame.class, frame.method)
            }
            None => paint(FAINT, format!("  at {}", java_frame(frame))),
        });
    }
}
