//! The sections of the board. `page/model.js` has their types.

use std::time::Duration;

use mendel_generate::obstacle::Obstacle;
use mendel_generate::result::{Branches, Generated};
use mendel_generate::session::{Approach, Attempt, Frontier, Seed, SeedRun, Session, Target};
use mendel_java::names::simple_name;
use mendel_java::value::{JavaString, Value as JavaValue};
use mendel_jvm::CompileError;
use mendel_report::page::coloured_lines;
use serde_json::{Map, Value, json};

use crate::help_text::HelpText;
use crate::host::Host;

pub(crate) fn subject(session: &Session, host: &dyn Host, stall: Duration) -> Value {
    json!({
        "name": session.class(),
        "source": session.source().map(|it| coloured_lines(&it)),
        "helpPath": host.show(session.help_path()),
        "stall": stall.as_secs_f64(),
    })
}

pub(crate) fn progress(
    branches: Branches,
    timeline: &[(f64, usize)],
    pauses: &[f64],
    now: f64,
) -> Value {
    json!({ "total": branches.total, "timeline": timeline, "pauses": pauses, "seconds": now })
}

pub(crate) fn frontier(frontier: &Frontier, host: &dyn Host) -> Value {
    json!({
        "targets": Vec::from_iter(frontier.targets.iter().map(target)),
        "obstacles": Vec::from_iter(frontier.obstacles.iter().map(|it| obstacle(it, host))),
        "coveredLines": frontier.covered_lines,
    })
}

fn target(target: &Target) -> Value {
    let owner = target.method.owner.rsplit('.').next().unwrap_or_default();
    let method = match (&*target.method.name, owner.split_once('$')) {
        ("<init>", _) => format!("new {}", simple_name(owner)),
        (name, Some((_, inner))) => format!("{inner}.{name}"),
        (name, None) => name.into(),
    };
    json!({
        "goal": target.goal,
        "method": method,
        "line": target.line,
        "branch": target.branch,
        "leadsTo": target.leads_to,
        "behind": target.behind,
        "obstacle": target.obstacle,
        "seed": target.seed.name,
        "statements": target.statements,
        "lines": target.lines,
        "approach": target.approach.as_ref().map(approach),
        "trouble": target.trouble,
        "isStubbed": target.is_stubbed,
    })
}

fn approach(Approach { distance, hint }: &Approach) -> Value {
    let text = |it: &[u16]| JavaValue::String { text: JavaString(it.into()) }.brief();
    // A flag or a reference has one of these distances, and the latest strings are not about it.
    let is_flag = *distance == 1.0 || *distance <= 1e-9;
    let compared = match (&hint.texts, hint.numbers) {
        (Some(texts), [0.0, 0.0]) if !is_flag => Some(texts.each_ref().map(|it| text(it))),
        (_, [0.0 | 1.0, 0.0]) => None,
        (_, numbers) => {
            Some(numbers.map(|it| if it.abs() < 1e19 { it.to_string() } else { format!("{it:e}") }))
        }
    };
    json!({ "distance": distance, "compared": compared })
}

fn obstacle(obstacle: &Obstacle, host: &dyn Host) -> Value {
    let links = obstacle.chain.iter().map(|link| {
        json!({ "class": simple_name(&link.place.class), "line": link.place.line, "what": link.what })
    });
    let advice = obstacle.advice.as_ref().map(|advice| {
        json!({ "what": advice.what, "file": host.show(&advice.file), "code": advice.code.join("\n") })
    });
    json!({
        "kind": obstacle.kind.name(),
        "message": obstacle.message,
        "branches": obstacle.branches.len(),
        "chain": Vec::from_iter(links),
        "advice": advice,
    })
}

pub(crate) fn help(
    file: &HelpText,
    attempt: &Attempt,
    problems: Vec<String>,
    marked: &[usize],
) -> Value {
    let text = file.plain();
    let error = |it: &CompileError| {
        let [start, end] = [it.span.start, it.span.end].map(|offset| file.position(offset));
        json!({ "line": it.line, "start": start, "end": end, "message": it.message })
    };
    let seed = |it: &SeedRun| {
        let approaches = it.approaches.iter().map(|(goal, it)| (goal.to_string(), approach(it)));
        json!({
            "name": it.name,
            "line": Seed::line_of(&it.name, &text),
            "trouble": it.trouble,
            "thrown": it.thrown,
            "lines": it.lines,
            "approaches": Map::from_iter(approaches),
            "gains": it.gains,
        })
    };
    json!({
        "text": text,
        "errors": Vec::from_iter(attempt.errors.iter().map(error)),
        "seeds": Vec::from_iter(attempt.seeds.iter().map(seed)),
        "problems": problems,
        "marked": marked,
    })
}

pub(crate) fn outcome(generated: &Generated, host: &dyn Host) -> Value {
    let file = generated.file.as_ref().map(|file| {
        json!({ "path": host.show(&file.path), "tests": file.tests.len(), "source": coloured_lines(&file.text) })
    });
    json!({
        "file": file,
        "covered": generated.branches.covered,
        "infeasible": generated.help.infeasible.len(),
        "stubbed": generated.help.stubbed.len(),
        "bugs": generated.likely_bugs().count(),
    })
}
