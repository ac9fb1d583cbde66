//! Invariants and their witnesses, written as Java would have them.

use super::diff::Invariant;
use super::fact::{EQUAL, Fact, GREATER, LESS};
use super::schema::Schema;
use super::summary::Exemplar;
use super::texts::{CLASSES, LOWER, TextFact};
use crate::stream::{Number, Speller, Value};

pub struct Phraser<'a> {
    pub schema: &'a Schema,
    pub speller: Speller<'a>,
    /// At the entry every value is the old one, so none is marked as that.
    pub is_at_entry: bool,
}

impl Phraser<'_> {
    pub fn invariant(&self, invariant: &Invariant) -> String {
        let variables = &invariant.candidate.variables;
        let names = Vec::from_iter(variables.iter().map(|&at| self.name(at)));
        let fact = &invariant.candidate.fact;
        let phrase = match variables[..] {
            [after, before]
                if matches!(fact, Fact::Same | Fact::Order(EQUAL))
                    && self.schema.is_before_and_after(after, before) =>
            {
                format!("{} is unchanged", names[0])
            }
            _ => self.fact(fact, &names),
        };
        invariant
            .guard
            .map_or_else(|| phrase.clone(), |truth| format!("result == {truth} ==> {phrase}"))
    }

    /// The values that an invariant speaks of, in one call.
    pub fn witness(&self, invariant: &Invariant, exemplar: &Exemplar) -> String {
        let Some(sample) = exemplar.sample(self.schema) else { return String::new() };
        let spell = |&at: &usize| match self.speller.value(sample.get(at)) {
            thrown if matches!(sample.get(at), Value::Thrown(..)) => thrown,
            value => format!("{} == {value}", self.name(at)),
        };
        let guard = invariant.guard.map(|truth| format!("result == {truth}"));
        Vec::from_iter(guard.into_iter().chain(invariant.candidate.variables.iter().map(spell)))
            .join(", ")
    }

    fn name(&self, variable: usize) -> String {
        let name = &self.schema.variables[variable].name;
        match name.strip_prefix("old(").filter(|_| self.is_at_entry) {
            Some(rest) => rest.replacen(')', "", 1),
            None => name.clone(),
        }
    }

    fn fact(&self, fact: &Fact, names: &[String]) -> String {
        let (x, y) = (&names[0], names.get(1).map_or("", String::as_str));
        match fact {
            Fact::Null(Some(true)) => format!("{x} == null"),
            Fact::Null(_) => format!("{x} != null"),
            Fact::OneOf(values) => {
                match &Vec::from_iter(values.iter().map(|it| self.speller.value(it)))[..] {
                    [only] => format!("{x} == {only}"),
                    several => format!("{x} is one of {}", several.join(", ")),
                }
            }
            Fact::Types(classes) => {
                format!(
                    "{x} instanceof {}",
                    Vec::from_iter(classes.iter().map(|it| self.speller.class(it))).join(" | ")
                )
            }
            Fact::Sign(seen) => format!("{x} {} 0", operator(*seen)),
            Fact::AtLeast(bound, _) => format!("{x} >= {}", self.number(*bound)),
            Fact::AtMost(bound, _) => format!("{x} <= {}", self.number(*bound)),
            Fact::Sorted(seen) if seen & GREATER == 0 => format!("{x} is sorted"),
            Fact::Sorted(_) => format!("{x} is sorted in reverse"),
            Fact::Distinct => format!("{x} has no duplicates"),
            Fact::Each(fact) => self.fact(fact, &[format!("{x}[*]")]),
            Fact::Text(fact) => self.text(fact, x, y),
            Fact::Order(seen) => format!("{x} {} {y}", operator(*seen)),
            Fact::Linear(linear) => linear
                .equation()
                .map(|(factors, constant)| equation(&factors, constant, names))
                .unwrap_or_default(),
            Fact::Same => format!("{x} equals {y}"),
            Fact::IsIn => format!("{y}.contains({x})"),
            Fact::Holds => format!("{x}.contains({y})"),
        }
    }

    fn text(&self, fact: &TextFact, x: &str, y: &str) -> String {
        const LONGEST: usize = 40;
        let known = |units: &Option<Vec<u16>>| {
            Vec::from_iter(units.iter().flatten().take(LONGEST).copied())
        };
        match fact {
            TextFact::Prefix(units) => {
                format!("{x}.startsWith({})", self.speller.units(&known(units)))
            }
            TextFact::Suffix(units) => {
                format!(
                    "{x}.endsWith({})",
                    self.speller.units(&Vec::from_iter(known(units).into_iter().rev()))
                )
            }
            TextFact::Characters(seen) => {
                let classes = CLASSES.iter().enumerate().filter(|(bit, _)| seen >> bit & 1 == 1);
                format!(
                    "{x}.matches(\"[{}]*\")",
                    String::from_iter(classes.map(|(_, class)| *class))
                )
            }
            TextFact::Case(LOWER) => format!("{x} is in lower case"),
            TextFact::Case(_) => format!("{x} is in upper case"),
            TextFact::StartsWith => format!("{x}.startsWith({y})"),
            TextFact::EndsWith => format!("{x}.endsWith({y})"),
            TextFact::Contains => format!("{x}.contains({y})"),
            TextFact::IsPartOf => format!("{y}.contains({x})"),
            TextFact::EqualsIgnoringCase => format!("{x}.equalsIgnoreCase({y})"),
        }
    }

    fn number(&self, number: Number) -> String {
        match number {
            Number::Whole(whole) => whole.to_string(),
            Number::Real(real) => self.speller.value(&Value::Real('D', real.to_bits())),
        }
    }
}

fn operator(seen: u8) -> &'static str {
    match (seen & LESS != 0, seen & EQUAL != 0, seen & GREATER != 0) {
        (true, false, false) => "<",
        (true, true, _) => "<=",
        (false, true, true) => ">=",
        (false, false, true) => ">",
        (true, false, true) => "!=",
        _ => "==",
    }
}

fn equation(factors: &[i128], constant: i128, names: &[String]) -> String {
    let term = |(factor, name): (&i128, &String)| match factor.abs() {
        1 => (*factor, name.clone()),
        times => (*factor, format!("{times} * {name}")),
    };
    let mut terms = Vec::from_iter(factors.iter().zip(names).map(term));
    let left = terms.remove(0).1;
    terms.extend((constant != 0).then(|| (constant, constant.abs().to_string())));
    terms.sort_by_key(|(factor, _)| *factor < 0);
    let right = String::from_iter(
        terms
            .iter()
            .map(|(factor, text)| format!(" {} {text}", if *factor < 0 { '-' } else { '+' })),
    );
    format!(
        "{left} == {}",
        right.strip_prefix(" + ").map_or_else(|| right.replacen(" - ", "-", 1), String::from)
    )
}
