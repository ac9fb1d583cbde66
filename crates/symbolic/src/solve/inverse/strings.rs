//! Inverses of the operators of `String`, which change the old text as little as they can.

use super::Question;
use super::likeness::{changed_middle, most_alike};
use crate::expr::{Const, Op};

type Units = Vec<u16>;

const FILLER: u16 = b'a' as u16;
const STRANGER: u16 = b'#' as u16;
/// No literal can be longer.
const LONGEST: usize = u16::MAX as usize;

pub fn guesses(question: &Question) -> Option<Vec<Const>> {
    let subject = question.args[0].as_text()?;
    if let Const::Int(_) = question.old() {
        let found = positions(question, subject)?;
        return Some(found.into_iter().map(|at| Const::Int(at as i32)).collect());
    }
    let old = question.old().as_text()?;
    let texts = match (question.op, question.index) {
        (Op::Eq | Op::Compare, _) => compared(question, question.other().as_text()?),
        (_, 0) => subjects(question, subject)?,
        _ => operands(question, subject, old)?,
    };
    Some(texts.into_iter().map(Const::from).collect())
}

fn size(value: &Const) -> Option<usize> {
    usize::try_from(value.as_int()?).ok().filter(|&size| size <= LONGEST)
}

fn compared(question: &Question, other: &[u16]) -> Vec<Units> {
    let last_moved = |by: i16| {
        let (last, rest) = other.split_last()?;
        Some([rest, &[last.wrapping_add_signed(by)]].concat())
    };
    let by = question.target.as_int().map_or(1, |by| by as i16);
    let near = [last_moved(by), last_moved(-by)].into_iter().flatten();
    let shorter = other[..other.len().saturating_sub(1)].to_vec();
    let longer = [[other, &[FILLER]].concat(), [&[FILLER], other].concat()];
    [other.to_vec()].into_iter().chain(longer).chain(near).chain([shorter]).collect()
}

/// New values for the string that the method is called on.
fn subjects(question: &Question, old: &[u16]) -> Option<Vec<Units>> {
    let (target, args) = (question.target, question.args);
    let wanted = target.as_text().map_or(&[][..], |text| text);
    let part = question.other().as_text().map_or(&[][..], |text| text);
    let is_absent = *target == false.into() || *target == Const::Int(-1);
    Some(match question.op {
        Op::Length => {
            let length = size(target)?;
            let mut resized = old.to_vec();
            resized.resize(length, old.last().copied().unwrap_or(FILLER));
            let front = vec![FILLER; length.saturating_sub(old.len())];
            vec![resized, [&front, &old[old.len().saturating_sub(length)..]].concat()]
        }
        Op::CharAt | Op::CodePointAt => {
            let units = Op::FromCodePoint.evaluate(std::slice::from_ref(target))?;
            vec![overwritten(old, size(&args[1])?, units.as_text()?)]
        }
        Op::Substring => {
            let (before, after) = (old.get(..size(&args[1])?)?, old.get(size(&args[2])?..)?);
            vec![[before, wanted, after].concat()]
        }
        Op::StartsWith | Op::EndsWith | Op::Contains | Op::IndexOf | Op::LastIndexOf
            if is_absent =>
        {
            let erased = replaced(old, part, &[])?;
            vec![spoiled(old, part, FILLER), spoiled(old, part, STRANGER), erased, Vec::new()]
        }
        Op::StartsWith => vec![overwritten(old, 0, part), [part, old].concat()],
        Op::EndsWith => {
            vec![overwritten(old, old.len().saturating_sub(part.len()), part), [old, part].concat()]
        }
        Op::Contains => {
            let place = most_alike(old, part, Op::Contains).unwrap_or(old.len()..old.len());
            let swapped = [&old[..place.start], part, &old[place.end..]].concat();
            vec![swapped, [old, part].concat(), [part, old].concat()]
        }
        Op::IndexOf | Op::LastIndexOf => {
            let cleared = [old.to_vec(), spoiled(old, part, FILLER), spoiled(old, part, STRANGER)];
            let at = size(target)?;
            cleared.map(|text| overwritten(&text, at, part)).into()
        }
        Op::UpperCase | Op::LowerCase => vec![cased_like(old, wanted), wanted.to_vec()],
        Op::Trim | Op::Strip(_) => {
            let core = question.op.evaluate(args)?;
            let core = core.as_text()?;
            let at = occurrences(old, core).next()?;
            vec![[&old[..at], wanted, &old[at + core.len()..]].concat(), wanted.to_vec()]
        }
        Op::Replace => {
            let new = args[2].as_text()?;
            let undone = replaced(wanted, new, part).filter(|_| !new.is_empty());
            let was_replaced = occurrences(old, part).next().is_some();
            undone.filter(|_| was_replaced).into_iter().chain([wanted.to_vec()]).collect()
        }
        Op::Repeat => vec![wanted[..wanted.len().checked_div(size(&args[1])?)?].to_vec()],
        Op::Reverse => {
            vec![Op::Reverse.evaluate(std::slice::from_ref(target))?.as_text()?.to_vec()]
        }
        Op::HashCode => {
            let lacking = target.as_int()?.wrapping_sub(Op::HashCode.evaluate(args)?.as_int()?);
            let (last, rest) = old.split_last()?;
            vec![[rest, &[last.wrapping_add(lacking as u16)]].concat()]
        }
        _ => return None,
    })
}

/// New values for a string that is sought, or put in.
fn operands(question: &Question, subject: &[u16], old: &[u16]) -> Option<Vec<Units>> {
    let target = question.target;
    Some(match (question.op, question.index) {
        (Op::Replace, 1) => vec![subject[changed_middle(subject, target.as_text()?).0].to_vec()],
        (Op::Replace, _) => {
            let (part, wanted) = (question.args[1].as_text()?, target.as_text()?);
            let count = subject.len() - replaced(subject, part, &[])?.len();
            let added = (wanted.len() + count).checked_sub(subject.len())?;
            let length = (added * part.len()).checked_div(count)?;
            let at = occurrences(subject, part).next()?;
            vec![wanted.get(at..at + length)?.to_vec()]
        }
        (op, _) if *target == true.into() => {
            let alike = most_alike(subject, old, op).map(|place| subject[place].to_vec());
            alike.into_iter().chain([subject.to_vec()]).collect()
        }
        _ => match size(target) {
            Some(at) => {
                let rest = subject.get(at..)?;
                vec![rest[..old.len().max(1).min(rest.len())].to_vec(), rest.to_vec()]
            }
            None => vec![spoiled(old, old, FILLER), [old, &[STRANGER]].concat()],
        },
    })
}

/// New values for an index or a count.
fn positions(question: &Question, subject: &[u16]) -> Option<Vec<usize>> {
    let (target, args) = (question.target, question.args);
    let old = size(question.old()).unwrap_or(0);
    let mut found: Vec<usize> = match (question.op, question.index) {
        (Op::CharAt | Op::CodePointAt, _) => {
            let units = Op::FromCodePoint.evaluate(std::slice::from_ref(target))?;
            occurrences(subject, units.as_text()?).collect()
        }
        (Op::Substring, 1) => vec![size(&args[2])?.checked_sub(target.as_text()?.len())?],
        (Op::Substring, _) => vec![size(&args[1])? + target.as_text()?.len()],
        (Op::Repeat, _) => vec![target.as_text()?.len().checked_div(subject.len())?],
        _ => size(target).into_iter().chain([0, subject.len()]).collect(),
    };
    found.sort_by_key(|at| at.abs_diff(old));
    Some(found)
}

fn occurrences(text: &[u16], part: &[u16]) -> impl Iterator<Item = usize> {
    (0..=text.len()).filter(move |&at| text[at..].starts_with(part))
}

fn overwritten(text: &[u16], at: usize, part: &[u16]) -> Units {
    let mut text = text.to_vec();
    text.resize(text.len().max(at + part.len()), FILLER);
    text[at..at + part.len()].copy_from_slice(part);
    text
}

fn replaced(text: &[u16], part: &[u16], new: &[u16]) -> Option<Units> {
    Some(Op::Replace.evaluate(&[text.into(), part.into(), new.into()])?.as_text()?.to_vec())
}

/// `text` with `unit` for the first unit of each occurrence of `part`.
fn spoiled(text: &[u16], part: &[u16], unit: u16) -> Units {
    let spoil = |(at, &old)| if text[at..].starts_with(part) { unit } else { old };
    text.iter().enumerate().map(spoil).collect()
}

/// Each letter takes the case of the model's at its place, or of the model's last.
fn cased_like(model: &[u16], text: &[u16]) -> Units {
    let letter = |unit: &u16| u8::try_from(*unit).ok().filter(u8::is_ascii_alphabetic);
    let mut is_upper = None;
    let recase = |(at, unit): (usize, &u16)| {
        is_upper = model.get(at).and_then(letter).map(|c| c.is_ascii_uppercase()).or(is_upper);
        match letter(unit).zip(is_upper) {
            Some((c, true)) => c.to_ascii_uppercase().into(),
            Some((c, false)) => c.to_ascii_lowercase().into(),
            None => *unit,
        }
    };
    text.iter().enumerate().map(recase).collect()
}
