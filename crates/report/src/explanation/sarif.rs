//! Obstacles as SARIF results, each with its chain as a code flow.

use mendel_generate::obstacle::{Link, Obstacle, ObstacleKind, Place};
use mendel_project::slashed;
use serde_json::{Value, json};

use super::facts::{self, Explanations};
use crate::sarif::{log, message, physical_location, rule};

const LINES_NAMED: usize = 12;

impl Explanations<'_> {
    pub fn sarif(&self) -> String {
        let rules = ObstacleKind::ALL.map(|it| rule(it.name(), facts::meaning(it), level(it)));
        let notes = self.classes.iter().flat_map(|it| &it.help.problems);
        log(&rules, notes, self.obstacles().map(|it| self.result(it.1)))
    }

    fn result(&self, obstacle: &Obstacle) -> Value {
        let step = |link: &Link| {
            let mut location = self.location(&link.place);
            location["message"] = message(&link.what);
            json!({ "location": location })
        };
        let mut text =
            format!("{}. Behind it: {}.", obstacle.message, facts::behind(obstacle, LINES_NAMED));
        let mut properties =
            json!({ "subject": obstacle.subject, "branches": obstacle.branches.len() });
        if let Some(advice) = &obstacle.advice {
            text += &format!(" Help: {}, in {}.", advice.what, slashed(&advice.file));
            properties["help"] = json!(advice.code.join("\n"));
        }
        json!({
            "ruleId": obstacle.kind.name(),
            "level": level(obstacle.kind),
            "message": message(&text),
            "locations": facts::spot(obstacle).into_iter().map(|it| self.location(it)).collect::<Value>(),
            "codeFlows": [{ "threadFlows": [{ "locations": obstacle.chain.iter().map(step).collect::<Value>() }] }],
            "properties": properties,
        })
    }

    fn location(&self, place: &Place) -> Value {
        let mut location =
            json!({ "logicalLocations": [{ "fullyQualifiedName": place.class, "kind": "type" }] });
        if let Some((file, line)) = place.file.as_ref().zip(place.line) {
            location["physicalLocation"] =
                physical_location(&self.path_in_repository.join(file), line);
        }
        location
    }
}

/// Only dead code is a fault of the program.
fn level(kind: ObstacleKind) -> &'static str {
    if kind == ObstacleKind::Infeasible { "warning" } else { "note" }
}
