//! Of the candidates that stand at a point, keeps those that are justified and that no other implies.

use super::fact::{Candidate, EQUAL, Fact, GREATER, LESS};
use super::schema::Schema;
use super::texts::TextFact;
use crate::stream::{ClassRef, Number, Value};

pub fn telling(schema: &Schema, standing: &[Candidate]) -> Vec<Candidate> {
    let point = Justified { schema, all: standing.iter().filter(|it| it.is_justified()).collect() };
    point.all.iter().filter(|it| !point.is_implied(it)).map(|&it| it.clone()).collect()
}

struct Justified<'a> {
    schema: &'a Schema,
    all: Vec<&'a Candidate>,
}

impl Justified<'_> {
    fn about<'s>(&'s self, variables: &'s [usize]) -> impl Iterator<Item = &'s Fact> {
        self.all.iter().filter(move |it| it.variables[..] == *variables).map(|it| &it.fact)
    }

    fn is_constant(&self, variable: usize) -> bool {
        self.about(&[variable]).any(|fact| {
            matches!(fact, Fact::OneOf(values) if values.len() == 1)
                || *fact == Fact::Null(Some(true))
        })
    }

    fn is_listed(&self, variable: usize) -> bool {
        self.about(&[variable]).any(|fact| matches!(fact, Fact::OneOf(_)))
    }

    /// Whether it equals an earlier variable, which then speaks for it.
    fn is_copy(&self, variable: usize) -> bool {
        self.all.iter().any(|it| {
            it.variables[0] == variable && is_equality(it) && !self.is_constant(it.variables[1])
        })
    }

    fn is_implied(&self, candidate: &Candidate) -> bool {
        let variables = &candidate.variables[..];
        let is_settled = |&at: &usize| {
            let whole = self.schema.variables[at].whole;
            whole.is_some_and(|whole| self.is_copy(whole) || self.is_listed(whole))
        };
        match *variables {
            _ if variables.iter().any(is_settled) => true,
            [only] => self.is_copy(only) || self.is_implied_alone(only, &candidate.fact),
            [after, before]
                if is_equality(candidate) && self.schema.is_before_and_after(after, before) =>
            {
                false
            }
            _ if variables.iter().any(|&at| self.is_constant(at)) => true,
            [_, second] if is_equality(candidate) => self.is_copy(second),
            _ if variables.iter().any(|&at| self.is_copy(at)) => true,
            [first, second] => self.is_implied_between(first, second, &candidate.fact),
            [a, b, c] => [[a, b], [a, c], [c, b]]
                .iter()
                .any(|pair| self.about(pair).any(|it| matches!(it, Fact::Linear(_)))),
            _ => false,
        }
    }

    fn is_implied_alone(&self, at: usize, fact: &Fact) -> bool {
        let variable = &self.schema.variables[at];
        let others = Vec::from_iter(self.about(std::slice::from_ref(&at)));
        let inner =
            |it: &&'_ Fact| if let Fact::Each(inner) = it { Some((**inner).clone()) } else { None };
        match fact {
            Fact::Null(_) => self.is_listed(at) && *fact == Fact::Null(Some(false)),
            Fact::OneOf(values) => match values[..] {
                [Value::Null] | [Value::Boolean(_), Value::Boolean(_)] => true,
                // Which few lengths occur is an accident.
                _ => variable.is_size() && values.len() > 1,
            },
            Fact::Types(classes) => {
                self.is_listed(at) || self.is_declared_as(classes, &variable.declared)
            }
            Fact::Sign(seen) if variable.is_size() && seen & EQUAL != 0 => true,
            Fact::AtLeast(Number::Whole(0), _) if variable.is_size() => true,
            Fact::Each(fact) => match **fact {
                Fact::Null(Some(false)) | Fact::Types(_) => {
                    !variable.declared.contains('.')
                        || variable.declared.ends_with("String[]")
                        || matches!(**fact, Fact::Types(_))
                            && !variable.declared.ends_with("Object[]")
                }
                Fact::OneOf(_) => false,
                _ => is_implied_by_range(fact, &Vec::from_iter(others.iter().filter_map(inner))),
            },
            Fact::Sorted(seen) => *seen == LESS | GREATER || *seen == EQUAL,
            Fact::Distinct => others.iter().any(|it| matches!(it, Fact::Sorted(LESS | GREATER))),
            Fact::Text(TextFact::Case(_))
                if others.iter().any(|it| matches!(it, Fact::Text(TextFact::Characters(_)))) =>
            {
                true
            }
            _ => is_implied_by_range(fact, &Vec::from_iter(others.into_iter().cloned())),
        }
    }

    fn is_declared_as(&self, classes: &[ClassRef], declared: &str) -> bool {
        match classes {
            [ClassRef::Foreign(name)] => {
                name == declared
                    || name == "array"
                    || (name.starts_with("java.util.") && declared.starts_with("java.util."))
            }
            [ClassRef::Shared(number)] => self.schema.number_of(declared) == Some(*number),
            _ => false,
        }
    }

    fn is_implied_between(&self, first: usize, second: usize, fact: &Fact) -> bool {
        let pair = [first, second];
        let has = |wanted: TextFact| self.about(&pair).any(|it| *it == Fact::Text(wanted.clone()));
        let bound = |at: usize, is_upper: bool| {
            self.about(std::slice::from_ref(&at)).find_map(|fact| match fact {
                Fact::AtMost(bound, _) if is_upper => Some(bound.real()),
                Fact::AtLeast(bound, _) if !is_upper => Some(bound.real()),
                Fact::OneOf(values) => {
                    Some(if is_upper { values.last() } else { values.first() }?.number()?.real())
                }
                _ => None,
            })
        };
        let lies_below = |low, high| {
            bound(low, true).zip(bound(high, false)).is_some_and(|(low, high)| low <= high)
        };
        match fact {
            // Two numbers that have little to do with each other are seldom equal.
            Fact::Order(seen) if *seen == LESS | GREATER => true,
            Fact::Order(_) => {
                self.about(&pair).any(|it| matches!(it, Fact::Linear(_)))
                    || lies_below(first, second)
                    || lies_below(second, first)
            }
            Fact::Text(TextFact::Contains) => has(TextFact::StartsWith) || has(TextFact::EndsWith),
            _ => false,
        }
    }
}

fn is_equality(candidate: &Candidate) -> bool {
    matches!(candidate.fact, Fact::Same | Fact::Order(EQUAL))
}

fn is_implied_by_range(fact: &Fact, others: &[Fact]) -> bool {
    others.iter().any(|other| match (fact, other) {
        (_, Fact::OneOf(_)) => true,
        (Fact::Sign(_), Fact::AtLeast(bound, _)) => bound.real() >= 0.0,
        (Fact::Sign(_), Fact::AtMost(bound, _)) => bound.real() <= 0.0,
        _ => false,
    })
}
