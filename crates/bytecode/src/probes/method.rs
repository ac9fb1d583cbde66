//! What every probe set is given: one method to read, and the means to add to it.
//! Sets see the original instructions, never each other's.

use crate::code::{Code, Edits, Op};
use crate::error::Result;
use crate::opcode::{INVOKESTATIC, LDC_W, SIPUSH};
use crate::pool::{Constant, MemberRef, Pool, tag};

pub(super) struct Method<'a, 'class> {
    pub id: &'a MemberRef,
    pub code: &'a Code,
    pub pool: &'a mut Pool<'class>,
    pub edits: Edits,
}

impl Method<'_, '_> {
    /// A call to a static method of the runtime.
    pub fn call(&mut self, class: &str, name: &str, descriptor: &str) -> Result<Op> {
        Ok(Op::pooled(INVOKESTATIC, self.pool.add_method(class, name, descriptor)?))
    }

    pub fn integer(&mut self, value: i32) -> Result<Op> {
        Ok(match i16::try_from(value) {
            Ok(value) => Op::Immediate { opcode: SIPUSH, value },
            Err(_) => {
                let constant = Constant::Narrow(tag::INTEGER, value.to_be_bytes());
                Op::pooled(LDC_W, self.pool.add(constant)?)
            }
        })
    }

    pub fn string(&mut self, text: &str) -> Result<Op> {
        Ok(Op::pooled(LDC_W, self.pool.add_string(text)?))
    }
}
