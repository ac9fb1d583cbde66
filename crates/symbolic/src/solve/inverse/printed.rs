//! Inverses of printing and parsing numbers.

use super::Question;
use super::fractions::in_scale_of;
use crate::expr::{Const, Decimal, Op, Padding, Sort};
use crate::solve::numbers::cast;

pub fn guesses(question: &Question) -> Option<Vec<Const>> {
    let old = question.old();
    let texts = match (question.op, question.target) {
        (Op::Parse(_, radix), number) => spellings(number, radix, &old.as_text()?.to_string())?,
        (Op::Parses(..), _) => {
            let old = old.as_text()?.to_string();
            let digits = old.chars().filter(char::is_ascii_digit).collect();
            vec![digits, "0".into(), "1".into(), old + "?"]
        }
        (Op::Group, Const::Str(text)) => vec![text.to_string().replace(',', ""), text.to_string()],
        (Op::Pad(padding, _), Const::Str(text)) => return Some(unpadded(text, padding)),
        (op, Const::Str(text)) => {
            let number = read(op, old.sort(), &text.to_string())?;
            return Some(vec![in_scale_of(old, &number), number]);
        }
        _ => return None,
    };
    Some(texts.iter().map(|text| text.as_str().into()).collect())
}

/// A quick test that spares `text` a full inversion: `false` only if `op` never gives it.
pub fn could_print(op: Op, argument: Sort, text: &[u16]) -> bool {
    let consists_of = |signs: &[u8]| {
        let is_allowed =
            |unit| u8::try_from(unit).is_ok_and(|b| b.is_ascii_digit() || signs.contains(&b));
        !text.is_empty() && text.iter().copied().all(is_allowed)
    };
    match (op, argument) {
        (Op::ToString, Sort::Int | Sort::Long) => consists_of(b"-"),
        (Op::ToString, Sort::Bool) => consists_of(b"truefals"),
        (Op::ToString, _) => consists_of(b"-+.ENaInfity"),
        (Op::Fixed(_) | Op::ToPlain, _) => consists_of(b"-."),
        (Op::ToRadix { .. }, _) => consists_of(b"-abcdefghijklmnopqrstuvwxyz"),
        (Op::Pad(_, width), _) => text.len() >= width.into(),
        (Op::FromChar, _) => text.len() == 1,
        _ => true,
    }
}

fn read(op: Op, sort: Sort, text: &str) -> Option<Const> {
    match op {
        // Through 128 bits, since an unsigned number may not fit its type.
        Op::ToRadix { radix: radix @ 2..=36, .. } => {
            Const::number(sort, i128::from_str_radix(text, radix.into()).ok()? as i64)
        }
        _ => Op::Parse(sort, 10).evaluate(&[text.into()]),
    }
}

/// Ways to write `number`, those that look like `model` first.
fn spellings(number: &Const, radix: u8, model: &str) -> Option<Vec<String>> {
    let print = |op: Op, value: &Const| {
        Some(op.evaluate(std::slice::from_ref(value))?.as_text()?.to_string())
    };
    if number.sort().is_integer() {
        let mut digits = print(Op::ToRadix { radix, unsigned: false }, number)?;
        if model.contains(|c: char| c.is_ascii_uppercase()) {
            digits.make_ascii_uppercase();
        }
        let width = if model.starts_with('0') { model.len() } else { 0 };
        return Some(vec![format!("{digits:0>width$}"), digits]);
    }
    let plain = match number {
        Const::Decimal(decimal) => decimal.to_string(),
        Const::Float(value) => value.to_string(),
        _ => cast(number, Sort::Double)?.as_floating()?.to_string(),
    };
    let alike = Decimal::parse(model)
        .zip(Decimal::parse(&plain))
        .and_then(|(model, value)| print(Op::ToPlain, &in_scale_of(&model.into(), &value.into())));
    Some(alike.into_iter().chain([plain.replace("inf", "Infinity")]).collect())
}

/// `text` with as much of its filling removed as possible, then with one unit less removed.
fn unpadded(text: &[u16], padding: Padding) -> Vec<Const> {
    let run = |units: &mut dyn Iterator<Item = &u16>, filler: u8| {
        units.take_while(|&&unit| unit == u16::from(filler)).count()
    };
    let has_sign = text.first().is_some_and(|&unit| b"+- ".iter().any(|&s| unit == u16::from(s)));
    let sign = usize::from(has_sign);
    let filling = match padding {
        Padding::Before => 0..run(&mut text.iter(), b' '),
        Padding::After => text.len() - run(&mut text.iter().rev(), b' ')..text.len(),
        Padding::Zeros => sign..sign + run(&mut text[sign..].iter(), b'0'),
    };
    let without = |count| [&text[..filling.start], &text[filling.start + count..]].concat().into();
    [filling.len(), filling.len().saturating_sub(1), 0].map(without).into()
}
