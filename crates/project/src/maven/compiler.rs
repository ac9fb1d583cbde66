//! Turns the executions of Maven's compiler plugin into runs of javac.
//! Main code keeps its separate runs; all test sources are compiled in one.

use std::path::PathBuf;

use super::description::{Code, Description, MavenModule};
use super::execution::Execution;
use super::plugins::COMPILER;
use crate::arguments;
use crate::error::Result;
use crate::jdk::{Jdk, major_version};
use crate::language::{Level, processor_discovery};
use crate::model::Compilation;
use crate::paths::{distinct, java_sources};
use crate::patterns::FileFilter;

pub struct Compiler<'a> {
    pub description: &'a Description,
    pub module: &'a MavenModule,
    pub jdk: &'a Jdk,
}

impl Compiler<'_> {
    pub fn encoding(&self) -> String {
        let named = |run: &Execution| {
            arguments::take(&mut given_arguments(run, Code::Main), "-encoding")
                .or_else(|| run.text("encoding", "encoding"))
                .or_else(|| run.text("encoding", "project.build.sourceEncoding"))
        };
        // Tests come first, since theirs are the files that Mendel edits.
        let runs = [self.executions(Code::Test), self.executions(Code::Main)].concat();
        runs.iter().find_map(named).unwrap_or_else(|| "UTF-8".to_owned())
    }

    pub fn main(&self) -> Result<Vec<Compilation>> {
        let mut runs: Vec<Compilation> = Vec::new();
        for execution in self.executions(Code::Main) {
            let Some((mut run, _)) = self.compilation(&execution, Code::Main)? else { continue };
            if let Some(earlier) = runs.pop_if(|earlier| is_absorbed(earlier, &run)) {
                merge(&mut run, earlier);
            }
            // An overlay for a newer Java sees the overlays before it, the newest first.
            let outputs = runs.iter().rev().map(|earlier| earlier.output.clone());
            run.classpath = distinct(outputs.chain(run.classpath));
            runs.push(run);
        }
        Ok(runs)
    }

    pub fn test(&self) -> Result<Option<Compilation>> {
        let mut runs = Vec::new();
        for execution in self.executions(Code::Test) {
            runs.extend(self.compilation(&execution, Code::Test)?);
        }
        // The newest language level accepts the sources of the older ones.
        runs.sort_by_key(|(_, level)| *level);
        Ok(runs.into_iter().map(|(run, _)| run).reduce(|older, mut newer| {
            merge(&mut newer, older);
            newer
        }))
    }

    fn executions(&self, code: Code) -> Vec<Execution<'_>> {
        let (goal, phase, skip, property) = match code {
            Code::Main => ("compile", "compile", "skipMain", "maven.main.skip"),
            Code::Test => ("testCompile", "test-compile", "skip", "maven.test.skip"),
        };
        let mut runs = Execution::all(self.description, self.module, COMPILER, goal, phase);
        runs.retain(|run| run.flag(skip, property) != Some(true));
        runs
    }

    /// One execution and its language level; `None` if it writes no classes.
    fn compilation(&self, run: &Execution, code: Code) -> Result<Option<(Compilation, u32)>> {
        let mut source_roots: Vec<PathBuf> =
            run.list("compileSourceRoots", "").iter().map(|root| self.module.path(root)).collect();
        if source_roots.is_empty() {
            source_roots = self.module.roots(code);
        }
        source_roots.retain(|root| root.is_dir());
        let filter = match code {
            Code::Main => FileFilter::new(&run.list("includes", ""), &run.list("excludes", "")),
            Code::Test => {
                FileFilter::new(&run.list("testIncludes", ""), &run.list("testExcludes", ""))
            }
        };
        let sources = java_sources(&source_roots, |source| filter.accepts(source));
        if sources.is_empty() {
            return Ok(None);
        }

        let mut given = given_arguments(run, code);
        arguments::take(&mut given, "-encoding");
        let level = level(run, code, &mut given);
        let mut options = vec!["-g".to_owned()];
        options.extend(level.options(self.jdk)?);
        let switches = [("parameters", "-parameters"), ("enablePreview", "--enable-preview")];
        for (name, option) in switches {
            if run.flag(name, &format!("maven.compiler.{name}")) == Some(true) {
                options.push(option.to_owned());
            }
        }
        options.extend(self.processor_options(run, &given));
        options.extend(arguments::for_javac(given));

        let mut output = self.module.output(code);
        if let (Code::Main, Some(true), Some(release)) =
            (code, run.flag("multiReleaseOutput", ""), level.release)
        {
            output = output.join(format!("META-INF/versions/{release}"));
        } else if let Some(folder) =
            run.text("outputDirectory", "").map(|folder| self.module.path(folder))
        {
            output = Some(folder)
                .filter(|folder| code == Code::Main && folder.starts_with(&output))
                .unwrap_or(output);
        }
        let compilation =
            Compilation { source_roots, sources, classpath: self.classpath(code), options, output };
        Ok(Some((compilation, level.release.or(level.source).unwrap_or(self.jdk.major))))
    }

    fn classpath(&self, code: Code) -> Vec<PathBuf> {
        let own = [Code::Test, Code::Main].into_iter().skip(usize::from(code == Code::Main));
        let dependencies = self.module.dependencies.iter();
        let visible = dependencies
            .filter(|jar| code == Code::Test || !matches!(jar.scope.as_str(), "test" | "runtime"));
        distinct(
            own.map(|code| self.module.output(code)).chain(self.description.classpath(visible)),
        )
    }

    fn processor_options(&self, run: &Execution, given: &[String]) -> Vec<String> {
        let path =
            run.jars("annotationProcessorPaths").map(|jars| self.description.classpath(jars));
        let mut processors = run.list("annotationProcessors", "");
        let names_processors = !processors.is_empty();
        processors.retain(|name| !name.starts_with("org.checkerframework."));
        // A list that named only checkers must not turn into a search of the classpath.
        let only_checkers =
            path.as_ref().is_some_and(Vec::is_empty) || names_processors && processors.is_empty();
        if only_checkers || run.text("proc", "maven.compiler.proc").as_deref() == Some("none") {
            return vec!["-proc:none".to_owned()];
        }
        let mut options = Vec::new();
        if let Some(path) = path.and_then(|path| std::env::join_paths(path).ok()) {
            options.extend(["-processorpath".to_owned(), path.to_string_lossy().into_owned()]);
        }
        if names_processors {
            options.extend(["-processor".to_owned(), processors.join(",")]);
        }
        if options.is_empty() && !given.iter().any(|argument| argument.starts_with("-proc:")) {
            return processor_discovery(self.jdk);
        }
        options
    }
}

/// Whether `later` can do the work of the run before it: it compiles the same files again, or
/// those only declare packages, and may name classes that `later` compiles.
fn is_absorbed(earlier: &Compilation, later: &Compilation) -> bool {
    let covered = |source: &PathBuf| {
        source.ends_with("package-info.java") || later.sources.binary_search(source).is_ok()
    };
    earlier.output == later.output && earlier.sources.iter().all(covered)
}

fn merge(run: &mut Compilation, other: Compilation) {
    run.source_roots = distinct(run.source_roots.drain(..).chain(other.source_roots));
    run.sources.extend(other.sources);
    run.sources.sort();
    run.sources.dedup();
}

/// The language level, which free-form arguments may set too.
fn level(run: &Execution, code: Code, given: &mut Vec<String>) -> Level {
    let parameter = |name: &str| run.text(name, &format!("maven.compiler.{name}"));
    let mut read = |name: &str, for_tests: &str| {
        let free_form = arguments::take(given, &format!("--{name}"))
            .or(arguments::take(given, &format!("-{name}")));
        let own = || parameter(for_tests).filter(|_| code == Code::Test);
        major_version(&free_form.or_else(own).or_else(|| parameter(name))?)
    };
    Level {
        release: read("release", "testRelease"),
        source: read("source", "testSource"),
        target: read("target", "testTarget"),
    }
}

/// The free-form arguments, from all three parameters that have held them over the years.
fn given_arguments(run: &Execution, code: Code) -> Vec<String> {
    let parameter = |general, for_tests| {
        if code == Code::Test && run.element(for_tests).is_some() { for_tests } else { general }
    };
    let mut given = Vec::new();
    for item in run.items(parameter("compilerArguments", "testCompilerArguments")) {
        let (name, value) = (format!("-{}", item.name), run.expand(&item.text));
        match value.as_str() {
            "" => given.push(name),
            _ if name.starts_with("-A") => given.push(format!("{name}={value}")),
            _ => given.extend([name, value]),
        }
    }
    given.extend(
        run.text(parameter("compilerArgument", "testCompilerArgument"), "")
            .iter()
            .flat_map(|line| arguments::split(line)),
    );
    given.extend(run.list("compilerArgs", ""));
    given
}

#[cfg(test)]
mod tests;
