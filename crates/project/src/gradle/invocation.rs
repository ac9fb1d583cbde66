//! Starts the user's Gradle with Mendel's init script, which reports from the inside.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use serde_json::{Value, json};

use crate::error::{ProjectError, Result};
use crate::platform;
use crate::process;
use crate::revision::git;
use crate::side::job::Job;

pub const INIT_SCRIPT: &str = include_str!("../../extension/describe.gradle");

/// Checkers and formatters, and whatever compiles tests: they may be broken, and that is Mendel's work.
pub const SKIPPED_TASKS: &str = "(?i)(spotless|checkstyle|pmd|spotbugs|ktlint|detekt|animalsniffer\
    |forbiddenApis|javadoc|license|verifyGoogleJavaFormat|googleJavaFormat).*|(compile|kapt).*Test.*";

/// Properties serve for every version of Gradle, where a flag would be unknown to some.
const ARGUMENTS: [&str; 9] = [
    "--no-daemon",
    "--no-scan",
    "--no-configure-on-demand",
    "--quiet",
    "--console=plain",
    "--warning-mode=none",
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.unsafe.configuration-cache=false",
    "-Dorg.gradle.unsafe.isolated-projects=false",
];
const CAUSE: &str = "* What went wrong:";
const MOST_ERROR_LINES: usize = 12;

/// What Gradle printed when it failed.
type Log = String;

/// Runs the build in the job's copy up to its tests, and returns a `Description` as JSON.
pub fn describe(job: &Job) -> Result<Vec<u8>> {
    let answer = match ask(job, false)? {
        // The task may need the main classes, as a generator that is part of the project does.
        Err(log) if blames_a_task(&log) => ask(job, true)?,
        answer => answer,
    };
    answer.map_err(|log| job.failure("Gradle", "gradle testClasses", &error_lines(&log)))
}

/// Returns the failure, if the build has one.
pub fn run_tests(job: &Job) -> Result<Option<ProjectError>> {
    let log = run(job, &|gradle| {
        gradle.args(["--continue", "--no-build-cache", "test"]);
    })?;
    Ok(log.map(|log| job.failure("Gradle", "gradle test", &error_lines(&log))))
}

fn ask(job: &Job, compiles: bool) -> Result<Result<Vec<u8>, Log>> {
    let scratch = job.cache.scratch()?;
    let (script, exchange) = (scratch.path().join("mendel.gradle"), scratch.path().join("answers"));
    fs::write(&script, INIT_SCRIPT)?;
    fs::create_dir(&exchange)?;
    let failure = run(job, &|gradle| {
        gradle.arg("--init-script").arg(&script).arg("mendelDescribe");
        gradle.env("MENDEL_EXCHANGE", &exchange).env("MENDEL_SKIPPED_TASKS", SKIPPED_TASKS);
        gradle.env("MENDEL_COMPILES_MAIN", compiles.to_string());
        // The build runs once and briefly, in a JVM that Gradle starts with the project's own options.
        let own = env::var("JAVA_TOOL_OPTIONS").unwrap_or_default();
        gradle.env("JAVA_TOOL_OPTIONS", format!("-XX:TieredStopAtLevel=1 {own}"));
    })?;
    if let Some(log) = failure {
        return Ok(Err(log));
    }
    let projects = projects_in(&exchange)?;
    Ok(Ok(json!({"compiled": compiles, "projects": projects}).to_string().into_bytes()))
}

/// With the wrapper if that gets as far as starting Gradle, or else with the installed one.
fn run(job: &Job, instruct: &dyn Fn(&mut Command)) -> Result<Option<Log>> {
    let with = |mut gradle: Command| {
        git::forget_hook_variables(&mut gradle);
        gradle.args(ARGUMENTS).args(job.build_args);
        instruct(gradle.env("JAVA_HOME", &job.jdk.home).current_dir(job.root));
        let output = process::run(&mut gradle, &[], job.cancel)?;
        Ok((!output.status.success()).then(|| process::printed(&output)))
    };
    if job.root.join("gradle/wrapper/gradle-wrapper.properties").is_file() {
        match with(platform::script(&job.root.join("gradlew"))) {
            Err(ProjectError::CannotRun { .. }) => {}
            Ok(Some(log)) if !log.contains(CAUSE) => {}
            ending => return ending,
        }
        tracing::warn!("the project's gradlew does not work; trying the Gradle on the PATH");
    }
    with(Command::new(which::which("gradle").or(Err(ProjectError::NoGradle))?))
}

fn projects_in(exchange: &Path) -> io::Result<Vec<Value>> {
    let mut projects: Vec<Value> = Vec::new();
    for file in fs::read_dir(exchange)? {
        projects.push(serde_json::from_slice(&fs::read(file?.path())?)?);
    }
    projects.sort_by(|a, b| a["path"].as_str().cmp(&b["path"].as_str()));
    Ok(projects)
}

fn blames_a_task(log: &str) -> bool {
    log.contains("Execution failed for task") && !log.contains("Could not resolve")
}

/// Gradle's own account of a failure, without its advice on debugging Gradle.
fn error_lines(log: &str) -> String {
    let start = log.find("* Where:").or_else(|| log.find(CAUSE)).unwrap_or(0);
    let lines = log[start..].lines().take_while(|line| !line.starts_with("* Try:"));
    let lines = lines.filter(|line| !line.trim().is_empty() && !line.starts_with("* "));
    Vec::from_iter(lines.take(MOST_ERROR_LINES).map(|line| format!("  {line}"))).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_keeps_its_place_and_cause_but_not_the_advice() {
        let log = "\nFAILURE: Build failed.\n\n* Where:\nBuild file 'build.gradle' line: 2\n\n\
            * What went wrong:\nA problem occurred.\n> No such property\n\n* Try:\n> Run with --scan";
        assert_eq!(
            error_lines(log),
            "  Build file 'build.gradle' line: 2\n  A problem occurred.\n  > No such property"
        );
    }
}
