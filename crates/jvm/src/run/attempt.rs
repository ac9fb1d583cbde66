//! One worker's go at an agenda: follows its events and turns them into results.
//! When the worker is lost, it finds the tests to blame and makes sure the next one gets further.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use mendel_java::recording::{Recording, Thrown};

use super::agenda::{Agenda, spelled};
use super::events::PlannedNode;
use super::recordings::append;
use crate::results::{TestId, Verdict};

/// A search also loads the framework, which a limit for one test does not allow for.
const SEARCH_ALLOWANCE: Duration = Duration::from_secs(3);

pub(super) struct Attempt {
    nodes: HashMap<usize, Node>,
    running: Vec<usize>,
    /// The classes being searched for tests, while nothing runs.
    searched: Vec<String>,
    last_event: Instant,
}

struct Node {
    plan: PlannedNode,
    children: Vec<usize>,
    started: Option<Instant>,
    /// Whether anything below it has started, which ends its set-up.
    entered: bool,
    ended: bool,
    recording: Recording,
}

/// Something that has used up its time.
pub(super) struct Overdue {
    pub node: Option<usize>,
}

impl Attempt {
    pub fn new() -> Self {
        let (running, searched) = (Vec::new(), Vec::new());
        Self { nodes: HashMap::new(), running, searched, last_event: Instant::now() }
    }

    pub fn search(&mut self, roots: Vec<String>) {
        self.running.clear();
        self.searched = roots;
        self.last_event = Instant::now();
    }

    pub fn plan(&mut self, nodes: Vec<PlannedNode>) {
        for plan in nodes {
            if let Some(parent) = plan.parent.and_then(|parent| self.nodes.get_mut(&parent)) {
                parent.children.push(plan.number);
            }
            let (children, recording) = (Vec::new(), Recording::default());
            let node =
                Node { plan, children, started: None, entered: false, ended: false, recording };
            self.nodes.insert(node.plan.number, node);
        }
    }

    /// `before` is what was recorded since the last event: a constructor, or a class's set-up.
    pub fn start(&mut self, number: usize, before: Recording) {
        let owner = self.owner_of_preparation(number);
        if let Some(owner) = self.nodes.get_mut(&owner).filter(|node| node.plan.class.is_some()) {
            append(&mut owner.recording, before);
        }
        for above in self.ancestors(number).collect::<Vec<_>>() {
            self.nodes.entry(above).and_modify(|node| node.entered = true);
        }
        self.last_event = Instant::now();
        if let Some(node) = self.nodes.get_mut(&number) {
            node.started = Some(self.last_event);
            self.running.push(number);
        }
    }

    pub fn finish(
        &mut self,
        number: usize,
        verdict: Verdict,
        recording: Recording,
        agenda: &mut Agenda,
    ) {
        self.last_event = Instant::now();
        self.running.retain(|&running| running != number);
        let Some(node) = self.nodes.get(&number) else { return };
        let is_test = node.plan.method.is_some();
        let affected = match &verdict {
            // Its children have spoken for it.
            Verdict::Passed if !is_test || !node.children.is_empty() => Vec::new(),
            _ if is_test => vec![number],
            Verdict::Skipped => self.unfinished_tests(number),
            _ => self.unfinished_tests_or_itself(number),
        };
        for affected in affected {
            self.report(affected, verdict.clone(), recording.clone(), agenda);
        }
        self.end(number, agenda);
    }

    /// A test's time runs from its start. Anything else is only late if nothing at all happens,
    /// since in a parallel run it may be waiting for its turn.
    pub fn overdue(&self, limit: Duration) -> Option<Overdue> {
        let innermost = self.innermost();
        let is_late = |number: &usize| {
            let node = &self.nodes[number];
            let since = node.started.filter(|_| node.is_single_test());
            since.unwrap_or(self.last_event).elapsed() > limit
        };
        if innermost.is_empty() {
            let is_late = self.last_event.elapsed() > limit.saturating_add(SEARCH_ALLOWANCE);
            return is_late.then_some(Overdue { node: None });
        }
        let late = innermost.into_iter().filter(is_late);
        let node = late.min_by_key(|number| !self.nodes[number].is_single_test())?;
        Some(Overdue { node: Some(node) })
    }

    pub fn is_running_something(&self) -> bool {
        !self.running.is_empty()
    }

    /// Gives the verdict to whatever cost the worker, or arranges for the next worker to tell.
    /// Either way the agenda changes, so no fault can repeat for ever.
    pub fn blame(
        mut self,
        verdict: &Verdict,
        overdue: Option<usize>,
        recording: &Recording,
        agenda: &mut Agenda,
    ) {
        let late_test = overdue.filter(|number| self.nodes[number].is_single_test());
        let suspects = late_test.map_or_else(|| self.innermost(), |number| vec![number]);
        if suspects.is_empty() {
            return self.blame_search(verdict, recording, agenda);
        }
        if suspects.len() > 1 && !agenda.one_at_a_time {
            agenda.one_at_a_time = true;
            return;
        }
        let culprits = suspects.iter().flat_map(|&suspect| self.culprits(suspect));
        let culprits: Vec<usize> = culprits.collect();
        let mut gets_further = false;
        for &culprit in &culprits {
            let node = &self.nodes[&culprit];
            gets_further |= agenda.skip(&node.plan.root, spelled(&node.id()));
            self.report(culprit, verdict.clone(), recording.clone(), agenda);
        }
        if !gets_further {
            self.give_up(&self.nodes[&culprits[0]].plan.root, verdict, agenda);
        }
    }

    fn blame_search(&self, verdict: &Verdict, recording: &Recording, agenda: &mut Agenda) {
        let is_open = |root: &String| agenda.roots.iter().any(|open| open.class == *root);
        let root = match &self.searched[..] {
            [root] if is_open(root) => root.clone(),
            _ if !agenda.separately => return agenda.separately = true,
            _ => match agenda.roots.first() {
                Some(first) => first.class.clone(),
                None => return,
            },
        };
        let id = TestId { class: root.clone(), method: String::new() };
        agenda.report(&root, id, verdict.clone(), self.last_event.elapsed(), recording.clone());
        agenda.complete(&root);
    }

    /// The same fault came back, so this root's runner cannot leave tests out.
    fn give_up(&self, root: &str, verdict: &Verdict, agenda: &mut Agenda) {
        let mut left: Vec<&Node> = self.nodes.values().collect();
        left.retain(|node| node.plan.root == root && node.plan.key.is_some() && !node.ended);
        left.sort_by_key(|node| node.plan.number);
        for node in left {
            agenda.report(root, node.id(), verdict.clone(), Duration::ZERO, Recording::default());
        }
        let open = agenda.roots.iter().position(|open| open.class == root).unwrap_or(0);
        agenda.roots.drain(open..agenda.roots.len().min(open + 1));
    }

    /// Between two tests, the class of the next one is being prepared, though frameworks may not
    /// have said so yet. After the last test, the group is being torn down.
    fn culprits(&self, suspect: usize) -> Vec<usize> {
        if self.nodes[&suspect].plan.method.is_some() {
            return vec![suspect];
        }
        let next = self.unfinished_tests(suspect).first().copied();
        let group = next.and_then(|next| self.nodes[&next].plan.parent).unwrap_or(suspect);
        self.unfinished_tests_or_itself(group)
    }

    fn report(&mut self, number: usize, verdict: Verdict, last: Recording, agenda: &mut Agenda) {
        let mut lineage: Vec<usize> = self.ancestors(number).collect();
        lineage.reverse();
        let mut recording = Recording::default();
        for part in lineage.iter().chain([&number]) {
            append(&mut recording, self.nodes[part].recording.clone());
        }
        append(&mut recording, last);
        let node = &self.nodes[&number];
        let duration = node.started.map(|started| started.elapsed()).unwrap_or_default();
        agenda.report(&node.plan.root, node.id(), verdict, duration, recording);
        self.end(number, agenda);
    }

    fn end(&mut self, number: usize, agenda: &mut Agenda) {
        let parent = self.ancestors(number).next();
        let is_invocation = parent.is_some_and(|parent| self.nodes[&parent].plan.method.is_some());
        let Some(node) = self.nodes.get_mut(&number) else { return };
        node.ended = true;
        if node.plan.method.is_some() {
            node.recording = Recording::default();
            if !is_invocation {
                let name = node.plan.key.clone().unwrap_or_else(|| spelled(&node.id()));
                agenda.skip(&node.plan.root, name);
            }
        }
    }

    /// The outermost level of the node's own class whose set-up ends with this start.
    fn owner_of_preparation(&self, number: usize) -> usize {
        let class = self.nodes.get(&number).and_then(|node| node.plan.class.as_deref());
        let is_being_set_up = |above: &usize| {
            let above = &self.nodes[above];
            let rest = above.plan.class.as_ref().and_then(|outer| class?.strip_prefix(outer));
            !above.entered && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
        };
        self.ancestors(number).take_while(is_being_set_up).last().unwrap_or(number)
    }

    /// The running nodes below which nothing runs.
    fn innermost(&self) -> Vec<usize> {
        let outer: Vec<usize> = self.running.iter().flat_map(|&n| self.ancestors(n)).collect();
        self.running.iter().copied().filter(|number| !outer.contains(number)).collect()
    }

    fn ancestors(&self, number: usize) -> impl Iterator<Item = usize> {
        let parent = |number: &usize| {
            self.nodes.get(number)?.plan.parent.filter(|parent| self.nodes.contains_key(parent))
        };
        std::iter::successors(parent(&number), parent)
    }

    fn unfinished_tests(&self, group: usize) -> Vec<usize> {
        let below = |&number: &usize| match &self.nodes[&number] {
            node if node.ended => Vec::new(),
            node if node.plan.method.is_some() => vec![number],
            _ => self.unfinished_tests(number),
        };
        self.nodes[&group].children.iter().flat_map(below).collect()
    }

    /// With no test left to take a failure, the class itself takes it.
    fn unfinished_tests_or_itself(&self, group: usize) -> Vec<usize> {
        let tests = self.unfinished_tests(group);
        if tests.is_empty() { vec![group] } else { tests }
    }
}

impl Node {
    fn id(&self) -> TestId {
        TestId {
            class: self.plan.class.as_ref().unwrap_or(&self.plan.root).clone(),
            method: self.plan.method.clone().unwrap_or_default(),
        }
    }

    fn is_single_test(&self) -> bool {
        self.plan.method.is_some() && self.children.is_empty()
    }
}

/// JUnit 4 reports each failure of a test on its own; the first is the one that ended it.
pub(super) fn verdict(skipped: bool, thrown: Vec<Thrown>) -> Verdict {
    let mut failures = thrown.into_iter();
    match failures.next() {
        Some(mut first) => {
            first.suppressed.extend(failures);
            Verdict::Failed(Box::new(first))
        }
        None if skipped => Verdict::Skipped,
        None => Verdict::Passed,
    }
}
