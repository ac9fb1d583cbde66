//! The text in a builder or a writer.

use crate::expr::Op::{Add, Length, Substring};
use crate::expr::{Const, Expr, Exprs};
use crate::memory::{Deps, ObjectId, Shadow};
use crate::models::State;
use crate::models::model::Model;

/// Plain text is kept apart from the expression, so that most builders never make one.
#[derive(Clone, Debug, Default)]
pub struct Buffer {
    /// The text before a stretch that nobody recorded. The other fields hold what follows it.
    before_gap: Option<Expr>,
    head: Option<Expr>,
    tail: Vec<u16>,
    pub deps: Deps,
}

impl Buffer {
    pub fn is_plain(&self) -> bool {
        self.head.or(self.before_gap).is_none()
    }

    pub fn push_plain(&mut self, units: &[u16]) {
        self.tail.extend(units);
    }

    pub fn push(&mut self, text: Expr, exprs: &mut Exprs) -> Option<()> {
        if let Some(plain) = exprs.as_constant(text) {
            self.tail.extend(plain.as_text()?.iter());
        } else {
            let before = self.text_after_gap(exprs)?;
            self.head = Some(exprs.concat([before, text])?);
            self.tail.clear();
        }
        Some(())
    }

    /// Adds text that is unknown, but the same for all inputs.
    pub fn push_gap(&mut self, exprs: &mut Exprs) -> Option<()> {
        match self.before_gap {
            None => self.before_gap = Some(self.text_after_gap(exprs)?),
            Some(_) if self.head.is_some() => return None,
            Some(_) => {}
        }
        (self.head, self.tail) = (None, Vec::new());
        Some(())
    }

    /// Learns what the gap holds from the whole text.
    pub fn close_gap(&mut self, whole: &[u16], exprs: &mut Exprs) -> Option<()> {
        let Some(before) = self.before_gap.take() else { return Some(()) };
        let after = self.text_after_gap(exprs)?;
        let end = whole.len().checked_sub(exprs.recorded_length(after)?)?;
        let gap = whole.get(exprs.recorded_length(before)?..end)?;
        self.become_parts([before, exprs.constant(gap), after], exprs)
    }

    pub fn text(&self, exprs: &mut Exprs) -> Option<Expr> {
        self.text_after_gap(exprs).filter(|_| self.before_gap.is_none())
    }

    fn text_after_gap(&self, exprs: &mut Exprs) -> Option<Expr> {
        let tail = exprs.constant(self.tail.as_slice());
        exprs.concat(self.head.into_iter().chain([tail]))
    }

    pub fn length(&self, exprs: &mut Exprs) -> Option<Expr> {
        self.before_gap.is_none().then_some(())?;
        let tail = exprs.constant(self.tail.len() as i32);
        let Some(head) = self.head else { return Some(tail) };
        let head = exprs.apply(Length, &[head])?;
        exprs.apply(Add, &[head, tail])
    }

    /// Replaces `begin..end`, which must be in range, by `new`.
    pub fn splice(&mut self, [begin, end, new]: [Expr; 3], exprs: &mut Exprs) -> Option<()> {
        let constants = [begin, end, new].map(|expr| exprs.as_constant(expr));
        if let (None, [Some(&Const::Int(begin)), Some(&Const::Int(end)), Some(Const::Str(new))]) =
            (self.head, constants)
        {
            self.tail.splice(begin as usize..end as usize, new.iter().copied());
            return Some(());
        }
        let (text, zero) = (self.text(exprs)?, exprs.constant(0));
        let is_to_the_end = end == self.length(exprs)?;
        let last = if is_to_the_end { end } else { exprs.apply(Length, &[text])? };
        let before = exprs.apply(Substring, &[text, zero, begin])?;
        let after = exprs.apply(Substring, &[text, end, last])?;
        self.become_parts([before, new, after], exprs)
    }

    fn become_parts(&mut self, parts: [Expr; 3], exprs: &mut Exprs) -> Option<()> {
        (self.head, self.tail) = (None, Vec::new());
        parts.into_iter().try_for_each(|part| self.push(part, exprs))
    }
}

impl Model<'_> {
    /// The object that has the `Buffer` which `builder` writes to.
    pub fn buffer_owner(&mut self, builder: Shadow) -> Option<ObjectId> {
        let id = self.open(builder)?;
        let owner = if let State::BufferOf(owner) = self.state(id)? { *owner } else { id };
        self.note(self.memory.heap.taint(owner));
        matches!(self.state(owner)?, State::Buffer(_)).then_some(owner)
    }

    pub fn with_buffer<T>(
        &mut self,
        owner: ObjectId,
        step: impl FnOnce(&mut Buffer, &mut Exprs) -> Option<T>,
    ) -> Option<T> {
        let State::Buffer(buffer) = self.memory.heap.state_mut(owner)? else { return None };
        step(buffer, &mut self.memory.exprs)
    }

    /// Notes what the text in the buffer depends on.
    pub fn read_buffer(&mut self, owner: ObjectId) -> Option<()> {
        let deps = self.with_buffer(owner, |buffer, _| Some(buffer.deps))?;
        self.note(deps);
        Some(())
    }

    pub fn buffered_text(&mut self, builder: Shadow) -> Option<Expr> {
        // The text of a `PrintWriter` is not what was written to it.
        (!self.is_a(builder, "java.io.PrintWriter")).then_some(())?;
        let owner = self.buffer_owner(builder)?;
        self.read_buffer(owner)?;
        self.with_buffer(owner, |buffer, exprs| buffer.text(exprs))
    }
}
