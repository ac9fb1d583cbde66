//! The methods that a change concerns, and why.

use std::collections::{BTreeMap, BTreeSet};

use mendel_java::value_ops::simple_name;

use super::graph::Graph;
use super::invariants::Viewer;
use crate::code::RoutineId;
use crate::compare::Comparison;
use crate::lab::Lab;
use crate::observe::Survey;
use crate::result::{Edit, PointDiff, View};

pub struct Impact<'a> {
    pub lab: &'a Lab<'a>,
    pub survey: &'a Survey,
    pub comparison: &'a Comparison,
    pub graph: Graph,
    /// Added methods that do something new, unlike a helper that a refactoring has pulled out.
    pub novel: BTreeSet<RoutineId>,
    pub invariants: BTreeMap<RoutineId, BTreeMap<View, Vec<PointDiff>>>,
}

impl<'a> Impact<'a> {
    pub fn new(lab: &'a Lab<'a>, survey: &'a Survey, comparison: &'a Comparison) -> Self {
        let (catalog, graph) = (lab.catalog, Graph::of(survey));
        let added = Vec::from_iter(
            catalog.main_methods().filter(|&id| catalog.get(id).edit == Edit::Added),
        );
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
        Self { lab, survey, comparison, graph, novel, invariants }
    }

    /// Whether its own code does something new, or its own tests were changed.
    pub fn is_in_focus(&self, id: RoutineId) -> bool {
        let catalog = self.lab.catalog;
        let is_edited = catalog.get(id).edit != Edit::None;
        let subject =
            simple_name(catalog.latest(id).1.info.name.split('$').next().unwrap_or_default());
        let is_its_changed_test = |caller: RoutineId| {
            // A test also calls other classes, only to set the scene.
            let is_about_it = || {
                is_edited
                    || self.invariants.contains_key(&id)
                    || catalog.latest(caller).1.info.name.contains(subject)
            };
            catalog.get(caller).is_test && catalog.get(caller).edit != Edit::None && is_about_it()
        };
        (is_edited && self.comparison.has_changed(id))
            || self.novel.contains(&id)
            || self.graph.callers(id).any(is_its_changed_test)
    }
}
