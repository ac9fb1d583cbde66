//! The project's own tests: which goals they reach already, and what can be learnt from their code.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use mendel_bytecode::{ClassInfo, Probes, goals_with};
use mendel_java::patch::Patch;
use mendel_java::recording::{Trace, Watch};
use mendel_jvm::probed::{self, ClassBytes};
use mendel_jvm::{RunRequest, RunnerSpec, Selector, TestResult, Verdict};
use mendel_suite::TestCompiler;
use mendel_symbolic::Program;
use mendel_symbolic::run::Origin;

use super::class::{Subject, is_part_of};
use super::site::Site;
use super::targets::Group;
use crate::error::Result;

const TIME_LIMIT: Duration = Duration::from_secs(120);
const TIME_LIMIT_AFTER_HANG: Duration = Duration::from_secs(20);
const MOST_INVOCATIONS_TRACED: usize = 16;

#[derive(Default)]
pub(crate) struct Existing {
    pub classes: Vec<ClassInfo>,
    /// Where their class files are.
    pub folder: Option<PathBuf>,
    /// The goals that passing tests reach, by class and by position in its list. Each has
    /// the test that reaches the fewest others.
    pub reached: HashMap<(String, usize), Selector>,
    /// The lines that they run, if those were probed.
    pub lines: HashSet<u32>,
}

pub(super) fn measure(
    site: &Site,
    main: &[ClassBytes],
    Group { classes: targets, tests, .. }: &Group,
    probes: Probes,
) -> Result<Existing> {
    let (job, module) = (site.job, site.module);
    let sources = site.side.read_tests(module)?;
    if sources.iter().next().is_none() {
        return Ok(Existing::default());
    }
    job.progress.stage("Compiling the existing tests");
    let compiler = TestCompiler { workers: job.workers, side: site.side, module };
    let folder = compiler.cached(&sources, Patch::default(), &[])?.folder;
    let classes = probed::read_classes(&folder)?;
    let classes =
        Vec::from_iter(classes.iter().filter_map(|class| ClassInfo::read(&class.bytes).ok()));
    if job.options.ignores_existing
        || tests.as_ref().is_some_and(|it| it.is_empty())
        || module.test_run.skipped
    {
        return Ok(Existing { classes, folder: Some(folder), ..Existing::default() });
    }

    let (mut probed, mut numbered) = (Vec::new(), Vec::new());
    for class in main.iter().filter(|class| targets.iter().any(|it| is_part_of(&class.name(), it)))
    {
        probed.push((class, Probes { coverage: Some(numbered.len() as u32), ..probes }));
        let count = goals_with(&class.bytes, probes.all_entries).map_or(0, |goals| goals.len());
        numbered.extend((0..count).map(|position| (class.name(), position)));
    }
    let mut run = module.test_run.clone();
    run.classpath.splice(..0, [folder.clone(), probed::cached(job.cache, &probed)?]);
    let filter = run.class_filter()?;
    let roots = classes.iter().filter(|class| filter.includes(&class.name));
    let roots = roots.filter(|class| tests.as_ref().is_none_or(|it| it.contains(&class.name)));
    let request = RunRequest {
        classpath: Vec::new(),
        selectors: roots.map(|class| Selector { root: class.name.clone(), only: None }).collect(),
        time_limit: TIME_LIMIT,
        time_limit_after_hang: TIME_LIMIT_AFTER_HANG,
        watch: Watch::default(),
    };
    job.progress.stage("Running the existing tests, to see what they cover");
    let (mut reached, mut done) = (HashMap::new(), 0);
    let mut lines = HashSet::new();
    let mut note = |result: &TestResult| {
        done += 1;
        job.progress.advance(done, None);
        let run = result.recording.lines.iter().filter(|_| result.verdict == Verdict::Passed);
        lines.extend(run.map(|it| it.1));
        let goals = result.recording.goals.iter().filter(|_| result.verdict == Verdict::Passed);
        let test = Selector { root: result.root.clone(), only: Some(result.id.clone()) };
        let own = (result.recording.goals.len(), test);
        for &goal in goals {
            if reached.get(&goal).is_none_or(|known| own < *known) {
                reached.insert(goal, own.clone());
            }
        }
    };
    let mut runner = job.workers.runner(&RunnerSpec { run, reloaded: Vec::new() })?;
    // In portions, so that the user's interrupt is heard between them.
    for selectors in request.selectors.chunks(8).take_while(|_| !job.cancel.is_cancelled()) {
        runner
            .stream(&RunRequest { selectors: selectors.to_vec(), ..request.clone() }, &mut note)?;
    }
    let named = |(goal, (_, test))| Some((numbered.get(goal as usize).cloned()?, test));
    Ok(Existing {
        lines,
        classes,
        folder: Some(folder),
        reached: reached.into_iter().filter_map(named).collect(),
    })
}

impl Subject {
    /// Runs some of the project's tests with the trace on. Each invocation that passes gives one.
    pub fn trace_existing(
        &self,
        site: &Site,
        tests: Vec<Selector>,
    ) -> Result<(Program, Vec<(Selector, Trace)>)> {
        let own = self.tests.as_deref().map(probed::read_classes).transpose()?.unwrap_or_default();
        let (mut program, mut run) = (Program::new(), site.module.test_run.clone());
        run.classpath.splice(..0, self.tests.clone());
        for (origin, classes) in [(Origin::Main, &self.code[..]), (Origin::Test, &own)] {
            let known = classes.iter().rev().filter(|it| program.add(origin, &it.bytes).is_ok());
            let probed =
                Vec::from_iter(known.map(|it| (it, Probes { trace: true, ..Probes::NONE })));
            run.classpath.insert(0, probed::cached(site.job.cache, &probed)?);
        }
        let request = RunRequest {
            classpath: Vec::new(),
            selectors: tests,
            time_limit: TIME_LIMIT,
            time_limit_after_hang: TIME_LIMIT_AFTER_HANG,
            watch: Watch { trace: true, ..Watch::default() },
        };
        let mut traces = Vec::new();
        let mut note = |result: &TestResult| {
            if result.verdict == Verdict::Passed && result.invocation < MOST_INVOCATIONS_TRACED {
                let test = Selector { root: result.root.clone(), only: Some(result.id.clone()) };
                traces.push((test, result.recording.trace.clone()));
            }
        };
        site.job
            .workers
            .runner(&RunnerSpec { run, reloaded: Vec::new() })?
            .stream(&request, &mut note)?;
        Ok((program, traces))
    }
}
