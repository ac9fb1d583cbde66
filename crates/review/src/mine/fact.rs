//! The kinds of invariant. Each starts out as narrow as can be, and widens with the values that it
//! meets until it says nothing any more.

use std::cmp::Ordering;
use std::mem::{self, Discriminant};

use smallvec::SmallVec;

use super::linear::Linear;
use super::sample::Sample;
use super::texts::TextFact;
use crate::stream::{ClassRef, Number, Value, contrast};

/// Chance alone gives a two-way property this often in a row about once in thirty times.
pub const ENOUGH_SAMPLES: u8 = 5;
const MOST_ALTERNATIVES: usize = 3;
/// A bound that was met only once is where the samples happened to end.
const ENOUGH_HITS: u8 = 2;

pub const LESS: u8 = 1;
pub const EQUAL: u8 = 2;
pub const GREATER: u8 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub variables: SmallVec<[usize; 3]>,
    pub fact: Fact,
    /// How many samples it applied to, up to [`ENOUGH_SAMPLES`].
    pub support: u8,
}

/// A `u8` that is no count is a set of [`LESS`], [`EQUAL`] and [`GREATER`].
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// Whether it always is, or never.
    Null(Option<bool>),
    OneOf(Vec<Value>),
    Types(Vec<ClassRef>),
    Sign(u8),
    /// With how often the bound was met.
    AtLeast(Number, u8),
    AtMost(Number, u8),
    /// How each element compares with the next.
    Sorted(u8),
    Distinct,
    Each(Box<Fact>),
    Text(TextFact),
    Order(u8),
    Linear(Linear),
    Same,
    /// The first variable is an element of the second.
    IsIn,
    /// The second is an element of the first.
    Holds,
}

/// What a sample did to a fact, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    DoesNotApply,
    Agrees,
    /// It agrees, and the fact is now better justified.
    Supports,
    Widens,
    Refutes,
}

/// What an invariant keeps when it changes.
pub type Shape = (
    SmallVec<[usize; 3]>,
    Discriminant<Fact>,
    Option<Discriminant<Fact>>,
    Option<Discriminant<TextFact>>,
);

impl Candidate {
    pub fn new(variables: &[usize], fact: Fact) -> Self {
        Self { variables: variables.into(), fact, support: 0 }
    }

    pub fn meet(&mut self, sample: &Sample) -> Effect {
        let values: SmallVec<[&Value; 3]> =
            self.variables.iter().map(|&at| sample.get(at)).collect();
        if values.iter().any(|value| matches!(value, Value::Void)) {
            return Effect::DoesNotApply;
        }
        let effect = self.fact.meet(&values);
        if effect == Effect::DoesNotApply || self.support == ENOUGH_SAMPLES {
            return effect;
        }
        self.support += 1;
        effect.max(Effect::Supports)
    }

    pub fn applies_to(&self, sample: &Sample) -> bool {
        self.clone().meet(sample) != Effect::DoesNotApply
    }

    pub fn is_broken_by(&self, sample: &Sample) -> bool {
        self.clone().meet(sample) >= Effect::Widens
    }

    pub fn is_justified(&self) -> bool {
        self.support > 0 && self.fact.is_justified(self.support == ENOUGH_SAMPLES)
    }

    pub fn shape(&self) -> Shape {
        let each =
            if let Fact::Each(fact) = &self.fact { Some(mem::discriminant(&**fact)) } else { None };
        let text =
            if let Fact::Text(fact) = &self.fact { Some(mem::discriminant(fact)) } else { None };
        (self.variables.clone(), mem::discriminant(&self.fact), each, text)
    }

    /// Whether the two say the same, however well each is supported.
    pub fn says_the_same(&self, other: &Candidate) -> bool {
        self.variables == other.variables && self.fact.says_the_same(&other.fact)
    }
}

impl Fact {
    pub fn of_text() -> Vec<Fact> {
        TextFact::UNARY.map(Fact::Text).into()
    }

    pub fn between_texts() -> Vec<Fact> {
        std::iter::once(Fact::Same).chain(TextFact::BINARY.map(Fact::Text)).collect()
    }

    fn meet(&mut self, values: &[&Value]) -> Effect {
        self.try_to_meet(values).unwrap_or(Effect::DoesNotApply)
    }

    fn try_to_meet(&mut self, values: &[&Value]) -> Option<Effect> {
        let (first, second) = (*values.first()?, values.get(1).copied());
        Some(match self {
            Fact::Null(is_null) => match is_null.replace(*first == Value::Null) {
                None => Effect::Widens,
                before => verdict(before == *is_null),
            },
            Fact::OneOf(known) if first.is_scalar() || *first == Value::Null => {
                add(known, first, Value::eq)
            }
            Fact::OneOf(_) => Effect::Refutes,
            Fact::Types(known) => add(known, &first.class()?, ClassRef::is_like),
            Fact::Sign(seen) => compared(seen, first.number()?.compare(Number::Whole(0))),
            Fact::AtLeast(bound, hits) => bounded(bound, hits, first.number()?, Ordering::Less),
            Fact::AtMost(bound, hits) => bounded(bound, hits, first.number()?, Ordering::Greater),
            Fact::Sorted(seen) => {
                let neighbours = first.elements()?.windows(2);
                neighbours.map(|pair| compared(seen, natural_order(&pair[0], &pair[1]))).max()?
            }
            Fact::Distinct => {
                let Value::Container { kind, .. } = first else { return None };
                let mut elements = Vec::from_iter(first.elements().filter(|all| all.len() > 1)?);
                elements.sort();
                verdict(
                    kind.is_sequence()
                        && elements
                            .windows(2)
                            .all(|pair| pair[0] != pair[1] && pair[0].is_scalar()),
                )
            }
            Fact::Each(fact) => {
                first.elements()?.iter().map(|element| fact.meet(&[element])).max()?
            }
            Fact::Text(fact) => fact.meet(first.text()?, second.and_then(Value::text))?,
            Fact::Order(seen) => compared(seen, first.number()?.compare(second?.number()?)),
            Fact::Linear(linear) => linear.meet(values)?,
            Fact::Same => verdict(contrast(first, second?, true).is_empty()),
            Fact::IsIn => verdict(second?.elements()?.contains(first)),
            Fact::Holds => verdict(first.elements()?.contains(second?)),
        })
    }

    fn is_justified(&self, has_enough: bool) -> bool {
        match self {
            // That only one value was seen is worth knowing, however few the calls.
            Fact::OneOf(values) if values.len() == 1 => true,
            Fact::Null(Some(true)) => true,
            Fact::Types(classes)
                if classes.iter().any(|it| matches!(it, ClassRef::Nameless(_))) =>
            {
                false
            }
            Fact::Types(classes) if classes.len() == 1 => true,
            Fact::AtLeast(_, hits) | Fact::AtMost(_, hits) => has_enough && *hits == ENOUGH_HITS,
            Fact::Each(fact) => has_enough && fact.is_justified(true),
            Fact::Linear(linear) => linear.is_justified(),
            Fact::Text(fact) => has_enough && fact.says_something(),
            _ => has_enough,
        }
    }

    fn says_the_same(&self, other: &Fact) -> bool {
        match (self, other) {
            (Fact::AtLeast(a, _), Fact::AtLeast(b, _))
            | (Fact::AtMost(a, _), Fact::AtMost(b, _)) => a == b,
            (Fact::Each(a), Fact::Each(b)) => a.says_the_same(b),
            (Fact::Linear(a), Fact::Linear(b)) => a.equation() == b.equation(),
            _ => self == other,
        }
    }
}

pub fn verdict(holds: bool) -> Effect {
    if holds { Effect::Agrees } else { Effect::Refutes }
}

fn add<T: Clone + Ord>(known: &mut Vec<T>, item: &T, is_same: impl Fn(&T, &T) -> bool) -> Effect {
    if known.iter().any(|it| is_same(it, item)) {
        return Effect::Agrees;
    }
    known.push(item.clone());
    known.sort();
    if known.len() > MOST_ALTERNATIVES { Effect::Refutes } else { Effect::Widens }
}

fn compared(seen: &mut u8, order: Option<Ordering>) -> Effect {
    let before = *seen;
    *seen |= match order {
        Some(Ordering::Less) => LESS,
        Some(Ordering::Equal) => EQUAL,
        Some(Ordering::Greater) => GREATER,
        None => return Effect::Refutes,
    };
    match *seen {
        all if all == LESS | EQUAL | GREATER => Effect::Refutes,
        same if same == before => Effect::Agrees,
        _ => Effect::Widens,
    }
}

fn bounded(bound: &mut Number, hits: &mut u8, number: Number, outwards: Ordering) -> Effect {
    match number.compare(*bound) {
        None => Effect::Refutes,
        Some(order) if *hits == 0 || order == outwards => {
            (*bound, *hits) = (number, 1);
            Effect::Widens
        }
        Some(Ordering::Equal) if *hits < ENOUGH_HITS => {
            *hits += 1;
            Effect::Supports
        }
        Some(_) => Effect::Agrees,
    }
}

fn natural_order(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Some(a.ends().0.cmp(b.ends().0)),
        (Value::Character(a), Value::Character(b)) => Some(a.cmp(b)),
        _ => a.number()?.compare(b.number()?),
    }
}
