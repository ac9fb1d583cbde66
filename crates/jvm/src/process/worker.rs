//! A JVM and its private channel: lines of JSON on a loopback socket.
//! The port and a token reach it on standard input, where other processes cannot see them.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use mendel_project::Cancel;
use serde::de::DeserializeOwned;

use super::{Process, confinement};
use crate::error::JvmError;

const ACCEPT_POLL: Duration = Duration::from_millis(2);
const CANCEL_POLL: Duration = Duration::from_millis(50);
const TOKEN_LIMIT: Duration = Duration::from_secs(10);
const START_LIMIT: Duration = Duration::from_secs(120);

/// A worker that is this many messages ahead waits, since each may hold megabytes of trace.
const INBOX_SIZE: usize = 32;

pub(crate) struct Worker {
    pub process: Arc<Process>,
    inbox: Receiver<Vec<u8>>,
    outbox: Sender<Vec<u8>>,
    cancel: Cancel,
}

pub(crate) enum Received<T> {
    Message(T),
    /// Nothing came within a moment, so the caller can look at its deadlines.
    Silence,
    Ended,
}

impl Worker {
    /// Starts the JVM and returns at once. Messages sent before it connects wait for it.
    pub fn start(command: Command, cancel: &Cancel) -> Result<Self, JvmError> {
        Self::start_confined(command, cancel, None)
    }

    /// Given a folder, asks the kernel to let the JVM write only there and connect only to Mendel.
    pub fn start_confined(
        command: Command,
        cancel: &Cancel,
        folder: Option<&Path>,
    ) -> Result<Self, JvmError> {
        if cancel.is_cancelled() {
            return Err(JvmError::Cancelled);
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        // The standard library seeds these hashers from the operating system.
        let secret = RandomState::new();
        let token = format!("{:016x}{:016x}", secret.hash_one(0), secret.hash_one(1));
        let port = listener.local_addr()?.port();
        let spawn = || Process::spawn(command, &format!("{port} {token}\n"));
        let process = Arc::new(match folder {
            Some(folder) => confinement::confined(folder, port, spawn)??,
            None => spawn()?,
        });
        let (incoming, inbox) = mpsc::sync_channel(INBOX_SIZE);
        let (outbox, outgoing) = mpsc::channel();
        let link = Link { process: Arc::clone(&process), cancel: cancel.clone() };
        thread::spawn(move || link.serve(listener, &token, incoming, &outgoing));
        Ok(Self { process, inbox, outbox, cancel: cancel.clone() })
    }

    pub fn send(&self, message: &serde_json::Value) {
        let mut line = message.to_string().into_bytes();
        line.push(b'\n');
        // If the worker is gone, the next `receive` says so.
        let _ = self.outbox.send(line);
    }

    pub fn receive<T: DeserializeOwned>(&self) -> Result<Received<T>, JvmError> {
        let line = self.inbox.recv_timeout(CANCEL_POLL);
        if self.cancel.is_cancelled() {
            self.process.kill();
            return Err(JvmError::Cancelled);
        }
        match line {
            Ok(line) => serde_json::from_slice(&line).map(Received::Message).map_err(|error| {
                JvmError::WorkerFailed { words: format!("its message cannot be read: {error}") }
            }),
            Err(RecvTimeoutError::Timeout) => Ok(Received::Silence),
            Err(RecvTimeoutError::Disconnected) => Ok(Received::Ended),
        }
    }

    /// The next message, or `None` if the worker ends or the limit passes first.
    pub fn receive_within<T: DeserializeOwned>(
        &self,
        limit: Duration,
    ) -> Result<Option<T>, JvmError> {
        let start = Instant::now();
        loop {
            match self.receive()? {
                Received::Message(message) => return Ok(Some(message)),
                Received::Silence if start.elapsed() < limit => {}
                Received::Silence | Received::Ended => return Ok(None),
            }
        }
    }

    /// The first message, or `None` if the JVM does not start.
    pub fn greeting<T: DeserializeOwned>(&self) -> Result<Option<T>, JvmError> {
        self.receive_within(START_LIMIT)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.process.kill();
    }
}

/// The background half of a worker, which also ends an idle one when the job is cancelled.
struct Link {
    process: Arc<Process>,
    cancel: Cancel,
}

impl Link {
    fn serve(
        &self,
        listener: TcpListener,
        token: &str,
        incoming: SyncSender<Vec<u8>>,
        outgoing: &Receiver<Vec<u8>>,
    ) {
        let Some((mut socket, reader)) = self.accept(&listener, token) else { return };
        drop(listener);
        thread::spawn(move || forward_lines(reader, &incoming));
        while self.is_alive() {
            match outgoing.recv_timeout(CANCEL_POLL) {
                Ok(line) if socket.write_all(&line).is_ok() => {}
                Err(RecvTimeoutError::Timeout) => {}
                Ok(_) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn is_alive(&self) -> bool {
        if self.cancel.is_cancelled() {
            self.process.kill();
        }
        !self.process.has_ended()
    }

    fn accept(&self, listener: &TcpListener, token: &str) -> Option<(TcpStream, TcpStream)> {
        while self.is_alive() {
            match listener.accept().and_then(|(socket, _)| authenticate(socket, token)) {
                Ok(Some(halves)) => return Some(halves),
                Ok(None) | Err(_) => thread::sleep(ACCEPT_POLL),
            }
        }
        None
    }
}

fn authenticate(
    mut socket: TcpStream,
    token: &str,
) -> std::io::Result<Option<(TcpStream, TcpStream)>> {
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(TOKEN_LIMIT))?;
    let mut presented = vec![0; token.len()];
    socket.read_exact(&mut presented)?;
    socket.set_read_timeout(None)?;
    Ok((presented == token.as_bytes()).then_some((socket.try_clone()?, socket)))
}

fn forward_lines(socket: TcpStream, incoming: &SyncSender<Vec<u8>>) {
    let mut reader = BufReader::with_capacity(1 << 16, socket);
    loop {
        let mut line = Vec::new();
        // A line without its end was cut off by the worker's death.
        let is_whole = reader.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n");
        if !is_whole || incoming.send(line).is_err() {
            return;
        }
    }
}
