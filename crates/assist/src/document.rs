//! The page, as one file inside the binary.

use mendel_report::page::Document;

const STYLE: &str = concat!(include_str!("page/frame.css"), include_str!("page/code.css"));
const SCRIPT: &str = concat!(
    include_str!("page/model.js"),
    include_str!("page/progress.js"),
    include_str!("page/frontier.js"),
    include_str!("page/source.js"),
    include_str!("page/editor.js"),
    include_str!("page/results.js"),
    include_str!("page/dialogs.js"),
    include_str!("page/main.js"),
);

pub(crate) fn html() -> String {
    let body = include_str!("page/frame.html");
    Document { title: "Mendel assist", style: STYLE, body, script: SCRIPT, has_server: true }.html()
}
