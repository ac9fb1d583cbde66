//! The `Code` attribute: instructions, and the tables that point into them.
//! Decoding and then encoding gives back the same bytes.

use std::ops::Range;

use super::frame::{self, Frame};
use super::offsets::Offsets;
use super::op::{self, Op};
use crate::bytes::{Reader, Writer};
use crate::error::Result;
use crate::pool::Pool;

pub(super) const FRAMES_ATTRIBUTE: &str = "StackMapTable";

/// A method's body. It changes only through [`Edits`](super::Edits), which keeps it consistent.
#[derive(Debug)]
pub struct Code {
    pub(super) max_stack: u16,
    pub(super) max_locals: u16,
    pub(super) ops: Vec<Op>,
    pub(super) handlers: Vec<Handler>,
    /// Each with the constant of its name.
    pub(super) tables: Vec<(u16, Table)>,
    /// Whether the class is new enough for the JVM to read frames.
    pub(super) has_frames: bool,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub covers: Range<usize>,
    pub target: usize,
    /// Zero catches everything.
    pub class: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct LineStart {
    pub at: usize,
    pub line: u16,
}

#[derive(Debug)]
pub(super) struct Variable {
    pub scope: Range<usize>,
    name_type_and_slot: [u8; 6],
}

#[derive(Debug)]
pub(super) enum Table {
    Lines(Vec<LineStart>),
    Variables(Vec<Variable>),
    Frames(Vec<Frame>),
    /// Type annotations, or anything else that the JVM ignores.
    Opaque(Vec<u8>),
}

impl Code {
    pub(crate) fn decode(bytes: &[u8], pool: &Pool, has_frames: bool) -> Result<Self> {
        Reader::whole(bytes, |reader| {
            let (max_stack, max_locals) = (reader.u16()?, reader.u16()?);
            let (ops, offsets) = op::decode(reader.block()?)?;
            let handlers = reader.table(|reader| {
                let start = offsets.instruction(reader.u16()?.into())?;
                let end = offsets.boundary(reader.u16()?.into())?;
                let target = offsets.instruction(reader.u16()?.into())?;
                Ok(Handler { covers: start..end, target, class: reader.u16()? })
            })?;
            let tables = reader.table(|reader| {
                let name = reader.u16()?;
                let is_named = |text: &str| pool.is_text(name, text);
                Ok((name, Table::decode(reader.block()?, is_named, &offsets, has_frames)?))
            })?;
            Ok(Self { max_stack, max_locals, ops, handlers, tables, has_frames })
        })
    }

    /// Fails with `TooLarge` if the code or a jump has outgrown the format.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let (instructions, offsets) = op::encode(&self.ops)?;
        let mut out = Vec::new();
        out.u16(self.max_stack);
        out.u16(self.max_locals);
        out.block(&instructions)?;
        out.table(&self.handlers, |out, handler| {
            for position in [handler.covers.start, handler.covers.end, handler.target] {
                out.u16(offsets.offset(position)?);
            }
            out.u16(handler.class);
            Ok(())
        })?;
        out.table(&self.tables, |out, (name, table)| {
            out.u16(*name);
            out.block(&table.encode(&offsets)?)
        })?;
        Ok(out)
    }

    pub fn max_locals(&self) -> u16 {
        self.max_locals
    }

    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    /// The slot and the constant with the name of each local that is in scope from the start.
    pub(crate) fn first_variables(&self, pool: &Pool) -> Vec<(u16, u16)> {
        let named =
            self.tables.iter().filter(|(name, _)| pool.is_text(*name, "LocalVariableTable"));
        let variables = named.flat_map(|(_, table)| match table {
            Table::Variables(variables) => variables.as_slice(),
            _ => &[],
        });
        let slot_and_name = |variable: &Variable| {
            let [name @ .., _, _, high, low] = variable.name_type_and_slot;
            (u16::from_be_bytes([high, low]), u16::from_be_bytes(name))
        };
        variables.filter(|variable| variable.scope.start == 0).map(slot_and_name).collect()
    }

    pub fn handlers(&self) -> &[Handler] {
        &self.handlers
    }

    /// Where source lines start, in the order of the instructions.
    pub fn line_starts(&self) -> Vec<LineStart> {
        let mut starts = Vec::<LineStart>::new();
        for (_, table) in &self.tables {
            if let Table::Lines(lines) = table {
                starts.extend(lines.iter().filter(|start| start.at < self.ops.len()));
            }
        }
        starts.sort_by_key(|start| start.at);
        starts
    }

    /// The source line of each instruction.
    pub fn lines(&self) -> Vec<Option<u32>> {
        let mut starts = self.line_starts().into_iter().peekable();
        let mut line = None;
        let line_at = |position| {
            while let Some(start) = starts.next_if(|start| start.at == position) {
                line = Some(start.line.into());
            }
            line
        };
        (0..self.ops.len()).map(line_at).collect()
    }

    /// Whether a frame at or after this position says that `this` awaits its constructor.
    pub(crate) fn has_uninitialized_this_from(&self, position: usize) -> bool {
        self.tables.iter().any(|(_, table)| match table {
            Table::Frames(frames) => {
                frames.iter().any(|frame| frame.at >= position && frame.names_uninitialized_this())
            }
            _ => false,
        })
    }
}

impl Table {
    fn decode(
        bytes: &[u8],
        is_named: impl Fn(&str) -> bool,
        offsets: &Offsets,
        has_frames: bool,
    ) -> Result<Self> {
        let line = |reader: &mut Reader| {
            Ok(LineStart { at: offsets.nearest(reader.u16()?.into()), line: reader.u16()? })
        };
        let variable = |reader: &mut Reader| {
            let (start, length) = (usize::from(reader.u16()?), usize::from(reader.u16()?));
            let scope = offsets.nearest(start)..offsets.nearest(start + length);
            Ok(Variable { scope, name_type_and_slot: reader.array()? })
        };
        Reader::whole(bytes, |reader| {
            if is_named("LineNumberTable") {
                reader.table(line).map(Self::Lines)
            } else if is_named("LocalVariableTable") || is_named("LocalVariableTypeTable") {
                reader.table(variable).map(Self::Variables)
            } else if has_frames && is_named(FRAMES_ATTRIBUTE) {
                frame::read_table(reader, offsets).map(Self::Frames)
            } else {
                Ok(Self::Opaque(reader.take(bytes.len())?.to_vec()))
            }
        })
    }

    fn encode(&self, offsets: &Offsets) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        match self {
            Self::Lines(lines) => out.table(lines, |out, start| {
                out.u16(offsets.offset(start.at)?);
                out.u16(start.line);
                Ok(())
            })?,
            Self::Variables(variables) => out.table(variables, |out, variable| {
                let start = offsets.offset(variable.scope.start)?;
                out.u16(start);
                out.u16(offsets.offset(variable.scope.end)? - start);
                out.extend(variable.name_type_and_slot);
                Ok(())
            })?,
            Self::Frames(frames) => frame::write_table(&mut out, frames, offsets)?,
            Self::Opaque(bytes) => out.extend(bytes),
        }
        Ok(out)
    }
}
