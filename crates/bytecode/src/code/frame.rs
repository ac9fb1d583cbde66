//! Stack map frames. They are moved and never computed, so each keeps its compact form
//! unless the distance to the frame before it outgrows that form.

use super::offsets::Offsets;
use crate::bytes::{Reader, Writer};
use crate::error::{ClassError, Result};

const MAX_COMPACT_DELTA: u16 = 63;
const ONE_ITEM: u8 = 64;
const ONE_ITEM_EXTENDED: u8 = 247;
/// The three tags below this one drop locals, and the three above it add some.
const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;

const UNINITIALIZED_THIS: u8 = 6;
const OBJECT: u8 = 7;
const UNINITIALIZED: u8 = 8;

#[derive(Debug)]
pub(super) struct Frame {
    pub at: usize,
    form: Form,
    locals: Vec<Type>,
    stack: Vec<Type>,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    /// The same locals and at most one item on the stack, with the distance in the tag.
    Compact,
    /// Any other frame, by its tag.
    Tagged(u8),
}

#[derive(Debug, PartialEq)]
enum Type {
    Simple(u8),
    Object(u16),
    /// The result of the `new` at this position.
    Uninitialized(usize),
}

impl Frame {
    /// The frame of a handler that reads no local.
    pub fn catching(at: usize, class: u16) -> Self {
        Self { at, form: Form::Tagged(FULL), locals: Vec::new(), stack: vec![Type::Object(class)] }
    }

    /// The same where `this` still awaits its constructor.
    pub fn catching_in_prologue(at: usize, class: u16) -> Self {
        Self { locals: vec![Type::Simple(UNINITIALIZED_THIS)], ..Self::catching(at, class) }
    }

    pub fn names_uninitialized_this(&self) -> bool {
        self.locals.contains(&Type::Simple(UNINITIALIZED_THIS))
    }

    /// The positions of the `new` instructions that the frame names.
    pub fn allocations_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        self.locals.iter_mut().chain(&mut self.stack).filter_map(|each| match each {
            Type::Uninitialized(position) => Some(position),
            _ => None,
        })
    }
}

pub(super) fn read_table(reader: &mut Reader, offsets: &Offsets) -> Result<Vec<Frame>> {
    let one = |reader: &mut Reader| read_type(reader, offsets);
    let mut earliest = 0;
    reader.table(|reader| {
        let tag = reader.u8()?;
        let (form, delta) = match tag {
            0..128 => (Form::Compact, (tag % ONE_ITEM).into()),
            ONE_ITEM_EXTENDED.. => (Form::Tagged(tag), reader.u16()?),
            _ => return Err(ClassError::Damaged("a frame has an unknown tag")),
        };
        let (locals, stack) = match tag {
            ONE_ITEM..128 | ONE_ITEM_EXTENDED => (Vec::new(), vec![one(reader)?]),
            FULL => (reader.table(one)?, reader.table(one)?),
            _ => (reader.repeat(tag.saturating_sub(SAME_EXTENDED).into(), one)?, Vec::new()),
        };
        let offset = earliest + usize::from(delta);
        earliest = offset + 1;
        Ok(Frame { at: offsets.instruction(offset)?, form, locals, stack })
    })
}

pub(super) fn write_table(out: &mut Vec<u8>, frames: &[Frame], offsets: &Offsets) -> Result<()> {
    let one = |out: &mut Vec<u8>, each: &Type| write_type(out, each, offsets);
    let mut earliest = 0;
    out.table(frames, |out, frame| {
        let offset = offsets.offset(frame.at)?;
        let delta = offset.checked_sub(earliest).ok_or(ClassError::Damaged("frames overlap"))?;
        earliest = offset.saturating_add(1);
        let tag = match (frame.form, frame.stack.is_empty()) {
            (Form::Tagged(tag), _) => tag,
            (Form::Compact, true) if delta <= MAX_COMPACT_DELTA => delta as u8,
            (Form::Compact, false) if delta <= MAX_COMPACT_DELTA => ONE_ITEM + delta as u8,
            (Form::Compact, true) => SAME_EXTENDED,
            (Form::Compact, false) => ONE_ITEM_EXTENDED,
        };
        out.push(tag);
        if tag >= ONE_ITEM_EXTENDED {
            out.u16(delta);
        }
        if tag == FULL {
            out.table(&frame.locals, one)?;
            return out.table(&frame.stack, one);
        }
        frame.locals.iter().chain(&frame.stack).try_for_each(|each| one(out, each))
    })
}

fn read_type(reader: &mut Reader, offsets: &Offsets) -> Result<Type> {
    match reader.u8()? {
        tag @ ..OBJECT => Ok(Type::Simple(tag)),
        OBJECT => reader.u16().map(Type::Object),
        UNINITIALIZED => offsets.instruction(reader.u16()?.into()).map(Type::Uninitialized),
        _ => Err(ClassError::Damaged("a frame has an unknown type")),
    }
}

fn write_type(out: &mut Vec<u8>, each: &Type, offsets: &Offsets) -> Result<()> {
    match *each {
        Type::Simple(tag) => out.push(tag),
        Type::Object(class) => {
            out.push(OBJECT);
            out.u16(class);
        }
        Type::Uninitialized(position) => {
            out.push(UNINITIALIZED);
            out.u16(offsets.offset(position)?);
        }
    }
    Ok(())
}
