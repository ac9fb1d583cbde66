//! Probes at calls and comparisons, which report the operands and a call's result.
//! Each such instruction is a site that a run can choose to watch.

use serde::{Deserialize, Serialize};

use super::method::Method;
use super::spill::{self, Kind, OBJECT, Spill};
use crate::code::{Code, Op};
use crate::descriptor;
use crate::error::Result;
use crate::opcode::*;
use crate::pool::{MemberRef, Pool};

const RUNTIME: &str = "mendel.probe.Calls";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    /// The class and the site's number in it, such as `pkg.Class:17`.
    pub id: String,
    pub class: String,
    pub method: String,
    pub method_descriptor: String,
    pub line: Option<u32>,
    pub kind: SiteKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SiteKind {
    Call(MemberRef),
    /// It has one operand if the other is zero or null. Booleans and chars arrive as `int`.
    Comparison,
}

/// A site, with what its probe has to report.
pub(super) struct Found {
    pub site: Site,
    position: usize,
    has_receiver: bool,
    operands: Vec<Kind>,
    result: Option<Kind>,
}

/// Numbers the method's sites from `first_number` on.
pub(super) fn find(
    id: &MemberRef,
    code: &Code,
    pool: &Pool,
    first_number: usize,
) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for (position, (op, line)) in code.ops().iter().zip(code.lines()).enumerate() {
        let (kind, has_receiver, operands, result) = if let Some(index) = op.callee() {
            let callee = pool.member(index)?;
            let (parameters, result) = descriptor::split(&callee.descriptor);
            let operands: Vec<Kind> = parameters.into_iter().map(Kind::of).collect();
            let result = (result != "V").then(|| Kind::of(result));
            // The verifier lets nobody see an object before its constructor has run.
            let has_receiver = op.opcode() != INVOKESTATIC && callee.name != "<init>";
            (SiteKind::Call(callee), has_receiver, operands, result)
        } else if let Some(operands) = compared(op, code.ops()[..position].last()) {
            (SiteKind::Comparison, false, operands, None)
        } else {
            continue;
        };
        let names = 2 * id.owner.len() + id.name.len() + id.descriptor.len();
        pool.count_use(size_of::<Found>() + size_of_val(&*operands) + names)?;
        let site = Site {
            id: format!("{}:{}", id.owner, first_number + found.len()),
            class: id.owner.clone(),
            method: id.name.clone(),
            method_descriptor: id.descriptor.clone(),
            line,
            kind,
        };
        found.push(Found { site, position, has_receiver, operands, result });
    }
    Ok(found)
}

fn compared(op: &Op, previous: Option<&Op>) -> Option<Vec<Kind>> {
    let (kind, count) = match op.opcode() {
        LCMP => ("J", 2),
        FCMPL | FCMPG => ("F", 2),
        DCMPL | DCMPG => ("D", 2),
        IFEQ..=IFLE if matches!(previous, Some(Op::Plain(LCMP..=DCMPG))) => return None,
        IFEQ..=IFLE => ("I", 1),
        IF_ICMPEQ..=IF_ICMPLE => ("I", 2),
        IF_ACMPEQ | IF_ACMPNE => (OBJECT, 2),
        IFNULL | IFNONNULL => (OBJECT, 1),
        _ => return None,
    };
    Some(vec![Kind(kind); count])
}

pub(super) fn insert(method: &mut Method, sites: &[Found]) -> Result<()> {
    let Some(widest) = sites.iter().map(|found| spill::slots(&found.operands)).max() else {
        return Ok(());
    };
    let event_slot = method.edits.fresh_locals(1 + widest)?;
    // The event lies beside a copy of one operand or of the result.
    method.edits.need_stack(3);
    sites.iter().try_for_each(|found| probe(method, found, event_slot))
}

/// `r = x.f(a)` becomes `e = ready(argument(begin(x, site), a)); r = x.f(a); returned(r, e)`.
fn probe(method: &mut Method, found: &Found, event_slot: u16) -> Result<()> {
    let spill = Spill::new(&found.operands, event_slot + 1);
    let mut before: Vec<Op> = spill.store().collect();
    // The receiver stays on the stack, so the JVM can still say where a null came from.
    before.extend(found.has_receiver.then_some(Op::Plain(DUP)));
    before.push(method.string(&found.site.id)?);
    let receiver = if found.has_receiver { OBJECT } else { "" };
    before.push(method.call(
        RUNTIME,
        "begin",
        &format!("({receiver}Ljava/lang/String;){OBJECT}"),
    )?);
    for (Kind(kind), load) in spill.loads() {
        before.push(load);
        before.push(method.call(RUNTIME, "argument", &format!("({OBJECT}{kind}){OBJECT}"))?);
    }
    before.push(method.call(RUNTIME, "ready", &format!("({OBJECT}){OBJECT}"))?);
    let result = found.result.map_or("", |kind| kind.0);
    let returned = method.call(RUNTIME, "returned", &format!("({result}{OBJECT})V"))?;
    if found.site.kind == SiteKind::Comparison {
        before.push(returned);
    } else {
        before.push(Op::local(ASTORE, event_slot));
        let copy = found.result.map(Kind::duplicate);
        let report = [Op::local(ALOAD, event_slot), returned];
        method.edits.after(found.position, copy.into_iter().chain(report));
    }
    before.extend(spill.restore());
    method.edits.before(found.position, before);
    Ok(())
}
