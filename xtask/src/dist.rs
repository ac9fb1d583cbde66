//! Builds the release archive: the binary with its manual, man page and shell completions.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::bench::maven::binary;
use crate::process::output;

const COPIED: [&str; 5] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs", "schemas"];
const WRITTEN: [(&str, &[&str]); 5] = [
    ("man/mendel.1", &["man"]),
    ("completions/mendel.bash", &["completions", "bash"]),
    ("completions/_mendel", &["completions", "zsh"]),
    ("completions/mendel.fish", &["completions", "fish"]),
    ("completions/_mendel.ps1", &["completions", "powershell"]),
];

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The folder for the archive
    #[arg(long, value_name = "DIR", default_value = "target/dist")]
    out: PathBuf,
    /// The binary to pack [default: a release build]
    #[arg(long, value_name = "FILE")]
    mendel: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (mendel, staging) = (binary(arguments.mendel.as_deref())?, tempfile::tempdir()?);
    let (version, workspace) = (env!("CARGO_PKG_VERSION"), env!("CARGO_MANIFEST_DIR"));
    let name = format!("mendel-{version}-{}-{}", env::consts::ARCH, env::consts::OS);
    let folder = staging.path().join(&name);
    copy(&mendel, &folder.join("mendel").with_extension(env::consts::EXE_EXTENSION))?;
    for path in COPIED {
        copy(&Path::new(workspace).join("..").join(path), &folder.join(path))?;
    }
    for (path, words) in WRITTEN {
        let path = folder.join(path);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, output(Command::new(&mendel).args(words))?)?;
    }
    fs::create_dir_all(&arguments.out)?;
    let archive = arguments.out.join(format!("{name}.tar.gz"));
    output(Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(staging.path()).arg(name))?;
    println!("{}", archive.display());
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|child| {
            let child = child?;
            copy(&child.path(), &to.join(child.file_name()))
        });
    }
    fs::create_dir_all(to.with_file_name(""))?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {}", from.display()))
}
