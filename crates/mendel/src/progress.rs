//! Progress on standard error: one line that redraws itself in a terminal,
//! and a plain line for each stage in a log.

use std::env;
use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use mendel_project::Progress;

use crate::console;
use crate::options::Verbosity;

const WAITING: &str = "{spinner:.cyan} {elapsed:>3.dim} {wide_msg}";
const COUNTING: &str = "{spinner:.cyan} {elapsed:>3.dim} {msg} {pos}";
const MEASURING: &str = "{spinner:.cyan} {elapsed:>3.dim} {msg} {bar:24.cyan/dim} {pos}/{len}";

pub enum Meter {
    Silent,
    Lines,
    Bar(ProgressBar),
}

impl Meter {
    /// Also starts the log that `--verbose` asks for, which a bar would only garble.
    pub fn start(verbosity: Verbosity) -> Meter {
        match verbosity {
            Verbosity::Quiet => Meter::Silent,
            Verbosity::Verbose => {
                start_log();
                Meter::Lines
            }
            Verbosity::Normal if can_redraw() => {
                let bar = ProgressBar::new_spinner().with_style(style(WAITING));
                if bar.is_hidden() {
                    return Meter::Lines;
                }
                bar.enable_steady_tick(Duration::from_millis(100));
                Meter::Bar(bar)
            }
            Verbosity::Normal => Meter::Lines,
        }
    }

    /// Prints a line that stays.
    pub fn say(&self, line: &str) {
        match self {
            Meter::Silent => {}
            Meter::Lines => console::status(line),
            Meter::Bar(bar) => bar.suspend(|| console::status(line)),
        }
    }
}

impl Progress for Meter {
    fn stage(&self, what: &str) {
        if let Meter::Bar(bar) = self {
            bar.set_style(style(WAITING));
            bar.set_message(what.to_owned());
        } else {
            self.say(what);
        }
    }

    fn advance(&self, done: usize, total: Option<usize>) {
        let Meter::Bar(bar) = self else { return };
        bar.update(|state| {
            state.set_len(total.unwrap_or(done) as u64);
            state.set_pos(done as u64);
        });
        bar.set_style(style(if total.is_some() { MEASURING } else { COUNTING }));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Meter::Bar(bar) = self {
            bar.finish_and_clear();
        }
    }
}

fn can_redraw() -> bool {
    io::stderr().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are constant and valid")
}

fn start_log() {
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::DEBUG)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .init();
}
