//! Puts the objects that a part of a trace describes on the heap. Each part numbers its objects
//! anew, and gives the JVM-wide id by which those of an earlier part are recognised.

use std::sync::Arc;

use mendel_java::reader::Reader;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::expr::{Const, Decimal, Text};
use crate::memory::{Class, Concrete, Description, Heap, ObjectId};

const PLAIN: u8 = 0;
const CLASS: u8 = 1;
const STRING: u8 = 2;
const ARRAY: u8 = 3;
const INT: u8 = 4;
const LONG: u8 = 5;
const FLOAT: u8 = 6;
const DOUBLE: u8 = 7;
const ENUM: u8 = 8;
const DECIMAL: u8 = 9;
const FIELD: u8 = 10;

#[derive(Default)]
pub(crate) struct KnownObjects {
    by_id: FxHashMap<i64, ObjectId>,
    /// Those of the latest part, in its order.
    numbered: Vec<ObjectId>,
}

impl KnownObjects {
    pub(super) fn read(&mut self, mut reader: Reader, heap: &mut Heap) -> Option<()> {
        self.numbered.clear();
        while !reader.is_done() {
            let (kind, id) = reader.tagged()?;
            let class = self.class(reader.number()?, heap);
            let (class, description) = match kind {
                CLASS => (None, self.read_class(class, &mut reader, heap)?),
                _ => (class, self.read_description(kind, &mut reader, heap)?),
            };
            let object = *self.by_id.entry(id).or_insert_with(|| heap.add(class, description));
            self.numbered.push(object);
        }
        Some(())
    }

    pub(super) fn reference(&self, number: i64) -> Option<Concrete> {
        match usize::try_from(number).ok()?.checked_sub(1) {
            Some(index) => self.numbered.get(index).copied().map(Concrete::Object),
            None => Some(Concrete::Null),
        }
    }

    fn class(&self, number: i64, heap: &Heap) -> Option<Arc<Class>> {
        match heap.description(self.reference(number)?.as_object()?) {
            Description::Class(class) => Some(class.clone()),
            _ => None,
        }
    }

    fn read_class(
        &self,
        superclass: Option<Arc<Class>>,
        reader: &mut Reader,
        heap: &Heap,
    ) -> Option<Description> {
        let name = Text::from(reader.text()?).to_string().into();
        let interfaces = (0..reader.number()?).map(|_| self.class(reader.number()?, heap));
        let class = Class { name, superclass, interfaces: interfaces.collect::<Option<_>>()? };
        Some(Description::Class(Arc::new(class)))
    }

    fn read_description(&self, kind: u8, reader: &mut Reader, heap: &Heap) -> Option<Description> {
        Some(match kind {
            PLAIN => Description::Plain,
            ARRAY => Description::Array { length: reader.number()?.try_into().ok()? },
            ENUM => Description::Enum {
                ordinal: reader.number()? as i32,
                name: Text::from(reader.text()?),
            },
            FIELD => Description::Field {
                owner: self.class(reader.number()?, heap)?,
                name: Text::from(reader.text()?).to_string(),
            },
            _ => Description::Value(read_value(kind, reader)?),
        })
    }
}

fn read_value(kind: u8, reader: &mut Reader) -> Option<Const> {
    Some(match kind {
        STRING => Text::from(reader.text()?).into(),
        INT => Const::Int(reader.number()? as i32),
        LONG => Const::Long(reader.number()?),
        FLOAT => f32::from_bits(reader.number()? as u32).into(),
        DOUBLE => f64::from_bits(reader.number()? as u64).into(),
        DECIMAL => {
            let scale = reader.number()? as i32;
            Decimal::new(Text::from(reader.text()?).to_string().parse::<BigInt>().ok()?, scale)
                .into()
        }
        _ => return None,
    })
}
