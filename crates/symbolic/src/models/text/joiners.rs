//! `StringJoiner`, and its opposite, `String.split`.

use crate::call::Modelled;
use crate::expr::{Expr, Op};
use crate::memory::{Concrete, Description, Shadow};
use crate::models::State;
use crate::models::model::Model;

const MOST_PIECES: usize = 256;

#[derive(Clone, Debug)]
pub struct Joiner {
    /// The separator, prefix and suffix, as far as they were given.
    pub frame: Vec<Shadow>,
    pub items: Vec<Shadow>,
}

pub fn new(m: &mut Model, _: &str, operands: &[Shadow]) -> Option<Modelled> {
    let frame = operands.get(1..)?.to_vec();
    frame.iter().all(|&part| m.is_a(part, "java.lang.String")).then_some(())?;
    m.makes(State::Joiner(Joiner { frame, items: Vec::new() }))
}

pub fn joiner(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    match (method, operands) {
        ("add(T)", &[this, item]) if m.is_a(item, "java.lang.String") => {
            let id = m.open(this)?;
            let State::Joiner(joiner) = m.memory.heap.state_mut(id)? else { return None };
            joiner.items.push(item);
            Some(this.into())
        }
        ("toString()", &[this]) => m.print(this, "O").and_then(|text| m.gives(text)),
        _ => None,
    }
}

impl Model<'_> {
    pub fn print_joiner(&mut self, joiner: &Joiner) -> Option<Expr> {
        let frame: Option<Vec<Expr>> = joiner.frame.iter().map(|&it| self.content(it)).collect();
        let frame = frame?;
        let separator = frame.first().copied().unwrap_or(term!(self, ""));
        let inside = self.print_all(&joiner.items, "O", separator)?;
        self.memory
            .exprs
            .concat([frame.get(1), Some(&inside), frame.get(2)].into_iter().flatten().copied())
    }

    /// `text.split(regex, limit)`, for a pattern that is plain text.
    pub fn split(
        &mut self,
        text: Shadow,
        regex: Shadow,
        limit: Option<Shadow>,
    ) -> Option<Modelled> {
        let class = self.memory.heap.class(text.concrete.as_object()?).cloned();
        let separator = self.content(regex).and_then(|regex| self.literal_pattern(regex))?;
        let limit =
            limit.map_or(Some(0), |it| self.content(it).and_then(|it| self.pin(it))?.as_int())?;
        let pieces = self.content(text).and_then(|text| self.pieces(text, separator, limit))?;
        // The trace shows a piece only when it is read, so until then an equal string stands in.
        let stand_ins: Vec<_> = pieces
            .into_iter()
            .map(|piece| {
                let id = self.memory.heap.add(class.clone(), Description::Value(self.value(piece)));
                Some(self.shadow(Concrete::Object(id), Some(piece)))
            })
            .collect();
        self.store(self.result()?.as_object()?, 0, stand_ins);
        self.done()
    }

    fn pieces(&mut self, text: Expr, separator: Expr, limit: i32) -> Option<Vec<Expr>> {
        let (mut pieces, mut start) = (Vec::new(), term!(self, 0));
        while limit <= 0 || pieces.len() + 1 < limit as usize {
            let end = term!(self, IndexOf(text, separator, start));
            if holds!(self, Lt(end, 0)) {
                break;
            }
            (pieces.len() < MOST_PIECES).then_some(())?;
            pieces.push(self.memory.exprs.apply(Op::Substring, &[text, start, end])?);
            start = term!(self, Add(end, Length(separator)));
        }
        let (was_split, length) = (!pieces.is_empty(), term!(self, Length(text)));
        pieces.push(self.memory.exprs.apply(Op::Substring, &[text, start, length])?);
        while let Some(&last) = pieces.last().filter(|_| was_split && limit == 0)
            && holds!(self, Eq(Length(last), 0))
        {
            pieces.pop();
        }
        Some(pieces)
    }
}
