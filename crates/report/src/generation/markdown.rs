//! The generator's report for a pull request or a job's summary.

use mendel_generate::result::{Branches, Generated};
use mendel_project::slashed;

use super::facts::{self, BUGS, Generation};
use crate::markdown::{escaped, fenced};
use crate::wording::list;

const LINES_NAMED: usize = 12;

impl Generation<'_> {
    pub fn markdown(&self) -> String {
        let rows: String = self.classes.iter().map(|class| self.row(class)).collect();
        let mut blocks = vec![
            "## Generated tests".to_owned(),
            self.summary(),
            format!("| Class | Tests | Branches | Uncovered lines |\n|---|---|---|---|{rows}"),
        ];
        for class in self.classes {
            let notes = facts::help_notes(&class.help, LINES_NAMED).into_iter();
            blocks.extend(notes.map(|(label, text)| {
                format!("**{label}** in `{}`: {}", class.class, escaped(&text))
            }));
        }
        let bugs = self.classes.iter().flat_map(|it| it.likely_bugs().map(move |bug| (it, bug)));
        for (index, (class, bug)) in bugs.enumerate() {
            if index == 0 {
                blocks.extend([format!("### {}", BUGS.0), BUGS.1.into()]);
            }
            let file = class.source.as_deref().map_or(class.class.clone(), slashed);
            let line = bug.line.map(|line| format!(":{line}")).unwrap_or_default();
            blocks.push(format!(
                "`{}` {} at `{file}{line}`:",
                facts::callee(bug),
                escaped(&bug.what)
            ));
            blocks.push(fenced("java", bug.code.clone()));
        }
        blocks.join("\n\n") + "\n"
    }

    fn row(&self, class: &Generated) -> String {
        let tests = class.file.as_ref().map_or_else(
            || format!("none: {}", facts::why_no_tests(class)),
            |file| format!("{} in `{}`", file.tests.len(), self.paths.in_project(&file.path)),
        );
        let Branches { total, covered_before, covered } = class.branches;
        let branches = facts::coverage(covered_before, covered, total);
        let lines = list(&facts::uncovered_lines(class), LINES_NAMED);
        format!("\n| `{}` | {tests} | {branches} | {lines} |", class.class)
    }
}
