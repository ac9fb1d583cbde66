//! What a caller hands to a long job: a way to stop it, and a sink for its progress.
//! Jobs never print or handle signals themselves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A request to stop, shared by all clones.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}

pub trait Progress: Sync {
    /// A new stage of the work has begun.
    fn stage(&self, what: &str);
    /// So many steps of the current stage are done.
    fn advance(&self, done: usize, total: Option<usize>);
}

/// Discards all progress.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoProgress;

impl Progress for NoProgress {
    fn stage(&self, _what: &str) {}

    fn advance(&self, _done: usize, _total: Option<usize>) {}
}
