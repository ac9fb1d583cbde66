//! A running Z3 that answers SMT-LIB scripts. Z3 overruns its own timeouts, so a question that is
//! late or cancelled is ended by killing the process, with all that it started.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::control::Cancel;
use crate::platform;

/// Z3 is asked to echo this after each script, to mark the end of its reply.
const END_OF_REPLY: &str = "end-of-reply";
const MEMORY_LIMIT: &str = "-memory:2048";
const CANCEL_POLL: Duration = Duration::from_millis(10);

/// Why there is no reply. The process is gone afterwards, and a new session must be started.
#[derive(Debug, thiserror::Error)]
pub enum Silence {
    #[error("it did not answer in time")]
    Late,
    #[error("it was cancelled")]
    Cancelled,
    #[error("it ended{}{}", if .0.is_empty() { "" } else { ", saying: " }, .0)]
    Ended(String),
    #[error(transparent)]
    CannotStart(#[from] io::Error),
}

#[derive(Debug)]
pub struct Z3Session {
    /// Taken when it is killed, since the id of its group may be reused afterwards.
    child: Option<Child>,
    scripts: Sender<String>,
    lines: Receiver<String>,
}

impl Z3Session {
    pub fn start(program: &Path) -> Result<Self, Silence> {
        let ((output, z3_output), (z3_input, mut input)) = (io::pipe()?, io::pipe()?);
        let mut command = Command::new(program);
        command.args(["-in", "-smt2", MEMORY_LIMIT]);
        command.stdin(z3_input).stdout(z3_output.try_clone()?).stderr(Stdio::from(z3_output));
        platform::start_own_group(&mut command);
        tracing::debug!(?command, "starting");
        let child = Some(command.spawn()?);

        // Writing blocks too, once a busy Z3 has let the pipe fill up.
        let (scripts, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            to_write.iter().try_for_each(|text| input.write_all(text.as_bytes()))
        });
        let (read, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| read.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self { child, scripts, lines })
    }

    /// All that Z3 prints for this script.
    pub fn ask(
        &mut self,
        script: &str,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Result<String, Silence> {
        // If Z3 has ended, its last words will say why.
        let _ = self.scripts.send(format!("{script}\n(echo \"{END_OF_REPLY}\")\n"));
        self.listen(deadline, cancel).inspect_err(|_| self.kill())
    }

    fn listen(&self, deadline: Instant, cancel: &Cancel) -> Result<String, Silence> {
        let mut reply = String::new();
        loop {
            if cancel.is_cancelled() {
                return Err(Silence::Cancelled);
            }
            let left = deadline.checked_duration_since(Instant::now()).ok_or(Silence::Late)?;
            match self.lines.recv_timeout(left.min(CANCEL_POLL)) {
                Ok(line) if line.trim_end() == END_OF_REPLY => return Ok(reply),
                Ok(line) => reply.extend([line.trim_end(), "\n"]),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Silence::Ended(reply.lines().next().unwrap_or("").to_owned()));
                }
            }
        }
    }

    fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            // These fail only if it has ended by itself.
            let _ = platform::kill_group(&mut child).or_else(|_| child.kill());
            let _ = child.wait();
        }
    }
}

impl Drop for Z3Session {
    fn drop(&mut self) {
        self.kill();
    }
}
