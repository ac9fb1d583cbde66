//! The constant pool. It only ever grows at its end, so every index in the parts
//! of a class that are copied stays valid.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::bytes::{Reader, Writer};
use crate::error::{ClassError, Result};
use crate::modified_utf8;

const WRONG_KIND: ClassError = ClassError::Damaged("a constant is missing or of the wrong kind");

/// A small file can name one long text from every instruction. No real class comes near this.
const MAX_DECODED_BYTES: usize = 256 << 20;

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// A field or method as an instruction names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberRef {
    /// As `Class.getName` prints it. The member may be inherited.
    pub owner: String,
    pub name: String,
    /// As the class file has it: `(ILjava/lang/String;)V`.
    pub descriptor: String,
}

/// Entries of one layout share a variant, and carry their tag first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant<'a> {
    /// Index 0, and the index after a `long` or `double`.
    Unusable,
    Utf8(Cow<'a, [u8]>),
    Narrow(u8, [u8; 4]),
    Wide(u8, [u8; 8]),
    Single(u8, u16),
    Pair(u8, u16, u16),
    Handle {
        kind: u8,
        member: u16,
    },
}

#[derive(Debug)]
pub struct Pool<'a> {
    constants: Vec<Constant<'a>>,
    appended: HashMap<Constant<'a>, u16>,
    decoded_bytes: Cell<usize>,
}

impl<'a> Pool<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let count = usize::from(reader.u16()?);
        let mut constants = vec![Constant::Unusable];
        while constants.len() < count {
            let constant = read_constant(reader)?;
            let is_wide = matches!(constant, Constant::Wide(..));
            constants.push(constant);
            constants.extend(is_wide.then_some(Constant::Unusable));
        }
        if constants.len() != count {
            return Err(ClassError::Damaged("the constant pool has a wrong count"));
        }
        Ok(Self { constants, appended: HashMap::new(), decoded_bytes: Cell::new(0) })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.u16(self.constants.len() as u16);
        self.constants.iter().for_each(|constant| write_constant(constant, out));
    }

    pub(crate) fn get(&self, index: u16) -> Result<&Constant<'a>> {
        self.constants.get(usize::from(index)).ok_or(WRONG_KIND)
    }

    pub(crate) fn is_text(&self, index: u16, text: &str) -> bool {
        matches!(self.get(index), Ok(Constant::Utf8(bytes)) if **bytes == *text.as_bytes())
    }

    pub fn text(&self, index: u16) -> Result<String> {
        let Constant::Utf8(bytes) = self.get(index)? else { return Err(WRONG_KIND) };
        self.count_use(bytes.len() + size_of::<String>())?;
        modified_utf8::decode(bytes)
    }

    /// Accounts for the memory that one more copy of a constant takes.
    pub(crate) fn count_use(&self, bytes: usize) -> Result<()> {
        self.decoded_bytes.set(self.decoded_bytes.get().saturating_add(bytes));
        if self.decoded_bytes.get() > MAX_DECODED_BYTES {
            return Err(ClassError::Damaged("its constants expand beyond reason"));
        }
        Ok(())
    }

    /// The name as `Class.getName` prints it.
    pub fn class_name(&self, index: u16) -> Result<String> {
        let &Constant::Single(tag::CLASS, name) = self.get(index)? else { return Err(WRONG_KIND) };
        Ok(self.text(name)?.replace('/', "."))
    }

    pub(crate) fn name_and_type(&self, index: u16) -> Result<(String, String)> {
        let &Constant::Pair(tag::NAME_AND_TYPE, name, descriptor) = self.get(index)? else {
            return Err(WRONG_KIND);
        };
        Ok((self.text(name)?, self.text(descriptor)?))
    }

    pub fn member(&self, index: u16) -> Result<MemberRef> {
        let &Constant::Pair(tag::FIELD..=tag::INTERFACE_METHOD, owner, rest) = self.get(index)?
        else {
            return Err(WRONG_KIND);
        };
        let (name, descriptor) = self.name_and_type(rest)?;
        Ok(MemberRef { owner: self.class_name(owner)?, name, descriptor })
    }

    /// The member behind a method handle.
    pub(crate) fn handled_member(&self, index: u16) -> Result<MemberRef> {
        let &Constant::Handle { member, .. } = self.get(index)? else { return Err(WRONG_KIND) };
        self.member(member)
    }

    /// Runs `edit`, and takes back the constants that it added if it fails.
    pub(crate) fn attempt<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let length = self.constants.len();
        edit(self).inspect_err(|_| {
            for constant in self.constants.drain(length..) {
                self.appended.remove(&constant);
            }
        })
    }

    pub(crate) fn add(&mut self, constant: Constant<'a>) -> Result<u16> {
        if let Some(&index) = self.appended.get(&constant) {
            return Ok(index);
        }
        let index = self.constants.len() as u16;
        if index == u16::MAX {
            return Err(ClassError::TooLarge("65,535 constants"));
        }
        self.constants.push(constant.clone());
        self.appended.insert(constant, index);
        Ok(index)
    }

    pub(crate) fn add_text(&mut self, text: &str) -> Result<u16> {
        let bytes = modified_utf8::encode(text);
        if bytes.len() > usize::from(u16::MAX) {
            return Err(ClassError::TooLarge("64 KB of text"));
        }
        self.add(Constant::Utf8(bytes.into()))
    }

    pub fn add_string(&mut self, text: &str) -> Result<u16> {
        let text = self.add_text(text)?;
        self.add(Constant::Single(tag::STRING, text))
    }

    pub fn add_class(&mut self, binary_name: &str) -> Result<u16> {
        let name = self.add_text(&binary_name.replace('.', "/"))?;
        self.add(Constant::Single(tag::CLASS, name))
    }

    /// `owner` must be a class, not an interface.
    pub fn add_method(&mut self, owner: &str, name: &str, descriptor: &str) -> Result<u16> {
        let owner = self.add_class(owner)?;
        let (name, descriptor) = (self.add_text(name)?, self.add_text(descriptor)?);
        let rest = self.add(Constant::Pair(tag::NAME_AND_TYPE, name, descriptor))?;
        self.add(Constant::Pair(tag::METHOD, owner, rest))
    }
}

fn read_constant<'a>(reader: &mut Reader<'a>) -> Result<Constant<'a>> {
    let tag = reader.u8()?;
    Ok(match tag {
        tag::UTF8 => {
            let length = reader.u16()?;
            Constant::Utf8(reader.take(length.into())?.into())
        }
        tag::INTEGER | tag::FLOAT => Constant::Narrow(tag, reader.array()?),
        tag::LONG | tag::DOUBLE => Constant::Wide(tag, reader.array()?),
        tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => {
            Constant::Single(tag, reader.u16()?)
        }
        tag::FIELD..=tag::NAME_AND_TYPE | tag::DYNAMIC | tag::INVOKE_DYNAMIC => {
            Constant::Pair(tag, reader.u16()?, reader.u16()?)
        }
        tag::METHOD_HANDLE => Constant::Handle { kind: reader.u8()?, member: reader.u16()? },
        _ => return Err(ClassError::Damaged("a constant has an unknown tag")),
    })
}

fn write_constant(constant: &Constant, out: &mut Vec<u8>) {
    match *constant {
        Constant::Unusable => {}
        Constant::Utf8(ref bytes) => {
            out.push(tag::UTF8);
            out.u16(bytes.len() as u16);
            out.extend_from_slice(bytes);
        }
        Constant::Narrow(tag, bytes) => {
            out.push(tag);
            out.extend(bytes);
        }
        Constant::Wide(tag, bytes) => {
            out.push(tag);
            out.extend(bytes);
        }
        Constant::Single(tag, index) => {
            out.push(tag);
            out.u16(index);
        }
        Constant::Pair(tag, first, second) => {
            out.push(tag);
            out.u16(first);
            out.u16(second);
        }
        Constant::Handle { kind, member } => {
            out.extend([tag::METHOD_HANDLE, kind]);
            out.u16(member);
        }
    }
}
