//! One module of one side, with a set of test sources and the JVM that runs them.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use mendel_bytecode::Probes;
use mendel_java::api::Api;
use mendel_java::assertions::Table;
use mendel_java::lexer;
use mendel_java::patch::{Sources, is_java};
use mendel_java::source::SourceText;
use mendel_java::syntax::Unit;
use mendel_jvm::Runner;
use mendel_project::{Compilation, Module};
use mendel_suite::Side;
use walkdir::WalkDir;

use super::trace::TracedLab;
use crate::error::Result;
use crate::job::Job;
use crate::probed::{self, ClassBytes};

pub struct Lab<'a> {
    pub job: &'a Job<'a>,
    pub side: &'a Side,
    pub module: &'a Module,
    /// The test sources, and the resources that a strategy has looked at.
    pub sources: RefCell<Sources>,
    /// Test resources that take the place of the module's own.
    pub foreign_resources: Option<PathBuf>,
    pub(super) runner: RefCell<Option<Runner>>,
    /// A second JVM, whose assertion libraries have trace probes.
    pub(super) tracing_runner: RefCell<Option<Runner>>,
    pub(super) probed_main: OnceCell<PathBuf>,
    pub(super) traced: OnceCell<TracedLab>,
    /// For each file, its last tree with a hash of the version. Tests that share a helper go through
    /// the same drafts of it.
    pub(super) latest_trees: RefCell<HashMap<PathBuf, (u64, Rc<Unit>)>>,
    /// For each test source, the others that it names a class of.
    mentions: OnceCell<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl<'a> Lab<'a> {
    pub fn new(job: &'a Job<'a>, side: &'a Side, module: &'a Module, sources: Sources) -> Self {
        Self {
            job,
            side,
            module,
            sources: RefCell::new(sources),
            foreign_resources: None,
            runner: RefCell::default(),
            tracing_runner: RefCell::default(),
            probed_main: OnceCell::new(),
            traced: OnceCell::new(),
            latest_trees: RefCell::default(),
            mentions: OnceCell::new(),
        }
    }

    pub fn table(&self) -> &'a Table {
        &self.job.options.table
    }

    pub fn api(&self) -> &'a Api {
        self.side.api()
    }

    pub fn is_main(&self, binary: &str) -> bool {
        self.api().class(binary).is_some()
    }

    /// The language level of the tests.
    pub fn release(&self) -> u32 {
        self.module
            .test
            .as_ref()
            .and_then(Compilation::release)
            .unwrap_or(self.job.workers.jdk().major)
    }

    /// The main classes of all the modules that the tests run with.
    pub(super) fn main_classes(&self) -> impl Iterator<Item = &'a ClassBytes> {
        self.side.classes_under_test(self.module)
    }

    /// Gives main code its probes. Only classes that differ from `old` have their lines traced.
    pub fn probe_main(&self, old: &Side) -> Result<()> {
        let unchanged: HashSet<&[u8]> =
            old.classes.iter().flatten().map(|class| class.bytes.as_slice()).collect();
        let probes = |bytes: &[u8]| Probes {
            ambient: true,
            exits: true,
            lines: !unchanged.contains(bytes),
            ..Probes::default()
        };
        let classes: Vec<_> =
            self.main_classes().map(|class| (class, probes(&class.bytes))).collect();
        let folder = probed::cached(self.job.cache, &classes)?;
        self.probed_main.get_or_init(|| folder);
        Ok(())
    }

    /// The test resources that `wanted` accepts by path and size, read so that they can be edited.
    pub fn resources(&self, wanted: impl Fn(&Path, u64) -> bool) -> Vec<(PathBuf, SourceText)> {
        let folders = self
            .module
            .test_resources
            .iter()
            .map(|folder| WalkDir::new(&folder.source).sort_by_file_name());
        let files = folders
            .flatten()
            .flatten()
            .filter(|entry| entry.file_type().is_file() && !is_java(entry.path()));
        let read = |entry: walkdir::DirEntry| {
            let path = self.side.relative(entry.path()).to_path_buf();
            entry.metadata().ok().filter(|metadata| wanted(&path, metadata.len()))?;
            // From the user's own tree, since a test may have written to the copy.
            let known = self.sources.borrow().get(&path).cloned();
            let text = known.or_else(|| {
                Some(SourceText::decode(
                    &fs::read(self.job.project.root().join(&path)).ok()?,
                    "UTF-8",
                ))
            })?;
            self.sources.borrow_mut().insert(path.clone(), text.clone());
            Some((path, text))
        };
        files.filter_map(read).collect()
    }

    /// The test sources that `file` needs, itself included, judged by the names in them.
    pub fn needed_by(&self, file: &Path) -> Vec<PathBuf> {
        closure(file, |file| self.mentions().get(file).cloned().unwrap_or_default())
    }

    /// The test sources that need `file`, itself included.
    pub fn dependents_of(&self, file: &Path) -> Vec<PathBuf> {
        closure(file, |file| {
            let users =
                self.mentions().iter().filter(|(_, named)| named.iter().any(|other| other == file));
            users.map(|(user, _)| user.clone()).collect()
        })
    }

    fn mentions(&self) -> &HashMap<PathBuf, Vec<PathBuf>> {
        self.mentions.get_or_init(|| {
            let sources = self.sources.borrow();
            let files = || sources.iter().filter(|(path, _)| is_java(path));
            let mut by_name: HashMap<&str, Vec<&Path>> = HashMap::new();
            for (path, _) in files() {
                by_name
                    .entry(path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default())
                    .or_default()
                    .push(path);
            }
            let named_in = |text: &str| {
                let words: HashSet<&str> = lexer::words(text).collect();
                words
                    .into_iter()
                    .filter_map(|word| by_name.get(word))
                    .flatten()
                    .map(|path| path.to_path_buf())
                    .collect()
            };
            files().map(|(path, source)| (path.to_path_buf(), named_in(source.text()))).collect()
        })
    }
}

fn closure(start: &Path, neighbours: impl Fn(&Path) -> Vec<PathBuf>) -> Vec<PathBuf> {
    let mut found = std::collections::BTreeSet::from([start.to_path_buf()]);
    let mut pending = vec![start.to_path_buf()];
    while let Some(file) = pending.pop() {
        pending.extend(neighbours(&file).into_iter().filter(|next| found.insert(next.clone())));
    }
    found.into_iter().collect()
}
