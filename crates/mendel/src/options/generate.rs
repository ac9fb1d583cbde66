//! The options of `mendel generate` and `mendel explain`.

use std::path::PathBuf;

use mendel_generate::Explaining;

use super::Options;
use crate::flags::{ExplainFlags, GenerateFlags, SearchFlags};

impl Options {
    /// Without Z3, which is looked for once the cache is open.
    pub fn for_generate(&self, flags: GenerateFlags) -> mendel_generate::Options {
        let (config, defaults) = (&self.config, mendel_generate::Options::default());
        mendel_generate::Options {
            targets: flags.targets,
            budget: flags.budget.or(config.budget).unwrap_or(defaults.budget),
            seed: flags.search.seed.or(config.seed).unwrap_or(defaults.seed),
            out: self.origins.path(flags.search.out, config.out.as_ref()),
            ignores_existing: flags.search.ignore_existing || config.ignore_existing,
            jobs: self.jobs,
            z3: None,
            explaining: None,
            shard: flags.shard.unwrap_or_default(),
            table: self.table.clone(),
            help: config.help(&self.origins.config),
        }
    }

    /// Also returns the path of the page. The keys `out` and `html` of the file are for other commands.
    pub fn for_explain(&self, flags: ExplainFlags) -> (mendel_generate::Options, Option<PathBuf>) {
        let ExplainFlags { targets, budget, seed, out, html, ignore_existing, only_existing } =
            flags;
        let explaining = Explaining { searches: !only_existing, writes_tests: out.is_some() };
        let search = SearchFlags { seed, out, ignore_existing };
        let mut own = self.for_generate(GenerateFlags { targets, budget, search, shard: None });
        own.out.take_if(|_| !explaining.writes_tests);
        own.ignores_existing &= !only_existing;
        own.explaining = Some(explaining);
        (own, self.origins.path(html, None))
    }
}
