//! What the page can ask for.

use std::sync::mpsc::Sender;

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub(crate) enum Command {
    Pause,
    Resume,
    Finish,
    /// Asks for `text` with the closest test of a goal in it. Nothing is written.
    Propose {
        goal: usize,
        text: String,
    },
    /// Adds an obstacle's advice to `mendel.toml`, or asks for `text` with it.
    Advise {
        obstacle: usize,
        text: String,
    },
    /// `base` is the file's text from which `text` was made.
    Save {
        text: String,
        base: String,
    },
    Mark {
        goal: usize,
        reason: String,
    },
    /// The content is in Base64.
    AddFile {
        name: String,
        content: String,
    },
    /// What the editor holds and the file does not, if anything.
    Draft {
        text: Option<String>,
        base: String,
    },
}

/// An error is a sentence for the page.
pub(crate) type Answer = Result<Value, String>;

pub(crate) struct Order {
    pub command: Command,
    pub answer: Sender<Answer>,
}
