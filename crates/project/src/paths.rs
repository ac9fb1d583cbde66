//! Arithmetic on paths, and the listing of Java sources.
//! The arithmetic never looks at the disk, so it also serves paths that exist on one side only.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

/// The path without `.`, and without any `..` that follows a name.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The path with `/` between its names on every platform, as git and Ant patterns have it.
pub fn slashed(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

/// Whether it is written for people, so that no build is likely to read it.
pub fn is_document(relative: &Path) -> bool {
    relative.starts_with(".github")
        || relative.extension().is_some_and(|end| ["md", "adoc", "rst"].iter().any(|it| end == *it))
}

/// The sorted Java files under `roots` that `wanted` accepts, given their path from the root.
/// Module declarations are left out, since everything is compiled on the class path.
pub fn java_sources(roots: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    for root in roots {
        // A root that is absent and a link that dangles hold no sources.
        let entries = WalkDir::new(root).follow_links(true).into_iter().flatten();
        let files =
            entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
        sources.extend(files.filter(|file| {
            is_java(file)
                && !file.ends_with("module-info.java")
                && file.strip_prefix(root).is_ok_and(&wanted)
        }));
    }
    sources.sort();
    sources.dedup();
    sources
}

/// The paths in their order, each once.
pub fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = std::collections::HashSet::new();
    paths.into_iter().filter(|path| seen.insert(path.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_resolved_as_far_as_names_allow() {
        assert_eq!(normalize(Path::new("/a/./b/../c")), Path::new("/a/c"));
        assert_eq!(normalize(Path::new("a/../../../b")), Path::new("../../b"));
    }
}
