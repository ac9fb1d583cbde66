//! The options of `mendel review`.

use std::path::PathBuf;

use mendel_review::result::Kind;

use super::Options;
use crate::flags::{GenerateFlags, ReviewFlags, ReviewOutputFlags, SearchFlags};

pub struct ReviewOutput {
    /// Absolute.
    pub html: Option<PathBuf>,
    pub sarif: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub fail_on: Vec<Kind>,
}

impl Options {
    pub fn for_review(&self, flags: &ReviewFlags) -> mendel_review::Options {
        let (config, defaults) = (&self.config, mendel_review::Options::default());
        let search = SearchFlags { seed: flags.seed, ..SearchFlags::default() };
        mendel_review::Options {
            jobs: self.jobs,
            everything: flags.everything || config.everything,
            test_time_limit: (flags.test_timeout.or(config.test_timeout))
                .unwrap_or(defaults.test_time_limit),
            suppressions: config.suppress.clone(),
            shard: flags.shard.unwrap_or_default(),
            only_test_edits: flags.only_test_edits,
            table: self.table.clone(),
            generating: flags.generate.then(|| mendel_generate::Options {
                budget: flags.budget.unwrap_or(mendel_review::SEARCH_BUDGET),
                ignores_existing: false,
                ..self.for_generate(GenerateFlags { search, ..GenerateFlags::default() })
            }),
            ..defaults
        }
    }

    pub fn for_review_output(&self, flags: ReviewOutputFlags) -> ReviewOutput {
        let config = &self.config;
        ReviewOutput {
            html: self.origins.path(flags.html, config.html.as_ref()),
            sarif: self.origins.path(flags.sarif, config.sarif.as_ref()),
            out: self.origins.path(flags.out, None),
            fail_on: if flags.fail_on.is_empty() { config.fail_on.clone() } else { flags.fail_on },
        }
    }
}
