//! The loop: search until coverage stalls, wait for help, and search again until told to finish.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use mendel_generate::result::Generated;
use mendel_generate::session::{self, Frontier, Session};
use mendel_generate::{GenerateError, Job};
use mendel_report::count;
use serde_json::{Value, json};

use crate::command::{Command, Order};
use crate::help_text::HelpText;
use crate::host::Host;
use crate::server::Server;
use crate::view;

/// How often the files of help are read, since they may be saved in another editor.
const GLANCE: Duration = Duration::from_millis(100);
/// How often the page hears from a running search.
const PULSE: Duration = Duration::from_millis(250);

pub(crate) struct Desk<'a> {
    job: &'a Job<'a>,
    pub server: &'a Server,
    pub host: &'a dyn Host,
    pub session: Session<'a>,
    pub frontier: Frontier,
    /// The help class and `mendel.toml` as they were last run. `None` if they must be run again.
    pub seen: Option<[HelpText; 2]>,
    /// Why the help cannot be used as it is.
    pub fault: Option<String>,
    /// The same for `mendel.toml` alone, which is read again only when it changes.
    pub settings_fault: Option<String>,
    /// Seconds of search, and the branches that were covered from then on.
    timeline: Vec<(f64, usize)>,
    /// The seconds of search at which each round ended.
    pauses: Vec<f64>,
}

#[derive(PartialEq, Eq)]
enum Next {
    Resume,
    Finish,
}

/// Runs until the page says to finish or the job is stopped. `deliver` writes the tests.
pub fn assist<E: From<GenerateError> + ToString>(
    job: &Job,
    server: &Server,
    (host, stall): (&dyn Host, Duration),
    deliver: &mut dyn FnMut(Generated) -> Result<(), E>,
) -> Result<(), E> {
    let ending = session::open(job, |session| {
        server.board.post([("subject", view::subject(&session, host, stall))]);
        host.say(&format!("Open {}", server.address()));
        let mut desk = Desk {
            job,
            server,
            host,
            session,
            frontier: Frontier::default(),
            seen: None,
            fault: None,
            settings_fault: None,
            timeline: Vec::new(),
            pauses: Vec::new(),
        };
        while desk.round(stall)? == Next::Resume {}
        server.board.post([("phase", json!("writing"))]);
        let generated = desk.session.finish()?;
        let outcome = view::outcome(&generated, host);
        deliver(generated).map(|()| outcome)
    });
    if let Some(text) = server.board.section("draft")["text"].as_str() {
        host.say(&format!("The page's editor held this text, which was not saved:\n\n{text}"));
    }
    let outcome = match &ending {
        Ok(outcome) => outcome.clone(),
        Err(error) => json!({ "error": error.to_string() }),
    };
    server.board.post([("phase", json!("finished")), ("outcome", outcome)]);
    server.board.linger();
    ending.map(drop)
}

impl Desk<'_> {
    fn round(&mut self, stall: Duration) -> Result<Next, GenerateError> {
        let board = &self.server.board;
        board.post([("phase", json!("searching")), ("frontier", Value::Null)]);
        let mut order = self.search(stall)?;
        self.frontier = Frontier::default();
        let is_leaving = order.as_ref().is_some_and(|it| matches!(it.command, Command::Finish));
        if !is_leaving && !self.job.cancel.is_cancelled() {
            board.post([("phase", json!("analysing"))]);
            self.job.progress.stage("Finding the frontier");
            self.frontier = self.session.frontier()?;
            self.post_progress();
            self.seen = None;
            self.glance()?;
            self.announce();
        }
        while !self.job.cancel.is_cancelled() {
            if let Some(next) = order.map(|it| self.carry_out(it)).transpose()?.flatten() {
                return Ok(next);
            }
            order = match self.server.orders.recv_timeout(GLANCE) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => received.ok(),
            };
            self.glance()?;
        }
        // What was saved a moment ago still counts.
        self.glance()?;
        Ok(Next::Finish)
    }

    /// Any order ends the search, and is returned.
    fn search(&mut self, stall: Duration) -> Result<Option<Order>, GenerateError> {
        let (start, earlier) = (Instant::now(), self.pauses.last().copied().unwrap_or(0.0));
        let now = || earlier + start.elapsed().as_secs_f64();
        let (before, mut order, mut pulse) = (self.session.branches(), None, start);
        self.timeline.push((earlier, before.covered));
        let (server, timeline, pauses) = (self.server, &mut self.timeline, &self.pauses);
        server.board.post([("progress", view::progress(before, timeline, pauses, earlier))]);
        self.session.search(stall, &mut |covered| {
            if timeline.last().is_none_or(|last| last.1 != covered) {
                timeline.push((now(), covered));
            }
            if pulse.elapsed() >= PULSE {
                pulse = Instant::now();
                server.board.post([("progress", view::progress(before, timeline, pauses, now()))]);
            }
            order = order.take().or_else(|| server.orders.try_recv().ok());
            order.is_some()
        })?;
        self.pauses.push(now());
        self.post_progress();
        Ok(order)
    }

    /// The clock stands still between rounds.
    fn post_progress(&mut self) {
        let (branches, now) = (self.session.branches(), self.pauses.last().copied().unwrap_or(0.0));
        self.timeline.push((now, branches.covered));
        let progress = view::progress(branches, &self.timeline, &self.pauses, now);
        self.server.board.post([("progress", progress)]);
    }

    fn announce(&self) {
        let (branches, frontier) =
            (self.session.branches(), view::frontier(&self.frontier, self.host));
        self.server.board.post([("phase", json!("paused")), ("frontier", frontier)]);
        self.host.say(&format!(
            "Paused at {} of {} branches, with {} on the frontier.",
            branches.covered,
            branches.total,
            count(self.frontier.targets.len(), "goal")
        ));
        self.job.progress.stage("Waiting for help; Ctrl-C writes the tests and ends");
    }

    fn carry_out(
        &mut self,
        Order { command, answer }: Order,
    ) -> Result<Option<Next>, GenerateError> {
        self.glance()?;
        let next = match command {
            Command::Resume => Some(Next::Resume),
            Command::Finish => Some(Next::Finish),
            _ => None,
        };
        let result = match command {
            Command::Resume | Command::Finish => self.fault.clone().map_or(Ok(json!({})), Err),
            Command::Propose { goal, text } => self.propose(goal, &text),
            Command::Advise { obstacle, text } => self.advise(obstacle, &text),
            Command::Save { text, base } => self.save(&text, &base),
            Command::Mark { goal, reason } => self.mark(goal, &reason),
            Command::AddFile { name, content } => self.add_file(&name, &content),
            Command::Pause | Command::Draft { .. } => Ok(json!({})),
        };
        self.glance()?;
        if next == Some(Next::Finish) && result.is_err() {
            self.announce();
        }
        let next = next.filter(|_| result.is_ok());
        // The page may be gone.
        let _ = answer.send(result);
        Ok(next)
    }
}
