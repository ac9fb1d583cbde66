//! The generator's report for a terminal or a log.

use mendel_generate::result::{Branches, Generated, Suspicion};

use super::facts::{self, BUGS, Generation};
use crate::style::{FAINT, PLACE, STRONG, paint};
use crate::text::{Detail, Page};
use crate::wording::{count, list, one_line};

const ITEMS_NAMED: usize = 12;
const BUGS_PER_CLASS: usize = 5;

impl Generation<'_> {
    pub fn text(&self, detail: Detail) -> String {
        let is_full = detail == Detail::Full;
        let mut page = Page::default();
        for class in self.classes {
            self.class(&mut page, class, if is_full { usize::MAX } else { ITEMS_NAMED });
        }
        let shown = |class| -> Vec<&Suspicion> {
            let on_null = facts::crashes_on_null(class).filter(|_| is_full);
            Generated::likely_bugs(class).chain(on_null).collect()
        };
        if self.classes.iter().any(|class| !shown(class).is_empty()) {
            page.heading(BUGS);
        }
        for class in self.classes {
            let (all, most) = (shown(class), if is_full { usize::MAX } else { BUGS_PER_CLASS });
            all.iter().take(most).for_each(|it| self.suspicion(&mut page, class, it));
            if all.len() > most {
                page.omission(format!("{} more; --verbose shows all", all.len() - most));
            }
        }
        page.blank();
        page.line(self.summary());
        page.finish()
    }

    fn class(&self, page: &mut Page, class: &Generated, most: usize) {
        page.blank();
        page.line(paint(STRONG, &class.class));
        let mut row = |label: &str, text: String| {
            page.indented(format!("{}{text}", paint(FAINT, format!("{label:11}"))));
        };
        let tests = class.file.as_ref().map_or_else(
            || format!("none: {}", facts::why_no_tests(class)),
            |file| format!("{} in {}", file.tests.len(), paint(PLACE, self.paths.show(&file.path))),
        );
        row("Tests", tests);
        let Branches { total, covered_before, covered } = class.branches;
        if total > 0 {
            row("Branches", facts::coverage(covered_before, covered, total));
        }
        if let lines @ [_, ..] = &facts::uncovered_lines(class)[..] {
            let noun = if lines.len() == 1 { "line" } else { "lines" };
            row("Uncovered", format!("{noun} {}", list(lines, most)));
        }
        for (label, text) in facts::help_notes(&class.help, most) {
            row(label, text);
        }
        if !class.refused.is_empty() {
            row("Guard", format!("stopped calls of {}", list(&class.refused, most / 4)));
        }
        if class.discarded > 0 {
            let tests = count(class.discarded, "test");
            row("Left out", format!("{tests} that did not compile, or did not pass every time"));
        }
        let mut on_null = Vec::from_iter(facts::crashes_on_null(class).map(facts::callee));
        on_null.sort();
        on_null.dedup();
        if !on_null.is_empty() {
            row("Null", format!("is not checked by {}", list(&on_null, most / 4)));
        }
    }

    fn suspicion(&self, page: &mut Page, class: &Generated, suspicion: &Suspicion) {
        let file = class.source.as_ref().map_or(class.class.clone(), |it| self.paths.show(it));
        let place = suspicion.line.map_or(file.clone(), |line| format!("{file}:{line}"));
        let headline = format!("{} {}", facts::callee(suspicion), suspicion.what);
        page.blank();
        page.line(format!("{}  {}", paint(STRONG, headline), paint(PLACE, place)));
        suspicion.code.iter().for_each(|line| page.indented(one_line(line)));
    }
}
