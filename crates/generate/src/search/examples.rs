//! Turns what the project's own tests do into sequences, as far as the catalogue has their calls.

use std::collections::HashMap;

use mendel_bytecode::ClassInfo;
use mendel_java::api::Api;
use mendel_java::sequence::Term;
use mendel_java::value::Value;

use super::growth::MOST_STATEMENTS;
use crate::catalogue::{CallId, Catalogue, Shape, TypeId};
use crate::number::Number;
use crate::sequence::{Expr, Name, Sequence};

const MOST_EXAMPLES: usize = 500;

struct Lifter<'a> {
    catalogue: &'a Catalogue,
    calls: &'a HashMap<(&'a str, &'a str, &'a str), CallId>,
    sequence: Sequence,
    /// The latest result of each term. A local variable reads as the term that was stored in it.
    results: HashMap<&'a Term, Name>,
}

pub(crate) fn lift(api: &Api, catalogue: &Catalogue, tests: &[&ClassInfo]) -> Vec<Sequence> {
    if tests.is_empty() {
        return Vec::new();
    }
    let mut api = api.clone();
    api.add(tests.iter().map(|&class| class.clone()));
    let numbered = catalogue.calls.iter().enumerate().rev();
    let calls = numbered.map(|(index, it)| {
        (
            (&*it.operation.owner, &*it.operation.name, &*it.operation.descriptor),
            CallId(index as u16),
        )
    });
    let calls = &calls.collect();
    let mut examples = Vec::new();
    for class in tests.iter().filter_map(|test| api.class(&test.name)) {
        for method in &class.methods {
            let mut lifter =
                Lifter { catalogue, calls, sequence: Sequence::default(), results: HashMap::new() };
            for step in &api.body_of(class, method).steps {
                lifter.step(step);
            }
            let uses_subject = |part: &Expr| part.call().is_some_and(|it| catalogue[it].is_offered);
            let is_help =
                catalogue.help.iter().any(|&it| catalogue[it].operation.owner == class.name);
            if lifter.sequence.count(uses_subject) > 0 || is_help && !lifter.sequence.is_empty() {
                examples.push(lifter.sequence.first(MOST_STATEMENTS));
            }
        }
    }
    examples.truncate(MOST_EXAMPLES);
    examples
}

impl<'a> Lifter<'a> {
    fn step(&mut self, term: &'a Term) -> Option<()> {
        let operation = term.operation()?;
        let call =
            *self.calls.get(&(&*operation.owner, &*operation.name, &*operation.descriptor))?;
        let types = &self.catalogue[call].operands;
        let operands =
            term.operands().iter().zip(types).map(|(operand, &of)| self.operand(operand, of));
        let operands = operands.collect::<Option<Vec<_>>>().filter(|it| it.len() == types.len())?;
        if operation.has_receiver() && !matches!(operands.first(), Some(Expr::Variable(_))) {
            return None;
        }
        self.results.insert(term, self.sequence.unused_name());
        self.sequence.push_call(call, operands, self.catalogue);
        Some(())
    }

    fn operand(&self, term: &Term, of: TypeId) -> Option<Expr> {
        let info = &self.catalogue[of];
        match (term, &info.shape) {
            (Term::Literal(Value::Null), _) if !info.of.is_primitive() => Some(Expr::Null),
            (Term::Literal(Value::String { text }), Shape::Text | Shape::Any(_)) => {
                Some(Expr::Text(text.0[..].into()))
            }
            (Term::Literal(Value::Boolean { value }), Shape::Scalar(kind)) => {
                Some(Expr::Number(Number::whole(*kind, (*value).into())))
            }
            (Term::Literal(value), Shape::Scalar(kind)) => {
                Some(Expr::Number(Number::of_value(value)?.converted(*kind)))
            }
            (Term::Literal(Value::Class { class }), Shape::Class(classes)) => {
                let is_it = |it: &&TypeId| self.catalogue[**it].of.name() == class.binary;
                classes.iter().find(is_it).map(|&it| Expr::Class(it))
            }
            (Term::Literal(value), Shape::Any(_)) => Number::of_value(value).map(Expr::Number),
            (Term::Cast(_, inner), _) => self.operand(inner, of),
            (Term::Array { items, .. }, Shape::Array(element)) => Some(Expr::Array(
                *element,
                items.iter().map(|it| self.operand(it, *element)).collect::<Option<_>>()?,
            )),
            _ => {
                let name = *self.results.get(term)?;
                let made = self.sequence.statements.get(self.sequence.position_of(name)?)?;
                self.catalogue.fits(made.of, of).then_some(Expr::Variable(name))
            }
        }
    }
}
