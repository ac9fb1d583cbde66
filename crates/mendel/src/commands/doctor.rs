//! `mendel doctor`: takes the steps that a repair starts with, one by one,
//! and says what each found or what is in its way.

use std::fmt::Display;
use std::path::Path;
use std::process::Command;

use mendel_jvm::{CompileRequest, Source, Workers};
use mendel_project::{Build, Cache, Cancel, Jdk, Module, Progress, Project, Z3};
use mendel_report::{Check, Checkup, Status, count};

use super::parity;
use crate::arguments::{Common, Format};
use crate::engine::RunningWorkers;
use crate::exit::{Error, Exit};
use crate::options::Options;
use crate::progress::Meter;
use crate::{config, console, interrupt};

/// The start of a jar's name, before its version, and the framework that it stands for.
const FRAMEWORKS: [(&str, &str); 5] = [
    ("junit-jupiter-api", "JUnit Jupiter"),
    ("junit-platform-console-standalone", "JUnit Platform"),
    ("junit4", "JUnit 4"),
    ("junit", "JUnit"),
    ("testng", "TestNG"),
];

#[derive(Default)]
struct Doctor {
    checks: Vec<Check>,
}

/// The steps that are taken only on request.
#[derive(Clone, Copy)]
pub struct Extras {
    pub install: bool,
    pub tests: bool,
}

pub fn run(common: Common, base: Option<String>, extras: Extras) -> Result<Exit, Error> {
    let mut format = common.format.unwrap_or_default();
    let mut doctor = Doctor::default();
    match Options::settle(common, base) {
        Ok(options) => {
            format = options.format;
            doctor.examine(options, extras);
        }
        Err(Error::Config(error)) => doctor.note("config", Status::Problem, error),
        Err(usage) => return Err(usage),
    }
    if interrupt::happened() {
        return Err(Error::Interrupted);
    }
    let checkup = Checkup { checks: doctor.checks };
    match format {
        Format::Text => console::print_styled(&checkup.text())?,
        Format::Json => console::print(&checkup.json())?,
        Format::Markdown => console::print(&checkup.markdown())?,
        Format::Sarif => return Err(Error::NoSarif),
    }
    Ok(if checkup.is_ready() { Exit::Done } else { Exit::Project })
}

impl Doctor {
    /// Stops at a problem that leaves nothing for the later checks to work with.
    fn examine(&mut self, options: Options, extras: Extras) -> Option<()> {
        let cancel = interrupt::listen();
        let meter = Meter::start(options.verbosity);
        match &options.config_file {
            Some(path) => self.note("config", Status::Ok, path.display()),
            None => self.note("config", Status::Ok, format!("no {}", config::FILE_NAME)),
        }
        self.git();
        let jdk = self.check("jdk", Jdk::find(), describe_jdk);
        let cache = self.check("cache", Cache::open(), |cache| cache.root().display().to_string());
        let cache = cache?;
        if extras.install {
            meter.stage("Installing Z3");
            self.check("install", Z3::install(&cache, &cancel), describe_z3);
        }
        self.z3(options.z3.as_deref(), &cache, &cancel);
        let jdk = jdk?;

        let opened = Project::open(options.settings, &cache, &jdk);
        let mut project = self.check("project", opened, |it| it.root().display().to_string())?;
        // A build that cannot be read is named below.
        let toolchain = project.adopt_toolchain(&cancel).unwrap_or(&jdk).clone();
        if toolchain != jdk {
            self.note("toolchain", Status::Ok, describe_jdk(&toolchain));
        }
        meter.stage("Starting a worker");
        let workers = RunningWorkers::start(&toolchain, &cache, options.jobs, &cancel)
            .and_then(|workers| try_worker(&workers.pool).map(|()| workers));
        let workers = self.check("worker", workers, |_| "starts and compiles".into());
        self.base(&project, &cancel);
        meter.stage("Reading the build");
        let build = self.build(&project, &cancel)?;
        if let Ok(Some(note)) = project.note_on_languages(&cancel) {
            self.note("languages", Status::Warning, note);
        }
        meter.stage("Compiling main code");
        let workers = workers?;
        self.check("main code", workers.pool.build_main(&build), |()| "compiles".into())?;
        if extras.tests {
            match parity::checks(&project, &workers.pool, &meter, &cancel) {
                Ok(checks) => self.checks.extend(checks),
                Err(error) => self.note("verdicts", Status::Problem, error),
            }
        }
        Some(())
    }

    /// Without git a folder can still be the base, so the check of the base has the last word.
    fn git(&mut self) {
        match Command::new("git").arg("--version").output() {
            Ok(output) if output.status.success() => {
                self.note("git", Status::Ok, String::from_utf8_lossy(&output.stdout).trim());
            }
            _ => self.note("git", Status::Warning, "git does not run; install it, on the PATH"),
        }
    }

    /// Mendel runs without Z3, but not with a setting that names a wrong one.
    fn z3(&mut self, setting: Option<&Path>, cache: &Cache, cancel: &Cancel) {
        match Z3::find(setting, cache, cancel) {
            Ok(z3) => self.note("z3", Status::Ok, describe_z3(&z3)),
            Err(error) if Z3::named(setting).is_some() => self.note("z3", Status::Problem, error),
            Err(error) => {
                self.note("z3", Status::Warning, format!("only built-in solving: {error}"));
            }
        }
    }

    fn base(&mut self, project: &Project, cancel: &Cancel) {
        let found = project.base().and_then(|base| Ok((base, project.changed_files(cancel)?)));
        self.check("base", found, |(base, changed)| {
            let why = base.why.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
            format!("{}{why}, with {} since", base.label, count(changed.len(), "changed file"))
        });
    }

    fn build(&mut self, project: &Project, cancel: &Cancel) -> Option<Build> {
        let build =
            self.check("build tool", project.new_side(cancel), |_| project.layout().to_string())?;
        let sources: Vec<String> = build.modules.iter().map(describe_sources).collect();
        self.note("modules", Status::Ok, sources.join("\n"));
        self.tests(&build);
        Some(build)
    }

    fn tests(&mut self, build: &Build) {
        let has_tests = |module: &&Module| module.test.is_some() && !module.test_run.skipped;
        let tested: Vec<&Module> = build.modules.iter().filter(has_tests).collect();
        let mut found: Vec<String> = tested.iter().flat_map(|module| frameworks(module)).collect();
        found.sort();
        found.dedup();
        if tested.is_empty() {
            let remedy = "the build runs no tests; put some in src/test/java or stop skipping \
                          them, or name their folder with --classpath and --test-src";
            self.note("tests", Status::Problem, remedy);
        } else if found.is_empty() {
            let remedy = "no jar on the tests' class path is named like JUnit's; if JUnit is \
                          missing, add it to the build or to --classpath";
            self.note("tests", Status::Warning, remedy);
        } else {
            self.note("tests", Status::Ok, found.join(", "));
        }
    }

    fn check<T>(
        &mut self,
        name: &'static str,
        result: Result<T, impl Display>,
        describe: impl FnOnce(&T) -> String,
    ) -> Option<T> {
        match &result {
            Ok(found) => self.note(name, Status::Ok, describe(found)),
            Err(error) => self.note(name, Status::Problem, error),
        }
        result.ok()
    }

    fn note(&mut self, name: &'static str, status: Status, detail: impl Display) {
        self.checks.push(Check { name, status, detail: detail.to_string() });
    }
}

fn try_worker(workers: &Workers) -> Result<(), Error> {
    let source = Source { path: "Checkup.java".into(), text: "class Checkup {}".into() };
    workers.compile(&CompileRequest { sources: vec![source], ..CompileRequest::default() })?;
    Ok(())
}

fn describe_jdk(jdk: &Jdk) -> String {
    format!("{} in {}", jdk.version, jdk.home.display())
}

fn describe_z3(z3: &Z3) -> String {
    format!("Z3 {} at {}", z3.version, z3.program.display())
}

fn describe_sources(module: &Module) -> String {
    let main = module.main.iter().map(|compilation| compilation.sources.len()).sum();
    let tests = module.test.as_ref().map_or(0, |compilation| compilation.sources.len());
    let skipped = if module.test_run.skipped && !module.test_run.is_left_out {
        ", which the build skips"
    } else {
        ""
    };
    let (main, tests) = (count(main, "main source"), count(tests, "test source"));
    format!("{}: {main}, {tests}{skipped}", module.name)
}

fn frameworks(module: &Module) -> impl Iterator<Item = String> {
    module.test_run.classpath.iter().filter_map(|jar| framework(jar.file_name()?.to_str()?))
}

fn framework(jar_name: &str) -> Option<String> {
    let stem = jar_name.strip_suffix(".jar")?;
    FRAMEWORKS.iter().find_map(|(artifact, name)| match stem.strip_prefix(artifact)? {
        "" => Some((*name).to_owned()),
        rest => {
            let version = rest.strip_prefix('-')?;
            version.starts_with(|c: char| c.is_ascii_digit()).then(|| format!("{name} {version}"))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_framework_is_known_by_its_own_jar_only() {
        assert_eq!(framework("junit-4.13.2.jar").as_deref(), Some("JUnit 4.13.2"));
        assert_eq!(framework("junit-jupiter-api.jar").as_deref(), Some("JUnit Jupiter"));
        assert_eq!(framework("junit-platform-commons-1.14.4.jar"), None);
    }
}
