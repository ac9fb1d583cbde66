//! A method's control flow, and which decisions each of its instructions depends on.
//! Exceptions are left out: a handler depends on nothing, and a throw leaves the method.

use crate::code::{Code, Op};
use crate::opcode::{ARETURN, ATHROW, GOTO, GOTO_W, IRETURN, JSR, JSR_W, RET, RETURN};

/// One way out of a jump or switch, by the positions of the instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
}

impl Code {
    /// The distinct positions that can come next: first the one fallen through to, or a switch's
    /// default. The position after the last instruction stands for leaving the method.
    pub fn successors(&self, position: usize) -> Vec<usize> {
        let all = match &self.ops()[position] {
            Op::Jump { opcode: GOTO | GOTO_W, target } => vec![*target],
            Op::Jump { opcode: JSR | JSR_W, .. } => vec![position + 1],
            Op::Jump { target, .. } => vec![position + 1, *target],
            Op::Switch { default, cases, .. } => {
                [*default].into_iter().chain(cases.iter().map(|case| case.1)).collect()
            }
            Op::Plain(IRETURN..=ARETURN | RETURN | ATHROW) | Op::Local { opcode: RET, .. } => {
                vec![self.ops().len()]
            }
            _ => vec![position + 1],
        };
        let mut distinct = Vec::new();
        for next in all {
            if !distinct.contains(&next) {
                distinct.push(next);
            }
        }
        distinct
    }

    /// For each instruction, the edges that directly decide whether it runs.
    pub fn control_dependence(&self) -> Vec<Vec<Edge>> {
        let exit = self.ops().len();
        let successors = Vec::from_iter((0..exit).map(|position| self.successors(position)));
        let after = post_dominators(&successors);
        let mut edges = vec![Vec::new(); exit];
        for (from, nexts) in successors.iter().enumerate().filter(|(_, nexts)| nexts.len() > 1) {
            for &to in nexts {
                let mut current = Some(to);
                while let Some(at) = current.filter(|&at| at != exit && Some(at) != after[from]) {
                    edges[at].push(Edge { from, to });
                    current = after[at];
                }
            }
        }
        edges
    }
}

/// The nearest position that every path from each one to the exit passes, by the iteration of
/// Cooper, Harvey and Kennedy. There is none inside a loop without a way out.
pub fn post_dominators(successors: &[Vec<usize>]) -> Vec<Option<usize>> {
    let exit = successors.len();
    let order = postorder_from_exit(successors);
    let mut rank = vec![0; exit + 1];
    order.iter().enumerate().for_each(|(index, &position)| rank[position] = index);
    let mut after = vec![None; exit + 1];
    after[exit] = Some(exit);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &position in order.iter().rev().skip(1) {
            let meet = |mut a: usize, mut b: usize| {
                while a != b {
                    let lower = if rank[a] < rank[b] { &mut a } else { &mut b };
                    *lower = after[*lower].unwrap_or(exit);
                }
                a
            };
            let known = successors[position].iter().copied().filter(|&next| after[next].is_some());
            let nearest = known.reduce(meet);
            has_changed |= std::mem::replace(&mut after[position], nearest) != nearest;
        }
    }
    after
}

fn postorder_from_exit(successors: &[Vec<usize>]) -> Vec<usize> {
    let exit = successors.len();
    let mut predecessors = vec![Vec::new(); exit + 1];
    for (position, nexts) in successors.iter().enumerate() {
        nexts.iter().for_each(|&next| predecessors[next].push(position));
    }
    let (mut order, mut path, mut is_seen) = (Vec::new(), vec![exit], vec![false; exit]);
    while let Some(&position) = path.last() {
        match predecessors[position].pop() {
            Some(earlier) if !std::mem::replace(&mut is_seen[earlier], true) => path.push(earlier),
            Some(_) => {}
            None => order.extend(path.pop()),
        }
    }
    order
}
