//! Words for values, fit to stand in a Java name.

use mendel_java::value::Value;

use crate::number::{Number, Scalar};
use crate::sequence::Expr;

const MOST_PARTS: usize = 4;
const MOST_WORDS_OF_MESSAGE: usize = 6;
const LONGEST_PHRASE: usize = 28;
const SYMBOLS: &str = "!Bang \"Quote #Hash $Dollar %Percent &Ampersand 'Apostrophe (Paren )CloseParen \
    *Star +Plus ,Comma -Dash .Dot /Slash :Colon ;Semicolon <Less =Equals >Greater ?Question @At \
    [Bracket \\Backslash ]CloseBracket ^Caret _Underscore `Backtick {Brace |Bar }CloseBrace ~Tilde";

/// `max_size` and `maxSize` become `MaxSize`.
pub(super) fn words(name: &str) -> String {
    let capitalised = |part: &str| -> String {
        part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1)).collect()
    };
    name.split(|it: char| !it.is_alphanumeric()).map(capitalised).collect()
}

/// `-a=` becomes `DashAEquals`. `None` if that would be long.
pub(super) fn spelled(text: &[u16]) -> Option<String> {
    let text = String::from_utf16_lossy(text).to_lowercase();
    let characters = Vec::from_iter(text.chars());
    let parts = characters.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let parts = Vec::from_iter(parts.map(|part| match part[0] {
        first if first.is_ascii_alphanumeric() => words(&String::from_iter(part)),
        ' ' => "Space".into(),
        '\t' => "Tab".into(),
        '\n' => "Newline".into(),
        '\r' => "Return".into(),
        first if first.is_control() => "Control".into(),
        first => {
            SYMBOLS.split(' ').find_map(|it| it.strip_prefix(first)).unwrap_or("Unicode").into()
        }
    }));
    let phrase = parts.concat();
    ((1..=MOST_PARTS).contains(&parts.len()) && phrase.len() <= LONGEST_PHRASE).then_some(phrase)
}

/// The first words of an exception's message, up to where it starts to quote values.
pub(super) fn gist(message: &str) -> Option<String> {
    const LOOSE_ENDS: &str = "at line in of for to but was is be than and or with from must";
    let message = message.replace("n't", "nt").to_lowercase();
    let prose =
        message.split(|it: char| !it.is_ascii_alphabetic() && !" :-".contains(it)).next()?;
    let all =
        prose.split([' ', ':', '-']).filter(|it| it.len() > 1 && !matches!(*it, "the" | "an"));
    let mut kept = Vec::from_iter(all.take(MOST_WORDS_OF_MESSAGE));
    while kept.pop_if(|last| LOOSE_ENDS.split(' ').any(|it| it == *last)).is_some() {}
    (kept.len() > 1).then(|| words(&kept.join(" ")))
}

/// For a result.
pub(super) fn described(value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => "Null".into(),
        Value::Boolean { value } => words(&value.to_string()),
        Value::Enum { name, .. } => words(&name.to_lowercase()),
        _ if value.size() == Some(0) => "Empty".into(),
        Value::String { text } => {
            let is_word =
                |unit: &u16| u8::try_from(*unit).is_ok_and(|it| it.is_ascii_alphanumeric());
            return spelled(&text.0).filter(|_| text.0.iter().all(is_word));
        }
        Value::Char { value } => return spelled(&[*value]),
        _ => match value.as_float()? {
            0.0 => "Zero".into(),
            1.0 => "One".into(),
            -1.0 => "MinusOne".into(),
            number if number.is_nan() => "NaN".into(),
            number if number.is_infinite() => "Infinity".into(),
            number if number.fract() == 0.0 && (0.0..1000.0).contains(&number) => {
                number.to_string()
            }
            number => if number < 0.0 { "Negative" } else { "Positive" }.into(),
        },
    })
}

/// What sets an argument apart from the usual ones.
pub(super) fn quality(argument: &Expr) -> Option<&'static str> {
    Some(match argument {
        Expr::Null => "Null",
        Expr::Text(text) if text.is_empty() => "Empty",
        Expr::Text(text) if text.iter().all(|&unit| unit <= 32) => "Blank",
        Expr::Array(_, items) if items.is_empty() => "Empty",
        Expr::Number(number) if !matches!(number.kind, Scalar::Boolean | Scalar::Char) => {
            match number.as_fraction() {
                0.0 => "Zero",
                value if value.is_nan() => "NaN",
                value if value.is_infinite() => "Infinite",
                ..-1e9 => "HugeNegative",
                ..0.0 => "Negative",
                1e9.. => "Huge",
                _ => return None,
            }
        }
        _ => return None,
    })
}

/// For an argument without a [`quality`].
pub(super) fn numeral(number: Number) -> Option<String> {
    let value = number.as_fraction();
    match number.kind {
        Scalar::Boolean => Some(if value == 0.0 { "False" } else { "True" }.into()),
        Scalar::Char => spelled(&[number.as_whole() as u16]),
        _ => Some(value.to_string()).filter(|it| it.len() <= 6).map(|it| it.replace('.', "Point")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_text_is_spelled_with_its_symbols() {
        let spell = |text: &str| spelled(&Vec::from_iter(text.encode_utf16()));
        assert_eq!(spell("-ab=").as_deref(), Some("DashAbEquals"));
        assert_eq!(spell("\\é").as_deref(), Some("BackslashUnicode"));
        assert_eq!([spell(""), spell("a.b.c.d")], [None, None]);
    }

    #[test]
    fn a_message_ends_where_its_values_start() {
        assert_eq!(gist("Unterminated array at line 1").as_deref(), Some("UnterminatedArray"));
        assert_eq!(gist("overflow: can't negate").as_deref(), Some("OverflowCantNegate"));
        assert_eq!(gist("Index: 3"), None);
    }
}
