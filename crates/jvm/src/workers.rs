//! The way in: one JDK's compilers and test runners.
//! Clones share the same pool, whose processes end with the last of them.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;

use mendel_project::{Cache, Cancel, Jdk};

use crate::compile::archive::Archiver;
use crate::compile::{CompileRequest, Compiled, Pool};
use crate::error::JvmError;
use crate::run::{Runner, RunnerSpec};
use crate::toolchain::Toolchain;

#[derive(Clone)]
pub struct Workers {
    pub(crate) toolchain: Arc<Toolchain>,
    pub(crate) compilers: Arc<Pool>,
    archiver: Arc<OnceLock<Archiver>>,
    /// The only folder in which its runners may write, if they are confined.
    pub(crate) scratch: Option<PathBuf>,
}

impl Workers {
    /// Starts nothing yet. At most `jobs` compilers will run at once.
    pub fn new(jdk: Jdk, cache: Cache, cancel: Cancel, jobs: usize) -> Result<Self, JvmError> {
        let toolchain = Arc::new(Toolchain::new(jdk, cache, cancel)?);
        let compilers = Arc::new(Pool::new(Arc::clone(&toolchain), jobs));
        Ok(Self { compilers, toolchain, archiver: Arc::default(), scratch: None })
    }

    /// The same compilers, with runners that the kernel confines to `scratch` where it can.
    pub fn confined_to(&self, scratch: PathBuf) -> Self {
        Self { scratch: Some(scratch), ..self.clone() }
    }

    pub fn jdk(&self) -> &Jdk {
        &self.toolchain.jdk
    }

    /// Builds the worker's classes, warms one compiler and archives javac, in the background.
    pub fn warm_up(&self) {
        self.archiver.get_or_init(|| Archiver::start(&self.toolchain));
        let compilers = Arc::clone(&self.compilers);
        thread::spawn(move || {
            // The first real request meets the same error and reports it.
            if let Err(error) = compilers.warm_up() {
                tracing::debug!(%error, "the compiler did not warm up");
            }
        });
    }

    /// The folder with the classes that probes call.
    pub fn probe_runtime(&self) -> Result<PathBuf, JvmError> {
        Ok(self.toolchain.classes()?.probe)
    }

    /// Compiles on a warm compiler. Errors in the sources are part of the answer.
    pub fn compile(&self, request: &CompileRequest) -> Result<Compiled, JvmError> {
        self.compilers.compile(request)
    }

    /// Starts a JVM for tests, without waiting for it.
    pub fn runner(&self, spec: &RunnerSpec) -> Result<Runner, JvmError> {
        Runner::start(self.clone(), spec.clone())
    }
}
