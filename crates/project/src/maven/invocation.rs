use crate::error::{ProjectError, Result};
use std::path::{Path, PathBuf};
pub struct Maven;
impl Maven {
    pub fn installed(_: &crate::Cache, _: &crate::Jdk, _: &crate::Cancel) -> Result<Self> {
        Ok(Self)
    }
    pub fn fetch(
        &self,
        _: &[crate::launcher::Coordinate],
        _: Option<&Path>,
    ) -> Result<Vec<PathBuf>> {
        Err(ProjectError::NoMaven)
    }
}
pub fn usual_local_repository() -> Option<PathBuf> {
    Some(dirs::home_dir()?.join(".m2/repository"))
}
