//! Both sides compiled: main code, and as much of each side's own tests as compiles.

use std::collections::BTreeMap;
use std::fs;

use mendel_java::patch::{Patch, Sources};
use mendel_java::source::SourceText;
use mendel_jvm::probed::{ClassBytes, read_classes};
use mendel_jvm::{install_classes, uninstall_classes};
use mendel_project::{Build, Module};
use mendel_suite::{Side, Stub, TestCompiler, patched};

use crate::code::Program;
use crate::error::{Result, ReviewError};
use crate::job::Job;
use crate::sides::{Both, Rev};

pub struct Builds {
    pub sides: Both<Side>,
    /// For each module, in its build's order.
    pub tests: Both<Vec<Tests>>,
}

#[derive(Default)]
pub struct Tests {
    pub sources: Sources,
    pub classes: Vec<ClassBytes>,
    pub stubs: Vec<Stub>,
}

impl Builds {
    pub fn make(job: &Job) -> Result<Self> {
        job.project.base()?;
        job.progress.stage("Reading the build");
        let new = job.project.new_side(job.cancel)?;
        job.progress.stage("Compiling");
        let build = |rev| match rev {
            Rev::New => compile(job, new.clone()),
            Rev::Old => {
                let build = job.project.old_side(&new, job.cancel).map_err(ReviewError::from);
                build
                    .and_then(|build| compile(job, build))
                    .map_err(|error| ReviewError::Base(error.into()))
            }
        };
        let Both { old, new } = Both::in_parallel(job.options.jobs, build).transpose()?;
        Ok(Self { sides: Both { old: old.0, new: new.0 }, tests: Both { old: old.1, new: new.1 } })
    }

    pub fn module(&self, rev: Rev, position: usize) -> &Module {
        &self.sides[rev].build.modules[position]
    }

    /// The position of the other side's module that stands for this one.
    pub fn counterpart(&self, rev: Rev, position: usize) -> Option<usize> {
        let other = &self.sides[rev.other()];
        let found = other.counterpart(&self.sides[rev], self.module(rev, position))?;
        other.build.modules.iter().position(|module| module.dir == found.dir)
    }

    pub fn has_tests(&self) -> bool {
        self.tests.iter().flatten().any(|tests| !tests.classes.is_empty())
    }

    pub fn programs(&self) -> Result<Both<Program>> {
        Both::in_parallel(2, |rev| self.program(rev)).transpose()
    }

    fn program(&self, rev: Rev) -> Result<Program> {
        let (side, mut program) = (&self.sides[rev], Program::default());
        for (position, module) in side.build.modules.iter().enumerate() {
            let mut texts = BTreeMap::new();
            for path in module.main.iter().flat_map(|compilation| &compilation.sources) {
                let text = SourceText::decode(&fs::read(path)?, &module.encoding);
                texts.insert(side.relative(path).into(), text.shared_text());
            }
            program.add(position, false, &side.classes[position], texts);
        }
        for (position, tests) in self.tests[rev].iter().enumerate() {
            program.add(position, true, &tests.classes, patched(&tests.sources, &Patch::default()));
        }
        Ok(program)
    }
}

fn compile(job: &Job, build: Build) -> Result<(Side, Vec<Tests>)> {
    let side = Side::build(job.workers, build)?;
    let compile_tests = |module: &Module| {
        uninstall_classes(&module.test_output)?;
        if module.test.is_none() || !side.build.needs_tests(module) {
            return Ok(Tests::default());
        }
        let sources = side.read_tests(module)?;
        let compiler = TestCompiler { workers: job.workers, side: &side, module };
        let remainder = compiler.cached(&sources, Patch::default(), &[])?;
        install_classes(&remainder.folder, &module.test_output)?;
        Ok(Tests { sources, classes: read_classes(&remainder.folder)?, stubs: remainder.stubs })
    };
    let tests = side.build.modules.iter().map(compile_tests).collect::<Result<_>>()?;
    Ok((side, tests))
}
