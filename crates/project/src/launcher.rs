//! Adds what the JUnit Platform needs to run, and projects leave to their build tool.
//! The launcher and the Jupiter engine must have the versions of the project's own JUnit jars.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::Module;
use crate::error::{ProjectError, Result};
use crate::platform::real_path;

const JUPITER_API: &str = "org/junit/jupiter/api/Test.class";
const JUPITER_ENGINE: &str = "org/junit/jupiter/engine/JupiterTestEngine.class";
const PLATFORM_COMMONS: &str = "org/junit/platform/commons/util/Preconditions.class";
const PLATFORM_ENGINE: &str = "org/junit/platform/engine/TestEngine.class";
const PLATFORM_LAUNCHER: &str = "org/junit/platform/launcher/Launcher.class";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coordinate {
    group: &'static str,
    artifact: &'static str,
    version: String,
}

impl Coordinate {
    fn file_name(&self) -> String {
        format!("{}-{}.jar", self.artifact, self.version)
    }

    pub fn path_in(&self, repository: &Path) -> PathBuf {
        let folder = repository.join(self.group.replace('.', "/")).join(self.artifact);
        folder.join(&self.version).join(self.file_name())
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.group, self.artifact, self.version)
    }
}

/// Adds the launcher and engine that a module's tests lack.
pub fn complete(
    module: &mut Module,
    repository: Option<&Path>,
    fetch: impl FnOnce(&[Coordinate]) -> Result<Vec<PathBuf>>,
) -> Result<()> {
    if module.test.is_some() && !module.test_run.skipped {
        let classpath = &mut module.test_run.classpath;
        classpath.extend(missing_jars(classpath, repository, fetch)?);
    }
    Ok(())
}

/// The jars that `classpath` lacks. They are looked for beside its JUnit jars, then in Maven's
/// local `repository`; `fetch` gets the rest.
fn missing_jars(
    classpath: &[PathBuf],
    repository: Option<&Path>,
    fetch: impl FnOnce(&[Coordinate]) -> Result<Vec<PathBuf>>,
) -> Result<Vec<PathBuf>> {
    let mut jars: Vec<Jar> = classpath.iter().filter_map(|path| Jar::open(path)).collect();
    let (mut found, mut absent) = (Vec::new(), Vec::new());
    for coordinate in needed(&mut jars) {
        let local = || {
            repository.map(|repository| coordinate.path_in(repository)).filter(|jar| jar.is_file())
        };
        match jars.iter().find_map(|jar| beside(&jar.path, &coordinate)).or_else(local) {
            Some(jar) => found.push(jar),
            None => absent.push(coordinate),
        }
    }
    if !absent.is_empty() {
        let coordinate = absent.iter().map(Coordinate::to_string).collect::<Vec<_>>().join(" and ");
        found.extend(fetch(&absent).map_err(|error| match error {
            ProjectError::NoMaven => {
                ProjectError::NoLauncher { coordinate, reason: "Maven is not on the PATH.".into() }
            }
            ProjectError::BuildTool { message, .. } => {
                ProjectError::NoLauncher { coordinate, reason: message }
            }
            other => other,
        })?);
    }
    Ok(found)
}

fn needed(jars: &mut [Jar]) -> Vec<Coordinate> {
    let mut version_of =
        |class| jars.iter_mut().find(|jar| jar.holds(class)).and_then(Jar::version);
    let (jupiter, engine) = (version_of(JUPITER_API), version_of(PLATFORM_ENGINE));
    if jupiter.is_none() && engine.is_none() {
        return Vec::new();
    }
    let platform = engine
        .or_else(|| version_of(PLATFORM_COMMONS))
        .or_else(|| jupiter.as_deref().map(platform_version));
    let parts = [
        (JUPITER_ENGINE, "org.junit.jupiter", "junit-jupiter-engine", &jupiter),
        (PLATFORM_COMMONS, "org.junit.platform", "junit-platform-commons", &platform),
        (PLATFORM_ENGINE, "org.junit.platform", "junit-platform-engine", &platform),
        (PLATFORM_LAUNCHER, "org.junit.platform", "junit-platform-launcher", &platform),
    ];
    let absent = parts.into_iter().filter(|(class, ..)| !jars.iter().any(|jar| jar.holds(class)));
    absent
        .filter_map(|(_, group, artifact, version)| {
            Some(Coordinate { group, artifact, version: version.clone()? })
        })
        .collect()
}

/// Jupiter 5.x runs on Platform 1.x. From 6 on they share one number.
fn platform_version(jupiter: &str) -> String {
    jupiter.strip_prefix("5.").map_or_else(|| jupiter.to_owned(), |rest| format!("1.{rest}"))
}

fn beside(jar: &Path, coordinate: &Coordinate) -> Option<PathBuf> {
    let versioned = jar.with_file_name(coordinate.file_name());
    if versioned.is_file() {
        return Some(versioned);
    }
    let unversioned = jar.with_file_name(format!("{}.jar", coordinate.artifact));
    (Jar::open(&unversioned)?.version()? == coordinate.version).then_some(unversioned)
}

struct Jar {
    path: PathBuf,
    archive: ZipArchive<File>,
}

impl Jar {
    /// Opens only jars that are named after JUnit, since a classpath may have hundreds.
    fn open(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        if !name.contains("junit") && !name.contains("jupiter") {
            return None;
        }
        Some(Self { path: path.to_owned(), archive: ZipArchive::new(File::open(path).ok()?).ok()? })
    }

    fn holds(&self, entry: &str) -> bool {
        self.archive.index_for_name(entry).is_some()
    }

    fn version(&mut self) -> Option<String> {
        self.declared_version().or_else(|| {
            // Distributions strip the manifest, and link a plain name to a versioned one.
            let real = real_path(&self.path).ok()?;
            let name = real.file_stem()?.to_str()?;
            let mut tails = name.match_indices('-').map(|(index, _)| &name[index + 1..]);
            tails.find(|tail| tail.starts_with(|c: char| c.is_ascii_digit())).map(str::to_owned)
        })
    }

    fn declared_version(&mut self) -> Option<String> {
        let mut manifest = String::new();
        self.archive.by_name("META-INF/MANIFEST.MF").ok()?.read_to_string(&mut manifest).ok()?;
        let version =
            manifest.lines().find_map(|line| line.strip_prefix("Implementation-Version:"));
        version.map(|version| version.trim().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::write::SimpleFileOptions;

    use super::*;

    fn jar(folder: &Path, name: &str, version: &str, class: &str) -> PathBuf {
        let path = folder.join(name);
        let mut archive = zip::ZipWriter::new(File::create(&path).unwrap());
        archive.start_file(class, SimpleFileOptions::default()).unwrap();
        archive.start_file("META-INF/MANIFEST.MF", SimpleFileOptions::default()).unwrap();
        write!(archive, "Implementation-Version: {version}\r\n").unwrap();
        archive.finish().unwrap();
        path
    }

    fn names(coordinates: &[Coordinate]) -> Result<Vec<PathBuf>> {
        Ok(coordinates.iter().map(|coordinate| coordinate.file_name().into()).collect())
    }

    #[test]
    fn the_jupiter_api_alone_gets_an_engine_and_a_launcher_of_its_version() {
        for (jupiter, platform) in [("5.10.2", "1.10.2"), ("6.0.1", "6.0.1")] {
            let folder = tempfile::tempdir().unwrap();
            let classpath = [
                jar(folder.path(), "junit-jupiter-api.jar", jupiter, JUPITER_API),
                jar(folder.path(), "junit-platform-commons.jar", platform, PLATFORM_COMMONS),
            ];
            let expected = [
                format!("junit-jupiter-engine-{jupiter}.jar"),
                format!("junit-platform-engine-{platform}.jar"),
                format!("junit-platform-launcher-{platform}.jar"),
            ];
            assert_eq!(missing_jars(&classpath, None, names).unwrap(), expected.map(PathBuf::from));
        }
    }

    #[test]
    fn a_launcher_beside_the_jars_is_taken_only_if_its_version_matches() {
        let folder = tempfile::tempdir().unwrap();
        let classpath = [
            jar(folder.path(), "junit-platform-commons.jar", "1.9.1", PLATFORM_COMMONS),
            jar(folder.path(), "junit-platform-engine.jar", "1.9.1", PLATFORM_ENGINE),
        ];
        let launcher =
            jar(folder.path(), "junit-platform-launcher.jar", "1.9.1", PLATFORM_LAUNCHER);
        assert_eq!(missing_jars(&classpath, None, names).unwrap(), [launcher]);

        jar(folder.path(), "junit-platform-launcher.jar", "1.2.0", PLATFORM_LAUNCHER);
        let error = missing_jars(&classpath, None, |_| Err(ProjectError::NoMaven)).unwrap_err();
        assert!(error.to_string().contains("org.junit.platform:junit-platform-launcher:1.9.1"));
    }

    #[test]
    fn junit_4_needs_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let classpath = [jar(folder.path(), "junit.jar", "4.13.2", "org/junit/Test.class")];
        assert!(missing_jars(&classpath, None, names).unwrap().is_empty());
    }
}
