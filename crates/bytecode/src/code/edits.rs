//! Insertions into one method, gathered from any number of probe sets and applied at once.
//! Inserted code must not jump, and must leave the stack and the method's locals as it found them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::body::{Code, FRAMES_ATTRIBUTE, Handler, Table};
use super::frame::Frame;
use super::op::Op;
use crate::error::{ClassError, Result};
use crate::pool::Pool;

const TOO_MANY_SLOTS: ClassError = ClassError::TooLarge("65,535 slots");

/// Positions are those of the unedited code. Edits at one position nest: the first is outermost.
#[derive(Debug)]
pub struct Edits {
    entry: Vec<Op>,
    changes: BTreeMap<usize, Change>,
    catch_alls: Vec<(usize, Vec<Op>)>,
    prologue_catch: Option<(usize, Vec<Op>)>,
    max_locals: u16,
    extra_stack: u16,
}

#[derive(Debug, Default)]
struct Change {
    before: Vec<Op>,
    replacement: Option<Op>,
    after: Vec<Op>,
    past: Vec<Op>,
}

/// Where the instructions went, by their old positions.
#[derive(Default)]
struct Moves {
    /// The start of the code inserted before each instruction, and then the old code's end.
    starts: Vec<usize>,
    instructions: Vec<usize>,
    /// Like `starts`, but ahead of the code inserted past the previous instruction.
    boundaries: Vec<usize>,
}

impl Edits {
    pub fn of(code: &Code) -> Self {
        Self {
            entry: Vec::new(),
            changes: BTreeMap::new(),
            catch_alls: Vec::new(),
            prologue_catch: None,
            max_locals: code.max_locals,
            extra_stack: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entry.is_empty()
            && self.changes.is_empty()
            && self.catch_alls.is_empty()
            && self.prologue_catch.is_none()
    }

    /// Runs once a call, even if a loop jumps back to the first instruction.
    pub fn at_entry(&mut self, ops: impl IntoIterator<Item = Op>) {
        self.entry.extend(ops);
    }

    /// Runs however the instruction is reached, and belongs to its line and its handlers.
    pub fn before(&mut self, position: usize, ops: impl IntoIterator<Item = Op>) {
        self.changes.entry(position).or_default().before.extend(ops);
    }

    /// Runs when the instruction falls through.
    pub fn after(&mut self, position: usize, ops: impl IntoIterator<Item = Op>) {
        self.changes.entry(position).or_default().after.splice(0..0, ops);
    }

    /// Runs when the instruction falls through, but under the handlers of the next one.
    pub fn past(&mut self, position: usize, ops: impl IntoIterator<Item = Op>) {
        self.changes.entry(position).or_default().past.extend(ops);
    }

    pub fn replace(&mut self, position: usize, op: Op) {
        self.changes.entry(position).or_default().replacement = Some(op);
    }

    /// Appends a handler for whatever the method's own handlers let through from `position` on.
    /// It finds the exception on the stack, may read no local, and must end in a throw.
    pub fn catch_all(&mut self, position: usize, ops: impl IntoIterator<Item = Op>) {
        self.catch_alls.push((position, ops.into_iter().collect()));
    }

    /// The same for a constructor's code up to its call of `super(...)` at `position`.
    /// A class too old for frames gets none, since its verifier may refuse one there.
    pub fn catch_in_prologue(&mut self, position: usize, ops: impl IntoIterator<Item = Op>) {
        self.prologue_catch = Some((position, ops.into_iter().collect()));
    }

    /// Returns the first of `count` new slots. No frame names them, so a value in one
    /// lasts only from the code before an instruction to the code after it.
    pub fn fresh_locals(&mut self, count: usize) -> Result<u16> {
        let first = self.max_locals;
        self.max_locals = (usize::from(first) + count).try_into().map_err(|_| TOO_MANY_SLOTS)?;
        Ok(first)
    }

    /// Says that some inserted code needs this many slots above the method's own stack.
    pub fn need_stack(&mut self, slots: u16) {
        self.extra_stack = self.extra_stack.max(slots);
    }

    pub fn apply(mut self, mut code: Code, pool: &mut Pool) -> Result<Code> {
        let mut ops = self.entry;
        let mut moves = Moves { boundaries: vec![ops.len()], ..Moves::default() };
        for (position, op) in code.ops.into_iter().enumerate() {
            let change = self.changes.remove(&position).unwrap_or_default();
            moves.starts.push(ops.len());
            ops.extend(change.before);
            moves.instructions.push(ops.len());
            ops.push(change.replacement.unwrap_or(op));
            ops.extend(change.after);
            moves.boundaries.push(ops.len());
            ops.extend(change.past);
        }
        moves.starts.push(ops.len());
        code.ops = ops;
        code.max_locals = self.max_locals;
        code.max_stack = code.max_stack.checked_add(self.extra_stack).ok_or(TOO_MANY_SLOTS)?;
        moves.update(&mut code);
        // Each of these also covers the handlers before it.
        for (position, handler) in self.catch_alls {
            let covers = moves.starts[position]..code.ops.len();
            append_handler(&mut code, covers, handler, Frame::catching, pool)?;
        }
        if let Some((position, handler)) = self.prologue_catch.filter(|_| code.has_frames) {
            let covers = moves.starts[0]..moves.starts[position];
            append_handler(&mut code, covers, handler, Frame::catching_in_prologue, pool)?;
        }
        Ok(code)
    }
}

impl Moves {
    fn update(&self, code: &mut Code) {
        let follow = |position: &mut usize| *position = self.starts[*position];
        // The first line and the parameters also cover the code inserted at the entry.
        let follow_unless_first = |position: &mut usize| {
            if *position > 0 {
                follow(position);
            }
        };
        code.ops.iter_mut().flat_map(Op::targets_mut).for_each(follow);
        for Handler { covers, target, .. } in &mut code.handlers {
            *covers = self.boundaries[covers.start]..self.boundaries[covers.end];
            follow(target);
        }
        // An opaque table may hold offsets, which would now be wrong.
        code.tables.retain(|(_, table)| !matches!(table, Table::Opaque(_)));
        for (_, table) in &mut code.tables {
            match table {
                Table::Lines(lines) => {
                    lines.iter_mut().for_each(|start| follow_unless_first(&mut start.at));
                }
                Table::Variables(variables) => {
                    for variable in variables {
                        follow_unless_first(&mut variable.scope.start);
                        follow_unless_first(&mut variable.scope.end);
                    }
                }
                Table::Frames(frames) => {
                    for frame in frames {
                        follow(&mut frame.at);
                        frame.allocations_mut().for_each(|new| *new = self.instructions[*new]);
                    }
                }
                Table::Opaque(_) => {}
            }
        }
    }
}

fn append_handler(
    code: &mut Code,
    covers: Range<usize>,
    ops: Vec<Op>,
    frame: fn(usize, u16) -> Frame,
    pool: &mut Pool,
) -> Result<()> {
    let target = code.ops.len();
    code.ops.extend(ops);
    code.handlers.push(Handler { covers, target, class: 0 });
    if !code.has_frames {
        return Ok(());
    }
    let frame = frame(target, pool.add_class("java.lang.Throwable")?);
    match code.tables.iter_mut().find(|(_, table)| matches!(table, Table::Frames(_))) {
        Some((_, Table::Frames(frames))) => frames.push(frame),
        _ => code.tables.push((pool.add_text(FRAMES_ATTRIBUTE)?, Table::Frames(vec![frame]))),
    }
    Ok(())
}
