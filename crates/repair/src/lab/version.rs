//! The tests of a module with some patch applied, compiled. A root version holds every file;
//! a draft holds only those that differ from its root.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use mendel_bytecode::{ClassInfo, Probes, Site, instrument};
use mendel_java::patch::Patch;
use mendel_java::syntax::Unit;
use mendel_jvm::{install_classes, uninstall_classes};
use mendel_suite::{Stub, source_of};
use tempfile::TempDir;

use super::setting::Lab;
use super::trace::Traceable;
use crate::error::Result;
use crate::probed::{self, ClassBytes, read_classes};

const TEST_PROBES: Probes =
    Probes { calls: true, exits: true, lines: true, ambient: true, ..Probes::NONE };

pub struct Version<'a> {
    pub lab: &'a Lab<'a>,
    pub(super) root: Option<&'a Version<'a>>,
    /// What makes this version of the lab's sources, stubs included.
    pub patch: Patch,
    pub stubs: Vec<Stub>,
    pub(super) files: BTreeMap<PathBuf, File>,
    pub(super) folder: PathBuf,
    classes: BTreeMap<String, Class>,
    probed: OnceCell<PathBuf>,
    pub(super) traceable: OnceCell<Traceable>,
    /// Holds a draft's classes for as long as it lives.
    scratch: Option<TempDir>,
}

pub(super) struct File {
    pub text: Arc<str>,
    pub unit: OnceCell<Option<Rc<Unit>>>,
    sites: OnceCell<Vec<Site>>,
}

struct Class {
    content: ClassBytes,
    file: Option<PathBuf>,
    parents: Vec<String>,
}

impl<'a> Version<'a> {
    /// Describes the classes that `texts` were compiled to in `folder`.
    pub(super) fn new(
        lab: &'a Lab<'a>,
        patch: Patch,
        texts: BTreeMap<PathBuf, Arc<str>>,
        folder: PathBuf,
    ) -> Result<Self> {
        let describe = |content: ClassBytes| {
            let info = ClassInfo::read(&content.bytes).ok()?;
            let file = source_of(&info, texts.keys().map(PathBuf::as_path)).map(Path::to_path_buf);
            let parents = info.superclass.into_iter().chain(info.interfaces).collect();
            Some((info.name, Class { content, file, parents }))
        };
        let classes = read_classes(&folder)?.into_iter().filter_map(describe).collect();
        let file =
            |(path, text)| (path, File { text, unit: OnceCell::new(), sites: OnceCell::new() });
        let files = texts.into_iter().map(file).collect();
        Ok(Self {
            lab,
            root: None,
            patch,
            stubs: Vec::new(),
            files,
            folder,
            classes,
            probed: OnceCell::new(),
            traceable: OnceCell::new(),
            scratch: None,
        })
    }

    pub(super) fn into_draft_of(self, root: &'a Version<'a>, scratch: TempDir) -> Self {
        Self { root: Some(root), scratch: Some(scratch), ..self }
    }

    /// Where its classes are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn root(&self) -> &Version<'a> {
        self.root.unwrap_or(self)
    }

    /// This version and then its root, if it has one.
    pub(super) fn layers(&self) -> impl Iterator<Item = &Version<'a>> {
        std::iter::once(self).chain(self.root)
    }

    /// Puts the classes where the build tool would.
    pub fn install(&self) -> Result<()> {
        uninstall_classes(&self.lab.module.test_output)?;
        for layer in self.root.into_iter().chain([self]) {
            install_classes(&layer.folder, &self.lab.module.test_output)?;
        }
        Ok(())
    }

    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        self.root().classes.keys().map(String::as_str)
    }

    fn class(&self, binary: &str) -> Option<&Class> {
        self.layers().find_map(|layer| layer.classes.get(binary))
    }

    pub fn is_test_class(&self, binary: &str) -> bool {
        self.class(binary).is_some()
    }

    pub fn file_of(&self, binary: &str) -> Option<&Path> {
        self.class(binary)?.file.as_deref()
    }

    /// The class and those of its supertypes that are test code, nearest first.
    pub fn lineage<'s>(&'s self, binary: &'s str) -> Vec<&'s str> {
        let parents = self.class(binary).into_iter().flat_map(|class| &class.parents);
        let inherited = parents
            .filter(|parent| self.is_test_class(parent))
            .flat_map(|parent| self.lineage(parent));
        std::iter::once(binary).chain(inherited).collect()
    }

    /// The probe sites in the classes of one source file.
    pub fn sites(&self, path: &Path) -> &[Site] {
        let Some((layer, file)) =
            self.layers().find_map(|layer| Some((layer, layer.files.get(path)?)))
        else {
            return &[];
        };
        file.sites.get_or_init(|| {
            let classes =
                layer.classes.values().filter(|class| class.file.as_deref() == Some(path));
            classes
                .filter_map(|class| instrument(&class.content.bytes, TEST_PROBES).ok())
                .flat_map(|probed| probed.sites)
                .collect()
        })
    }

    /// The folder with this layer's classes, probed.
    pub(super) fn probed_folder(&self) -> Result<PathBuf> {
        if let Some(folder) = self.probed.get() {
            return Ok(folder.clone());
        }
        let classes: Vec<_> = self.class_files().map(|class| (class, TEST_PROBES)).collect();
        let folder = self.store("probed", &classes)?;
        Ok(self.probed.get_or_init(|| folder).clone())
    }

    pub(super) fn class_files(&self) -> impl Iterator<Item = &ClassBytes> {
        self.classes.values().map(|class| &class.content)
    }

    /// Writes probed classes: a root's into the cache, and a draft's under `name` beside it.
    pub(super) fn store(
        &self,
        name: &str,
        classes: &[(&ClassBytes, Probes)],
    ) -> std::io::Result<PathBuf> {
        let Some(scratch) = &self.scratch else {
            return probed::cached(self.lab.job.cache, classes);
        };
        let folder = scratch.path().join(name);
        std::fs::create_dir_all(&folder)?;
        probed::write(&folder, classes)?;
        Ok(folder)
    }
}
