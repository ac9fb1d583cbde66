//! Ctrl-C and termination. While the engine works, a signal cancels it so that it ends its
//! processes; at a prompt it ends Mendel at once; and it never splits the writing of files.

use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{io, process};

use mendel_project::Cancel;

use crate::console;
use crate::exit::{Error, Exit};

/// Programs such as `timeout` send one signal twice, which is not the user insisting.
const PATIENCE: Duration = Duration::from_secs(3);

static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();
/// Whether Mendel is waiting for the user. Whoever holds the lock keeps signals waiting.
static AT_PROMPT: Mutex<bool> = Mutex::new(false);

/// The returned handle is cancelled by a signal.
pub fn listen() -> Cancel {
    static CANCEL: LazyLock<Cancel> = LazyLock::new(|| {
        if let Err(error) = ctrlc::set_handler(|| on_signal(&CANCEL)) {
            tracing::warn!("Ctrl-C will not be handled: {error}");
        }
        Cancel::default()
    });
    CANCEL.clone()
}

fn on_signal(cancel: &Cancel) {
    let at_prompt = AT_PROMPT.lock().unwrap_or_else(PoisonError::into_inner);
    let insists = FIRST_SIGNAL.get_or_init(Instant::now).elapsed() > PATIENCE;
    cancel.cancel();
    if *at_prompt {
        console::status("");
        console::error(Error::Interrupted);
    }
    if *at_prompt || insists {
        process::exit(Exit::Interrupted as i32);
    }
}

pub fn happened() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// Waits for a line from the user. No worker may be running, since a signal now ends the process.
pub fn read_line() -> Option<String> {
    let set = |value| *AT_PROMPT.lock().unwrap_or_else(PoisonError::into_inner) = value;
    set(true);
    let line = if happened() { None } else { io::stdin().lines().next().and_then(Result::ok) };
    set(false);
    line
}

/// Runs all of `work`, or none of it if a signal has already come.
pub fn undisturbed<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    deferred(|| if happened() { Err(Error::Interrupted) } else { work() })
}

/// Runs all of `work`, whether a signal has come or not.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let _signals_wait = AT_PROMPT.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}
