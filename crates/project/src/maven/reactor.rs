//! Finds the whole of a Maven build from any of its modules, by reading the poms around it.
//! A pom that cannot be read counts as having no relatives; Maven will say what is wrong with it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::xml::Element;
use crate::layout::Role;
use crate::paths::{is_java, normalize};

#[derive(Debug, PartialEq, Eq)]
pub struct Reactor {
    /// The innermost folder that holds all modules, and their parents on disk.
    pub root: PathBuf,
    /// The pom that Maven is started with, relative to the root.
    pub pom: PathBuf,
}

impl Reactor {
    /// The outermost build that includes the pom in `module`.
    pub fn around(module: &Path) -> Self {
        let own = module.join("pom.xml");
        let above = module.ancestors().skip(1).map(|folder| folder.join("pom.xml"));
        let mut top = own.clone();
        for candidate in lineage(&own).into_iter().chain(above) {
            if members(&candidate).contains(&top) {
                top = candidate;
            }
        }
        let poms: BTreeSet<PathBuf> = members(&top).iter().flat_map(|pom| lineage(pom)).collect();
        let holds_all = |folder: &&Path| poms.iter().all(|pom| pom.starts_with(folder));
        let root = top.ancestors().skip(1).find(holds_all).unwrap_or(module).to_owned();
        Self { pom: top.strip_prefix(&root).unwrap_or(&top).to_owned(), root }
    }
}

/// What a file is to a Maven project, by the conventions.
pub fn role(relative: &Path) -> Role {
    let names: Vec<_> = relative.iter().map(|name| name.to_string_lossy()).collect();
    let is_test_folder = |name: &str| name == "it" || name.to_lowercase().contains("test");
    let source_set = names.windows(3).find(|window| window[0] == "src").map(|window| &*window[1]);
    match source_set {
        Some("main") => Role::Main,
        Some(name) if is_test_folder(name) => Role::Test,
        _ if relative.ends_with("pom.xml") || names.iter().any(|name| name == ".mvn") => {
            Role::BuildFile
        }
        _ if names.iter().any(|name| name == "test" || name == "tests") => Role::Test,
        _ if is_java(relative) => Role::Main,
        _ => Role::Other,
    }
}

fn read(pom: &Path) -> Option<Element> {
    Element::parse(&String::from_utf8_lossy(&fs::read(pom).ok()?)).ok()
}

/// The pom that a `<module>` or `<relativePath>` in `pom` names.
fn referenced(pom: &Path, reference: &str) -> PathBuf {
    let path = normalize(&pom.with_file_name("").join(reference));
    if path.is_dir() { path.join("pom.xml") } else { path }
}

/// A pom, and those of its modules in any profile, at any depth.
fn members(pom: &Path) -> BTreeSet<PathBuf> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![pom.to_owned()]);
    while let Some(pom) = pending.pop() {
        if !pom.is_file() || !found.insert(pom.clone()) {
            continue;
        }
        let Some(project) = read(&pom) else { continue };
        for holder in project.items("profiles").iter().chain([&project]) {
            pending.extend(holder.texts("modules").iter().map(|module| referenced(&pom, module)));
        }
    }
    found
}

/// A pom, and its ancestors as far as Maven finds them on disk.
fn lineage(pom: &Path) -> Vec<PathBuf> {
    let mut lineage = vec![pom.to_owned()];
    while let Some(parent) =
        lineage.last().and_then(|pom| parent_on_disk(pom)).filter(|pom| !lineage.contains(pom))
    {
        lineage.push(parent);
    }
    lineage
}

fn parent_on_disk(pom: &Path) -> Option<PathBuf> {
    let project = read(pom)?;
    let parent = project.child("parent")?;
    let reference = parent.child("relativePath").map_or("..", |path| &path.text);
    let path = Some(referenced(pom, reference)).filter(|_| !reference.is_empty())?;
    (read(&path)?.value("artifactId") == parent.value("artifactId")).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reactor(poms: &[(&str, &str)], start: &str) -> (PathBuf, PathBuf) {
        let top = tempfile::tempdir().unwrap();
        for (folder, content) in poms {
            fs::create_dir_all(top.path().join(folder)).unwrap();
            fs::write(
                top.path().join(folder).join("pom.xml"),
                format!("<project>{content}</project>"),
            )
            .unwrap();
        }
        let found = Reactor::around(&top.path().join(start));
        (found.root.strip_prefix(top.path()).unwrap().to_owned(), found.pom)
    }

    #[test]
    fn a_nested_module_leads_to_the_outermost_aggregator() {
        let poms = [
            (
                "p",
                "<profiles><profile><modules><module>libs</module></modules></profile></profiles>",
            ),
            ("p/libs", "<modules><module>deep/core</module></modules>"),
            ("p/libs/deep/core", ""),
            ("p/example", ""),
        ];
        assert_eq!(reactor(&poms, "p/libs/deep/core"), ("p".into(), "pom.xml".into()));
        assert_eq!(reactor(&poms, "p/example"), ("p/example".into(), "pom.xml".into()));
    }

    #[test]
    fn modules_beside_their_parent_widen_the_root() {
        let poms = [
            ("p/parent", "<artifactId>up</artifactId><modules><module>../core</module></modules>"),
            (
                "p/core",
                "<parent><artifactId>up</artifactId><relativePath>../parent</relativePath></parent>",
            ),
        ];
        assert_eq!(reactor(&poms, "p/core"), ("p".into(), "parent/pom.xml".into()));
    }

    #[test]
    fn roles_follow_the_source_set_and_not_the_package() {
        for (path, expected) in [
            ("core/src/main/java/a/test/A.java", Role::Main),
            ("src/test/resources/pom.xml", Role::Test),
            ("test/a/ATest.java", Role::Test),
            ("src/a/A.java", Role::Main),
            ("core/pom.xml", Role::BuildFile),
            ("README.md", Role::Other),
        ] {
            assert_eq!(role(Path::new(path)), expected, "{path}");
        }
    }
}
