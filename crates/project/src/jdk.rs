//! The user's JDK: where it is and which version it has.
//! The version comes from its `release` file where there is one, which saves starting a JVM.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::error::ProjectError;
use crate::platform::real_path;

const OLDEST_SUPPORTED: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    pub home: PathBuf,
    /// 8 for `1.8.0_432`, 17 for `17.0.13`.
    pub major: u32,
    pub version: String,
}

impl Jdk {
    /// The JDK in `JAVA_HOME`, or else the one on the `PATH`.
    pub fn find() -> Result<Self, ProjectError> {
        if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Self::at(Path::new(&home));
        }
        let program = which::which("javac").or_else(|_| which::which("java"));
        let program = program.ok().and_then(|path| real_path(&path).ok());
        let program = program.ok_or(ProjectError::NoJdk)?;
        let home = program.ancestors().nth(2).filter(|home| home.join("release").is_file());
        // Version managers and macOS put a launcher on the PATH that lives outside the JDK.
        let home = home.map(Path::to_owned).or_else(|| reported_home(&program));
        Self::at(&home.ok_or(ProjectError::NoJdk)?)
    }

    pub fn at(home: &Path) -> Result<Self, ProjectError> {
        let not_a_jdk = || ProjectError::NotAJdk { home: home.to_owned() };
        let mut real = real_path(home).map_err(|_| not_a_jdk())?;
        // JDK 8 holds a runtime, which is often taken for its home.
        if real.ends_with("jre") && real.parent().is_some_and(|up| tool(up, "javac").is_file()) {
            real.pop();
        }
        if !tool(&real, "java").is_file() {
            return Err(not_a_jdk());
        }
        if !tool(&real, "javac").is_file() {
            return Err(ProjectError::NoCompiler { home: home.to_owned() });
        }
        let version = released_version(&real)
            .or_else(|| reported_property(&tool(&real, "java"), "java.version"))
            .ok_or_else(not_a_jdk)?;
        let major = major_version(&version).ok_or_else(not_a_jdk)?;
        if major < OLDEST_SUPPORTED {
            return Err(ProjectError::JdkTooOld { home: home.to_owned(), version });
        }
        Ok(Self { home: real, major, version })
    }

    pub fn java(&self) -> PathBuf {
        tool(&self.home, "java")
    }

    pub fn javac(&self) -> PathBuf {
        tool(&self.home, "javac")
    }
}

/// The feature release that a version names: 8 for both `1.8` and `8`.
pub(crate) fn major_version(version: &str) -> Option<u32> {
    let version = version.strip_prefix("1.").unwrap_or(version);
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn tool(home: &Path, name: &str) -> PathBuf {
    home.join("bin").join(name).with_extension(env::consts::EXE_EXTENSION)
}

fn released_version(home: &Path) -> Option<String> {
    let release = fs::read_to_string(home.join("release")).ok()?;
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="))?;
    Some(version.trim().trim_matches('"').to_owned())
}

fn reported_home(program: &Path) -> Option<PathBuf> {
    let java = program.with_file_name("java").with_extension(env::consts::EXE_EXTENSION);
    let java = if java.is_file() { java } else { which::which("java").ok()? };
    reported_property(&java, "java.home").map(PathBuf::from)
}

fn reported_property(java: &Path, name: &str) -> Option<String> {
    let output =
        Command::new(java).args(["-XshowSettings:properties", "-version"]).output().ok()?;
    let settings = String::from_utf8_lossy(&output.stderr);
    let mut values = settings.lines().filter_map(|line| line.trim().split_once(" = "));
    values.find(|(key, _)| *key == name).map(|(_, value)| value.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installation(version: &str, tools: &[&str]) -> tempfile::TempDir {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join("bin")).unwrap();
        fs::write(home.path().join("release"), format!("JAVA_VERSION=\"{version}\"\n")).unwrap();
        for name in tools {
            fs::write(tool(home.path(), name), "").unwrap();
        }
        home
    }

    #[test]
    fn the_version_is_read_from_the_release_file() {
        for (version, major) in [("1.8.0_432", 8), ("17.0.13", 17), ("26-ea", 26)] {
            let jdk = Jdk::at(installation(version, &["java", "javac"]).path()).unwrap();
            assert_eq!((jdk.version.as_str(), jdk.major), (version, major));
        }
    }

    #[test]
    fn what_is_not_a_usable_jdk_is_refused() {
        let error = |version, tools| Jdk::at(installation(version, tools).path()).unwrap_err();
        assert!(matches!(error("17", &["java"]), ProjectError::NoCompiler { .. }));
        assert!(matches!(error("17", &[]), ProjectError::NotAJdk { .. }));
        assert!(matches!(error("1.7.0", &["java", "javac"]), ProjectError::JdkTooOld { .. }));
    }
}
