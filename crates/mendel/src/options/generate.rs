//! The options of `mendel generate`.

use super::Options;
use crate::arguments::GenerateFlags;

impl Options {
    /// Without Z3, which is looked for once the cache is open.
    pub fn for_generate(&self, flags: GenerateFlags) -> mendel_generate::Options {
        let (config, defaults) = (&self.config, mendel_generate::Options::default());
        mendel_generate::Options {
            targets: flags.targets,
            budget: flags.budget.or(config.budget).unwrap_or(defaults.budget),
            seed: flags.seed.or(config.seed).unwrap_or(defaults.seed),
            out: self.origins.path(flags.out, config.out.as_ref()),
            ignores_existing: flags.ignore_existing || config.ignore_existing,
            jobs: self.jobs,
            z3: None,
            table: self.table.clone(),
            help: config.help(&self.origins.config),
        }
    }
}
