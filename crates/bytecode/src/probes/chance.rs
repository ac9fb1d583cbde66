//! The guard's probes for results that another JVM or machine would not repeat.

use super::ambient_sources::{self, Source};
use super::method::Method;
use crate::code::Op;
use crate::error::Result;
use crate::opcode::DUP;
use crate::pool::MemberRef;

const CHANCE: &str = "mendel.probe.Chance";

pub(super) fn has_chance_order(callee: &MemberRef) -> bool {
    matches!(&*callee.owner, "java.util.Set" | "java.util.Map")
        && matches!(&*callee.name, "of" | "ofEntries" | "copyOf")
}

pub(super) fn probe_call(method: &mut Method, position: usize, callee: &MemberRef) -> Result<()> {
    match (&*callee.owner, &*callee.name) {
        _ if has_chance_order(callee) => {
            let of = crate::descriptor::split(&callee.descriptor).1;
            let ordered = method.call(CHANCE, "ordered", &format!("({of}){of}"))?;
            method.edits.after(position, [ordered]);
        }
        ("java.lang.System", "getProperty") if !callee.descriptor.contains(";L") => {
            let read = method.call(CHANCE, "readProperty", "(Ljava/lang/Object;)V")?;
            method.edits.before(position, [Op::Plain(DUP), read]);
        }
        _ => probe_reference(method, position, callee)?,
    }
    Ok(())
}

/// The probes that need no operands, and so also serve where a method reference is made.
pub(super) fn probe_reference(
    method: &mut Method,
    position: usize,
    callee: &MemberRef,
) -> Result<()> {
    let name = match (&*callee.owner, &*callee.name) {
        // Code hardly ever decides on an identifier, and where one shows, the next run differs.
        ("java.util.UUID", _) => return Ok(()),
        ("java.lang.System", "getenv" | "getProperties")
        | ("java.lang.Runtime" | "java.lang.management.ManagementFactory", _) => "meet",
        (
            "java.util.Random"
            | "java.util.SplittableRandom"
            | "java.util.random.RandomGenerator"
            | "java.security.SecureRandom",
            name,
        ) if name.starts_with("next") || matches!(name, "ints" | "longs" | "doubles") => "draw",
        _ if ambient_sources::classify(callee) == Some(Source::Random) => "makeSource",
        _ => return Ok(()),
    };
    let note = method.call(CHANCE, name, "()V")?;
    method.edits.before(position, [note]);
    Ok(())
}
