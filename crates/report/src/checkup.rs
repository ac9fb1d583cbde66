//! What `mendel doctor` found, and its three renderings.
//! Each check is one thing that a repair needs.

use serde::Serialize;

use crate::json::{SCHEMA, pretty};
use crate::markdown::escaped;
use crate::style::{ERROR, GOOD, STRONG, WARNING, paint};
use crate::wording::count;

#[derive(Clone, Debug, Default)]
pub struct Checkup {
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: Status,
    /// What was found. For a problem or a warning it includes the remedy.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    /// A repair can run all the same.
    Warning,
    Problem,
}

#[derive(Serialize)]
struct CheckupJson<'a> {
    schema: u32,
    ready: bool,
    checks: &'a [Check],
}

impl Status {
    fn word(self) -> &'static str {
        match self {
            Status::Ok => "ok",
            Status::Warning => "warning",
            Status::Problem => "problem",
        }
    }
}

impl Checkup {
    /// Whether `mendel repair` could run.
    pub fn is_ready(&self) -> bool {
        self.problems() == 0
    }

    pub fn text(&self) -> String {
        const STATUS_WIDTH: usize = 9;
        let name_width = self.checks.iter().map(|check| check.name.len() + 2).max().unwrap_or(0);
        let hanging = format!("\n{}", " ".repeat(STATUS_WIDTH + name_width));
        let mut text = String::new();
        for Check { name, status, detail } in &self.checks {
            let style = match status {
                Status::Ok => GOOD,
                Status::Warning => WARNING,
                Status::Problem => ERROR,
            };
            text += &paint(style, format!("{:STATUS_WIDTH$}", status.word()));
            text += &paint(STRONG, format!("{name:name_width$}"));
            text += &detail.trim_end().replace('\n', &hanging);
            text.push('\n');
        }
        format!("{text}\n{}\n", self.verdict())
    }

    pub fn json(&self) -> String {
        pretty(&CheckupJson { schema: SCHEMA, ready: self.is_ready(), checks: &self.checks })
    }

    pub fn markdown(&self) -> String {
        let row = |Check { name, status, detail }: &Check| {
            format!("| {name} | {} | {} |\n", status.word(), escaped(detail.trim_end()))
        };
        let rows: String = self.checks.iter().map(row).collect();
        format!("| Check | Status | Found |\n|---|---|---|\n{rows}\n{}\n", self.verdict())
    }

    fn problems(&self) -> usize {
        self.checks.iter().filter(|check| check.status == Status::Problem).count()
    }

    fn verdict(&self) -> String {
        match self.problems() {
            0 => "`mendel repair` can run here.".into(),
            n => format!("`mendel repair` cannot run here: {} to solve.", count(n, "problem")),
        }
    }
}
