//! The result for each broken test of one pair,
//! and its line in the tab-separated file.

use std::collections::BTreeSet;
use std::time::Duration;

use mendel_repair::result::Outcome;

use crate::bench::history::Pair;
use crate::bench::repair::agreement::Agreement;
use crate::bench::repair::observe::Breakage;

pub const HEADER: &str = "old\tnew\tid\tbreakage\tkept\toutcome\tpasses\tagrees\treason\n";

pub struct Replayed {
    pub rows: Vec<Row>,
    /// Broken helpers and classes that Mendel reported apart from any test.
    pub other_members: usize,
    pub cut_short: bool,
    /// Of the repair alone.
    pub time: Duration,
    /// What each broken test took once both sides were built.
    pub test_times: Vec<Duration>,
}

pub struct Row {
    pub id: String,
    pub breakage: Breakage,
    /// Whether the maintainers' revision has a test of this id.
    pub kept: bool,
    pub outcome: Outcome,
    pub reason: String,
    pub failure: String,
    pub groups: BTreeSet<usize>,
    /// The candidates that were tried, best first.
    pub offers: Vec<Offer>,
}

pub struct Offer {
    /// Why the test does not pass with this candidate, if it does not.
    pub fault: Option<String>,
    /// `None` for a test that the maintainers deleted.
    pub agreement: Option<Agreement>,
    /// If it disagrees, its changes and the maintainers'.
    pub diffs: String,
}

impl Offer {
    fn agrees(&self) -> bool {
        self.agreement.as_ref().is_some_and(Agreement::holds)
    }
}

impl Row {
    pub fn is_offered(&self) -> bool {
        !self.offers.is_empty()
    }

    pub fn passes(&self) -> bool {
        self.offers.first().is_some_and(|first| first.fault.is_none())
    }

    pub fn first_agrees(&self) -> bool {
        self.offers.first().is_some_and(Offer::agrees)
    }

    pub fn any_agrees(&self) -> bool {
        self.offers.iter().any(Offer::agrees)
    }

    pub fn first_agreement(&self) -> Option<&Agreement> {
        self.offers.first()?.agreement.as_ref()
    }

    /// As in Mendel's JSON report.
    pub fn outcome_name(&self) -> String {
        serde_json::json!(self.outcome).as_str().unwrap_or_default().to_owned()
    }

    /// `passes` and `agrees` are `-` where there was nothing to run or to compare with.
    pub fn tab_separated(&self, pair: &Pair) -> String {
        let yes_or_no = |is_so| if is_so { "yes" } else { "no" };
        let agrees = match self.first_agreement() {
            None => "-",
            Some(first) if first.holds() => "first",
            Some(_) if self.any_agrees() => "later",
            Some(_) => "no",
        };
        let fault = self.offers.first().and_then(|first| first.fault.as_ref());
        let verdict = self.first_agreement().map(Agreement::to_string).or(fault.cloned());
        let reason = verdict.map_or(self.reason.clone(), |it| format!("{} [{it}]", self.reason));
        let fields = [
            pair.old.label.as_str(),
            &pair.new.label,
            &self.id,
            if self.breakage == Breakage::Compile { "compile" } else { "runtime" },
            yes_or_no(self.kept),
            &self.outcome_name(),
            if self.is_offered() { yes_or_no(self.passes()) } else { "-" },
            agrees,
            &reason,
        ];
        fields.map(|field| field.replace(char::is_control, " ")).join("\t") + "\n"
    }

    /// For a first candidate that disagrees.
    pub fn disagreement(&self) -> Option<String> {
        let why = self.first_agreement().filter(|agreement| !agreement.holds())?;
        Some(format!("\n{}: {why}\n{}", self.id, self.offers.first()?.diffs))
    }
}
