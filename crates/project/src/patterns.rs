//! Ant's patterns of files, and Surefire's patterns of test classes, which extend them.
//! Both are translated into regular expressions over paths with `/`.

use std::path::Path;

use regex::Regex;

use crate::error::ProjectError;
use crate::model::TestRun;
use crate::paths::slashed;

/// The files that match an include, or any if there is none, and no exclude.
#[derive(Clone, Debug)]
pub struct FileFilter {
    includes: Vec<Regex>,
    excludes: Vec<Regex>,
}

impl FileFilter {
    pub fn new(includes: &[impl AsRef<str>], excludes: &[impl AsRef<str>]) -> Self {
        fn compile(patterns: &[impl AsRef<str>]) -> Vec<Regex> {
            let expression =
                |pattern: &str| as_regex(pattern).map_or_else(|| ant(pattern), str::to_owned);
            patterns
                .iter()
                .filter_map(|pattern| whole(&expression(pattern.as_ref())).ok())
                .collect()
        }
        Self { includes: compile(includes), excludes: compile(excludes) }
    }

    pub fn accepts(&self, relative: &Path) -> bool {
        self.accepts_text(&slashed(relative))
    }

    fn accepts_text(&self, path: &str) -> bool {
        let any = |patterns: &[Regex]| patterns.iter().any(|pattern| pattern.is_match(path));
        (self.includes.is_empty() || any(&self.includes)) && !any(&self.excludes)
    }
}

/// Decides which classes the build tool would run as tests.
#[derive(Clone, Debug)]
pub struct ClassFilter(Vec<FileFilter>);

impl ClassFilter {
    /// Takes a name such as `pkg.Outer$Inner`.
    pub fn includes(&self, binary_name: &str) -> bool {
        let path = format!("{}.class", binary_name.replace('.', "/"));
        self.0.iter().any(|filter| filter.accepts_text(&path))
    }
}

impl TestRun {
    /// The includes and excludes, compiled once for many questions.
    pub fn class_filter(&self) -> Result<ClassFilter, ProjectError> {
        let further = self.integration.iter().map(|it| of_classes(&it.includes, &it.excludes));
        let filters = [of_classes(&self.includes, &self.excludes)].into_iter().chain(further);
        filters.collect::<Result<_, _>>().map(ClassFilter)
    }

    /// Whether one class is run. [`Self::class_filter`] is faster for many.
    pub fn includes_class(&self, binary_name: &str) -> bool {
        self.class_filter().is_ok_and(|filter| filter.includes(binary_name))
    }
}

fn of_classes(includes: &[String], excludes: &[String]) -> Result<FileFilter, ProjectError> {
    let mut filter = FileFilter { includes: Vec::new(), excludes: Vec::new() };
    for (list, is_exclude) in [(includes, false), (excludes, true)] {
        for pattern in list.iter().flat_map(|patterns| split_patterns(patterns)) {
            let excluded = is_exclude || pattern.starts_with('!');
            let (expression, has_methods) = class_expression(pattern.trim_start_matches('!'));
            let regex = whole(&expression).map_err(|error| ProjectError::BadTestPattern {
                pattern: pattern.to_owned(),
                reason: error.to_string().lines().last().unwrap_or_default().to_owned(),
            })?;
            match (excluded, has_methods) {
                // Excluding some of its methods leaves the class in.
                (true, true) => {}
                (true, false) => filter.excludes.push(regex),
                (false, _) => filter.includes.push(regex),
            }
        }
    }
    Ok(filter)
}

/// Splits at the commas that are outside `%regex[...]`.
fn split_patterns(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|pattern| !pattern.is_empty())
}

/// An expression over the paths of class files, and whether the pattern also names methods.
fn class_expression(pattern: &str) -> (String, bool) {
    let regex = as_regex(pattern);
    let text = regex.unwrap_or(pattern);
    let (class, has_methods) =
        text.split_once('#').map_or((text, false), |(class, _)| (class, true));
    if class.is_empty() {
        return (".*".to_owned(), has_methods);
    }
    if regex.is_some() {
        return (class.to_owned(), has_methods);
    }
    let name =
        [".java", ".class", ".*"].iter().find_map(|end| class.strip_suffix(end)).unwrap_or(class);
    (ant(&format!("**/{}", name.replace('.', "/"))) + r"\.class", has_methods)
}

fn as_regex(pattern: &str) -> Option<&str> {
    pattern.strip_prefix("%regex[")?.strip_suffix(']')
}

fn whole(expression: &str) -> Result<Regex, regex::Error> {
    Regex::new(&format!("^(?:{expression})$"))
}

pub(crate) fn ant(pattern: &str) -> String {
    let mut pattern = pattern.trim().replace('\\', "/");
    if pattern.ends_with('/') {
        pattern.push_str("**");
    }
    let names: Vec<&str> = pattern.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    let translate = |(index, name): (usize, &&str)| match (*name, index + 1 == names.len()) {
        ("**", true) => ".*".to_owned(),
        ("**", false) => "(?:.*/)?".to_owned(),
        (_, is_last) => {
            let name = regex::escape(name).replace(r"\*", "[^/]*").replace(r"\?", "[^/]");
            if is_last { name } else { name + "/" }
        }
    };
    names.iter().enumerate().map(translate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(includes: &str, excludes: &str, class: &str) -> bool {
        TestRun {
            includes: vec![includes.into()],
            excludes: vec![excludes.into()],
            ..TestRun::default()
        }
        .includes_class(class)
    }

    #[test]
    fn a_class_pattern_may_be_a_path_a_name_or_an_expression() {
        for pattern in [
            "**/*Test.java",
            "*Test",
            "a.b.FooTest",
            "b/Foo*.class",
            "FooTest.*",
            "a/**",
            "X, Foo?est#m",
            "%regex[a/.{1,2}Foo.*]",
        ] {
            assert!(runs(pattern, "", "a.b.FooTest"), "{pattern}");
            assert!(!runs(pattern, "", "c.Helper"), "{pattern}");
        }
    }

    #[test]
    fn excludes_win_unless_they_name_only_some_methods() {
        assert!(!runs("*Test", "**/*$*", "a.Foo$InnerTest"));
        assert!(!runs("*Test, !Slow*", "", "a.SlowTest"));
        assert!(runs("*Test", "SlowTest#one", "a.SlowTest"));
    }

    #[test]
    fn an_expression_that_cannot_be_compiled_is_named() {
        let run = TestRun { includes: vec!["%regex[(]".into()], ..TestRun::default() };
        assert!(run.class_filter().unwrap_err().to_string().contains("`%regex[(]`"));
    }

    #[test]
    fn file_patterns_start_at_the_folder() {
        let filter = FileFilter::new(&["LICENSE", "data/"], &["**/*.tmp"]);
        let accepted = ["LICENSE", "sub/LICENSE", "data/a/b", "data/b.tmp"]
            .map(|path| filter.accepts(Path::new(path)));
        assert_eq!(accepted, [true, false, true, false]);
    }
}
