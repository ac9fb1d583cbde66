//! Reading and writing runs of an array's elements, and the steps between `char[]` and text.

use std::ops::Range;

use super::model::Model;
use crate::call::Modelled;
use crate::expr::{Expr, Op, Sort};
use crate::memory::{Concrete, ObjectId, Shadow};

/// A call that moves more elements than this is not followed, which bounds time and memory.
pub const LONGEST_RUN: usize = 1 << 14;

impl Model<'_> {
    pub fn array_length(&mut self, array: Shadow) -> Option<Expr> {
        let length = self.memory.heap.array_length(array.concrete.as_object()?)?;
        self.open(array)?;
        self.content(length)
    }

    /// The descriptor of an array's elements.
    pub fn element_kind(&self, array: Shadow) -> Option<String> {
        self.class_of(array)?.strip_prefix('[').map(str::to_string)
    }

    /// All the elements, if all are known.
    pub fn elements(&mut self, array: Shadow) -> Option<Vec<Shadow>> {
        let length = self.array_length(array).and_then(|length| self.pin_index(length))?;
        self.elements_in(array.concrete.as_object()?, 0..length)
    }

    fn elements_in(&self, array: ObjectId, range: Range<usize>) -> Option<Vec<Shadow>> {
        (range.len() <= LONGEST_RUN).then_some(())?;
        range.map(|index| self.memory.heap.element(array, index)).collect()
    }

    /// The indices `begin..end` of an array, required to be in it and pinned.
    pub fn range_in(&mut self, array: Shadow, begin: Expr, end: Expr) -> Option<Range<usize>> {
        let length = self.array_length(array)?;
        self.require_range(begin, end, length)?;
        let range = self.pin_index(begin)?..self.pin_index(end)?;
        (range.len() <= LONGEST_RUN).then_some(range)
    }

    /// Writes elements that depend on what has been read. `None` is one that nobody recorded.
    pub fn store(
        &mut self,
        array: ObjectId,
        start: usize,
        values: impl IntoIterator<Item = Option<Shadow>>,
    ) {
        for (index, value) in (start..).zip(values) {
            match value.map(|value| self.derived(value)) {
                Some(value) if self.memory.heap.last_stored(array, index) == Some(value) => {}
                Some(value) => self.memory.heap.set_element(array, index, value),
                None => self.memory.heap.clear_element(array, index),
            }
        }
    }

    /// The call returns an array that starts with `items`, and then a null if there is room.
    pub fn fill_result(&mut self, mut items: Vec<Shadow>) -> Option<Modelled> {
        let array = self.result()?.as_object()?;
        let length = self.memory.heap.array_length(array)?.concrete.as_int()? as usize;
        (items.len() <= length).then_some(())?;
        items.extend((items.len() < length).then_some(Shadow::from(Concrete::Null)));
        self.store(array, 0, items.into_iter().map(Some));
        self.done()
    }

    /// The text in a `char[]`: all of it, or the part that an offset and a count give.
    pub fn text_in_array(&mut self, array: Shadow, part: &[Shadow]) -> Option<Expr> {
        let units = match *part {
            [offset, count] => {
                let (offset, count) = (self.content(offset)?, self.content(count)?);
                let end = term!(self, Add(offset, count));
                let range = self.range_in(array, offset, end)?;
                self.elements_in(array.concrete.as_object()?, range)?
            }
            _ => self.elements(array)?,
        };
        let mut parts = Vec::new();
        for run in units.chunk_by(|a, b| a.is_plain() && b.is_plain()) {
            run.iter().for_each(|unit| self.note(unit.deps));
            let plain = run.iter().map(|unit| unit.concrete.as_int().map(|unit| unit as u16));
            parts.push(match run[0].is_plain() {
                true => term!(self, { plain.collect::<Option<Vec<u16>>>()? }),
                false => self.print(run[0], "C")?,
            });
        }
        self.memory.exprs.concat(parts)
    }

    /// Copies the characters of `text` from `begin` on into `slots` of an array.
    pub fn store_text(
        &mut self,
        text: Expr,
        begin: Expr,
        array: ObjectId,
        slots: Range<usize>,
    ) -> Option<()> {
        (slots.len() <= LONGEST_RUN).then_some(())?;
        let exprs = &mut self.memory.exprs;
        let is_plain = exprs.as_constant(text).and(exprs.as_constant(begin)).is_some();
        let (units, first) =
            (exprs.value(text), usize::try_from(exprs.value(begin).as_int()?).ok()?);
        let mut values = Vec::with_capacity(slots.len());
        for (offset, &unit) in units.as_text()?.get(first..first + slots.len())?.iter().enumerate()
        {
            let expr = if is_plain { None } else { self.char_after(text, begin, offset) };
            values.push(Some(self.shadow(Concrete::Int(unit.into()), expr)));
        }
        self.store(array, slots.start, values);
        Some(())
    }

    /// It needs no guard, since code that reads the element has checked that the text reaches it.
    fn char_after(&mut self, text: Expr, begin: Expr, offset: usize) -> Option<Expr> {
        let exprs = &mut self.memory.exprs;
        let offset = exprs.number(Sort::Int, offset as i64)?;
        let index = exprs.apply(Op::Add, &[begin, offset])?;
        exprs.apply(Op::CharAt, &[text, index])
    }

    pub fn char_array_of(&mut self, text: Shadow) -> Option<Modelled> {
        let text = self.content(text)?;
        self.returns_chars(text)
    }

    /// The call returns a new array of the characters of `text`.
    pub fn returns_chars(&mut self, text: Expr) -> Option<Modelled> {
        let array = self.result()?.as_object()?;
        let (begin, length) = (term!(self, 0), term!(self, Length(text)));
        let count = self.memory.exprs.recorded_length(text)?;
        self.store_text(text, begin, array, 0..count)?;
        let length = self.shadow(Concrete::Int(count as i32), Some(length));
        self.memory.heap.set_array_length(array, length);
        Some(Modelled::default())
    }

    /// `getChars(begin, end, array, offset)` of a string or a builder.
    pub fn get_chars(&mut self, text: Shadow, operands: &[Shadow]) -> Option<Modelled> {
        let &[begin, end, array, offset] = operands else { return None };
        let [text, begin, end, offset] = [text, begin, end, offset].map(|it| self.content(it));
        let (text, begin, end, offset) = (text?, begin?, end?, offset?);
        let (length, last) = (term!(self, Length(text)), term!(self, Add(offset, Sub(end, begin))));
        self.require_range(begin, end, length)?;
        let slots = self.range_in(array, offset, last)?;
        self.store_text(text, begin, array.concrete.as_object()?, slots)?;
        self.done()
    }
}
