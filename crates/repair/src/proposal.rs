//! An edit that a strategy suggests and that has yet to be compiled and run.

use mendel_java::patch::Patch;

/// How much of a test's meaning each kind of edit keeps.
pub mod intent {
    /// Only a name changes, or the value where the test defines it.
    pub const WHOLE: f64 = 1.0;
    /// The check stays, but something else about its form changes.
    pub const RESHAPED: f64 = 0.8;
    /// The check is turned round, split up, or no longer tied to the test's other values.
    pub const LOOSENED: f64 = 0.6;
    /// The test now checks something of another kind, or a result is pasted over a formula.
    pub const REPLACED: f64 = 0.3;
}

#[derive(Clone, Debug)]
pub struct Proposal {
    /// Made for the version of the tests that failed.
    pub patch: Patch,
    pub summary: String,
    pub intent: f64,
    /// Why only a person may accept it.
    pub choice: Option<String>,
    /// Not worth trying once another proposal has worked.
    pub is_fallback: bool,
    /// Methods of main code that build the expected value, and so may get other arguments.
    pub rebuilds: Vec<String>,
    /// Whether calls are added or dropped, so that the runs before and after do not line up.
    pub changes_calls: bool,
    pub rewrites_golden_file: bool,
}

impl Proposal {
    pub fn new(patch: Patch, intent: f64) -> Self {
        Self {
            patch,
            summary: String::new(),
            intent,
            choice: None,
            is_fallback: false,
            rebuilds: Vec::new(),
            changes_calls: false,
            rewrites_golden_file: false,
        }
    }

    /// Gives it a summary, or puts one before the remark that it already has.
    pub fn described(mut self, summary: impl AsRef<str>) -> Self {
        self.summary = format!("{}{}", summary.as_ref(), self.summary);
        self
    }

    pub fn needing_choice(self, why: &str) -> Self {
        Self { choice: Some(why.into()), ..self }
    }

    pub fn as_fallback(&self) -> Self {
        Self { is_fallback: true, ..self.clone() }
    }

    pub fn changing_calls(self) -> Self {
        Self { changes_calls: true, ..self }
    }

    /// One proposal that makes all these edits, if there are any and they agree.
    pub fn all_of(parts: Vec<Proposal>) -> Option<Self> {
        let patch = Patch::union(parts.iter().map(|part| &part.patch)).ok()?;
        let joined = parts.into_iter().reduce(|mut all, part| {
            all.intent = all.intent.min(part.intent);
            all.choice = all.choice.or(part.choice);
            all.rebuilds.extend(part.rebuilds);
            all.changes_calls |= part.changes_calls;
            all
        });
        joined.map(|all| Self { patch, ..all })
    }
}
