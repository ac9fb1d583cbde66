//! What is known of the inside of a mutable library object.

use std::collections::VecDeque;

use super::collections::streams::Stream;
use super::collections::{Aspect, Cursor, Table};
use super::text::{Buffer, Joiner, Reader};
use crate::memory::{Concrete, ObjectId, Shadow};

#[derive(Clone, Debug)]
pub enum State {
    /// A string builder or a `StringWriter`.
    Buffer(Buffer),
    /// A `PrintWriter`, or the `StringBuffer` of a `StringWriter`.
    BufferOf(ObjectId),
    Reader(Reader),
    Joiner(Joiner),
    /// A list or a deque.
    Sequence(VecDeque<Shadow>),
    /// A list that `Arrays.asList` made.
    ArrayView(ObjectId),
    /// A map or a set.
    Table(Table),
    /// A wrapper of a collection, or the keys, values or entries of a map.
    View(ObjectId, Aspect),
    Cursor(Cursor),
    Stream(Stream),
    /// A `Collector` that makes a list or a set.
    Gatherer,
    /// An entry of a map. The key of one that came out of a hash table is unknown until it is read.
    EntryOf(ObjectId, Option<Shadow>),
    /// An entry that belongs to no map, or the digits and rounding of a `MathContext`.
    Pair(Shadow, Shadow),
    /// An `Optional` (of null, if empty) or an atomic variable.
    Cell(Shadow),
    /// The message of an exception.
    Message(Shadow),
}

impl State {
    /// The values that it holds, and the objects that it is a view of. They escape with it.
    pub fn contents(&self) -> Vec<Shadow> {
        let object = |id: &ObjectId| vec![Concrete::Object(*id).into()];
        let text = |deps| vec![Shadow::from(Concrete::Null).with_deps(deps)];
        match self {
            Self::Buffer(buffer) => text(buffer.deps),
            Self::Reader(reader) => text(reader.deps),
            Self::Joiner(joiner) => [&joiner.frame[..], &joiner.items].concat(),
            Self::Sequence(items) => items.iter().copied().collect(),
            Self::Table(table) => table.entries().flat_map(<[Shadow; 2]>::from).collect(),
            Self::BufferOf(id) | Self::ArrayView(id) | Self::View(id, _) | Self::EntryOf(id, _) => {
                object(id)
            }
            Self::Stream(stream) => stream.held.clone(),
            Self::Gatherer => Vec::new(),
            Self::Cursor(cursor) => object(&cursor.source),
            Self::Pair(key, value) => vec![*key, *value],
            Self::Cell(value) | Self::Message(value) => vec![*value],
        }
    }

    /// How many `contents` there are, in constant time.
    pub fn size(&self) -> usize {
        match self {
            Self::Sequence(items) => items.len(),
            Self::Table(table) => 2 * table.len(),
            Self::Joiner(joiner) => joiner.frame.len() + joiner.items.len(),
            Self::Stream(stream) => stream.held.len(),
            Self::Gatherer => 0,
            Self::Pair(..) => 2,
            _ => 1,
        }
    }
}
