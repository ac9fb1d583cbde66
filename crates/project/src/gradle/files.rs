//! The files of a Gradle build: where its root is, and which of them describe it.

use std::path::{Path, PathBuf};

use crate::layout::Role;
use crate::maven::reactor;

const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const BUILD_FILE_ENDINGS: [&str; 5] =
    [".gradle", ".gradle.kts", "gradle.properties", ".versions.toml", ".lockfile"];
const BUILD_FOLDERS: [&str; 3] = ["gradle", "buildSrc", "build-logic"];

#[derive(Debug, PartialEq, Eq)]
pub struct Root {
    pub dir: PathBuf,
    /// The settings file, or the only build script; relative to `dir`.
    pub file: PathBuf,
}

impl Root {
    /// The build that `folder` belongs to, if it has a script. Like Gradle, this takes the nearest
    /// settings file.
    pub fn around(folder: &Path) -> Option<Self> {
        let at = |dir: &Path, names: &[&str]| {
            let file = names.iter().find(|name| dir.join(name).is_file())?;
            Some(Self { dir: dir.to_owned(), file: file.into() })
        };
        let own = at(folder, &SETTINGS).or_else(|| at(folder, &SCRIPTS))?;
        folder.ancestors().find_map(|dir| at(dir, &SETTINGS)).or(Some(own))
    }
}

/// Gradle keeps sources where Maven does.
pub fn role(relative: &Path) -> Role {
    let name = relative.file_name().unwrap_or_default().to_string_lossy();
    let is_in_build_folder = BUILD_FOLDERS.iter().any(|folder| relative.starts_with(folder));
    match reactor::role(relative) {
        _ if is_in_build_folder => Role::BuildFile,
        Role::Other if BUILD_FILE_ENDINGS.iter().any(|end| name.ends_with(end)) => Role::BuildFile,
        role => role,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_of_the_build_is_no_main_code() {
        for (path, expected) in [
            ("buildSrc/src/main/java/Rules.java", Role::BuildFile),
            ("app/build.gradle.kts", Role::BuildFile),
            ("app/src/main/java/gradle/A.java", Role::Main),
            ("app/src/testFixtures/java/A.java", Role::Test),
            ("app/src/test/resources/build.gradle", Role::Test),
        ] {
            assert_eq!(role(Path::new(path)), expected, "{path}");
        }
    }
}
