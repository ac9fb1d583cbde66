//! The events of one part of a trace, sorted by thread, with the order in which the threads ran.

use base64::prelude::{BASE64_STANDARD, Engine};
use mendel_java::reader::Reader;
use mendel_java::recording::TracePart;

use super::objects::KnownObjects;
use crate::memory::{Concrete, Heap, ObjectId};

const INT: u8 = 0;
const LONG: u8 = 1;
const FLOAT: u8 = 2;
const DOUBLE: u8 = 3;
const TICK: u8 = 4;
const HANDLER: u8 = 5;
const THREAD: u8 = 6;
const REFERENCE: u8 = 7;
const CONSTRUCTED: u8 = 8;
const ENTER: u8 = 9;
const UNWIND: u8 = 10;
const CATCH: u8 = 11;

/// A method is named by a string object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    Value(Concrete),
    /// An instruction without a result did not throw.
    Tick,
    /// A constructor has returned.
    Constructed(ObjectId),
    /// Followed by the arguments.
    Enter(ObjectId),
    /// Followed by the exception that leaves the method.
    Unwind(ObjectId),
    /// Followed by the handler and the exception.
    Catch(ObjectId),
    Handler(usize),
}

#[derive(Debug, Default)]
pub(crate) struct Part {
    pub threads: Vec<Vec<Event>>,
    /// A thread, and how many events it has had by the end of this turn.
    pub turns: Vec<(usize, usize)>,
    pub is_cut: bool,
}

impl Part {
    /// A damaged part counts as cut where the damage begins.
    pub fn decode(encoded: &TracePart, objects: &mut KnownObjects, heap: &mut Heap) -> Self {
        let mut part = Self::default();
        let bytes = |text: &str| BASE64_STANDARD.decode(text).ok();
        let is_whole = bytes(&encoded.objects)
            .and_then(|described| objects.read(Reader::new(&described), heap))
            .and_then(|()| part.read(Reader::new(&bytes(&encoded.events)?), objects));
        part.is_cut = encoded.cut || is_whole.is_none();
        part
    }

    fn read(&mut self, mut reader: Reader, objects: &KnownObjects) -> Option<()> {
        let mut numbers = rustc_hash::FxHashMap::default();
        while !reader.is_done() {
            let (tag, number) = reader.tagged()?;
            if tag == THREAD {
                let count = numbers.len();
                let thread = *numbers.entry(number).or_insert(count);
                self.threads.resize_with(numbers.len(), Vec::new);
                self.turns.push((thread, 0));
            } else {
                let (thread, end) = self.turns.last_mut()?;
                self.threads[*thread].push(event(tag, number, objects)?);
                *end = self.threads[*thread].len();
            }
        }
        Some(())
    }
}

/// The bytes of a floating value are reversed, which makes a round number a short one.
fn event(tag: u8, number: i64, objects: &KnownObjects) -> Option<Event> {
    let object = || objects.reference(number)?.as_object();
    Some(match tag {
        INT => Event::Value(Concrete::Int(number as i32)),
        LONG => Event::Value(Concrete::Long(number)),
        FLOAT => Event::Value(Concrete::Float(f32::from_bits((number as u32).swap_bytes()))),
        DOUBLE => Event::Value(Concrete::Double(f64::from_bits((number as u64).swap_bytes()))),
        REFERENCE => Event::Value(objects.reference(number)?),
        TICK => Event::Tick,
        HANDLER => Event::Handler(number.try_into().ok()?),
        CONSTRUCTED => Event::Constructed(object()?),
        ENTER => Event::Enter(object()?),
        UNWIND => Event::Unwind(object()?),
        CATCH => Event::Catch(object()?),
        _ => return None,
    })
}
