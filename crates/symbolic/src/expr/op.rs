//! The operators. Each means what its Java counterpart means, and has no value where that would
//! throw or where JDKs differ. "Number" below is `Int`, `Long`, `Float`, `Double` or `Decimal`.

use super::{Domain, Rounding, Sort};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Two numbers of one sort, as for all up to `Max`. Integers wrap.
    Add,
    Sub,
    Mul,
    /// Integers round towards zero; decimals must divide exactly.
    Div,
    Rem,
    Min,
    Max,
    /// Integers only.
    FloorDiv,
    FloorMod,
    /// `(Double, Double)` where the result is an exact integer, or `(Decimal, Int)`.
    Pow,
    Neg,
    Abs,
    /// Two `Bool`s, or the bits of two integers of one sort.
    And,
    Or,
    Xor,
    /// `(integer, Int)`; only the low 5 or 6 bits of the distance count.
    Shl,
    Shr,
    Ushr,
    /// A number as another sort of number, by Java's cast. To `Decimal` it is exact.
    Convert(Sort),
    /// An `Int` cast to `Byte`, `Char` or `Short`, and widened again.
    Narrow(Domain),
    /// `floatToIntBits` or `doubleToLongBits`.
    ToBits,
    /// `intBitsToFloat` or `longBitsToDouble`.
    FromBits,
    Math(MathFn),

    /// `==` on primitives (so NaN differs from itself) and references; `equals` on `Str` and
    /// `Decimal`. There is no `!=`, `>` or `>=`: see `Exprs::relate`.
    Eq,
    /// Two numbers of one sort.
    Lt,
    Le,
    /// The `Int` of `lcmp`, `Integer.compare` and `Double.compare` (a total order), or of
    /// `compareTo` on `Str` and `Decimal`.
    Compare,
    /// `fcmpl` and `dcmpl`: -1 if either is NaN.
    CompareL,
    /// `fcmpg` and `dcmpg`: 1 if either is NaN.
    CompareG,
    Not,
    /// `(Bool, then, else)`. Only the chosen side needs a value.
    Ite,
    /// `(Ref, constant Str naming the class)`; made by `Exprs::instance_of`. A null test is `Eq`.
    InstanceOf,

    Length,
    /// `(Str, Int)` to `Int`.
    CharAt,
    CodePointAt,
    /// Two strings. Chains lean left; `Exprs::parts` flattens them.
    Concat,
    /// `(Str, begin, end)`.
    Substring,
    /// `(Str, Str sought, Int from)`.
    IndexOf,
    LastIndexOf,
    /// `(Str whole, Str part)`, as for the next two.
    StartsWith,
    EndsWith,
    Contains,
    /// A `Str` in the root locale, or an `Int` code point.
    UpperCase,
    LowerCase,
    Trim,
    Strip(Side),
    /// `(Str, Str target, Str replacement)`: every occurrence.
    Replace,
    /// `(Str, Int)`.
    Repeat,
    /// As `StringBuilder.reverse`, which keeps surrogate pairs.
    Reverse,
    /// `String.hashCode`.
    HashCode,
    /// The string of one `char`.
    FromChar,
    /// The string of one code point.
    FromCodePoint,

    /// `String.valueOf` of a number or a `Bool`.
    ToString,
    /// An integer in lower-case digits. `toHexString` is radix 16, unsigned.
    ToRadix {
        radix: u8,
        unsigned: bool,
    },
    /// A `Double` or `Decimal` with so many decimals, as `%.2f` prints it.
    Fixed(u8),
    /// `BigDecimal.toPlainString`.
    ToPlain,
    /// A printed number with commas in its first run of digits, as `%,d` prints it.
    Group,
    /// A `Str` filled up to a width.
    Pad(Padding, u16),
    /// A `Str` as a number of this sort, in this radix (10 unless it is an integer).
    Parse(Sort, u8),
    /// Whether `Parse` succeeds.
    Parses(Sort, u8),

    /// A test of an `Int` code point.
    Is(CharClass),
    /// `Character.digit(code point, radix)`.
    Digit,

    /// `(Decimal, Int scale)`.
    SetScale(Rounding),
    /// `(Decimal, Decimal, Int scale)`.
    DivideToScale(Rounding),
    /// `(Decimal, Int digits)`: `round` with a `MathContext`.
    RoundToDigits(Rounding),
    /// `(Decimal, Int)`: `scaleByPowerOfTen`.
    ShiftPoint,
    StripZeros,
    Scale,
    Precision,
}

/// Functions of one number whose results Java specifies to the bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MathFn {
    Sqrt,
    Floor,
    Ceil,
    Rint,
    /// `Float` to `Int`, `Double` to `Long`.
    Round,
    /// Of a floating value, in its sort.
    Signum,
    /// These three take an integer and give an `Int`.
    BitCount,
    LeadingZeros,
    TrailingZeros,
}

/// The predicates of `Character` that need Unicode's tables. Range tests are comparisons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CharClass {
    Digit,
    Letter,
    UpperCase,
    LowerCase,
    Whitespace,
    SpaceChar,
    JavaIdentifierStart,
    JavaIdentifierPart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Leading,
    Trailing,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Padding {
    /// Spaces before, as in `%5s`.
    Before,
    /// Spaces after, as in `%-5s`.
    After,
    /// Zeros after any leading `-`, `+` or space, as in `%05d`.
    Zeros,
}
