//! The population: every literal of a module's tests that goes into expected values only.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail};
use mendel_java::assertions::Table;
use mendel_java::syntax::{Node, Unit};
use mendel_java::value::Value;
use mendel_jvm::{CompileRequest, Selector, Workers, install_classes};
use mendel_project::{Build, Module};
use mendel_repair::probed::read_classes;

use super::flow::{End, Flow};
use super::index::Index;

pub struct Literal {
    /// Its place among the censuses.
    pub module: usize,
    /// Relative to the project's root.
    pub file: PathBuf,
    /// With its sign.
    pub span: Range<usize>,
    pub line: u32,
    pub text: String,
    pub value: Value,
    /// Whether only signs, casts and parentheses stand between it and its assertion.
    pub is_direct: bool,
    /// The tests that may meet it.
    pub tests: BTreeSet<Selector>,
}

impl Literal {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.display(), self.line)
    }
}

pub struct Suite {
    pub module: String,
    pub encoding: String,
    pub tests: Vec<Selector>,
}

#[derive(Default)]
pub struct Census {
    pub suites: Vec<Suite>,
    pub literals: Vec<Literal>,
}

impl Census {
    pub fn take(workers: &Workers, build: &Build) -> Result<Self> {
        workers.build_main(build)?;
        let mut main_classes = HashSet::new();
        for module in &build.modules {
            let paths =
                read_classes(&module.main_output)?.into_iter().map(|it| it.path.with_extension(""));
            main_classes.extend(paths.map(|path| path.to_string_lossy().replace(['/', '\\'], ".")));
        }
        let (mut census, table) = (Self::default(), Table::default());
        for module in build.modules.iter().filter(|module| !module.test_run.skipped) {
            let units = units(workers, build, module)?;
            let patterns = module.test_run.class_filter()?;
            let index = Index::new(&units, |class| patterns.includes(class));
            let is_expected = |node: &Node| {
                Flow::new(&index, &table, &main_classes).follow(*node, &[]) == End::Expected
            };
            let sites = units.iter().flat_map(Unit::nodes).filter(is_site).filter(is_expected);
            let number = census.suites.len();
            census.literals.extend(sites.filter_map(|site| describe(site, number, &index, &table)));
            census.suites.push(Suite {
                module: module.name.clone(),
                encoding: module.encoding.clone(),
                tests: index.all_tests(),
            });
        }
        Ok(census)
    }
}

fn units(workers: &Workers, build: &Build, module: &Module) -> Result<Vec<Unit>> {
    let Some(tests) = &module.test else { return Ok(Vec::new()) };
    let classes = tempfile::tempdir()?;
    let mut request = CompileRequest::read(tests, &module.encoding)?;
    request.sources.sort_by(|a, b| a.path.cmp(&b.path));
    request.trees = request.sources.iter().map(|source| source.path.clone()).collect();
    request.output = Some(classes.path().into());
    let mut compiled = workers.compile(&request)?;
    if let Some(error) = compiled.errors.first() {
        bail!("the tests do not compile: {error}");
    }
    // The tests of a later module may use these.
    install_classes(classes.path(), &module.test_output)?;
    let unit = |source: mendel_jvm::Source| {
        let path = source.path.strip_prefix(&build.root).ok()?.into();
        Unit::new(path, source.text, compiled.trees.remove(&source.path)?)
    };
    Ok(request.sources.into_iter().filter_map(unit).collect())
}

/// A literal other than `null`, taken together with its sign.
fn is_site(node: &Node) -> bool {
    let is_signed = node.parent().is_some_and(|parent| parent.signed_literal().is_some());
    !is_signed && node.signed_literal().is_some_and(|value| value != Value::Null)
}

fn describe<'a>(
    site: Node<'a>,
    module: usize,
    index: &Index<'a>,
    table: &Table,
) -> Option<Literal> {
    let member = site.member()?;
    let holder = site.ancestors().find(|outer| outer.bare() != site)?;
    // A call in a field's initializer may throw, and then no test of the class runs.
    let may_throw = member.is("VARIABLE") && site.ancestors().any(Node::is_call);
    let mut tests = index.tests_through(member);
    tests.extend(may_throw.then(|| index.tests_beside(member)).into_iter().flatten());
    (!tests.is_empty()).then_some(Literal {
        module,
        file: site.unit.path.clone(),
        span: site.span(),
        line: site.line(),
        text: site.text().into(),
        value: site.signed_literal()?,
        is_direct: table.is_assertion_call(holder),
        tests,
    })
}
