//! Turns Surefire's configuration into a description of how a module's tests run.
//! Of several executions, the first that is not skipped counts.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::description::{Code, Dependency, Description, MavenModule};
use super::execution::Execution;
use super::plugins::{FAILSAFE, SUREFIRE};
use super::xml::Element;
use crate::arguments;
use crate::model::{IntegrationTests, TestRun};
use crate::paths::distinct;
use crate::patterns::FileFilter;

const DEFAULT_INCLUDES: [&str; 4] =
    ["**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java"];
const INTEGRATION_INCLUDES: [&str; 3] = ["**/IT*.java", "**/*IT.java", "**/*ITCase.java"];
const DEFAULT_EXCLUDE: &str = "**/*$*";

pub fn test_run(description: &Description, module: &MavenModule) -> TestRun {
    let runs = Execution::all(description, module, SUREFIRE, "test", "test");
    let Some(run) = runs.iter().find(|run| !is_skipped(run)).or(runs.first()) else {
        return TestRun { skipped: true, working_dir: module.dir.clone(), ..TestRun::default() };
    };
    let (includes, excludes) = class_patterns(run, "surefire", &DEFAULT_INCLUDES);
    let properties =
        run.element("properties").map(|list| pairs(run, &list.children)).unwrap_or_default();
    let forks_per_class =
        run.text("forkMode", "forkMode").is_some_and(|mode| mode == "always" || mode == "pertest");
    TestRun {
        skipped: is_skipped(run),
        is_left_out: false,
        integration: Some(integration_tests(description, module)),
        working_dir: module.path(run.text("workingDirectory", "").unwrap_or_default()),
        classpath: classpath(run),
        jvm_args: jvm_arguments(run),
        environment: pairs(run, run.items("environmentVariables")),
        includes,
        excludes,
        groups: tags(run, "groups", properties.get("includeTags")),
        excluded_groups: tags(run, "excludedGroups", properties.get("excludeTags")),
        platform_parameters: properties
            .get("configurationParameters")
            .map(|text| parse_properties(text))
            .unwrap_or_default(),
        reuse_jvm: run.flag("reuseForks", "reuseForks").unwrap_or(true) && !forks_per_class,
    }
}

/// Failsafe is configured as Surefire is. Without an execution of it, its usual names count.
fn integration_tests(description: &Description, module: &MavenModule) -> IntegrationTests {
    let runs =
        Execution::all(description, module, FAILSAFE, "integration-test", "integration-test");
    let Some(run) = runs.first() else {
        let includes = INTEGRATION_INCLUDES.map(String::from).into();
        return IntegrationTests {
            includes,
            excludes: vec![DEFAULT_EXCLUDE.into()],
            properties: Vec::new(),
        };
    };
    let (includes, excludes) = class_patterns(run, "failsafe", &INTEGRATION_INCLUDES);
    let properties = pairs(run, run.items("systemPropertyVariables")).into_iter();
    let properties = properties.map(|(name, value)| format!("-D{name}={value}")).collect();
    IntegrationTests { includes, excludes, properties }
}

fn is_skipped(run: &Execution) -> bool {
    let switches = [
        ("skip", "maven.test.skip"),
        ("skipTests", "skipTests"),
        ("skipExec", "maven.test.skip.exec"),
    ];
    switches.iter().any(|(name, property)| run.flag(name, property) == Some(true))
}

fn class_patterns(run: &Execution, plugin: &str, includes: &[&str]) -> (Vec<String>, Vec<String>) {
    if let Some(chosen) = run.text("test", "test") {
        return (vec![chosen], Vec::new());
    }
    let patterns = |name: &str, defaults: &[&str]| {
        let mut patterns = run.list(name, &format!("{plugin}.{name}"));
        let listing = read_named_file(run, &format!("{name}File"));
        let lines = listing
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        patterns.extend(lines.map(str::to_owned));
        // An empty `<exclude/>` is the usual way to switch the default off.
        if patterns.is_empty() && (run.items(name).is_empty() || name == "includes") {
            patterns.extend(defaults.iter().map(|&pattern| pattern.to_owned()));
        }
        patterns
    };
    (patterns("includes", includes), patterns("excludes", &[DEFAULT_EXCLUDE]))
}

fn tags(run: &Execution, name: &str, provider_setting: Option<&String>) -> Vec<String> {
    let more = provider_setting
        .into_iter()
        .flat_map(|list| list.split(','))
        .map(|tag| tag.trim().to_owned());
    run.list(name, name).into_iter().chain(more).collect()
}

fn classpath(run: &Execution) -> Vec<PathBuf> {
    let (description, module) = (run.description, run.module);
    let excludes = run.list("classpathDependencyExcludes", "maven.test.dependency.excludes");
    let excluded_scopes: &[&str] = match run.text("classpathDependencyScopeExclude", "").as_deref()
    {
        Some("compile") => &["compile", "provided", "system"],
        Some("runtime") => &["compile", "runtime"],
        Some("compile+runtime") => &["compile", "provided", "system", "runtime"],
        Some("runtime+system") => &["compile", "runtime", "system"],
        Some("test") => &["compile", "provided", "system", "runtime", "test"],
        _ => &[],
    };
    let kept = module.dependencies.iter().filter(|jar| {
        !excluded_scopes.contains(&jar.scope.as_str())
            && !excludes.iter().any(|pattern| matches(jar, pattern))
    });
    let elements = run.list("additionalClasspathElements", "maven.test.additionalClasspath");

    // Engines may be given as dependencies of the plugin. The project's own versions win.
    let of_plugin = module.tool_jars.get("plugin/surefire").map_or(&[][..], Vec::as_slice);
    let has_engine = of_plugin.iter().any(|jar| jar.artifact == "junit-platform-engine");
    let is_new = |jar: &&Dependency| {
        !module
            .dependencies
            .iter()
            .any(|own| own.group == jar.group && own.artifact == jar.artifact)
    };
    let engines = of_plugin.iter().filter(|_| has_engine).filter(is_new);

    distinct(
        [module.output(Code::Test), module.output(Code::Main)]
            .into_iter()
            .chain(description.classpath(kept))
            .chain(
                elements
                    .iter()
                    .flat_map(|list| list.split(','))
                    .map(|element| module.path(element.trim())),
            )
            .chain(
                description
                    .classpath(run.jars("additionalClasspathDependencies").unwrap_or_default()),
            )
            .chain(description.classpath(engines)),
    )
}

/// Matches `group:artifact:type:classifier:version`, or a start of it, with `*` in any part.
fn matches(jar: &Dependency, pattern: &str) -> bool {
    let parts: Vec<&str> = pattern.split(':').collect();
    let last = if parts.len() == 4 { &jar.version } else { &jar.classifier };
    let actual = [jar.group.as_str(), &jar.artifact, "jar", last, &jar.version];
    parts.iter().zip(actual).all(|(part, actual)| {
        part.is_empty()
            || *part == actual
            || part.contains('*') && FileFilter::new(&[part], &[""; 0]).accepts(actual.as_ref())
    })
}

fn jvm_arguments(run: &Execution) -> Vec<String> {
    let mut properties = pairs(run, run.items("systemProperties"));
    properties.extend(parse_properties(&read_named_file(run, "systemPropertiesFile")));
    properties.extend(pairs(run, run.items("systemPropertyVariables")));
    // Properties that configure Maven itself include those that Mendel has given it.
    let is_mavens = |name: &str| name.starts_with("maven.") || name.starts_with("session.");
    let from_user = run.description.user_properties.iter().filter(|(name, _)| !is_mavens(name));
    properties.extend(from_user.map(|(name, value)| (name.clone(), value.clone())));
    properties.insert("basedir".to_owned(), run.module.dir.display().to_string());
    properties
        .insert("localRepository".to_owned(), run.description.repository.display().to_string());

    let assertions =
        run.flag("enableAssertions", "enableAssertions").unwrap_or(true).then(|| "-ea".to_owned());
    let line =
        arguments::for_jvm(arguments::split(&run.text("argLine", "argLine").unwrap_or_default()));
    let definitions = properties.iter().map(|(name, value)| format!("-D{name}={value}"));
    assertions.into_iter().chain(line).chain(definitions).collect()
}

fn read_named_file(run: &Execution, parameter: &str) -> String {
    let file =
        run.text(parameter, &format!("surefire.{parameter}")).map(|file| run.module.path(file));
    String::from_utf8_lossy(&file.and_then(|file| fs::read(file).ok()).unwrap_or_default())
        .into_owned()
}

/// A map written as `<key>value</key>`, or as `<property>` elements with a name and a value.
fn pairs(run: &Execution, items: &[Element]) -> BTreeMap<String, String> {
    let pair = |item: &Element| {
        let (name, written) = match item.value("name") {
            Some(name) => (name, item.value("value").unwrap_or_default()),
            None => (item.name.as_str(), item.text.as_str()),
        };
        let value = run.expand(written);
        // Maven passes nothing on for a value that is one undefined property.
        (written.is_empty() || !value.is_empty()).then(|| (name.to_owned(), value))
    };
    items.iter().filter_map(pair).collect()
}

/// The common part of Java's format for properties: comments, three separators and long lines.
fn parse_properties(text: &str) -> BTreeMap<String, String> {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', '!']))
        .collect();
    let pair = |line: &str| {
        let (name, rest) = line.split_at(line.find(['=', ':', ' ', '\t']).unwrap_or(line.len()));
        let rest = rest.trim_start();
        (name.to_owned(), rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start().to_owned())
    };
    lines.join("\n").replace("\\\n", "").lines().map(pair).collect()
}

#[cfg(test)]
mod tests;
