//! `String`.

use crate::call::Modelled;
use crate::expr::{Expr, Op, Side};
use crate::memory::Shadow;
use crate::models::model::Model;
use crate::models::signature::parts;

/// What only Turkish, Azeri and Lithuanian make of an `i`.
const LETTERS_OF_OTHER_LOCALES: [u16; 3] = [0x130, 0x131, 0x307];

pub fn string(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let result = match (parts(method), operands) {
        (("equals", _), &[this, other]) => m.equal(this, other)?,
        (("contentEquals", _), _) => return m.formula(method, operands, formula),
        (("valueOf" | "copyValueOf", "[C" | "[CII"), [array, range @ ..])
        | (("<init>", "[C" | "[CII"), [_, array, range @ ..]) => m.text_in_array(*array, range)?,
        (("valueOf", kind), &[value]) => m.print(value, kind)?,
        (("format" | "formatted", _), &[.., format, arguments]) => m.format(format, arguments)?,
        (("join", _), &[separator, items]) => {
            let items = m.elements(items).or_else(|| m.items(items))?;
            let separator = m.content(separator)?;
            m.print_all(&items, "O", separator)?
        }
        (("toUpperCase", _), &[text, ..]) => change_case(m, Op::UpperCase, text)?,
        (("toLowerCase", _), &[text, ..]) => change_case(m, Op::LowerCase, text)?,
        (("split", _), [text, regex, limit @ ..]) => {
            return m.split(*text, *regex, limit.first().copied());
        }
        (("toCharArray", _), &[text]) => return m.char_array_of(text),
        (("getChars", _), [text, rest @ ..]) => return m.get_chars(*text, rest),
        _ => return m.formula(method, operands, formula),
    };
    m.gives(result)
}

/// The methods that only read. String builders share them.
pub fn formula(m: &mut Model, method: &str, args: &[Expr]) -> Option<Expr> {
    Some(match (method, args) {
        ("<init>(T)" | "<init>(O)" | "toString()" | "intern()", &[s]) => s,
        ("length()", &[s]) => term!(m, Length(s)),
        ("isEmpty()", &[s]) => term!(m, Eq(Length(s), 0)),
        ("isBlank()", &[s]) => term!(m, Eq(Length(Strip[Side::Both](s)), 0)),
        ("hashCode()", &[s]) => term!(m, HashCode(s)),
        ("charAt(I)", &[s, i]) => term!(m, CharAt(s, i)),
        ("codePointAt(I)", &[s, i]) => term!(m, CodePointAt(s, i)),
        ("concat(T)", &[s, t]) => term!(m, Concat(s, t)),
        ("substring(I)", &[s, i]) => term!(m, Substring(s, i, Length(s))),
        ("substring(II)" | "subSequence(II)", &[s, i, j]) => term!(m, Substring(s, i, j)),
        ("repeat(I)", &[s, n]) => term!(m, Repeat(s, n)),
        ("trim()", &[s]) => term!(m, Trim(s)),
        ("strip()", &[s]) => term!(m, Strip[Side::Both](s)),
        ("stripLeading()", &[s]) => term!(m, Strip[Side::Leading](s)),
        ("stripTrailing()", &[s]) => term!(m, Strip[Side::Trailing](s)),
        ("replace(TT)", &[s, old, new]) => term!(m, Replace(s, old, new)),
        ("replace(CC)", &[s, old, new]) => term!(m, Replace(s, FromChar(old), FromChar(new))),
        ("replaceAll(TT)", &[s, regex, new]) => {
            let old = m.literal_pattern(regex)?;
            holds!(m, Not(Or(Contains(new, "$"), Contains(new, "\\")))).then_some(())?;
            term!(m, Replace(s, old, new))
        }
        ("contentEquals(T)" | "contentEquals(O)", &[s, t]) => term!(m, Eq(s, t)),
        ("equalsIgnoreCase(T)", &[s, t]) => term!(m, Eq(LowerCase(s), LowerCase(t))),
        ("compareTo(T)" | "compareTo(O)", &[s, t]) => term!(m, Compare(s, t)),
        ("contains(T)", &[s, t]) => term!(m, Contains(s, t)),
        ("startsWith(T)", &[s, t]) => term!(m, StartsWith(s, t)),
        ("endsWith(T)", &[s, t]) => term!(m, EndsWith(s, t)),
        ("startsWith(TI)", &[s, t, i]) if holds!(m, And(Le(0, i), Le(i, Length(s)))) => {
            term!(m, StartsWith(Substring(s, i, Length(s)), t))
        }
        ("startsWith(TI)", _) => term!(m, false),
        ("regionMatches(ITII)", &[s, i, t, j, n]) => regions_match(m, false, [s, i, t, j, n])?,
        ("regionMatches(ZITII)", &[s, ignores_case, i, t, j, n]) => {
            let ignores_case = holds!(m, Not(Eq(ignores_case, 0)));
            regions_match(m, ignores_case, [s, i, t, j, n])?
        }
        _ => search(m, method, args)?,
    })
}

fn search(m: &mut Model, method: &str, args: &[Expr]) -> Option<Expr> {
    let (op, start) = match parts(method) {
        ("indexOf", "T" | "TI" | "I" | "II") => (Op::IndexOf, 0),
        ("lastIndexOf", "T" | "TI" | "I" | "II") => (Op::LastIndexOf, i32::MAX),
        _ => return None,
    };
    let (&[text, mut sought], from) = args.split_first_chunk()?;
    if m.sort(sought).is_integer() {
        if !holds!(m, And(Le(0, sought), Le(sought, 0x10_FFFF))) {
            return Some(term!(m, { -1 }));
        }
        let is_char = *m.memory.exprs.bounds(sought)?.end() <= u16::MAX.into();
        let spell = if is_char { Op::FromChar } else { Op::FromCodePoint };
        sought = m.memory.exprs.apply(spell, &[sought])?;
    }
    let from = from.first().copied().unwrap_or(term!(m, { start }));
    m.op(op, &[text, sought, from])
}

fn regions_match(m: &mut Model, ignores_case: bool, [s, i, t, j, n]: [Expr; 5]) -> Option<Expr> {
    // JDKs differ over a negative length.
    holds!(m, Le(0, n)).then_some(())?;
    let mut regions = [s, t];
    for (region, (text, at)) in regions.iter_mut().zip([(s, i), (t, j)]) {
        if !holds!(m, And(Le(0, at), Le(at, Sub(Length(text), n)))) {
            return Some(term!(m, false));
        }
        let part = term!(m, Substring(text, at, Add(at, n)));
        *region = if ignores_case { term!(m, LowerCase(part)) } else { part };
    }
    m.op(Op::Eq, &regions)
}

/// A trace does not say which locale was used, but the result shows if it was one that matters.
fn change_case(m: &mut Model, op: Op, text: Shadow) -> Option<Expr> {
    let result = m.memory.heap.text(m.result()?)?;
    (!result.iter().any(|unit| LETTERS_OF_OTHER_LOCALES.contains(unit))).then_some(())?;
    let text = m.content(text)?;
    m.op(op, &[text])
}

impl Model<'_> {
    /// The only text that `regex` matches, if it is made of plain and escaped ASCII characters.
    pub fn literal_pattern(&mut self, regex: Expr) -> Option<Expr> {
        let regex = self.pin(regex)?.as_text()?.to_string();
        let (mut text, mut characters) = (String::new(), regex.chars());
        while let Some(character) = characters.next() {
            text.push(match character {
                '\\' => characters.next().filter(char::is_ascii_punctuation)?,
                _ if ".$|()[]{}^?*+".contains(character) || !character.is_ascii() => return None,
                _ => character,
            });
        }
        (!text.is_empty()).then(|| term!(self, { text.as_str() }))
    }
}
