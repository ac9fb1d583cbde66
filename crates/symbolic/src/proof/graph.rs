//! A method's control flow with its exceptions, cut down to what can lead to one instruction.

use std::collections::BTreeSet;

use crate::program::{Method, successors};

pub(super) struct Graph<'p> {
    method: &'p Method,
    nexts: Vec<Vec<usize>>,
    earlier: Vec<Vec<usize>>,
    /// The positions from which the instruction can be reached.
    pub useful: BTreeSet<usize>,
}

impl<'p> Graph<'p> {
    pub fn towards(method: &'p Method, target: usize) -> Self {
        let count = method.code.len();
        let (mut nexts, mut earlier) = (Vec::new(), vec![Vec::new(); count]);
        for at in 0..count {
            let handlers = method.handlers.iter().filter(|it| it.covers.contains(&at));
            let mut all = successors(&method.code, at);
            all.extend(handlers.map(|handler| handler.target));
            all.retain(|&next| next < count);
            all.iter().for_each(|&next| earlier[next].push(at));
            nexts.push(all);
        }
        let useful = closure(&earlier, target, &[]);
        Self { method, nexts, earlier, useful }
    }

    /// Every cycle has such a position.
    pub fn is_header(&self, position: usize) -> bool {
        self.earlier[position].iter().any(|&from| from >= position)
    }

    /// The locals that are written on some way from a header back to it that avoids `outer`.
    pub fn written_in_loop(&self, header: usize, outer: &[usize]) -> BTreeSet<u16> {
        let (ahead, behind) =
            (closure(&self.nexts, header, outer), closure(&self.earlier, header, outer));
        self.written_at(ahead.intersection(&behind).copied())
    }

    pub fn written_at(&self, positions: impl Iterator<Item = usize>) -> BTreeSet<u16> {
        positions.filter_map(|at| self.method.code.get(at)?.written_local()).collect()
    }
}

fn closure(edges: &[Vec<usize>], start: usize, avoided: &[usize]) -> BTreeSet<usize> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(at) = pending.pop() {
        if at < edges.len() && !avoided.contains(&at) && seen.insert(at) {
            pending.extend(&edges[at]);
        }
    }
    seen
}
