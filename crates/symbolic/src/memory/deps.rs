//! Dynamic slicing: which inputs and calls a value was computed from, whether or not it has an
//! expression. A union takes constant time, and sets are spelled out only on demand.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::evidence::ClueId;
use crate::expr::InputId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    Input(InputId),
    /// Main code made or changed the value during the crossing with this index.
    Call(usize),
    /// Main code made the value at another time, as in a class initialiser.
    Main,
    Clue(ClueId),
}

/// An index into `Run::losses`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LossId(pub u32);

/// A set of sources in a `Dependencies`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Deps(u32);

impl Deps {
    pub const NONE: Self = Self(0);

    const INPUT: u32 = 1;
    const MAIN: u32 = 2;
    const VARIES: u32 = 4;
    const FLAG_BITS: u32 = 3;
    const FLAGS: u32 = (1 << Self::FLAG_BITS) - 1;

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn has_input(self) -> bool {
        self.0 & Self::INPUT != 0
    }

    /// Whether other inputs could change the value and leave the path as it is. If so, a value
    /// without an expression has lost it; if not, it is a constant of the path.
    pub fn may_vary(self) -> bool {
        self.0 & Self::VARIES != 0
    }

    /// Whether it has a `Source::Call` or `Source::Main`.
    pub fn has_main(self) -> bool {
        self.0 & Self::MAIN != 0
    }

    fn index(self) -> usize {
        (self.0 >> Self::FLAG_BITS) as usize
    }
}

#[derive(Clone, Copy, Debug)]
enum Set {
    One(Source),
    Union(Deps, Deps),
}

#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    /// Each with a place where one of its inputs lost its expression.
    sets: Vec<(Set, Option<LossId>)>,
}

impl Dependencies {
    pub fn of(&mut self, source: Source) -> Deps {
        let flags = match source {
            Source::Input(_) => Deps::INPUT | Deps::VARIES,
            Source::Call(_) | Source::Main => Deps::MAIN,
            Source::Clue(_) => 0,
        };
        self.add(Set::One(source), None, flags)
    }

    pub fn union(&mut self, a: Deps, b: Deps) -> Deps {
        if self.plainly_contains(a, b) {
            Deps(a.0 | b.0 & Deps::FLAGS)
        } else if self.plainly_contains(b, a) {
            Deps(b.0 | a.0 & Deps::FLAGS)
        } else {
            self.add(Set::Union(a, b), self.loss(a).or(self.loss(b)), a.0 | b.0)
        }
    }

    pub fn union_all(&mut self, all: impl IntoIterator<Item = Deps>) -> Deps {
        all.into_iter().fold(Deps::NONE, |sum, next| self.union(sum, next))
    }

    pub fn sources(&self, roots: impl IntoIterator<Item = Deps>) -> BTreeSet<Source> {
        let (mut sources, mut seen) = (BTreeSet::new(), FxHashSet::default());
        let mut pending: Vec<Deps> = roots.into_iter().collect();
        while let Some(next) = pending.pop() {
            match self.get(next).filter(|_| seen.insert(next)) {
                Some(&(Set::One(source), _)) => drop(sources.insert(source)),
                Some(&(Set::Union(a, b), _)) => pending.extend([a, b]),
                None => {}
            }
        }
        sources
    }

    pub fn inputs(&self, roots: impl IntoIterator<Item = Deps>) -> BTreeSet<InputId> {
        let input = |source| if let Source::Input(id) = source { Some(id) } else { None };
        self.sources(roots).into_iter().filter_map(input).collect()
    }

    /// In the order in which they were made.
    pub fn clues(&self, roots: impl IntoIterator<Item = Deps>) -> Vec<ClueId> {
        let clue = |source| if let Source::Clue(id) = source { Some(id) } else { None };
        self.sources(roots).into_iter().filter_map(clue).collect()
    }

    /// The same sources, for a value that does not vary with them on this path.
    pub(crate) fn without_flags(&mut self, deps: Deps) -> Deps {
        if deps.0 & Deps::FLAGS == 0 {
            deps
        } else {
            self.add(Set::Union(deps, Deps::NONE), None, 0)
        }
    }

    /// A place where an input lost its expression on its way into this set.
    pub fn loss(&self, deps: Deps) -> Option<LossId> {
        self.get(deps)?.1
    }

    /// The same set, for a value that guards have fixed, unless something was lost on the way.
    pub fn settled(&self, deps: Deps) -> Deps {
        if self.loss(deps).is_some() { deps } else { Deps(deps.0 & !Deps::VARIES) }
    }

    /// The same set, having passed through `loss`. An earlier loss keeps the blame.
    pub(crate) fn through(&mut self, deps: Deps, loss: LossId) -> Deps {
        if self.loss(deps).is_some() || !deps.may_vary() {
            return deps;
        }
        self.add(Set::Union(deps, Deps::NONE), Some(loss), deps.0)
    }

    fn get(&self, deps: Deps) -> Option<&(Set, Option<LossId>)> {
        self.sets.get(deps.index().checked_sub(1)?)
    }

    fn plainly_contains(&self, whole: Deps, part: Deps) -> bool {
        let is_part = |set: &Deps| set.index() == part.index();
        part.is_empty()
            || is_part(&whole)
            || matches!(self.get(whole), Some((Set::Union(a, b), _)) if is_part(a) || is_part(b))
    }

    fn add(&mut self, set: Set, loss: Option<LossId>, flags: u32) -> Deps {
        self.sets.push((set, loss));
        Deps((self.sets.len() as u32) << Deps::FLAG_BITS | flags & Deps::FLAGS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_union_has_the_sources_and_the_first_loss_of_both_sides() {
        let mut sets = Dependencies::default();
        let (input, call) = (sets.of(Source::Input(InputId(7))), sets.of(Source::Call(2)));
        let lost = sets.through(input, LossId(1));
        let both = sets.union(call, lost);
        let both = sets.through(both, LossId(2));
        assert!(both.has_input() && both.has_main() && !call.has_input());
        assert_eq!(sets.sources([both]), [Source::Input(InputId(7)), Source::Call(2)].into());
        assert_eq!((sets.loss(both), sets.loss(input)), (Some(LossId(1)), None));
    }
}
