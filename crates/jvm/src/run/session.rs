//! Starts a JVM for tests. Once it has said which frameworks it sees, their adapters are compiled
//! against the project's own jars and handed to it, all in the background.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use serde_json::json;

use super::RunnerSpec;
use super::events::Event;
use crate::compile::{CompileRequest, Source};
use crate::error::JvmError;
use crate::process::{Process, Worker, joined, launch_classpath};
use crate::toolchain::{WORKER_OPTIONS, adapter_source};
use crate::workers::Workers;

/// What one test may write to standard output and error.
pub(super) const OUTPUT_LIMIT: u64 = 64 << 20;

/// They come before the project's options, which can therefore overrule them.
const JVM_FLAGS: [&str; 3] = [
    // A JVM that is killed would leave its counters in the temporary folder.
    "-XX:-UsePerfData",
    // Triage needs the stack of every exception, however often it is thrown.
    "-XX:-OmitStackTraceInFastThrow",
    "-Xshare:auto",
];

/// A JVM on its way to being ready. Dropping this ends it.
pub(super) struct Starting {
    process: Arc<Process>,
    preparation: Option<JoinHandle<Result<Worker, JvmError>>>,
}

impl Starting {
    pub fn launch(workers: &Workers, spec: &RunnerSpec) -> Result<Self, JvmError> {
        let toolchain = &workers.toolchain;
        let classes = toolchain.classes()?;
        let mut classpath = system_classpath(spec);
        for entry in classpath.iter().filter(|entry| entry.starts_with(toolchain.cache.root())) {
            // A JVM never looks again at an entry that was missing when it started.
            if !entry.exists() && entry.extension().is_none() {
                fs::create_dir_all(entry)?;
            }
        }
        if spec.run.working_dir.starts_with(toolchain.cache.root()) {
            fs::create_dir_all(&spec.run.working_dir)?;
        }
        classpath.push(classes.worker);
        let mut boot = OsString::from("-Xbootclasspath/a:");
        boot.push(classes.probe);
        let mut java = Command::new(toolchain.jdk.java());
        java.current_dir(&spec.run.working_dir).envs(&spec.run.environment);
        java.args(JVM_FLAGS).args(&spec.run.jvm_args).arg(boot);
        java.arg("-cp").arg(launch_classpath(&classpath, &toolchain.cache)?);
        java.arg("mendel.runner.RunnerMain");
        let worker = Worker::start_confined(java, &toolchain.cancel, workers.scratch.as_deref())?;
        let process = Arc::clone(&worker.process);
        let (workers, spec) = (workers.clone(), spec.clone());
        let preparation = Some(thread::spawn(move || prepare(worker, &workers, &spec)));
        Ok(Self { process, preparation })
    }

    pub fn wait(mut self) -> Result<Worker, JvmError> {
        let outcome = self.preparation.take().and_then(|thread| thread.join().ok());
        let lost = || JvmError::WorkerFailed { words: "its preparation was lost".to_owned() };
        outcome.ok_or_else(lost)?
    }
}

impl Drop for Starting {
    fn drop(&mut self) {
        if self.preparation.is_some() {
            self.process.kill();
        }
    }
}

fn system_classpath(spec: &RunnerSpec) -> Vec<PathBuf> {
    spec.run.classpath.iter().filter(|entry| !spec.reloaded.contains(entry)).cloned().collect()
}

fn prepare(worker: Worker, workers: &Workers, spec: &RunnerSpec) -> Result<Worker, JvmError> {
    let run = &spec.run;
    let Some(Event::Ready { frameworks }) = worker.greeting()? else {
        let words = worker.process.last_words();
        return Err(JvmError::TestJvmDoesNotStart { arguments: run.jvm_args.clone(), words });
    };
    let adapters = adapters(workers, &frameworks, system_classpath(spec))?;
    worker.send(&json!({
        "class_path": joined(&run.classpath)?.to_string_lossy(),
        "adapters": frameworks.keys().collect::<Vec<_>>(),
        "adapter_classes": adapters.to_string_lossy(),
        "groups": run.groups,
        "excluded_groups": run.excluded_groups,
        "platform_parameters": run.platform_parameters,
        "output_limit": OUTPUT_LIMIT,
    }));
    Ok(worker)
}

fn adapters(
    workers: &Workers,
    frameworks: &BTreeMap<String, String>,
    mut classpath: Vec<PathBuf>,
) -> Result<PathBuf, JvmError> {
    let toolchain = &workers.toolchain;
    let mut key = toolchain.key.clone();
    for (adapter, address) in frameworks {
        key.text(adapter).text(address);
    }
    // An address need not name a version, so a jar that was replaced must count too.
    for jar in classpath.iter().filter(|entry| holds_a_framework(entry, frameworks)) {
        key.stamp(jar);
    }
    let _one_at_a_time = toolchain.lock_adapters();
    toolchain.cache.folder("adapters", &key, |folder| {
        let sources = frameworks.keys().filter_map(|adapter| adapter_source(adapter));
        classpath.push(toolchain.classes()?.worker);
        let compiled = workers.compile(&CompileRequest {
            sources: sources
                .map(|(path, text)| Source { path: path.into(), text: text.into() })
                .collect(),
            classpath,
            options: WORKER_OPTIONS.map(str::to_owned).into(),
            output: Some(folder.to_owned()),
            ..CompileRequest::default()
        })?;
        match compiled.errors {
            errors if errors.is_empty() => Ok(()),
            errors => Err(JvmError::UnusableFramework { errors }),
        }
    })
}

fn holds_a_framework(entry: &Path, frameworks: &BTreeMap<String, String>) -> bool {
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    let is_named = frameworks.values().any(|address| address.contains(&*name));
    (is_named || name.contains("junit")) && entry.is_file()
}
