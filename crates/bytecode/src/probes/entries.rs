//! The probe for entered methods. A static initializer also says when it ends, since whatever it
//! calls runs once and serves all later tests.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::method::Method;
use crate::error::Result;
use crate::opcode::RETURN;

const ENTRIES: &str = "mendel.probe.Entries";

/// The number under which a method is reported. It is never 0, and the same in every build.
pub fn entry_number(class: &str, method: &str, descriptor: &str) -> i32 {
    let mut hasher = DefaultHasher::new();
    (class, method, descriptor).hash(&mut hasher);
    hasher.finish() as i32 | i32::MIN
}

pub(super) fn insert(method: &mut Method) -> Result<()> {
    let id = method.id;
    let number = method.integer(entry_number(&id.owner, &id.name, &id.descriptor))?;
    if id.name == "<clinit>" {
        let (starts, ends) =
            (method.call(ENTRIES, "starts", "(I)V")?, method.call(ENTRIES, "ends", "(I)V")?);
        method.edits.at_entry([number.clone(), starts]);
        for (position, _) in
            method.code.ops().iter().enumerate().filter(|it| it.1.opcode() == RETURN)
        {
            method.edits.before(position, [number.clone(), ends.clone()]);
        }
    }
    let report = method.call(ENTRIES, "entered", "(I)V")?;
    method.edits.need_stack(1);
    method.edits.at_entry([number, report]);
    Ok(())
}
