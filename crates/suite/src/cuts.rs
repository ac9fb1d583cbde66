//! Cuts the members that do not compile out of the tests, and keeps a record of each.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use mendel_java::edit::Edit;
use mendel_java::lexer;
use mendel_java::patch::{Patch, Sources};
use mendel_java::source::line_number;
use mendel_java::stubs::Cut;
use mendel_java::syntax::{Node, Unit};
use mendel_jvm::{CompileError, TestId};

use crate::compiler::{TestCompiler, Texts};
use crate::error::Result;
use crate::side::Place;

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
    /// All the errors in it.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug)]
pub struct Fault {
    /// In the user's text.
    pub position: usize,
    /// javac's key for the message.
    pub code: String,
}

impl Stub {
    /// Whether a node of the user's text starts in what was cut.
    pub fn holds(&self, node: Node) -> bool {
        self.span.contains(&node.span().start) && self.file == node.unit.path
    }
}

/// The edits that remove the code with these errors. Each is noted in `stubs`.
pub(crate) fn cut_out(
    compiler: &TestCompiler,
    sources: &Sources,
    patch: &Patch,
    texts: &Texts,
    units: &BTreeMap<PathBuf, Unit>,
    errors: &[CompileError],
    stubs: &mut Vec<Stub>,
) -> Result<Patch> {
    let mut wanted: Vec<(&Path, Range<usize>, Option<Cut>, &CompileError)> = Vec::new();
    for error in errors {
        let path = error.file.as_deref().map(|file| compiler.side.relative(file));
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
        let number = compiler.first_stub_number() + stubs.len() as u32;
        let original = |span: &Range<usize>| {
            patch.file(path).map_or(span.clone(), |edits| edits.original_span(span))
        };
        let line = sources.get(path).map_or(1, |source| {
            line_number(source.text(), original(&(error.position..error.position)).start)
        });
        let message = one_line(&error.message);
        let is_cause = |stub: &&Stub| {
            let name = if stub.member.method.is_empty() {
                mendel_java::names::simple_name(&stub.member.class)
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
        let is_here = |it: &&CompileError| {
            span.contains(&it.position)
                && it.file.as_deref().is_some_and(|file| compiler.side.relative(file) == path)
        };
        let fault = |it: &CompileError| Fault {
            position: original(&(it.position..it.position)).start,
            code: it.code.clone(),
        };
        let faults = errors.iter().filter(is_here).map(fault).collect();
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
            faults,
        });
    }
    Ok(Patch::new(edits)?)
}

impl TestCompiler<'_> {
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
