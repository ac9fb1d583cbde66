//! Sends an operator to the code for the sort of its first argument.

use super::{characters, decimals, numbers, parsing, printing, strings};
use crate::expr::{Const, Op};

impl Op {
    /// The result for these arguments: `None` if they do not fit, if Java would throw, or if the
    /// answer depends on the JDK. `Concat` takes any number of strings here.
    pub fn evaluate(self, args: &[Const]) -> Option<Const> {
        use Const::{Bool, Decimal, Double, Float, Int, Long, Ref, Str};
        match (self, args) {
            (Self::Ite, [Bool(condition), a, b]) if a.sort() == b.sort() => {
                Some(if *condition { a } else { b }.clone())
            }
            (Self::Eq, [a, b]) if a.sort() == b.sort() && !a.sort().is_floating() => {
                Some(Bool(a == b))
            }
            (Self::Not, [Bool(a)]) => Some(Bool(!a)),
            (Self::And, [Bool(a), Bool(b)]) => Some(Bool(a & b)),
            (Self::Or, [Bool(a), Bool(b)]) => Some(Bool(a | b)),
            (Self::Xor, [Bool(a), Bool(b)]) => Some(Bool(a ^ b)),
            (Self::InstanceOf, [Ref(None), Str(_)]) => Some(Bool(false)),
            (Self::InstanceOf, [Ref(Some(object)), class]) => {
                (*class == Const::from(&*object.class)).then_some(Bool(true))
            }
            (Self::ToString | Self::ToRadix { .. } | Self::Fixed(_) | Self::ToPlain, [value]) => {
                printing::print(self, value).map(|text| text.as_str().into())
            }
            (Self::Group, [Str(text)]) => Some(printing::group(text).into()),
            (Self::Pad(padding, width), [Str(text)]) => {
                Some(printing::pad(text, padding, width.into()).into())
            }
            (Self::Parse(sort, radix), [Str(text)]) => parsing::parse(text, sort, radix)?.ok(),
            (Self::Parses(sort, radix), [Str(text)]) => {
                Some(Bool(parsing::parse(text, sort, radix)?.is_ok()))
            }
            (Self::Convert(sort), [value]) => numbers::convert(value, sort),
            (
                Self::Is(_) | Self::Digit | Self::UpperCase | Self::LowerCase,
                [Int(point), rest @ ..],
            )
            | (Self::FromChar | Self::FromCodePoint, [Int(point), rest @ ..]) => {
                characters::evaluate(self, *point, rest)
            }
            (_, [Int(a), rest @ ..]) => numbers::int(self, *a, rest),
            (_, [Long(a), rest @ ..]) => numbers::long(self, *a, rest),
            (_, [Float(a), rest @ ..]) => numbers::float(self, *a, rest),
            (_, [Double(a), rest @ ..]) => numbers::double(self, *a, rest),
            (_, [Str(a), rest @ ..]) => strings::evaluate(self, a, rest),
            (_, [Decimal(a), rest @ ..]) => decimals::evaluate(self, a, rest),
            _ => None,
        }
    }
}
