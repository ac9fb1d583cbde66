//! The tests that the user named on the command line.

use std::cell::Cell;

use mendel_jvm::TestId;

pub struct Filter(Vec<Pattern>);

struct Pattern {
    given: String,
    class: String,
    method: String,
    has_matched: Cell<bool>,
}

impl Filter {
    pub fn new(patterns: &[String]) -> Self {
        let read = |given: &String| {
            let (class, method) = given.split_once('#').unwrap_or((given, "*"));
            let class = if class.is_empty() { "*" } else { class.trim_end_matches(".java") };
            let class = class
                .rsplit_once("/java/")
                .map_or(class, |(_, rest)| rest)
                .replace(['/', '$'], ".");
            Pattern {
                given: given.clone(),
                class,
                method: method.into(),
                has_matched: Cell::new(false),
            }
        };
        Self(patterns.iter().map(read).collect())
    }

    /// Whether the class, or one nested in it, may hold a named test.
    pub fn admits_class(&self, binary: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| pattern.names_class(binary))
    }

    pub fn admits(&self, test: &TestId) -> bool {
        let is_named = |pattern: &&Pattern| {
            pattern.names_class(&test.class)
                && (test.method.is_empty() || matches(&pattern.method, &test.method))
        };
        let matching =
            self.0.iter().filter(is_named).inspect(|pattern| pattern.has_matched.set(true));
        matching.count() > 0 || self.0.is_empty()
    }

    /// A pattern that has admitted no test so far.
    pub fn unmatched(&self) -> Option<&str> {
        self.0
            .iter()
            .find(|pattern| !pattern.has_matched.get())
            .map(|pattern| pattern.given.as_str())
    }
}

impl Pattern {
    /// The pattern may leave out the start of a name, and the classes nested in it.
    fn names_class(&self, binary: &str) -> bool {
        let dotted = binary.replace('$', ".");
        let ends = binary.match_indices('$').map(|(at, _)| at).chain([binary.len()]);
        let anywhere = format!("*.{}", self.class);
        ends.map(|end| &dotted[..end])
            .any(|name| matches(&self.class, name) || matches(&anywhere, name))
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(start).is_some_and(|tail| {
        (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|end| matches(rest, end))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_named_by_class_package_file_or_method() {
        let test = TestId { class: "shop.CartTest$Empty".into(), method: "costsNothing".into() };
        let admits = |pattern: &str| Filter::new(&[pattern.into()]).admits(&test);
        for pattern in [
            "CartTest",
            "shop.*",
            "CartTest.Empty#costs*",
            "#costsNothing",
            "src/test/java/shop/CartTest.java",
        ] {
            assert!(admits(pattern), "{pattern}");
        }
        for pattern in ["Cart", "artTest", "CartTest#costs"] {
            assert!(!admits(pattern), "{pattern}");
        }
    }
}
