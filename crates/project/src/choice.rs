//! Which of a build's tests the user wants: by module, by tag, and with or without integration tests.

use std::path::Path;

use crate::error::{ProjectError, Result};
use crate::model::{Module, TestRun};

#[derive(Clone, Debug, Default)]
pub struct TestChoice {
    /// Names, or folders from the root. All modules if there are none.
    pub modules: Vec<String>,
    /// These take the place of the tags that the build includes.
    pub tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    pub integration_tests: bool,
}

impl TestChoice {
    pub(crate) fn check(&self, modules: &[Module], root: &Path) -> Result<()> {
        let is_unknown = |name: &&String| !modules.iter().any(|module| names(name, module, root));
        self.modules.iter().find(is_unknown).map_or(Ok(()), |name| {
            let known = Vec::from_iter(modules.iter().map(|module| module.name.as_str()));
            Err(ProjectError::NoSuchModule { name: name.clone(), known: known.join(", ") })
        })
    }

    pub(crate) fn apply(&self, module: &mut Module, root: &Path) {
        let is_named = self.modules.iter().any(|name| names(name, module, root));
        let run = &mut module.test_run;
        run.is_left_out = !is_named && !self.modules.is_empty();
        run.skipped |= run.is_left_out;
        self.choose_tags(run);
        run.integration.take_if(|_| !self.integration_tests);
        run.jvm_args.extend(run.integration.iter().flat_map(|it| it.properties.clone()));
    }

    fn choose_tags(&self, run: &mut TestRun) {
        if !self.tags.is_empty() {
            run.groups.clone_from(&self.tags);
            run.excluded_groups.retain(|tag| !self.tags.contains(tag));
        }
        run.excluded_groups.extend_from_slice(&self.excluded_tags);
    }
}

/// Maven's `:artifact` and Gradle's `:libs:core` are understood too.
fn names(name: &str, module: &Module, root: &Path) -> bool {
    let bare = name.trim_start_matches(':');
    module.name.trim_start_matches(':') == bare || module.dir == root.join(bare.replace(':', "/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_that_is_asked_for_is_no_longer_excluded() {
        let texts = |all: &[&str]| Vec::from_iter(all.iter().map(|it| it.to_string()));
        let (groups, excluded_groups) = (texts(&["fast"]), texts(&["slow", "net"]));
        let mut run = TestRun { groups, excluded_groups, ..TestRun::default() };
        let (tags, excluded_tags) = (texts(&["slow"]), texts(&["ui"]));
        TestChoice { tags, excluded_tags, ..TestChoice::default() }.choose_tags(&mut run);
        assert_eq!((run.groups, run.excluded_groups), (texts(&["slow"]), texts(&["net", "ui"])));
    }
}
