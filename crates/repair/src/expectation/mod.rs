//! Repairs for an assertion that failed: the expectation changes where the test defines it.

mod accessors;
mod checks;
mod conditions;
mod definitions;
mod differences;
mod flips;
mod flow;
mod formats;
mod golden;
mod guesses;
mod hollow;
mod inputs;
mod items;
mod objects;
mod operands;
mod refusal;
mod rewrite;
mod rows;
mod searches;
mod slice;
mod slots;
mod strings;
mod substring;
mod tables;

pub use accessors::assertions_on;
pub use checks::{definitions_behind, for_class, for_expected_message, proposals};
pub use flow::Nature;
pub use hollow::{doubting_hollow_edits, is_verdict};
pub use refusal::why_none;
pub use rewrite::Rewriter;
