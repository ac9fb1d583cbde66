//! The help class: where its file lies, and what javac makes of it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mendel_bytecode::ClassInfo;
use mendel_java::names::outermost;
use mendel_java::source::SourceText;
use mendel_jvm::guarded::GUARDED;
use mendel_jvm::probed::{self, ClassBytes};
use mendel_jvm::{CompileError, CompileRequest, Source};
use tempfile::TempDir;

use crate::error::Result;
use crate::subject::{Existing, Site};

/// It need not exist.
#[derive(Clone, Debug)]
pub(crate) struct HelpFile {
    /// A binary name.
    pub class: String,
    /// The user's own file, not the copy in the cache, since it is edited while Mendel runs.
    pub path: PathBuf,
}

pub(crate) struct HelpClass {
    pub name: String,
    /// With the classes inside it.
    pub classes: Vec<ClassBytes>,
    pub infos: Vec<ClassInfo>,
    pub guarded: TempDir,
}

impl HelpFile {
    pub fn of(site: &Site, subject: &str) -> Self {
        let class = format!("{}Help", outermost(subject));
        let inside = PathBuf::from_iter(class.split('.')).with_extension("java");
        let known = site.module.test.iter().flat_map(|it| {
            let places = it.source_roots.iter().map(|root| root.join(&inside));
            places.filter(|place| it.sources.contains(place))
        });
        let mut known = known.map(|it| site.job.project.root().join(site.side.relative(&it)));
        let path = known.next().unwrap_or_else(|| site.own_test_root().join(&inside));
        Self { class, path }
    }

    fn read(&self, site: &Site) -> io::Result<Option<SourceText>> {
        match fs::read(&self.path) {
            Ok(bytes) => Ok(Some(SourceText::decode(&bytes, &site.module.encoding))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => {
                Err(io::Error::new(error.kind(), format!("{}: {error}", self.path.display())))
            }
        }
    }

    /// `None` if there is no such file. The help may use the module's tests.
    pub fn load(
        &self,
        site: &Site,
        tests: &Existing,
    ) -> Result<Result<Option<HelpClass>, Vec<CompileError>>> {
        let Some(text) = self.read(site)? else { return Ok(Ok(None)) };
        let output = site.job.cache.scratch()?;
        let mut request = CompileRequest {
            sources: vec![Source { path: self.path.clone(), text: text.shared_text() }],
            output: Some(output.path().into()),
            ..site.compile_request()
        };
        request.classpath.splice(..0, tests.folder.clone());
        let errors = site.job.workers.compile(&request)?.errors;
        if !errors.is_empty() {
            return Ok(Err(errors));
        }
        let classes = probed::read_classes(output.path())?;
        let infos = classes.iter().filter_map(|it| ClassInfo::read(&it.bytes).ok()).collect();
        let guarded = site.job.cache.scratch()?;
        let class = HelpClass { name: self.class.clone(), classes, infos, guarded };
        class.write_guarded(class.guarded.path())?;
        Ok(Ok(Some(class)))
    }
}

impl HelpClass {
    pub fn write_guarded(&self, folder: &Path) -> io::Result<()> {
        probed::write(folder, &Vec::from_iter(self.classes.iter().map(|class| (class, GUARDED))))
    }
}
