//! A project without a build tool: source folders and a classpath that the user names.
//! It is described as one module, with its output where Maven would put it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{ProjectError, Result};
use crate::jdk::Jdk;
use crate::language::Level;
use crate::layout::Role;
use crate::model::{Compilation, Module, ResourceFolder, TestRun};
use crate::paths::{distinct, is_java, java_sources, normalize};
use crate::platform::real_path;
use crate::revision::snapshot::{self, Snapshot};
use crate::settings::Plain;

const MAIN_SOURCES: &str = "src/main/java";
const TEST_SOURCES: &str = "src/test/java";
const MAIN_OUTPUT: &str = "target/classes";
const TEST_OUTPUT: &str = "target/test-classes";

/// Source folders are relative to the root; the classpath is absolute and may hold wildcards.
#[derive(Debug)]
pub struct PlainLayout {
    root: PathBuf,
    main: Vec<PathBuf>,
    test: Vec<PathBuf>,
    classpath: Vec<PathBuf>,
    release: Option<u32>,
    encoding: String,
}

impl PlainLayout {
    pub fn new(dir: &Path, plain: &Plain) -> Result<Self> {
        let has_default_layout = |folder: &&Path| {
            [MAIN_SOURCES, TEST_SOURCES].iter().any(|src| folder.join(src).is_dir())
        };
        let inside_sources = |folder: &&Path| *folder == dir || dir.starts_with(folder.join("src"));
        let names_sources = !plain.main_src.is_empty() || !plain.test_src.is_empty();
        let above = dir.ancestors().filter(inside_sources).find(has_default_layout);
        let root = above.filter(|_| !names_sources).unwrap_or(dir);
        let classpath: Vec<PathBuf> = plain
            .classpath
            .iter()
            .filter(|entry| !entry.as_os_str().is_empty())
            .map(|entry| dir.join(entry))
            .collect();
        let exists =
            |entry: &Path| wildcard_folder(entry).map_or_else(|| entry.exists(), Path::is_dir);
        if let Some(path) = classpath.iter().find(|entry| !exists(entry)) {
            return Err(ProjectError::NoSuchClasspathEntry { path: path.clone() });
        }
        Ok(Self {
            root: root.to_owned(),
            main: source_folders(root, &plain.main_src, MAIN_SOURCES, "--main-src")?,
            test: source_folders(root, &plain.test_src, TEST_SOURCES, "--test-src")?,
            classpath,
            release: plain.release,
            encoding: plain.encoding.clone().unwrap_or_else(|| "UTF-8".to_owned()),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn source_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.main.iter().chain(&self.test)
    }

    pub fn role(&self, path: &Path) -> Role {
        let depth = |folders: &[PathBuf]| {
            folders
                .iter()
                .filter(|folder| path.starts_with(folder))
                .map(|folder| folder.iter().count())
                .max()
        };
        // One kind of folder may lie inside the other; the innermost decides.
        match (depth(&with_resources(&self.main)), depth(&with_resources(&self.test))) {
            (None, None) => Role::Other,
            (main, test) if main >= test => Role::Main,
            _ => Role::Test,
        }
    }

    /// The revision's files, with its resources in the output folders and nothing else there.
    pub fn with_outputs(&self, files: &Snapshot) -> Snapshot {
        let mut all = files.clone();
        all.retain(|path, _| !path.starts_with(MAIN_OUTPUT) && !path.starts_with(TEST_OUTPUT));
        for (sources, output, role) in
            [(&self.main, MAIN_OUTPUT, Role::Main), (&self.test, TEST_OUTPUT, Role::Test)]
        {
            for folder in with_resources(sources) {
                for (path, entry) in snapshot::under(files, &folder) {
                    let is_code =
                        is_java(path) || path.extension().is_some_and(|end| end == "class");
                    let is_resource =
                        !sources.contains(&folder) || !is_code && self.role(path) == role;
                    if let (true, Ok(inside)) = (is_resource, path.strip_prefix(&folder)) {
                        all.extend(
                            entry
                                .followed(&self.root.join(path))
                                .map(|entry| (Path::new(output).join(inside), entry)),
                        );
                    }
                }
            }
        }
        all
    }

    /// Describes the copy in `copy`. `working` tells which of the user's jars belong to a revision.
    pub fn module(&self, copy: &Path, working: &Snapshot, jdk: &Jdk) -> Result<Module> {
        let (main_output, test_output) = (copy.join(MAIN_OUTPUT), copy.join(TEST_OUTPUT));
        let jars: Vec<PathBuf> =
            self.classpath.iter().flat_map(|entry| self.expand(entry, copy, working)).collect();
        let main_classpath = distinct([main_output.clone()].into_iter().chain(jars));
        let test_classpath = [vec![test_output.clone()], main_classpath.clone()].concat();
        let level = Level { release: self.release, ..Level::default() };
        let options =
            [vec!["-g".to_owned()], level.options(jdk)?, crate::language::processor_discovery(jdk)]
                .concat();
        let compilation =
            |folders: &[PathBuf], others: &[PathBuf], classpath: &[PathBuf], output: &Path| {
                let source_roots: Vec<PathBuf> =
                    folders.iter().map(|folder| normalize(&copy.join(folder))).collect();
                let nested = |other: &&PathBuf| {
                    folders.iter().any(|folder| other.starts_with(folder) && *other != folder)
                };
                let foreign: Vec<PathBuf> =
                    others.iter().filter(nested).map(|other| copy.join(other)).collect();
                let mut sources = java_sources(&source_roots, |_| true);
                sources.retain(|source| {
                    !foreign
                        .iter()
                        .chain([&main_output, &test_output])
                        .any(|folder| source.starts_with(folder))
                });
                let (classpath, options, output) =
                    (classpath.to_vec(), options.clone(), output.to_owned());
                (!sources.is_empty()).then_some(Compilation {
                    source_roots,
                    sources,
                    classpath,
                    options,
                    output,
                })
            };
        let resources =
            with_resources(&self.test).into_iter().rev().map(|folder| copy.join(folder));
        Ok(Module {
            name: self.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            dir: copy.to_owned(),
            encoding: self.encoding.clone(),
            main: compilation(&self.main, &self.test, &main_classpath, &main_output)
                .into_iter()
                .collect(),
            test: compilation(&self.test, &self.main, &test_classpath, &test_output),
            test_resources: resources
                .filter(|source| source.is_dir())
                .map(|source| ResourceFolder { source, output: test_output.clone() })
                .collect(),
            test_run: TestRun {
                working_dir: copy.to_owned(),
                classpath: test_classpath,
                jvm_args: vec!["-ea".to_owned(), format!("-Dbasedir={}", copy.display())],
                includes: vec!["**/*".to_owned()],
                excludes: vec!["**/*$*".to_owned()],
                reuse_jvm: true,
                ..TestRun::default()
            },
            main_output,
            test_output,
        })
    }

    /// A jar that is part of the project is taken from the copy, so that each revision has its own.
    fn expand(&self, entry: &Path, copy: &Path, working: &Snapshot) -> Vec<PathBuf> {
        let relative =
            |path: &Path| normalize(path).strip_prefix(&self.root).map(Path::to_owned).ok();
        let is_versioned = |jar: &Path| relative(jar).is_some_and(|jar| working.contains_key(&jar));
        let in_copy =
            |path: &Path| relative(path).map(|path| copy.join(path)).filter(|path| path.exists());
        let Some(folder) = wildcard_folder(entry) else {
            return vec![
                in_copy(entry).filter(|_| is_versioned(entry)).unwrap_or_else(|| entry.to_owned()),
            ];
        };
        let copied = in_copy(folder).map(|folder| jars_in(&folder)).unwrap_or_default();
        let mut others = jars_in(folder);
        others.retain(|jar| copied.is_empty() || !is_versioned(jar));
        [copied, others].concat()
    }
}

fn source_folders(
    root: &Path,
    given: &[PathBuf],
    default: &str,
    option: &'static str,
) -> Result<Vec<PathBuf>> {
    if given.is_empty() {
        return Ok(vec![default.into()]);
    }
    let inside = |folder: &PathBuf| {
        let path = normalize(&root.join(folder));
        let real = real_path(&path).ok().filter(|real| real.is_dir());
        let real = real.ok_or_else(|| ProjectError::NoSuchFolder { path: path.clone(), option })?;
        let relative =
            real.strip_prefix(root).or_else(|_| path.strip_prefix(root)).map(Path::to_owned);
        relative.map_err(|_| ProjectError::OutsideProject { path, root: root.to_owned() })
    };
    given.iter().map(inside).collect()
}

/// The source folders, which may hold resources too, and the `resources` folder beside each.
fn with_resources(sources: &[PathBuf]) -> Vec<PathBuf> {
    distinct(
        sources
            .iter()
            .cloned()
            .chain(sources.iter().map(|folder| folder.with_file_name("resources"))),
    )
}

fn wildcard_folder(entry: &Path) -> Option<&Path> {
    entry.parent().filter(|_| entry.ends_with("*"))
}

fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut jars: Vec<PathBuf> = files
        .filter(|file| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("jar")))
        .collect();
    jars.sort();
    jars
}
