//! A value of a primitive type, in a form that is cheap to copy, compare and change.

use mendel_java::value::Value;

/// In the order of the invoker's tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Boolean,
    Char,
    Byte,
    Short,
    Int,
    Long,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub kind: Scalar,
    /// The value itself, or the bits of a fraction as a `double`.
    bits: i64,
}

impl Scalar {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "boolean" => Self::Boolean,
            "char" => Self::Char,
            "byte" => Self::Byte,
            "short" => Self::Short,
            "int" => Self::Int,
            "long" => Self::Long,
            "float" => Self::Float,
            "double" => Self::Double,
            _ => return None,
        })
    }

    pub fn is_fraction(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    /// The least and the greatest value of a whole type.
    pub fn limits(self) -> [i64; 2] {
        match self {
            Self::Boolean => [0, 1],
            Self::Char => [0, u16::MAX.into()],
            Self::Byte => [i8::MIN.into(), i8::MAX.into()],
            Self::Short => [i16::MIN.into(), i16::MAX.into()],
            Self::Int => [i32::MIN.into(), i32::MAX.into()],
            Self::Long | Self::Float | Self::Double => [i64::MIN, i64::MAX],
        }
    }
}

impl Number {
    /// Narrowed as by a cast.
    pub fn whole(kind: Scalar, value: i64) -> Self {
        let bits = match kind {
            Scalar::Boolean => value & 1,
            Scalar::Char => (value as u16).into(),
            Scalar::Byte => (value as i8).into(),
            Scalar::Short => (value as i16).into(),
            Scalar::Int => (value as i32).into(),
            Scalar::Long => value,
            Scalar::Float | Scalar::Double => return Self::fraction(kind, value as f64),
        };
        Self { kind, bits }
    }

    pub fn fraction(kind: Scalar, value: f64) -> Self {
        let value = match kind {
            _ if !kind.is_fraction() => return Self::whole(kind, value as i64),
            _ if value.is_nan() => f64::NAN,
            Scalar::Float => (value as f32).into(),
            _ => value,
        };
        Self { kind, bits: value.to_bits() as i64 }
    }

    pub fn as_whole(self) -> i64 {
        if self.kind.is_fraction() { self.as_fraction() as i64 } else { self.bits }
    }

    pub fn as_fraction(self) -> f64 {
        if self.kind.is_fraction() { f64::from_bits(self.bits as u64) } else { self.bits as f64 }
    }

    pub fn converted(self, kind: Scalar) -> Self {
        match self.kind.is_fraction() {
            true => Self::fraction(kind, self.as_fraction()),
            false => Self::whole(kind, self.bits),
        }
    }

    pub fn of_value(value: &Value) -> Option<Self> {
        match value {
            Value::Float { .. } | Value::Double { .. } => {
                Some(Self::fraction(Scalar::Double, value.as_float()?))
            }
            _ => Some(Self::whole(Scalar::Long, value.as_integer()?)),
        }
    }

    pub fn to_value(self) -> Value {
        let spelled = |text: String| text.replace("inf", "Infinity").replace('e', "E");
        let value = self.bits;
        match self.kind {
            Scalar::Boolean => Value::Boolean { value: value != 0 },
            Scalar::Char => Value::Char { value: value as u16 },
            Scalar::Byte => Value::Byte { value },
            Scalar::Short => Value::Short { value },
            Scalar::Int => Value::Int { value },
            Scalar::Long => Value::Long { value },
            Scalar::Float => {
                Value::Float { text: spelled(format!("{:?}", self.as_fraction() as f32)) }
            }
            Scalar::Double => Value::Double { text: spelled(format!("{:?}", self.as_fraction())) },
        }
    }
}
