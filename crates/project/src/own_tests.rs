//! What the build tool itself makes of the tests, read from the XML reports that Maven and Gradle both write.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReportedTest {
    /// A binary name.
    pub class: String,
    /// `None` if it was skipped.
    pub passed: Option<bool>,
}

/// In the reports under `root` that `is_new` accepts, given their paths from it.
pub fn reported(root: &Path, is_new: impl Fn(&Path) -> bool) -> Vec<ReportedTest> {
    let is_report = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_in = |folder: &str| path.iter().any(|part| part == folder);
        name.starts_with("TEST-")
            && name.ends_with(".xml")
            && (is_in("surefire-reports") || is_in("test-results"))
            && is_new(path)
    };
    let files = WalkDir::new(root).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let reports = files.filter(|file| file.strip_prefix(root).is_ok_and(is_report));
    let texts = reports.filter_map(|file| fs::read(file).ok());
    texts.flat_map(|bytes| tests_in(&String::from_utf8_lossy(&bytes))).collect()
}

fn tests_in(report: &str) -> Vec<ReportedTest> {
    let Ok(document) = roxmltree::Document::parse(report) else { return Vec::new() };
    let test = |case: roxmltree::Node| {
        let has = |name: &str| case.children().any(|child| child.has_tag_name(name));
        let passed = (!has("skipped")).then(|| !has("failure") && !has("error"));
        Some(ReportedTest { class: case.attribute("classname")?.to_owned(), passed })
    };
    document.descendants().filter(|node| node.has_tag_name("testcase")).filter_map(test).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_that_passed_on_a_second_try_has_passed() {
        let report = "<testsuite><testcase classname='A'><flakyFailure/></testcase>\
            <testcase classname='A'><error/></testcase><testcase classname='A'><skipped/></testcase>\
            </testsuite>";
        let verdicts = Vec::from_iter(tests_in(report).into_iter().map(|test| test.passed));
        assert_eq!(verdicts, [Some(true), Some(false), None]);
    }
}
