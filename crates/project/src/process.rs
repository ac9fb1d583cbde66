//! Runs a tool to its end and collects what it prints.
//! The tool and everything that it started are killed if the job is cancelled.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Output};
use std::thread;
use std::time::{Duration, Instant};

use crate::control::Cancel;
use crate::error::{ProjectError, Result};
use crate::platform;

const SHORTEST_PAUSE: Duration = Duration::from_micros(300);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

pub fn run(command: &mut Command, input: &[u8], cancel: &Cancel) -> Result<Output> {
    let started = Instant::now();
    let outcome = run_until_cancelled(command, input, cancel);
    tracing::debug!(?command, elapsed = ?started.elapsed(), "ran");
    let program = Path::new(command.get_program()).to_owned();
    outcome
        .map_err(|cause| ProjectError::CannotRun { program, cause })?
        .ok_or(ProjectError::Cancelled)
}

pub fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[output.stdout.as_slice(), &output.stderr].concat()).into_owned()
}

fn run_until_cancelled(
    command: &mut Command,
    input: &[u8],
    cancel: &Cancel,
) -> io::Result<Option<Output>> {
    // Unlike pipes, files never fill up, and a daemon that inherits one does not hold us back.
    let (mut stdin, stdout, stderr) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    platform::start_own_group(command);
    let mut child =
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let mut pause = SHORTEST_PAUSE;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(Output { status, stdout: content(stdout)?, stderr: content(stderr)? }));
        }
        if cancel.is_cancelled() {
            platform::kill_group(&mut child).or_else(|_| child.kill())?;
            child.wait()?;
            return Ok(None);
        }
        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause + pause / 4);
    }
}

fn content(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn cancelling_kills_the_tool_and_what_it_started() {
        let folder = tempfile::tempdir().unwrap();
        let (pipe, cancel) = (folder.path().join("pipe"), Cancel::default());
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let mut shell = Command::new("sh");
        shell.args(["-c", "(sleep 30; echo survived) > pipe & wait"]).current_dir(folder.path());
        thread::scope(|scope| {
            let running = scope.spawn(|| run(&mut shell, &[], &cancel));
            // The pipe opens once the grandchild runs, and ends once that is gone.
            let reader = File::open(&pipe).unwrap();
            cancel.cancel();
            assert_eq!(io::read_to_string(reader).unwrap(), "");
            assert!(matches!(running.join().unwrap(), Err(ProjectError::Cancelled)));
        });
    }
}
