//! The inputs that expressions are about, and other values for them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Const, Sort};

/// Inputs are numbered from 0, in the order in which they were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InputId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub sort: Sort,
    /// Its value in the recorded run.
    pub value: Const,
    pub domain: Domain,
}

/// The Java type of a value, which may be narrower than its sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Domain {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    String,
    Decimal,
    Reference,
}

impl Domain {
    /// The domain of a field descriptor such as `I` or `Ljava/lang/String;`.
    pub fn of_descriptor(descriptor: &str) -> Self {
        match descriptor {
            "Z" => Self::Boolean,
            "B" => Self::Byte,
            "C" => Self::Char,
            "S" => Self::Short,
            "I" => Self::Int,
            "J" => Self::Long,
            "F" => Self::Float,
            "D" => Self::Double,
            "Ljava/lang/String;" => Self::String,
            "Ljava/math/BigDecimal;" => Self::Decimal,
            _ => Self::Reference,
        }
    }

    pub fn sort(self) -> Sort {
        match self {
            Self::Boolean | Self::Byte | Self::Char | Self::Short | Self::Int => Sort::Int,
            Self::Long => Sort::Long,
            Self::Float => Sort::Float,
            Self::Double => Sort::Double,
            Self::String => Sort::Str,
            Self::Decimal => Sort::Decimal,
            Self::Reference => Sort::Ref,
        }
    }

    /// The values of an integer domain.
    pub fn range(self) -> Option<RangeInclusive<i64>> {
        Some(match self {
            Self::Boolean => 0..=1,
            Self::Byte => i8::MIN.into()..=i8::MAX.into(),
            Self::Char => 0..=u16::MAX.into(),
            Self::Short => i16::MIN.into()..=i16::MAX.into(),
            Self::Int => i32::MIN.into()..=i32::MAX.into(),
            Self::Long => i64::MIN..=i64::MAX,
            _ => return None,
        })
    }

    pub fn contains(self, value: &Const) -> bool {
        let bounded = self.range().zip(value.as_integer());
        value.sort() == self.sort() && bounded.is_none_or(|(range, value)| range.contains(&value))
    }
}

/// New values for some inputs. The others keep their recorded ones.
pub type Assignment = BTreeMap<InputId, Const>;
