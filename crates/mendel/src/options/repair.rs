//! The options of `mendel repair`.

use std::path::PathBuf;

use super::Options;
use crate::arguments::Scope;
use crate::flags::{DeliveryFlags, RepairFlags};

pub struct DeliveryOptions {
    pub apply: Option<Scope>,
    /// Absolute.
    pub patch: Option<PathBuf>,
    pub accept: Vec<String>,
}

impl Options {
    /// Without Z3, which is looked for once the cache is open.
    pub fn for_repair(&self, flags: RepairFlags) -> mendel_repair::Options {
        let (config, defaults) = (&self.config, mendel_repair::Options::default());
        let literals = flags.literal.into_iter().map(|at| at.seen_from(&self.origins.flags));
        mendel_repair::Options {
            tests: flags.tests,
            literals: literals.collect(),
            budget: flags.budget.or(config.budget).unwrap_or(defaults.budget),
            test_time_limit: (flags.test_timeout.or(config.test_timeout))
                .unwrap_or(defaults.test_time_limit),
            table: self.table.clone(),
            z3: None,
            all_tests: flags.all_tests || config.all_tests,
            faults: flags.faults || config.faults,
            shows_behaviour: !(flags.no_behaviour || config.no_behaviour),
            shard: flags.shard.unwrap_or_default(),
        }
    }

    pub fn for_delivery(&self, flags: DeliveryFlags) -> DeliveryOptions {
        DeliveryOptions {
            apply: flags.apply.or(self.config.apply),
            patch: self.origins.path(flags.patch, self.config.patch.as_ref()),
            accept: flags.accept,
        }
    }
}
