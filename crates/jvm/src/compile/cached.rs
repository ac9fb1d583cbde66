//! Compilations cached by content, and a build's main code.
//! Keys leave out where a side lies, so that both sides and later runs share entries.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use mendel_java::source::SourceText;
use mendel_project::{Build, Compilation, Jdk, Key};
use walkdir::WalkDir;

use super::named::in_named_module;
use super::{CompileError, CompileRequest, Compiled, Source, install_classes, uninstall_classes};
use crate::error::JvmError;
use crate::workers::Workers;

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
        let key = compilation_key(request, root, self.jdk())?;
        let entry = self.toolchain.cache.folder("classes", &key, |folder| {
            let output = Some(folder.to_owned());
            let request = CompileRequest { output, trees: Vec::new(), ..request.clone() };
            let compiled = self.compile(&request).map_err(Unfilled::Failure)?;
            if compiled.errors.is_empty() { Ok(()) } else { Err(Unfilled::Rejected(compiled)) }
        });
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

/// All that decides what javac makes of a request, for a side that lies in `root`.
/// Folders on the class path count by the classes that they hold now.
pub fn compilation_key(request: &CompileRequest, root: &Path, jdk: &Jdk) -> io::Result<Key> {
    let mut key = Key::new();
    key.path(&jdk.home).text(&jdk.version).text("options");
    for option in &request.options {
        key.text(&option.replace(&*root.to_string_lossy(), "<root>"));
    }
    key.text("sources");
    for source in &request.sources {
        key.path(source.path.strip_prefix(root).unwrap_or(&source.path)).text(&source.text);
    }
    key.text("class path");
    let processors = request.options.windows(2).filter(|pair| names_processors(&pair[0]));
    let processors = processors.flat_map(|pair| std::env::split_paths(&pair[1]));
    for entry in request.classpath.iter().cloned().chain(processors) {
        if entry.is_dir() {
            add_classes(&mut key, &entry)?;
        } else if entry.is_file() && entry.starts_with(root) {
            key.file(&entry)?;
        } else if entry.is_file() {
            key.stamp(&entry);
        }
    }
    Ok(key)
}

fn names_processors(option: &str) -> bool {
    matches!(option, "-processorpath" | "--processor-path")
}

/// Other resources are left out: filtered ones often hold the time or the side's path.
fn add_classes(key: &mut Key, folder: &Path) -> io::Result<()> {
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path.strip_prefix(folder).unwrap_or(&path);
        let is_class = name.extension().is_some_and(|extension| extension == "class");
        if (is_class || name.starts_with("META-INF/services")) && path.is_file() {
            key.path(name).file(&path)?;
        }
    }
    Ok(())
}

fn relative(mut error: CompileError, root: &Path) -> CompileError {
    error.file = error.file.map(|file| file.strip_prefix(root).unwrap_or(&file).to_owned());
    error
}
