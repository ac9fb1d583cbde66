//! The options of `mendel assist`.

use std::time::Duration;

use super::Options;
use crate::flags::{AssistFlags, GenerateFlags};

const STALL: Duration = Duration::from_secs(5);

impl Options {
    /// Also returns the port, which is 0 for any, and the stall.
    pub fn for_assist(&self, flags: AssistFlags) -> (mendel_generate::Options, u16, Duration) {
        let AssistFlags { class, port, stall, search } = flags;
        let own = GenerateFlags { targets: vec![class], search, ..GenerateFlags::default() };
        let port = port.or(self.config.port).unwrap_or(0);
        (self.for_generate(own), port, stall.or(self.config.stall).unwrap_or(STALL))
    }
}
