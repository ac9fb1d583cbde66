//! A constant in the text of main code, and the values in a test that may stand for it.

use mendel_java::lexer::{self, TokenKind};
use mendel_java::value::Value;

/// A test may count in another unit than the code: percent and fraction, cents and euros.
const SCALES: [f64; 5] = [1.0, 100.0, 0.01, 1_000.0, 0.001];

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// Without its sign, which is a token of its own.
    Number(f64),
    Text(String),
}

impl Constant {
    pub fn all_in(tokens: &[&str]) -> Vec<Self> {
        tokens.iter().filter_map(|token| Self::read(token)).collect()
    }

    fn read(token: &str) -> Option<Self> {
        match lexer::tokens(token).first()?.kind {
            TokenKind::Number => number(&token.replace('_', "").to_lowercase()).map(Self::Number),
            // JSON's escapes are Java's usual ones.
            TokenKind::Text => {
                let inner = token.get(1..token.len() - 1)?;
                serde_json::from_str(&format!("\"{inner}\"")).ok().map(Self::Text)
            }
            _ => None,
        }
    }

    pub fn is(&self, value: &Value) -> bool {
        match self {
            Self::Number(number) => {
                // A `BigDecimal` is written as a text.
                let own = value.as_float().or_else(|| value.as_string()?.to_string().parse().ok());
                own.is_some_and(|own| is_near(own.abs(), *number))
            }
            Self::Text(text) => value.to_text().is_some_and(|own| own.to_string() == *text),
        }
    }

    pub fn is_in_some_unit(&self, value: &Value) -> bool {
        match self {
            Self::Number(number) => {
                SCALES.iter().any(|scale| Self::Number(number * scale).is(value))
            }
            // A `BigDecimal` is written as a text.
            Self::Text(text) => {
                self.is(value) || text.parse().is_ok_and(|it| Self::Number(it).is(value))
            }
        }
    }

    /// What `old` becomes if it stands for this constant and that is now `now`. It may do so in
    /// another unit, or as the factor that a rate makes: `1.19` or `0.81` for 19%.
    pub fn carry_over(&self, now: &Self, old: &Value) -> Option<Value> {
        match (self, now) {
            (Self::Number(was), Self::Number(now)) => {
                let own = old.as_float()?;
                let as_rate: &[(f64, f64)] =
                    if own.fract() == 0.0 { &[] } else { &[(1.0, 1.0), (1.0, -1.0)] };
                let forms = [(0.0, 1.0)].iter().chain(as_rate);
                let mut ways =
                    forms.flat_map(|(base, sign)| SCALES.map(|scale| (base, sign * scale)));
                let (base, scale) =
                    ways.find(|(base, scale)| is_near(*base + scale * was, own.abs()))?;
                number_like(old, (base + scale * now) * own.signum())
            }
            (_, Self::Text(text)) if self.is(old) => {
                Value::parse(&old.exact_class()?.binary, &text.as_str().into())
            }
            _ => None,
        }
    }

    /// What `old` becomes if it moves by as much as this number did, or in the same ratio.
    pub fn in_step(&self, now: &Self, old: &Value) -> Vec<Value> {
        let (Self::Number(was), Self::Number(now), Some(own)) = (self, now, old.as_float()) else {
            return Vec::new();
        };
        [own * now / was, own + now - was]
            .into_iter()
            .filter_map(|moved| number_like(old, moved))
            .collect()
    }
}

fn number(digits: &str) -> Option<f64> {
    let whole = digits.trim_end_matches('l');
    let in_radix =
        |digits, radix| u64::from_str_radix(digits, radix).ok().map(|value| value as f64);
    match whole.split_at_checked(2) {
        Some(("0x", rest)) => in_radix(rest, 16),
        Some(("0b", rest)) => in_radix(rest, 2),
        _ if whole.starts_with('0') && whole.bytes().all(|digit| digit.is_ascii_digit()) => {
            in_radix(whole, 8)
        }
        _ => whole.trim_end_matches(['f', 'd']).parse().ok(),
    }
}

fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(b.abs())
}

/// The number in the type of `model`, without the noise of the arithmetic that led to it.
fn number_like(model: &Value, number: f64) -> Option<Value> {
    let tidy: f64 = format!("{number:.13e}").parse().ok().filter(|tidy: &f64| tidy.is_finite())?;
    let text = if model.as_integer().is_some() { tidy.to_string() } else { format!("{tidy:?}") };
    Value::parse(&model.exact_class()?.binary, &text.as_str().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_radix() {
        let read = Constant::all_in(&["0x1F", "0b11", "017", "0", "1_0L", "0.5f", "x"]);
        assert_eq!(read, [31.0, 3.0, 15.0, 0.0, 10.0, 0.5].map(Constant::Number));
    }

    #[test]
    fn a_change_carries_over_to_another_unit_and_to_a_factor() {
        let double = |text: &str| Value::Double { text: text.into() };
        let carried = |old: Value| Constant::Number(19.0).carry_over(&Constant::Number(21.0), &old);
        assert_eq!(carried(Value::Int { value: -1900 }), Some(Value::Int { value: -2100 }));
        assert_eq!(carried(double("0.19")), Some(double("0.21")));
        assert_eq!(carried(double("1.19")), Some(double("1.21")));
        assert_eq!(carried(double("0.81")), Some(double("0.79")));
        assert_eq!(carried(Value::Int { value: 20 }), None);
    }
}
