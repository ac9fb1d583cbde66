//! Reads how Gradle's `test` task would run a project's tests.

use std::path::PathBuf;

use super::description::TestTask;
use crate::arguments;
use crate::model::TestRun;

pub fn test_run(task: &TestTask, classpath: Vec<PathBuf>) -> TestRun {
    let files = |patterns: &[String]| Vec::from_iter(patterns.iter().map(|it| of_files(it)));
    let includes = match (&task.included_names[..], &task.includes[..]) {
        ([], []) => vec!["**/*".to_owned()],
        ([], patterns) => files(patterns),
        (names, _) => names.iter().flat_map(|it| [it, without_method(it)]).map(of_names).collect(),
    };
    let mut excludes = files(&task.excludes);
    excludes.extend(task.excluded_names.iter().map(|it| of_names(it)));
    TestRun {
        skipped: !task.enabled,
        working_dir: task.working_dir.clone(),
        classpath,
        jvm_args: arguments::for_jvm(task.jvm_args.clone()),
        environment: task.environment.clone(),
        includes,
        excludes,
        groups: task.groups.clone(),
        excluded_groups: task.excluded_groups.clone(),
        reuse_jvm: task.forks_every != 1,
        ..TestRun::default()
    }
}

/// Surefire's patterns match at any depth, and Gradle's from the top.
fn of_files(pattern: &str) -> String {
    format!("%regex[{}]", crate::patterns::ant(pattern))
}

/// One that starts with a capital is matched against simple names.
fn of_names(pattern: &str) -> String {
    let package = if pattern.starts_with(char::is_uppercase) { "(?:.*/)?" } else { "" };
    let name = regex::escape(&pattern.replace('.', "/")).replace(r"\*", ".*");
    format!(r"%regex[{package}{name}\.class]")
}

/// A pattern that picks some methods of a class picks the class.
fn without_method(pattern: &str) -> &str {
    let is_class = |part: &str| part.starts_with(char::is_uppercase);
    match pattern.rsplit_once('.') {
        Some((class, _)) if class.rsplit('.').next().is_some_and(is_class) => class,
        _ => pattern,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(task: TestTask) -> Vec<&'static str> {
        let run = test_run(&task, Vec::new());
        let classes = ["a.Spec", "a.SlowTest", "a.b.QuickTest", "b.QuickTest"];
        classes.into_iter().filter(|class| run.includes_class(class)).collect()
    }

    #[test]
    fn patterns_of_files_and_of_names_choose_as_in_gradle() {
        let list = |pattern: &str| vec![pattern.to_owned()];
        assert_eq!(chosen(TestTask::default()).len(), 4);
        assert_eq!(
            chosen(TestTask { includes: list("b/*"), ..TestTask::default() }),
            ["b.QuickTest"]
        );
        assert_eq!(
            chosen(TestTask { excludes: list("**/*Test.*"), ..TestTask::default() }),
            ["a.Spec"]
        );
        let task = TestTask {
            included_names: list("a.*"),
            excluded_names: vec!["Slow*".into(), "Spec.oneMethod".into()],
            ..TestTask::default()
        };
        assert_eq!(chosen(task), ["a.Spec", "a.b.QuickTest"]);
        let task = TestTask { included_names: list("Spec.oneMethod"), ..TestTask::default() };
        assert_eq!(chosen(task), ["a.Spec"]);
    }
}
