//! Compiles tests against one module of one side. What does not compile is cut out, so that the
//! rest can run.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mendel_java::patch::{Patch, Sources, is_java};
use mendel_java::syntax::Unit;
use mendel_java::tree::Tree;
use mendel_jvm::{CompileRequest, Compiled, Source, Workers};
use mendel_project::Module;

use crate::cuts::{Stub, cut_out};
use crate::error::{Result, SuiteError};
use crate::side::Side;

/// Java sources by their paths from the project's root.
pub type Texts = BTreeMap<PathBuf, Arc<str>>;

#[derive(Clone, Copy)]
pub struct TestCompiler<'a> {
    pub workers: &'a Workers,
    pub side: &'a Side,
    pub module: &'a Module,
}

/// What is left of some tests once they compile.
pub struct Remainder {
    /// What makes `texts` of the sources, stubs included.
    pub patch: Patch,
    pub texts: Texts,
    /// Where the classes are.
    pub folder: PathBuf,
    pub stubs: Vec<Stub>,
}

impl TestCompiler<'_> {
    /// Compiles all of `sources` into the cache. `also` goes at the end of the class path.
    pub fn cached(&self, sources: &Sources, patch: Patch, also: &[PathBuf]) -> Result<Remainder> {
        let compile = |texts: &Texts| {
            let mut request = CompileRequest { trees_of_errors: true, ..self.request(texts, &[])? };
            request.classpath.extend_from_slice(also);
            Ok(self.workers.compile_cached(&request, &self.side.build.root)?)
        };
        self.cutting(sources, patch, |_| true, compile)
    }

    /// Cuts out members until `compile` gives a folder of classes for the wanted files.
    pub fn cutting(
        &self,
        sources: &Sources,
        mut patch: Patch,
        is_wanted: impl Fn(&Path) -> bool,
        compile: impl Fn(&Texts) -> Result<Result<PathBuf, Compiled>>,
    ) -> Result<Remainder> {
        let mut stubs: Vec<Stub> = Vec::new();
        loop {
            let mut texts = patched(sources, &patch);
            texts.retain(|path, _| is_wanted(path));
            let failed = match compile(&texts)? {
                Ok(folder) => return Ok(Remainder { patch, texts, folder, stubs }),
                Err(failed) => failed,
            };
            let errors = failed.errors;
            let units = self.units_of(&texts, failed.trees);
            let cuts = cut_out(self, sources, &patch, &texts, &units, &errors, &mut stubs)?;
            if cuts.is_empty() {
                let error = errors.first().map(|error| error.message.clone()).unwrap_or_default();
                let module = self.module.name.clone();
                return Err(SuiteError::TestsDoNotCompile { module, error });
            }
            patch = patch.then(sources, &cuts)?;
        }
    }

    pub fn request(&self, texts: &Texts, first_on_classpath: &[&Path]) -> Result<CompileRequest> {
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
        let classpath = own.chain(others).chain([self.workers.probe_runtime()?]).collect();
        Ok(CompileRequest {
            sources: texts.iter().map(source).collect(),
            classpath,
            options,
            ..CompileRequest::default()
        })
    }

    /// The typed trees of `texts`, errors or not.
    pub fn parse(
        &self,
        texts: &Texts,
        first_on_classpath: &[&Path],
    ) -> Result<BTreeMap<PathBuf, Unit>> {
        let mut request = self.request(texts, first_on_classpath)?;
        request.trees = request.sources.iter().map(|source| source.path.clone()).collect();
        Ok(self.units_of(texts, self.workers.compile(&request)?.trees))
    }

    pub fn units_of(
        &self,
        texts: &Texts,
        trees: HashMap<PathBuf, Tree>,
    ) -> BTreeMap<PathBuf, Unit> {
        let unit = |(path, tree): (PathBuf, _)| {
            let path = self.side.relative(&path).to_path_buf();
            Some((path.clone(), Unit::new(path.clone(), Arc::clone(texts.get(&path)?), tree)?))
        };
        trees.into_iter().filter_map(unit).collect()
    }
}

/// Every Java source with `patch` applied.
pub fn patched(sources: &Sources, patch: &Patch) -> Texts {
    let texts = sources.iter().filter(|(path, _)| is_java(path)).map(|(path, source)| {
        let edited = patch.file(path).map(|edits| edits.apply(source.text()).into());
        (path.to_path_buf(), edited.unwrap_or_else(|| source.shared_text()))
    });
    texts.collect()
}
