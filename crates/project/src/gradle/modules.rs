//! Turns Gradle's projects and source sets into modules. A module has only main code and tests, so
//! any further source set, such as test fixtures, joins its project's tests; if some main code
//! needs it, it becomes a module of its own.

use std::path::{Path, PathBuf};

use super::description::{Description, GradleProject, SourceSet};
use super::test_task;
use crate::arguments;
use crate::error::Result;
use crate::jdk::{Jdk, major_version};
use crate::language::Level;
use crate::model::{Compilation, Module, ResourceFolder, TestRun};
use crate::paths::{distinct, java_sources};
use crate::patterns::FileFilter;

pub struct Assembly<'a> {
    description: &'a Description,
    jdk: &'a Jdk,
    /// The source sets that are modules' main code.
    mains: Vec<Member<'a>>,
    /// Those that are compiled as tests.
    tests: Vec<Member<'a>>,
}

type Member<'a> = (&'a GradleProject, &'a SourceSet);

impl<'a> Assembly<'a> {
    pub fn new(description: &'a Description, jdk: &'a Jdk) -> Self {
        let named = |name| {
            Vec::from_iter(description.projects.iter().filter_map(|it| Some((it, it.set(name)?))))
        };
        let mains = with_needed(description, named("main"), &[]);
        let at_run_time = description.projects.iter().flat_map(|it| &it.test.classpath);
        let run = at_run_time.flat_map(|entry| members_in(description, entry));
        let tests =
            with_needed(description, named("test").into_iter().chain(run).collect(), &mains);
        Self { description, jdk, mains, tests }
    }

    /// Each folder of processed resources or of another language's classes, with the output
    /// folder that it belongs in.
    pub fn resource_moves(&self) -> impl Iterator<Item = (&PathBuf, PathBuf)> {
        let members = self.mains.iter().chain(&self.tests);
        members.flat_map(move |&member @ (project, set)| {
            let folders = set.resources.iter().chain(project.foreign_classes(set));
            folders.map(move |folder| (folder, self.output(member)))
        })
    }

    pub fn modules(&self) -> Result<Vec<Module>> {
        let modules = self.mains.iter().map(|&member| self.module(member));
        Ok(in_order(modules.collect::<Result<_>>()?))
    }

    fn module(&self, (project, main): Member<'a>) -> Result<Module> {
        let is_namesake = |other: &&GradleProject| other.name == project.name;
        let name = match self.description.projects.iter().filter(is_namesake).count() {
            1 => &project.name,
            _ => &project.path,
        };
        let mut module = Module {
            name: name.clone(),
            dir: project.dir.clone(),
            encoding: encoding(project.set("test").into_iter().chain([main])),
            main: Vec::from_iter(self.compilation(&[main], &main.classes)?),
            test: None,
            main_output: main.classes.clone(),
            test_output: main.classes.with_extension("no-tests"),
            test_resources: Vec::new(),
            test_run: TestRun {
                skipped: true,
                working_dir: project.dir.clone(),
                ..TestRun::default()
            },
        };
        let Some(test) = project.set("test").filter(|_| main.name == "main") else {
            // Modules are told apart by their folders.
            let dir = main.roots.first().unwrap_or(&main.classes).clone();
            return Ok(Module { name: format!("{name}:{}", main.name), dir, ..module });
        };
        let own = self.tests.iter().filter(|(owner, _)| owner.path == project.path);
        let sets = Vec::from_iter(own.map(|(_, set)| *set));
        let resources = sets.iter().flat_map(|set| &set.resource_roots).filter(|it| it.is_dir());
        module.test_resources = resources
            .map(|source| ResourceFolder { source: source.clone(), output: test.classes.clone() })
            .collect();
        module.test = self.compilation(&sets, &test.classes)?;
        module.test_output = test.classes.clone();
        module.test_run =
            test_task::test_run(&project.test, self.resolved(&project.test.classpath));
        module.test_run.class_filter()?;
        Ok(module)
    }

    /// The first of `sets` decides the options.
    fn compilation(&self, sets: &[&SourceSet], output: &Path) -> Result<Option<Compilation>> {
        let mut sources = Vec::from_iter(sets.iter().flat_map(|set| {
            let filter = FileFilter::new(&set.includes, &set.excludes);
            java_sources(&set.roots, |source| filter.accepts(source))
        }));
        sources.sort();
        sources.dedup();
        let (Some(first), false) = (sets.first(), sources.is_empty()) else { return Ok(None) };
        let joined = |part: fn(&SourceSet) -> &Vec<PathBuf>| {
            distinct(sets.iter().flat_map(|set| part(set)).cloned())
        };
        let mut given = first.arguments.clone();
        arguments::take(&mut given, "-encoding");
        let release = arguments::take(&mut given, "--release").and_then(|it| major_version(&it));
        let version = |text: &Option<String>| major_version(text.as_deref()?);
        let level = Level {
            release: release.or(first.release),
            source: version(&first.source),
            target: version(&first.target),
        };
        let mut options = [vec!["-g".to_owned()], level.options(self.jdk)?].concat();
        let mut processors = self.resolved(&joined(|set| &set.processor_path));
        // Error Prone and its like are plugins of javac, which share the path with processors.
        if !processors.iter().any(|entry| arguments::may_hold_processors(entry)) {
            processors.clear();
        }
        match std::env::join_paths(&processors).ok().filter(|path| !path.is_empty()) {
            Some(path) => options.extend(["-processorpath".into(), path.to_string_lossy().into()]),
            None => options.push("-proc:none".to_owned()),
        }
        options.extend(arguments::for_javac(given));
        let classpath = self.resolved(&joined(|set| &set.classpath));
        Ok(Some(Compilation {
            source_roots: joined(|set| &set.roots).into_iter().filter(|it| it.is_dir()).collect(),
            sources,
            classpath: distinct([output.to_owned()].into_iter().chain(classpath)),
            options,
            output: output.to_owned(),
        }))
    }

    /// With the folders that Mendel compiles into, in place of Gradle's jars and folders.
    fn resolved(&self, classpath: &[PathBuf]) -> Vec<PathBuf> {
        distinct(classpath.iter().flat_map(|entry| {
            let folders =
                Vec::from_iter(members_in(self.description, entry).map(|it| self.output(it)));
            if folders.is_empty() { vec![entry.clone()] } else { folders }
        }))
    }

    fn output(&self, (project, set): Member) -> PathBuf {
        let test = project.set("test").filter(|_| !holds(&self.mains, set));
        test.unwrap_or(set).classes.clone()
    }
}

fn members_in<'a>(
    description: &'a Description,
    entry: &'a Path,
) -> impl Iterator<Item = Member<'a>> {
    let projects = description.projects.iter();
    projects.flat_map(move |project| project.sets_in(entry).map(move |set| (project, set)))
}

fn holds(members: &[Member], set: &SourceSet) -> bool {
    members.iter().any(|(_, known)| known.classes == set.classes)
}

/// `first` and all that they are compiled against, without those that are `taken`.
fn with_needed<'a>(
    description: &'a Description,
    first: Vec<Member<'a>>,
    taken: &[Member],
) -> Vec<Member<'a>> {
    let (mut found, mut pending) = (Vec::new(), std::collections::VecDeque::from(first));
    while let Some(member @ (_, set)) = pending.pop_front() {
        if !holds(&found, set) && !holds(taken, set) {
            found.push(member);
            let entries = set.classpath.iter().chain(&set.processor_path);
            pending.extend(entries.flat_map(|entry| members_in(description, entry)));
        }
    }
    found
}

/// The first that a source set names. Tests come first, since theirs are the files that Mendel edits.
fn encoding<'a>(mut sets: impl Iterator<Item = &'a SourceSet>) -> String {
    let named = |set: &SourceSet| {
        arguments::take(&mut set.arguments.clone(), "-encoding").or(set.encoding.clone())
    };
    sets.find_map(named).unwrap_or_else(|| "UTF-8".to_owned())
}

/// Gradle lets the tests of a library use a project that is built on it, so only main code must
/// follow what it needs. Tests follow the test classes that they need where they can.
fn in_order(mut pending: Vec<Module>) -> Vec<Module> {
    let uses = |run: &Compilation, output: &Path| {
        let is_processor = |option: &String| std::env::split_paths(option).any(|it| it == output);
        run.output != output
            && (run.classpath.iter().any(|it| it == output) || run.options.iter().any(is_processor))
    };
    let mut ordered = Vec::new();
    while !pending.is_empty() {
        let can_compile = |module: &Module| {
            !module.main.iter().any(|run| pending.iter().any(|it| uses(run, &it.main_output)))
        };
        let can_test = |module: &Module| {
            !module.test.iter().any(|run| pending.iter().any(|it| uses(run, &it.test_output)))
        };
        let ready = pending.iter().position(|it| can_compile(it) && can_test(it));
        let next = ready.or_else(|| pending.iter().position(can_compile)).unwrap_or(0);
        ordered.push(pending.remove(next));
    }
    ordered
}
