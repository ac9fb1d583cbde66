//! The class path of one side's tests on either source.

use std::path::{Path, PathBuf};

use super::crossing::libraries;
use super::prepare::{Lab, Setup};
use crate::sides::{Both, Rev};

/// The runner's own loader has to hold these, whichever source it is given.
const FRAMEWORKS: [&str; 5] = ["junit", "testng", "opentest4j", "hamcrest", "apiguardian"];

impl Lab<'_> {
    /// Main code and its libraries come from the source's side, the rest from that of the tests.
    pub(super) fn classpath(&self, modules: Both<usize>, setup: Setup) -> Vec<PathBuf> {
        let Setup { source, tests } = setup;
        let of_source = &self.builds.module(source, modules[source]).test_run.classpath;
        if source == tests {
            return of_source.clone();
        }
        let test_folders = |position: usize| {
            let crossed =
                self.crossed[tests][position].iter().map(|it| it.folder.path().to_owned());
            crossed.chain([self.builds.module(tests, position).test_output.clone()])
        };
        let mut entries = Vec::from_iter(test_folders(modules[tests]));
        for entry in of_source {
            match self.builds.sides[source]
                .build
                .modules
                .iter()
                .position(|it| it.test_output == *entry)
            {
                Some(position) => entries.extend(
                    self.builds.counterpart(source, position).into_iter().flat_map(test_folders),
                ),
                None if is_framework(entry) => {}
                None => entries.push(entry.clone()),
            }
        }
        entries.extend(libraries(self.builds, tests, modules[tests]).cloned());
        let mut seen = std::collections::HashSet::new();
        entries.retain(|entry| seen.insert(entry.clone()));
        entries
    }

    /// The part of [`Self::classpath`] that one JVM loads anew for each source.
    pub(super) fn reloaded(&self, modules: Both<usize>, setup: Setup) -> Vec<PathBuf> {
        let is_common = |entry: &PathBuf| {
            Rev::BOTH
                .into_iter()
                .all(|rev| libraries(self.builds, rev, modules[rev]).any(|it| it == entry))
        };
        let is_library = |entry: &PathBuf| {
            libraries(self.builds, setup.tests, modules[setup.tests]).any(|it| it == entry)
        };
        let mut entries = self.classpath(modules, setup);
        entries.retain(|entry| !(is_common(entry) || (is_framework(entry) && is_library(entry))));
        entries
    }
}

fn is_framework(entry: &Path) -> bool {
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".jar") && FRAMEWORKS.iter().any(|it| name.starts_with(it))
}
