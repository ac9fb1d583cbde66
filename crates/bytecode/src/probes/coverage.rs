//! Probes that note which goals a run reached, and how near it came to the others.

use super::method::Method;
use crate::code::Op;
use crate::error::Result;
use crate::flow::Edge;
use crate::opcode::*;

const COVERAGE: &str = "mendel.probe.Coverage";

/// Calls that compare their two operands as text, if both are text.
const TEXT_TESTS: [&str; 8] = [
    "equals",
    "equalsIgnoreCase",
    "contentEquals",
    "startsWith",
    "endsWith",
    "contains",
    "indexOf",
    "lastIndexOf",
];

/// The method's goals are `edges`, numbered from `first`.
pub(super) fn insert(method: &mut Method, edges: &[Option<Edge>], first: usize) -> Result<()> {
    method.edits.need_stack(5);
    let mut previous = None;
    for (index, edge) in edges.iter().enumerate() {
        let goal = method.integer((first + index) as i32)?;
        match edge {
            None => {
                let entered = method.call(COVERAGE, "entered", "(I)V")?;
                method.edits.at_entry([goal, entered]);
            }
            // The runtime finds a decision's other goals from its first.
            Some(edge) if previous == Some(edge.from) => {}
            Some(edge) => decision(method, edge.from, goal)?,
        }
        previous = edge.map(|edge| edge.from);
    }
    for position in 0..method.code.ops().len() {
        if compares_texts(method, position)? {
            let note = method.call(COVERAGE, "texts", "(Ljava/lang/Object;Ljava/lang/Object;)V")?;
            method.edits.before(position, [Op::Plain(DUP2), note]);
        }
    }
    Ok(())
}

/// The operands that make a jump one between two values, and its relation counted from `==`.
pub(super) fn as_comparison(opcode: u8) -> Option<(Option<Op>, bool, u8)> {
    Some(match opcode {
        IFEQ..=IFLE => (Some(Op::Plain(ICONST_0)), false, opcode - IFEQ),
        IF_ICMPEQ..=IF_ICMPLE => (None, false, opcode - IF_ICMPEQ),
        IF_ACMPEQ | IF_ACMPNE => (None, true, opcode - IF_ACMPEQ),
        IFNULL | IFNONNULL => (Some(Op::Plain(ACONST_NULL)), true, opcode - IFNULL),
        _ => return None,
    })
}

fn decision(method: &mut Method, position: usize, goal: Op) -> Result<()> {
    let op = &method.code.ops()[position];
    if let Op::Switch { cases, .. } = op {
        let arms = method.code.successors(position);
        let arm = |target: &usize| arms.iter().position(|it| it == target).unwrap_or(0);
        let table = Vec::from_iter(cases.iter().map(|(key, to)| format!("{key} {}", arm(to))));
        let table = method.string(&table.join(" "))?;
        let select = method.call(COVERAGE, "select", "(ILjava/lang/String;I)V")?;
        method.edits.before(position, [Op::Plain(DUP), table, goal, select]);
        return Ok(());
    }
    let Some((second, is_reference, relation)) = as_comparison(op.opcode()) else { return Ok(()) };
    let mut ops = second.map_or_else(|| vec![Op::Plain(DUP2)], |zero| vec![Op::Plain(DUP), zero]);
    let earlier = position.checked_sub(1).filter(|_| (IFEQ..=IFLE).contains(&op.opcode()));
    let (name, descriptor) = match earlier {
        _ if is_reference => ("references", "(Ljava/lang/Object;Ljava/lang/Object;II)V"),
        Some(earlier) if replace_comparison(method, earlier)? => ("compared", "(IIII)V"),
        Some(earlier) if compares_texts(method, earlier)? => ("matched", "(IIII)V"),
        _ => ("integers", "(IIII)V"),
    };
    ops.extend([method.integer(relation.into())?, goal, method.call(COVERAGE, name, descriptor)?]);
    method.edits.before(position, ops);
    Ok(())
}

/// `lcmp` and its kin keep only the sign of a difference, so the runtime does their work.
fn replace_comparison(method: &mut Method, position: usize) -> Result<bool> {
    let (name, descriptor) = match method.code.ops()[position].opcode() {
        LCMP => ("compare", "(JJ)I"),
        FCMPL => ("compareLow", "(FF)I"),
        FCMPG => ("compareHigh", "(FF)I"),
        DCMPL => ("compareLow", "(DD)I"),
        DCMPG => ("compareHigh", "(DD)I"),
        _ => return Ok(false),
    };
    let stand_in = method.call(COVERAGE, name, descriptor)?;
    method.edits.replace(position, stand_in);
    Ok(true)
}

fn compares_texts(method: &Method, position: usize) -> Result<bool> {
    let op = &method.code.ops()[position];
    let Some(index) = op.callee() else { return Ok(false) };
    let callee = method.pool.member(index)?;
    let parameters = crate::descriptor::split(&callee.descriptor).0;
    let count = parameters.len() + usize::from(op.opcode() != INVOKESTATIC);
    Ok(TEXT_TESTS.contains(&&*callee.name)
        && count == 2
        && parameters.iter().all(|it| it.starts_with("Ljava/lang/")))
}
