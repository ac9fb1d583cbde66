//! Times the `mendel` binary and the project's own Maven build.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};

const POLL: Duration = Duration::from_millis(10);

/// The binary that was named, or else a release build of this workspace's.
pub fn binary(named: Option<&Path>) -> Result<PathBuf> {
    if let Some(named) = named {
        return Ok(path::absolute(named)?);
    }
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--release", "--bin", "mendel", "--message-format=json-render-diagnostics"])
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    let executable = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    };
    let built = String::from_utf8_lossy(&output.stdout).lines().find_map(executable);
    built.context("cargo did not build mendel; name a binary with --mendel")
}

/// B, and the build's first error if it fails.
pub fn time_clean_test(dir: &Path) -> Result<(Duration, Option<String>)> {
    let offline = run_maven(dir, &["-o", "clean", "test"])?;
    if !offline.1.as_ref().is_some_and(|fault| fault.contains("offline")) {
        return Ok(offline);
    }
    // Downloads must not count towards Maven's time.
    run_maven(dir, &["clean", "test"])?;
    run_maven(dir, &["-o", "clean", "test"])
}

pub struct Timed {
    pub time: Duration,
    pub peak_kilobytes: Option<u64>,
    pub output: String,
}

pub fn time_with_empty_cache(mendel: Command) -> Result<Timed> {
    time_with_cache(mendel, tempfile::tempdir()?.path())
}

pub fn time_with_cache(mut mendel: Command, cache: &Path) -> Result<Timed> {
    let folder = tempfile::tempdir()?;
    let (log, output) = (folder.path().join("log"), folder.path().join("output"));
    mendel.env("MENDEL_CACHE", cache).stdin(Stdio::null());
    mendel.stdout(File::create(&output)?).stderr(File::create(&log)?);
    let started = Instant::now();
    let mut child = mendel
        .spawn()
        .with_context(|| format!("cannot start {}", mendel.get_program().display()))?;
    let mut peak_kilobytes = None;
    let status = loop {
        peak_kilobytes = peak_kilobytes.max(peak_resident_kilobytes(child.id()));
        match child.try_wait()? {
            Some(status) => break status,
            None => thread::sleep(POLL),
        }
    };
    let time = started.elapsed();
    ensure!(matches!(status.code(), Some(0 | 1)), "mendel: {status}\n{}", fs::read_to_string(log)?);
    Ok(Timed { time, peak_kilobytes, output: fs::read_to_string(output)? })
}

/// The wall time and, if the build fails, its first error.
pub fn run_maven(dir: &Path, goals: &[&str]) -> Result<(Duration, Option<String>)> {
    let mut maven = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" });
    maven.arg("-B").args(goals).current_dir(dir);
    let started = Instant::now();
    let output = maven.output().context("cannot start mvn; put it on the PATH")?;
    let time = started.elapsed();
    let log = String::from_utf8_lossy(&output.stdout);
    let errors = || log.lines().filter_map(|line| line.strip_prefix("[ERROR] "));
    let error = errors().find(|line| line.contains("offline")).or_else(|| errors().next());
    let fault = error.map_or_else(|| output.status.to_string(), str::to_owned);
    Ok((time, (!output.status.success()).then_some(fault)))
}

/// Of the process itself, without its children.
fn peak_resident_kilobytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}
