//! The probe sets, one a file, and the pass that puts a choice of them into a class.
//! They call the runtime in `worker/probe`.

mod ambient;
mod ambient_sources;
mod calls;
mod chance;
mod coverage;
mod entries;
mod exits;
mod faults;
mod guard;
mod hazards;
mod instrument;
mod lines;
mod method;
mod redirect;
mod spill;
mod trace;
mod values;

pub use calls::{Site, SiteKind};
pub use entries::entry_number;
pub use faults::{FaultSite, faults};
pub use guard::{needs_no_guard, reaches_outside};
pub use instrument::{Probed, Probes, instrument};
pub use redirect::redirect;
