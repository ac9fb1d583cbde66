//! Expected strings that come from a format. Its words and precisions change; its arguments stay.

use std::ops::Range;
use std::sync::LazyLock;

use mendel_java::syntax::Node;
use mendel_java::value::{JavaString, Value};
use regex::Regex;

use super::rewrite::Rewriter;
use super::strings::{distribute, split_like};
use crate::proposal::Proposal;

static SPECIFIER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%[-#+ 0-9,(<$]*(\.[0-9]+)?[tT]?[a-zA-Z%]").expect("the pattern is valid")
});

impl<'a> Rewriter<'a> {
    /// `String.format(format, …)` or `format.formatted(…)`.
    pub fn format_text(self, call: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        call.symbol().filter(|method| method.class == "java.lang.String")?;
        let node = match call.name() {
            "formatted" => call.receiver()?,
            "format" => {
                call.arguments().into_iter().find(|it| it.type_name() == "java.lang.String")?
            }
            _ => return None,
        };
        let format = self.constant(node)?;
        let changed =
            reformatted(&format.as_string()?.to_string(), old.as_string()?, new.as_string()?)?;
        self.part(node, &format, &Value::string(&changed))
    }
}

/// The stretches of plain text around a format's specifiers; none if it has no specifier.
pub fn between_specifiers(format: &[u16]) -> Vec<Range<usize>> {
    // With one byte for each unit, the pattern's positions are the format's.
    let ascii = |unit: &u16| u8::try_from(*unit).ok().filter(u8::is_ascii).map_or('?', char::from);
    let (text, mut spans, mut start) = (String::from_iter(format.iter().map(ascii)), Vec::new(), 0);
    for specifier in SPECIFIER.find_iter(&text) {
        spans.push(start..specifier.start());
        start = specifier.end();
    }
    spans.extend((start > 0).then_some(start..format.len()));
    spans.retain(|span| !span.is_empty());
    spans
}

/// The format that prints `new` from the arguments with which `format` printed `old`.
fn reformatted(format: &str, old: &JavaString, new: &JavaString) -> Option<String> {
    // Each part with whether it is plain text.
    let (mut parts, mut at) = (Vec::new(), 0);
    for specifier in SPECIFIER.find_iter(format) {
        parts.extend([(&format[at..specifier.start()], true), (specifier.as_str(), false)]);
        at = specifier.end();
    }
    parts.push((&format[at..], true));
    let known = |(text, is_plain): &(&str, bool)| is_plain.then(|| JavaString::from(*text).0);
    let printed = split_like(&old.0, &Vec::from_iter(parts.iter().map(known)))?;
    let pieces =
        Vec::from_iter(printed.iter().zip(&parts).map(|(text, part)| (text.as_slice(), part.1)));
    let part = |(at, now): (usize, &[u16])| {
        let [was, now] = [&printed[at], now].map(String::from_utf16_lossy);
        match parts[at] {
            (_, true) => Some(now.replace('%', "%%")),
            (specifier, false) if was == now => Some(specifier.into()),
            (specifier, false) => with_precision(specifier, &was, &now),
        }
    };
    distribute(&pieces, &new.0).into_iter().enumerate().map(part).collect()
}

/// `%.1f` becomes `%.2f` where the same number now has two decimals.
fn with_precision(specifier: &str, was: &str, now: &str) -> Option<String> {
    let decimals = |text: &str| text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let flags = specifier.strip_suffix('f')?.split('.').next()?;
    (decimals(was) != decimals(now)).then(|| format!("{flags}.{}f", decimals(now)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(format: &str, old: &str, new: &str) -> Option<String> {
        reformatted(format, &old.into(), &new.into())
    }

    #[test]
    fn words_and_precisions_follow_the_new_text() {
        assert_eq!(changed("Hello, %s!", "Hello, Ann!", "Hi, Ann!").unwrap(), "Hi, %s!");
        assert_eq!(changed("%s: %.1f", "tea: 2.5", "tea: 2.50 %").unwrap(), "%s: %.2f %%");
    }

    #[test]
    fn another_argument_is_not_the_formats_doing() {
        assert_eq!(changed("%d left", "3 left", "4 left"), None);
    }
}
