//! Hashes of the parts of a class that different kinds of users depend on. They are blind to lines
//! and to the order of the constant pool, and hold only within one build of Mendel.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::bytes::Reader;
use crate::class_file::{Attribute, ClassFile};
use crate::error::{ClassError, Result};
use crate::info::{ClassInfo, MethodInfo};
use crate::pool::{Constant, tag};

const PRIVATE: u16 = 0x0002;
const SYNTHETIC: u16 = 0x1000;
const BRIDGE: u16 = 0x0040;
const DEEPEST_ANNOTATION: usize = 32;
const SERIALIZATION_HOOKS: [&str; 5] =
    ["readObject", "readObjectNoData", "readResolve", "writeObject", "writeReplace"];

pub fn of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// All that a compiler or reflection can see of a class, apart from private methods that have no
/// annotation and that serialization does not call. `info` is its outline.
pub fn declarations(bytes: &[u8], info: &ClassInfo) -> Result<u64> {
    let class = ClassFile::read(bytes)?;
    let mut out = DefaultHasher::new();
    (&info.name, info.access, &info.superclass, &info.interfaces, &info.declared).hash(&mut out);
    attributes(&class, &class.attributes)?.hash(&mut out);
    for (field, raw) in info.fields.iter().zip(&class.fields) {
        if field.access & SYNTHETIC == 0 {
            (field, attributes(&class, &raw.attributes)?).hash(&mut out);
        }
    }
    for (method, raw) in info.methods.iter().zip(&class.methods) {
        let notes = attributes(&class, &raw.attributes)?;
        let is_hidden = method.access & (PRIVATE | SYNTHETIC) != 0 && method.access & BRIDGE == 0;
        if !is_hidden || !notes.is_empty() || SERIALIZATION_HOOKS.contains(&&*method.name) {
            let MethodInfo { name, descriptor, access, declared, .. } = method;
            (name, descriptor, access, &declared.signature, &declared.throws, notes).hash(&mut out);
        }
    }
    Ok(out.finish())
}

/// What a method does.
pub fn code(method: &MethodInfo) -> u64 {
    let instructions =
        Vec::from_iter(method.instructions.iter().map(|it| (it.opcode, &it.operand)));
    of((method.access, &method.catches, instructions))
}

/// The simple names of the top-level classes that a class file or a descriptor names, among other words.
pub fn names_in(bytes: &[u8]) -> BTreeSet<&[u8]> {
    let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || *byte >= 0x80;
    let words = bytes.split(|byte| !is_of_name(byte)).filter(|word| !word.is_empty());
    // A name without a package follows its length or an `L`, which may look like letters.
    words.flat_map(|word| (0..word.len().min(3)).map(move |start| &word[start..])).collect()
}

/// The hashes of the attributes that [`ClassInfo`] does not hold.
fn attributes(class: &ClassFile, all: &[Attribute]) -> Result<Vec<u64>> {
    let mut hashes = Vec::new();
    for attribute in all {
        let mut notes = Notes { class, out: DefaultHasher::new() };
        let reader = &mut Reader::new(&attribute.bytes);
        match &*class.pool.text(attribute.name)? {
            "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" => notes.list(reader)?,
            "RuntimeVisibleParameterAnnotations" => {
                (0..reader.u8()?).try_for_each(|_| notes.list(reader))?;
            }
            "AnnotationDefault" => notes.value(reader, 0)?,
            "PermittedSubclasses" => {
                reader.table(|row| class.pool.class_name(row.u16()?))?.hash(&mut notes.out);
            }
            "RuntimeVisibleTypeAnnotations" => {
                reader.table(|reader| notes.on_type(reader))?.len().hash(&mut notes.out);
            }
            _ => continue,
        }
        hashes.push(notes.out.finish());
    }
    Ok(hashes)
}

struct Notes<'a> {
    class: &'a ClassFile<'a>,
    out: DefaultHasher,
}

impl Notes<'_> {
    fn list(&mut self, reader: &mut Reader) -> Result<()> {
        reader.table(|reader| self.annotation(reader, 0))?.len().hash(&mut self.out);
        Ok(())
    }

    /// The targets are those of JVMS 4.7.20 that lie outside a method's code.
    fn on_type(&mut self, reader: &mut Reader) -> Result<()> {
        let target = reader.u8()?;
        let position = match target {
            0x13..=0x15 => 0,
            0x00 | 0x01 | 0x16 => reader.u8()?.into(),
            0x10..=0x12 | 0x17 => reader.u16()?,
            _ => return Err(ClassError::Damaged("a declaration has an annotation meant for code")),
        };
        let path = (0..reader.u8()?).map(|_| reader.u16()).collect::<Result<Vec<_>>>()?;
        (target, position, path).hash(&mut self.out);
        self.annotation(reader, 0)
    }

    fn annotation(&mut self, reader: &mut Reader, depth: usize) -> Result<()> {
        self.constant(reader)?;
        reader
            .table(|reader| self.constant(reader).and_then(|()| self.value(reader, depth)))
            .map(drop)
    }

    fn value(&mut self, reader: &mut Reader, depth: usize) -> Result<()> {
        if depth > DEEPEST_ANNOTATION {
            return Err(ClassError::Damaged("annotations nest without end"));
        }
        let kind = reader.u8()?;
        kind.hash(&mut self.out);
        match kind {
            b'@' => self.annotation(reader, depth + 1),
            b'[' => reader.table(|reader| self.value(reader, depth + 1)).map(drop),
            b'e' => self.constant(reader).and_then(|()| self.constant(reader)),
            _ => self.constant(reader),
        }
    }

    fn constant(&mut self, reader: &mut Reader) -> Result<()> {
        let (index, pool) = (reader.u16()?, &self.class.pool);
        match *pool.get(index)? {
            Constant::Narrow(tag::INTEGER | tag::FLOAT, bytes) => bytes.hash(&mut self.out),
            Constant::Wide(_, bytes) => bytes.hash(&mut self.out),
            _ => pool.text(index)?.hash(&mut self.out),
        }
        Ok(())
    }
}
