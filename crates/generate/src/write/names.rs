//! Names for variables, and names for tests that say what is called, with what, and what follows.

use std::collections::{HashMap, HashSet};

use mendel_java::sequence::Kind;
use mendel_java::types::Type;
use mendel_java::value::Value;
use mendel_java::value_ops::simple_name;

use crate::catalogue::{Catalogue, Shape};
use crate::finish::Test;
use crate::number::Scalar;
use crate::sequence::Expr;

const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum expected extends false final finally float for goto if implements \
    import instanceof int interface java long mendel native new null org package private protected public \
    return short static strictfp super switch synchronized this throw throws transient true try void \
    volatile while";
const LONGEST_NAME: usize = 70;

pub(super) fn variable(of: &Type, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = match of.element() {
        Some(element) if element.is_primitive() => format!("{}s", element.name()),
        Some(_) => "items".into(),
        None if of.name() == "java.lang.String" => "text".into(),
        None => {
            let name = simple_name(of.name());
            // `URLReader` becomes `urlReader`.
            let capitals = name.chars().take_while(char::is_ascii_uppercase).count();
            let (head, tail) = name.split_at(if capitals == name.len() {
                capitals
            } else {
                capitals.saturating_sub(1).max(capitals.min(1))
            });
            head.to_lowercase() + tail
        }
    };
    let stem = if RESERVED.split_whitespace().any(|it| it == stem) || stem.len() < 2 {
        "value".into()
    } else {
        stem
    };
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    [stem.clone()].into_iter().chain(numbered).find(|it| !is_taken(it)).unwrap_or(stem)
}

/// Each name is as short as it can be while it differs from the others.
pub(super) fn of_tests(tests: &[Test], catalogue: &Catalogue) -> Vec<String> {
    let choices = Vec::from_iter(tests.iter().map(|test| choices(test, catalogue)));
    let mut levels = vec![0; tests.len()];
    for _ in 0..choices.iter().map(Vec::len).max().unwrap_or(0) {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        choices
            .iter()
            .zip(&levels)
            .for_each(|(names, &level)| *counts.entry(&names[level]).or_default() += 1);
        for (names, level) in choices.iter().zip(&mut levels) {
            *level += usize::from(counts[&*names[*level]] > 1 && *level + 1 < names.len());
        }
    }
    let mut taken = HashSet::new();
    let unique = |(names, level): (&Vec<String>, usize)| {
        let name = &names[level];
        let joint = if name.ends_with(|it: char| it.is_ascii_digit()) { "_" } else { "" };
        let mut all =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name}{joint}{number}")));
        all.find(|it| taken.insert(it.clone())).unwrap_or_default()
    };
    choices.iter().zip(levels).map(unique).collect()
}

/// From the plainest name to the most exact.
fn choices(test: &Test, catalogue: &Catalogue) -> Vec<String> {
    let focus = &test.sequence.statements[test.focus];
    let Expr::Call(call, operands) = &focus.expr else { return vec!["holdsItsValue".into()] };
    let operation = &catalogue[*call].operation;
    let subject = match operation.kind {
        Kind::Constructor => "constructor".into(),
        Kind::Write => format!("setting{}", words(&operation.name)),
        _ => operation.name.replace('$', ""),
    };
    let arguments =
        operands.iter().skip(usize::from(operation.has_receiver())).zip(&operation.parameters);
    let (mut special, mut ordinary) = (Vec::new(), Vec::new());
    for (argument, parameter) in arguments {
        let noun = if parameter.name.len() > 2 {
            words(&parameter.name)
        } else {
            words(simple_name(&parameter.erased.replace("[]", "Array")))
        };
        match quality(argument) {
            Some(quality) => special.push(format!("{quality}{noun}")),
            None => ordinary.push(content(argument, test, catalogue).unwrap_or(noun)),
        }
    }
    let earlier =
        test.sequence.statements[..test.focus].iter().rev().filter_map(|it| it.expr.call());
    let mut earlier = earlier
        .map(|it| &catalogue[it])
        .filter(|it| it.operation.has_receiver() && !it.is_of_jdk());
    let after =
        earlier.next().map(|it| format!("After{}", words(&it.operation.name))).unwrap_or_default();
    let mut setup = Vec::new();
    let mut note = |part: &Expr| {
        setup.extend(quality(part).map(String::from).or_else(|| content(part, test, catalogue)))
    };
    test.sequence.statements[..test.focus].iter().for_each(|it| it.expr.visit(&mut note));
    let on = setup.first().map(|it| format!("On{it}")).unwrap_or_default();

    let is_rejection = test.thrown.as_ref().is_some_and(|it| {
        !special.is_empty()
            && ["IllegalArgument", "NullPointer", "IndexOutOfBounds"]
                .iter()
                .any(|kind| it.is_a(&format!("java.lang.{kind}Exception")))
    });
    let head = subject + &if is_rejection { "Rejects".into() } else { outcome(test, catalogue) };
    let joint = if is_rejection || head.ends_with("Accepts") { "" } else { "For" };
    let given = |parts: &[String]| {
        if parts.is_empty() { String::new() } else { format!("{joint}{}", parts.join("And")) }
    };
    let all = [&special[..], &ordinary[..]].concat();
    let first =
        if joint.is_empty() { &all[..all.len().min(1)] } else { &special[..special.len().min(1)] };
    let some = &all[..all.len().min(2)];
    let tails =
        [given(first), given(first) + &after, given(some) + &after, given(some) + &after + &on];
    let mut names = Vec::from_iter(tails.into_iter().map(|tail| format!("{head}{tail}")));
    let plainest = names[0].clone();
    names.retain(|name| name.len() <= LONGEST_NAME || *name == plainest);
    names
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
            return "FillsArray".into();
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
        (None, Some(property)) if is_action => property,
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

fn described(value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => "Null".into(),
        Value::Boolean { value } => words(&value.to_string()),
        Value::Enum { name, .. } => words(&name.to_lowercase()),
        _ if value.size() == Some(0) => "Empty".into(),
        Value::String { text } => return word(&text.0),
        Value::Char { .. } => return None,
        _ => match value.as_float()? {
            0.0 => "Zero".into(),
            1.0 => "One".into(),
            -1.0 => "MinusOne".into(),
            number if number.is_nan() => "NaN".into(),
            number if number.is_infinite() => "Infinity".into(),
            number if number.fract() == 0.0 && (0.0..1000.0).contains(&number) => {
                format!("{number}")
            }
            number => if number < 0.0 { "Negative" } else { "Positive" }.into(),
        },
    })
}

/// What sets an argument apart from the usual ones.
fn quality(argument: &Expr) -> Option<&'static str> {
    Some(match argument {
        Expr::Null => "Null",
        Expr::Text(text) if text.is_empty() => "Empty",
        Expr::Text(text) if text.iter().all(|&unit| unit <= 32) => "Blank",
        Expr::Array(_, items) if items.is_empty() => "Empty",
        Expr::Number(number) if !matches!(number.kind, Scalar::Boolean | Scalar::Char) => {
            match number.as_fraction() {
                0.0 => "Zero",
                value if value.is_nan() => "NaN",
                value if value.is_infinite() => "Infinite",
                value if value.abs() >= 2e9 => {
                    if value < 0.0 {
                        "Least"
                    } else {
                        "Huge"
                    }
                }
                value if value < 0.0 => "Negative",
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn content(argument: &Expr, test: &Test, catalogue: &Catalogue) -> Option<String> {
    match argument {
        Expr::Text(text) if text.len() > 1 => word(text),
        Expr::Variable(name) => content(
            &test.sequence.statements[test.sequence.position_of(*name)?].expr,
            test,
            catalogue,
        ),
        Expr::Call(call, _) if catalogue[*call].operation.kind == Kind::Read => {
            Some(words(&catalogue[*call].operation.name.to_lowercase()))
        }
        Expr::Number(number) if number.kind == Scalar::Boolean => described(&number.to_value()),
        _ => None,
    }
}

/// A short text of letters and digits can stand in a name.
fn word(text: &[u16]) -> Option<String> {
    let text = String::from_utf16(text).ok()?;
    let is_word =
        text.len() <= 14 && text.chars().all(|it| it.is_ascii_alphanumeric() || it == ' ');
    Some(words(&text.to_lowercase())).filter(|it| is_word && !it.is_empty())
}

/// `max_size` and `maxSize` become `MaxSize`.
pub(super) fn words(name: &str) -> String {
    let parts = name.split(|it: char| !it.is_alphanumeric());
    parts
        .flat_map(|part| {
            part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1))
        })
        .collect()
}
