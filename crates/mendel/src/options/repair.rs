//! The options of `mendel repair`.

use std::path::PathBuf;

use super::Options;
use crate::arguments::{RepairFlags, Scope};

pub struct RepairOptions {
    /// Without Z3, which is looked for once the cache is open.
    pub job: mendel_repair::Options,
    pub apply: Option<Scope>,
    /// Absolute.
    pub patch: Option<PathBuf>,
    pub accept: Vec<String>,
}

impl Options {
    pub fn for_repair(&self, flags: RepairFlags) -> RepairOptions {
        let (config, defaults) = (&self.config, mendel_repair::Options::default());
        let literals = flags.literal.into_iter().map(|at| at.seen_from(&self.origins.flags));
        RepairOptions {
            job: mendel_repair::Options {
                tests: flags.tests,
                literals: literals.collect(),
                budget: flags.budget.or(config.budget).unwrap_or(defaults.budget),
                test_time_limit: (flags.test_timeout.or(config.test_timeout))
                    .unwrap_or(defaults.test_time_limit),
                table: self.table.clone(),
                z3: None,
            },
            apply: flags.apply.or(config.apply),
            patch: self.origins.path(flags.patch, config.patch.as_ref()),
            accept: flags.accept,
        }
    }
}
