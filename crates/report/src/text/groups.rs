//! One group of repairs as text: its cause, its tests,
//! the change in main code behind it and the diff of one candidate.

use mendel_java::patch::PatchError;
use mendel_repair::result::{Group, GroupKind, Repairs, Selection};

use super::page::Page;
use super::whole::Text;
use crate::style::{FAINT, STRONG, WARNING, paint};
use crate::wording::{elide, fault_score, list, one_line, outcomes, test_label};

const TESTS_NAMED: usize = 3;
/// One adapted call is much like the next, but each expectation is the user's to judge.
const CALL_HUNKS: usize = 6;
const EXPECTATION_HUNKS: usize = 25;

impl Text<'_> {
    pub fn group(&self, repairs: &Repairs, shown: Selection) -> Result<String, PatchError> {
        let mut page = Page::default();
        let Some(group) = repairs.groups.get(shown.group) else { return Ok(page.finish()) };
        page.blank();
        page.line(paint(STRONG, format!("{}. {}", shown.group + 1, one_line(&group.title))));
        self.group_facts(&mut page, repairs, group, shown.candidate);
        self.main_changes(&mut page, &group.changes);
        self.evidence(&mut page, repairs, group);
        let hunks = if group.kind == GroupKind::Call { CALL_HUNKS } else { EXPECTATION_HUNKS };
        self.repair_diff(&mut page, &repairs.updates(&[shown])?, self.at_most(hunks));
        Ok(page.finish())
    }

    fn evidence(&self, page: &mut Page, repairs: &Repairs, group: &Group) {
        let calls = group.behaviour.iter().map(|it| {
            (FAINT, "Behaviour:", format!("{}: {}", elide(&it.call, 80, 20), outcomes(it)))
        });
        let warnings = group.warnings.iter().map(|it| (WARNING, "Was this meant?", it.clone()));
        let tests = group.tests.iter().filter_map(|&index| repairs.tests.get(index));
        let mut scores =
            Vec::from_iter(tests.filter_map(|test| Some((test, test.faults.as_ref()?))));
        scores.sort_by_key(|(_, score)| score.lost.is_none());
        let scores = scores.into_iter().take(self.at_most(TESTS_NAMED)).map(|(test, score)| {
            (
                if score.lost.is_some() { WARNING } else { FAINT },
                "Small faults:",
                format!("{} {}", test_label(test), fault_score(score)),
            )
        });
        for (index, (style, lead, text)) in calls.chain(warnings).chain(scores).enumerate() {
            if index == 0 {
                page.blank();
            }
            page.indented(format!("{} {}", paint(style, lead), one_line(&text)));
        }
    }

    fn group_facts(&self, page: &mut Page, repairs: &Repairs, group: &Group, candidate: usize) {
        let tests = group.tests.iter().filter_map(|&index| repairs.tests.get(index));
        let names: Vec<String> = tests.map(test_label).collect();
        if !names.is_empty() {
            let names = list(&names, self.at_most(TESTS_NAMED));
            page.indented(format!("{} {names}", paint(FAINT, "For")));
        }
        if !group.requires.is_empty() {
            let numbers: Vec<String> = group.requires.iter().map(|g| (g + 1).to_string()).collect();
            page.indented(paint(FAINT, format!("Only together with {}", numbers.join(", "))));
        }
        if let Some(why) = &group.ranking {
            page.indented(format!("{} {}", paint(FAINT, "Chosen because"), one_line(why)));
        }
        if let Some(why) = &group.choice {
            page.indented(format!("{} {}", paint(WARNING, "Needs your choice:"), one_line(why)));
        }
        let total = group.candidates.len();
        if let Some(shown) = group.candidates.get(candidate).filter(|_| total > 1) {
            let label = paint(FAINT, format!("Candidate {} of {total}:", candidate + 1));
            page.indented(format!("{label} {}", one_line(&shown.summary)));
        }
        for (index, other) in group.candidates.iter().enumerate().filter(|it| it.0 != candidate) {
            let line = format!("Candidate {}, not shown: {}", index + 1, one_line(&other.summary));
            page.indented(paint(FAINT, line));
        }
    }
}
