//! An AppCDS archive of javac's classes, with which a compiler gives its first answer sooner.
//! Making it takes about two seconds of one core, so no run waits for it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use mendel_project::Cancel;

use super::pool::WARM_UP;
use crate::error::JvmError;
use crate::process::Process;
use crate::toolchain::{JAVAC_MAIN, Toolchain};

const KIND: &str = "archives";
const FILE: &str = "javac.jsa";
/// The first JDK with long-term support in which every build has AppCDS.
const FIRST_JDK: u32 = 11;

/// Dropping this gives up an archive that is not finished.
pub(crate) struct Archiver {
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Archiver {
    /// Does nothing in a cache's first run, which has other uses for the processor.
    pub fn start(toolchain: &Arc<Toolchain>) -> Self {
        let cancel = Cancel::default();
        let (toolchain, own) = (Arc::clone(toolchain), cancel.clone());
        let is_due = toolchain.jdk.major >= FIRST_JDK && toolchain.is_built();
        let work = move || {
            let made =
                toolchain.cache.folder(KIND, &toolchain.key, |it| make(&toolchain, it, &own));
            made.map(drop).unwrap_or_else(|error| tracing::debug!(%error, "no archive was made"));
        };
        Self { cancel, thread: is_due.then(|| thread::spawn(work)) }
    }
}

impl Drop for Archiver {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

/// The JVM's option, once there is an archive. A JVM goes on without one that does not fit.
pub(crate) fn option(toolchain: &Toolchain) -> Option<OsString> {
    let file = toolchain.cache.existing(KIND, &toolchain.key)?.join(FILE);
    file.is_file().then(|| with_path("-XX:SharedArchiveFile=", &file))
}

/// A JVM that cannot do it leaves the folder empty, and so is not asked again.
fn make(toolchain: &Toolchain, folder: &Path, cancel: &Cancel) -> Result<(), JvmError> {
    let scratch = toolchain.cache.scratch()?;
    let [source, list, archive] =
        ["WarmUp.java", "classes", FILE].map(|it| scratch.path().join(it));
    fs::write(&source, WARM_UP)?;
    let (mut javac, mut dump) = (toolchain.java_for_javac(), toolchain.java_for_javac());
    javac.arg(with_path("-XX:DumpLoadedClassList=", &list)).arg(JAVAC_MAIN);
    javac.args(["--release", "8"]).arg(source);
    dump.arg("-Xshare:dump").arg(with_path("-XX:SharedClassListFile=", &list));
    dump.arg(with_path("-XX:SharedArchiveFile=", &archive));
    for mut java in [javac, dump] {
        java.env_remove("CLASSPATH").current_dir(folder);
        if Process::spawn(java, "")?.wait(cancel)? != Some(0) {
            return Ok(());
        }
    }
    Ok(fs::rename(archive, folder.join(FILE))?)
}

fn with_path(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].join("".as_ref())
}
