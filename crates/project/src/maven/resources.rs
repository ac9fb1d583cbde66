//! The resource folders of a module, and where their files go.
//! Mendel copies unfiltered resources itself, so that an edit of one needs no call of Maven.

use std::path::{Path, PathBuf};

use super::description::{Code, Description, MavenModule};
use super::xml::Element;
use crate::paths::normalize;
use crate::patterns::FileFilter;
use crate::revision::snapshot::{self, Entry, Snapshot};

/// The part of Maven's default excludes that can occur in a checkout.
const NEVER_COPIED: [&str; 8] = [
    "**/*~",
    "**/#*#",
    "**/.#*",
    "**/._*",
    "**/.DS_Store",
    "**/.cvsignore",
    "**/CVS/**",
    "**/.svn/**",
];

pub struct Resource {
    pub code: Code,
    pub source: PathBuf,
    pub output: PathBuf,
    pub filtered: bool,
    selection: FileFilter,
}

impl Resource {
    pub fn of(module: &MavenModule) -> Vec<Self> {
        let read = |code, element: &Element| {
            let excludes = [element.texts("excludes"), NEVER_COPIED.to_vec()].concat();
            Some(Self {
                code,
                source: module.path(element.value("directory")?),
                output: normalize(
                    &module.output(code).join(element.value("targetPath").unwrap_or_default()),
                ),
                filtered: element.value("filtering") == Some("true"),
                selection: FileFilter::new(&element.texts("includes"), &excludes),
            })
        };
        let main =
            module.model.items("build/resources").iter().filter_map(|item| read(Code::Main, item));
        let test = module
            .model
            .items("build/testResources")
            .iter()
            .filter_map(|item| read(Code::Test, item));
        main.chain(test).collect()
    }

    /// Each selected file of the revision, with its copy's path. Both are relative to `root`.
    pub fn files<'a>(
        &self,
        files: &'a Snapshot,
        root: &Path,
    ) -> Vec<(&'a PathBuf, &'a Entry, PathBuf)> {
        let (Ok(source), Ok(output)) =
            (self.source.strip_prefix(root), self.output.strip_prefix(root))
        else {
            return Vec::new();
        };
        let selected = |(path, entry): (&'a PathBuf, &'a Entry)| {
            let inside =
                path.strip_prefix(source).ok().filter(|inside| self.selection.accepts(inside))?;
            Some((path, entry, output.join(inside)))
        };
        snapshot::under(files, source).filter_map(selected).collect()
    }
}

/// The copies of all unfiltered resources, by their paths relative to `root`. Links are left to
/// Maven.
pub fn copies(description: &Description, files: &Snapshot, root: &Path) -> Snapshot {
    let mut copies = Snapshot::new();
    for resource in
        description.modules.iter().flat_map(Resource::of).filter(|resource| !resource.filtered)
    {
        for (_, entry, copy) in resource.files(files, root) {
            if !entry.is_link() {
                copies.entry(copy).or_insert_with(|| entry.clone());
            }
        }
    }
    copies
}
