//! The language level that a project asks for, as options that the user's javac accepts.
//! A level that this JDK no longer supports is raised to the oldest that it does.

use crate::error::{ProjectError, Result};
use crate::jdk::Jdk;

#[derive(Clone, Copy, Debug, Default)]
pub struct Level {
    /// Wins over `source` and `target`.
    pub release: Option<u32>,
    pub source: Option<u32>,
    pub target: Option<u32>,
}

impl Level {
    pub fn options(self, jdk: &Jdk) -> Result<Vec<String>> {
        let oldest = match jdk.major {
            ..=8 => 3,
            9..=11 => 6,
            12..=19 => 7,
            _ => 8,
        };
        let supported = |level: u32| match level {
            release if release > jdk.major => {
                Err(ProjectError::ReleaseTooNew { release, major: jdk.major })
            }
            _ => Ok(level.max(oldest)),
        };
        if let Some(release) = self.release.filter(|_| jdk.major > 8) {
            return Ok(vec!["--release".to_owned(), supported(release)?.to_string()]);
        }
        let Some(source) = self.release.or(self.source).or(self.target) else {
            return Ok(Vec::new());
        };
        let source = supported(source)?;
        let target = supported(self.release.or(self.target).unwrap_or(source))?.max(source);
        let name = |level: u32| if level <= 8 { format!("1.{level}") } else { level.to_string() };
        Ok(vec!["-source".to_owned(), name(source), "-target".to_owned(), name(target)])
    }
}

/// What makes javac look for annotation processors on the classpath, as it did before JDK 23.
pub fn processor_discovery(jdk: &Jdk) -> Vec<String> {
    if jdk.major >= 23 { vec!["-proc:full".to_owned()] } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(level: Level, major: u32) -> Result<String> {
        Ok(level
            .options(&Jdk { home: "/jdk".into(), major, version: major.to_string() })?
            .join(" "))
    }

    #[test]
    fn a_level_that_the_jdk_has_dropped_is_raised() {
        let level = Level { source: Some(5), target: Some(6), release: None };
        assert_eq!(options(level, 8).unwrap(), "-source 1.5 -target 1.6");
        assert_eq!(options(level, 17).unwrap(), "-source 1.7 -target 1.7");
        assert_eq!(options(Level { release: Some(7), ..level }, 25).unwrap(), "--release 8");
    }

    #[test]
    fn jdk_8_gets_a_release_as_source_and_target() {
        let level = Level { release: Some(8), ..Level::default() };
        assert_eq!(options(level, 8).unwrap(), "-source 1.8 -target 1.8");
    }

    #[test]
    fn a_level_beyond_the_jdk_asks_for_a_newer_one() {
        let error = options(Level { release: Some(21), ..Level::default() }, 17).unwrap_err();
        assert!(error.to_string().contains("set JAVA_HOME to JDK 21"));
    }
}
