//! The sorts of expressions, and their values.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::Decimal;

/// What an expression computes. As on the JVM, `boolean`, `byte`, `char` and `short` values are
/// `Int`; `Bool` is for conditions. A `Str` or `Decimal` is never null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sort {
    Bool,
    Int,
    Long,
    Float,
    Double,
    Str,
    Decimal,
    Ref,
}

impl Sort {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Long)
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }
}

/// A value; cheap to clone. Floats compare by their bits, with all NaNs alike.
#[derive(Clone, Debug)]
pub enum Const {
    Bool(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Str(Text),
    Decimal(Arc<Decimal>),
    /// `None` is null.
    Ref(Option<Arc<Identity>>),
}

/// An object, as far as `==` and `instanceof` can see it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub id: u64,
    pub class: Arc<str>,
}

impl Const {
    pub const NULL: Self = Self::Ref(None);

    pub fn object(id: u64, class: impl Into<Arc<str>>) -> Self {
        Self::Ref(Some(Arc::new(Identity { id, class: class.into() })))
    }

    /// `value` as a number of `sort`, by Java's cast.
    pub fn number(sort: Sort, value: i64) -> Option<Self> {
        Some(match sort {
            Sort::Int => Self::Int(value as i32),
            Sort::Long => Self::Long(value),
            Sort::Float => Self::Float(value as f32),
            Sort::Double => Self::Double(value as f64),
            Sort::Decimal => Decimal::new(value, 0).into(),
            Sort::Bool | Sort::Str | Sort::Ref => return None,
        })
    }

    pub fn sort(&self) -> Sort {
        match self {
            Self::Bool(_) => Sort::Bool,
            Self::Int(_) => Sort::Int,
            Self::Long(_) => Sort::Long,
            Self::Float(_) => Sort::Float,
            Self::Double(_) => Sort::Double,
            Self::Str(_) => Sort::Str,
            Self::Decimal(_) => Sort::Decimal,
            Self::Ref(_) => Sort::Ref,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    pub fn as_int(&self) -> Option<i32> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    /// An `Int` or a `Long`, widened.
    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Self::Int(value) => Some(value.into()),
            Self::Long(value) => Some(value),
            _ => None,
        }
    }

    /// A `Float` or a `Double`, widened.
    pub fn as_floating(&self) -> Option<f64> {
        match *self {
            Self::Float(value) => Some(value.into()),
            Self::Double(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_decimal(&self) -> Option<&Decimal> {
        if let Self::Decimal(decimal) = self { Some(decimal) } else { None }
    }

    /// What `Double.doubleToLongBits` gives for a floating value, widened.
    pub(super) fn floating_bits(&self) -> Option<u64> {
        self.as_floating().map(|value| if value.is_nan() { f64::NAN } else { value }.to_bits())
    }
}

impl PartialEq for Const {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Long(a), Self::Long(b)) => a == b,
            (Self::Float(_), Self::Float(_)) | (Self::Double(_), Self::Double(_)) => {
                self.floating_bits() == other.floating_bits()
            }
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::Decimal(a), Self::Decimal(b)) => a == b,
            (Self::Ref(a), Self::Ref(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Const {}

impl Hash for Const {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(value) => value.hash(state),
            Self::Int(value) => value.hash(state),
            Self::Long(value) => value.hash(state),
            Self::Float(_) | Self::Double(_) => self.floating_bits().hash(state),
            Self::Str(text) => text.hash(state),
            Self::Decimal(decimal) => decimal.hash(state),
            Self::Ref(identity) => identity.hash(state),
        }
    }
}

macro_rules! constants_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Const {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

constants_from!(bool => Bool, i32 => Int, i64 => Long, f32 => Float, f64 => Double);
constants_from!(Text => Str, &str => Str, &[u16] => Str, Vec<u16> => Str, Decimal => Decimal);

/// A Java string: UTF-16 units, which need not be well formed.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text(pub Arc<[u16]>);

impl Deref for Text {
    type Target = [u16];

    fn deref(&self) -> &[u16] {
        &self.0
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.encode_utf16().collect())
    }
}

impl From<&[u16]> for Text {
    fn from(units: &[u16]) -> Self {
        Self(units.into())
    }
}

impl From<Vec<u16>> for Text {
    fn from(units: Vec<u16>) -> Self {
        Self(units.into())
    }
}

/// Lone surrogates are shown as the replacement character.
impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf16_lossy(self).fmt(out)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&mendel_java::spelling::Escapes::of("", Default::default()).string(self))
    }
}
