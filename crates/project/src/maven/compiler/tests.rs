//! Small effective poms, and the runs of javac that they stand for.
//! Each project has the same few source files.

use std::fs;
use std::path::Path;

use super::super::description::Dependency;
use super::super::execution::described;
use super::*;
use crate::paths::slashed;

const SOURCES: [&str; 6] = [
    "src/main/java/module-info.java",
    "src/main/java/a/package-info.java",
    "src/main/java/a/A.java",
    "src/main/java11/a/A.java",
    "src/test/java/a/ATest.java",
    "src/test/java/a/NewTest.java",
];

fn execution(goal: &str, configuration: &str) -> String {
    format!(
        "<execution><goals><goal>{goal}</goal></goals><configuration>{configuration}</configuration></execution>"
    )
}

/// One line a run: its files, options and output folder.
fn runs_of(dir: &Path, description: &Description, major: u32) -> Vec<String> {
    for source in SOURCES.map(|source| dir.join(source)) {
        fs::create_dir_all(source.parent().unwrap()).unwrap();
        fs::write(source, "").unwrap();
    }
    let jdk = Jdk { home: "/jdk".into(), major, version: major.to_string() };
    let compiler = Compiler { description, module: &description.modules[0], jdk: &jdk };
    let line = |run: Compilation| {
        let names: Vec<_> =
            run.sources.iter().map(|file| file.file_stem().unwrap().to_str().unwrap()).collect();
        format!(
            "{} {} > {}",
            names.join(","),
            run.options.join(" "),
            slashed(run.output.strip_prefix(dir).unwrap())
        )
    };
    compiler.main().unwrap().into_iter().chain(compiler.test().unwrap()).map(line).collect()
}

fn runs(executions: &[String], properties: &[(&str, &str)]) -> Vec<String> {
    let dir = tempfile::tempdir().unwrap();
    runs_of(dir.path(), &described(dir.path(), COMPILER, &executions.concat(), properties), 17)
}

#[test]
fn properties_stand_in_for_parameters_and_tests_may_have_their_own_level() {
    let properties = [
        ("maven.compiler.release", "8"),
        ("maven.compiler.testRelease", "17"),
        ("maven.compiler.parameters", "true"),
    ];
    assert_eq!(
        runs(&[execution("compile", ""), execution("testCompile", "")], &properties),
        [
            "A,package-info -g --release 8 -parameters > target/classes",
            "ATest,NewTest -g --release 17 -parameters > target/test-classes"
        ]
    );
}

#[test]
fn a_multi_release_build_keeps_its_overlay_apart_and_its_base_in_one_run() {
    let executions = [
        "<execution><phase>none</phase><goals><goal>compile</goal></goals></execution>".to_owned(),
        execution("compile", "<includes><include>**/package-info.java</include></includes>"),
        execution(
            "compile",
            "<release>8</release><excludes><exclude>**/package-info.java</exclude></excludes>",
        ),
        execution(
            "compile",
            "<release>11</release><multiReleaseOutput>true</multiReleaseOutput>\
             <compileSourceRoots><root>src/main/java11</root></compileSourceRoots>",
        ),
    ];
    assert_eq!(
        runs(&executions, &[]),
        [
            "A,package-info -g --release 8 > target/classes",
            "A -g --release 11 > target/classes/META-INF/versions/11"
        ]
    );
}

#[test]
fn several_runs_over_tests_become_one_at_the_newest_level() {
    let executions = [
        execution(
            "testCompile",
            "<release>17</release><testIncludes><i>**/New*</i></testIncludes>",
        ),
        execution("testCompile", "<release>8</release><testExcludes><e>**/New*</e></testExcludes>"),
    ];
    assert_eq!(runs(&executions, &[]), ["ATest,NewTest -g --release 17 > target/test-classes"]);
}

#[test]
fn free_form_arguments_come_from_three_parameters() {
    let configuration = "<compilerArguments><Akey>1</Akey><Werror/></compilerArguments>\
        <compilerArgument>-Xlint:all --release 11</compilerArgument>\
        <compilerArgs><arg>${unset}</arg><arg>-parameters</arg></compilerArgs>";
    assert_eq!(
        runs(&[execution("compile", configuration)], &[]),
        ["A,package-info -g --release 11 -Akey=1 -parameters > target/classes"]
    );
}

#[test]
fn processors_are_found_on_their_own_path_or_else_on_the_classpath() {
    let dir = tempfile::tempdir().unwrap();
    let mut description = described(dir.path(), COMPILER, &execution("compile", ""), &[]);
    let mut options_with = |path: Option<Vec<Dependency>>| {
        description.modules[0]
            .tool_jars
            .extend(path.map(|jars| ("annotationProcessorPaths/default".into(), jars)));
        runs_of(dir.path(), &description, 25).remove(0)
    };
    assert!(options_with(None).contains("-proc:full"));
    assert!(options_with(Some(Vec::new())).contains("-proc:none"));
    let jar = Dependency { file: Some("/p.jar".into()), ..Dependency::default() };
    assert!(options_with(Some(vec![jar])).contains("-g -processorpath /p.jar >"));
}
