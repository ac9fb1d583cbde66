//! The changes by which the search makes a new sequence from an old one.

use super::archive::Sample;
use super::growth::{Editor, MOST_STATEMENTS};
use super::pick;
use crate::catalogue::Shape;
use crate::sequence::Expr;

const MOST_ITEMS: usize = 130;

fn is_literal(part: &Expr) -> bool {
    matches!(part, Expr::Number(_) | Expr::Text(_) | Expr::Array(..))
}

impl Editor<'_> {
    /// Makes one change. `throws` says that nothing after the last statement would run.
    pub fn change(&mut self, throws: bool, other: Option<&Sample>) {
        let length = self.sequence.len();
        if length == 0 {
            return self.add_any_call();
        }
        let position = self.random.usize(..length);
        let has_changed = match self.random.u8(..100) {
            0..46 => self.change_literal(),
            46..58 => {
                let position = if self.random.bool() { length - 1 } else { position };
                self.replace_operand(position)
            }
            58..65 if length > 1 => {
                self.sequence.remove(position, self.catalogue);
                true
            }
            65..70 => self.repeat(position),
            70..75 => self.replace_call(position),
            75..79 => other.is_some_and(|other| self.cross(other, throws)),
            79..82 => other.is_some_and(|other| self.borrow_text(other)),
            _ => false,
        };
        if !has_changed {
            let position = match self.random.u8(..3) {
                0 => length - usize::from(throws),
                1 => length - 1,
                _ => position,
            };
            self.before(position, Self::add_any_call);
        }
        self.sequence.statements.truncate(MOST_STATEMENTS);
    }

    fn change_literal(&mut self) -> bool {
        let count = self.sequence.count(is_literal);
        if count == 0 {
            return false;
        }
        if self.change_spelt_document() {
            return true;
        }
        // A string has many more ways to change than a number.
        let mut index = self.random.usize(..count);
        let mut chosen = None;
        for _ in 0..2 {
            chosen =
                self.sequence.part_mut(self.catalogue, index, &is_literal).map(|it| it.0.clone());
            if matches!(chosen, Some(Expr::Text(_))) {
                break;
            }
            index = self.random.usize(..count);
            chosen = None;
        }
        let old = chosen.or_else(|| {
            self.sequence.part_mut(self.catalogue, index, &is_literal).map(|it| it.0.clone())
        });
        let new = match old.clone() {
            Some(Expr::Number(number)) => Expr::Number(self.changed_number(number)),
            Some(Expr::Text(text)) if self.is_document(&text) => {
                Expr::Text(self.changed_document(&text))
            }
            Some(Expr::Text(text)) => Expr::Text(self.changed_text(&text)),
            Some(Expr::Array(element, mut items)) => {
                self.change_items(&mut items, &self.catalogue[element].shape);
                Expr::Array(element, items)
            }
            _ => return false,
        };
        // Values that were equal may have to stay so.
        if self.random.u8(..8) == 0 && !matches!(new, Expr::Array(..)) {
            for statement in &mut self.sequence.statements {
                statement.expr.visit_mut(&mut |part| {
                    if Some(&*part) == old.as_ref() {
                        *part = new.clone();
                    }
                });
            }
        } else if let Some((part, _)) = self.sequence.part_mut(self.catalogue, index, &is_literal) {
            *part = new;
        }
        true
    }

    /// An input that got far by one way into the class may get as far by another.
    fn borrow_text(&mut self, other: &Sample) -> bool {
        let is_text = |part: &Expr| matches!(part, Expr::Text(_));
        let mut theirs = Vec::new();
        for statement in &other.sequence.statements {
            statement.expr.visit(&mut |part| theirs.extend(is_text(part).then_some(part)));
        }
        let index = self.random.usize(..self.sequence.count(is_text).max(1));
        let place = self.sequence.part_mut(self.catalogue, index, &is_text);
        place
            .zip(pick(self.random, &theirs))
            .map(|((place, _), &new)| *place = new.clone())
            .is_some()
    }

    pub fn change_items(&mut self, items: &mut Vec<Expr>, shape: &Shape) {
        let most = if matches!(shape, Shape::Scalar(_)) { MOST_ITEMS } else { MOST_ITEMS / 8 };
        let most = most.max(items.len());
        let at = self.random.usize(..=items.len());
        let fresh = match shape {
            Shape::Scalar(kind) => Some(Expr::Number(self.number(*kind))),
            Shape::Text => Some(Expr::Text(self.text())),
            _ => pick(self.random, items).cloned(),
        };
        match (self.random.u8(..8), fresh) {
            (0..2, _) if at < items.len() => drop(items.remove(at)),
            (2, _) => items.extend_from_within(at..),
            (3, _) if at < items.len() => items.swap(0, at),
            (4, Some(item)) if matches!(shape, Shape::Scalar(_)) => {
                items.resize(self.random.usize(..2 * items.len() + 18), item);
            }
            (_, Some(item)) => items.insert(at, item),
            _ => {}
        }
        items.truncate(most);
    }

    fn replace_operand(&mut self, position: usize) -> bool {
        let catalogue = self.catalogue;
        let mut statement = self.sequence.statements[position].clone();
        let count = statement.expr.count(|_| true);
        if count < 2 {
            return false;
        }
        let mut index = self.random.usize(1..count);
        let is_receiver = index == 1
            && statement.expr.call().is_some_and(|it| catalogue[it].operation.has_receiver());
        let Some((part, of)) =
            statement.expr.part_mut((statement.of, catalogue), &mut index, &|_| true)
        else {
            return false;
        };
        let (new, position) = self.before(position, |editor| {
            let new = if is_receiver { editor.receiver(of, 0) } else { Some(editor.value(of, 0)) };
            (new, editor.sequence.len())
        });
        let Some(new) = new else { return false };
        *part = new;
        self.sequence.statements[position] = statement;
        true
    }

    /// Many states are reached only by doing the same thing several times.
    fn repeat(&mut self, position: usize) -> bool {
        let statement = self.sequence.statements[position].clone();
        let times = if self.random.u8(..4) == 0 { self.random.usize(2..34) } else { 1 };
        let varies = self.random.bool();
        let place = self.random.usize(position..=self.sequence.len());
        self.before(place, |editor| {
            for _ in 0..times {
                let mut expr = statement.expr.clone();
                expr.visit_mut(&mut |part| match part {
                    Expr::Number(number) if varies => *number = editor.changed_number(*number),
                    Expr::Text(text) if varies => *text = editor.changed_text(text),
                    _ => {}
                });
                editor.add(statement.of, expr);
            }
        });
        true
    }

    /// Another maker of the same thing, or another method with as many of the operands as fit.
    fn replace_call(&mut self, position: usize) -> bool {
        let catalogue = self.catalogue;
        let old = self.sequence.statements[position].clone();
        let Expr::Call(old_call, old_operands) = &old.expr else { return false };
        let is_used = self.sequence.statements.iter().any(|it| it.expr.uses(old.name));
        let calls = match catalogue[*old_call].operands.first() {
            _ if is_used => &catalogue[old.of].makers,
            Some(&receiver) if catalogue[*old_call].operation.has_receiver() => {
                &catalogue[receiver].methods
            }
            _ => &catalogue.offered,
        };
        let Some(&call) = pick(self.random, calls) else { return false };
        let mut spare = Vec::from_iter(catalogue[*old_call].operands.iter().zip(old_operands));
        let added = self.before(position, |editor| {
            let mut operands = Vec::new();
            for (index, &of) in catalogue[call].operands.iter().enumerate() {
                operands.push(match spare.iter().position(|it| *it.0 == of) {
                    Some(found) => spare.remove(found).1.clone(),
                    None if index == 0 && catalogue[call].operation.has_receiver() => {
                        editor.receiver(of, 0)?
                    }
                    None => editor.value(of, 0),
                });
            }
            Some((
                editor.add(catalogue[call].result, Expr::Call(call, operands)),
                editor.sequence.len(),
            ))
        });
        let Some((name, position)) = added else { return false };
        if is_used && !catalogue.fits(catalogue[call].result, old.of) {
            return true;
        }
        self.sequence.statements.remove(position);
        self.sequence.rename(position, old.name, name);
        true
    }

    /// Goes on with the calls of another sequence, on this one's objects where they fit.
    fn cross(&mut self, other: &Sample, throws: bool) -> bool {
        let keeps_last = throws || self.random.bool();
        let last = if keeps_last { self.sequence.statements.pop() } else { None };
        let start = self
            .sequence
            .append(&other.sequence.first(other.sequence.len() - usize::from(other.throws)));
        let catalogue = self.catalogue;
        let shared = (start..self.sequence.len()).find_map(|position| {
            let theirs = &self.sequence.statements[position];
            let ours = self.sequence.statements[..start].iter().find(|it| it.of == theirs.of)?;
            (!catalogue[theirs.of].methods.is_empty()).then_some((position, theirs.name, ours.name))
        });
        if let Some((position, theirs, ours)) = shared {
            if self.random.bool() {
                self.sequence.statements.remove(position);
                self.sequence.rename(position, theirs, ours);
            } else if let Some(mut last) = last.clone() {
                last.expr.visit_mut(&mut |part| {
                    if *part == Expr::Variable(ours) {
                        *part = Expr::Variable(theirs);
                    }
                });
                self.next_name = self.next_name.max(self.sequence.unused_name());
                self.add(last.of, last.expr);
                return true;
            }
        }
        self.next_name = self.next_name.max(self.sequence.unused_name());
        last.map(|last| self.add(last.of, last.expr));
        true
    }
}
