//! Finds the methods whose graphs hold all that stands in a test's way, and puts their repairs
//! on trial beside the fixes that have held up.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use mendel_java::syntax::Node;

use super::invalid::Invalid;
use super::kin::Kin;
use super::model::Graph;
use super::search::wirings;
use super::wiring::Wiring;
use crate::calls::change::Change;
use crate::calls::fix::{Fix, Footing, How};
use crate::calls::obstacles::Obstacle;
use crate::calls::sites::Draft;
use crate::calls::solve::Solution;
use crate::calls::trial::{Choices, Court, Task};
use crate::error::Result;

const MOST_OPTIONS: usize = 6;
/// Turns the search's costs into those of fixes, where 1 is a guess.
const COST_SCALE: f64 = 0.15;

/// A method with invalid operations, and the tests that need it repaired.
struct Region<'a> {
    graphs: Vec<Graph<'a>>,
    users: Vec<usize>,
}

impl<'a> Court<'a> {
    /// Adds a task for each method that the search repairs. The tests that then pass need these
    /// in the place of the unsolved ones, and lose their obstacle.
    pub fn rewire(
        &mut self,
        solution: &mut Solution,
        obstacles: &mut [Option<Obstacle>],
        budget: Duration,
    ) -> Result<()> {
        let settled: Choices = (0..self.tasks.len())
            .filter_map(|task| Some((task, self.verdict(solution, task)?.options[0].0)))
            .collect();
        let (first, kin) = (self.tasks.len(), Kin::new(&self.world.diff));
        let regions = self.regions(&self.invalid(&settled));
        let tasks = Vec::from_iter(regions.iter().map(|it| self.task_for(it, &kin)));
        // A test that needs a method without a repair can bear out no other.
        let hopeless = tasks.iter().filter(|it| it.options.is_empty());
        let hopeless = BTreeSet::from_iter(hopeless.flat_map(|it| it.judges.clone()));
        for mut task in tasks {
            task.judges.retain(|it| !hopeless.contains(it));
            self.tasks.extend((!task.judges.is_empty()).then_some(task));
        }
        let trials = self.solve(first, settled.clone(), budget)?;
        solution.choices.extend(trials.choices.range(first..));
        solution.records.extend(trials.records);
        solution.cut_short |= trials.cut_short;

        for (witness, obstacle) in obstacles.iter_mut().enumerate() {
            let is_needed = |task: &usize| self.tasks[*task].judges.contains(&witness);
            let needed = Vec::from_iter((first..self.tasks.len()).filter(is_needed));
            let serves = |task: &usize| {
                let showing = solution.records[task].showings.get(&solution.choices[task]);
                showing.is_some_and(|it| it.passing.contains(&witness))
                    && self.verdict(solution, *task).is_some()
            };
            if !needed.is_empty() && needed.iter().all(serves) {
                let tasks = &mut self.witnesses[witness].tasks;
                tasks.retain(|it| settled.contains_key(it));
                tasks.extend(needed);
                *obstacle = None;
            }
        }
        Ok(())
    }

    fn invalid(&self, settled: &Choices) -> Invalid<'a> {
        let mut invalid =
            Invalid { world: self.world, sites: Vec::new(), classes: BTreeSet::new() };
        for (index, task) in self.tasks.iter().enumerate() {
            let how = settled.get(&index).map(|option| &task.options[*option].0.how);
            if let (Change::Class(class), None | Some(How::Class(None))) = (&task.change, how) {
                invalid.classes.insert(class.clone());
            }
            let sites = if how.is_some() { self.dead_ends(task) } else { task.sites.clone() };
            invalid.sites.extend(sites.into_iter().filter(|it| it.enclosing("IMPORT").is_none()));
        }
        invalid.add_affected_calls();
        invalid
    }

    fn regions(&self, invalid: &Invalid<'a>) -> Vec<Region<'a>> {
        let place = |member: Node<'a>| (&member.unit.path, member.span().start);
        let members = invalid.sites.iter().filter_map(|site| site.member());
        let members = BTreeMap::from_iter(members.map(|it| (place(it), it)));
        let graphs = members.into_values().map(|it| invalid.graphs(it)).filter(|it| !it.is_empty());
        let mut regions = Vec::from_iter(graphs.map(|graphs| Region { graphs, users: Vec::new() }));
        for (index, witness) in self.witnesses.iter().enumerate().filter(|it| it.1.old.is_some()) {
            let is_reached = |it: &&mut Region| witness.reach.includes(it.graphs[0].member);
            let reached = Vec::from_iter(regions.iter_mut().filter(is_reached));
            let mut sites = invalid.sites.iter().filter(|it| witness.reach.includes(**it));
            if sites.all(|site| reached.iter().any(|it| it.graphs[0].covers(*site))) {
                reached.into_iter().for_each(|it| it.users.push(index));
            }
        }
        regions.retain(|it| !it.users.is_empty());
        regions
    }

    fn task_for(&self, region: &Region<'a>, kin: &Kin<'a>) -> Task<'a> {
        let mut options = Vec::new();
        for graph in &region.graphs {
            for found in wirings(self.world, kin, graph, MOST_OPTIONS) {
                let evidence =
                    "it is the cheapest set of new calls that uses all that the test gave";
                let fix =
                    Fix::new(How::Rewire, Footing::Loose, summary(graph, &found.item), evidence);
                let draft = Draft::rewired(self.world, graph, &found.item);
                options.extend(draft.map(|it| (fix.costing(COST_SCALE * found.cost), it)));
            }
        }
        options.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        options.truncate(MOST_OPTIONS);
        let graph = &region.graphs[0];
        tracing::debug!(
            method = graph.member.name(),
            calls = graph.calls.len(),
            found = options.len(),
            "searched"
        );
        let calls = graph.calls.iter().filter(|it| graph.member.holds(it.node));
        Task {
            change: Change::Flow(graph.calls[graph.calls.len() - 1].operation.clone()),
            sites: calls.map(|it| it.node).collect(),
            options,
            judges: region.users.clone(),
        }
    }
}

fn summary(graph: &Graph, wiring: &Wiring) -> String {
    let list = |items: Vec<String>| {
        let firsts = items.iter().enumerate().filter(|(at, it)| !items[..*at].contains(it));
        Vec::from_iter(firsts.map(|(_, it)| it.as_str())).join(", ")
    };
    let old = graph.calls.iter().map(|it| it.operation.to_string());
    let new = wiring.all().map(ToString::to_string);
    format!("uses {} in the place of {}", list(new.collect()), list(old.collect()))
}
