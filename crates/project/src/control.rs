//! What a caller hands to a long job: a way to stop it, and a sink for its progress.
//! Jobs never print or handle signals themselves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A request to stop, shared by all clones.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_requested: AtomicBool,
    is_put_off: AtomicBool,
}

impl Cancel {
    pub fn cancel(&self) {
        self.0.is_requested.store(true, Ordering::SeqCst);
    }

    /// Whether work is to end at once.
    pub fn is_cancelled(&self) -> bool {
        self.is_requested() && !self.0.is_put_off.load(Ordering::SeqCst)
    }

    pub fn is_requested(&self) -> bool {
        self.0.is_requested.load(Ordering::SeqCst)
    }

    /// During `work` a request ends no process, so that what is done can still be confirmed.
    /// It is for `work` to heed [`is_requested`](Self::is_requested).
    pub fn put_off<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.is_put_off.store(!self.is_requested(), Ordering::SeqCst);
        let result = work();
        self.0.is_put_off.store(false, Ordering::SeqCst);
        result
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
