//! A candidate's changes to one test, followed by the maintainers' changes to it.
//! Only the members that the test uses are shown, since a release edits much else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use mendel_java::patch::FileUpdate;
use similar::TextDiff;

use crate::bench::repair::observe::Members;

pub fn changes(
    old: &Members,
    ours: &Members,
    theirs: &Members,
    our_resources: &[&FileUpdate],
    their_resources: &BTreeMap<PathBuf, Vec<u8>>,
) -> String {
    let (mut by_us, mut by_them) = (of_members(old, ours), of_members(old, theirs));
    for update in our_resources {
        let name = update.path.to_string_lossy();
        let their_bytes = their_resources.get(&update.path).map_or(&[][..], Vec::as_slice);
        by_us += &diff(&name, &update.before_text, &update.after_text);
        by_them += &diff(&name, &update.before_text, &String::from_utf8_lossy(their_bytes));
    }
    format!("  Mendel:\n{by_us}  The maintainers:\n{by_them}")
}

fn of_members(old: &Members, new: &Members) -> String {
    let text = |members: &Members, name: &str| members.get(name).map(|m| m.text.replace('\r', ""));
    let of_member = |name: &String| {
        let [before, after] = [old, new].map(|side| text(side, name.as_str()).unwrap_or_default());
        diff(name, &before, &after)
    };
    BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().map(of_member).collect()
}

fn diff(name: &str, before: &str, after: &str) -> String {
    let hunks = TextDiff::from_lines(before, after).unified_diff().to_string();
    let heading = (!hunks.is_empty()).then_some(name);
    heading.into_iter().chain(hunks.lines()).map(|line| format!("    {line}\n")).collect()
}
