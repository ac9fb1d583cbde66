//! Compilations cached by content, and a build's main code.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use mendel_java::source::SourceText;
use mendel_project::{Build, Compilation};

use super::increment::{Earlier, Increment, origins};
use super::inputs::{Inputs, has_processors};
use super::named::in_named_module;
use super::{CompileError, CompileRequest, Compiled, Source, install_classes, uninstall_classes};
use crate::error::JvmError;
use crate::workers::Workers;

const CLASSES: &str = "classes";

/// Why no entry was published.
enum Unfilled {
    Rejected(Compiled),
    Failure(JvmError),
}

impl From<io::Error> for Unfilled {
    fn from(error: io::Error) -> Self {
        Self::Failure(error.into())
    }
}

impl Workers {
    /// Compiles every module's main code, or finds it in the cache, and installs the classes.
    pub fn build_main(&self, build: &Build) -> Result<(), JvmError> {
        for module in &build.modules {
            // Classes of an earlier run would hide that a source is gone, and spoil the key.
            uninstall_classes(&module.main_output)?;
            for compilation in &module.main {
                uninstall_classes(&compilation.output)?;
            }
            for compilation in &module.main {
                let request = CompileRequest::read(compilation, &module.encoding)?;
                let mut compiled = self.compile_cached(&request, &build.root)?;
                if let Err(failed) = &compiled
                    && let Some(named) = in_named_module(request, compilation, &failed.errors)
                {
                    compiled = self.compile_cached(&named, &build.root)?;
                }
                let classes = compiled.map_err(|failed| {
                    let errors =
                        failed.errors.into_iter().map(|error| relative(error, &build.root));
                    let module = module.name.clone();
                    JvmError::MainDoesNotCompile { module, errors: errors.collect() }
                })?;
                install_classes(&classes, &compilation.output)?;
            }
        }
        Ok(())
    }

    /// The cache's folder with the classes of a request, which must only be read; or else the
    /// errors. The request's `output` and `trees` are ignored. `root` is that of its side.
    pub fn compile_cached(
        &self,
        request: &CompileRequest,
        root: &Path,
    ) -> Result<Result<PathBuf, Compiled>, JvmError> {
        let (cache, inputs) = (&self.toolchain.cache, Inputs::of(request, root, self.jdk())?);
        let (key, lineage) = (inputs.key(), inputs.lineage());
        // Of two sides that start together, the second then compiles only what differs.
        let turn = self.compilers.turn_of(lineage.hex());
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = cache.note::<Earlier>(&lineage);
        let entry = cache.folder(CLASSES, &key, |output| {
            let request = &CompileRequest {
                output: Some(output.into()),
                trees: Vec::new(),
                ..request.clone()
            };
            let mut compiled = None;
            if let Some(earlier) = earlier.as_ref().filter(|_| !has_processors(request))
                && let Some(folder) = cache.existing_by_name(CLASSES, &earlier.entry)
            {
                let increment = Increment { request, root, inputs: &inputs, earlier };
                compiled = increment.compile(self, &folder, output).map_err(Unfilled::Failure)?;
            }
            let compiled =
                compiled.map_or_else(|| self.compile(request), Ok).map_err(Unfilled::Failure)?;
            if compiled.errors.is_empty() { Ok(()) } else { Err(Unfilled::Rejected(compiled)) }
        });
        // A few files that are compiled apart would be a poor start for the next whole compilation.
        let is_better = |it: &Earlier| {
            it.entry != key.hex() && 2 * inputs.sources.len() > it.inputs.sources.len()
        };
        if entry.is_ok() && earlier.as_ref().is_none_or(is_better) {
            cache.keep_note(
                &lineage,
                &Earlier { entry: key.hex(), origins: origins(request, root), inputs },
            );
        }
        match entry {
            Ok(folder) => Ok(Ok(folder)),
            Err(Unfilled::Rejected(compiled)) => Ok(Err(compiled)),
            Err(Unfilled::Failure(error)) => Err(error),
        }
    }
}

impl CompileRequest {
    /// Reads and decodes the sources of a compilation. No output and no trees are asked for.
    pub fn read(compilation: &Compilation, encoding: &str) -> Result<Self, JvmError> {
        let sources = compilation.sources.iter().map(|path| match fs::read(path) {
            Ok(bytes) => {
                let text = SourceText::decode(&bytes, encoding).text().into();
                Ok(Source { path: path.clone(), text })
            }
            Err(source) => Err(JvmError::UnreadableSource { path: path.clone(), source }),
        });
        Ok(Self {
            sources: sources.collect::<Result<_, _>>()?,
            classpath: compilation.classpath.clone(),
            options: compilation.options.clone(),
            ..Self::default()
        })
    }
}

fn relative(mut error: CompileError, root: &Path) -> CompileError {
    error.file = error.file.map(|file| file.strip_prefix(root).unwrap_or(&file).to_owned());
    error
}
