//! The dynamic call graph over both sides.

use std::collections::{BTreeMap, BTreeSet};

use crate::code::RoutineId;
use crate::observe::Survey;

#[derive(Default)]
pub struct Graph(BTreeMap<RoutineId, Around>);

/// Callers, callees, and what was called just before and just after.
pub type Around = [BTreeSet<RoutineId>; 4];

impl Graph {
    pub fn of(survey: &Survey) -> Self {
        let mut graph = Self::default();
        for &(caller, previous, callee) in survey.all().flat_map(|observation| &observation.edges) {
            graph.link(callee, 0, caller);
            graph.link(caller, 1, callee);
            if let Some(previous) = previous {
                graph.link(callee, 2, previous);
                graph.link(previous, 3, callee);
            }
        }
        graph
    }

    pub fn around(&self, id: RoutineId) -> &Around {
        static NONE: Around = [const { BTreeSet::new() }; 4];
        self.0.get(&id).unwrap_or(&NONE)
    }

    pub fn callers(&self, id: RoutineId) -> impl Iterator<Item = RoutineId> {
        self.around(id)[0].iter().copied()
    }

    fn link(&mut self, from: RoutineId, kind: usize, to: RoutineId) {
        if from != to {
            self.0.entry(from).or_default()[kind].insert(to);
        }
    }
}
