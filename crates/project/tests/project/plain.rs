//! Projects that are described by source folders and a classpath.
//! Only the search for a launcher may start Maven.

use std::fs;

use mendel_project::{Plain, ProjectError, Settings};

use crate::fixture::{Fixture, MAIN, TEST, files, new_side, old_side};

fn settings(plain: Plain) -> Settings {
    Settings { plain: Some(plain), ..Settings::default() }
}

#[test]
fn named_folders_may_nest_and_hold_resources() {
    let fixture = Fixture::new(&[
        ("code/a/A.java", ""),
        ("code/a/messages.properties", ""),
        ("code/checks/java/a/Check.java", ""),
        ("code/checks/resources/golden.txt", ""),
    ]);
    let plain = Plain {
        main_src: vec!["code".into()],
        test_src: vec!["code/checks/java".into()],
        ..Plain::default()
    };
    let build = new_side(
        &fixture.open(Settings { jvm_args: vec!["-Xmx1g".into()], ..settings(plain) }).unwrap(),
    );
    let module = &build.modules[0];
    assert_eq!(module.main[0].sources, [build.root.join("code/a/A.java")]);
    assert_eq!(
        module.test.as_ref().unwrap().sources,
        [build.root.join("code/checks/java/a/Check.java")]
    );
    assert_eq!(files(&module.main_output), ["a/messages.properties"]);
    assert_eq!(files(&module.test_output), ["golden.txt"]);
    assert!(
        module.test_run.includes_class("a.Check")
            && !module.test_run.includes_class("a.Check$Inner")
    );
    assert_eq!(module.test_run.jvm_args.last().unwrap(), "-Xmx1g");
}

#[test]
fn a_wildcard_stands_for_the_jars_that_each_revision_has() {
    let fixture = Fixture::committed(&[(MAIN, ""), ("lib/dep-1.jar", ""), ("lib/notes.txt", "")]);
    fs::rename(fixture.path("lib/dep-1.jar"), fixture.path("lib/dep-2.jar")).unwrap();
    let project = fixture
        .open(settings(Plain { classpath: vec!["lib/*".into()], ..Plain::default() }))
        .unwrap();
    for (build, jar) in
        [(new_side(&project), "lib/dep-2.jar"), (old_side(&project), "lib/dep-1.jar")]
    {
        assert_eq!(build.modules[0].main[0].classpath[1..], [build.root.join(jar)]);
    }
}

#[test]
fn a_named_source_folder_counts_on_both_sides_though_git_ignores_it() {
    let fixture = Fixture::committed(&[(".gitignore", "gen/"), (MAIN, "1"), ("gen/G.java", "")]);
    fixture.write(MAIN, "2");
    let plain = Plain { main_src: vec!["src/main/java".into(), "gen".into()], ..Plain::default() };
    let project = fixture.open(settings(plain)).unwrap();
    for build in [new_side(&project), old_side(&project)] {
        assert_eq!(build.modules[0].main[0].sources.len(), 2);
    }
}

#[test]
fn mistakes_in_the_settings_are_usage_errors_that_name_the_input() {
    let fixture = Fixture::new(&[(MAIN, ""), ("../elsewhere/A.java", "")]);
    for (settings, expected) in [
        (settings(Plain { classpath: vec!["no.jar".into()], ..Plain::default() }), "no.jar"),
        (settings(Plain { test_src: vec!["tests".into()], ..Plain::default() }), "--test-src"),
        (settings(Plain { main_src: vec!["../elsewhere".into()], ..Plain::default() }), "outside"),
        (Settings { dir: "nowhere".into(), ..Settings::default() }, "nowhere"),
        (Settings::default(), "no pom.xml"),
    ] {
        let error: ProjectError = fixture.open(settings).unwrap_err();
        assert!(error.is_usage() && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn the_jupiter_api_is_completed_with_an_engine_and_a_launcher() {
    let classpath = mendel_testkit::classpath(&["org.junit.jupiter:junit-jupiter-api:5.11.3"]);
    let fixture = Fixture::new(&[(TEST, "")]);
    let build = new_side(&fixture.open(settings(Plain { classpath, ..Plain::default() })).unwrap());
    for name in ["junit-jupiter-engine-5.11.3.jar", "junit-platform-launcher-1.11.3.jar"] {
        assert!(
            build.modules[0]
                .test_run
                .classpath
                .iter()
                .any(|jar| jar.ends_with(name) && jar.is_file()),
            "{name}"
        );
    }
}
