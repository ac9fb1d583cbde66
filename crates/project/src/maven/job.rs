use crate::error::{ProjectError, Result};
pub struct Job<'a> {
    pub reactor: &'a super::reactor::Reactor,
    pub files: &'a crate::revision::snapshot::Snapshot,
    pub root: &'a std::path::Path,
    pub side: crate::side::place::Side,
    pub place: &'a crate::side::place::Place,
    pub cache: &'a crate::Cache,
    pub jdk: &'a crate::Jdk,
    pub what: String,
    pub cancel: &'a crate::Cancel,
}
impl Job<'_> {
    pub fn modules(&self) -> Result<Vec<crate::Module>> {
        Err(ProjectError::NoMaven)
    }
}
