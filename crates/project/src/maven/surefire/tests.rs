//! Small configurations of Surefire, and the test runs that they stand for.
//! The module is in `/p`, and depends on the jars that a test gives it.

use std::path::Path;

use super::super::execution::described;
use super::*;

fn description(configuration: &str, properties: &[(&str, &str)]) -> Description {
    let execution = format!(
        "<execution><goals><goal>test</goal></goals><configuration>{configuration}</configuration></execution>"
    );
    described(Path::new("/p"), SUREFIRE, &execution, properties)
}

fn run(configuration: &str, properties: &[(&str, &str)]) -> TestRun {
    let description = description(configuration, properties);
    test_run(&description, &description.modules[0])
}

fn jar(artifact: &str, version: &str) -> Dependency {
    let file = Some(format!("/{artifact}-{version}.jar").into());
    Dependency { group: "org.x".into(), artifact: artifact.into(), file, ..Dependency::default() }
}

#[test]
fn the_defaults_are_surefires() {
    let mut run = run("", &[]);
    assert!(run.includes_class("a.AIT"));
    run.integration = None;
    assert_eq!(run.jvm_args, ["-ea", "-Dbasedir=/p", "-DlocalRepository=/repository"]);
    assert_eq!(run.working_dir, Path::new("/p"));
    assert!(run.reuse_jvm && !run.skipped);
    let classes = ["a.TestA", "a.ATests", "a.ATestCase", "a.AIT", "a.A$BTest"];
    assert_eq!(classes.map(|class| run.includes_class(class)), [true, true, true, false, false]);
}

#[test]
fn late_and_unset_properties_in_the_argument_line_are_resolved() {
    let run = run(
        "<argLine>@{argLine} ${coverage} -Dfork=${surefire.forkNumber}</argLine><enableAssertions>false</enableAssertions>",
        &[
            ("argLine", "-Xmx1g ${more}"),
            ("more", "-javaagent:/jacocoagent.jar -javaagent:/mock.jar"),
        ],
    );
    assert_eq!(run.jvm_args[..3], ["-Xmx1g", "-javaagent:/mock.jar", "-Dfork=1"]);
}

#[test]
fn settings_may_come_from_properties() {
    let run = run(
        "",
        &[
            ("skipTests", "true"),
            ("reuseForks", "false"),
            ("groups", "a | b, c"),
            ("surefire.excludes", "A*,B*"),
        ],
    );
    assert!(run.skipped && !run.reuse_jvm);
    assert_eq!(run.groups, ["a | b", "c"]);
    assert_eq!(run.excludes, ["A*", "B*"]);
}

#[test]
fn maps_reach_the_jvm_the_environment_and_the_platform() {
    let run = run(
        "<systemPropertyVariables><a.b>x y</a.b><unset>${unset}</unset></systemPropertyVariables>\
         <environmentVariables><TZ>UTC</TZ></environmentVariables><workingDirectory>target/run</workingDirectory>\
         <properties><configurationParameters>\n  # note\n  one = 1\n  two: a,\\\n  b\n</configurationParameters></properties>",
        &[],
    );
    assert_eq!(run.jvm_args, ["-ea", "-Da.b=x y", "-Dbasedir=/p", "-DlocalRepository=/repository"]);
    assert_eq!(run.environment["TZ"], "UTC");
    assert_eq!(run.working_dir, Path::new("/p/target/run"));
    assert_eq!(
        run.platform_parameters,
        [("one".into(), "1".into()), ("two".into(), "a,b".into())].into()
    );
}

#[test]
fn an_empty_exclude_lets_nested_classes_in() {
    assert!(run("<excludes><exclude/></excludes>", &[]).includes_class("a.A$BTest"));
}

#[test]
fn the_classpath_loses_excluded_jars_and_gains_elements_and_the_plugins_engines() {
    let mut description = description(
        "<classpathDependencyExcludes><e>org.*:logger</e></classpathDependencyExcludes>\
         <additionalClasspathElements><e>extra</e></additionalClasspathElements>",
        &[],
    );
    let module = &mut description.modules[0];
    module.dependencies = vec![jar("api", "2"), jar("logger", "1")];
    module
        .tool_jars
        .insert("plugin/surefire".into(), vec![jar("api", "1"), jar("junit-platform-engine", "1")]);
    let expected = [
        "/p/target/test-classes",
        "/p/target/classes",
        "/api-2.jar",
        "/p/extra",
        "/junit-platform-engine-1.jar",
    ];
    assert_eq!(
        test_run(&description, &description.modules[0]).classpath,
        expected.map(PathBuf::from)
    );
}
