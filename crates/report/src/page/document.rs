//! Puts a page's frame, style and script into one file, which may load nothing else.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

const STYLE: &str = concat!(include_str!("palette.css"), include_str!("base.css"));
const SCRIPT: &str = concat!("'use strict';\n", include_str!("base.js"));

pub struct Document<'a> {
    /// As HTML.
    pub title: &'a str,
    pub style: &'a str,
    /// From `<body>` on. It has a button with the id `theme`.
    pub body: &'a str,
    pub script: &'a str,
    /// Whether the script may send requests to the server that the page came from.
    pub has_server: bool,
}

impl Document<'_> {
    pub fn html(&self) -> String {
        let Self { title, body, .. } = self;
        // A browser hashes the text with its line ends normalised, and git may have converted ours.
        let [style, script] = [[STYLE, self.style], [SCRIPT, self.script]]
            .map(|it| it.concat().replace("\r\n", "\n"));
        let policy = format!(
            "default-src 'none'; style-src {}; script-src {}{}",
            hash(&style),
            hash(&script),
            if self.has_server { "; connect-src 'self'" } else { "" }
        );
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>{style}</style>\n{body}\
             <script>{script}</script>\n</html>\n"
        )
    }
}

fn hash(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
