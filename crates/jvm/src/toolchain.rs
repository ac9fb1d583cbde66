//! The worker's own classes: embedded as sources, and compiled once by the user's JDK.
//! The framework adapters are left out, since they need the project's jars.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use mendel_project::{Cache, Cancel, Jdk, Key};

use crate::error::JvmError;
use crate::process::Process;

/// Each file's path from its source root, and its text.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/worker_sources.rs"));
const ADAPTERS: &str = "mendel/runner/frameworks/";

/// For a JVM that runs javac. The optimising JIT costs more than it saves in a run of seconds.
pub(crate) const JAVAC_JVM_FLAGS: [&str; 5] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xshare:auto",
    "-Duser.language=en",
];

pub(crate) struct Toolchain {
    pub jdk: Jdk,
    pub cache: Cache,
    pub cancel: Cancel,
    /// Names the JDK and the worker's sources.
    pub key: Key,
    building: Mutex<()>,
    building_adapters: Mutex<()>,
}

pub(crate) struct WorkerClasses {
    pub worker: PathBuf,
    /// Apart from the rest, because it goes on the boot class path.
    pub probe: PathBuf,
}

impl Toolchain {
    pub fn new(jdk: Jdk, cache: Cache, cancel: Cancel) -> Result<Self, JvmError> {
        let program = jdk.java();
        fs::metadata(&program).map_err(|source| JvmError::CannotLaunch { program, source })?;
        let mut key = Key::new();
        key.path(&jdk.home).text(&jdk.version);
        for (name, text) in SOURCES {
            key.text(name).text(text);
        }
        Ok(Self {
            jdk,
            cache,
            cancel,
            key,
            building: Mutex::default(),
            building_adapters: Mutex::default(),
        })
    }

    pub fn classes(&self) -> Result<WorkerClasses, JvmError> {
        let _one_at_a_time = self.building.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = self.cache.folder("worker", &self.key, |folder| self.build(folder))?;
        Ok(WorkerClasses { worker: folder.join("worker"), probe: folder.join("probe") })
    }

    /// Keeps runners that start together from all compiling the same adapters.
    pub fn lock_adapters(&self) -> MutexGuard<'_, ()> {
        self.building_adapters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where JDK 8 keeps javac; later ones have it as a module.
    pub fn tools_jar(&self) -> Option<PathBuf> {
        (self.jdk.major == 8).then(|| self.jdk.home.join("lib").join("tools.jar"))
    }

    pub fn unusable(&self, words: String) -> JvmError {
        JvmError::UnusableJdk { home: self.jdk.home.clone(), words }
    }

    fn build(&self, folder: &Path) -> Result<(), JvmError> {
        let scratch = self.cache.scratch()?;
        let classes = folder.join("worker");
        fs::create_dir(&classes)?;
        let mut javac = Command::new(self.jdk.javac());
        javac.current_dir(scratch.path()).args(JAVAC_JVM_FLAGS.map(|flag| format!("-J{flag}")));
        javac.args(["-proc:none", "-nowarn", "-encoding", "UTF-8", "-cp"]);
        javac.arg(self.tools_jar().unwrap_or_else(|| classes.clone())).arg("-d").arg(&classes);
        if self.jdk.major > 8 {
            // Linking a concatenation at run time would slow every worker's start.
            javac.arg("-XDstringConcat=inline");
        }
        for (name, text) in SOURCES.iter().filter(|(name, _)| !name.starts_with(ADAPTERS)) {
            let path = scratch.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(scratch.path()))?;
            fs::write(path, text)?;
            javac.arg(name);
        }
        let process = Process::spawn(javac, "")?;
        if process.wait(&self.cancel)? != Some(0) {
            return Err(self.unusable(process.last_words()));
        }
        fs::create_dir_all(folder.join("probe/mendel"))?;
        Ok(fs::rename(classes.join("mendel/probe"), folder.join("probe/mendel/probe"))?)
    }
}

/// The path and text of the adapter with this class name.
pub(crate) fn adapter_source(adapter: &str) -> Option<(&'static str, &'static str)> {
    let path = format!("{ADAPTERS}{adapter}.java");
    SOURCES.iter().copied().find(|(name, _)| *name == path)
}
