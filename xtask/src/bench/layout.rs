//! The options that say how a project is built and run, for any benchmark.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use mendel_project::{Plain, Settings};

#[derive(Debug, Default, clap::Args)]
pub struct Layout {
    /// Jars and folders for a project without a build tool, from the current folder
    #[arg(long, value_name = "PATHS")]
    pub classpath: Option<String>,
    /// Main sources, inside the project [default: src/main/java]
    #[arg(long, value_name = "DIR", requires = "classpath")]
    pub main_src: Vec<PathBuf>,
    /// Tests, inside the project. Whatever is under a `src/test` counts as tests too
    #[arg(long, value_name = "DIR")]
    pub test_src: Vec<PathBuf>,
    /// The Java release to compile for
    #[arg(long, value_name = "N", requires = "classpath")]
    pub release: Option<u32>,
    /// The sources' character set
    #[arg(long, value_name = "NAME", requires = "classpath")]
    pub encoding: Option<String>,
    /// An argument for the JVMs that run tests
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    pub jvm_arg: Vec<String>,
}

impl Layout {
    pub fn settings(&self, dir: &Path, base: Option<&str>) -> Result<Settings> {
        let plain = |classpath: &String| -> Result<Plain> {
            let entries = env::split_paths(classpath).filter(|entry| !entry.as_os_str().is_empty());
            Ok(Plain {
                classpath: entries.map(path::absolute).collect::<Result<_, _>>()?,
                main_src: self.main_src.clone(),
                test_src: self.test_src.clone(),
                release: self.release,
                encoding: self.encoding.clone(),
            })
        };
        Ok(Settings {
            dir: dir.to_owned(),
            base: base.map(String::from),
            head: None,
            choice: Default::default(),
            plain: self.classpath.as_ref().map(plain).transpose()?,
            jvm_args: self.jvm_arg.clone(),
            build_args: Vec::new(),
        })
    }
}
