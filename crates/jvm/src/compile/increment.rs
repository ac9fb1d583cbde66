//! Compiles only the files that differ from an earlier compilation, and those that could notice.
//! A file could if its text or its classes name a class whose declarations changed, or an heir of one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mendel_bytecode::{ClassInfo, digest};
use mendel_java::imports::Header;
use mendel_java::lexer;
use mendel_java::names::package_of;
use serde::{Deserialize, Serialize};

use super::inputs::{Inputs, Interfaces, add_interfaces};
use super::{CompileRequest, Compiled, Source};
use crate::error::JvmError;
use crate::probed::{ClassBytes, read_classes};
use crate::workers::Workers;

/// A compilation without errors.
#[derive(Serialize, Deserialize)]
pub(super) struct Earlier {
    pub inputs: Inputs,
    /// The name of its entry in the cache.
    pub entry: String,
    /// Of each source: its package and file name, by which its classes are known.
    pub origins: BTreeMap<PathBuf, Origin>,
}

type Origin = (String, String);

pub(super) fn origins(request: &CompileRequest, root: &Path) -> BTreeMap<PathBuf, Origin> {
    let origin = |Source { path, text }: &Source| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (path.strip_prefix(root).unwrap_or(path).into(), (Header::read(text).package, name))
    };
    request.sources.iter().map(origin).collect()
}

pub(super) struct Increment<'a> {
    pub request: &'a CompileRequest,
    pub root: &'a Path,
    pub inputs: &'a Inputs,
    pub earlier: &'a Earlier,
}

impl Increment<'_> {
    /// Fills `output` from the earlier classes in `folder`. `None`, with `output` untouched, if it is
    /// better or safer to compile everything.
    pub fn compile(
        &self,
        workers: &Workers,
        folder: &Path,
        output: &Path,
    ) -> Result<Option<Compiled>, JvmError> {
        let Some(mut kept) = self.classes_by_source(folder)? else { return Ok(None) };
        let (before, now) = (&self.earlier.inputs, self.inputs);
        let differs = |path: &&PathBuf| before.sources.get(*path) != now.sources.get(*path);
        let mut stale = BTreeSet::from_iter(
            before.sources.keys().chain(now.sources.keys()).filter(differs).cloned(),
        );
        let mut known = Interfaces::new();
        add_interfaces(&mut known, kept.values().flatten());
        let mut changed = differing(&before.classes, &now.classes);
        // The users of a removed file are known before anything is compiled.
        let removed = stale.iter().filter(|path| !now.sources.contains_key(*path));
        changed.extend(removed.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())));
        let mut made: Option<Vec<ClassBytes>> = None;
        loop {
            add_heirs(&mut changed, [&known, &now.classes]);
            let users = self.users(&changed, &kept, &stale);
            if let Some(made) = made.as_ref().filter(|_| users.is_empty()) {
                write(output, kept.values().flatten().chain(made))?;
                return Ok(Some(Compiled::default()));
            }
            stale.extend(users);
            kept.retain(|path, _| !stale.contains(path));
            if kept.len() < now.sources.len() / 4 {
                return Ok(None);
            }
            let (library, scratch) =
                (workers.toolchain.cache.scratch()?, workers.toolchain.cache.scratch()?);
            let mut request =
                CompileRequest { output: Some(scratch.path().into()), ..self.request.clone() };
            request.sources.retain(|source| stale.contains(self.relative(source)));
            write(library.path(), kept.values().flatten().filter(|_| !request.sources.is_empty()))?;
            request.classpath.insert(0, library.path().into());
            // An error may come from a kept class that is out of date.
            if !workers.compile(&request)?.errors.is_empty() {
                return Ok(None);
            }
            let (mut current, made) =
                (Interfaces::new(), made.insert(read_classes(scratch.path())?));
            add_interfaces(&mut current, kept.values().flatten().chain(&*made));
            changed.extend(differing(&known, &current));
        }
    }

    fn relative<'s>(&self, source: &'s Source) -> &'s Path {
        source.path.strip_prefix(self.root).unwrap_or(&source.path)
    }

    /// `None` if some class cannot be traced to one source.
    fn classes_by_source(
        &self,
        folder: &Path,
    ) -> Result<Option<BTreeMap<PathBuf, Vec<ClassBytes>>>, JvmError> {
        let origins = &self.earlier.origins;
        let paths = BTreeMap::from_iter(origins.iter().map(|(path, origin)| (origin, path)));
        let mut classes =
            BTreeMap::from_iter(origins.keys().map(|path| (path.clone(), Vec::new())));
        for class in read_classes(folder)? {
            let origin = ClassInfo::outline(&class.bytes)
                .ok()
                .and_then(|info| Some((package_of(&info.name).to_owned(), info.source_file?)));
            match origin.and_then(|origin| classes.get_mut(*paths.get(&origin)?)) {
                Some(own) => own.push(class),
                None => return Ok(None),
            }
        }
        Ok(Some(classes).filter(|_| paths.len() == origins.len()))
    }

    fn users(
        &self,
        changed: &BTreeSet<String>,
        kept: &BTreeMap<PathBuf, Vec<ClassBytes>>,
        stale: &BTreeSet<PathBuf>,
    ) -> Vec<PathBuf> {
        let in_class = |class: &ClassBytes| {
            let names = digest::names_in(&class.bytes);
            changed.iter().any(|name| names.contains(name.as_bytes()))
        };
        let is_user = |source: &&Source| {
            let path = self.relative(source);
            !changed.is_empty()
                && !stale.contains(path)
                && (lexer::words(&source.text).any(|word| changed.contains(word))
                    || kept.get(path).is_some_and(|classes| classes.iter().any(in_class)))
        };
        self.request.sources.iter().filter(is_user).map(|it| self.relative(it).into()).collect()
    }
}

fn differing(before: &Interfaces, now: &Interfaces) -> BTreeSet<String> {
    before
        .keys()
        .chain(now.keys())
        .filter(|name| before.get(*name) != now.get(*name))
        .cloned()
        .collect()
}

fn add_heirs(changed: &mut BTreeSet<String>, classes: [&Interfaces; 2]) {
    loop {
        let all = classes.into_iter().flatten();
        let heirs =
            all.filter(|(name, it)| !changed.contains(*name) && !it.parents.is_disjoint(changed));
        let heirs = Vec::from_iter(heirs.map(|(name, _)| name.clone()));
        if heirs.is_empty() {
            return;
        }
        changed.extend(heirs);
    }
}

fn write<'a>(
    folder: &Path,
    classes: impl IntoIterator<Item = &'a ClassBytes>,
) -> std::io::Result<()> {
    classes.into_iter().try_for_each(|class| class.write_to(folder))
}
