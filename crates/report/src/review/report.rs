//! Everything that a review's report says: what was found, and between which revisions.

use std::path::Path;

use mendel_review::result::{Finding, Method, Review};

use crate::paths::Paths;

#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub review: &'a Review,
    /// The revision or folder that stood for the old side.
    pub base: &'a str,
    /// The revision that stood for the new side; `None` for the working tree.
    pub head: Option<&'a str>,
    pub paths: &'a Paths,
    /// The project's root relative to git's top level.
    pub path_in_repository: &'a Path,
}

/// A file from the project's root, and a line in it.
pub(super) type Spot<'a> = (&'a Path, u32);

impl<'a> Report<'a> {
    /// The findings, each with its method.
    pub(super) fn findings(&self) -> impl Iterator<Item = (&'a Finding, &'a Method)> {
        let Review { findings, methods, .. } = self.review;
        findings.iter().filter_map(|finding| Some((finding, methods.get(finding.method)?)))
    }

    pub(super) fn methods(&self, wanted: impl Fn(&Method) -> bool) -> Vec<&'a Method> {
        self.review.methods.iter().filter(|method| wanted(method)).collect()
    }
}

/// Where the method is declared, on the new side if it is there.
pub(super) fn declaration(method: &Method) -> Option<Spot<'_>> {
    method.place().map(|place| (place.file.as_path(), *place.lines.start()))
}

/// The finding's own line, or else its method's.
pub(super) fn spot_of<'a>(finding: &Finding, method: &'a Method) -> Option<Spot<'a>> {
    declaration(method).map(|(file, line)| (file, finding.line.unwrap_or(line)))
}
