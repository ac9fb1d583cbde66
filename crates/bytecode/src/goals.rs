//! What a test generator tries to reach in a class: its methods, and each way out of its decisions.
//! The coverage probes number the goals in the order in which they are listed here.

use crate::class_file::ClassFile;
use crate::code::{Code, Op};
use crate::error::Result;
use crate::flow::Edge;
use crate::opcode::GETSTATIC;
use crate::pool::{MemberRef, Pool};

const PRIVATE: u16 = 0x0002;
const SYNTHETIC: u16 = 0x1000;
const ENUM: u16 = 0x4000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub method: MemberRef,
    pub line: Option<u32>,
    /// `None` for entering the method.
    pub edge: Option<Edge>,
    /// The goals of which one must be reached first, by their positions in the class's list.
    pub controllers: Vec<usize>,
}

pub fn goals(bytes: &[u8]) -> Result<Vec<Goal>> {
    goals_with(bytes, false)
}

/// With `all_entries`, as [`Probes`](crate::Probes) of that setting number them.
pub fn goals_with(bytes: &[u8], all_entries: bool) -> Result<Vec<Goal>> {
    let class = ClassFile::read(bytes)?;
    let mut goals = Vec::new();
    for position in 0..class.methods.len() {
        let Some(code) = class.code(position)? else { continue };
        let method = class.method_id(position)?;
        let edges = edges_of(&class, position, &code, all_entries)?;
        let (first, lines, dependence) = (goals.len(), code.lines(), code.control_dependence());
        let number = |edge: Option<Edge>| Some(first + edges.iter().position(|it| *it == edge)?);
        for &edge in &edges {
            let deciding = edge.iter().flat_map(|edge| {
                // A loop's condition decides on its own next turn, but not on its first.
                dependence[edge.from].iter().filter(|other| other.from < edge.from)
            });
            let mut controllers = Vec::from_iter(deciding.filter_map(|&it| number(Some(it))));
            if controllers.is_empty() && edge.is_some() {
                controllers.extend(number(None));
            }
            let line = lines[edge.map_or(0, |edge| edge.from)];
            goals.push(Goal { method: method.clone(), line, edge, controllers });
        }
    }
    Ok(goals)
}

/// The goals of one method. A private method or an empty constructor is only entered on the way to
/// something else.
pub(crate) fn edges_of(
    class: &ClassFile,
    method: usize,
    code: &Code,
    all_entries: bool,
) -> Result<Vec<Option<Edge>>> {
    if !is_written(class, method)? {
        return Ok(Vec::new());
    }
    let is_empty_constructor =
        class.pool.is_text(class.methods[method].name, "<init>") && code.ops().len() <= 3;
    let is_entrance = class.methods[method].access & PRIVATE == 0 && !is_empty_constructor;
    let mut edges = Vec::from_iter((is_entrance || all_entries).then_some(None));
    let mut lookup_end = 0;
    for from in 0..code.ops().len() {
        lookup_end = end_of_string_lookup(code, from, &class.pool)?.unwrap_or(lookup_end);
        if from >= lookup_end && matches!(code.ops()[from], Op::Jump { .. } | Op::Switch { .. }) {
            let nexts = code.successors(from);
            if nexts.len() > 1 && !tests_assertion_status(code, from, &class.pool)? {
                edges.extend(nexts.into_iter().map(|to| Some(Edge { from, to })));
            }
        }
    }
    Ok(edges)
}

/// Whether a person wrote the method, and a test can run it at will.
pub(crate) fn is_written(class: &ClassFile, method: usize) -> Result<bool> {
    let name = class.pool.text(class.methods[method].name)?;
    let is_synthetic = (class.access | class.methods[method].access) & SYNTHETIC != 0;
    let is_implied = class.access & ENUM != 0 && matches!(&*name, "values" | "valueOf");
    Ok(name.starts_with("lambda$") || !(is_synthetic || is_implied || name == "<clinit>"))
}

/// javac turns a switch on strings into one on hash codes, which only finds the number of the case,
/// and a second one on that number. If the first is at `position`, this is where the second is.
fn end_of_string_lookup(code: &Code, position: usize, pool: &Pool) -> Result<Option<usize>> {
    let ops = code.ops();
    let (Op::Switch { default, .. }, Some(callee)) =
        (&ops[position], ops[..position].last().and_then(Op::callee))
    else {
        return Ok(None);
    };
    let (callee, second) = (pool.member(callee)?, default + 1);
    let is_hash = (&*callee.owner, &*callee.name) == ("java.lang.String", "hashCode");
    Ok((is_hash && matches!(ops.get(second), Some(Op::Switch { .. }))).then_some(second))
}

fn tests_assertion_status(code: &Code, position: usize, pool: &Pool) -> Result<bool> {
    Ok(match code.ops()[..position].last() {
        Some(&Op::Pooled { opcode: GETSTATIC, index, .. }) => {
            pool.member(index)?.name == "$assertionsDisabled"
        }
        _ => false,
    })
}
