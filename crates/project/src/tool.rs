//! Finds out how a project is built, and where its root is.
//! This only reads build files; no build tool is started.

use std::path::Path;

use crate::error::{ProjectError, Result};
use crate::gradle;
use crate::layout::{Layout, Role};
use crate::maven::reactor::{self, Reactor};
use crate::plain::PlainLayout;
use crate::settings::Plain;

#[derive(Debug)]
pub enum Tool {
    Maven(Reactor),
    Gradle(gradle::Root),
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
            if let Some(root) = gradle::Root::around(folder) {
                return Ok(Self::Gradle(root));
            }
        }
        Err(ProjectError::NoBuildFile { dir: dir.to_owned() })
    }

    pub fn layout(&self) -> Layout {
        match self {
            Self::Maven(_) => Layout::Maven,
            Self::Gradle(_) => Layout::Gradle,
            Self::Plain(_) => Layout::Plain,
        }
    }

    pub fn root(&self) -> &Path {
        match self {
            Self::Maven(reactor) => &reactor.root,
            Self::Gradle(root) => &root.dir,
            Self::Plain(plain) => plain.root(),
        }
    }

    /// The file that the build starts from, relative to the root.
    pub fn build_file(&self) -> Option<&Path> {
        match self {
            Self::Maven(reactor) => Some(&reactor.pom),
            Self::Gradle(root) => Some(&root.file),
            Self::Plain(_) => None,
        }
    }

    pub fn role(&self, relative: &Path) -> Role {
        match self {
            Self::Maven(_) => reactor::role(relative),
            Self::Gradle(_) => gradle::role(relative),
            Self::Plain(plain) => plain.role(relative),
        }
    }
}
