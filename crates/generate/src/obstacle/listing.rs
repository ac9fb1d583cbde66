//! What a view of the source needs: the text, and each line's coverage.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::codebase::Codebase;
use super::model::{Line, Obstacle};
use super::routes::{DeadEnd, Reach, Routes};

pub(super) fn lines(code: &Codebase, routes: &Routes, reach: Reach) -> BTreeMap<u32, Line> {
    let mut never_run = BTreeMap::new();
    for (method, body) in routes.bodies.iter().enumerate() {
        let numbered =
            body.info.instructions.iter().enumerate().filter_map(|(at, it)| Some((at, it.line?)));
        let mut starts = Vec::from_iter(numbered);
        starts.dedup_by_key(|it| it.1);
        for (position, line) in starts {
            // Nothing records whether an initialiser or a method without goals has run.
            let is_never_run = match routes.before(method, position, reach) {
                Some(DeadEnd::Decision(_)) => true,
                Some(DeadEnd::Uncalled(it)) => !routes.bodies[it].goals.is_empty(),
                _ => false,
            };
            *never_run.entry(line).or_insert(true) &= is_never_run;
        }
    }
    let unrun = Line { is_never_run: true, ..Line::default() };
    let mut lines =
        BTreeMap::from_iter(never_run.into_iter().filter(|it| it.1).map(|it| (it.0, unrun)));
    for (index, goal) in code.subject.goals.iter().enumerate() {
        if let (Some(line), Some(_)) = (goal.line, goal.edge) {
            let branches = &mut lines.entry(line).or_default().branches;
            branches.total += 1;
            branches.covered += usize::from(reach.is_covered[index]);
            branches.covered_before += usize::from(code.subject.covered_by[index].is_some());
        }
    }
    lines
}

/// A file that cannot be read is left out.
pub(super) fn sources(code: &Codebase, obstacles: &[Obstacle]) -> BTreeMap<PathBuf, Arc<str>> {
    let site = code.site;
    let linked = obstacles.iter().flat_map(|it| &it.chain).filter_map(|it| it.place.file.clone());
    let files = BTreeSet::from_iter(linked.chain(site.side.main_file(&code.subject.name)));
    let read = |file: PathBuf| {
        let text = site.side.text(&file, &site.module.encoding)?;
        Some((file, text.shared_text()))
    };
    files.into_iter().filter_map(read).collect()
}
