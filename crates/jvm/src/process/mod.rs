//! Child processes, and the connection to those that are workers.
//! Nothing here knows what the messages mean.

mod child;
mod classpath;
mod confinement;
mod group;
mod worker;

pub(crate) use child::Process;
pub(crate) use classpath::{joined, launch_classpath};
pub use confinement::kernel_confines;
pub(crate) use worker::{Received, Worker};
