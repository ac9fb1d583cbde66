//! `StringBuilder` and `StringBuffer`, and the writers that fill a buffer in memory.

use super::format::LINE_SEPARATOR;
use super::{Buffer, joiners, readers};
use crate::call::{Modelled, Outcome};
use crate::expr::Expr;
use crate::memory::{Deps, ObjectId, Shadow};
use crate::models::State;
use crate::models::entry::Family;
use crate::models::model::Model;
use crate::models::signature::parts;
use crate::models::values::strings;

pub fn constructors(class: &str) -> Option<Family> {
    Some(match class.strip_prefix("java.")? {
        "lang.StringBuilder" | "lang.StringBuffer" | "io.StringWriter" | "io.CharArrayWriter" => {
            new
        }
        "io.PrintWriter" => |m, _, operands| {
            let owner = m.buffer_owner(*operands.get(1)?)?;
            m.makes(State::BufferOf(owner))
        },
        "util.StringJoiner" => joiners::new,
        "io.StringReader" | "io.BufferedReader" => readers::new,
        _ => return None,
    })
}

fn new(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let made = m.makes(State::Buffer(Buffer::default()))?;
    if let ("<init>(T)", &[this, text]) = (method, operands) {
        append(m, this.concrete.as_object()?, "append", "T", &[text])?;
    }
    Some(made)
}

pub fn builder(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let (&this, rest) = operands.split_first()?;
    let (owner, (name, kinds)) = (m.buffer_owner(this)?, parts(method));
    match name {
        "append" | "write" | "print" | "println" | "appendCodePoint" | "printf" | "format" => {
            append(m, owner, name, kinds, rest)?;
        }
        "insert" | "delete" | "deleteCharAt" | "replace" | "setCharAt" | "setLength"
        | "reverse" | "reset" => edit(m, owner, this, method, rest)?,
        "flush" | "close" | "ensureCapacity" | "trimToSize" => {}
        "getBuffer" => return m.makes(State::BufferOf(owner)),
        "toCharArray" => return m.char_array_of(this),
        "getChars" => return m.get_chars(this, rest),
        "length" | "size" => {
            m.read_buffer(owner)?;
            let length = m.with_buffer(owner, |buffer, exprs| buffer.length(exprs))?;
            return m.gives(length);
        }
        "toString" | "charAt" | "codePointAt" | "substring" | "subSequence" | "indexOf"
        | "lastIndexOf" | "isEmpty" => return read(m, owner, method, operands),
        _ => return None,
    }
    // What was written belongs to the buffer, and not to the reference that is returned.
    Some(this.into())
}

fn read(m: &mut Model, owner: ObjectId, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    if let ("toString()", Some(whole)) =
        (method, m.result().and_then(|it| m.memory.heap.text(it)).cloned())
    {
        m.with_buffer(owner, |buffer, exprs| buffer.close_gap(&whole, exprs))?;
    }
    let is_plain = m.with_buffer(owner, |buffer, _| Some(buffer.is_plain()))?;
    let returned = matches!(m.outcome, Outcome::Returned(_));
    if is_plain && returned && operands.iter().all(|operand| operand.is_plain()) {
        m.read_buffer(owner)?;
        operands.iter().for_each(|operand| m.note(operand.deps));
        return m.done();
    }
    m.formula(method, operands, strings::formula)
}

fn append(m: &mut Model, owner: ObjectId, name: &str, kinds: &str, args: &[Shadow]) -> Option<()> {
    m.read_buffer(owner)?;
    let plain = args.first().filter(|it| it.is_plain() && kinds == "T");
    if let Some(units) = plain.and_then(|it| m.memory.heap.text(it.concrete)).cloned() {
        m.note(args[0].deps);
        m.with_buffer(owner, |buffer, _| {
            buffer.push_plain(&units);
            Some(())
        })?;
    } else if !args.is_empty() {
        match text_to_add(m, name, kinds, args) {
            Some(text) => m.with_buffer(owner, |buffer, exprs| buffer.push(text, exprs))?,
            None => append_unknown(m, owner, args)?,
        }
    }
    let ending: Vec<u16> = LINE_SEPARATOR.encode_utf16().filter(|_| name == "println").collect();
    let deps = m.read;
    m.with_buffer(owner, |buffer, _| {
        buffer.push_plain(&ending);
        buffer.deps = deps;
        Some(())
    })
}

fn append_unknown(m: &mut Model, owner: ObjectId, args: &[Shadow]) -> Option<()> {
    let deps = m.memory.deep_deps(args);
    (!deps.may_vary() && m.broken.is_none()).then_some(())?;
    m.note(deps);
    m.with_buffer(owner, Buffer::push_gap)
}

fn text_to_add(m: &mut Model, name: &str, kinds: &str, args: &[Shadow]) -> Option<Expr> {
    match (name, kinds, args) {
        ("printf" | "format", _, &[.., format, arguments]) => m.format(format, arguments),
        (_, "[C" | "[CII", [array, part @ ..]) => m.text_in_array(*array, part),
        (_, "TII", &[text, begin, end]) => {
            let (text, begin, end) = (m.print(text, "O")?, m.content(begin)?, m.content(end)?);
            let end = if name == "write" { term!(m, Add(begin, end)) } else { end };
            Some(term!(m, Substring(text, begin, end)))
        }
        ("write", "I", &[unit]) => m.print(unit, "C"),
        ("appendCodePoint", _, &[point]) => {
            let point = m.content(point)?;
            Some(term!(m, FromCodePoint(point)))
        }
        (_, _, &[value]) => m.print(value, kinds),
        _ => None,
    }
}

fn edit(m: &mut Model, owner: ObjectId, this: Shadow, method: &str, args: &[Shadow]) -> Option<()> {
    let length = m.with_buffer(owner, |buffer, exprs| buffer.length(exprs))?;
    let (zero, nothing) = (term!(m, 0), term!(m, ""));
    let at = args.first().map_or(Some(zero), |&index| m.content(index))?;
    let (begin, end, new) = match (parts(method), args.get(1..).unwrap_or_default()) {
        (("insert", kinds), rest) => (at, at, text_to_add(m, "insert", &kinds[1..], rest)?),
        (("deleteCharAt", _), _) => (at, term!(m, Add(at, 1)), nothing),
        (("setCharAt", _), &[unit]) => (at, term!(m, Add(at, 1)), m.print(unit, "C")?),
        (("delete" | "replace", _), &[end, ref new @ ..]) => {
            let end = m.content(end)?;
            let new = new.first().map_or(Some(nothing), |&new| m.content(new))?;
            (at, term!(m, Min(end, length)), new)
        }
        (("setLength" | "reset", _), _) if holds!(m, Le(at, length)) => (at, length, nothing),
        (("reverse", _), _) => {
            let text = m.content(this)?;
            (zero, length, term!(m, Reverse(text)))
        }
        _ => return None,
    };
    // A builder that is emptied to be used again depends on nothing that it held.
    let is_emptied = (begin, end) == (zero, length);
    if !is_emptied {
        m.read_buffer(owner)?;
        m.require_range(begin, end, length)?;
    }
    let deps = if is_emptied && new == nothing { Deps::NONE } else { m.read };
    m.with_buffer(owner, |buffer, exprs| {
        buffer.deps = deps;
        buffer.splice([begin, end, new], exprs)
    })
}
