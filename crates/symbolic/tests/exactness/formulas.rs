//! The signature of every operator, and random formulas that are evaluated without simplifying.

use fastrand::Rng;
use mendel_symbolic::expr::{
    CharClass, Const, Domain, Expr, Exprs, MathFn, Op, Padding, Rounding, Side, Sort,
};

use super::samples::{pick, sample};

#[derive(Clone, Debug)]
pub struct Signature {
    pub op: Op,
    pub args: Vec<Sort>,
    pub result: Sort,
}

/// Sorts by letter: `Z` is `Bool`, `S` is `Str` and `M` is `Decimal`; the rest are the JVM's.
fn sort(letter: char) -> Sort {
    use Sort::{Bool, Decimal, Double, Float, Int, Long, Str};
    [Bool, Int, Long, Float, Double, Str, Decimal]["ZIJFDSM".find(letter).expect("a sort's letter")]
}

pub fn signatures() -> Vec<Signature> {
    use Op::*;
    let mut all = Vec::new();
    // `*` stands for each of the sorts `each` in turn.
    let mut add = |ops: &[Op], each: &str, shape: &str| {
        for (&op, star) in ops.iter().flat_map(|op| each.chars().map(move |star| (op, star))) {
            let shape = shape.replace('*', &star.to_string());
            let mut args: Vec<Sort> = shape.chars().filter(|&c| c != '>').map(sort).collect();
            all.push(Signature { op, result: args.pop().expect("a result"), args });
        }
    };
    add(&[Add, Sub, Mul, Div, Min, Max], "IJFDM", "**>*");
    add(&[Rem], "IJFD", "**>*");
    add(&[FloorDiv, FloorMod], "IJ", "**>*");
    add(&[Pow], "D", "**>*");
    add(&[Neg, Abs], "IJFDM", "*>*");
    add(&[And, Or, Xor], "ZIJ", "**>*");
    add(&[Shl, Shr, Ushr], "IJ", "*I>*");
    for to in "IJFDM".chars() {
        add(&[Convert(sort(to))], "IJFDM", &format!("*>{to}"));
        add(&[Parse(sort(to), 10)], "S", &format!("*>{to}"));
        add(&[Parses(sort(to), 10)], "S", "*>Z");
    }
    add(&[Domain::Byte, Domain::Char, Domain::Short].map(Narrow), "I", "*>*");
    for (float, bits) in [("F", "I"), ("D", "J")] {
        add(&[ToBits, Math(MathFn::Round)], float, &format!("*>{bits}"));
        add(&[FromBits], float, &format!("{bits}>*"));
    }
    add(&[MathFn::Sqrt, MathFn::Floor, MathFn::Ceil, MathFn::Rint].map(Math), "D", "*>*");
    add(&[Math(MathFn::Signum)], "FD", "*>*");
    add(&[MathFn::BitCount, MathFn::LeadingZeros, MathFn::TrailingZeros].map(Math), "IJ", "*>I");
    add(&[Eq], "ZIJFDSM", "**>Z");
    add(&[Lt, Le], "IJFDM", "**>Z");
    add(&[Compare], "IJFDSM", "**>I");
    add(&[CompareL, CompareG], "FD", "**>I");
    add(&[Not], "Z", "*>*");
    add(&[Ite], "ZIDS", "Z**>*");
    add(&[Length, HashCode], "S", "*>I");
    add(&[CharAt, CodePointAt], "S", "*I>I");
    add(&[Concat], "S", "**>*");
    add(&[Substring], "S", "*II>*");
    add(&[IndexOf, LastIndexOf], "S", "**I>I");
    add(&[StartsWith, EndsWith, Contains], "S", "**>Z");
    add(&[UpperCase, LowerCase], "SI", "*>*");
    add(&[Trim, Reverse, Pad(Padding::Before, 5), Pad(Padding::After, 3)], "S", "*>*");
    add(&[Side::Leading, Side::Trailing, Side::Both].map(Strip), "S", "*>*");
    add(&[Replace], "S", "***>*");
    add(&[Repeat], "S", "*I>*");
    add(&[FromChar, FromCodePoint], "I", "*>S");
    add(&[ToString], "ZIJFDM", "*>S");
    for (radix, unsigned) in [(2, true), (16, true), (16, false), (36, false)] {
        add(&[ToRadix { radix, unsigned }], "IJ", "*>S");
    }
    add(&[Parse(Sort::Int, 16)], "S", "*>I");
    add(&[Fixed(0), Fixed(1), Fixed(2), Fixed(20)], "DM", "*>S");
    add(&[ToPlain], "M", "*>S");
    add(&CHARACTER_CLASSES.map(Is), "I", "*>Z");
    add(&[Digit], "I", "**>*");
    for (mode, _) in Rounding::ALL {
        add(&[SetScale(mode), RoundToDigits(mode)], "M", "*I>*");
        add(&[DivideToScale(mode)], "M", "**I>*");
    }
    add(&[Pow, ShiftPoint], "M", "*I>*");
    add(&[StripZeros], "M", "*>*");
    add(&[Scale, Precision], "M", "*>I");
    all
}

pub const CHARACTER_CLASSES: [CharClass; 8] = {
    use CharClass::*;
    [
        Digit,
        Letter,
        UpperCase,
        LowerCase,
        Whitespace,
        SpaceChar,
        JavaIdentifierStart,
        JavaIdentifierPart,
    ]
};

/// The inputs of every formula.
pub const INPUTS: [Domain; 12] = {
    use Domain::*;
    [Int, Int, Char, Boolean, Long, Long, Float, Double, Double, String, String, Decimal]
};

pub fn domain_of(sort: Sort) -> Domain {
    INPUTS.into_iter().find(|domain| domain.sort() == sort).unwrap_or(Domain::Boolean)
}

#[derive(Debug)]
pub enum Formula {
    Constant(Const),
    Input(usize),
    Apply(Op, Vec<Formula>),
}

impl Formula {
    pub fn random(rng: &mut Rng, from: &[Signature], sort: Sort, depth: u32) -> Self {
        let fitting: Vec<_> = from.iter().filter(|signature| signature.result == sort).collect();
        if depth > 0 && !fitting.is_empty() && rng.u8(..6) > 0 {
            let Signature { op, args, .. } = pick(rng, &fitting);
            let args = args.iter().map(|&sort| Self::random(rng, from, sort, depth - 1));
            return Self::Apply(*op, args.collect());
        }
        let inputs: Vec<_> = (0..INPUTS.len()).filter(|&i| INPUTS[i].sort() == sort).collect();
        match (sort, rng.u8(..5)) {
            (Sort::Bool, 0) => Self::Constant(rng.bool().into()),
            (Sort::Bool, _) => Self::Apply(Op::Lt, vec![Self::Input(0), Self::Input(1)]),
            (_, 0) => Self::Constant(sample(rng, domain_of(sort))),
            (_, 1 | 2) => Self::Constant(Const::number(sort, rng.i64(0..3)).unwrap_or("ab".into())),
            _ => Self::Input(pick(rng, &inputs)),
        }
    }

    pub fn evaluate(&self, inputs: &[Const]) -> Option<Const> {
        match self {
            Self::Constant(value) => Some(value.clone()),
            Self::Input(index) => Some(inputs[*index].clone()),
            Self::Apply(op, args) => {
                op.evaluate(&args.iter().map(|a| a.evaluate(inputs)).collect::<Option<Vec<_>>>()?)
            }
        }
    }

    pub fn build(&self, exprs: &mut Exprs, inputs: &[Expr]) -> Option<Expr> {
        match self {
            Self::Constant(value) => Some(exprs.constant(value.clone())),
            Self::Input(index) => Some(inputs[*index]),
            Self::Apply(op, args) => {
                let args: Option<Vec<_>> = args.iter().map(|a| a.build(exprs, inputs)).collect();
                exprs.apply(*op, &args?)
            }
        }
    }
}
