//! The options that every command takes.
//! Paths in flags count from `-C`, and paths in the file from the file's folder.

use std::ffi::OsStr;
use std::mem::take;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{env, fs, io, thread};

use mendel_java::assertions::Table;
use mendel_project::{Plain, Settings, Shard, TestChoice};
use mendel_report::Detail;

use crate::arguments::{Common, Format};
use crate::config::{self, Config, ConfigError};
use crate::exit::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

pub struct Options {
    pub config_file: Option<PathBuf>,
    pub settings: Settings,
    pub format: Format,
    pub jobs: usize,
    pub verbosity: Verbosity,
    /// Absolute.
    pub z3: Option<PathBuf>,
    pub formatter: Option<String>,
    pub table: Table,
    /// For the keys that belong to one command.
    pub(super) config: Config,
    pub(super) origins: Origins,
}

/// Where relative paths count from.
pub(super) struct Origins {
    pub flags: PathBuf,
    pub config: PathBuf,
}

impl Options {
    /// `base` is the flag of a command that compares two revisions.
    pub fn settle(common: Common, base: Option<String>) -> Result<Options, Error> {
        let folder = working_folder(&common.folders)?;
        let config_file = config::find(&folder);
        let mut config = config_file.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        let config_folder = config_file.as_deref().and_then(Path::parent).unwrap_or(&folder);
        let origins = Origins { config: config_folder.to_owned(), flags: folder };
        let settings = settings(&common, base, &config, &origins)?;
        let verbosity = verbosity(common.quiet, common.verbose)
            .or(verbosity(config.quiet, config.verbose))
            .unwrap_or(Verbosity::Normal);
        let table = Table::with(take(&mut config.assertion), take(&mut config.constructor))
            .map_err(|error| {
                let path = origins.config.join(config::FILE_NAME);
                ConfigError::Meaning { path, problem: error.to_string() }
            })?;
        let jobs = common.jobs.or(config.jobs).or_else(|| thread::available_parallelism().ok());
        Ok(Options {
            config_file,
            settings,
            format: common.format.or(config.format).unwrap_or_default(),
            jobs: jobs.map_or(1, NonZeroUsize::get),
            verbosity,
            z3: origins.path(common.z3, config.z3.as_ref()),
            formatter: common.formatter.or(config.formatter.take()),
            table,
            config,
            origins,
        })
    }

    /// For a command that has no such report, so that it refuses before it works.
    pub fn without_sarif(self) -> Result<Self, Error> {
        if self.format == Format::Sarif { Err(Error::NoSarif) } else { Ok(self) }
    }

    /// A shard's report is for `mendel merge`, which reads JSON.
    pub fn for_shard(mut self, shard: Option<Shard>) -> Self {
        if shard.is_some() {
            self.format = Format::Json;
        }
        self
    }

    /// A path that the user typed, made absolute.
    pub fn given_path(&self, path: &Path) -> PathBuf {
        self.origins.flags.join(path)
    }

    /// How much a text report shows.
    pub fn detail(&self) -> Detail {
        if self.verbosity == Verbosity::Verbose { Detail::Full } else { Detail::Brief }
    }
}

/// As with git, each `-C` counts from the one before it.
fn working_folder(folders: &[PathBuf]) -> Result<PathBuf, Error> {
    let path: PathBuf = folders.iter().collect();
    let path = if path.as_os_str().is_empty() { PathBuf::from(".") } else { path };
    match fs::canonicalize(&path) {
        Ok(folder) if folder.is_dir() => Ok(folder),
        Ok(_) => Err(Error::NoSuchFolder { path, source: io::ErrorKind::NotADirectory.into() }),
        Err(source) => Err(Error::NoSuchFolder { path, source }),
    }
}

fn verbosity(quiet: bool, verbose: bool) -> Option<Verbosity> {
    verbose.then_some(Verbosity::Verbose).or(quiet.then_some(Verbosity::Quiet))
}

fn settings(
    flags: &Common,
    base: Option<String>,
    config: &Config,
    origins: &Origins,
) -> Result<Settings, Error> {
    let plain = plain(flags, config, origins)?;
    // Without a build file, only `mendel.toml` can mark the root.
    let dir = if plain.is_some() { &origins.config } else { &origins.flags };
    let base = match base {
        Some(base) => Some(base_from(dir, &origins.flags, base)),
        None => config.base.clone().map(|base| base_from(dir, &origins.config, base)),
    };
    let list =
        |flag: &Vec<String>, key: &Vec<String>| if flag.is_empty() { key } else { flag }.clone();
    Ok(Settings {
        dir: dir.clone(),
        base,
        head: None,
        plain,
        jvm_args: list(&flags.jvm_arg, &config.jvm_arg),
        build_args: list(&flags.build_arg, &config.build_arg),
        choice: TestChoice {
            modules: list(&flags.module, &config.module),
            tags: list(&flags.tag, &config.tag),
            excluded_tags: list(&flags.exclude_tag, &config.exclude_tag),
            integration_tests: flags.integration_tests || config.integration_tests,
        },
    })
}

/// The project looks for a base folder from `dir`, so one given from elsewhere becomes absolute.
fn base_from(dir: &Path, origin: &Path, base: String) -> String {
    let folder = origin.join(&base);
    if origin != dir && folder.is_dir() { folder.to_string_lossy().into_owned() } else { base }
}

fn plain(flags: &Common, config: &Config, origins: &Origins) -> Result<Option<Plain>, Error> {
    let plain = Plain {
        classpath: origins.paths(entries(&flags.classpath), entries(&config.classpath)),
        main_src: origins.paths(flags.main_src.clone(), &config.main_src),
        test_src: origins.paths(flags.test_src.clone(), &config.test_src),
        release: flags.release.or(config.release),
        encoding: flags.encoding.clone().or_else(|| config.encoding.clone()),
    };
    if !flags.classpath.is_empty() || !config.classpath.is_empty() {
        return Ok(Some(plain));
    }
    let given = [
        ("main-src", !plain.main_src.is_empty()),
        ("test-src", !plain.test_src.is_empty()),
        ("release", plain.release.is_some()),
        ("encoding", plain.encoding.is_some()),
    ];
    match given.into_iter().find(|&(_, is_given)| is_given) {
        Some((option, _)) => Err(Error::NeedsClasspath { option }),
        None => Ok(None),
    }
}

fn entries(lists: &[impl AsRef<OsStr>]) -> Vec<PathBuf> {
    lists.iter().flat_map(env::split_paths).filter(|path| !path.as_os_str().is_empty()).collect()
}

impl Origins {
    /// Absolute.
    pub fn path(&self, flag: Option<PathBuf>, config: Option<&PathBuf>) -> Option<PathBuf> {
        self.paths(Vec::from_iter(flag), config).pop()
    }

    /// A list in flags replaces the file's.
    fn paths(
        &self,
        flags: Vec<PathBuf>,
        config: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Vec<PathBuf> {
        if flags.is_empty() {
            config.into_iter().map(|path| self.config.join(path)).collect()
        } else {
            flags.iter().map(|path| self.flags.join(path)).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::flags::{DeliveryFlags, RepairFlags};

    /// A project with this configuration, its real root, and flags that start in its `sub` folder.
    fn project(config: &str) -> (tempfile::TempDir, PathBuf, Common) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["sub", "old"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        fs::write(root.join(config::FILE_NAME), config).unwrap();
        let common = Common { folders: vec![root.clone(), "sub".into()], ..Common::default() };
        (folder, root, common)
    }

    #[test]
    fn a_flag_wins_and_the_file_fills_the_gaps() {
        let (_folder, _, common) =
            project("budget = '1m'\ntest-timeout = '3s'\nquiet = true\njvm-arg = '-Da'\njobs = 7");
        let common = Common { verbose: true, jvm_arg: vec!["-Db".into()], ..common };
        let flags = RepairFlags { budget: Some(Duration::from_secs(5)), ..RepairFlags::default() };
        let options = Options::settle(common, None).unwrap();
        let repair = options.for_repair(flags);
        assert_eq!(repair.budget, Duration::from_secs(5));
        assert_eq!(repair.test_time_limit, Duration::from_secs(3));
        assert_eq!((options.verbosity, options.jobs), (Verbosity::Verbose, 7));
        assert_eq!(options.settings.jvm_args, ["-Db"]);
    }

    #[test]
    fn each_path_counts_from_where_it_was_given() {
        let (_folder, root, common) = project("classpath = ['lib/a.jar']\nmain-src = 'code'");
        let common = Common { test_src: vec!["checks".into()], ..common };
        let flags = DeliveryFlags { patch: Some("out.patch".into()), ..DeliveryFlags::default() };
        let options = Options::settle(common, None).unwrap();
        assert_eq!(options.for_delivery(flags).patch, Some(root.join("sub/out.patch")));
        let plain = options.settings.plain.unwrap();
        assert_eq!(options.settings.dir, root);
        assert_eq!(plain.classpath, [root.join("lib/a.jar")]);
        assert_eq!(plain.main_src, [root.join("code")]);
        assert_eq!(plain.test_src, [root.join("sub/checks")]);
    }

    #[test]
    fn a_base_folder_in_the_file_is_found_from_a_subfolder() {
        let (_folder, root, common) = project("base = 'old'");
        let options = Options::settle(common, None).unwrap();
        assert_eq!(options.settings.base.map(PathBuf::from), Some(root.join("old")));
    }

    #[test]
    fn an_option_for_plain_folders_is_refused_without_a_classpath() {
        let (_folder, _, common) = project("release = 11");
        let result = Options::settle(common, None);
        assert!(matches!(result, Err(Error::NeedsClasspath { option: "release" })));
    }
}
