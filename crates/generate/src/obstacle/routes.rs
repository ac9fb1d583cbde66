//! Follows control dependence and calls backwards from a goal, to where the tests turn away.

use std::collections::{BTreeMap, HashSet};

use mendel_bytecode::opcode::{INVOKEDYNAMIC, INVOKEINTERFACE, INVOKEVIRTUAL};
use mendel_bytecode::{ClassFile, ClassInfo, Code, Edge, MemberRef, MethodInfo, Operand};

use crate::search::Archive;
use crate::subject::Subject;

/// Where the way to a goal ends. Methods are numbered as in `Routes::bodies`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DeadEnd {
    /// This goal's decision runs, and goes another way.
    Decision(usize),
    /// This goal is reached, but only by sequences that then crash or are stopped.
    Stopped(usize),
    /// The goal `after` is covered, but no run gets from there to this instruction.
    Cut {
        after: usize,
        method: usize,
        position: usize,
    },
    /// Nothing throws into this entry of the method's table of handlers.
    Handler {
        method: usize,
        catch: usize,
    },
    Uncalled(usize),
    /// The search reached this goal, but no steady test came of it.
    Unwritten(usize),
    /// A way leads through this goal, which is dead or set apart. There may be others.
    Beyond(usize),
}

pub(super) struct Body {
    pub id: MemberRef,
    pub info: MethodInfo,
    dependence: Vec<Vec<Edge>>,
    /// For each instruction that runs only after an exception, a handler that leads to it.
    handlers: Vec<Option<usize>>,
    pub goals: Vec<usize>,
}

pub(super) struct Routes<'a> {
    subject: &'a Subject,
    pub bodies: Vec<Body>,
    /// By name and descriptor, the instructions that call a method or refer to it.
    uses: BTreeMap<(String, String), Vec<(usize, usize)>>,
}

/// What the tests have done so far.
#[derive(Clone, Copy)]
pub(super) struct Reach<'a> {
    pub archive: &'a Archive,
    pub is_covered: &'a [bool],
}

impl Reach<'_> {
    pub fn is_passed(self, goal: usize) -> bool {
        self.is_covered[goal] || self.archive.goals[goal].best.is_some()
    }

    fn is_stopped(self, goal: usize) -> bool {
        let standing = &self.archive.goals[goal];
        standing.stopped.is_some() || standing.almost().is_some()
    }
}

impl<'a> Routes<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let bodies = subject.classes.iter().flat_map(|it| bodies_of(&it.bytes, subject));
        let (bodies, mut uses) = (Vec::from_iter(bodies.flatten()), BTreeMap::<_, Vec<_>>::new());
        for (number, body) in bodies.iter().enumerate() {
            for (position, instruction) in body.info.instructions.iter().enumerate() {
                let operands = match &instruction.operand {
                    Operand::Dynamic { arguments, .. } => &arguments[..],
                    other => std::slice::from_ref(other),
                };
                for operand in operands {
                    if let Operand::Member(it) = operand {
                        let key = (it.name.clone(), it.descriptor.clone());
                        uses.entry(key).or_default().push((number, position));
                    }
                }
            }
        }
        Self { subject, bodies, uses }
    }

    pub fn number_of(&self, method: &MemberRef) -> Option<usize> {
        self.bodies.iter().position(|body| body.id == *method)
    }

    /// The ways out of the same decision, the goal among them.
    pub fn siblings(&self, goal: usize) -> impl Iterator<Item = usize> + use<'a> {
        let goals = &self.subject.goals;
        let decision = |it: usize| (&goals[it].method, goals[it].edge.map(|edge| edge.from));
        let is_sibling = move |it: &usize| decision(*it) == decision(goal);
        let first = (0..=goal).rev().take_while(is_sibling).last().unwrap_or(goal);
        (first..goals.len()).take_while(is_sibling)
    }

    pub fn is_on_frontier(&self, goal: usize, reach: Reach) -> bool {
        !reach.archive.goals[goal].closest.is_empty()
            || self.siblings(goal).any(|it| reach.is_passed(it))
    }

    pub fn dead_end(&self, goal: usize, reach: Reach) -> Option<DeadEnd> {
        if reach.is_passed(goal) {
            return Some(DeadEnd::Unwritten(goal));
        }
        Walk { routes: self, reach, seen: HashSet::new() }.at_goal(goal)
    }

    /// `None` or a `Cut` if tests may run the instruction.
    pub fn before(&self, method: usize, position: usize, reach: Reach) -> Option<DeadEnd> {
        Walk { routes: self, reach, seen: HashSet::new() }.at_instruction(method, position)
    }

    /// Whether some test has run a method on an object of the class.
    pub fn has_objects(&self, class: &str, reach: Reach) -> bool {
        let of_objects =
            self.bodies.iter().filter(|it| it.id.owner == class && !is_static(&it.info));
        of_objects.flat_map(|body| &body.goals).any(|&goal| reach.is_passed(goal))
    }

    /// The ways out of the decision at this place.
    pub fn goals_at(&self, method: &MemberRef, position: usize) -> Vec<usize> {
        let goals = self.number_of(method).map_or(&[][..], |it| &self.bodies[it].goals);
        let is_here =
            |it: &usize| self.subject.goals[*it].edge.is_some_and(|it| it.from == position);
        goals.iter().copied().filter(is_here).collect()
    }

    /// The instructions of the class under test that may run the method.
    pub fn callers(&self, method: &MemberRef) -> impl Iterator<Item = (usize, usize)> {
        let uses = self.uses.get(&(method.name.clone(), method.descriptor.clone()));
        uses.into_iter().flatten().copied().filter(move |&(body, position)| {
            let instruction = &self.bodies[body].info.instructions[position];
            let is_virtual = matches!(instruction.opcode, INVOKEVIRTUAL | INVOKEINTERFACE);
            match &instruction.operand {
                Operand::Member(it) if it.owner == method.owner => true,
                Operand::Member(it) => {
                    let api = &self.subject.api;
                    is_virtual
                        && api.class(&it.owner).is_some()
                        && api.extends(&method.owner, &it.owner)
                }
                _ => instruction.opcode == INVOKEDYNAMIC,
            }
        })
    }
}

struct Walk<'a> {
    routes: &'a Routes<'a>,
    reach: Reach<'a>,
    seen: HashSet<(usize, usize)>,
}

impl Walk<'_> {
    fn at_goal(&mut self, goal: usize) -> Option<DeadEnd> {
        let (routes, reach) = (self.routes, self.reach);
        let target = &routes.subject.goals[goal];
        let method = routes.number_of(&target.method)?;
        if reach.is_stopped(goal) {
            return Some(DeadEnd::Stopped(goal));
        }
        let Some(edge) = target.edge else { return self.at_method(method) };
        if routes.is_on_frontier(goal, reach) {
            return Some(DeadEnd::Decision(goal));
        }
        let stopped = routes.siblings(goal).find(|&it| reach.is_stopped(it));
        stopped.map(DeadEnd::Stopped).or_else(|| self.at_instruction(method, edge.from))
    }

    fn at_instruction(&mut self, method: usize, position: usize) -> Option<DeadEnd> {
        if !self.seen.insert((method, position)) {
            return None;
        }
        let (body, goals) = (&self.routes.bodies[method], &self.routes.subject.goals);
        // A loop's condition decides on its own next turn, but not on its first.
        let edges =
            Vec::from_iter(body.dependence[position].iter().filter(|it| it.from < position));
        let goal_of =
            |edge: Option<Edge>| body.goals.iter().copied().find(|&it| goals[it].edge == edge);
        let mut gates = Vec::from_iter(edges.iter().filter_map(|&&edge| goal_of(Some(edge))));
        if let (Some(catch), []) = (body.handlers[position], &edges[..]) {
            return Some(DeadEnd::Handler { method, catch });
        }
        if edges.is_empty() {
            gates.extend(goal_of(None));
        }
        if let Some(&after) = gates.iter().find(|&&it| self.reach.is_passed(it)) {
            return Some(DeadEnd::Cut { after, method, position });
        }
        match (&gates[..], edges.first()) {
            ([], Some(edge)) => self.at_instruction(method, edge.from),
            ([], None) => match body.goals.iter().rev().find(|&&it| self.reach.is_passed(it)) {
                Some(&after) => Some(DeadEnd::Cut { after, method, position }),
                None => self.at_method(method),
            },
            _ => gates.into_iter().filter_map(|gate| self.at_goal(gate)).min(),
        }
    }

    fn at_method(&mut self, method: usize) -> Option<DeadEnd> {
        if !self.seen.insert((method, usize::MAX)) {
            return None;
        }
        let routes = self.routes;
        let (body, subject) = (&routes.bodies[method], routes.subject);
        let owner = &body.id.owner;
        let of_class = || routes.bodies.iter().enumerate().filter(|it| it.1.id.owner == *owner);
        let has_objects = routes.has_objects(owner, self.reach);
        let is_offered = body.goals.iter().any(|&goal| subject.entrances[goal].is_some());
        let mut ends = Vec::new();
        if !has_objects && !is_static(&body.info) && body.id.name != "<init>" {
            let constructors = of_class().filter(|it| it.1.id.name == "<init>");
            ends.extend(constructors.filter_map(|(number, _)| self.at_instruction(number, 0)));
            ends.retain(|end| !matches!(end, DeadEnd::Uncalled(_) | DeadEnd::Cut { .. }));
        }
        if ends.is_empty() && !is_offered {
            let callers = routes.callers(&body.id);
            ends.extend(callers.filter_map(|(caller, at)| self.at_instruction(caller, at)));
        }
        ends.into_iter().min().or(Some(DeadEnd::Uncalled(method)))
    }
}

pub(super) fn is_static(method: &MethodInfo) -> bool {
    method.access & mendel_java::api::access::STATIC != 0
}

fn bodies_of(bytes: &[u8], subject: &Subject) -> Option<Vec<Body>> {
    let (file, class) = (ClassFile::read(bytes).ok()?, ClassInfo::read(bytes).ok()?);
    let body = |(number, info): (usize, MethodInfo)| {
        let code = file.code(number).ok()??;
        let (name, descriptor) = (info.name.clone(), info.descriptor.clone());
        let id = MemberRef { owner: class.name.clone(), name, descriptor };
        let goals = (0..subject.goals.len()).filter(|&it| subject.goals[it].method == id).collect();
        let (dependence, handlers) = (code.control_dependence(), handlers_of(&code));
        Some(Body { id, info, dependence, handlers, goals })
    };
    Some(class.methods.iter().cloned().enumerate().filter_map(body).collect())
}

fn handlers_of(code: &Code) -> Vec<Option<usize>> {
    let count = code.ops().len();
    let (mut handlers, mut is_seen) = (vec![None; count], vec![false; count]);
    let catches = code.handlers().iter().enumerate().map(|(number, it)| (Some(number), it.target));
    for (handler, start) in [(None, 0)].into_iter().chain(catches) {
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if at < count && !std::mem::replace(&mut is_seen[at], true) {
                handlers[at] = handler;
                pending.extend(code.successors(at));
            }
        }
    }
    handlers
}
