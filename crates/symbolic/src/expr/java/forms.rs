//! How Java writes each operator. The few that no single Java expression can say (`fcmpl`, whether
//! a text parses, grouping and zero padding) are written as calls of made-up functions.

use crate::expr::{MathFn, Op, Padding, Rounding, Side, Sort};

/// Java's levels of precedence, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Choice,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Unary,
    Primary,
}

pub enum Form {
    Infix(&'static str, Level),
    Prefix(String),
    /// A method of the first argument. `#` stands for the other arguments.
    Method(String),
    /// `#` stands for all the arguments.
    Call(String),
}

/// The form of `op` when its first argument has `sort`.
pub fn form(op: Op, sort: Sort) -> Form {
    method(op, sort).map(Form::Method).or_else(|| operator(op, sort)).unwrap_or_else(|| {
        Form::Call(call(op, sort).unwrap_or_else(|| format!("{}(#)", lower_first(op))))
    })
}

fn operator(op: Op, sort: Sort) -> Option<Form> {
    let (symbol, level) = match (op, sort) {
        (Op::Not, _) => return Some(Form::Prefix("!".into())),
        (Op::Neg, _) => return Some(Form::Prefix("-".into())),
        (Op::Narrow(domain), _) => return Some(cast(domain)),
        (Op::Convert(to), _) if to != Sort::Decimal => return Some(cast(to)),
        (Op::Or, Sort::Bool) => ("||", Level::Or),
        (Op::And, Sort::Bool) => ("&&", Level::And),
        (Op::Or, _) => ("|", Level::BitOr),
        (Op::Xor, _) => ("^", Level::BitXor),
        (Op::And, _) => ("&", Level::BitAnd),
        (Op::Eq, _) => ("==", Level::Equality),
        (Op::Lt, _) => ("<", Level::Relation),
        (Op::Le, _) => ("<=", Level::Relation),
        (Op::Shl, _) => ("<<", Level::Shift),
        (Op::Shr, _) => (">>", Level::Shift),
        (Op::Ushr, _) => (">>>", Level::Shift),
        (Op::Add, _) => ("+", Level::Sum),
        (Op::Sub, _) => ("-", Level::Sum),
        (Op::Mul, _) => ("*", Level::Product),
        (Op::Div, _) => ("/", Level::Product),
        (Op::Rem, _) => ("%", Level::Product),
        _ => return None,
    };
    Some(Form::Infix(symbol, level))
}

fn method(op: Op, sort: Sort) -> Option<String> {
    matches!(sort, Sort::Str | Sort::Decimal).then_some(())?;
    let name = match op {
        Op::Eq => "equals",
        Op::Compare => "compareTo",
        Op::Sub => "subtract",
        Op::Mul => "multiply",
        Op::Div => "divide",
        Op::Neg => "negate",
        Op::ShiftPoint => "scaleByPowerOfTen",
        Op::StripZeros => "stripTrailingZeros",
        Op::ToPlain => "toPlainString",
        Op::Strip(Side::Both) => "strip",
        Op::Strip(side) => return Some(format!("strip{side:?}()")),
        Op::UpperCase | Op::LowerCase => return Some(format!("to{op:?}(Locale.ROOT)")),
        Op::Convert(to) => return Some(format!("{}Value()", lower_first(to))),
        Op::SetScale(mode) => return Some(format!("setScale(#, {})", rounding(mode))),
        Op::DivideToScale(mode) => return Some(format!("divide(#, {})", rounding(mode))),
        Op::RoundToDigits(mode) => {
            return Some(format!("round(new MathContext(#, {}))", rounding(mode)));
        }
        Op::Reverse | Op::Fixed(_) | Op::Group | Op::Pad(..) => return None,
        Op::Parse(..) | Op::Parses(..) => return None,
        _ => &lower_first(op),
    };
    Some(format!("{name}(#)"))
}

fn call(op: Op, sort: Sort) -> Option<String> {
    let class = box_of(sort);
    Some(match op {
        Op::Min | Op::Max | Op::Abs | Op::Pow | Op::FloorDiv | Op::FloorMod => {
            format!("Math.{}(#)", lower_first(op))
        }
        Op::Math(MathFn::BitCount) => format!("{class}.bitCount(#)"),
        Op::Math(zeros @ (MathFn::LeadingZeros | MathFn::TrailingZeros)) => {
            format!("{class}.numberOf{zeros:?}(#)")
        }
        Op::Math(function) => format!("Math.{}(#)", lower_first(function)),
        Op::Compare => format!("{class}.compare(#)"),
        Op::ToBits if sort == Sort::Float => "Float.floatToIntBits(#)".into(),
        Op::ToBits => "Double.doubleToLongBits(#)".into(),
        Op::FromBits if sort == Sort::Int => "Float.intBitsToFloat(#)".into(),
        Op::FromBits => "Double.longBitsToDouble(#)".into(),
        Op::Convert(_) | Op::Parse(Sort::Decimal, _) => "new BigDecimal(#)".into(),
        Op::Reverse => "new StringBuilder(#).reverse().toString()".into(),
        Op::FromChar => "String.valueOf((char) (#))".into(),
        Op::FromCodePoint => "new String(Character.toChars(#))".into(),
        Op::UpperCase | Op::LowerCase => format!("Character.to{op:?}(#)"),
        Op::Is(class) => format!("Character.is{class:?}(#)"),
        Op::Digit => "Character.digit(#)".into(),
        Op::ToString => format!("{class}.toString(#)"),
        Op::ToRadix { radix, unsigned: false } => format!("{class}.toString(#, {radix})"),
        Op::ToRadix { radix, .. } => format!("{class}.toUnsignedString(#, {radix})"),
        Op::Fixed(places) => format!("String.format(Locale.ROOT, \"%.{places}f\", #)"),
        Op::Pad(Padding::Before, width) => format!("String.format(\"%{width}s\", #)"),
        Op::Pad(Padding::After, width) => format!("String.format(\"%-{width}s\", #)"),
        Op::Pad(Padding::Zeros, width) => format!("padWithZeros(#, {width})"),
        Op::Parse(to, 10) => format!("{}.parse{to:?}(#)", box_of(to)),
        Op::Parse(to, radix) => format!("{}.parse{to:?}(#, {radix})", box_of(to)),
        Op::Parses(to, 10) => format!("is{to:?}(#)"),
        Op::Parses(to, radix) => format!("is{to:?}(#, {radix})"),
        _ => return None,
    })
}

fn cast(to: impl std::fmt::Debug) -> Form {
    Form::Prefix(format!("({}) ", lower_first(to)))
}

fn box_of(sort: Sort) -> &'static str {
    match sort {
        Sort::Bool => "Boolean",
        Sort::Int => "Integer",
        Sort::Long => "Long",
        Sort::Float => "Float",
        _ => "Double",
    }
}

fn rounding(mode: Rounding) -> String {
    format!("RoundingMode.{}", Rounding::ALL[mode as usize].1)
}

/// Most operators are named after their Java method.
fn lower_first(variant: impl std::fmt::Debug) -> String {
    let name = format!("{variant:?}");
    name[..1].to_lowercase() + &name[1..]
}
