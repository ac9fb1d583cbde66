//! A value as the JVM had it, with what replay knows about where it came from.

use super::{Deps, ObjectId};
use crate::expr::{Const, Expr};

/// `boolean`, `byte`, `char` and `short` values are `Int`.
#[derive(Clone, Copy, Debug)]
pub enum Concrete {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Null,
    Object(ObjectId),
}

/// A string, box or `BigDecimal` has the expression of its content here and not on the object,
/// which may be shared. Other references have none, or one of the sort `Ref`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    pub concrete: Concrete,
    /// Never a constant, and never a `Bool`.
    pub expr: Option<Expr>,
    pub deps: Deps,
}

impl Concrete {
    pub fn as_int(self) -> Option<i32> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    pub fn as_object(self) -> Option<ObjectId> {
        if let Self::Object(id) = self { Some(id) } else { None }
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Self::Null | Self::Object(_))
    }

    /// Whether it takes two slots of the JVM's stack.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Long(_) | Self::Double(_))
    }

    /// The value of a primitive. For references see `Heap::value`.
    pub fn as_primitive(self) -> Option<Const> {
        match self {
            Self::Int(value) => Some(value.into()),
            Self::Long(value) => Some(value.into()),
            Self::Float(value) => Some(value.into()),
            Self::Double(value) => Some(value.into()),
            Self::Null | Self::Object(_) => None,
        }
    }

    pub fn of_primitive(value: &Const) -> Option<Self> {
        match *value {
            Const::Int(value) => Some(Self::Int(value)),
            Const::Long(value) => Some(Self::Long(value)),
            Const::Float(value) => Some(Self::Float(value)),
            Const::Double(value) => Some(Self::Double(value)),
            _ => None,
        }
    }
}

/// References compare by identity and floats by their bits, with all NaNs alike.
impl PartialEq for Concrete {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Null, Self::Null) => true,
            _ => !self.is_reference() && self.as_primitive() == other.as_primitive(),
        }
    }
}

impl Shadow {
    /// Whether it depends on an input in a way that is not known.
    pub fn is_lost(self) -> bool {
        self.expr.is_none() && self.deps.may_vary()
    }

    /// Whether it is the same for all inputs that take this path.
    pub fn is_plain(self) -> bool {
        self.expr.is_none() && !self.deps.may_vary()
    }

    /// This value, depending on `deps` instead.
    pub fn with_deps(self, deps: Deps) -> Self {
        Self { deps, ..self }
    }
}

impl From<Concrete> for Shadow {
    fn from(concrete: Concrete) -> Self {
        Self { concrete, expr: None, deps: Deps::NONE }
    }
}
