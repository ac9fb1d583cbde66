//! The eight boxes: boxing, comparing, printing and parsing.

use crate::call::Modelled;
use crate::expr::{Const, Domain, Expr, MathFn, Op, Sort};
use crate::memory::Shadow;
use crate::models::model::Model;
use crate::models::signature::parts;

/// The box of the primitive whose descriptor is `KIND`.
pub fn boxed<const KIND: char>(
    m: &mut Model,
    method: &str,
    operands: &[Shadow],
) -> Option<Modelled> {
    if let ("equals(O)", &[this, other]) = (method, operands) {
        let equal = m.equal(this, other)?;
        return m.gives(equal);
    }
    let kind = &KIND.to_string();
    m.formula(method, operands, |m, method, args| formula(m, kind, method, args))
}

fn formula(m: &mut Model, kind: &str, method: &str, args: &[Expr]) -> Option<Expr> {
    let (name, parameters) = parts(method);
    let domain = Domain::of_descriptor(kind);
    Some(match (name, args) {
        ("valueOf" | "<init>" | "parseBoolean" | "parseByte" | "parseShort" | "parseInt", _)
        | ("parseLong" | "parseFloat" | "parseDouble", _)
            if matches!(parameters, "T" | "TI") =>
        {
            parse(m, domain, args)?
        }
        ("valueOf" | "<init>", &[x]) => term!(m, Convert[domain.sort()](x)),
        ("booleanValue" | "charValue", &[x]) => x,
        ("toString", &[x]) => m.print_primitive(x, kind)?,
        ("hashCode", &[x]) => m.hash_primitive(x, kind)?,
        ("compare" | "compareTo", &[a, b]) if matches!(kind, "B" | "C" | "S") => {
            term!(m, Sub(a, b))
        }
        ("compare" | "compareTo", &[a, b]) => term!(m, Compare(a, b)),
        ("sum", &[a, b]) => term!(m, Add(a, b)),
        ("min", &[a, b]) => term!(m, Min(a, b)),
        ("max", &[a, b]) => term!(m, Max(a, b)),
        ("logicalAnd", &[a, b]) => term!(m, And(a, b)),
        ("logicalOr", &[a, b]) => term!(m, Or(a, b)),
        ("logicalXor", &[a, b]) => term!(m, Xor(a, b)),
        ("floatToIntBits" | "doubleToLongBits", &[x]) => term!(m, ToBits(x)),
        // The raw bits of a NaN are not kept.
        ("floatToRawIntBits" | "doubleToRawLongBits", &[x]) if holds!(m, Eq(x, x)) => {
            term!(m, ToBits(x))
        }
        ("intBitsToFloat" | "longBitsToDouble", &[x]) => term!(m, FromBits(x)),
        ("isNaN", &[x]) => term!(m, Not(Eq(x, x))),
        ("isInfinite", &[x]) => term!(m, Eq(Abs(x), { infinity(domain) })),
        ("isFinite", &[x]) => term!(m, Lt(Abs(x), { infinity(domain) })),
        (_, &[x]) if name.ends_with("Value") => m.number_value(name, x)?,
        _ if domain.sort().is_integer() => integer(m, domain, name, args)?,
        _ => return None,
    })
}

fn integer(m: &mut Model, domain: Domain, name: &str, args: &[Expr]) -> Option<Expr> {
    let (&x, rest) = args.split_first()?;
    let unsigned = |radix| Op::ToRadix { radix, unsigned: true };
    let op = match (name, rest) {
        ("toHexString", []) => unsigned(16),
        ("toOctalString", []) => unsigned(8),
        ("toBinaryString", []) => unsigned(2),
        ("toUnsignedString", []) => unsigned(10),
        ("toUnsignedString", &[radix]) => unsigned(radix_of(m, radix)?),
        ("toString", &[radix]) => match radix_of(m, radix)? {
            10 => Op::ToString,
            radix => Op::ToRadix { radix, unsigned: false },
        },
        ("bitCount", []) => Op::Math(MathFn::BitCount),
        ("numberOfLeadingZeros", []) => Op::Math(MathFn::LeadingZeros),
        ("numberOfTrailingZeros", []) => Op::Math(MathFn::TrailingZeros),
        ("signum", []) => return Some(term!(m, Compare(x, { Const::number(m.sort(x), 0)? }))),
        ("compareUnsigned", &[y]) if matches!(domain, Domain::Int | Domain::Long) => {
            let least = term!(m, { Const::number(m.sort(x), *domain.range()?.start())? });
            return Some(term!(m, Compare(Xor(x, least), Xor(y, least))));
        }
        ("toUnsignedInt" | "toUnsignedLong", []) => {
            let sort = if name == "toUnsignedInt" { Sort::Int } else { Sort::Long };
            let mask = Const::number(sort, domain.range()?.end().checked_mul(2)? + 1)?;
            return Some(term!(m, And(Convert[sort](x), { mask })));
        }
        _ => return None,
    };
    m.op(op, &[x])
}

fn parse(m: &mut Model, domain: Domain, args: &[Expr]) -> Option<Expr> {
    let (&text, radix) = args.split_first()?;
    if domain == Domain::Boolean {
        return Some(term!(m, Ite(Eq(LowerCase(text), "true"), 1, 0)));
    }
    let radix = radix.first().map_or(Some(10), |&radix| radix_of(m, radix))?;
    let number = term!(m, Parse[domain.sort(), radix](text));
    if matches!(domain, Domain::Byte | Domain::Short) {
        require!(m, Eq(Narrow[domain](number), number));
    }
    Some(number)
}

fn radix_of(m: &mut Model, radix: Expr) -> Option<u8> {
    m.pin_index(radix).filter(|radix| (2..=36).contains(radix)).map(|radix| radix as u8)
}

fn infinity(domain: Domain) -> Const {
    if domain == Domain::Float { f32::INFINITY.into() } else { f64::INFINITY.into() }
}

impl Model<'_> {
    /// `intValue` and the other conversions of `Number`.
    pub fn number_value(&mut self, name: &str, x: Expr) -> Option<Expr> {
        Some(match name {
            "byteValue" => term!(self, Narrow[Domain::Byte](Convert[Sort::Int](x))),
            "shortValue" => term!(self, Narrow[Domain::Short](Convert[Sort::Int](x))),
            "intValue" => term!(self, Convert[Sort::Int](x)),
            "longValue" => term!(self, Convert[Sort::Long](x)),
            "floatValue" => term!(self, Convert[Sort::Float](x)),
            "doubleValue" => term!(self, Convert[Sort::Double](x)),
            _ => return None,
        })
    }

    /// The hash code of a box that holds `x`, a primitive with the descriptor `kind`.
    pub fn hash_primitive(&mut self, x: Expr, kind: &str) -> Option<Expr> {
        let bits = if self.sort(x).is_floating() { term!(self, ToBits(x)) } else { x };
        Some(match kind {
            "Z" => term!(self, Ite(Eq(x, 0), 1237, 1231)),
            "J" | "D" => term!(self, Convert[Sort::Int](Xor(bits, Ushr(bits, 32)))),
            _ => bits,
        })
    }
}
