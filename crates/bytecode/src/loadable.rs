//! The constants that an instruction can load, and dynamic call sites, as values.

use crate::class_file::ClassFile;
use crate::error::{ClassError, Result};
use crate::modified_utf8;
use crate::pool::{Constant, MemberRef, Pool, tag};

const NOT_LOADABLE: ClassError = ClassError::Damaged("a constant is not a value");

#[derive(Clone, Debug, PartialEq)]
pub enum Loadable {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    /// UTF-16 units.
    Text(Vec<u16>),
    Class(String),
    /// `kind` is the specification's reference kind.
    Handle {
        kind: u8,
        member: MemberRef,
    },
    /// A method type or a dynamic constant.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CallSite {
    pub name: String,
    pub descriptor: String,
    pub bootstrap: MemberRef,
    pub arguments: Vec<Loadable>,
}

impl Pool<'_> {
    pub fn loadable(&self, index: u16) -> Result<Loadable> {
        Ok(match *self.get(index)? {
            Constant::Narrow(tag::INTEGER, bytes) => Loadable::Int(i32::from_be_bytes(bytes)),
            Constant::Narrow(_, bytes) => Loadable::Float(f32::from_be_bytes(bytes)),
            Constant::Wide(tag::LONG, bytes) => Loadable::Long(i64::from_be_bytes(bytes)),
            Constant::Wide(_, bytes) => Loadable::Double(f64::from_be_bytes(bytes)),
            Constant::Single(tag::STRING, text) => {
                let Constant::Utf8(bytes) = self.get(text)? else { return Err(NOT_LOADABLE) };
                self.count_use(2 * bytes.len())?;
                Loadable::Text(modified_utf8::code_units(bytes)?)
            }
            Constant::Single(tag::CLASS, _) => Loadable::Class(self.class_name(index)?),
            Constant::Handle { kind, member } => {
                Loadable::Handle { kind, member: self.member(member)? }
            }
            Constant::Single(tag::METHOD_TYPE, _) | Constant::Pair(tag::DYNAMIC, ..) => {
                Loadable::Other
            }
            _ => return Err(NOT_LOADABLE),
        })
    }
}

impl ClassFile<'_> {
    /// The call site that an `invokedynamic` names.
    pub fn call_site(&self, index: u16) -> Result<CallSite> {
        const UNLINKED: ClassError = ClassError::Damaged("a call site has no bootstrap method");
        let &Constant::Pair(tag::INVOKE_DYNAMIC, number, rest) = self.pool.get(index)? else {
            return Err(UNLINKED);
        };
        let bootstrap = self.bootstraps()?.into_iter().nth(number.into()).ok_or(UNLINKED)?;
        let (name, descriptor) = self.pool.name_and_type(rest)?;
        let arguments = bootstrap.arguments.iter().map(|&each| self.pool.loadable(each));
        Ok(CallSite {
            name,
            descriptor,
            bootstrap: self.pool.handled_member(bootstrap.method)?,
            arguments: arguments.collect::<Result<_>>()?,
        })
    }
}
