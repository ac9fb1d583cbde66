//! What a contrast is asked, and what it finds. Methods go by their positions in the change.

use std::collections::BTreeSet;

use mendel_bytecode::MemberRef;

use crate::result::TestFile;

/// What changed in one top-level class.
pub struct Change {
    pub class: String,
    /// As the new side has them, lambdas included.
    pub methods: Vec<ChangedMethod>,
    /// To which a difference is put down that shows without any of them running, as a static field's does.
    pub cause_of_others: Option<usize>,
    /// A class through which they are usually called.
    pub entrance: Option<String>,
    /// The test classes that run any of the class.
    pub tests: BTreeSet<String>,
}

pub struct ChangedMethod {
    pub member: MemberRef,
    pub lines: BTreeSet<u32>,
    /// Whether the search should go on until it has a disagreement here.
    pub can_differ: bool,
    pub lacks_tests: bool,
}

#[derive(Default)]
pub struct Contrasted {
    pub disagreements: Vec<Disagreement>,
    pub reached: BTreeSet<usize>,
    /// Its path counts from a folder of test sources.
    pub file: Option<TestFile>,
    /// Those in the file.
    pub tests: Vec<OfferedTest>,
}

pub struct Disagreement {
    pub method: usize,
    /// Statements, the last of which shows it.
    pub code: Vec<String>,
    /// Such as `gives 3` or `throws IllegalStateException`.
    pub was: String,
    pub now: String,
}

pub struct OfferedTest {
    /// Those in which it does something that no existing test does.
    pub methods: BTreeSet<usize>,
    /// The lines at which it does so.
    pub lines: BTreeSet<u32>,
    pub code: Vec<String>,
}
