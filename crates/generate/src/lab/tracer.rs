//! Compiles sequences with their literals as inputs, and runs them with the trace on.

use std::path::{Path, PathBuf};

use mendel_bytecode::{MemberRef, Probes};
use mendel_java::recording::Trace;
use mendel_jvm::invoke::Wanted;
use mendel_jvm::probed::{self, ClassBytes};
use mendel_jvm::{Source, guarded};
use mendel_symbolic::Program;
use mendel_symbolic::expr::{Assignment, Const};
use mendel_symbolic::run::{InputSource, Origin, Run};

use super::{Invokers, Orders, Trial};
use crate::catalogue::{CallId, Catalogue, TypeId};
use crate::error::Result;
use crate::number::Number;
use crate::sequence::{Expr, Sequence, Statement};
use crate::subject::{Site, Subject};
use crate::write;

const TRACED: Probes = Probes { trace: true, ..guarded::GUARDED };
const FUEL: u32 = 20_000;
const LONGEST_TEXT: usize = 2_000;

pub(crate) struct Tracer<'a> {
    site: &'a Site<'a>,
    subject: &'a Subject,
    /// The classes of main code that get probes.
    main: Vec<&'a ClassBytes>,
    /// Started at the first trace, since many classes never need it.
    started: Option<(Invokers<'a>, PathBuf)>,
}

#[derive(Default)]
pub(crate) struct Traces {
    pub program: Program,
    /// The first run of each sequence, in which classes were initialised. Only if asked for.
    pub cold: Vec<Trace>,
    /// One for each sequence.
    pub warm: Vec<Option<Trace>>,
}

impl<'a> Tracer<'a> {
    pub fn new(site: &'a Site<'a>, subject: &'a Subject, main: Vec<&'a ClassBytes>) -> Self {
        Self { site, subject, main, started: None }
    }

    pub fn trace(&mut self, sequences: &[&Sequence], wants_cold: bool) -> Result<Traces> {
        let (site, subject) = (self.site, self.subject);
        if sequences.is_empty() {
            return Ok(Traces::default());
        }
        let folder = site.job.cache.scratch()?;
        let names = self.compile(sequences, folder.path())?;
        let mut program = Program::new();
        let mut own = probed::read_classes(folder.path())?;
        own.extend(probed::read_classes(subject.helpers.path())?);
        let mut known = |origin, classes: &mut dyn Iterator<Item = &ClassBytes>| {
            classes.for_each(|class| drop(program.add(origin, &class.bytes)));
        };
        known(Origin::Main, &mut self.main.iter().copied());
        known(Origin::Test, &mut own.iter());
        probed::write(folder.path(), &Vec::from_iter(own.iter().map(|class| (class, TRACED))))?;

        let (invoker, main) = self.start()?;
        let mut stage = subject.stage(site, folder.path());
        stage.classpath.insert(1, main.clone());
        let first = stage.members.len();
        let member = |owner| MemberRef { owner, name: "run".into(), descriptor: "()V".into() };
        stage.members.extend(names.into_iter().map(member));
        let call = |index: usize| Expr::Call(CallId((first + index) as u16), Vec::new());
        let alone = |index| Sequence {
            statements: vec![Statement { name: 0, of: TypeId(0), expr: call(index) }],
        };
        let calls = Vec::from_iter((0..sequences.len()).map(alone));
        invoker.load(stage);
        let trials = Vec::from_iter(calls.iter().map(Trial::from));
        let mut run = |traces| -> Result<Vec<Option<Trace>>> {
            let wanted = Wanted { traces, ..Wanted::default() };
            let orders = Orders { catalogue: &subject.catalogue, bars: &[], fuel: FUEL, wanted };
            let outcomes = invoker.run(&trials, orders)?.into_iter();
            Ok(outcomes.map(|it| Some(it.details.recording?.trace)).collect())
        };
        let cold = run(wants_cold)?.into_iter().flatten().collect();
        Ok(Traces { program, cold, warm: run(true)? })
    }

    /// Its JVM, for runs that measure coverage instead.
    pub fn covering(&mut self) -> Result<&mut Invokers<'a>> {
        let stage = self.subject.stage(self.site, self.subject.with_coverage.path());
        let (invoker, _) = self.start()?;
        invoker.load(stage);
        Ok(invoker)
    }

    fn start(&mut self) -> Result<&mut (Invokers<'a>, PathBuf)> {
        let started = match self.started.take() {
            Some(started) => started,
            None => {
                let invoker = self.site.invokers(1)?;
                let main = Vec::from_iter(self.main.iter().map(|&class| (class, TRACED)));
                (invoker, probed::cached(self.site.job.cache, &main)?)
            }
        };
        Ok(self.started.insert(started))
    }

    /// Returns the class of each sequence. One that does not compile is simply missing later.
    fn compile(&self, sequences: &[&Sequence], output: &Path) -> Result<Vec<String>> {
        let drivers = |is_raw| {
            let numbered = sequences.iter().enumerate();
            numbered
                .map(move |(index, it)| write::driver(self.site, self.subject, it, index, is_raw))
        };
        let (names, sources): (Vec<String>, Vec<Source>) = drivers(false).unzip();
        let mut libraries =
            vec![self.site.job.workers.probe_runtime()?, self.subject.helpers.path().into()];
        libraries.extend_from_slice(&self.subject.help.classpath);
        self.site.compile_what_compiles(sources, &libraries, output)?;
        // Reflection ignores generics, so some sequences compile only without them.
        let compiled = probed::class_names(output);
        if names.iter().any(|name| !compiled.contains(name)) {
            let raw = drivers(true).filter(|it| !compiled.contains(&it.0)).map(|it| it.1);
            self.site.compile_what_compiles(raw.collect(), &libraries, output)?;
        }
        Ok(names)
    }
}

/// Whether a traced run has this part of a sequence as an input.
pub(crate) fn is_input(part: &Expr) -> bool {
    matches!(part, Expr::Number(_) | Expr::Text(_))
}

/// The sequence whose trace gave `run`, with the values of a solution in the place of its own.
pub(crate) fn with_values(
    catalogue: &Catalogue,
    sequence: &Sequence,
    run: &Run,
    solution: &Assignment,
) -> Sequence {
    let mut changed = sequence.clone();
    for (input, value) in solution {
        let Some(&InputSource::Literal(index)) = run.inputs.get(input.0 as usize) else {
            continue;
        };
        match (changed.part_mut(catalogue, index as usize, &is_input), value) {
            (Some((Expr::Text(text), _)), Const::Str(new)) if new.len() <= LONGEST_TEXT => {
                *text = new[..].into()
            }
            (Some((Expr::Number(old), _)), _) => {
                *old = match *value {
                    Const::Float(new) => Number::fraction(old.kind, new.into()),
                    Const::Double(new) => Number::fraction(old.kind, new),
                    _ => value.as_integer().map_or(*old, |new| Number::whole(old.kind, new)),
                }
            }
            _ => {}
        }
    }
    changed
}
