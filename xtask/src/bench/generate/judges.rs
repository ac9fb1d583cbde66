//! What tools that owe nothing to Mendel say of a written suite.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use mendel_java::names::{outermost, package_of};
use mendel_jvm::probed::read_jar;
use mendel_project::Jdk;
use tempfile::TempDir;

use super::Arguments;
use super::subjects::Subject;
use crate::process::output;

const ZONES: [&str; 4] = ["UTC", "Asia/Kathmandu", "America/St_Johns", "Pacific/Auckland"];

/// A suite, compiled by plain javac, beside a copy of the classes that are judged.
pub struct Court<'a> {
    arguments: &'a Arguments,
    jdk: &'a Jdk,
    subject: &'a Subject,
    folder: TempDir,
    classpath: Vec<PathBuf>,
    /// `None` if no test was written.
    suite: Option<String>,
}

impl<'a> Court<'a> {
    pub fn open(
        arguments: &'a Arguments,
        jdk: &'a Jdk,
        subject: &'a Subject,
        text: &str,
        libraries: &[PathBuf],
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let [main, tests] = ["main", "tests"].map(|name| folder.path().join(name));
        let is_judged = |name: &str| outermost(name) == subject.class;
        for class in read_jar(&subject.jar, is_judged)? {
            let path = main.join(class.path);
            fs::create_dir_all(path.parent().unwrap_or(&main))?;
            fs::write(path, class.bytes)?;
        }
        fs::create_dir(&tests)?;
        let classpath = [&[main, tests.clone()], libraries].concat();
        let mut court = Self { arguments, jdk, subject, folder, classpath, suite: None };
        let declared = text.lines().find_map(|line| line.strip_prefix("public class "));
        let Some(name) = declared.and_then(|rest| rest.split(' ').next()) else { return Ok(court) };
        let sources = [format!("{name}.java"), "Shuffled.java".into()].map(|it| court.path(&it));
        fs::write(&sources[0], text)?;
        fs::write(&sources[1], include_str!("Shuffled.java"))?;
        let mut javac = Command::new(jdk.javac());
        javac.args(["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-cp"]).arg(court.joined()?);
        output(javac.arg("-d").arg(tests).args(sources))?;
        court.suite =
            Some(format!("{}.{name}", package_of(&subject.class)).trim_start_matches('.').into());
        Ok(court)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn joined(&self) -> Result<OsString> {
        Ok(env::join_paths(&self.classpath)?)
    }

    fn java(&self) -> Command {
        let mut java = Command::new(self.jdk.java());
        java.current_dir(self.folder.path()).args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
        java
    }

    /// The failures of one run in a new JVM.
    pub fn run(&self, turn: usize, option: Option<String>) -> Result<Vec<String>> {
        let Some(suite) = &self.suite else { return Ok(Vec::new()) };
        let mut java = self.java();
        java.args(option).arg("-ea").arg(format!("-Duser.timezone={}", ZONES[turn % ZONES.len()]));
        let printed = output(java.arg("-cp").arg(self.joined()?).args([
            "Shuffled",
            suite,
            &turn.to_string(),
        ]))?;
        Ok(printed.lines().filter(|line| line.starts_with("FAILED ")).map(Into::into).collect())
    }

    /// The covered branches, all branches, and the failures.
    pub fn jacoco(&self) -> Result<(usize, usize, Vec<String>)> {
        let (agent, data) = (self.arguments.jacoco_agent.canonicalize()?, self.path("jacoco.exec"));
        let option = format!(
            "-javaagent:{}=destfile={},includes={}*",
            agent.display(),
            data.display(),
            self.subject.class
        );
        let failures = self.run(0, Some(option))?;
        let mut report = self.java();
        report.arg("-jar").arg(self.arguments.jacoco_cli.canonicalize()?).arg("report");
        output(report.args(data.exists().then_some(data)).args([
            "--classfiles",
            "main",
            "--csv",
            "jacoco.csv",
        ]))?;
        let table = fs::read_to_string(self.path("jacoco.csv"))?;
        // Counted from the end, since a class's name may hold commas.
        let column = |index| {
            table
                .lines()
                .filter_map(|row| row.rsplit(',').nth(index)?.parse::<usize>().ok())
                .sum::<usize>()
        };
        Ok((column(6), column(6) + column(7), failures))
    }

    /// The mutants that are killed or time out, and all in covered lines.
    pub fn pit(&self) -> Result<(usize, usize)> {
        let (Some(pit), Some(suite)) = (&self.arguments.pit, &self.suite) else {
            return Ok((0, 0));
        };
        let entries = Vec::from_iter(self.classpath.iter().map(|it| it.to_string_lossy()));
        let mut java = self.java();
        java.arg("-cp").arg(pit).arg("org.pitest.mutationtest.commandline.MutationCoverageReport");
        java.args([
            "--reportDir",
            "pit",
            "--sourceDirs",
            ".",
            "--outputFormats",
            "CSV",
            "--targetTests",
            suite,
        ]);
        java.args([
            "--includeLaunchClasspath=false",
            "--timeoutConst",
            "1000",
            "--jvmArgs",
            "-Xmx256m,-XX:TieredStopAtLevel=1",
        ]);
        java.arg("--targetClasses").arg(format!("{0},{0}$*", self.subject.class));
        java.arg("--threads")
            .arg(self.arguments.jobs.to_string())
            .arg("--classPath")
            .arg(entries.join(","));
        output(java.arg("--mutableCodePaths").arg(self.path("main")))?;
        let table = fs::read_to_string(self.path("pit").join(Path::new("mutations.csv")))?;
        let count = |statuses: &[&str]| {
            table.lines().filter(|row| row.split(',').any(|it| statuses.contains(&it))).count()
        };
        let killed = count(&["KILLED", "TIMED_OUT", "MEMORY_ERROR"]);
        Ok((killed, killed + count(&["SURVIVED", "RUN_ERROR"])))
    }
}
