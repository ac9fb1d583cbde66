//! The constants of a class file, as terms.

use mendel_bytecode::Operand;

use super::term::Term;
use crate::value::{TypeName, Value};

/// What an instruction from `aconst_null` to `ldc2_w` pushes.
pub(super) fn pushed(opcode: u8, operand: &Operand) -> Term {
    match (opcode, operand) {
        (0x01, _) => Term::Literal(Value::Null),
        (0x02..=0x08, _) => Term::int(i64::from(opcode) - 3),
        (0x09..=0x0A, _) => Term::constant(&format!("{}L", opcode - 0x09)),
        (0x0B..=0x0D, _) => Term::constant(&format!("{}.0f", opcode - 0x0B)),
        (0x0E..=0x0F, _) => Term::constant(&format!("{}.0", opcode - 0x0E)),
        (_, Operand::Number(value)) => Term::int(*value),
        (_, Operand::Constant(text)) => Term::constant(text),
        (_, Operand::Class(class)) => {
            Term::Literal(Value::Class { class: TypeName::public(class) })
        }
        _ => Term::Unknown,
    }
}

impl Term {
    /// From the text that [`Operand::Constant`] has for it.
    pub fn constant(text: &str) -> Self {
        let float = |text: &str| text.replace("inf", "Infinity");
        if let Some(string) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Self::Literal(Value::string(string))
        } else if let Ok(value) = text.parse() {
            Self::int(value)
        } else if let Some(Ok(value)) = text.strip_suffix('L').map(str::parse) {
            Self::Literal(Value::Long { value })
        } else if text.parse::<f64>().is_ok() {
            Self::Literal(Value::Double { text: float(text) })
        } else {
            let single = text.strip_suffix('f').map(|text| Value::Float { text: float(text) });
            single.map_or(Self::Unknown, Self::Literal)
        }
    }
}
