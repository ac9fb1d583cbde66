//! Runs that log what a test passes to main code, up to the point where it fails.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use mendel_bytecode::{Site, SiteKind};
use mendel_java::names::simple_name;
use mendel_java::recording::{Event, Watch};
use mendel_jvm::{Selector, TestResult, Verdict};

use super::run::Subject;
use super::version::Version;
use crate::error::Result;

impl Version<'_> {
    /// Runs one test alone, logging the calls that its classes make into main code.
    /// In the log, each event's site is replaced by the name of the method or class that was called.
    pub fn run_logged(&self, subject: &Subject) -> Result<Vec<TestResult>> {
        let lab = self.lab;
        let files = self.file_of(&subject.id.class).map(|file| lab.needed_by(file));
        let sites = self.logged_sites(files.iter().flatten());
        let logged_sites = sites.keys().map(|id| id.to_string()).collect();
        let mut results = self.run_probed(subject, Watch { logged_sites, ..Watch::default() })?;
        for result in &mut results {
            let log = std::mem::take(&mut result.recording.log).into_iter();
            let mut log: Vec<(&Site, Event)> =
                log.filter_map(|event| Some((*sites.get(&event.site)?, event))).collect();
            log.truncate(failure_in(&log, result).unwrap_or(log.len()));
            result.recording.log = log.into_iter().filter_map(|call| self.named(call)).collect();
        }
        Ok(results)
    }

    /// Runs several tests in the warm JVM, with the lines of main code traced, and with the calls
    /// logged that `files` make into main code and to assertions.
    pub fn run_observed(
        &self,
        tests: &[Selector],
        files: &BTreeSet<&PathBuf>,
        limit: Duration,
    ) -> Result<Vec<TestResult>> {
        let logged_sites = self.logged_sites(files.iter().copied()).into_keys().cloned().collect();
        let mut folders = vec![self.probed_folder()?];
        folders.extend(self.layers().map(|layer| layer.folder.clone()));
        folders.extend(self.lab.probed_main.get().cloned());
        self.execute(folders, tests, false, limit, Watch { logged_sites, ..Watch::default() })
    }

    fn logged_sites<'f>(
        &self,
        files: impl Iterator<Item = &'f PathBuf>,
    ) -> BTreeMap<&String, &Site> {
        let lab = self.lab;
        let is_logged = |site: &&Site| match &site.kind {
            SiteKind::Call(callee) if lab.is_main(&callee.owner) => true,
            // An assertion is logged only to mark where the test failed.
            SiteKind::Call(callee) => lab.table().is_assertion_class(&callee.owner),
            _ => false,
        };
        let sites = files.flat_map(|file| self.sites(file)).filter(is_logged);
        sites.map(|site| (&site.id, site)).collect()
    }

    fn named(&self, (site, event): (&Site, Event)) -> Option<Event> {
        let SiteKind::Call(callee) = &site.kind else { return None };
        let name = if callee.name == "<init>" { simple_name(&callee.owner) } else { &callee.name };
        self.lab.is_main(&callee.owner).then(|| Event { site: name.into(), ..event })
    }
}

/// How many calls were made until the test failed. The rest tidied up, as a `finally` block does,
/// and do not line up with the calls of a run that gets further.
fn failure_in(log: &[(&Site, Event)], result: &TestResult) -> Option<usize> {
    let Verdict::Failed(thrown) = &result.verdict else { return None };
    let is_on_stack = |site: &Site| {
        thrown.stack.iter().any(|frame| frame.class == site.class && frame.line == site.line)
    };
    let end = log.iter().rposition(|(site, _)| is_on_stack(site))? + 1;
    // An assertion that is given code runs it after its own call has been logged.
    let ran_code = log.get(end).is_some_and(|(site, _)| site.method.starts_with("lambda$"));
    (!ran_code && !result.recording.log_cut).then_some(end)
}
