//! The file that `--patch` writes. It is made from bytes, not text,
//! so that `git apply` keeps any encoding, byte order mark and line ending.

use std::path::Path;

use mendel_java::patch::FileUpdate;

use crate::hunks::{USUAL_CONTEXT, hunks};

/// `path_in_repository` is the project's root relative to git's top level. Under a `diff --git`
/// header, paths count from the top level wherever `git apply` is run.
pub fn git_patch(updates: &[FileUpdate], path_in_repository: &Path) -> Vec<u8> {
    let mut out = Vec::new();
    for update in updates.iter().filter(|update| update.before != update.after) {
        let path = path_in_repository.join(&update.path);
        let (old, new) = (header_name("a", &path), header_name("b", &path));
        // A tab tells git where a name with spaces ends.
        let end = if old.contains(' ') { "\t" } else { "" };
        let from = match update.creates_file() {
            true => "new file mode 100644\n--- /dev/null".into(),
            false => format!("--- {old}{end}"),
        };
        out.extend(format!("diff --git {old} {new}\n{from}\n+++ {new}{end}\n").bytes());
        for hunk in hunks(&update.before, &update.after, USUAL_CONTEXT) {
            hunk.write_unified(&mut out);
        }
    }
    out
}

/// Git puts a name with unusual bytes in quotes, with C's escapes.
fn header_name(side: &str, path: &Path) -> String {
    let mut name = side.to_owned();
    for part in path.iter().filter(|part| *part != ".") {
        name.push('/');
        for &byte in part.as_encoded_bytes() {
            match byte {
                b'"' | b'\\' => name.extend(['\\', char::from(byte)]),
                b' '..=b'~' => name.push(char::from(byte)),
                _ => name.push_str(&format!("\\{byte:03o}")),
            }
        }
    }
    if name.contains('\\') { format!("\"{name}\"") } else { name }
}
