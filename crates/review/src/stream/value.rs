//! A value as the probes read it: bounded, with a digest in place of what was left out.

use std::cmp::Ordering;

use mendel_java::reader::Reader;

/// The probes write three levels; more can only be damage.
const DEEPEST: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// No result, or bytes that make no sense.
    Void,
    Null,
    Boolean(bool),
    Character(u16),
    /// With its type's letter in a descriptor.
    Integer(char, i64),
    /// With `F` or `D`, and the bits of the number as a `double`.
    Real(char, u64),
    Text(Text),
    Constant(ClassRef, Text),
    /// A plain value of the JDK, such as a `BigDecimal`, by its text.
    Printed(ClassRef, Text),
    /// A map's items are its keys and values in turn.
    Container {
        kind: Container,
        size: Option<usize>,
        items: Vec<Value>,
        rest: i64,
    },
    Object {
        class: ClassRef,
        fields: Vec<Value>,
        rest: i64,
    },
    /// The object that the method was called on.
    Receiver,
    Thrown(ClassRef, Box<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Container {
    Array,
    List,
    OrderedSet,
    HashedSet,
    OrderedMap,
    HashedMap,
    Optional,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClassRef {
    /// One of the project's, by its number.
    Shared(u32),
    /// A lambda, an anonymous class, or one that only one side has. Its number is 0 if unknown.
    Nameless(u32),
    Foreign(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text {
    pub length: usize,
    /// All of it, or else equally much from either end.
    pub units: Vec<u16>,
    hash: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i64),
    Real(f64),
}

impl Value {
    pub(super) fn read(bytes: &[u8], own_class: u32) -> Value {
        let mut value = read(&mut Reader::new(bytes), 0).unwrap_or(Value::Void);
        if let Value::Object { class, .. } | Value::Thrown(class, _) = &mut value
            && *class == ClassRef::Nameless(0)
        {
            *class = ClassRef::Nameless(own_class);
        }
        value
    }

    pub fn number(&self) -> Option<Number> {
        match *self {
            Value::Integer(_, number) => Some(Number::Whole(number)),
            Value::Real(_, bits) => Some(Number::Real(f64::from_bits(bits))),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&Text> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn size(&self) -> Option<usize> {
        match self {
            Value::Text(text) => Some(text.length),
            Value::Container { size, .. } => *size,
            _ => None,
        }
    }

    /// The elements of an array or collection, if none was left out.
    pub fn elements(&self) -> Option<&[Value]> {
        match self {
            Value::Container { kind, size, items, .. }
                if !kind.is_map() && *size == Some(items.len()) =>
            {
                Some(items)
            }
            _ => None,
        }
    }

    /// Whether Java could spell it as a literal or a constant.
    pub fn is_scalar(&self) -> bool {
        match self {
            Value::Text(text) | Value::Printed(_, text) => text.is_whole(),
            Value::Boolean(_)
            | Value::Character(_)
            | Value::Integer(..)
            | Value::Real(..)
            | Value::Constant(..) => true,
            _ => false,
        }
    }

    /// Its run-time class, where the probes tell it.
    pub fn class(&self) -> Option<ClassRef> {
        let name = match self {
            Value::Constant(class, _)
            | Value::Printed(class, _)
            | Value::Object { class, .. }
            | Value::Thrown(class, _) => {
                return Some(class.clone());
            }
            Value::Boolean(_) => "java.lang.Boolean",
            Value::Character(_) => "java.lang.Character",
            Value::Integer('B', _) => "java.lang.Byte",
            Value::Integer('S', _) => "java.lang.Short",
            Value::Integer('J', _) => "java.lang.Long",
            Value::Integer(..) => "java.lang.Integer",
            Value::Real('F', _) => "java.lang.Float",
            Value::Real(..) => "java.lang.Double",
            Value::Text(_) => "java.lang.String",
            Value::Container { kind, .. } => match kind {
                Container::Array => "array",
                Container::List => "java.util.Collection",
                Container::OrderedSet | Container::HashedSet => "java.util.Set",
                Container::OrderedMap | Container::HashedMap => "java.util.Map",
                Container::Optional => "java.util.Optional",
            },
            Value::Void | Value::Null | Value::Receiver => return None,
        };
        Some(ClassRef::Foreign(name.to_owned()))
    }
}

fn read(reader: &mut Reader, depth: usize) -> Option<Value> {
    const KINDS: [Container; 7] = {
        use Container::*;
        [Array, List, OrderedSet, HashedSet, OrderedMap, HashedMap, Optional]
    };
    let parts = |reader: &mut Reader, width: i64| {
        let count = reader.number().filter(|_| depth < DEEPEST)?.checked_mul(width)?;
        (0..count).map(|_| read(reader, depth + 1)).collect::<Option<Vec<Value>>>()
    };
    Some(match reader.number()? {
        1 => Value::Boolean(reader.number()? != 0),
        2 => Value::Character(reader.number()? as u16),
        tag @ 3..=6 => Value::Integer(['B', 'S', 'I', 'J'][tag as usize - 3], reader.number()?),
        tag @ (7 | 8) => Value::Real(['F', 'D'][tag as usize - 7], reader.number()? as u64),
        9 => Value::Null,
        10 => Value::Text(text(reader)?),
        11 => Value::Constant(class(reader)?, text(reader)?),
        12 => Value::Printed(class(reader)?, text(reader)?),
        13 => {
            let kind = *KINDS.get(usize::try_from(reader.number()?).ok()?)?;
            let size = usize::try_from(reader.number()?).ok();
            let items = parts(reader, if kind.is_map() { 2 } else { 1 })?;
            Value::Container { kind, size, items, rest: reader.number()? }
        }
        14 => Value::Object {
            class: class(reader)?,
            fields: parts(reader, 1)?,
            rest: reader.number()?,
        },
        15 => Value::Receiver,
        16 if depth < DEEPEST => Value::Thrown(class(reader)?, Box::new(read(reader, depth + 1)?)),
        _ => return None,
    })
}

fn text(reader: &mut Reader) -> Option<Text> {
    let (length, hash) = (usize::try_from(reader.number()?).ok()?, reader.number()?);
    Some(Text { length, hash, units: reader.text()? })
}

fn class(reader: &mut Reader) -> Option<ClassRef> {
    Some(match u32::try_from(reader.number()?) {
        Ok(0) => ClassRef::Nameless(0),
        Ok(number) => ClassRef::Shared(number),
        Err(_) => ClassRef::Foreign(String::from_utf16_lossy(&text(reader)?.units)),
    })
}

impl Container {
    pub fn is_map(self) -> bool {
        matches!(self, Container::OrderedMap | Container::HashedMap)
    }

    pub fn is_hashed(self) -> bool {
        matches!(self, Container::HashedSet | Container::HashedMap)
    }

    pub fn is_sequence(self) -> bool {
        matches!(self, Container::Array | Container::List | Container::Optional)
    }
}

impl ClassRef {
    pub fn is_like(&self, other: &ClassRef) -> bool {
        self == other || matches!((self, other), (ClassRef::Nameless(_), ClassRef::Nameless(_)))
    }
}

impl Text {
    pub fn is_whole(&self) -> bool {
        self.units.len() == self.length
    }

    pub fn whole(&self) -> Option<&[u16]> {
        self.is_whole().then_some(&self.units)
    }

    /// As much as is known of its start, and of its end.
    pub fn ends(&self) -> (&[u16], &[u16]) {
        self.whole().map_or_else(|| self.units.split_at(self.units.len() / 2), |all| (all, all))
    }
}

impl Number {
    pub fn real(self) -> f64 {
        match self {
            Number::Whole(number) => number as f64,
            Number::Real(number) => number,
        }
    }

    /// `None` if either is not a number.
    pub fn compare(self, other: Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Whole(a), Number::Whole(b)) => Some(a.cmp(&b)),
            _ => self.real().partial_cmp(&other.real()),
        }
    }
}
