//! Finds the tests of a module whose text may say less than it did, and reads both of their versions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mendel_java::lexer;
use mendel_java::patch::Patch;
use mendel_suite::{TestCompiler, Texts, patched};

use super::check::Test;
use super::reader::read;
use super::spelling::Declarations;
use crate::builds::Builds;
use crate::error::Result;
use crate::job::Job;
use crate::sides::{Both, Rev};

/// Of the files that only use an edited helper.
const MOST_USERS: usize = 12;

/// None if the edits only add whole members.
pub fn edited_tests(job: &Job, builds: &Builds, modules: Both<usize>) -> Result<Both<Vec<Test>>> {
    let texts =
        Both::from_fn(|rev| patched(&builds.tests[rev][modules[rev]].sources, &Patch::default()));
    let differs = |path: &&PathBuf| {
        let Both { old, new } = texts.map(|it| it.get(*path));
        old != new && old.map(|it| lexer::code(it)) != new.map(|it| lexer::code(it))
    };
    let mut edited = BTreeSet::from_iter(texts.iter().flat_map(Texts::keys).filter(differs));
    let loses = |path: &&PathBuf| {
        texts
            .old
            .get(*path)
            .is_some_and(|old| texts.new.get(*path).is_none_or(|new| !only_adds_members(old, new)))
    };
    let reduced =
        BTreeSet::from_iter(edited.iter().copied().filter(loses).filter_map(|it| stem(it)));
    if reduced.is_empty() {
        return Ok(Both::default());
    }
    let users =
        texts.old.iter().filter(|(_, text)| lexer::words(text).any(|word| reduced.contains(word)));
    let users = Vec::from_iter(
        users.map(|(path, _)| path).filter(|it| !edited.contains(it)).take(MOST_USERS),
    );
    edited.extend(users);
    let read_side = |rev: Rev| {
        let named = texts.iter().flat_map(|all| edited.iter().filter_map(|it| all.get(*it)));
        let named = BTreeSet::from_iter(named.flat_map(|text| lexer::words(text)));
        let mut own = texts[rev].clone();
        own.retain(|path, _| {
            edited.contains(path) || stem(path).is_some_and(|it| named.contains(it))
        });
        let (side, module) = (&builds.sides[rev], builds.module(rev, modules[rev]));
        let compiler = TestCompiler { workers: job.workers, side, module };
        let units = compiler.parse(&own, &[&module.test_output])?;
        let declarations = Declarations::of(units.values());
        let members =
            units.values().filter(|it| edited.contains(&it.path)).flat_map(|it| it.nodes());
        let members = members.filter(|it| it.role() == "members");
        Ok(members.filter_map(|it| read(it, &job.options.table, &declarations)).collect())
    };
    Both::from_fn(read_side).transpose()
}

fn stem(path: &Path) -> Option<&str> {
    path.file_stem()?.to_str()
}

fn only_adds_members(old: &str, new: &str) -> bool {
    let known = members(new);
    members(old).is_subset(&known)
}

/// The tokens of each class's head and of each of its members, without the imports.
fn members(text: &str) -> BTreeSet<Vec<&str>> {
    let (mut all, mut current, mut depth) = (BTreeSet::new(), Vec::new(), 0);
    for token in lexer::code(text) {
        current.push(token);
        depth += i32::from(matches!(token, "{" | "(")) - i32::from(matches!(token, "}" | ")"));
        if depth <= 1 && (matches!(token, ";" | "}") || token == "{" && depth == 1) {
            let member = std::mem::take(&mut current);
            all.extend((member[0] != "import").then_some(member));
        }
    }
    all
}
