//! All that decides what javac makes of a request, in the parts that can change on their own.
//! Where a side lies is left out, so that both sides and later runs share their results.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use mendel_bytecode::{ClassInfo, digest};
use mendel_java::names::{is_local, outermost_simple_name};
use mendel_project::{Jdk, Key};
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::CompileRequest;
use crate::probed::{ClassBytes, read_classes};

const PROCESSORS: &str = "META-INF/services/javax.annotation.processing.Processor";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Inputs {
    /// The JDK, the options and the jars.
    pub setting: String,
    /// The hash of each text, by its path from the side's root.
    pub sources: BTreeMap<PathBuf, u64>,
    /// The classes in the folders of the class path.
    pub classes: Interfaces,
}

/// By the simple name of a top-level class. Namesakes count as one.
pub(super) type Interfaces = BTreeMap<String, Interface>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Interface {
    hash: u64,
    /// Of it and of the classes inside it.
    pub parents: BTreeSet<String>,
}

/// All that decides what javac makes of a request, for a side that lies in `root`.
/// Classes in folders count by their declarations, so an edited body changes nothing for its callers.
pub fn compilation_key(request: &CompileRequest, root: &Path, jdk: &Jdk) -> io::Result<Key> {
    Ok(Inputs::of(request, root, jdk)?.key())
}

impl Inputs {
    pub fn of(request: &CompileRequest, root: &Path, jdk: &Jdk) -> io::Result<Self> {
        let (mut key, mut classes) = (Key::new(), Interfaces::new());
        key.path(&jdk.home).text(&jdk.version);
        for option in &request.options {
            key.text(&option.replace(&*root.to_string_lossy(), "<root>"));
        }
        let processors = Vec::from_iter(processor_path(request));
        // A processor's code may lie in any of the folders beside the one that declares it.
        let runs_own_code = processors.iter().any(|entry| entry.is_dir())
            || request.classpath.iter().any(|entry| entry.join(PROCESSORS).is_file());
        for entry in request.classpath.iter().chain(&processors) {
            if entry.is_dir() {
                // Other resources are left out: filtered ones often hold the time or the side's path.
                key.tree(&entry.join("META-INF/services"))?;
                let found = read_classes(entry)?;
                found.iter().filter(|_| runs_own_code).for_each(|it| _ = key.bytes(&it.bytes));
                add_interfaces(&mut classes, &found);
            } else if entry.is_file() && entry.starts_with(root) {
                key.file(entry)?;
            } else if entry.is_file() {
                key.stamp(entry);
            }
        }
        let sources = request.sources.iter().map(|source| {
            (
                source.path.strip_prefix(root).unwrap_or(&source.path).into(),
                digest::of(&source.text),
            )
        });
        Ok(Self { setting: key.hex(), sources: sources.collect(), classes })
    }

    pub fn key(&self) -> Key {
        let mut key = Key::new();
        key.text(&self.setting).bytes(&digest::of(&self.classes).to_le_bytes());
        self.sources.iter().for_each(|(path, text)| _ = key.path(path).bytes(&text.to_le_bytes()));
        key
    }

    /// Names the compilations that are likely to be versions of each other.
    pub fn lineage(&self) -> Key {
        let first =
            self.sources.keys().next().map(|path| path.iter().take_while(|it| *it != "java"));
        let folder = PathBuf::from_iter(first.into_iter().flatten().take(8));
        let is_file = folder.extension().is_some_and(|it| it == "java");
        let mut key = Key::new();
        key.text("compilation").text(&self.setting);
        key.path(folder.parent().filter(|_| is_file).unwrap_or(&folder));
        key
    }
}

pub(super) fn add_interfaces<'a>(
    all: &mut Interfaces,
    classes: impl IntoIterator<Item = &'a ClassBytes>,
) {
    for class in classes {
        let name = class.name();
        if is_local(&name) {
            continue;
        }
        let entry = all.entry(outermost_simple_name(&name).into()).or_default();
        let info = ClassInfo::outline(&class.bytes).ok();
        let hash = info.as_ref().and_then(|info| digest::declarations(&class.bytes, info).ok());
        entry.hash = entry.hash.wrapping_add(hash.unwrap_or_else(|| digest::of(&class.bytes)));
        let parents = info.iter().flat_map(|it| it.superclass.iter().chain(&it.interfaces));
        entry.parents.extend(parents.map(|it| outermost_simple_name(it).to_owned()));
    }
}

fn processor_path(request: &CompileRequest) -> impl Iterator<Item = PathBuf> {
    let names_path = |pair: &&[String]| matches!(&*pair[0], "-processorpath" | "--processor-path");
    request.options.windows(2).filter(names_path).flat_map(|pair| std::env::split_paths(&pair[1]))
}

/// Whether an annotation processor may run. It could make anything of any source.
pub(super) fn has_processors(request: &CompileRequest) -> bool {
    let declares_one = |entry: &PathBuf| match File::open(entry) {
        _ if entry.is_dir() => fs::exists(entry.join(PROCESSORS)).unwrap_or(true),
        Ok(jar) => ZipArchive::new(BufReader::new(jar))
            .is_ok_and(|archive| archive.index_for_name(PROCESSORS).is_some()),
        Err(_) => false,
    };
    let has = |option: &str| request.options.iter().any(|it| it == option);
    let named = Vec::from_iter(processor_path(request));
    let searched = if named.is_empty() { &request.classpath } else { &named };
    !has("-proc:none")
        && (has("-processor")
            || has("--processor-module-path")
            || searched.iter().any(declares_one))
}
