//! Small projects that the real Maven describes.
//! Each has a wrapper that counts how often Maven is needed.

use std::fs;
use std::path::{Path, PathBuf};

use mendel_project::{Cancel, Project, ProjectError, Settings};

use crate::fixture::{Fixture, MAIN, files, new_side, old_side, read};

const PARENT: &str = "<packaging>pom</packaging>
    <modules><module>app</module><module>core</module></modules>
    <properties>
      <maven.compiler.release>8</maven.compiler.release>
      <project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding>
    </properties>
    <build><plugins><plugin>
      <artifactId>maven-enforcer-plugin</artifactId><version>3.6.3</version>
      <executions><execution>
        <goals><goal>enforce</goal></goals><configuration><rules><alwaysFail/></rules></configuration>
      </execution></executions>
    </plugin></plugins></build>";

const APP: &str = "<dependencies>
      <dependency><groupId>sample</groupId><artifactId>core</artifactId><version>1-SNAPSHOT</version></dependency>
      <dependency>
        <groupId>sample</groupId><artifactId>core</artifactId><version>1-SNAPSHOT</version>
        <type>test-jar</type><scope>test</scope>
      </dependency>
      <dependency>
        <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-api</artifactId><version>5.11.3</version>
        <scope>test</scope>
      </dependency>
    </dependencies>
    <build>
      <resources><resource><directory>src/main/resources</directory><filtering>true</filtering></resource></resources>
      <plugins>
        <plugin>
          <groupId>org.codehaus.mojo</groupId><artifactId>build-helper-maven-plugin</artifactId><version>3.6.1</version>
          <executions><execution>
            <goals><goal>add-test-source</goal></goals>
            <configuration><sources><source>src/it/java</source></sources></configuration>
          </execution></executions>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId><version>3.15.0</version>
          <configuration><annotationProcessorPaths><path>
            <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
          </path></annotationProcessorPaths></configuration>
        </plugin>
      </plugins>
    </build>";

const TEMPLATES: &str = "<build><plugins><plugin>
      <groupId>org.codehaus.mojo</groupId><artifactId>templating-maven-plugin</artifactId><version>3.0.0</version>
      <executions><execution><goals><goal>filter-sources</goal></goals></execution></executions>
    </plugin></plugins></build>";

/// Copies a class file, and fails if main code was not compiled.
const NEEDS_CLASSES: &str = "<properties>
      <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
    </properties>
    <build><plugins><plugin>
      <artifactId>maven-antrun-plugin</artifactId><version>3.2.0</version>
      <executions><execution>
        <phase>generate-test-resources</phase><goals><goal>run</goal></goals>
        <configuration><target><copy file='target/classes/a/A.class' tofile='target/test-classes/A.bin'/></target></configuration>
      </execution></executions>
    </plugin></plugins></build>";

fn pom(artifact: &str, content: &str) -> String {
    let coordinates = |artifact| {
        format!(
            "<groupId>sample</groupId><artifactId>{artifact}</artifactId><version>1-SNAPSHOT</version>"
        )
    };
    let parent = if matches!(artifact, "app" | "core") {
        format!("<parent>{}</parent>", coordinates("top"))
    } else {
        String::new()
    };
    format!(
        "<project><modelVersion>4.0.0</modelVersion>{parent}{}{content}</project>",
        coordinates(artifact)
    )
}

fn with_wrapper(files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new(files);
    fixture.write(".mvn/wrapper/maven-wrapper.properties", "");
    fixture.write("../calls", "");
    fixture.write(
        "mvnw",
        &format!("echo call >> '{}'\nexec mvn \"$@\"\n", fixture.path("../calls").display()),
    );
    fixture.git("init -q");
    fixture.commit();
    fixture
}

/// How often Maven was needed since the last time of asking.
fn calls(fixture: &Fixture) -> usize {
    let count = read(fixture.path("../calls")).lines().count();
    fixture.write("../calls", "");
    count
}

/// Runs `check` on the project as it is now, and then frees its place in the cache.
fn with_project<T>(fixture: &Fixture, dir: &str, check: impl FnOnce(&Project) -> T) -> T {
    let settings = Settings { dir: dir.into(), base: Some("HEAD".into()), ..Settings::default() };
    check(&fixture.open(settings).expect("the project opens"))
}

fn names(root: &Path, paths: &[PathBuf]) -> Vec<String> {
    let name = |path: &PathBuf| {
        path.strip_prefix(root)
            .map_or(path.file_name(), |inside| Some(inside.as_os_str()))
            .map(|name| name.to_string_lossy().into_owned())
    };
    paths.iter().filter_map(name).collect()
}

#[test]
fn a_reactor_is_described_without_compiling_checking_or_installing() {
    let fixture = with_wrapper(&[
        ("pom.xml", &pom("top", PARENT)),
        ("core/pom.xml", &pom("core", "")),
        ("core/src/main/java/Core.java", "does not compile"),
        ("app/pom.xml", &pom("app", APP)),
        ("app/src/main/java/App.java", "does not compile"),
        ("app/src/main/resources/about.txt", "${project.version} in ${project.basedir}"),
        ("app/src/it/java/AppTest.java", "does not compile"),
        ("app/src/test/resources/golden.txt", "old"),
    ]);
    let build = with_project(&fixture, "app/src/main", new_side);
    let [core, app] = &build.modules[..] else { panic!("{:?}", build.modules) };
    assert_eq!((core.name.as_str(), app.encoding.as_str()), ("core", "ISO-8859-1"));
    assert_eq!(
        names(&build.root, &app.main[0].classpath),
        ["app/target/classes", "core/target/classes"]
    );
    assert!(app.main[0].options.concat().contains("hamcrest-core-1.3.jar"));
    let test = app.test.as_ref().unwrap();
    assert_eq!(names(&build.root, &test.sources), ["app/src/it/java/AppTest.java"]);
    assert!(test.classpath.contains(&core.test_output));
    let run = names(&build.root, &app.test_run.classpath);
    assert!(run.contains(&"junit-platform-launcher-1.11.3.jar".to_owned()), "{run:?}");
    calls(&fixture);

    // Neither Java files nor unfiltered resources need Maven, on either side.
    fixture.write("core/src/main/java/Added.java", "");
    fixture.write("app/src/test/resources/golden.txt", "new");
    let (new, old) = with_project(&fixture, "", |project| (new_side(project), old_side(project)));
    assert_eq!(calls(&fixture), 0);
    for (build, sources, golden) in [(new, 2, "new"), (old, 1, "old")] {
        let app = &build.modules[1];
        assert_eq!(build.modules[0].main[0].sources.len(), sources);
        assert_eq!(read(app.test_output.join("golden.txt")), golden);
        assert_eq!(
            read(app.main_output.join("about.txt")),
            format!("1-SNAPSHOT in {}", build.root.join("app").display())
        );
    }

    fixture.write("app/src/main/resources/about.txt", "${project.artifactId}");
    fs::remove_file(fixture.path("app/src/test/resources/golden.txt")).unwrap();
    let build = with_project(&fixture, "", new_side);
    assert_eq!(read(build.modules[1].main_output.join("about.txt")), "app");
    assert!(files(&build.modules[1].test_output).is_empty());
}

#[test]
fn sources_are_generated_again_only_when_their_input_changes() {
    let template = "src/main/java-templates/Version.java";
    let fixture = with_wrapper(&[
        ("pom.xml", &pom("one", TEMPLATES)),
        (template, "${project.version}"),
        (MAIN, ""),
    ]);
    let generated = || {
        with_project(&fixture, "", |project| {
            read(new_side(project).modules[0].main[0].sources[1].clone())
        })
    };
    assert_eq!((generated(), calls(&fixture)), ("1-SNAPSHOT".into(), 1));
    fixture.write(MAIN, "edited");
    fixture.write("README.md", "");
    assert_eq!((generated(), calls(&fixture)), ("1-SNAPSHOT".into(), 0));
    fixture.write(template, "${project.artifactId}");
    assert_eq!((generated(), calls(&fixture)), ("one".into(), 1));
}

#[test]
fn a_plugin_that_needs_main_classes_gets_them_but_they_do_not_stay() {
    let fixture =
        with_wrapper(&[("pom.xml", &pom("one", NEEDS_CLASSES)), (MAIN, "package a; class A {}")]);
    let build = with_project(&fixture, "", new_side);
    assert_eq!(files(&build.modules[0].test_output), ["A.bin"]);
    assert!(files(&build.modules[0].main_output).is_empty());
}

#[test]
fn a_broken_pom_is_reported_in_mavens_words_with_the_users_path() {
    let fixture =
        Fixture::new(&[("pom.xml", &pom("one", "<dependencies><dependency/></dependencies>"))]);
    let error =
        with_project(&fixture, "", |project| project.new_side(&Cancel::default()).unwrap_err());
    let message = error.to_string();
    assert!(
        matches!(error, ProjectError::BuildTool { .. }) && message.contains("is missing"),
        "{message}"
    );
    assert!(message.contains("my project/pom.xml") && !message.contains("cache"), "{message}");
}
