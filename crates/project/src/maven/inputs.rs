//! What Maven's answer depends on, as two keys.
//! The first covers the build files; an earlier answer for it tells which other files matter.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::description::{Code, Description, MavenModule};
use super::invocation::EXTENSION_SOURCES;
use super::plugins::{self, COMPILER};
use super::reactor::{Reactor, role};
use super::resources::Resource;
use crate::jdk::Jdk;
use crate::key::Key;
use crate::layout::Role;
use crate::paths::{is_document, is_java, normalize, slashed};
use crate::platform::real_path;
use crate::revision::snapshot::{self, Entry, Snapshot};

const DOCUMENT_FOLDERS: [&str; 5] = [".github", "docs", "doc", "src/site", "src/changes"];

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\benv\.(\w+)").expect("the expression is valid"));
static PROBED_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<(?:exists|missing)>\s*(?:\$\{(?:project\.)?basedir\}/)?([^<]+?)\s*<")
        .expect("the expression is valid")
});

/// The build files, and Maven's surroundings.
pub fn build_key(reactor: &Reactor, files: &Snapshot, jdk: &Jdk) -> Key {
    let mut key = Key::new();
    key.path(&reactor.pom).path(&jdk.home).text(&jdk.version).text(&plugins::SKIPPED.join(","));
    for (_, source) in EXTENSION_SOURCES {
        key.text(source);
    }
    key.stamp(&which::which("mvn").ok().and_then(|mvn| real_path(&mvn).ok()).unwrap_or_default());
    for name in [".m2/settings.xml", ".mavenrc"] {
        key.stamp(&dirs::home_dir().unwrap_or_default().join(name));
    }
    let mut variables = BTreeSet::from(["MAVEN_OPTS".to_owned(), "MAVEN_ARGS".to_owned()]);
    for (path, entry) in files.iter().filter(|(path, _)| role(path) == Role::BuildFile) {
        key.path(path).bytes(entry.hash.as_bytes());
        let text = String::from_utf8_lossy(&entry.bytes().unwrap_or_default()).into_owned();
        variables.extend(VARIABLE.captures_iter(&text).map(|found| found[1].to_owned()));
    }
    for name in variables {
        key.bytes(env::var_os(name).unwrap_or_default().as_encoded_bytes());
    }
    key
}

/// Extends the build's key by the other files that the goals in `description` may have read.
pub fn extend_key(key: &mut Key, description: &Description, files: &Snapshot, root: &Path) {
    let mut inputs: BTreeMap<&PathBuf, &Entry> =
        generator_inputs(description, files, root).collect();
    for module in &description.modules {
        for resource in Resource::of(module) {
            let selected = resource.files(files, root).into_iter();
            inputs.extend(
                selected
                    .filter(|(_, entry, _)| resource.filtered || entry.is_link())
                    .map(|(path, entry, _)| (path, entry)),
            );
        }
        let filters =
            module.model.texts("build/filters").into_iter().map(|filter| module.path(filter));
        for file in filters.chain(module.poms.iter().cloned()) {
            inputs.extend(
                file.strip_prefix(root).ok().and_then(|relative| files.get_key_value(relative)),
            );
        }
        add_probed_files(key, module, files, root);
    }
    for (path, entry) in inputs {
        key.path(path).bytes(entry.hash.as_bytes());
    }
}

/// A profile may be switched on by a file's existence.
fn add_probed_files(key: &mut Key, module: &MavenModule, files: &Snapshot, root: &Path) {
    for pom in &module.poms {
        let bytes = match pom.strip_prefix(root) {
            Ok(relative) => files.get(relative).and_then(Entry::bytes),
            Err(_) => std::fs::read(pom).ok(),
        };
        for found in PROBED_FILE.captures_iter(&String::from_utf8_lossy(&bytes.unwrap_or_default()))
        {
            let probed = normalize(&module.dir.join(&found[1]));
            let exists = probed.strip_prefix(root).map_or_else(
                |_| probed.exists(),
                |inside| snapshot::under(files, inside).next().is_some(),
            );
            key.bytes(&[u8::from(exists)]);
        }
    }
}

/// If a plugin of unknown habits ran: all files but documents, Java sources and test resources.
/// Those count too where such a plugin's configuration names their folder.
fn generator_inputs<'a>(
    description: &Description,
    files: &'a Snapshot,
    root: &Path,
) -> impl Iterator<Item = (&'a PathBuf, &'a Entry)> {
    let generators: Vec<_> = description
        .executed
        .iter()
        .filter(|run| !plugins::is_predictable(&run.plugin, &run.goal))
        .collect();
    let compiled_main = generators.iter().any(|run| run.plugin == COMPILER);
    let is_named = |module: &MavenModule, folder: &Path| {
        let name = slashed(folder.strip_prefix(&module.dir).unwrap_or(folder));
        // `src/main/java` must not be found in `src/main/java-templates`.
        let names_it = |text: &str| {
            text.match_indices(&name).any(|(at, _)| {
                !text[at + name.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '-')
            })
        };
        generators.iter().any(|run| names_it(&run.configuration.replace('\\', "/")))
    };
    let (mut sources, mut inert) = (Vec::new(), Vec::new());
    for module in &description.modules {
        let unread = |folder: PathBuf| {
            Some(folder.strip_prefix(root).ok()?.to_owned()).filter(|_| !is_named(module, &folder))
        };
        let main_roots = module.roots(Code::Main).into_iter().filter(|_| !compiled_main);
        sources.extend(main_roots.chain(module.roots(Code::Test)).filter_map(unread));
        let test_resources = Resource::of(module)
            .into_iter()
            .filter(|resource| resource.code == Code::Test && resource.source != module.dir);
        let documents = DOCUMENT_FOLDERS.iter().map(|folder| module.path(folder));
        inert.extend(
            test_resources.map(|resource| resource.source).chain(documents).filter_map(unread),
        );
    }
    let any_ran = !generators.is_empty();
    files.iter().filter(move |(path, _)| {
        let within = |folders: &[PathBuf]| folders.iter().any(|folder| path.starts_with(folder));
        any_ran && !(is_document(path) || within(&inert) || is_java(path) && within(&sources))
    })
}
