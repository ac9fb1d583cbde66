//! A test as the search holds it: statements over the calls of a [`Catalogue`].
//! Operations and types go by number, since millions of sequences are copied and changed.

use std::sync::Arc;

use crate::catalogue::{CallId, Catalogue, TypeId};
use crate::number::{Number, Scalar};

/// A shorter array may look like text by chance.
const SHORTEST_SPELT: usize = 8;

/// UTF-16 units.
pub type Text = Arc<[u16]>;

/// Stands for a statement's result, wherever the statement moves.
pub type Name = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Null,
    Number(Number),
    Text(Text),
    Class(TypeId),
    Variable(Name),
    /// With the type of its items.
    Array(TypeId, Vec<Expr>),
    /// The operands start with the receiver, if there is one.
    Call(CallId, Vec<Expr>),
    /// It returns its argument at this position, or else its one operand.
    Lambda(TypeId, Option<u8>, Box<Expr>),
    /// A whole statement after which the sequence goes on even if it throws on purpose. It has no result.
    Caught(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    pub name: Name,
    pub of: TypeId,
    pub expr: Expr,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sequence {
    pub statements: Vec<Statement>,
}

impl Expr {
    pub fn operands(&self) -> &[Expr] {
        match self {
            Self::Array(_, operands) | Self::Call(_, operands) => operands,
            Self::Lambda(_, _, value) | Self::Caught(value) => std::slice::from_ref(value),
            _ => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Array(_, operands) | Self::Call(_, operands) => operands,
            Self::Lambda(_, _, value) | Self::Caught(value) => std::slice::from_mut(value),
            _ => &mut [],
        }
    }

    pub fn call(&self) -> Option<CallId> {
        if let Self::Call(call, _) = self { Some(*call) } else { None }
    }

    /// Visits it and its parts, outer ones first.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visitor(self);
        self.operands().iter().for_each(|operand| operand.visit(visitor));
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Expr)) {
        visitor(self);
        self.operands_mut().iter_mut().for_each(|operand| operand.visit_mut(visitor));
    }

    pub fn count(&self, is_counted: impl Fn(&Expr) -> bool) -> usize {
        let mut count = 0;
        self.visit(&mut |part| count += usize::from(is_counted(part)));
        count
    }

    /// The text in a long array of bytes or characters, if all of it is plain ASCII.
    pub fn spelt_text(&self) -> Option<Text> {
        let unit = |item: &Expr| match item {
            Self::Number(it) if matches!(it.kind, Scalar::Byte | Scalar::Char) => {
                u16::try_from(it.as_whole()).ok().filter(|it| matches!(it, 9 | 10 | 13 | 32..127))
            }
            _ => None,
        };
        match self {
            Self::Array(_, items) if items.len() >= SHORTEST_SPELT => {
                items.iter().map(unit).collect()
            }
            _ => None,
        }
    }

    pub fn uses(&self, name: Name) -> bool {
        self.count(|part| *part == Self::Variable(name)) > 0
    }

    /// The chosen part with this index in the order of `visit`, and the type that its place takes.
    /// `index` is used up on the way.
    pub fn part_mut(
        &mut self,
        (of, catalogue): (TypeId, &Catalogue),
        index: &mut usize,
        is_chosen: &impl Fn(&Expr) -> bool,
    ) -> Option<(&mut Expr, TypeId)> {
        if is_chosen(self) {
            if *index == 0 {
                return Some((self, of));
            }
            *index -= 1;
        }
        let (types, operands): (&[TypeId], _) = match self {
            Self::Call(call, operands) => (&catalogue[*call].operands, &mut operands[..]),
            Self::Array(element, items) => (std::slice::from_ref(element), &mut items[..]),
            Self::Lambda(of, _, value) => {
                (catalogue[*of].lambda_result()?, std::slice::from_mut(&mut **value))
            }
            Self::Caught(inner) => return inner.part_mut((of, catalogue), index, is_chosen),
            _ => return None,
        };
        let mut places = operands.iter_mut().zip(types.iter().cycle());
        places.find_map(|(operand, &of)| operand.part_mut((of, catalogue), index, is_chosen))
    }

    /// About how long it takes to read.
    fn size(&self) -> usize {
        let own = match self {
            Self::Text(text) => 1 + text.len() / 2,
            Self::Number(number) => 1 + usize::from(number.as_fraction().abs() > 99.0),
            Self::Call(..) => 6,
            _ => 1,
        };
        own + self.operands().iter().map(Self::size).sum::<usize>()
    }
}

impl Sequence {
    pub fn len(&self) -> usize {
        self.statements.len()
    }

    pub fn is_empty(&self) -> bool {
        self.statements.is_empty()
    }

    pub fn size(&self) -> usize {
        self.size_of_first(self.len())
    }

    pub fn size_of_first(&self, count: usize) -> usize {
        self.statements.iter().take(count).map(|statement| statement.expr.size()).sum()
    }

    pub fn first(&self, count: usize) -> Self {
        Self { statements: self.statements.iter().take(count).cloned().collect() }
    }

    pub fn unused_name(&self) -> Name {
        self.statements.iter().map(|statement| statement.name + 1).max().unwrap_or(0)
    }

    pub fn position_of(&self, name: Name) -> Option<usize> {
        self.statements.iter().position(|statement| statement.name == name)
    }

    pub fn count(&self, is_counted: impl Fn(&Expr) -> bool) -> usize {
        self.statements.iter().map(|statement| statement.expr.count(&is_counted)).sum()
    }

    /// Like [`Expr::part_mut`], counting through all statements.
    pub fn part_mut(
        &mut self,
        catalogue: &Catalogue,
        mut index: usize,
        is_chosen: &impl Fn(&Expr) -> bool,
    ) -> Option<(&mut Expr, TypeId)> {
        let mut statements = self.statements.iter_mut();
        statements.find_map(|it| it.expr.part_mut((it.of, catalogue), &mut index, is_chosen))
    }

    /// Removes a statement. Its users take the latest earlier result that fits, or else go too.
    pub fn remove(&mut self, position: usize, catalogue: &Catalogue) {
        let gone = self.statements.remove(position);
        let mut earlier = self.statements[..position].iter().rev();
        let fits =
            |it: &&Statement| catalogue.fits(it.of, gone.of) && !matches!(it.expr, Expr::Caught(_));
        if let Some(heir) = earlier.find(fits).map(|it| it.name) {
            return self.rename(position, gone.name, heir);
        }
        while let Some(user) = self.statements.iter().position(|it| it.expr.uses(gone.name)) {
            self.remove(user, catalogue);
        }
    }

    /// Lets the sequence go on if this statement throws. The users of its result are dropped.
    pub fn catch(&mut self, position: usize) {
        let mut gone = vec![self.statements[position].name];
        self.statements.retain(|it| {
            let is_user = gone.iter().any(|&name| it.expr.uses(name));
            gone.extend(is_user.then_some(it.name));
            !is_user
        });
        let expr = &mut self.statements[position].expr;
        *expr = Expr::Caught(Box::new(expr.clone()));
    }

    /// Makes the statements from `start` on use one result in the place of another.
    pub fn rename(&mut self, start: usize, old: Name, new: Name) {
        for statement in &mut self.statements[start..] {
            statement.expr.visit_mut(&mut |part| {
                if *part == Expr::Variable(old) {
                    *part = Expr::Variable(new);
                }
            });
        }
    }

    /// The same with its results named in order, so that equal tests compare equal.
    pub fn normalised(&self) -> Self {
        let mut copy = self.clone();
        for (position, statement) in copy.statements.iter_mut().enumerate() {
            statement.name = position as Name;
            statement.expr.visit_mut(&mut |part| {
                if let Expr::Variable(name) = part {
                    *name = self.position_of(*name).unwrap_or(0) as Name;
                }
            });
        }
        copy
    }

    /// Adds the statements of another sequence under new names, and returns where they start.
    pub fn append(&mut self, other: &Self) -> usize {
        let (start, offset) = (self.len(), self.unused_name());
        for mut statement in other.normalised().statements {
            statement.name += offset;
            statement.expr.visit_mut(&mut |part| {
                if let Expr::Variable(name) = part {
                    *name += offset;
                }
            });
            self.statements.push(statement);
        }
        start
    }

    pub fn push_call(&mut self, call: CallId, operands: Vec<Expr>, catalogue: &Catalogue) {
        let (name, of) = (self.unused_name(), catalogue[call].result);
        self.statements.push(Statement { name, of, expr: Expr::Call(call, operands) });
    }
}
