//! Reruns the failing test to read a value, more than once, since one that varies is no answer.

use mendel_java::assertions::Assertion;
use mendel_java::patch::Patch;
use mendel_java::recording::{Event, Watch};
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::failure::{Scene, TestFrame};
use super::sites::sites_of;
use crate::error::RepairError;
use crate::lab::{CLOCK_SHIFT_MILLIS, RUNS_FOR_RANDOM_CODE, Version};

/// Why the search for one test's repair cannot go on.
#[derive(Debug)]
pub enum Halt {
    /// A value differs between runs, as the sentence says.
    Varies(String),
    Error(RepairError),
}

impl<E: Into<RepairError>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

impl Scene<'_> {
    /// What `read` takes from the latest execution of a call or comparison.
    pub fn read(
        &self,
        node: Node,
        read: impl Fn(&Event) -> Option<Value>,
    ) -> Result<Option<Value>, Halt> {
        let values: Vec<Value> = self.executions(node)?.iter().filter_map(read).collect();
        match values.split_first() {
            Some((first, rest)) => match rest.iter().find(|other| !first.same_as(other)) {
                // The values stay out of the sentence, so that the report is the same each time.
                Some(_) => Err(Halt::Varies(format!(
                    "the value differs from run to run{}",
                    self.suspect()
                ))),
                None => Ok(Some(first.clone())),
            },
            None => Ok(None),
        }
    }

    /// One execution, for what need not be stable: a test may compute its expectation afresh.
    pub fn execution(&self, node: Node) -> Result<Option<Event>, Halt> {
        Ok(self.executions(node)?.into_iter().next())
    }

    /// One execution with a patch of the resources, which leaves the classes as they are.
    pub fn execution_with(&self, resources: &Patch, node: Node) -> Result<Option<Event>, Halt> {
        let patch = self.version.patch.then(&self.version.lab.sources.borrow(), resources)?;
        let sites = sites_of(node, self.version.sites(&node.unit.path));
        let Some(draft) = self.version.draft(patch)? else { return Ok(None) };
        self.watch(&draft, Watch { sites, ..Watch::default() })
    }

    fn watch(&self, version: &Version, watch: Watch) -> Result<Option<Event>, Halt> {
        let results = version.run_probed(self.subject, watch)?;
        let result = results.into_iter().find(|result| result.invocation == self.invocation);
        let watched = result.map(|result| result.recording.watched).unwrap_or_default();
        Ok(watched.iter().rfind(|event| !event.returned).or(watched.last()).cloned())
    }

    /// The assertions that a frame may have failed in. A run tells apart those on one line.
    pub fn failed_assertions<'s>(&'s self, frame: TestFrame<'s>) -> Vec<Assertion<'s>> {
        let mut assertions = frame.assertions(self.table());
        assertions.retain(|found| !found.call.type_name().starts_with("org.hamcrest."));
        // A run that cannot be made fails again when a value is read, and is reported there.
        let threw = |found: &&Assertion| matches!(self.execution(found.call), Ok(Some(event)) if !event.returned);
        let failed: Vec<Assertion> =
            assertions.iter().filter(|_| assertions.len() > 1).filter(threw).copied().collect();
        // Soft assertions return, and then each may be the one.
        if failed.is_empty() { assertions } else { failed }
    }

    fn suspect(&self) -> &'static str {
        match (self.recording.read_clock, self.recording.read_random) {
            (true, true) => "; the code reads the clock and a random source",
            (true, false) => "; the code reads the clock",
            (false, true) => "; the code reads a random source",
            (false, false) => ", as an identity hash or a thread's timing does",
        }
    }

    /// The latest execution in each of several runs.
    pub fn executions(&self, node: Node) -> Result<Vec<Event>, Halt> {
        let sites = sites_of(node, self.version.sites(&node.unit.path));
        if let Some(known) = self.events.borrow().get(&sites) {
            return Ok(known.clone());
        }
        let runs = if self.recording.read_random { RUNS_FOR_RANDOM_CODE } else { 2 };
        let mut events = Vec::new();
        for run in 0..runs + usize::from(self.recording.read_clock) {
            let clock_shift_millis = if run < runs { 0 } else { CLOCK_SHIFT_MILLIS };
            let watch = Watch { sites: sites.clone(), clock_shift_millis, ..Watch::default() };
            events.extend(self.watch(self.version, watch)?);
        }
        self.events.borrow_mut().insert(sites, events.clone());
        Ok(events)
    }
}
