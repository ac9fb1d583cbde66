//! Puts the page's frame, style, scripts and data into one file.

use super::data::data;
use crate::page::Document;
use crate::review::report::Report;

const FRAME: &str = include_str!("page/frame.html");
const STYLE: &str = concat!(
    include_str!("page/frame.css"),
    include_str!("page/panels.css"),
    include_str!("page/diffs.css"),
    include_str!("page/graph.css")
);
const SCRIPT: &str = concat!(
    include_str!("page/model.js"),
    include_str!("page/elements.js"),
    include_str!("page/overview.js"),
    include_str!("page/graph.js"),
    include_str!("page/invariants.js"),
    include_str!("page/source.js"),
    include_str!("page/method.js"),
    include_str!("page/sidebar.js"),
    include_str!("page/main.js"),
);

pub fn html(report: &Report) -> String {
    // Without a `<`, no text in the data can close its element.
    let data = data(report).to_string().replace('<', "\\u003c");
    let body = &format!("{FRAME}<script id=\"review\" type=\"application/json\">{data}</script>\n");
    Document { title: "Mendel review", style: STYLE, body, script: SCRIPT, has_server: false }
        .html()
}
