//! The commands that look after Mendel itself.

use mendel_project::Cache;

use crate::sandbox::{Run, Sandbox};

#[test]
fn the_cache_is_emptied_unless_another_run_is_using_it() {
    let sandbox = Sandbox::empty();
    let other_run = Cache::at(sandbox.root()).unwrap();
    let entry = other_run.root().join("classes/a/A.class");
    sandbox.write(&entry, "bytes");
    let clean =
        || Run::of(sandbox.mendel().args(["cache", "--clean"]).env("MENDEL_CACHE", sandbox.root()));
    assert!(clean().exits(1).stderr.contains("another run") && entry.exists());
    drop(other_run);
    assert!(clean().exits(0).stdout.contains("holds 0 B") && !entry.exists());
}

#[test]
fn a_cap_that_is_no_size_is_refused() {
    let run = Run::of(Sandbox::empty().mendel().arg("cache").env("MENDEL_CACHE_SIZE", "plenty"));
    assert!(run.exits(2).stderr.contains("`plenty`"));
}

#[test]
fn the_man_page_and_the_completions_know_each_command_s_options() {
    let sandbox = Sandbox::empty();
    let page = Run::of(sandbox.mendel().arg("man")).exits(0).stdout;
    let (_, review) = page.split_once("MENDEL REVIEW").unwrap();
    assert!(review.contains(r"fail\-on") && !review.contains(r"jvm\-arg"), "{page}");
    let script = Run::of(sandbox.mendel().args(["completions", "bash"])).exits(0).stdout;
    assert!(script.contains("--fail-on"));
}
