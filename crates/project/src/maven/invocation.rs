//! Starts the user's Maven with Mendel's extension, which reports from the inside.
//! That needs no plugin that the project lacks, and loads none that Mendel can do without.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use super::plugins::{COMPILER, SKIPPED, SKIPPED_GROUPS};
use super::xml::Element;
use crate::cache::Cache;
use crate::control::Cancel;
use crate::error::{ProjectError, Result};
use crate::jdk::Jdk;
use crate::key::Key;
use crate::launcher::Coordinate;
use crate::platform::{self, real_path};
use crate::process::{self, printed};
use crate::revision::git;

pub const EXTENSION_SOURCES: [(&str, &str); 3] = [
    ("Describer.java", include_str!("../../extension/mendel/maven/Describer.java")),
    ("Json.java", include_str!("../../extension/mendel/maven/Json.java")),
    ("Resolver.java", include_str!("../../extension/mendel/maven/Resolver.java")),
];
const EXTENSION_CLASS: &str = "mendel.maven.Describer";

const EXTENSION_PATH: &str = "maven.ext.class.path";
const FAIL_ON_ERROR: &str = "maven.compiler.failOnError";

/// The last phase before tests are compiled.
const LAST_PHASE: &str = "process-test-resources";
/// A phase to which next to nothing is bound.
const IDLE_PHASE: &str = "pre-clean";
const EMPTY_POM: &str = "<project><modelVersion>4.0.0</modelVersion><groupId>mendel</groupId>\
    <artifactId>jars</artifactId><version>1</version><packaging>pom</packaging></project>";
pub const TEST_COMMAND: &str = "mvn test-compile";
const MOST_ERROR_LINES: usize = 12;

pub struct Maven<'a> {
    home: PathBuf,
    cache: &'a Cache,
    jdk: &'a Jdk,
    cancel: &'a Cancel,
}

impl<'a> Maven<'a> {
    /// The Maven that the wrapper in `folder` provides if that works, or else the installed one.
    pub fn for_project(
        folder: &Path,
        cache: &'a Cache,
        jdk: &'a Jdk,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        if folder.join(".mvn/wrapper/maven-wrapper.properties").is_file() {
            let mut wrapper = platform::script(&folder.join("mvnw"));
            if let Some(home) = reported_home(wrapper.current_dir(folder), jdk, cancel)? {
                return Ok(Self { home, cache, jdk, cancel });
            }
            tracing::warn!("the project's mvnw does not work; trying the Maven on the PATH");
        }
        Self::installed(cache, jdk, cancel)
    }

    pub fn installed(cache: &'a Cache, jdk: &'a Jdk, cancel: &'a Cancel) -> Result<Self> {
        let program = which::which("mvn").map_err(|_| ProjectError::NoMaven)?;
        let evident =
            real_path(&program).ok().and_then(|real| Some(real.parent()?.parent()?.to_owned()));
        let home =
            match evident.filter(|home| home.join("boot").is_dir() && home.join("lib").is_dir()) {
                Some(home) => home,
                // Version managers put a shim on the PATH.
                None => reported_home(&mut Command::new(program), jdk, cancel)?
                    .ok_or(ProjectError::NoMaven)?,
            };
        Ok(Self { home, cache, jdk, cancel })
    }

    /// Runs the build up to the compiling of tests, and returns the extension's report.
    pub fn describe(&self, pom: &Path, given: &[String]) -> Result<Vec<u8>> {
        let goals = Vec::from_iter(given.iter().map(String::as_str).chain([LAST_PHASE]));
        let request = |skipped: &[&str]| {
            format!(
                "skippedPlugins={}\nskippedGroups={}\n",
                skipped.join(","),
                SKIPPED_GROUPS.join(",")
            )
        };
        match self.ask(pom, &goals, &request(&[SKIPPED, &[COMPILER]].concat())) {
            // The plugin may need the main classes, as a generator that is part of the project does.
            Err(ProjectError::BuildTool { message, .. }) if blames_a_plugin(&message) => {
                let lenient = format!("-D{FAIL_ON_ERROR}=false");
                self.ask(pom, &[&goals[..], &[&lenient]].concat(), &request(SKIPPED))
            }
            other => other,
        }
    }

    /// Runs the whole build up to its tests, and returns Maven's account of a failure.
    pub fn test(&self, pom: &Path, given: &[String]) -> Result<Option<String>> {
        let mut command = self.command(pom);
        command.args(given).args(["--fail-at-end", "-Dmaven.test.failure.ignore=true", "test"]);
        let output = process::run(&mut command, &[], self.cancel)?;
        Ok((!output.status.success()).then(|| error_lines(&printed(&output))))
    }

    fn command(&self, pom: &Path) -> Command {
        let mut command = platform::script(&self.home.join("bin/mvn"));
        git::forget_hook_variables(&mut command);
        command.args(["--batch-mode", "--quiet", "--file"]).arg(pom);
        command.env("JAVA_HOME", &self.jdk.home).env_remove("M2_HOME");
        command.current_dir(pom.with_file_name(""));
        command
    }

    /// Downloads single jars, from the repositories of `pom` if one is given.
    pub fn fetch(&self, wanted: &[Coordinate], pom: Option<&Path>) -> Result<Vec<PathBuf>> {
        let scratch = self.cache.scratch()?;
        let empty = scratch.path().join("pom.xml");
        fs::write(&empty, EMPTY_POM)?;
        let jars: Vec<String> = wanted.iter().map(Coordinate::to_string).collect();
        let request = format!("jars={}\n", jars.join(","));
        let json = self.ask(pom.unwrap_or(&empty), &["--non-recursive", IDLE_PHASE], &request)?;
        Ok(serde_json::from_slice(&json).map_err(io::Error::from)?)
    }

    fn ask(&self, pom: &Path, arguments: &[&str], request: &str) -> Result<Vec<u8>> {
        let exchange = self.cache.scratch()?;
        fs::write(exchange.path().join("request.properties"), request)?;
        let folder = pom.with_file_name("");
        let mut extension = OsString::from(format!("-D{EXTENSION_PATH}="));
        extension.push(self.extension()?);
        let mut command = self.command(pom);
        command.arg(extension).args(arguments);
        command.env("MAVEN_OPTS", jvm_options(&folder)).env("MENDEL_EXCHANGE", exchange.path());
        let output = process::run(&mut command, &[], self.cancel)?;
        fs::read(exchange.path().join("answer.json")).map_err(|_| {
            let failure = fs::read_to_string(exchange.path().join("failure.txt"));
            failed(&failure.unwrap_or_else(|_| printed(&output)))
        })
    }

    /// The extension's classes, compiled against this Maven's own jars.
    fn extension(&self) -> Result<PathBuf> {
        let libraries = fs::read_dir(self.home.join("lib")).map_err(|_| ProjectError::NoMaven)?;
        let mut jars: Vec<PathBuf> = libraries.flatten().map(|entry| entry.path()).collect();
        jars.retain(|jar| jar.extension().is_some_and(|end| end == "jar"));
        jars.sort();
        let mut key = Key::new();
        for (_, source) in EXTENSION_SOURCES {
            key.text(source);
        }
        for jar in &jars {
            key.stamp(jar);
        }
        self.cache.folder("maven-extension", &key, |classes| {
            let mut javac = Command::new(self.jdk.javac());
            javac.current_dir(classes).args([
                "-J-XX:TieredStopAtLevel=1",
                "-J-Xshare:auto",
                "-nowarn",
                "-proc:none",
            ]);
            // Maven finds components by reading their class files, and may not know newer ones.
            javac.args(["-source", "8", "-target", "8", "-d", ".", "-classpath"]);
            javac.arg(env::join_paths(&jars).map_err(io::Error::other)?);
            for (name, source) in EXTENSION_SOURCES {
                fs::write(classes.join(name), source)?;
                javac.arg(name);
            }
            let output = process::run(&mut javac, &[], self.cancel)?;
            if !output.status.success() {
                let home = self.home.display();
                return Err(failed(&format!(
                    "Mendel cannot work with the Maven in {home}; use Maven 3.9.\n{}",
                    printed(&output)
                )));
            }
            fs::create_dir_all(classes.join("META-INF/sisu"))?;
            Ok(fs::write(classes.join("META-INF/sisu/javax.inject.Named"), EXTENSION_CLASS)?)
        })
    }
}

/// Where Maven keeps jars, as far as can be told without starting it.
pub fn usual_local_repository() -> Option<PathBuf> {
    let m2 = dirs::home_dir()?.join(".m2");
    let settings = fs::read_to_string(m2.join("settings.xml"))
        .ok()
        .and_then(|text| Element::parse(&text).ok());
    let configured = settings.as_ref().and_then(|settings| settings.value("localRepository"));
    Some(configured.map_or_else(|| m2.join("repository"), PathBuf::from))
}

fn reported_home(maven: &mut Command, jdk: &Jdk, cancel: &Cancel) -> Result<Option<PathBuf>> {
    match process::run(
        maven.args(["--batch-mode", "--version"]).env("JAVA_HOME", &jdk.home),
        &[],
        cancel,
    ) {
        Err(ProjectError::CannotRun { .. }) => Ok(None),
        output => Ok(printed(&output?)
            .lines()
            .find_map(|line| line.strip_prefix("Maven home: "))
            .map(|home| home.trim().into())),
    }
}

/// Options for a JVM that lives for a second or two. The user's own come last, and so win.
fn jvm_options(project: &Path) -> String {
    let own = env::var("MAVEN_OPTS").unwrap_or_default();
    let elsewhere = [
        fs::read_to_string(project.join(".mvn/jvm.config")).unwrap_or_default(),
        env::var("JAVA_TOOL_OPTIONS").unwrap_or_default(),
        env::var("JDK_JAVA_OPTIONS").unwrap_or_default(),
        env::var("_JAVA_OPTIONS").unwrap_or_default(),
    ];
    // Naming two collectors is an error.
    let has_collector = elsewhere.iter().chain([&own]).any(|options| options.contains("GC"));
    format!("-XX:TieredStopAtLevel=1 {} {own}", if has_collector { "" } else { "-XX:+UseSerialGC" })
}

fn blames_a_plugin(message: &str) -> bool {
    let hopeless = ["goal on project", "requires Maven version", "could not be resolved"];
    message.contains("Failed to execute goal")
        && !hopeless.iter().any(|cause| message.contains(cause))
}

fn failed(log: &str) -> ProjectError {
    let (what, message) = ("the project".to_owned(), error_lines(log));
    ProjectError::BuildTool { tool: "Maven", check: TEST_COMMAND, what, message }
}

/// Maven's own account of a failure, without its advice on debugging Maven.
fn error_lines(log: &str) -> String {
    let is_advice = |line: &str| {
        ["To see the full stack trace", "Re-run Maven"].iter().any(|start| line.starts_with(start))
    };
    // Some builds of Maven reset the colour even in batch mode.
    let log = log.replace("\u{1b}[0m", "");
    let mut lines: Vec<String> = Vec::new();
    for line in
        log.lines().skip(log.lines().position(|line| line.starts_with("[ERROR]")).unwrap_or(0))
    {
        let line = line.replace("[ERROR]", "").replace("[FATAL]", "");
        let line = line.split("-> [Help").next().unwrap_or_default().trim().trim_end_matches(" @");
        if is_advice(line) {
            break;
        }
        if !matches!(line, "" | "@")
            && !line.starts_with("at ")
            && !lines.iter().any(|seen| seen.trim() == line)
        {
            lines.push(format!("  {line}"));
        }
    }
    lines.truncate(MOST_ERROR_LINES);
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_cut_down_to_its_cause() {
        let log = "WARNING: noise\n[ERROR] Failed to execute goal a:b:1:c: no -> [Help 1]\n[ERROR] \n\
                   [ERROR] To see the full stack trace of the errors, re-run\n[ERROR] [Help 1] link\n";
        assert_eq!(error_lines(log), "  Failed to execute goal a:b:1:c: no");
    }
}
