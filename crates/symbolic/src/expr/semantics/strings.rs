//! The operators of `String`, on UTF-16 units.

use super::characters::{self, code_points, units_of};
use crate::expr::{CharClass, Const, Op, Side};

/// A string that an operator would make longer than this has no value, which bounds memory.
const LONGEST: usize = 1 << 22;
const SHARP_S: i32 = 0xDF;

pub fn evaluate(op: Op, text: &[u16], rest: &[Const]) -> Option<Const> {
    use Const::{Bool, Int, Str};
    let index = |at: i32| usize::try_from(at).ok();
    Some(match (op, rest) {
        (Op::Length, []) => Int(text.len() as i32),
        (Op::CharAt, &[Int(at)]) => Int((*text.get(index(at)?)?).into()),
        (Op::CodePointAt, &[Int(at)]) => Int(code_points(text.get(index(at)?..)?).next()?),
        (Op::Substring, &[Int(begin), Int(end)]) => text.get(index(begin)?..index(end)?)?.into(),
        (Op::Concat, _) => concat(text, rest)?.into(),
        (Op::IndexOf, [Str(part), Int(from)]) => {
            position(find(text, part, index(*from).unwrap_or(0).min(text.len())))
        }
        (Op::LastIndexOf, [Str(part), Int(from)]) => {
            position(index(*from).and_then(|from| {
                (0..=from.min(text.len())).rfind(|&at| text[at..].starts_with(part))
            }))
        }
        (Op::StartsWith, [Str(part)]) => Bool(text.starts_with(part)),
        (Op::EndsWith, [Str(part)]) => Bool(text.ends_with(part)),
        (Op::Contains, [Str(part)]) => Bool(find(text, part, 0).is_some()),
        (Op::Compare, [Str(other)]) => Int(compare(text, other)),
        (Op::UpperCase | Op::LowerCase, []) => change_case(text, op)?.into(),
        (Op::Trim, []) => strip(text, Side::Both, |unit| Some(unit <= 0x20))?.into(),
        (Op::Strip(side), []) => {
            strip(text, side, |unit| characters::is(CharClass::Whitespace, unit.into()))?.into()
        }
        (Op::Replace, [Str(target), Str(new)]) => replace(text, target, new)?.into(),
        (Op::Repeat, &[Int(count)]) => {
            let count = index(count).filter(|count| count.saturating_mul(text.len()) <= LONGEST)?;
            text.repeat(count).into()
        }
        (Op::Reverse, []) => {
            let points: Vec<Vec<u16>> = code_points(text).map(units_of).collect::<Option<_>>()?;
            points.into_iter().rev().flatten().collect::<Vec<u16>>().into()
        }
        (Op::HashCode, []) => {
            Int(text.iter().fold(0, |hash: i32, &u| hash.wrapping_mul(31).wrapping_add(u.into())))
        }
        _ => return None,
    })
}

fn concat(first: &[u16], rest: &[Const]) -> Option<Vec<u16>> {
    let mut all = first.to_vec();
    for part in rest {
        all.extend_from_slice(part.as_text()?);
        (all.len() <= LONGEST).then_some(())?;
    }
    Some(all)
}

fn find(text: &[u16], part: &[u16], from: usize) -> Option<usize> {
    (from..=text.len()).find(|&at| text[at..].starts_with(part))
}

fn position(found: Option<usize>) -> Const {
    Const::Int(found.map_or(-1, |at| at as i32))
}

fn compare(a: &[u16], b: &[u16]) -> i32 {
    let first_difference = a.iter().zip(b).find(|(a, b)| a != b);
    first_difference.map_or(a.len() as i32 - b.len() as i32, |(&a, &b)| i32::from(a) - i32::from(b))
}

fn change_case(text: &[u16], op: Op) -> Option<Vec<u16>> {
    let mut changed = Vec::with_capacity(text.len());
    for point in code_points(text) {
        match (op, point) {
            (Op::UpperCase, SHARP_S) => changed.extend("SS".encode_utf16()),
            (Op::UpperCase, _) => changed.extend(units_of(characters::upper_case(point)?)?),
            _ => changed.extend(units_of(characters::lower_case(point)?)?),
        }
    }
    Some(changed)
}

fn strip(mut text: &[u16], side: Side, is_blank: impl Fn(u16) -> Option<bool>) -> Option<&[u16]> {
    while let [first, rest @ ..] = text
        && side != Side::Trailing
        && is_blank(*first)?
    {
        text = rest;
    }
    while let [rest @ .., last] = text
        && side != Side::Leading
        && is_blank(*last)?
    {
        text = rest;
    }
    Some(text)
}

fn replace(text: &[u16], target: &[u16], new: &[u16]) -> Option<Vec<u16>> {
    let (mut replaced, mut copied, mut from) = (Vec::new(), 0, 0);
    while let Some(at) = find(text, target, from) {
        replaced.extend(text[copied..at].iter().chain(new));
        (replaced.len() <= LONGEST).then_some(())?;
        copied = at + target.len();
        from = at + target.len().max(1);
    }
    replaced.extend(&text[copied..]);
    Some(replaced)
}
