//! A project as the rest of Mendel sees it: two revisions, each ready to be compiled.
//! Opening one is cheap; files are read and build tools run when a side is asked for.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cache::Cache;
use crate::choice::TestChoice;
use crate::control::Cancel;
use crate::error::{At, ProjectError, Result};
use crate::jdk::Jdk;
use crate::key::Key;
use crate::layout::Layout;
use crate::model::{Build, Module};
use crate::own_tests::{self, ReportedTest};
use crate::paths::{is_java, normalize, slashed};
use crate::plain::PlainLayout;
use crate::platform::real_path;
use crate::revision::base::{Base, Origin};
use crate::revision::pair::Revisions;
use crate::revision::snapshot::{self, Snapshot};
use crate::settings::Settings;
use crate::side::job::Job;
use crate::side::metadata;
use crate::side::mirror::mirror;
use crate::side::place::{Place, Side};
use crate::tool::Tool;
use crate::{formatter, gradle, maven, other_languages};

#[derive(Debug)]
pub struct Project {
    revisions: Revisions,
    jvm_args: Vec<String>,
    build_args: Vec<String>,
    place: Place,
    cache: Cache,
    jdk: Jdk,
    /// Takes the place of `jdk` for all but the build tool.
    toolchain: Option<Jdk>,
    choice: TestChoice,
}

impl Project {
    /// Finds the project around `settings.dir`, and holds a place in the cache until it is dropped.
    pub fn open(settings: Settings, cache: &Cache, jdk: &Jdk) -> Result<Self> {
        let dir = real_path(&Path::new(".").join(&settings.dir)).ok().filter(|dir| dir.is_dir());
        let dir = dir.ok_or(ProjectError::NoSuchFolder { path: settings.dir, option: "-C" })?;
        let tool = Tool::detect(&dir, settings.plain.as_ref())?;
        Ok(Self {
            place: Place::take(cache, tool.root())?,
            revisions: Revisions::new(tool, settings.base, settings.head, &dir, cache.root())?,
            jvm_args: settings.jvm_args,
            build_args: settings.build_args,
            cache: cache.clone(),
            jdk: jdk.clone(),
            toolchain: None,
            choice: settings.choice,
        })
    }

    /// Takes on the newest JDK that the build asks for, and returns the one to compile and test with.
    pub fn adopt_toolchain(&mut self, cancel: &Cancel) -> Result<&Jdk> {
        let files = || self.revisions.new_files(&self.place, cancel);
        let homes = match &self.revisions.tool {
            Tool::Maven(reactor) if maven::has_toolchains() => {
                self.in_new_copy(cancel, |job| maven::toolchains(job, reactor))?
            }
            Tool::Gradle(_) if gradle::may_name_toolchain(files()?) => {
                self.in_new_copy(cancel, gradle::toolchains)?
            }
            _ => Vec::new(),
        };
        self.toolchain = homes.iter().filter_map(|it| Jdk::at(it).ok()).max_by_key(|it| it.major);
        Ok(self.toolchain.as_ref().unwrap_or(&self.jdk))
    }

    /// Says what becomes of sources in other JVM languages, if there are any.
    pub fn note_on_languages(&self, cancel: &Cancel) -> Result<Option<String>> {
        let files = self.revisions.new_files(&self.place, cancel)?;
        Ok(other_languages::note(files.keys().map(PathBuf::as_path)))
    }

    /// Gives these files of the new side, by their paths from the root, to a formatter's command.
    pub fn format(
        &self,
        command: &str,
        files: &mut [(&Path, &mut Vec<u8>)],
        cancel: &Cancel,
    ) -> Result<()> {
        self.in_new_copy(cancel, |job| formatter::format(job, command, files))
    }

    /// Names the Java sources of the new side, wherever they are checked out.
    pub fn fingerprint(&self, cancel: &Cancel) -> Result<Key> {
        Ok(fingerprint(self.revisions.new_files(&self.place, cancel)?))
    }

    /// The same for the base.
    pub fn old_fingerprint(&self, cancel: &Cancel) -> Result<Key> {
        Ok(fingerprint(self.revisions.old(&self.place, cancel)?))
    }

    /// The user's folder, which Mendel only reads.
    pub fn root(&self) -> &Path {
        self.revisions.tool.root()
    }

    pub fn layout(&self) -> Layout {
        self.revisions.tool.layout()
    }

    /// The root relative to git's top level; empty outside a repository.
    pub fn path_in_repository(&self) -> PathBuf {
        self.revisions
            .repository
            .as_ref()
            .map(|repository| repository.prefix.clone())
            .unwrap_or_default()
    }

    pub fn base(&self) -> Result<Base> {
        Ok(self.revisions.base(&Cancel::default())?.0.clone())
    }

    /// Copies the new side into the cache and describes its build. Every call starts afresh:
    /// the output folders hold the processed resources and no classes of an earlier compilation.
    pub fn new_side(&self, cancel: &Cancel) -> Result<Build> {
        self.in_new_copy(cancel, |job| self.build(job))
    }

    /// The same for the base. It comes second, so that it finds the build tool's answer for the
    /// new side in the cache and, as a rule, needs no call of its own.
    pub fn old_side(&self, _new: &Build, cancel: &Cancel) -> Result<Build> {
        let revision = match &self.revisions.base(cancel)?.1 {
            Origin::Commit(commit) => commit,
            Origin::Folder(_) => "HEAD",
        };
        let files = self.revisions.old(&self.place, cancel)?;
        self.in_copy(Side::Old, files, revision, cancel, |job| self.build(job))
    }

    /// The files that were added, removed or edited since the base, sorted and relative to the root.
    pub fn changed_files(&self, cancel: &Cancel) -> Result<Vec<PathBuf>> {
        Ok(snapshot::differences(
            self.revisions.old(&self.place, cancel)?,
            self.revisions.new_files(&self.place, cancel)?,
        ))
    }

    /// A file as the base has it, whatever has happened in the copy since.
    pub fn old_bytes(&self, relative: &Path) -> Option<Vec<u8>> {
        self.revisions.old(&self.place, &Cancel::default()).ok()?.get(relative)?.bytes()
    }

    /// The same for the new side.
    pub fn new_bytes(&self, relative: &Path) -> Option<Vec<u8>> {
        self.revisions.new_files(&self.place, &Cancel::default()).ok()?.get(relative)?.bytes()
    }

    /// Lets the build tool build and test the new side, in its copy, and returns its verdicts on the
    /// tests in Java. `None` if there is no tool.
    pub fn own_tests(&self, cancel: &Cancel) -> Result<Option<Vec<ReportedTest>>> {
        self.in_new_copy(cancel, |job| {
            mirror(job.files, job.root, cancel)?;
            let failure = match &self.revisions.tool {
                Tool::Maven(reactor) => maven::run_tests(job, reactor)?,
                Tool::Gradle(_) => gradle::run_tests(job)?,
                Tool::Plain(_) => return Ok(None),
            };
            let mut tests = own_tests::reported(job.root, |path| !job.files.contains_key(path));
            let files = || job.files.keys().map(PathBuf::as_path);
            tests.retain(|test| !other_languages::holds(files(), &test.class));
            failure.filter(|_| tests.is_empty()).map_or(Ok(Some(tests)), Err)
        })
    }

    fn in_new_copy<T>(&self, cancel: &Cancel, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
        let files = self.revisions.new_files(&self.place, cancel)?;
        self.in_copy(Side::New, files, self.revisions.new_revision()?, cancel, work)
    }

    fn in_copy<T>(
        &self,
        side: Side,
        files: &Snapshot,
        revision: &str,
        cancel: &Cancel,
        work: impl FnOnce(&Job) -> Result<T>,
    ) -> Result<T> {
        let repository = self.revisions.repository.as_ref();
        // The copy keeps the folder's name and its depth in the repository, since builds use both.
        let name = repository.map_or(self.root(), |repository| &repository.top).file_name();
        let top = self.place.side(side).join(name.unwrap_or_default());
        let root = normalize(&top.join(self.path_in_repository()));
        match repository.and_then(|repository| Some((repository, repository.commit(revision)?))) {
            Some((repository, commit)) => metadata::write(&top, repository, &commit, cancel)?,
            None => metadata::remove(&top)?,
        }
        let what = match (side, &self.revisions.head) {
            (Side::New, None) => format!("the project in {}", self.root().display()),
            (Side::New, Some(head)) => format!("the project as of `{head}`"),
            (Side::Old, _) => format!("the project as of `{}`", self.base()?.label),
        };
        work(&Job {
            files,
            root: &root,
            home: self.root(),
            side,
            place: &self.place,
            cache: &self.cache,
            jdk: &self.jdk,
            toolchain: self.toolchain.as_ref().unwrap_or(&self.jdk),
            build_args: &self.build_args,
            what,
            cancel,
        })
    }

    fn build(&self, job: &Job) -> Result<Build> {
        let mut modules = match &self.revisions.tool {
            Tool::Maven(reactor) => maven::modules(job, reactor)?,
            Tool::Gradle(_) => gradle::modules(job)?,
            Tool::Plain(plain) => vec![self.plain_module(plain, job)?],
        };
        if job.side == Side::New {
            self.choice.check(&modules, job.root)?;
        }
        for module in &mut modules {
            self.choice.apply(module, job.root);
            module.test_run.jvm_args.extend_from_slice(&self.jvm_args);
            for folder in [&module.main_output, &module.test_output, &module.test_run.working_dir] {
                if folder.starts_with(job.root) {
                    fs::create_dir_all(folder).at(folder)?;
                }
            }
        }
        Ok(Build { root: job.root.to_owned(), modules })
    }

    fn plain_module(&self, plain: &PlainLayout, job: &Job) -> Result<Module> {
        mirror(&plain.with_outputs(job.files), job.root, job.cancel)?;
        let mut module = plain.module(job.root, self.revisions.working(job.cancel)?, &self.jdk)?;
        job.complete_junit(&mut module)?;
        Ok(module)
    }
}

fn fingerprint(files: &Snapshot) -> Key {
    let mut key = Key::new();
    for (path, entry) in files.iter().filter(|(path, _)| is_java(path)) {
        key.text(&slashed(path)).bytes(entry.hash.as_bytes());
    }
    key
}
