//! The compiler workers. The one used last is used next, since it is the warmest;
//! another is started only when all have been busy for longer than a start takes.

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::wire::{self, Answer};
use super::{CompileRequest, Compiled, Source};
use crate::error::JvmError;
use crate::process::Worker;
use crate::toolchain::Toolchain;

/// About what a new compiler needs for its first file.
const PATIENCE: Duration = Duration::from_millis(700);

/// Touches enough of the language to load most of javac.
pub(super) const WARM_UP: &str = "import java.util.*;
    class WarmUp { @Deprecated int of(List<String> items) {
        try { items.forEach(item -> Objects.hash(item + 1, 2.0)); } finally { items.clear(); }
        return new ArrayList<>(items).size(); } }";

pub(crate) struct Pool {
    toolchain: Arc<Toolchain>,
    limit: usize,
    slots: Mutex<Slots>,
    returned: Condvar,
}

#[derive(Default)]
struct Slots {
    idle: Vec<Worker>,
    busy: usize,
    /// Compilers that are not yet through their first request.
    cold: usize,
    turns: HashMap<String, Arc<Mutex<()>>>,
}

impl Pool {
    pub fn new(toolchain: Arc<Toolchain>, limit: usize) -> Self {
        Self { toolchain, limit: limit.max(1), slots: Mutex::default(), returned: Condvar::new() }
    }

    /// The lock that all compilations of this name share.
    pub fn turn_of(&self, name: String) -> Arc<Mutex<()>> {
        Arc::clone(self.slots().turns.entry(name).or_default())
    }

    pub fn warm_up(&self) -> Result<(), JvmError> {
        let source = Source { path: "WarmUp.java".into(), text: WARM_UP.into() };
        let request = CompileRequest {
            trees: vec![source.path.clone()],
            sources: vec![source],
            ..CompileRequest::default()
        };
        self.compile(&request).map(drop)
    }

    pub fn compile(&self, request: &CompileRequest) -> Result<Compiled, JvmError> {
        if let Some(output) = &request.output {
            fs::create_dir_all(output)?;
        }
        if request.sources.is_empty() && request.copied_classes.is_empty() {
            return Ok(Compiled::default());
        }
        let warm = self.reserve();
        let was_cold = warm.is_none();
        let outcome = warm
            .map_or_else(|| self.toolchain.start_compiler(), Ok)
            .and_then(|worker| Ok((self.ask(&worker, request)?, worker)));
        let mut slots = self.slots();
        slots.busy -= 1;
        slots.cold -= usize::from(was_cold);
        self.returned.notify_all();
        // After a failure the worker is gone: javac's state may be broken.
        let (compiled, worker) = outcome?;
        slots.idle.push(worker);
        Ok(compiled)
    }

    /// Waits for an idle compiler, or for the right to start one.
    fn reserve(&self) -> Option<Worker> {
        let mut waiting_since = Instant::now();
        let mut slots = self.slots();
        loop {
            slots.idle.retain(|worker| !worker.process.has_ended());
            if slots.cold > 0 {
                waiting_since = Instant::now();
            }
            let is_worth_starting = slots.busy < self.limit && waiting_since.elapsed() >= PATIENCE;
            if !slots.idle.is_empty() || slots.busy == 0 || is_worth_starting {
                slots.busy += 1;
                slots.cold += usize::from(slots.idle.is_empty());
                return slots.idle.pop();
            }
            let waited = self.returned.wait_timeout(slots, PATIENCE / 4);
            slots = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn ask(&self, worker: &Worker, request: &CompileRequest) -> Result<Compiled, JvmError> {
        let start = Instant::now();
        let scratch = self.toolchain.cache.scratch()?;
        worker.send(&wire::question(request, self.toolchain.jdk.major, scratch.path()));
        let answer = worker.receive_within(Duration::MAX)?;
        tracing::debug!(sources = request.sources.len(), took = ?start.elapsed(), "compiled");
        match answer {
            Some(Answer::Compiled(compiled)) => Ok(compiled.expand(&request.sources)),
            Some(Answer::Refused { words }) => {
                Err(JvmError::OptionsRefused { options: request.options.clone(), words })
            }
            Some(Answer::Crashed { words }) => Err(JvmError::CompilerCrashed { words }),
            None => Err(JvmError::CompilerCrashed { words: worker.process.last_words() }),
        }
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
