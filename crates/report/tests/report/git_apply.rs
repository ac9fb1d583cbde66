//! Patch files go through the real `git apply`,
//! and must leave exactly the bytes that `--apply` would.

use std::fs;
use std::path::Path;
use std::process::Command;

use mendel_java::patch::FileUpdate;
use mendel_report::git_patch;

fn update(path: &str, before: &[u8], after: &[u8]) -> FileUpdate {
    FileUpdate {
        path: path.into(),
        before: before.into(),
        after: after.into(),
        before_text: String::from_utf8_lossy(before).into(),
        after_text: String::from_utf8_lossy(after).into(),
    }
}

fn awkward_files() -> Vec<FileUpdate> {
    vec![
        update("src/Crlf.java", b"a\r\nb\r\nc\r\n", b"a\r\nB\r\nc\r\n"),
        update("src/LoneCr.java", b"a\rb\rc\n", b"a\rB\rc\n"),
        update("src/Latin1.java", b"// caf\xe9\nb\n", b"// caf\xe9\n\xfc\n"),
        update("src/Bom.java", b"\xef\xbb\xbfa\nb\n", b"\xef\xbb\xbfimport x;\na\nb\n"),
        update("src/NoNewline.java", b"a\nb", b"a\nB"),
        update("src/NoNewlineInContext.java", b"a\nb", b"A\nb"),
        update("data/gains-newline.txt", b"a", b"a\n"),
        update("data/was-empty.txt", b"", b"a\n"),
        update("data/emptied.txt", b"a\n", b""),
        update("data/looks-like-a-patch.txt", b"-- a/x\n@@\n", b"++ b/x\n@@\n"),
        update("my data/with spaces.txt", b"a\n", b"b\n"),
        update("my data/gr\u{f6}\u{df}e der Kiste.txt", b"a\n", b"b\n"),
        update("src/tools/New.java", b"", b"a\n"),
        update("src/Unchanged.java", b"a\n", b"a\n"),
    ]
}

fn git(folder: &Path, arguments: &[&str]) {
    let output = Command::new("git").args(arguments).current_dir(folder).output();
    let output = output.expect("git is on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Lays out a project at `root` in a repository, and applies its patch from the folder `from`.
fn check(updates: &[FileUpdate], root: &str, from: &str) -> std::io::Result<()> {
    let top = tempfile::tempdir()?;
    git(top.path(), &["init", "--quiet"]);
    for update in updates.iter().filter(|update| !update.creates_file()) {
        let file = top.path().join(root).join(&update.path);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, &update.before)?;
    }
    fs::write(top.path().join(from).join("fix.patch"), git_patch(updates, Path::new(root)))?;
    git(&top.path().join(from), &["-c", "core.autocrlf=false", "apply", "fix.patch"]);
    for update in updates {
        let bytes = fs::read(top.path().join(root).join(&update.path))?;
        assert_eq!(bytes, update.after, "{}", update.path.display());
    }
    Ok(())
}

#[test]
fn encodings_line_endings_and_odd_names_survive() {
    check(&awkward_files(), "", "").unwrap();
}

#[test]
fn the_patch_of_a_project_in_a_subfolder_applies_from_the_top_level_and_from_the_root() {
    check(&awkward_files(), "services/the shop", "").unwrap();
    check(&awkward_files(), "services/the shop", "services/the shop").unwrap();
}

/// Repeated lines are where a diff slides its changes, and where a hunk's header can go wrong.
#[test]
fn every_pair_of_short_files_of_two_kinds_of_line_applies() {
    let file = |bits: u32| -> Vec<u8> {
        (0..bits.ilog2())
            .flat_map(|bit| [b"}\n", b"x\n"][(bits >> bit) as usize & 1])
            .copied()
            .collect()
    };
    let pairs = (1..32).flat_map(|old| (1..32).map(move |new| (old, new)));
    let updates = pairs.map(|(old, new)| update(&format!("{old}-{new}"), &file(old), &file(new)));
    check(&updates.collect::<Vec<_>>(), "", "").unwrap();
}
