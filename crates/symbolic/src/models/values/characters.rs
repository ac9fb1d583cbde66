//! `Character`.

use super::boxes::boxed;
use crate::call::Modelled;
use crate::expr::{CharClass, Domain, Expr};
use crate::memory::Shadow;
use crate::models::model::Model;
use crate::models::signature::parts;

const CLASSES: [(&str, CharClass); 8] = [
    ("isDigit", CharClass::Digit),
    ("isLetter", CharClass::Letter),
    ("isUpperCase", CharClass::UpperCase),
    ("isLowerCase", CharClass::LowerCase),
    ("isWhitespace", CharClass::Whitespace),
    ("isSpaceChar", CharClass::SpaceChar),
    ("isJavaIdentifierStart", CharClass::JavaIdentifierStart),
    ("isJavaIdentifierPart", CharClass::JavaIdentifierPart),
];

const RANGES: [(&str, i32, i32); 6] = [
    ("isSurrogate", 0xD800, 0xDFFF),
    ("isHighSurrogate", 0xD800, 0xDBFF),
    ("isLowSurrogate", 0xDC00, 0xDFFF),
    ("isBmpCodePoint", 0, 0xFFFF),
    ("isSupplementaryCodePoint", 0x1_0000, 0x10_FFFF),
    ("isValidCodePoint", 0, 0x10_FFFF),
];

pub fn character(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    if let ("toChars(I)", &[point]) = (method, operands) {
        let point = m.content(point)?;
        let text = term!(m, FromCodePoint(point));
        return m.returns_chars(text);
    }
    if let ("codePointAt([CI)", &[array, index]) = (method, operands) {
        let (text, index) = (m.text_in_array(array, &[])?, m.content(index)?);
        let point = term!(m, CodePointAt(text, index));
        return m.gives(point);
    }
    let answer = m.formula(method, operands, formula);
    if answer.is_some() || m.broken.is_some() { answer } else { boxed::<'C'>(m, method, operands) }
}

fn formula(m: &mut Model, method: &str, args: &[Expr]) -> Option<Expr> {
    let (name, parameters) = parts(method);
    Some(match (name, args) {
        ("isLetterOrDigit", &[c]) => {
            term!(m, Or(Is[CharClass::Letter](c), Is[CharClass::Digit](c)))
        }
        // They differ only outside the blocks for which `Is` has a value.
        ("isAlphabetic", &[c]) => term!(m, Is[CharClass::Letter](c)),
        ("isISOControl", &[c]) => {
            term!(m, Or(And(Le(0, c), Le(c, 0x1F)), And(Le(0x7F, c), Le(c, 0x9F))))
        }
        ("toUpperCase", &[c]) => term!(m, UpperCase(c)),
        ("toLowerCase", &[c]) => term!(m, LowerCase(c)),
        ("digit", &[c, radix]) => term!(m, Digit(c, radix)),
        ("getNumericValue", &[c]) if holds!(m, Lt(c, 0x80)) => term!(m, Digit(c, 36)),
        ("forDigit", &[digit, radix]) => {
            let fits = term!(
                m,
                And(And(Le(2, radix), Le(radix, 36)), And(Le(0, digit), Lt(digit, radix)))
            );
            term!(m, Ite(fits, Add(digit, Ite(Lt(digit, 10), 48, 87)), 0))
        }
        ("charCount", &[c]) => term!(m, Ite(Lt(c, 0x1_0000), 1, 2)),
        ("toCodePoint", &[high, low]) => {
            term!(m, Add(Add(Shl(high, 10), low), { 0x1_0000 - (0xD800 << 10) - 0xDC00 }))
        }
        ("highSurrogate", &[c]) => term!(m, Narrow[Domain::Char](Add(Ushr(c, 10), 0xD7C0))),
        ("lowSurrogate", &[c]) => term!(m, Add(And(c, 0x3FF), 0xDC00)),
        ("codePointAt", &[text, index]) => term!(m, CodePointAt(text, index)),
        ("toString", &[c]) if parameters == "I" => term!(m, FromCodePoint(c)),
        (_, &[c]) => test(m, name, c)?,
        _ => return None,
    })
}

fn test(m: &mut Model, name: &str, c: Expr) -> Option<Expr> {
    if let Some(&(_, class)) = CLASSES.iter().find(|(test, _)| *test == name) {
        return Some(term!(m, Is[class](c)));
    }
    let &(_, first, last) = RANGES.iter().find(|(test, ..)| *test == name)?;
    Some(term!(m, And(Le({ first }, c), Le(c, { last }))))
}
