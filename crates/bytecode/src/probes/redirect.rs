//! Sends calls to static methods of the user's choice. Each instruction keeps its position, so the
//! class has the same goals as before.

use crate::class_file::ClassFile;
use crate::code::{Edits, Op};
use crate::error::Result;
use crate::opcode::{INVOKESPECIAL, INVOKESTATIC};
use crate::pool::MemberRef;

/// Each pair is a method and its stand-in, which takes any receiver as its first parameter.
pub fn redirect(bytes: &[u8], pairs: &[(MemberRef, MemberRef)]) -> Result<Vec<u8>> {
    let mut class = ClassFile::read(bytes)?;
    for method in 0..class.methods.len() {
        let Some(code) = class.code(method)? else { continue };
        let mut edits = Edits::of(&code);
        for (position, op) in code.ops().iter().enumerate() {
            let Some(callee) = op.callee().filter(|_| op.opcode() != INVOKESPECIAL) else {
                continue;
            };
            let callee = class.pool.member(callee)?;
            if let Some((_, stub)) = pairs.iter().find(|it| it.0 == callee) {
                let stub = class.pool.add_method(&stub.owner, &stub.name, &stub.descriptor)?;
                edits.replace(position, Op::pooled(INVOKESTATIC, stub));
            }
        }
        if !edits.is_empty() {
            let encoded = edits.apply(code, &mut class.pool)?.encode()?;
            class.set_code(method, encoded);
        }
    }
    class.write()
}
