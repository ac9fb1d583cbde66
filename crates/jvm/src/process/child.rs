//! A child process that is killed, with its own children, when it is dropped.
//! What it prints is counted and thrown away, except for the beginning.

use std::io::{self, PipeReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use mendel_project::Cancel;

use super::group;
use crate::error::JvmError;

const KEPT_BYTES: usize = 8 << 10;
const POLL: Duration = Duration::from_millis(3);
/// A process that left the group may hold the pipe open for ever.
const OUTPUT_GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Process {
    state: Mutex<State>,
    output: Arc<Output>,
}

enum State {
    Running(Child),
    /// With its exit code, unless a signal ended it.
    Ended(Option<i32>),
}

#[derive(Default)]
struct Output {
    beginning: Mutex<Vec<u8>>,
    bytes: AtomicU64,
    closed: AtomicBool,
}

impl Process {
    /// Starts the command. Its standard input holds `input` and then ends.
    pub fn spawn(mut command: Command, input: &str) -> Result<Self, JvmError> {
        let (pipe, writer) = io::pipe()?;
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        group::lead_new_group(&mut command);
        tracing::debug!(?command, "starting");
        let mut child = command.spawn().map_err(|source| JvmError::CannotLaunch {
            program: command.get_program().into(),
            source,
        })?;
        if let Some(mut stdin) = child.stdin.take() {
            // If it has already ended, its last words will say why.
            let _ = stdin.write_all(input.as_bytes());
        }
        let output = Arc::new(Output::default());
        let sink = Arc::clone(&output);
        thread::spawn(move || sink.drain(pipe));
        Ok(Self { state: Mutex::new(State::Running(child)), output })
    }

    pub fn has_ended(&self) -> bool {
        let mut state = self.state();
        if let State::Running(child) = &mut *state {
            if matches!(child.try_wait(), Ok(None)) {
                return false;
            }
            state.end();
        }
        true
    }

    /// Ends the process if it still runs, and returns its exit code.
    pub fn kill(&self) -> Option<i32> {
        self.state().end()
    }

    pub fn wait(&self, cancel: &Cancel) -> Result<Option<i32>, JvmError> {
        while !self.has_ended() {
            if cancel.is_cancelled() {
                return Err(JvmError::Cancelled);
            }
            thread::sleep(POLL);
        }
        Ok(self.kill())
    }

    /// Gives a process that is on its way out the time to finish, and returns its exit code.
    pub fn exit_code(&self) -> Option<i32> {
        wait_briefly(|| self.has_ended());
        self.kill()
    }

    /// How much it has written to standard output and error.
    pub fn printed_bytes(&self) -> u64 {
        self.output.bytes.load(Ordering::Relaxed)
    }

    /// Ends the process and returns what it printed first.
    pub fn last_words(&self) -> String {
        let code = self.exit_code();
        wait_briefly(|| self.output.closed.load(Ordering::Acquire));
        let bytes = self.output.beginning.lock().unwrap_or_else(PoisonError::into_inner);
        match (String::from_utf8_lossy(&bytes).trim(), code) {
            ("", Some(code)) => format!("it printed nothing and exited with code {code}"),
            ("", None) => "it printed nothing and was killed".to_owned(),
            (words, _) => words.to_owned(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

impl State {
    /// Signals the group once only, because its id may be reused afterwards.
    fn end(&mut self) -> Option<i32> {
        let code = match self {
            Self::Ended(code) => *code,
            Self::Running(child) => {
                group::kill_group(child);
                child.kill().and_then(|()| child.wait()).ok().and_then(|status| status.code())
            }
        };
        *self = Self::Ended(code);
        code
    }
}

impl Output {
    fn drain(&self, mut pipe: PipeReader) {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let count = match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => break,
                Ok(count) => count,
            };
            self.bytes.fetch_add(count as u64, Ordering::Relaxed);
            let mut kept = self.beginning.lock().unwrap_or_else(PoisonError::into_inner);
            let room = KEPT_BYTES - kept.len();
            kept.extend_from_slice(&buffer[..count.min(room)]);
        }
        self.closed.store(true, Ordering::Release);
    }
}

fn wait_briefly(is_over: impl Fn() -> bool) {
    let deadline = Instant::now() + OUTPUT_GRACE;
    while !is_over() && Instant::now() < deadline {
        thread::sleep(POLL);
    }
}
