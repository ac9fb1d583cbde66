//! Puts the page's frame, style, scripts and data into one file.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use super::data::data;
use crate::review::report::Report;

const FRAME: &str = include_str!("page/frame.html");
const STYLE: &str = concat!(
    include_str!("page/palette.css"),
    include_str!("page/frame.css"),
    include_str!("page/panels.css"),
    include_str!("page/diffs.css"),
    include_str!("page/graph.css")
);
const SCRIPT: &str = concat!(
    "'use strict';\n",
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
    // A browser hashes the text with its line ends normalised, and git may have converted ours.
    let [style, script] = [STYLE, SCRIPT].map(|text| text.replace("\r\n", "\n"));
    let policy =
        format!("default-src 'none'; style-src {}; script-src {}", hash(&style), hash(&script));
    // Without a `<`, no text in the data can close its element.
    let data = data(report).to_string().replace('<', "\\u003c");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Mendel review</title>\n<style>{style}</style>\n{FRAME}\
         <script id=\"review\" type=\"application/json\">{data}</script>\n\
         <script>{script}</script>\n</html>\n"
    )
}

fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
