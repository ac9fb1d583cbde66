//! The facts that are tried on a method's variables.

use super::fact::{Candidate, Fact};
use super::schema::{Source, Variable};
use super::sort::{Sort, sort_of};
use crate::code::Flow;
use crate::stream::Number;

const MOST_RELATIONS: usize = 150;

pub fn propose(all: &[Variable], flow: &Flow) -> Vec<Candidate> {
    let sorts = Vec::from_iter(all.iter().map(|variable| sort_of(&variable.declared)));
    let mut unary = Vec::new();
    let mut relations = Vec::new();
    let relates = |a: usize, b: usize| {
        flow.relates(&all[a].mention, &all[b].mention) && all[a].whole != Some(b)
    };
    // The later variable is the likelier to be an output, and stands on the left.
    for (a, variable) in all.iter().enumerate().rev() {
        unary.extend(
            facts_of(variable, sorts[a]).into_iter().map(|fact| Candidate::new(&[a], fact)),
        );
        for b in (0..a).filter(|&b| relates(a, b) && variable.source != Source::Exception) {
            let facts = match (sorts[a], sorts[b]) {
                (Sort::Number, Sort::Number) => {
                    vec![Fact::Order(0), Fact::Linear(Default::default())]
                }
                (Sort::Text, Sort::Text) => Fact::between_texts(),
                (Sort::Boolean, _)
                    if variable.source == Source::Result && sorts[b] != Sort::Boolean =>
                {
                    Vec::new()
                }
                _ if variable.declared == all[b].declared => vec![Fact::Same],
                (Sort::Container, _) => vec![Fact::Holds],
                (_, Sort::Container) => vec![Fact::IsIn],
                _ => Vec::new(),
            };
            relations.extend(facts.into_iter().map(|fact| Candidate::new(&[a, b], fact)));
        }
    }
    let is_number = |at: &usize| sorts[*at] == Sort::Number;
    for a in (0..all.len())
        .rev()
        .filter(is_number)
        .filter(|&a| !matches!(all[a].source, Source::Entry(_)))
    {
        let inputs = Vec::from_iter(
            (0..a)
                .filter(is_number)
                .filter(|&b| relates(a, b) && matches!(all[b].source, Source::Entry(_))),
        );
        for (turn, &b) in inputs.iter().enumerate() {
            let third = inputs[turn + 1..].iter();
            relations.extend(
                third.map(|&c| Candidate::new(&[a, b, c], Fact::Linear(Default::default()))),
            );
        }
    }
    unary.into_iter().chain(relations.into_iter().take(MOST_RELATIONS)).collect()
}

fn facts_of(variable: &Variable, sort: Sort) -> Vec<Fact> {
    let bounds =
        || [Fact::Sign(0), Fact::AtLeast(Number::Whole(0), 0), Fact::AtMost(Number::Whole(0), 0)];
    let mut facts = Vec::new();
    if variable.source == Source::Exception {
        return vec![Fact::Types(Vec::new())];
    }
    if variable.declared.contains(['.', '[']) || variable.declared.starts_with(char::is_uppercase) {
        facts.extend([Fact::Null(None), Fact::Types(Vec::new())]);
    }
    facts.push(Fact::OneOf(Vec::new()));
    match sort {
        Sort::Number => facts.extend(bounds()),
        Sort::Text => facts.extend(Fact::of_text()),
        Sort::Container => {
            let each = [Fact::Null(None), Fact::OneOf(Vec::new()), Fact::Types(Vec::new())]
                .into_iter()
                .chain(bounds());
            facts.extend(
                each.map(|fact| Fact::Each(Box::new(fact)))
                    .chain([Fact::Sorted(0), Fact::Distinct]),
            );
        }
        Sort::Boolean | Sort::Any | Sort::Other => {}
    }
    facts
}
