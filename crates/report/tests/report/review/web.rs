//! Writes reports for the checks in `tests/web`, which need Node, and runs those.

use std::fs;
use std::path::Path;
use std::process::Command;

use mendel_report::Explanations;
use mendel_report::review::{html, sarif};
use mendel_review::result::Review;

use super::fixture::{AWKWARD, huge, made_of, ordinary, report};
use crate::explanation::{rates, render};

#[test]
#[ignore = "needs Chromium, and `npm ci` in tests/web; .ci/run runs it"]
fn the_page_works_in_chromium_and_the_sarif_follows_its_schema() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reviews");
    fs::create_dir_all(&folder).unwrap();
    let reviews = [
        ("ordinary", ordinary()),
        ("awkward", made_of(AWKWARD)),
        ("huge", huge(2000)),
        ("empty", Review::default()),
    ];
    for (name, review) in &reviews {
        fs::write(folder.join(format!("{name}.html")), html(&report(review))).unwrap();
        fs::write(folder.join(format!("{name}.sarif")), sarif(&report(review))).unwrap();
    }
    let both = |it: &Explanations| [("html", it.html()), ("sarif", it.sarif())];
    for (extension, text) in render(rates(AWKWARD), both) {
        fs::write(folder.join("obstacles").with_extension(extension), text).unwrap();
    }
    let status = Command::new("node")
        .args(["--test", "page.test.mjs", "sarif.test.mjs"])
        .env("REVIEWS", &folder)
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/web"))
        .status()
        .expect("node is on the PATH");
    assert!(status.success());
}
