//! Names for tests. Each says what is called and what follows, and then as few circumstances as
//! set it apart from the others.

use std::collections::HashSet;

use mendel_java::names::simple_name;
use mendel_java::sequence::Kind;
use mendel_java::value::Value;

use super::phrases::{described, gist, numeral, quality, spelled, words};
use crate::catalogue::{Call, Catalogue, Shape};
use crate::finish::Test;
use crate::sequence::{Expr, Sequence};

const LONGEST: usize = 76;
const MOST_CIRCUMSTANCES: usize = 3;
const REJECTIONS: [&str; 3] = ["IllegalArgument", "NullPointer", "IndexOutOfBounds"];

struct Title {
    head: String,
    /// Each with the word that leads it in, the most telling first.
    circumstances: Vec<(&'static str, String)>,
    /// Whether the first is named even if the head is unique.
    needs_first: bool,
}

pub(super) fn of_tests(tests: &[Test], catalogue: &Catalogue) -> Vec<String> {
    let titles = Vec::from_iter(tests.iter().map(|test| title(test, catalogue)));
    let mut taken = HashSet::new();
    let unique = |(index, title): (usize, &Title)| {
        let others =
            titles.iter().enumerate().filter(|it| it.0 != index && it.1.head == title.head);
        let name = title.apart_from(others.map(|it| it.1).collect());
        let joint = if name.ends_with(|it: char| it.is_ascii_digit()) { "_" } else { "" };
        let numbered = (2..).map(|number| format!("{name}{joint}{number}"));
        [name.clone()].into_iter().chain(numbered).find(|it| taken.insert(it.clone()))
    };
    titles.iter().enumerate().filter_map(unique).collect()
}

impl Title {
    fn apart_from(&self, mut rivals: Vec<&Title>) -> String {
        let mut chosen = Vec::new();
        while chosen.len() < MOST_CIRCUMSTANCES {
            let shared = |index: usize| {
                let circumstance = &self.circumstances[index];
                rivals.iter().filter(|it| it.circumstances.contains(circumstance)).count()
            };
            let fits = |index: usize| self.with(&[&chosen[..], &[index]].concat()).len() <= LONGEST;
            let next = if self.needs_first && chosen.is_empty() {
                Some(0)
            } else {
                let telling = (0..self.circumstances.len()).filter(|&it| shared(it) < rivals.len());
                // A circumstance far down the list has to rule out many more.
                telling.filter(|&it| fits(it)).min_by_key(|&it| 2 * shared(it) + it)
            };
            let Some(next) = next else { break };
            rivals.retain(|it| it.circumstances.contains(&self.circumstances[next]));
            chosen.push(next);
        }
        self.with(&chosen)
    }

    fn with(&self, chosen: &[usize]) -> String {
        let (mut name, mut latest) = (self.head.clone(), None);
        let named = self.circumstances.iter().enumerate().filter(|it| chosen.contains(&it.0));
        for (_, (lead, phrase)) in named {
            name += if latest.replace(lead) == Some(lead) { "And" } else { lead };
            name += phrase;
        }
        name
    }
}

fn title(test: &Test, catalogue: &Catalogue) -> Title {
    let (sequence, focus) = (&test.sequence, &test.sequence.statements[test.focus]);
    let Expr::Call(call, operands) = &focus.expr else {
        return Title {
            head: "holdsItsValue".into(),
            circumstances: Vec::new(),
            needs_first: false,
        };
    };
    let operation = &catalogue[*call].operation;
    let subject = match operation.kind {
        Kind::Constructor => "constructor".into(),
        Kind::Write => format!("setting{}", words(&operation.name)),
        _ => operation.name.replace('$', ""),
    };
    let (special, ordinary) = arguments(&catalogue[*call], operands, sequence, catalogue);
    let thrown = test.thrown.as_ref();
    // An object may be left null only because the call never gets to it.
    let is_about_null = thrown.is_some_and(|it| it.headline().to_lowercase().contains("null"));
    let is_rejection = matches!(&special[..], [only] if is_about_null || !only.starts_with("Null"))
        && thrown.is_some_and(|thrown| {
            REJECTIONS.iter().any(|kind| thrown.is_a(&format!("java.lang.{kind}Exception")))
        });
    let verb = if is_rejection { "Rejects".into() } else { outcome(test, catalogue) };
    // The JDK's messages change from one release to the next.
    let own = thrown.filter(|it| it.stack.first().is_some_and(|at| !at.class.starts_with("java.")));
    let reason =
        own.filter(|_| !is_rejection).and_then(|it| gist(&it.message.as_ref()?.to_string()));
    let lead = if is_rejection || verb == "Accepts" { "" } else { "For" };
    let needs_first = reason.is_some() || !special.is_empty();

    let mut circumstances = Vec::from_iter(reason.map(|it| ("Because", it)));
    circumstances.extend(special.into_iter().chain(ordinary).map(|it| (lead, it)));
    if operation.has_receiver() {
        circumstances.extend(contents(&operands[0], sequence, catalogue).map(|it| ("On", it)));
    }
    for step in sequence.statements[..test.focus].iter().rev().map(|it| &it.expr) {
        let operation = step.call().map(|call| &catalogue[call].operation);
        let Some(operation) = operation.filter(|it| it.has_receiver()) else { continue };
        let (lead, name) =
            (if operation.is_field() { "With" } else { "After" }, words(&operation.name));
        let given = step.operands().get(1).and_then(|it| contents(it, sequence, catalogue).next());
        circumstances.push((lead, name.clone()));
        circumstances.extend(given.map(|given| (lead, name + &given)));
    }
    Title { head: subject + &verb, circumstances, needs_first }
}

/// Phrases for the arguments that are edge cases, and for the others.
fn arguments(
    call: &Call,
    operands: &[Expr],
    sequence: &Sequence,
    catalogue: &Catalogue,
) -> (Vec<String>, Vec<String>) {
    let (mut special, mut ordinary) = (Vec::new(), Vec::new());
    let arguments = operands.iter().skip(usize::from(call.operation.has_receiver()));
    for (argument, parameter) in arguments.zip(&call.operation.parameters) {
        let kind = words(simple_name(&parameter.erased.replace("[]", "Array")));
        let noun = if parameter.name.len() > 3 { words(&parameter.name) } else { kind.clone() };
        match (quality(argument), argument) {
            (Some(quality), _) => special.push(format!("{quality}{noun}")),
            (None, Expr::Number(number)) => {
                ordinary.push(noun + &numeral(*number).unwrap_or_default());
            }
            (None, _) => ordinary.extend(contents(argument, sequence, catalogue).chain([kind])),
        }
    }
    (special, ordinary)
}

/// Phrases for the literals and constants that a value was made from.
fn contents(
    value: &Expr,
    sequence: &Sequence,
    catalogue: &Catalogue,
) -> impl Iterator<Item = String> + use<> {
    let own = match value {
        Expr::Call(call, _) if catalogue[*call].operation.kind == Kind::Read => {
            Some(words(&catalogue[*call].operation.name.to_lowercase()))
        }
        Expr::Call(call, operands)
            if operands.is_empty() && catalogue[*call].operation.kind == Kind::Method =>
        {
            Some(words(&catalogue[*call].operation.name))
        }
        _ if quality(value).is_some() => quality(value).map(String::from),
        Expr::Text(text) => spelled(text),
        Expr::Number(number) => numeral(*number),
        _ => None,
    };
    let parts = match value {
        Expr::Variable(name) => sequence
            .position_of(*name)
            .map_or(&[][..], |position| std::slice::from_ref(&sequence.statements[position].expr)),
        _ => value.operands(),
    };
    let inner = parts.iter().take(3).flat_map(|part| contents(part, sequence, catalogue));
    Vec::from_iter(own.into_iter().chain(inner).take(3)).into_iter()
}

fn outcome(test: &Test, catalogue: &Catalogue) -> String {
    if let Some(thrown) = &test.thrown {
        let name = simple_name(thrown.class_name());
        return format!(
            "Throws{}",
            words(name.strip_suffix("Exception").filter(|it| it.len() > 2).unwrap_or(name))
        );
    }
    let statements = &test.sequence.statements;
    let focus = &statements[test.focus];
    let operation = focus.expr.call().map(|call| &catalogue[call].operation);
    let observer = (test.focus + 1..statements.len()).find(|&it| test.expected[it].is_some());
    let property = observer.map(|it| {
        let Some(call) = statements[it].expr.call().map(|call| &catalogue[call]) else {
            return "LeavesArray".into();
        };
        let name = &call.operation.name;
        if name.starts_with("to") {
            let verb = if operation.is_some_and(|it| it.kind == Kind::Constructor) {
                "Makes"
            } else {
                "Updates"
            };
            return format!("{verb}{}", simple_name(catalogue[call.operands[0]].of.name()));
        }
        let name = ["get", "is", "has"].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
        format!(
            "Leaves{}{}",
            words(name),
            test.expected[it].as_ref().and_then(described).unwrap_or_default()
        )
    });
    let is_action = catalogue[focus.of].shape == Shape::Void
        || focus.expr.call().is_some_and(|it| {
            catalogue[it].operation.kind == Kind::Constructor || catalogue.is_fluent(it)
        });
    match (&test.expected[test.focus], property) {
        (None, Some(property)) if is_action || catalogue[focus.of].of.is_primitive() => property,
        (None, None)
            if !focus.expr.operands().is_empty()
                && operation.is_some_and(|it| !it.parameters.is_empty()) =>
        {
            "Accepts".into()
        }
        (None, None) => "Succeeds".into(),
        (None | Some(Value::Cut), _)
            if operation.is_some_and(|it| it.kind == Kind::Constructor) =>
        {
            "Succeeds".into()
        }
        (value, _) => {
            let kind =
                || words(simple_name(&catalogue[focus.of].of.erased().replace("[]", "Array")));
            format!("Returns{}", value.as_ref().and_then(described).unwrap_or_else(kind))
        }
    }
}
