//! Finds out how a project is built, and where its root is.
//! This only reads build files; no build tool is started.

use std::path::Path;

use crate::error::{ProjectError, Result};
use crate::layout::{Layout, Role};
use crate::maven::reactor::{self, Reactor};
use crate::plain::PlainLayout;
use crate::settings::Plain;

const GRADLE_FILES: [&str; 4] =
    ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

#[derive(Debug)]
pub enum Tool {
    Maven(Reactor),
    Plain(PlainLayout),
}

impl Tool {
    pub fn detect(dir: &Path, plain: Option<&Plain>) -> Result<Self> {
        if let Some(plain) = plain {
            return Ok(Self::Plain(PlainLayout::new(dir, plain)?));
        }
        for folder in dir.ancestors() {
            if folder.join("pom.xml").is_file() {
                return Ok(Self::Maven(Reactor::around(folder)));
            }
            if GRADLE_FILES.iter().any(|name| folder.join(name).is_file()) {
                return Err(ProjectError::Gradle { dir: folder.to_owned() });
            }
        }
        Err(ProjectError::NoBuildFile { dir: dir.to_owned() })
    }

    pub fn layout(&self) -> Layout {
        match self {
            Self::Maven(_) => Layout::Maven,
            Self::Plain(_) => Layout::Plain,
        }
    }

    pub fn root(&self) -> &Path {
        match self {
            Self::Maven(reactor) => &reactor.root,
            Self::Plain(plain) => plain.root(),
        }
    }

    /// The file that the build starts from, relative to the root.
    pub fn build_file(&self) -> Option<&Path> {
        match self {
            Self::Maven(reactor) => Some(&reactor.pom),
            Self::Plain(_) => None,
        }
    }

    pub fn role(&self, relative: &Path) -> Role {
        match self {
            Self::Maven(_) => reactor::role(relative),
            Self::Plain(plain) => plain.role(relative),
        }
    }
}
