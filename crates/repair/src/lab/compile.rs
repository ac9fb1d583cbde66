//! Compiling versions of the tests. Code that does not compile is cut out, so the rest can run.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mendel_java::edit::Edit;
use mendel_java::lexer;
use mendel_java::patch::{Patch, is_java};
use mendel_java::source::line_number;
use mendel_java::stubs::Cut;
use mendel_java::syntax::{Node, Unit};
use mendel_jvm::{CompileError, CompileRequest, Source, TestId};

use super::bench::Lab;
use super::run::Subject;
use super::version::Version;
use crate::error::{RepairError, Result};
use crate::result::Place;

type Texts = BTreeMap<PathBuf, Arc<str>>;

/// Code that was cut out because it does not compile.
#[derive(Clone, Debug)]
pub struct Stub {
    pub number: u32,
    pub file: PathBuf,
    /// In the user's text.
    pub span: Range<usize>,
    /// The member's class and name; the name is empty for a class or an import.
    pub member: TestId,
    /// The test methods that were declared in what was cut.
    pub tests: Vec<TestId>,
    pub removes_declaration: bool,
    /// The error that it all goes back to, which may be in a member that this one uses.
    pub error: String,
    pub place: Place,
}

impl<'a> Version<'a> {
    /// Compiles all the lab's tests with `patch`, cutting out members until the rest compiles.
    pub fn compile(lab: &'a Lab<'a>, mut patch: Patch) -> Result<Self> {
        let mut stubs: Vec<Stub> = Vec::new();
        loop {
            let texts = lab.texts(&patch);
            let request = CompileRequest { trees_of_errors: true, ..lab.request(&texts, &[])? };
            let failed = match lab.job.workers.compile_cached(&request, &lab.side.build.root)? {
                Ok(folder) => {
                    let mut version = Version::new(lab, patch, texts, folder)?;
                    version.stubs = stubs;
                    return Ok(version);
                }
                Err(failed) => failed,
            };
            let errors = failed.errors;
            let units = lab.units_of(&texts, failed.trees);
            let cuts = cut_out(lab, &patch, &texts, &units, &errors, &mut stubs)?;
            if cuts.is_empty() {
                let error = errors.first().map(|error| error.message.clone()).unwrap_or_default();
                return Err(RepairError::TestsDoNotCompile {
                    module: lab.module.name.clone(),
                    error,
                });
            }
            patch = patch.then(&lab.sources.borrow(), &cuts)?;
        }
    }

    /// A draft in which `patch`, which includes this version's own, is applied.
    /// `None` if it does not compile.
    pub fn draft(&'a self, patch: Patch) -> Result<Option<Version<'a>>> {
        let texts = self.lab.texts(&patch);
        self.draft_of(patch, texts, None)
    }

    /// A draft that is quicker to make, and in which only tests of the subject's name can be run.
    pub fn draft_for(&'a self, patch: Patch, subject: &Subject) -> Result<Option<Version<'a>>> {
        let texts = self.lab.texts(&patch);
        self.draft_of(patch, texts, Some(subject))
    }

    /// A draft of the very text that would be written, unused imports removed.
    pub fn final_draft(&'a self, patch: Patch) -> Result<Option<Version<'a>>> {
        let mut texts = self.lab.texts(&patch);
        let updates = self.lab.sources.borrow().apply(&patch)?;
        texts.extend(
            updates
                .into_iter()
                .filter(|update| is_java(&update.path))
                .map(|update| (update.path, update.after_text.into())),
        );
        self.draft_of(patch, texts, None)
    }

    fn draft_of(
        &'a self,
        patch: Patch,
        mut texts: Texts,
        focus: Option<&Subject>,
    ) -> Result<Option<Version<'a>>> {
        let (lab, root) = (self.lab, self.root.unwrap_or(self));
        let edited: Vec<PathBuf> = texts
            .iter()
            .filter(|(path, text)| root.files.get(*path).is_none_or(|file| file.text != **text))
            .map(|(path, _)| path.clone())
            .collect();
        let mut stale: BTreeSet<PathBuf> = edited.iter().cloned().collect();
        // javac copies a constant into each class that uses it.
        for (path, _) in patch
            .without(&root.patch)
            .edits()
            .filter(|(path, edit)| root.is_in_shared_field(path, &edit.span))
        {
            stale.extend(lab.dependents_of(path));
        }
        texts.retain(|path, _| stale.contains(path));
        let scratch = lab.job.cache.scratch()?;
        let folder = scratch.path().join("classes");
        std::fs::create_dir_all(&folder)?;
        let mut compiled = texts.clone();
        for (path, text) in &mut compiled {
            if let Some(less) = focus.and_then(|subject| root.focused(path, &patch, subject)) {
                *text = less;
            }
        }
        let request = CompileRequest {
            output: Some(folder.clone()),
            ..lab.request(&compiled, &[&root.folder])?
        };
        let errors =
            if texts.is_empty() { Vec::new() } else { lab.job.workers.compile(&request)?.errors };
        if let Some(error) = errors.first() {
            tracing::debug!(%error, "a draft does not compile");
            return Ok(None);
        }
        Ok(Some(Version::new(lab, patch, texts, folder)?.into_draft_of(root, scratch)))
    }

    /// The trees of `texts`, typed against this version and its main code, errors or not.
    pub fn parse(&self, texts: &Texts) -> Result<BTreeMap<PathBuf, Unit>> {
        let folders: Vec<&Path> = self.layers().map(|layer| layer.folder.as_path()).collect();
        let mut request = self.lab.request(texts, &folders)?;
        request.trees = request.sources.iter().map(|source| source.path.clone()).collect();
        Ok(self.lab.units_of(texts, self.lab.job.workers.compile(&request)?.trees))
    }
}

impl Lab<'_> {
    /// Every Java source with `patch` applied.
    fn texts(&self, patch: &Patch) -> Texts {
        let sources = self.sources.borrow();
        let patched = sources.iter().filter(|(path, _)| is_java(path)).map(|(path, source)| {
            (
                path.to_path_buf(),
                patch.file(path).map_or_else(
                    || source.shared_text(),
                    |edits| edits.apply(source.text()).into(),
                ),
            )
        });
        patched.collect()
    }

    fn request(&self, texts: &Texts, first_on_classpath: &[&Path]) -> Result<CompileRequest> {
        let source = |(path, text): (&PathBuf, &Arc<str>)| Source {
            path: self.side.build.root.join(path),
            text: Arc::clone(text),
        };
        let (classpath, options) = match &self.module.test {
            Some(compilation) => (&compilation.classpath, compilation.options.clone()),
            None => (&self.module.test_run.classpath, Vec::new()),
        };
        // Classes installed earlier would hide that a declaration was cut out.
        let others = classpath.iter().filter(|entry| **entry != self.module.test_output).cloned();
        let own = first_on_classpath.iter().map(|folder| folder.to_path_buf());
        let classpath = own.chain(others).chain([self.job.workers.probe_runtime()?]).collect();
        Ok(CompileRequest {
            sources: texts.iter().map(source).collect(),
            classpath,
            options,
            ..CompileRequest::default()
        })
    }

    fn units_of(
        &self,
        texts: &Texts,
        trees: std::collections::HashMap<PathBuf, mendel_java::tree::Tree>,
    ) -> BTreeMap<PathBuf, Unit> {
        let unit = |(path, tree): (PathBuf, _)| {
            let path = self.side.relative(&path).to_path_buf();
            Some((path.clone(), Unit::new(path.clone(), Arc::clone(texts.get(&path)?), tree)?))
        };
        trees.into_iter().filter_map(unit).collect()
    }
}

/// The edits that remove the code with these errors. Each is noted in `stubs`.
fn cut_out(
    lab: &Lab,
    patch: &Patch,
    texts: &Texts,
    units: &BTreeMap<PathBuf, Unit>,
    errors: &[CompileError],
    stubs: &mut Vec<Stub>,
) -> Result<Patch> {
    let mut wanted: Vec<(&Path, Range<usize>, Option<Cut>, &CompileError)> = Vec::new();
    for error in errors {
        let path = error.file.as_deref().map(|file| lab.side.relative(file));
        let Some((path, text)) = path
            .and_then(|path| texts.get_key_value(path))
            .filter(|(_, text)| !text.trim().is_empty())
        else {
            continue;
        };
        let cut = units.get(path).and_then(|unit| Cut::around(unit, error.position));
        wanted.push((path, cut.as_ref().map_or(0..text.len(), Cut::span), cut, error));
    }
    // The widest cut goes first, and the ones inside it are not needed.
    wanted.sort_by_key(|(path, span, ..)| (*path, span.start, std::cmp::Reverse(span.end)));
    wanted.dedup_by(|later, earlier| later.0 == earlier.0 && later.1.start < earlier.1.end);

    let earlier_rounds = stubs.len();
    let mut edits = Vec::new();
    for (path, span, cut, error) in wanted {
        let number = lab.first_stub_number() + stubs.len() as u32;
        let original = |span: &Range<usize>| {
            patch.file(path).map_or(span.clone(), |edits| edits.original_span(span))
        };
        let line = lab.sources.borrow().get(path).map_or(1, |source| {
            line_number(source.text(), original(&(error.position..error.position)).start)
        });
        let message = one_line(&error.message);
        let is_cause = |stub: &&Stub| {
            let name = if stub.member.method.is_empty() {
                mendel_java::value_ops::simple_name(&stub.member.class)
            } else {
                &stub.member.method
            };
            let is_inside = stub.file == path && original(&span).contains(&stub.span.start);
            is_inside
                || (stub.removes_declaration
                    && lexer::words(&message).take(6).any(|word| word == name))
        };
        let cause = stubs[..earlier_rounds]
            .iter()
            .find(is_cause)
            .map(|stub| (stub.error.clone(), stub.place.clone()));
        let (error, place) = cause.unwrap_or((message, Place { file: path.into(), line }));
        let inside: Vec<Node> = match &cut {
            Some(cut) => cut.holder.descendants().collect(),
            None => units.get(path).into_iter().flat_map(Unit::nodes).collect(),
        };
        let tests = inside
            .into_iter()
            .filter(|node| node.is_test_method() && node.member() == Some(*node))
            .filter_map(id_of)
            .collect();
        let whole_file =
            || TestId { class: class_of_file(path, &texts[path]), method: String::new() };
        let member = cut.as_ref().and_then(|cut| id_of(cut.holder)).unwrap_or_else(whole_file);
        let removes_declaration = cut.as_ref().is_none_or(Cut::removes_declaration);
        edits.push((path, cut.map_or_else(|| Edit::delete(span.clone()), |cut| cut.edit(number))));
        stubs.push(Stub {
            number,
            file: path.into(),
            span: original(&span),
            member,
            tests,
            removes_declaration,
            error,
            place,
        });
    }
    Ok(Patch::new(edits)?)
}

impl Lab<'_> {
    /// Numbers differ between modules, since one module's tests may run into another's stubs.
    fn first_stub_number(&self) -> u32 {
        const STUBS_A_MODULE: u32 = 1 << 20;
        let position =
            self.side.build.modules.iter().position(|module| module.dir == self.module.dir);
        position.unwrap_or_default() as u32 % 2048 * STUBS_A_MODULE
    }
}

fn id_of(member: Node) -> Option<TestId> {
    let class = member.enclosing_class()?;
    let method = if class == member { "" } else { member.name() };
    Some(TestId { class: class.symbol()?.class.clone(), method: method.into() })
}

fn class_of_file(path: &Path, text: &str) -> String {
    let package = mendel_java::imports::Header::read(text).package;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    if package.is_empty() { name.into() } else { format!("{package}.{name}") }
}

/// javac's message without its lines of detail, except the one that names a missing symbol.
fn one_line(message: &str) -> String {
    let mut lines = message.lines().map(str::trim);
    let first = lines.next().unwrap_or_default().trim_end_matches(';');
    lines
        .next()
        .and_then(|line| line.strip_prefix("symbol:"))
        .map_or(first.into(), |symbol| format!("{first}: {}", symbol.trim()))
}
