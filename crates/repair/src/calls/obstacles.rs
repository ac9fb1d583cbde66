//! Why a test cannot be repaired: what it tests is gone, or no fix of some change held up.

use mendel_java::sequence::Term;
use mendel_java::syntax::Node;

use super::change::Change;
use super::fix::How;
use super::rules::is_abstracted;
use super::trial::{Court, Task, Witness};
use crate::result::Outcome;

/// A chain of locals that feed one another is followed this far.
const MOST_HOPS: usize = 4;

/// The outcome for a test, the reason, and the change that shows it.
pub struct Obstacle {
    pub outcome: Outcome,
    pub reason: String,
    pub task: usize,
}

impl<'a> Court<'a> {
    /// The sites of a change that nothing can take the place of, unless another fix drops them.
    pub fn dead_ends(&self, task: &Task<'a>) -> Vec<Node<'a>> {
        let is_stuck = |site: &&Node<'a>| match task.options.first().map(|(fix, _)| &fix.how) {
            None => true,
            Some(How::Class(None)) => site.enclosing("IMPORT").is_none(),
            Some(How::DropOverride) => !site.is("METHOD"),
            Some(_) => false,
        };
        task.sites
            .iter()
            .filter(is_stuck)
            .filter(|site| !self.may_be_dropped(**site, MOST_HOPS))
            .copied()
            .collect()
    }

    /// Whether the site only serves as an argument, or as the class, of a call that has a fix.
    fn may_be_dropped(&self, site: Node<'a>, hops: usize) -> bool {
        let is_rewritten = |call: Node| {
            self.tasks.iter().any(|it| {
                matches!(it.options.first(), Some((fix, _)) if matches!(fix.how, How::Call(_)))
                    && it.sites.contains(&call)
            })
        };
        let is_class_of =
            |call: Node| call.receiver() == Some(site) || call.child("expression") == Some(site);
        if site.ancestors().any(|it| {
            (it.role() == "arguments" && it.parent().is_some_and(is_rewritten))
                || (is_class_of(it) && is_rewritten(it))
        }) {
            return true;
        }
        let variable = self.world.variable_served_by(site).filter(|_| hops > 0);
        let mut uses = variable.map(|it| self.world.uses_of(it)).unwrap_or_default();
        uses.retain(|it| self.world.setting_up(*it).is_none());
        !uses.is_empty() && uses.into_iter().all(|it| self.may_be_dropped(it, hops - 1))
    }

    /// For each witness, what stands in its way whichever fixes are chosen.
    pub fn foregone(&self) -> Vec<Option<Obstacle>> {
        let dead_ends: Vec<Vec<Node>> =
            self.tasks.iter().map(|task| self.dead_ends(task)).collect();
        let obstacle = |witness: &Witness| {
            let stuck = || {
                witness
                    .tasks
                    .iter()
                    .rev()
                    .flat_map(|task| dead_ends[*task].iter().map(|site| (*task, *site)))
            };
            let own = stuck()
                .filter(|(_, site)| witness.reach.owns(*site))
                .min_by_key(|(_, site)| self.serves_stand_in(*site));
            let is_needed = |site: Node<'a>| {
                witness.reach.includes(site) && self.world.abandoned_lines(site).is_none()
            };
            let (task, _) = own.or_else(|| stuck().find(|(_, site)| is_needed(*site)))?;
            let (change, sites) =
                (&self.tasks[task].change, Vec::from_iter(stuck().map(|(_, site)| site)));
            let (outcome, reason) = match own {
                _ if !self.is_gone(change) => (
                    Outcome::Unrepaired,
                    format!("{change} has changed, and no way was found to use it as the test did"),
                ),
                None => (
                    Outcome::Unrepaired,
                    format!("its fixture uses {change}, which is gone without a successor"),
                ),
                Some((_, site)) if self.serves_stand_in(site) => (
                    Outcome::Unrepaired,
                    format!(
                        "a class that it hands to main code uses {change}, which is gone without a successor"
                    ),
                ),
                Some(_) if self.checks_more(witness, &sites) => (
                    Outcome::Unrepaired,
                    format!(
                        "{change} is gone without a successor, but the test checks other things too"
                    ),
                ),
                Some(_) => (
                    Outcome::Obsolete,
                    format!("{change} is gone, and nothing has taken its place"),
                ),
            };
            Some(Obstacle { outcome, reason, task })
        };
        self.witnesses.iter().map(obstacle).collect()
    }

    /// A stub has to name the types of a method that lives on, whatever the test is about.
    fn serves_stand_in(&self, site: Node<'a>) -> bool {
        let overridden = site.enclosing("METHOD").filter(|it| *it != site);
        let overridden = overridden.and_then(|it| self.world.overridden(it));
        let is_in_signature =
            !site.ancestors().take_while(|it| !it.is("METHOD")).any(|it| it.role() == "body");
        is_in_stand_in(site)
            || (is_in_signature
                && overridden.is_some_and(|it| self.world.diff.survivor(&it, &it.owner).is_some()))
    }

    fn is_gone(&self, change: &Change) -> bool {
        let diff = &self.world.diff;
        match change {
            Change::Member { operation, class } => {
                diff.successors(operation, class).is_empty()
                    && diff.survivor(operation, class).is_none()
                    && !is_abstracted(diff, operation)
                    && self.world.setter_of_builder(operation).is_none()
            }
            Change::Instance(_)
            | Change::Chained(_)
            | Change::Unwrapped(_)
            | Change::Items { .. } => false,
            _ => true,
        }
    }

    /// Whether only assertions use what is gone, and others are left that call main code.
    fn checks_more(&self, witness: &Witness, dead_ends: &[Node<'a>]) -> bool {
        let (lab, Some(method)) = (self.world.broken.lab, witness.reach.method) else {
            return false;
        };
        let checks =
            method.descendants().filter(|it| it.is_call() && lab.table().is_assertion_call(*it));
        let (lost, left): (Vec<Node>, Vec<Node>) = checks
            .filter_map(Node::statement)
            .partition(|check| dead_ends.iter().any(|site| check.holds(*site)));
        let calls_main = |check: &Node| {
            check
                .descendants()
                .any(|it| it.is_call() && it.symbol().is_some_and(|it| lab.is_main(&it.class)))
        };
        let only_reads = |site: &Node<'a>| {
            lost.iter().any(|check| check.holds(*site)) && !self.has_effect(*site)
        };
        dead_ends.iter().filter(|site| witness.reach.owns(**site)).all(only_reads)
            && left.iter().any(calls_main)
    }

    /// Later checks may be about what such a call did.
    fn has_effect(&self, site: Node<'a>) -> bool {
        let Some(operation) = self.world.operation(site) else { return false };
        let body = self.world.diff.old.body(&operation);
        let changes_state = |step: &Term| {
            step.operation().is_some_and(|it| {
                ["add", "put", "remove", "set"].iter().any(|start| it.name.starts_with(start))
            })
        };
        !body.statements.is_empty() || body.steps.iter().any(changes_state)
    }
}

/// Whether the site is in the body of a method that main code calls back. What that uses is a
/// means, and says nothing about what the test is for.
pub fn is_in_stand_in(site: Node) -> bool {
    let is_callback = |method: Node| method.symbol().is_some_and(|it| !it.overrides.is_empty());
    let has_tests = |class: Node| class.children().any(Node::is_test_method);
    site.ancestors().filter(|it| it.role() == "body").filter_map(Node::parent).any(|method| {
        method.is("METHOD") && is_callback(method) && !method.parent().is_some_and(has_tests)
    })
}
