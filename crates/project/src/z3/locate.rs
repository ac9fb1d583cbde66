//! Finds a Z3 that is recent enough: by a setting, in the cache, or on the `PATH`.

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::error::Z3Error;
use super::install::Wheel;
use super::session::Z3Session;
use crate::cache::Cache;
use crate::control::Cancel;

const OLDEST_MAJOR: u32 = 5;
const STARTING_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Z3 {
    pub program: PathBuf,
    pub version: String,
}

impl Z3 {
    /// The program that the user has named, by `setting` or else by `MENDEL_Z3`.
    pub fn named(setting: Option<&Path>) -> Option<PathBuf> {
        let variable = || env::var_os("MENDEL_Z3").filter(|path| !path.is_empty());
        setting.map(Path::to_owned).or_else(|| variable().map(PathBuf::from))
    }

    /// A Z3 that the user has named is the only one that is tried.
    pub fn find(setting: Option<&Path>, cache: &Cache, cancel: &Cancel) -> Result<Self, Z3Error> {
        let program = Self::named(setting)
            .or_else(|| Wheel::for_this_platform().ok()?.installed(cache))
            .or_else(|| which::which("z3").ok());
        Self::at(&program.ok_or(Z3Error::Absent)?, cancel)
    }

    /// For a job, which can do without Z3. Only a setting that names a wrong one is an error.
    pub fn optional(
        setting: Option<&Path>,
        cache: &Cache,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Z3Error> {
        match Self::find(setting, cache, cancel) {
            Err(error) if Self::named(setting).is_none() => {
                tracing::debug!("going on without Z3: {error}");
                Ok(None)
            }
            found => found.map(Some),
        }
    }

    /// Asks the program for its version, which also shows that it speaks SMT-LIB.
    pub fn at(program: &Path, cancel: &Cancel) -> Result<Self, Z3Error> {
        let unusable = |reason| Z3Error::Unusable { program: program.to_owned(), reason };
        let reply = Z3Session::start(program)
            .and_then(|mut z3| {
                z3.ask("(get-info :version)", Instant::now() + STARTING_TIME, cancel)
            })
            .map_err(|silence| unusable(silence.to_string()))?;
        let (major, version) =
            version_in(&reply).ok_or_else(|| unusable("it names no version".into()))?;
        let (program, version) = (program.to_owned(), version.to_owned());
        if major < OLDEST_MAJOR {
            return Err(Z3Error::TooOld { program, version });
        }
        Ok(Self { program, version })
    }
}

fn version_in(reply: &str) -> Option<(u32, &str)> {
    let version = reply.split_once("(:version \"")?.1.split(['"', ' ']).next()?;
    Some((version.split('.').next()?.parse().ok()?, version))
}
