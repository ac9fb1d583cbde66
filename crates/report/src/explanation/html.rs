//! The source of each class with its coverage, and each obstacle under the line where tests turn
//! away. Links and folds do the work, so the page has no script of its own.

use std::fmt::Write;

use mendel_generate::obstacle::{Line, Obstacle};
use mendel_generate::result::Generated;
use mendel_project::slashed;

use super::facts::{self, Explanations};
use crate::generation::facts::help_notes;
use crate::page::{Document, coloured_lines};
use crate::wording::visible;

const LINES_NAMED: usize = 12;
const LEGEND: &str = "<p class=\"legend\"><span class=\"all\">all branches taken</span>\
    <span class=\"some\">some taken</span><span class=\"none\">never run</span></p>";

impl Explanations<'_> {
    pub fn html(&self) -> String {
        let classes = || self.classes.iter().enumerate();
        let index: String = classes().map(|(number, it)| index(number, it)).collect();
        let sections: String = classes().map(|(number, it)| section(number, it)).collect();
        let body = format!(
            "<body>\n<header><h1>Mendel explain</h1><p>{}</p><button id=\"theme\" type=\"button\"></button></header>\n\
             <nav aria-label=\"Obstacles\" tabindex=\"0\">{index}</nav>\n<main tabindex=\"0\">{sections}</main>\n",
            escaped(&self.summary().join(" "))
        );
        let style = include_str!("page/source.css");
        Document { title: "Mendel explain", style, body: &body, script: "", has_server: false }
            .html()
    }
}

fn index(number: usize, class: &Generated) -> String {
    let entry = |(rank, it): (usize, &Obstacle)| {
        let (behind, message) = (facts::branches(it.branches.len()), sentence(&it.message));
        format!(
            "<li><a href=\"#o{number}-{rank}\">{}<span class=\"aside\">{behind}</span><p>{message}</p></a></li>",
            badge(it)
        )
    };
    let entries: String = class.explanation.obstacles.iter().enumerate().map(entry).collect();
    format!("<h2><a href=\"#c{number}\">{}</a></h2><ol>{entries}</ol>", escaped(&class.class))
}

fn section(number: usize, class: &Generated) -> String {
    let explanation = &class.explanation;
    let mut html = format!(
        "<section id=\"c{number}\"><h2>{}</h2><p>Branches covered: {}</p>",
        escaped(&class.class),
        facts::covered(class)
    );
    for (label, text) in help_notes(&class.help, LINES_NAMED) {
        let _ = write!(html, "<p>{label}: {}</p>", escaped(&text));
    }
    let source = class.source.as_ref().and_then(|it| explanation.sources.get(it));
    let lines = source.map(|it| coloured_lines(it)).unwrap_or_default();
    let line_of = |it: &Obstacle| {
        facts::spot(it)?.line.filter(|&line| (1..=lines.len()).contains(&(line as usize)))
    };
    let cards = |line: Option<u32>| -> String {
        let here = explanation.obstacles.iter().enumerate().filter(|it| line_of(it.1) == line);
        here.map(|(rank, it)| card((number, rank), class, it)).collect()
    };
    html += &cards(None);
    html += if lines.is_empty() { "" } else { LEGEND };
    for (line, pieces) in (1..).zip(&lines) {
        let piece = |(text, look): &(String, &str)| match *look {
            "" => escaped(text),
            _ => format!("<span class=\"{look}\">{}</span>", escaped(text)),
        };
        let Line { branches, is_never_run } =
            explanation.lines.get(&line).copied().unwrap_or_default();
        let look = match (branches.covered, branches.total) {
            (0, _) if is_never_run => "none",
            (_, 0) => "",
            (covered, total) => {
                if covered == total {
                    "all"
                } else {
                    "some"
                }
            }
        };
        let tally = if branches.total > 0 {
            format!("{}/{}", branches.covered, branches.total)
        } else {
            String::new()
        };
        let blocks = |it: &Obstacle| it.branches.iter().any(|it| it.line == Some(line));
        let tally = match explanation.obstacles.iter().position(blocks) {
            Some(rank) => {
                format!("<a href=\"#o{number}-{rank}\" title=\"To the obstacle\">{tally}</a>")
            }
            None => tally,
        };
        let code: String = pieces.iter().map(piece).collect();
        let _ = writeln!(
            html,
            "<div class=\"line {look}\" id=\"l{number}-{line}\"><span>{line}</span><span>{tally}</span><code>{code}</code></div>{}",
            cards(Some(line))
        );
    }
    html + "</section>"
}

fn card((number, rank): (usize, usize), class: &Generated, obstacle: &Obstacle) -> String {
    let mut html = format!(
        "<article id=\"o{number}-{rank}\"><h3>{}{}</h3><ol>",
        badge(obstacle),
        sentence(&obstacle.message)
    );
    for links in facts::steps(obstacle) {
        let place = &links[0].place;
        let name = escaped(&facts::place(place, |it| {
            it.file_name().unwrap_or_default().display().to_string()
        }));
        let name = match place.line.filter(|_| place.file.is_some() && place.file == class.source) {
            Some(line) => format!("<a href=\"#l{number}-{line}\">{name}</a>"),
            None => format!("<span class=\"aside\">{name}</span>"),
        };
        let source = escaped(facts::source_line(class, place).unwrap_or_default());
        let what = Vec::from_iter(links.iter().map(|it| sentence(&it.what))).join("; ");
        let _ = write!(html, "<li>{name} <code>{source}</code><p>{what}</p></li>");
    }
    let _ = write!(
        html,
        "</ol><p class=\"aside\">Behind it: {}</p>",
        facts::behind(obstacle, LINES_NAMED)
    );
    if let Some(advice) = &obstacle.advice {
        let code = Vec::from_iter(advice.code.iter().map(|it| escaped(it))).join("\n");
        let (what, file) = (sentence(&advice.what), escaped(&slashed(&advice.file)));
        let _ = write!(
            html,
            "<details><summary>Help: {what}, in <code>{file}</code></summary><pre><code>{code}</code></pre></details>"
        );
    }
    html + "</article>"
}

fn badge(obstacle: &Obstacle) -> String {
    format!("<span class=\"kind {0}\">{0}</span>", obstacle.kind.name())
}

fn sentence(text: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        1 => format!("<code>{}</code>", escaped(part)),
        _ => escaped(part),
    };
    text.split('`').enumerate().map(part).collect()
}

/// For the content of an element.
fn escaped(text: &str) -> String {
    let parts = Vec::from_iter(text.split('\t').map(visible));
    parts.join("\t").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
