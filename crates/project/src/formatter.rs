//! Runs the project's own formatter in the copy, where it cannot touch a file of the user's.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::error::{At, ProjectError, Result};
use crate::revision::git;
use crate::revision::snapshot::Entry;
use crate::side::job::Job;
use crate::side::mirror;
use crate::{arguments, platform, process};

/// The word of a command that stands for the files.
const FILES: &str = "{files}";
const MOST_ERROR_LINES: usize = 8;

/// Replaces the bytes of each file, whose path counts from the root, by the formatted ones.
pub fn format(job: &Job, line: &str, files: &mut [(&Path, &mut Vec<u8>)]) -> Result<()> {
    let failure = |message: String| ProjectError::Formatter { command: line.to_owned(), message };
    let words = arguments::split(line);
    let (program, rest) = words.split_first().ok_or_else(|| failure("it is empty".into()))?;
    for (path, bytes) in files.iter() {
        mirror::write(&job.root.join(path), &Entry::holding(bytes.to_vec(), false))?;
    }
    let own = job.root.join(program);
    let mut command = if own.is_file() { platform::script(&own) } else { Command::new(program) };
    git::forget_hook_variables(command.current_dir(job.root));
    for word in rest {
        match word.as_str() {
            FILES => command.args(files.iter().map(|(path, _)| path)),
            _ => command.arg(word),
        };
    }
    let output = process::run(&mut command, &[], job.cancel)?;
    if !output.status.success() {
        let printed = process::printed(&output);
        let last = Vec::from_iter(printed.lines().rev().take(MOST_ERROR_LINES));
        return Err(failure(Vec::from_iter(last.into_iter().rev()).join("\n")));
    }
    let read = |path: &Path| fs::read(job.root.join(path)).at(path);
    let formatted: Vec<_> = files.iter().map(|(path, _)| read(path)).collect::<Result<_>>()?;
    files.iter_mut().zip(formatted).for_each(|((_, bytes), new)| **bytes = new);
    Ok(())
}
