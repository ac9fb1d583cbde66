//! What a trace says of an object when it first appears: only things that cannot change.

use std::sync::Arc;

use crate::expr::{Const, Text};

/// An object of one replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Description {
    /// Anything else, such as a string too long to record or an object that awaits its constructor.
    Plain,
    /// A string, box or `BigDecimal`. `Boolean` and `Character` hold an `Int`.
    Value(Const),
    Array {
        length: usize,
    },
    Enum {
        ordinal: i32,
        name: Text,
    },
    Class(Arc<Class>),
    /// A `java.lang.reflect.Field`.
    Field {
        owner: Arc<Class>,
        name: String,
    },
}

#[derive(Debug, PartialEq)]
pub struct Class {
    /// As `Class.getName` prints it.
    pub name: Arc<str>,
    pub superclass: Option<Arc<Class>>,
    pub interfaces: Vec<Arc<Class>>,
}

impl Class {
    /// Whether it is, extends or implements the class of this name. Arrays are not covariant here.
    pub fn is_a(&self, name: &str) -> bool {
        *self.name == *name
            || self.superclass.iter().chain(&self.interfaces).any(|it| it.is_a(name))
    }

    /// Itself and its superclasses, nearest first.
    pub fn lineage(&self) -> impl Iterator<Item = &Class> {
        std::iter::successors(Some(self), |class| class.superclass.as_deref())
    }
}
