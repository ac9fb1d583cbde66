//! The worker's own classes: embedded as sources, and compiled once by the user's JDK.
//! The framework adapters are left out, since they need the project's jars.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use mendel_project::{Cache, Cancel, Jdk, Key};
use serde::de::IgnoredAny;

use crate::compile::archive;
use crate::error::JvmError;
use crate::process::{Process, Worker, joined};

/// Each file's path from its source root, and its text.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/worker_sources.rs"));
const ADAPTERS: &str = "mendel/runner/frameworks/";

pub(crate) const JAVAC_MAIN: &str = "com.sun.tools.javac.Main";
const BOOTSTRAP: &str = "mendel/compiler/Bootstrap.java";
/// The first JDK that can launch a source file.
const LAUNCHES_SOURCES: u32 = 11;

/// Linking string concatenations at run time would slow every worker's start.
pub(crate) const WORKER_OPTIONS: [&str; 5] =
    ["-proc:none", "-nowarn", "-encoding", "UTF-8", "-XDstringConcat=inline"];

/// For a JVM that runs javac. In a run of seconds the optimising JIT nearly doubles the processor
/// time, and growing the heap and verifying javac's own classes delay the first answer.
const JAVAC_JVM_FLAGS: [&str; 10] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Xms192m",
    "-Xmn96m",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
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
    /// Locked while the worker is built. Holds the JVM that did it, until that is put to use.
    builder: Mutex<Option<Worker>>,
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
            builder: Mutex::default(),
            building_adapters: Mutex::default(),
        })
    }

    /// Whether an earlier run has left the worker's classes in the cache.
    pub fn is_built(&self) -> bool {
        self.cache.existing("worker", &self.key).is_some()
    }

    pub fn classes(&self) -> Result<WorkerClasses, JvmError> {
        let mut builder = self.builder.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = self.cache.folder("worker", &self.key, |folder| {
            self.build(folder).map(|compiler| *builder = compiler)
        })?;
        Ok(WorkerClasses { worker: folder.join("worker"), probe: folder.join("probe") })
    }

    /// A compiler worker that is ready for requests.
    pub fn start_compiler(&self) -> Result<Worker, JvmError> {
        let mut classpath = vec![self.classes()?.worker];
        if let Some(builder) = self.builder.lock().unwrap_or_else(PoisonError::into_inner).take() {
            return Ok(builder);
        }
        classpath.extend(self.tools_jar());
        let mut java = self.java_for_javac();
        java.args(archive::option(self));
        java.arg("-cp").arg(joined(&classpath)?).arg("mendel.compiler.CompilerMain");
        self.await_compiler(java)
    }

    /// Keeps runners that start together from all compiling the same adapters.
    pub fn lock_adapters(&self) -> MutexGuard<'_, ()> {
        self.building_adapters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where JDK 8 keeps javac; later ones have it as a module.
    fn tools_jar(&self) -> Option<PathBuf> {
        (self.jdk.major == 8).then(|| self.jdk.home.join("lib").join("tools.jar"))
    }

    pub fn java_for_javac(&self) -> Command {
        let mut java = Command::new(self.jdk.java());
        // A crash report or a processor's stray file must not land in the user's project.
        java.args(JAVAC_JVM_FLAGS).current_dir(self.cache.root());
        // These could name another collector, a smaller heap or an agent meant for the tests.
        for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
            java.env_remove(variable);
        }
        java
    }

    fn await_compiler(&self, java: Command) -> Result<Worker, JvmError> {
        let worker = Worker::start(java, &self.cancel)?;
        match worker.greeting::<IgnoredAny>()? {
            Some(_) => Ok(worker),
            None => Err(self.unusable(&worker.process)),
        }
    }

    fn unusable(&self, process: &Process) -> JvmError {
        JvmError::UnusableJdk { home: self.jdk.home.clone(), words: process.last_words() }
    }

    /// Fills the cache's folder. Returns the JVM that did so, if it can go on as a compiler.
    fn build(&self, folder: &Path) -> Result<Option<Worker>, JvmError> {
        let sources = self.cache.scratch()?;
        let classes = folder.join("worker");
        fs::create_dir(&classes)?;
        let classpath = self.tools_jar().unwrap_or_else(|| classes.clone());
        let goes_on = self.jdk.major >= LAUNCHES_SOURCES;
        let mut javac = self.java_for_javac();
        javac.arg("-cp").arg(&classpath);
        javac.arg(if goes_on { sources.path().join(BOOTSTRAP) } else { JAVAC_MAIN.into() });
        javac.arg("-d").arg(&classes).arg("-cp").arg(&classpath).args(WORKER_OPTIONS);
        for (name, text) in SOURCES.iter().filter(|(name, _)| !name.starts_with(ADAPTERS)) {
            let path = sources.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(sources.path()))?;
            fs::write(&path, text)?;
            javac.args((*name != BOOTSTRAP).then_some(path));
        }
        let compiler = if goes_on {
            Some(self.await_compiler(javac)?)
        } else {
            let process = Process::spawn(javac, "")?;
            if process.wait(&self.cancel)? != Some(0) {
                return Err(self.unusable(&process));
            }
            None
        };
        fs::create_dir_all(folder.join("probe/mendel"))?;
        fs::rename(classes.join("mendel/probe"), folder.join("probe/mendel/probe"))?;
        Ok(compiler)
    }
}

/// The path and text of the adapter with this class name.
pub(crate) fn adapter_source(adapter: &str) -> Option<(&'static str, &'static str)> {
    let path = format!("{ADAPTERS}{adapter}.java");
    SOURCES.iter().copied().find(|(name, _)| *name == path)
}
