//! `StringReader`, alone or inside a `BufferedReader`.

use crate::call::Modelled;
use crate::expr::Expr;
use crate::memory::{Concrete, Deps, Shadow};
use crate::models::State;
use crate::models::model::Model;

#[derive(Clone, Copy, Debug)]
pub struct Reader {
    text: Expr,
    position: Expr,
    mark: Expr,
    pub deps: Deps,
}

pub fn new(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let &source = operands.get(1)?;
    let reader = if method == "<init>(T)" {
        let (text, start) = (m.content(source)?, term!(m, 0));
        Reader { text, position: start, mark: start, deps: m.read }
    } else {
        // The buffer reads ahead, so the position of the inner reader is no longer known.
        let inner = m.open(source)?;
        let &State::Reader(reader) = m.state(inner)? else { return None };
        m.memory.forget(inner);
        m.note(reader.deps);
        Reader { deps: m.read, ..reader }
    };
    m.read = Deps::NONE;
    m.makes(State::Reader(reader))
}

pub fn reader(m: &mut Model, method: &str, operands: &[Shadow]) -> Option<Modelled> {
    let (&this, rest) = operands.split_first()?;
    let id = m.open(this)?;
    let &State::Reader(mut reader) = m.state(id)? else { return None };
    match method {
        "mark(I)" => reader.mark = reader.position,
        "reset()" => reader.position = reader.mark,
        "close()" | "ready()" | "markSupported()" => {}
        _ => {
            m.note(reader.deps);
            let answer = read(m, &mut reader, method, rest)?;
            m.memory.heap.set_state(id, State::Reader(reader));
            return Some(answer);
        }
    }
    m.memory.heap.set_state(id, State::Reader(reader));
    m.done()
}

fn read(m: &mut Model, reader: &mut Reader, method: &str, args: &[Shadow]) -> Option<Modelled> {
    let Reader { text, position, .. } = *reader;
    let length = term!(m, Length(text));
    let (result, next) = match (method, args) {
        ("read()", []) if holds!(m, Lt(position, length)) => {
            let unit = m.memory.exprs.apply(crate::expr::Op::CharAt, &[text, position])?;
            (unit, term!(m, Add(position, 1)))
        }
        ("read()", []) => (term!(m, { -1 }), position),
        ("read([C)" | "read([CII)", [array, part @ ..]) => fill(m, reader, *array, part)?,
        ("readLine()", []) if !holds!(m, Lt(position, length)) => {
            return m.passes(Concrete::Null.into());
        }
        ("readLine()", []) if !holds!(m, Contains(text, "\r")) => {
            let end = term!(m, IndexOf(text, "\n", position));
            let (end, next) =
                if holds!(m, Lt(end, 0)) { (length, length) } else { (end, term!(m, Add(end, 1))) };
            (m.memory.exprs.apply(crate::expr::Op::Substring, &[text, position, end])?, next)
        }
        _ => return None,
    };
    reader.position = next;
    m.gives(result)
}

/// The count that `read` returns, and the position after it. Both follow the length of the text.
fn fill(m: &mut Model, reader: &Reader, array: Shadow, part: &[Shadow]) -> Option<(Expr, Expr)> {
    let Reader { text, position, .. } = *reader;
    let (capacity, length) = (m.array_length(array)?, term!(m, Length(text)));
    let (offset, room) = match *part {
        [offset, room] => (m.content(offset)?, m.content(room)?),
        _ => (term!(m, 0), capacity),
    };
    let end = term!(m, Add(offset, room));
    m.require_range(offset, end, capacity)?;
    if holds!(m, Eq(room, 0)) {
        return Some((room, position));
    }
    if !holds!(m, Lt(position, length)) {
        return Some((term!(m, { -1 }), position));
    }
    let left = term!(m, Sub(length, position));
    let (count, next) = if holds!(m, Le(left, room)) {
        (left, length)
    } else {
        (room, term!(m, Add(position, room)))
    };
    let (start, copied) = (m.pin_index(offset)?, m.value(count).as_int()? as usize);
    m.store_text(text, position, array.concrete.as_object()?, start..start + copied)?;
    Some((count, next))
}
