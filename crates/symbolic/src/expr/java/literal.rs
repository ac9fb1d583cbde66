//! Constants as Java literals.

use std::fmt;

use mendel_java::spelling::float_like;

use crate::expr::Const;

/// The value as a Java expression. An object has none, and shows its class and identity.
impl fmt::Display for Const {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(out, "{value}"),
            Self::Int(value) => write!(out, "{value}"),
            Self::Long(value) => write!(out, "{value}L"),
            Self::Float(value) => out.write_str(&float_literal("Float", &format!("{value:?}"))),
            Self::Double(value) => out.write_str(&float_literal("Double", &format!("{value:?}"))),
            Self::Str(text) => write!(out, "{text:?}"),
            Self::Decimal(value) => write!(out, "new BigDecimal(\"{value}\")"),
            Self::Ref(None) => out.write_str("null"),
            Self::Ref(Some(object)) => write!(out, "{}@{}", object.class, object.id),
        }
    }
}

fn float_literal(class: &str, printed: &str) -> String {
    match (printed, class) {
        ("NaN", _) => format!("{class}.NaN"),
        ("inf", _) => format!("{class}.POSITIVE_INFINITY"),
        ("-inf", _) => format!("{class}.NEGATIVE_INFINITY"),
        (_, "Float") => float_like("1.0f", printed),
        _ => float_like("1.0", printed),
    }
}
