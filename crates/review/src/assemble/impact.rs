//! The methods that a change concerns, and why.

use std::collections::{BTreeMap, BTreeSet};

use mendel_java::names::{outermost, simple_name};

use super::graph::Graph;
use super::invariants::Viewer;
use crate::code::RoutineId;
use crate::compare::Comparison;
use crate::lab::Lab;
use crate::observe::Survey;
use crate::result::{Edit, PointDiff, View};
use crate::sides::Rev;
use crate::test_key::Suite;

pub struct Impact<'a> {
    pub lab: &'a Lab<'a>,
    pub survey: &'a Survey,
    pub comparison: &'a Comparison,
    pub graph: Graph,
    /// Added methods that do something new, unlike a helper that a refactoring has pulled out.
    pub novel: BTreeSet<RoutineId>,
    pub invariants: BTreeMap<RoutineId, BTreeMap<View, Vec<PointDiff>>>,
    /// The names of the tests in changed files that run changed main code.
    tests_of_change: BTreeSet<&'a str>,
}

impl<'a> Impact<'a> {
    pub fn new(lab: &'a Lab<'a>, survey: &'a Survey, comparison: &'a Comparison) -> Self {
        let (catalog, graph) = (lab.catalog, Graph::of(survey));
        let added = catalog.added_anew();
        let mut novel = BTreeSet::new();
        loop {
            let is_new_use = |caller: RoutineId| {
                catalog.get(caller).is_test
                    || comparison.has_changed(caller)
                    || novel.contains(&caller)
            };
            let more = Vec::from_iter(
                added
                    .iter()
                    .copied()
                    .filter(|id| !novel.contains(id) && graph.callers(*id).any(is_new_use)),
            );
            if more.is_empty() {
                break;
            }
            novel.extend(more);
        }
        let invariants = Viewer { lab, survey, comparison, novel: &novel }.all();
        let variants =
            Rev::BOTH.into_iter().flat_map(|rev| &survey.of(Suite::Variants(rev))[rev].tests);
        let tests_of_change = variants
            .filter(|(_, seen)| seen.enters_change)
            .map(|(test, _)| test.id.method.as_str())
            .collect();
        Self { lab, survey, comparison, graph, novel, invariants, tests_of_change }
    }

    /// Whether its own code does something new, or its own tests were changed.
    pub fn is_in_focus(&self, id: RoutineId) -> bool {
        let catalog = self.lab.catalog;
        let is_edited = catalog.get(id).edit == Edit::Modified;
        let subject = simple_name(outermost(&catalog.latest(id).1.info.name));
        let is_its_changed_test = |caller: RoutineId| {
            // A test also calls other classes, only to set the scene.
            let is_about_it = || {
                let (_, class, test) = catalog.latest(caller);
                let is_likely =
                    self.invariants.contains_key(&id) || class.info.name.contains(subject);
                is_edited || (is_likely && !self.tests_of_change.contains(test.name.as_str()))
            };
            catalog.get(caller).is_test && catalog.get(caller).edit != Edit::None && is_about_it()
        };
        (is_edited && self.comparison.has_changed(id))
            || self.novel.contains(&id)
            || self.graph.callers(id).any(is_its_changed_test)
    }
}
