//! Random values that lean towards the edges of each type.

use fastrand::Rng;
use mendel_symbolic::expr::{Const, Decimal, Domain};

const INTEGERS: &[i64] = &[
    31,
    32,
    33,
    63,
    64,
    65,
    127,
    128,
    255,
    256,
    999,
    1000,
    0x7FFF,
    0x8000,
    0xD83D,
    0xFFFF,
    0x1_0000,
    0x1F600,
    0x7FFF_FFFF,
    0x8000_0000,
    1 << 53,
    i64::MAX,
    i64::MIN,
];
const FLOATS: &[f64] = &[
    0.0,
    0.5,
    1.0,
    0.15,
    2.5,
    0.001,
    1e7,
    9_999_999.0,
    0.499_999_999_999_999_94,
    2e23,
    1e10,
    2e-3,
    4_503_599_627_370_497.0,
    5e-324,
    f64::MIN_POSITIVE,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];
const WORDS: &[&str] = &[
    "",
    " ",
    "a",
    "b",
    "ab",
    "A",
    "i",
    "Z",
    "0",
    "1",
    "42",
    "-",
    "+",
    ".",
    ",",
    "e",
    "f",
    "\n",
    "\t",
    "ß",
    "é",
    "ÿ",
    "Я",
    "中",
    "😀",
    "\u{a0}",
    "\u{2003}",
    "true",
    "NaN",
    "Infinity",
    "2147483648",
];

/// A new seed each time would make failures come and go; set `MENDEL_TEST_SEED` to explore.
pub fn rng(stream: u64) -> Rng {
    let seed =
        std::env::var("MENDEL_TEST_SEED").map_or(0, |seed| seed.parse::<u64>().expect("a number"));
    Rng::with_seed(seed * 1_000_003 + stream)
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn sample(rng: &mut Rng, domain: Domain) -> Const {
    match domain {
        Domain::Boolean => rng.i32(0..2).into(),
        Domain::Byte => i32::from(integer(rng) as i8).into(),
        Domain::Short => i32::from(integer(rng) as i16).into(),
        Domain::Char => i32::from(unit(rng)).into(),
        Domain::Int => (integer(rng) as i32).into(),
        Domain::Long => integer(rng).into(),
        Domain::Float => (floating(rng) as f32).into(),
        Domain::Double => floating(rng).into(),
        Domain::String => text(rng).into(),
        Domain::Decimal => {
            Decimal::new(integer(rng), pick(rng, &[0, 0, 1, 2, 2, 3, 9, -1, -3])).into()
        }
        Domain::Reference => Const::NULL,
    }
}

fn integer(rng: &mut Rng) -> i64 {
    match rng.u8(..8) {
        0 => rng.i64(..) >> rng.u32(..64),
        1 => pick(rng, INTEGERS),
        2 => pick(rng, INTEGERS).wrapping_neg(),
        3 => rng.i64(-200..200),
        _ => rng.i64(-1..5),
    }
}

fn floating(rng: &mut Rng) -> f64 {
    let magnitude = match rng.u8(..6) {
        0 => f64::from_bits(rng.u64(..)),
        1 => pick(rng, FLOATS),
        2 => (rng.u64(..) >> rng.u32(11..64)) as f64 * 2f64.powi(rng.i32(-70..10)),
        3 => f64::from(rng.i32(0..5)),
        _ => f64::from(rng.i32(0..100_000)) / pick(rng, &[2.0, 10.0, 100.0, 1000.0]),
    };
    if rng.u8(..4) == 0 { -magnitude } else { magnitude }
}

fn unit(rng: &mut Rng) -> u16 {
    match rng.u8(..8) {
        0 => rng.u16(..),
        1 | 2 => rng.u16(..0x100),
        _ => text(rng).last().copied().unwrap_or(0),
    }
}

fn text(rng: &mut Rng) -> Vec<u16> {
    let mut units: Vec<u16> = match rng.u8(..6) {
        0 => integer(rng).to_string(),
        1 => format!("{:?}", floating(rng)),
        2 => (0..rng.u8(..4)).map(|_| pick(rng, &["a", "b"])).collect(),
        _ => (0..rng.u8(..5)).map(|_| pick(rng, WORDS)).collect(),
    }
    .encode_utf16()
    .collect();
    if rng.u8(..20) == 0 {
        units.insert(rng.usize(..=units.len()), pick(rng, &[0xD83D, 0xDE00, 0]));
    }
    units
}
