//! The test sources that some tests need, compiled with probes at their calls.
//! Members that do not compile are cut out, since other broken tests share the files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use mendel_bytecode::{Probes, Site, instrument};
use mendel_java::edit::{Edit, Edits};
use mendel_java::lexer;
use mendel_java::stubs::Cut;
use mendel_java::syntax::Unit;
use mendel_jvm::{CompileError, CompileRequest, Source, TestId, Workers};
use mendel_repair::probed::read_classes;
use tempfile::TempDir;

/// Each round cuts what the cuts of the one before broke; real chains are short.
const MAX_ROUNDS: usize = 50;

pub struct Program {
    /// The sources as they were given, with whatever types javac could find.
    pub written: Vec<Unit>,
    /// The sources that the classes came from, if anything had to be cut.
    cut: Option<Vec<Unit>>,
    pub classes: TempDir,
    pub sites: HashMap<String, Site>,
}

impl Program {
    /// Compiles those of the request's sources that the tests can reach.
    pub fn build(workers: &Workers, all: &CompileRequest, tests: &[&TestId]) -> Result<Self> {
        let classes = tempfile::tempdir()?;
        let mut request = CompileRequest {
            sources: needed(&all.sources, tests),
            output: Some(classes.path().to_owned()),
            ..all.clone()
        };
        request.classpath.push(workers.probe_runtime()?);
        let mut written = None;
        for _ in 0..MAX_ROUNDS {
            let (units, errors) = compile(workers, &mut request)?;
            if errors.is_empty() {
                let (written, cut) = match written {
                    Some(written) => (written, Some(units)),
                    None => (units, None),
                };
                return Ok(Self { written, cut, sites: probe(classes.path())?, classes });
            }
            if let Some(error) = errors.iter().find(|error| error.file.is_none()) {
                bail!("the tests cannot be compiled: {error}");
            }
            request.sources.retain_mut(|source| cut_errors(source, &units, &errors).is_some());
            written.get_or_insert(units);
        }
        bail!("the tests still do not compile after {MAX_ROUNDS} rounds of cutting")
    }

    pub fn compiled(&self) -> &[Unit] {
        self.cut.as_ref().unwrap_or(&self.written)
    }
}

fn compile(
    workers: &Workers,
    request: &mut CompileRequest,
) -> Result<(Vec<Unit>, Vec<CompileError>)> {
    if request.sources.is_empty() {
        return Ok(Default::default());
    }
    request.trees = request.sources.iter().map(|source| source.path.clone()).collect();
    let mut compiled = workers.compile(request)?;
    let unit = |source: &Source| {
        Unit::new(source.path.clone(), source.text.clone(), compiled.trees.remove(&source.path)?)
    };
    Ok((request.sources.iter().filter_map(unit).collect(), compiled.errors))
}

/// `None` if the whole file has to go.
fn cut_errors(source: &mut Source, units: &[Unit], errors: &[CompileError]) -> Option<()> {
    let mut edits: Vec<Edit> = Vec::new();
    for error in errors.iter().filter(|error| error.file.as_ref() == Some(&source.path)) {
        let unit = units.iter().find(|unit| unit.path == source.path)?;
        edits.push(Cut::around(unit, error.position)?.edit(0));
    }
    edits.sort_by_key(|edit| (edit.span.start, usize::MAX - edit.span.end));
    edits.dedup_by(|inner, outer| inner.span.start < outer.span.end);
    source.text = Edits::new(edits)?.apply(&source.text).into();
    Some(())
}

/// The files that declare the tests' classes, and all whose top-level classes those mention.
fn needed(sources: &[Source], tests: &[&TestId]) -> Vec<Source> {
    let mut declaring: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, source) in sources.iter().enumerate() {
        top_level_names(&source.text)
            .for_each(|name| declaring.entry(name).or_default().push(index));
    }
    let mut names: Vec<&str> = tests.iter().flat_map(|test| test.class.split(['.', '$'])).collect();
    let mut found = BTreeSet::new();
    while let Some(name) = names.pop() {
        for index in declaring.remove(name).unwrap_or_default() {
            if found.insert(index) {
                names.extend(lexer::words(&sources[index].text));
            }
        }
    }
    found.into_iter().map(|index| sources[index].clone()).collect()
}

fn top_level_names(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut previous) = (0, "");
    lexer::code(text).into_iter().filter(move |&token| {
        depth += i32::from(token == "{") - i32::from(token == "}");
        let keyword = std::mem::replace(&mut previous, token);
        depth == 0 && matches!(keyword, "class" | "interface" | "enum" | "record")
    })
}

fn probe(folder: &Path) -> Result<HashMap<String, Site>> {
    let mut sites = HashMap::new();
    for class in read_classes(folder)? {
        let probed = instrument(&class.bytes, Probes { calls: true, ..Probes::default() })
            .with_context(|| format!("cannot probe {}", class.path.display()))?;
        fs::write(folder.join(class.path), probed.bytes)?;
        sites.extend(probed.sites.into_iter().map(|site| (site.id.clone(), site)));
    }
    Ok(sites)
}
