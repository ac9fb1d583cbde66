//! Strings in Z3's theory of sequences, with a UTF-16 unit for a character.

use super::encoding::limits;
use super::integers::wrapped;
use super::meaning::{Application, Meaning, joined};
use crate::expr::{Op, Padding, Side, Sort};

/// Operators without a counterpart are written out unit by unit, for strings up to this length.
const LONGEST_UNROLLED: usize = 64;
const ASCII: &str = r#"(re.* (re.range "\u{0}" "\u{7f}"))"#;
const INTEGER: &str =
    r#"(re.++ (re.opt (re.union (str.to_re "-") (str.to_re "+"))) (re.+ (re.range "0" "9")))"#;
const TRIMMED: &str = r#"(re.range "\u{0}" " ")"#;
const ASCII_WHITESPACE: &str = r#"(re.union (re.range "\u{9}" "\u{d}") (re.range "\u{1c}" " "))"#;

pub fn meaning(it: &Application) -> Option<Meaning> {
    let meaning = with_numbers(it)?;
    let converted = |number: &str| it.encoding.of_number(number, it.sort);
    Some(if it.sort.is_integer() { meaning.map(converted) } else { meaning })
}

/// Takes and gives integers as mathematical ones.
fn with_numbers(it: &Application) -> Option<Meaning> {
    let [a, b, c] = [0, 1, 2].map(|n| match it.args.get(n) {
        Some(arg) if arg.recorded.sort().is_integer() => it.encoding.number(&arg.term),
        arg => arg.map_or_else(String::new, |arg| arg.term.clone()),
    });
    let length = format!("(str.len {a})");
    let unit = || Meaning::from(unit_at(&a, &b)).guarded(format!("(< (- 1) {b} {length})"));
    let term = match it.op {
        Op::Length => length,
        Op::CharAt => return Some(unit()),
        Op::CodePointAt => return Some(unit().scoped(format!("(< {} 55296)", unit_at(&a, &b)))),
        Op::Concat => format!("(str.++ {a} {b})"),
        Op::Substring => {
            let part = Meaning::from(format!("(str.substr {a} {b} (- {c} {b}))"));
            return Some(part.guarded(format!("(<= 0 {b} {c} {length})")));
        }
        Op::IndexOf => {
            format!("(str.indexof {a} {b} (ite (< {c} 0) 0 (ite (> {c} {length}) {length} {c})))")
        }
        Op::LastIndexOf => {
            let head = format!("(str.substr {a} 0 (+ {c} (str.len {b})))");
            let found =
                format!("(ite (= {b} \"\") (str.len {head}) (seq.last_indexof {head} {b}))");
            // This is no part of SMT-LIB, so no proof rests on it.
            return Some(Meaning::from(format!("(ite (< {c} 0) (- 1) {found})")).approximate());
        }
        Op::StartsWith => format!("(str.prefixof {b} {a})"),
        Op::EndsWith => format!("(str.suffixof {b} {a})"),
        Op::Contains => format!("(str.contains {a} {b})"),
        Op::Compare => {
            let sign = format!("(ite (= {a} {b}) 0 (ite (str.< {a} {b}) (- 1) 1))");
            return Some(Meaning::from(sign).approximate());
        }
        Op::Trim => return Some(stripped(it, Side::Both, TRIMMED)),
        Op::Strip(side) => return Some(stripped(it, side, ASCII_WHITESPACE).scoped(is_ascii(&a))),
        Op::Replace => {
            let replaced = Meaning::from(format!("(str.replace_all {a} {b} {c})"));
            return Some(replaced.scoped(format!("(distinct {b} \"\")")));
        }
        Op::Repeat => {
            let count = usize::try_from(it.fixed(1)?.as_int()?).ok();
            joined("str.++", "\"\"", vec![a; count.filter(|&n| n <= LONGEST_UNROLLED)?])
        }
        Op::UpperCase | Op::LowerCase | Op::Reverse | Op::HashCode => return unrolled(it),
        Op::FromChar => format!("(str.from_code (mod {a} 65536))"),
        Op::FromCodePoint => {
            return Some(
                Meaning::from(format!("(str.from_code {a})")).scoped(format!("(<= 0 {a} 65535)")),
            );
        }
        Op::ToString if it.source() == Sort::Bool => format!("(ite {a} \"true\" \"false\")"),
        Op::ToString => {
            format!("(ite (< {a} 0) (str.++ \"-\" (str.from_int (- {a}))) (str.from_int {a}))")
        }
        Op::Pad(padding, width) => padded(&a, padding, width),
        Op::Parse(sort, 10) | Op::Parses(sort, 10) if sort.is_integer() => {
            return Some(parsed(it, sort));
        }
        _ => return None,
    };
    Some(term.into())
}

fn unit_at(text: &str, index: &str) -> String {
    format!("(str.to_code (str.at {text} {index}))")
}

fn is_ascii(text: &str) -> String {
    format!("(str.in_re {text} {ASCII})")
}

fn stripped(it: &Application, side: Side, blank: &str) -> Meaning {
    let [text, ..] = it.terms();
    let [head, core, tail] = ["head", "core", "tail"].map(|part| format!("{}_{part}", it.name));
    let end = |name: &str, is_kept: bool, edge: &str| match is_kept {
        true => format!("(= {name} \"\")"),
        false => {
            format!("(str.in_re {name} (re.* {blank})) (not (str.in_re {core} (re.++ {edge})))")
        }
    };
    let leading = end(&head, side == Side::Trailing, &format!("{blank} re.all"));
    let trailing = end(&tail, side == Side::Leading, &format!("re.all {blank}"));
    let helpers = format!(
        "(declare-const {head} String)(declare-const {core} String)(declare-const {tail} String)\
         (assert (and (= {text} (str.++ {head} {core} {tail})) {leading} {trailing}))"
    );
    Meaning { term: core, helpers, ..Meaning::default() }
}

/// For ASCII strings that keep their recorded length.
fn unrolled(it: &Application) -> Option<Meaning> {
    let ([text, ..], length) = (it.terms(), it.args[0].recorded.as_text()?.len());
    (length <= LONGEST_UNROLLED).then_some(())?;
    let units = (0..length).map(|index| unit_at(text, &index.to_string()));
    let spelled = |units: Vec<String>| {
        joined("str.++", "\"\"", units.iter().map(|unit| format!("(str.from_code {unit})")))
    };
    let shifted = |first: u8, by: &str| {
        let shift =
            |unit| format!("(let ((c {unit})) (ite (<= {first} c {}) ({by} c 32) c))", first + 25);
        spelled(units.clone().map(shift).collect())
    };
    let term = match it.op {
        Op::UpperCase => shifted(b'a', "-"),
        Op::LowerCase => shifted(b'A', "+"),
        Op::Reverse => spelled(units.rev().collect()),
        _ => wrapped(
            &units.fold("0".into(), |sum, unit| format!("(+ (* 31 {sum}) {unit})")),
            limits(Sort::Int),
        ),
    };
    Some(
        Meaning::from(term)
            .scoped(format!("(and (= (str.len {text}) {length}) {})", is_ascii(text))),
    )
}

fn padded(text: &str, padding: Padding, width: u16) -> String {
    let filler = if padding == Padding::Zeros { "0" } else { " " }.repeat(width.into());
    let filling = format!("(str.substr \"{filler}\" 0 (- {width} (str.len {text})))");
    match padding {
        Padding::Before => format!("(str.++ {filling} {text})"),
        Padding::After => format!("(str.++ {text} {filling})"),
        Padding::Zeros => format!(
            "(let ((n (ite (str.contains \"+- \" (str.at {text} 0)) 1 0))) (str.++ \
             (str.substr {text} 0 n) {filling} (str.substr {text} n (str.len {text}))))"
        ),
    }
}

fn parsed(it: &Application, sort: Sort) -> Meaning {
    let ([text, ..], (least, greatest)) = (it.terms(), limits(sort));
    let rest = format!("(str.to_int (str.substr {text} 1 (str.len {text})))");
    let number = format!(
        "(ite (str.prefixof \"-\" {text}) (- {rest}) \
         (ite (str.prefixof \"+\" {text}) {rest} (str.to_int {text})))"
    );
    let succeeds = format!(
        "(and (str.in_re {text} {INTEGER}) (<= (- {}) {number} {greatest}))",
        least.unsigned_abs()
    );
    let meaning = match it.op {
        Op::Parse(..) => Meaning::from(number).guarded(succeeds),
        _ => succeeds.into(),
    };
    meaning.scoped(is_ascii(text))
}
