//! All that the page shows, in named sections. The search posts them, and a page waits for those
//! that are newer than its own, so it can be closed and opened again at any time.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Map, Value};

/// Some proxies and browsers give up on a request that stays silent for longer.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const LAST_WORD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Board {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    version: u64,
    /// The latest version that has gone to a page.
    delivered: u64,
    sections: BTreeMap<&'static str, (u64, Value)>,
}

impl Board {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A page gets all of these together.
    pub fn post(&self, sections: impl IntoIterator<Item = (&'static str, Value)>) {
        let mut state = self.lock();
        state.version += 1;
        let version = state.version;
        state.sections.extend(sections.into_iter().map(|(name, value)| (name, (version, value))));
        self.changed.notify_all();
    }

    pub fn section(&self, name: &str) -> Value {
        self.lock().sections.get(name).map_or(Value::Null, |it| it.1.clone())
    }

    /// Waits for sections that are newer than `known`, and returns them with the present version.
    pub fn news(&self, known: u64) -> (u64, Value) {
        let waited =
            self.changed.wait_timeout_while(self.lock(), LONGEST_WAIT, |it| it.version <= known);
        let state = waited.unwrap_or_else(PoisonError::into_inner).0;
        let newer = state.sections.iter().filter(|(_, section)| section.0 > known);
        let mut news =
            Map::from_iter(newer.map(|(&name, section)| (name.into(), section.1.clone())));
        news.insert("version".into(), state.version.into());
        (state.version, news.into())
    }

    pub fn note_delivery(&self, version: u64) {
        let mut state = self.lock();
        state.delivered = state.delivered.max(version);
        self.changed.notify_all();
    }

    /// Gives a page that may be open the time to hear how the run has ended.
    pub fn linger(&self) {
        let is_unheard = |it: &mut State| (1..it.version).contains(&it.delivered);
        drop(self.changed.wait_timeout_while(self.lock(), LAST_WORD, is_unheard));
    }
}
