//! The calls that differ between operating systems.
//! Nothing outside this module is conditional on the platform.

use std::io;
use std::path::{Path, PathBuf};

/// The absolute path without links, in a form that Java and git accept.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    let without_verbatim_prefix = real.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    Ok(without_verbatim_prefix
        .filter(|rest| !rest.starts_with("UNC"))
        .map_or(real.clone(), Into::into))
}
