//! The outline of a class file. Attributes stay as bytes until somebody asks for them,
//! so whatever is not rewritten is copied.

use std::borrow::Cow;

use crate::bytes::{Reader, Writer};
use crate::code::Code;
use crate::error::{ClassError, Result};
use crate::pool::{MemberRef, Pool};

const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];
const FIRST_VERSION_WITH_FRAMES: u16 = 50;
const BOOTSTRAP_METHODS: &str = "BootstrapMethods";

/// Names and types are indexes into `pool`.
#[derive(Debug)]
pub struct ClassFile<'a> {
    pub minor_version: u16,
    pub major_version: u16,
    pub pool: Pool<'a>,
    pub access: u16,
    pub this_class: u16,
    /// Zero for `Object` and for a module.
    pub superclass: u16,
    pub interfaces: Vec<u16>,
    pub fields: Vec<Member<'a>>,
    pub methods: Vec<Member<'a>>,
    pub attributes: Vec<Attribute<'a>>,
}

#[derive(Debug)]
pub struct Member<'a> {
    pub access: u16,
    pub name: u16,
    pub descriptor: u16,
    pub attributes: Vec<Attribute<'a>>,
}

#[derive(Debug)]
pub struct Attribute<'a> {
    pub name: u16,
    pub bytes: Cow<'a, [u8]>,
}

/// How a dynamic call site or constant is linked: a method handle and its constant arguments.
#[derive(Debug)]
pub(crate) struct Bootstrap {
    pub method: u16,
    pub arguments: Vec<u16>,
}

impl<'a> ClassFile<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        Reader::whole(bytes.strip_prefix(&MAGIC).ok_or(ClassError::NotAClass)?, |reader| {
            Ok(Self {
                minor_version: reader.u16()?,
                major_version: reader.u16()?,
                pool: Pool::read(reader)?,
                access: reader.u16()?,
                this_class: reader.u16()?,
                superclass: reader.u16()?,
                interfaces: reader.table(Reader::u16)?,
                fields: reader.table(Member::read)?,
                methods: reader.table(Member::read)?,
                attributes: reader.table(Attribute::read)?,
            })
        })
    }

    pub fn write(&self) -> Result<Vec<u8>> {
        let mut out = MAGIC.to_vec();
        out.u16(self.minor_version);
        out.u16(self.major_version);
        self.pool.write(&mut out);
        out.u16(self.access);
        out.u16(self.this_class);
        out.u16(self.superclass);
        out.indexes(&self.interfaces)?;
        out.table(&self.fields, Member::write)?;
        out.table(&self.methods, Member::write)?;
        out.table(&self.attributes, Attribute::write)?;
        Ok(out)
    }

    /// Decodes the body of the method at this position, if it has one.
    pub fn code(&self, method: usize) -> Result<Option<Code>> {
        let has_frames = self.major_version >= FIRST_VERSION_WITH_FRAMES;
        let bytes = self.methods.get(method).and_then(|m| self.attribute(&m.attributes, "Code"));
        bytes.map(|bytes| Code::decode(bytes, &self.pool, has_frames)).transpose()
    }

    pub(crate) fn method_id(&self, method: usize) -> Result<MemberRef> {
        Ok(MemberRef {
            owner: self.pool.class_name(self.this_class)?,
            name: self.pool.text(self.methods[method].name)?,
            descriptor: self.pool.text(self.methods[method].descriptor)?,
        })
    }

    /// Replaces the body of the method at this position with the result of [`Code::encode`].
    pub fn set_code(&mut self, method: usize, encoded: Vec<u8>) {
        if let Some(method) = self.methods.get_mut(method) {
            replace(&mut method.attributes, &self.pool, "Code", encoded);
        }
    }

    pub(crate) fn attribute<'b>(&self, among: &'b [Attribute], name: &str) -> Option<&'b [u8]> {
        among.iter().find(|each| self.pool.is_text(each.name, name)).map(|found| &*found.bytes)
    }

    pub(crate) fn bootstraps(&self) -> Result<Vec<Bootstrap>> {
        let Some(bytes) = self.attribute(&self.attributes, BOOTSTRAP_METHODS) else {
            return Ok(Vec::new());
        };
        Reader::new(bytes).table(|reader| {
            Ok(Bootstrap { method: reader.u16()?, arguments: reader.table(Reader::u16)? })
        })
    }

    pub(crate) fn set_bootstraps(&mut self, bootstraps: &[Bootstrap]) -> Result<()> {
        let mut bytes = Vec::new();
        bytes.table(bootstraps, |out, bootstrap| {
            out.u16(bootstrap.method);
            out.indexes(&bootstrap.arguments)
        })?;
        replace(&mut self.attributes, &self.pool, BOOTSTRAP_METHODS, bytes);
        Ok(())
    }
}

fn replace(attributes: &mut [Attribute], pool: &Pool, name: &str, bytes: Vec<u8>) {
    if let Some(attribute) = attributes.iter_mut().find(|each| pool.is_text(each.name, name)) {
        attribute.bytes = bytes.into();
    }
}

impl<'a> Member<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        Ok(Self {
            access: reader.u16()?,
            name: reader.u16()?,
            descriptor: reader.u16()?,
            attributes: reader.table(Attribute::read)?,
        })
    }

    fn write(out: &mut Vec<u8>, member: &Self) -> Result<()> {
        out.u16(member.access);
        out.u16(member.name);
        out.u16(member.descriptor);
        out.table(&member.attributes, Attribute::write)
    }
}

impl<'a> Attribute<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        Ok(Self { name: reader.u16()?, bytes: reader.block()?.into() })
    }

    fn write(out: &mut Vec<u8>, attribute: &Self) -> Result<()> {
        out.u16(attribute.name);
        out.block(&attribute.bytes)
    }
}
