//! What the two builds say without being run: which methods are the same one, and which changed.

mod catalog;
mod fingerprint;
mod flow;
mod layouts;
mod naming;
mod outline;
mod program;
mod purity;
mod statics;
mod variants;

pub use catalog::{Catalog, RoutineId};
pub use flow::{Flow, Mention};
pub use layouts::{Layout, Layouts};
pub use naming::{added_parameters, label, method_id, parameter_name};
pub use outline::{Exit, Outline, Outlines};
pub use program::{Class, Program};
pub use purity::is_pure;
pub use statics::{static_row, static_state};
pub use variants::differing_test_files;
