//! The types and calls that tests of one class are made of, with all type variables filled in.

mod builder;
mod generics;
mod helpers;
mod hunting;
mod jdk;
mod makers;
mod methods;
mod model;
mod wishes;

pub(crate) use builder::build;
pub(crate) use helpers::plan as plan_helpers;
pub use helpers::{Files, Helper, Member, Stub};
pub(crate) use jdk::classes as jdk_classes;
pub(crate) use jdk::is_of_jdk;
pub use model::{Call, CallId, Catalogue, Shape, TypeId, TypeInfo};
pub(crate) use wishes::Wishes;
