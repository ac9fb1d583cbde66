//! Strings that a regular expression matches, which neither chance nor a distance would find.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

const SAMPLES: usize = 24;
const MOST_REPEATS: u32 = 64;

/// Empty if the pattern uses what only Java's dialect has, such as a look-behind.
pub(super) fn samples(pattern: &str) -> Vec<String> {
    let classes = ["Alpha", "Digit", "Alnum", "Upper", "Lower", "Punct", "Space", "XDigit"];
    let posix = |text: String, class: &str| {
        text.replace(&format!("\\p{{{class}}}"), &format!("[[:{}:]]", class.to_lowercase()))
    };
    let pattern = classes.into_iter().fold(pattern.to_owned(), posix);
    let Ok(tree) = regex_syntax::parse(&pattern) else { return Vec::new() };
    let mut random = Rng::with_seed(1);
    (0..SAMPLES).map(|_| sample(&tree, &mut random)).collect()
}

fn sample(tree: &Hir, random: &mut Rng) -> String {
    match tree.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let is_in =
                |it: &char| class.iter().any(|range| (range.start()..=range.end()).contains(it));
            let printable = Vec::from_iter((' '..='~').filter(is_in));
            let first = class.iter().next().map(|range| range.start());
            String::from_iter(random.choice(printable).or(first))
        }
        HirKind::Repetition(repetition) => {
            let least = repetition.min.min(MOST_REPEATS);
            let most = repetition.max.unwrap_or(u32::MAX).clamp(least, least + 2);
            let parts = (0..random.u32(least..=most)).map(|_| sample(&repetition.sub, random));
            parts
                .scan(0, |length, part| {
                    *length += part.len();
                    (*length <= 4 * MOST_REPEATS as usize).then_some(part)
                })
                .collect()
        }
        HirKind::Capture(group) => sample(&group.sub, random),
        HirKind::Concat(parts) => parts.iter().map(|part| sample(part, random)).collect(),
        HirKind::Alternation(choices) => sample(&choices[random.usize(..choices.len())], random),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_match_and_differ() {
        let all = samples(r"^\p{Upper}{2}-\d(x|y)?$");
        let fits = |it: &String| matches!(it.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'-', b'0'..=b'9', rest @ ..] if matches!(rest, [] | [b'x' | b'y']));
        assert!(all.iter().all(fits), "{all:?}");
        assert!(all.iter().any(|it| it.len() != all[0].len()));
        assert!(samples("(?<=a)b").is_empty());
    }
}
