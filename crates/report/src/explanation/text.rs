//! Obstacles for a terminal or a log, laid out as a compiler's errors are.

use mendel_generate::obstacle::{Obstacle, ObstacleKind};
use mendel_generate::result::Generated;

use super::facts::{self, Explanations};
use crate::generation::facts::help_notes;
use crate::style::{ADDED, FAINT, GOOD, HEADING, PLACE, STRONG, WARNING, paint};
use crate::text::{Detail, Page};
use crate::wording::{count, one_line, visible};

const OBSTACLES_SHOWN: usize = 10;
const LINES_NAMED: usize = 8;

impl Explanations<'_> {
    pub fn text(&self, detail: Detail) -> String {
        let limit = |brief| if detail == Detail::Full { usize::MAX } else { brief };
        let mut page = Page::default();
        for class in self.classes {
            page.blank();
            page.line(format!(
                "{}  branches covered: {}",
                paint(HEADING, &class.class),
                facts::covered(class)
            ));
            let written = class.file.iter().map(|it| {
                (
                    "Tests",
                    format!("{} in {}", it.tests.len(), paint(PLACE, self.paths.show(&it.path))),
                )
            });
            for (label, text) in written.chain(help_notes(&class.help, limit(LINES_NAMED))) {
                page.indented(format!("{}{text}", paint(FAINT, format!("{label:11}"))));
            }
            let all = &class.explanation.obstacles;
            let (shown, rest) = all.split_at(all.len().min(limit(OBSTACLES_SHOWN)));
            shown.iter().for_each(|it| self.obstacle(&mut page, class, it, limit(LINES_NAMED)));
            if !rest.is_empty() {
                let behind = facts::branches(rest.iter().map(|it| it.branches.len()).sum());
                page.blank();
                page.omission(format!(
                    "{} before {behind}; --verbose shows all",
                    count(rest.len(), "more obstacle")
                ));
            }
        }
        page.blank();
        self.summary().iter().for_each(|line| page.line(line));
        page.finish()
    }

    fn obstacle(&self, page: &mut Page, class: &Generated, obstacle: &Obstacle, most: usize) {
        let style = if obstacle.kind == ObstacleKind::Unknown { STRONG } else { WARNING };
        page.blank();
        page.line(format!(
            "{}: {}",
            paint(style, obstacle.kind.name()),
            paint(STRONG, one_line(&obstacle.message))
        ));
        let lines = obstacle.chain.iter().filter_map(|it| it.place.line);
        let width = lines.max().map_or(1, |it| it.to_string().len()) + 1;
        let margin = |number: &str, mark: &str| paint(FAINT, format!("{number:>width$} {mark}"));
        let mut file = None;
        for links in facts::steps(obstacle) {
            let place = &links[0].place;
            let source = facts::source_line(class, place);
            if file.replace(&place.file) != Some(&place.file) || source.is_none() {
                let name = facts::place(place, |it| self.paths.show(it));
                page.line(format!(
                    "{} {}",
                    paint(FAINT, format!("{:width$}-->", "")),
                    paint(PLACE, name)
                ));
            }
            if let Some((line, source)) = place.line.zip(source) {
                page.line(format!("{} {}", margin(&line.to_string(), "|"), one_line(source)));
            }
            for link in links {
                page.line(format!(
                    "{} {}",
                    margin("", "|"),
                    paint(style, format!("^ {}", one_line(&link.what)))
                ));
            }
        }
        page.line(format!("{} behind it: {}", margin("", "="), facts::behind(obstacle, most)));
        if let Some(advice) = &obstacle.advice {
            let file = paint(PLACE, self.paths.show(&advice.file));
            page.line(format!(
                "{} {}: {}, in {file}",
                margin("", "="),
                paint(GOOD, "help"),
                advice.what
            ));
            for line in &advice.code {
                let indentation = if line.is_empty() { 0 } else { width + 5 };
                page.line(format!("{:indentation$}{}", "", paint(ADDED, visible(line))));
            }
        }
    }
}
