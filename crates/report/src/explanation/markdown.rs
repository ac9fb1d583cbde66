//! Obstacles for a pull request or a job's summary.

use mendel_generate::obstacle::Obstacle;
use mendel_generate::result::Generated;
use mendel_project::slashed;

use super::facts::{self, Explanations};
use crate::generation::facts::help_notes;
use crate::markdown::{code_span, escaped, fenced};
use crate::wording::{count, one_line};

/// A comment on a pull request has room for about so many.
const OBSTACLES_SHOWN: usize = 25;
const LINES_NAMED: usize = 12;

impl Explanations<'_> {
    pub fn markdown(&self) -> String {
        let mut blocks = vec!["## Uncovered branches".to_owned(), self.summary().join(" ")];
        for class in self.classes {
            blocks.push(format!("### {}", code_span(&class.class)));
            blocks.push(format!("Branches covered: {}.", facts::covered(class)));
            let notes = help_notes(&class.help, LINES_NAMED).into_iter();
            blocks.extend(notes.map(|(label, text)| format!("**{label}**: {}", escaped(&text))));
            let all = &class.explanation.obstacles;
            blocks.extend(all.iter().take(OBSTACLES_SHOWN).flat_map(|it| obstacle(class, it)));
            if all.len() > OBSTACLES_SHOWN {
                blocks.push(format!(
                    "… and {}.",
                    count(all.len() - OBSTACLES_SHOWN, "more obstacle")
                ));
            }
        }
        blocks.join("\n\n") + "\n"
    }
}

fn obstacle(class: &Generated, obstacle: &Obstacle) -> Vec<String> {
    let steps = facts::steps(obstacle).enumerate().map(|(index, links)| {
        let place = &links[0].place;
        let source =
            facts::source_line(class, place).map(|it| format!(" {}", code_span(&one_line(it))));
        let what = Vec::from_iter(links.iter().map(|it| sentence(&it.what))).join("; ");
        format!(
            "{}. {}{}: {what}",
            index + 1,
            code_span(&facts::portable_place(place)),
            source.unwrap_or_default()
        )
    });
    let mut blocks = vec![
        format!("#### {}: {}", obstacle.kind.name(), sentence(&obstacle.message)),
        Vec::from_iter(steps).join("\n"),
        format!("Behind it: {}.", facts::behind(obstacle, LINES_NAMED)),
    ];
    if let Some(advice) = &obstacle.advice {
        blocks.push(format!(
            "Help: {}, in {}.",
            sentence(&advice.what),
            code_span(&slashed(&advice.file))
        ));
        blocks.push(fenced(facts::language(&advice.file), advice.code.clone()));
    }
    blocks
}

/// What stands between backticks is code. A backtick of the program's own only shifts which is which.
fn sentence(text: &str) -> String {
    let text = one_line(text);
    let parts = text.split('`').enumerate().filter(|it| !it.1.is_empty());
    parts
        .map(|(index, part)| if index % 2 == 1 { code_span(part) } else { escaped(part) })
        .collect()
}
