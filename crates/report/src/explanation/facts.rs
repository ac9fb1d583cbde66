//! What the renderings of obstacles say alike.

use std::collections::BTreeSet;
use std::path::Path;

use mendel_generate::obstacle::{Link, Obstacle, ObstacleKind, Place};
use mendel_generate::result::Generated;
use mendel_project::slashed;

use crate::generation::facts::coverage;
use crate::paths::Paths;
use crate::wording::{count, list};

pub struct Explanations<'a> {
    pub classes: &'a [Generated],
    pub paths: &'a Paths,
    /// From the top of the repository to the project's root.
    pub path_in_repository: &'a Path,
}

impl Explanations<'_> {
    pub(super) fn obstacles(&self) -> impl Iterator<Item = (&Generated, &Obstacle)> {
        self.classes
            .iter()
            .flat_map(|class| class.explanation.obstacles.iter().map(move |it| (class, it)))
    }

    pub(super) fn summary(&self) -> Vec<String> {
        let blocked = self.obstacles().map(|it| it.1.branches.len()).sum();
        let of_kind = |kind: ObstacleKind| {
            let number = self.obstacles().filter(|it| it.1.kind == kind).count();
            (number > 0).then(|| format!("{number} {}", kind.name()))
        };
        let kinds = Vec::from_iter(ObstacleKind::ALL.into_iter().filter_map(of_kind)).join(", ");
        let mut lines = vec![match self.obstacles().count() {
            0 => "Nothing is in the way.".to_owned(),
            number => {
                format!("{} before {}: {kinds}.", count(number, "obstacle"), branches(blocked))
            }
        }];
        let unwritten = self.classes.iter().filter(|it| it.file.is_none());
        if let found @ 1.. =
            unwritten.map(|it| it.branches.covered - it.branches.covered_before).sum()
        {
            lines.push(format!(
                "The search reached {} that no test covers yet; --out DIR writes its tests.",
                branches(found)
            ));
        }
        if blocked > 0 && self.classes.iter().any(|it| it.was_cut_short) {
            lines.push("The search was cut short, so a larger --budget may leave fewer.".into());
        }
        lines
    }
}

pub(super) fn branches(number: usize) -> String {
    if number == 1 { "1 branch".into() } else { format!("{number} branches") }
}

pub(super) fn covered(class: &Generated) -> String {
    coverage(class.branches.covered_before, class.branches.covered, class.branches.total)
}

/// `3 branches, on lines 7 and 9`.
pub(super) fn behind(obstacle: &Obstacle, most: usize) -> String {
    let lines = BTreeSet::from_iter(obstacle.branches.iter().filter_map(|it| it.line));
    let lines = Vec::from_iter(lines.iter().map(u32::to_string));
    let number = branches(obstacle.branches.len());
    match lines.len() {
        0 => number,
        1 => format!("{number}, on line {}", lines[0]),
        _ => format!("{number}, on lines {}", list(&lines, most)),
    }
}

/// Where the tests turn away.
pub(super) fn spot(obstacle: &Obstacle) -> Option<&Place> {
    obstacle.chain.last().map(|link| &link.place)
}

/// `file` spells a path. A class without one stands for itself.
pub(super) fn place(place: &Place, file: impl Fn(&Path) -> String) -> String {
    let name = place.file.as_deref().map_or(place.class.clone(), file);
    place.line.map_or(name.clone(), |line| format!("{name}:{line}"))
}

pub(super) fn portable_place(at: &Place) -> String {
    place(at, slashed)
}

/// The links of a chain, with those that follow each other on one line together.
pub(super) fn steps(obstacle: &Obstacle) -> impl Iterator<Item = &[Link]> {
    obstacle.chain.chunk_by(|a, b| {
        (&a.place.file, a.place.line) == (&b.place.file, b.place.line)
            && (a.place.file.is_some() || a.place == b.place)
    })
}

pub(super) fn source_line<'a>(class: &'a Generated, place: &Place) -> Option<&'a str> {
    let text = class.explanation.sources.get(place.file.as_ref()?)?;
    Some(text.lines().nth((place.line? as usize).checked_sub(1)?)?.trim())
}

pub(super) fn language(file: &Path) -> &str {
    file.extension().and_then(|it| it.to_str()).unwrap_or_default()
}

pub(super) fn meaning(kind: ObstacleKind) -> &'static str {
    match kind {
        ObstacleKind::ExternalCall => {
            "A call that the search cannot steer decides the branch, or throws before it."
        }
        ObstacleKind::ObjectCreation => {
            "The branch needs an object, or a state of one, that the search cannot build."
        }
        ObstacleKind::LoopBound => {
            "The branch lies behind more turns of a loop than a test may take."
        }
        ObstacleKind::Solver => "The branch needs values for which a constraint holds.",
        ObstacleKind::Infeasible => "Every path to the branch is contradictory.",
        ObstacleKind::Unknown => "No cause was found.",
    }
}
