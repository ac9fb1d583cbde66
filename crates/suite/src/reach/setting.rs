//! What all tests of a module depend on alike, as one hash.

use std::io;
use std::path::PathBuf;

use mendel_jvm::probed::ClassBytes;
use mendel_project::{Jdk, Key, Module};
use walkdir::WalkDir;

use crate::side::Side;

/// The JDK, its options, the jars, the resources, and which main classes there are.
pub(super) fn setting(side: &Side, module: &Module, jdk: &Jdk) -> io::Result<String> {
    let (mut key, run, root) = (Key::new(), &module.test_run, side.build.root.to_string_lossy());
    key.path(&jdk.home).text(&jdk.version).text(&format!("{run:?}").replace(&*root, ""));
    for entry in run.classpath.iter().filter(|entry| entry.is_file()) {
        if entry.starts_with(&side.build.root) { key.file(entry)? } else { _ = key.stamp(entry) }
    }
    // Classes without probes, such as another module's test helpers, count whole.
    let has_probes = |entry: &PathBuf| {
        *entry == module.test_output || side.build.modules.iter().any(|it| it.main_output == *entry)
    };
    for folder in run.classpath.iter().filter(|entry| entry.is_dir() && !has_probes(entry)) {
        key.tree(folder)?;
    }
    let names = side.classes_under_test(module).map(ClassBytes::name);
    names.filter(|name| !name.contains('$')).for_each(|name| _ = key.text(&name));
    // Of test resources only the sources count, since tests write beside the copies.
    let is_used = |it: &&Module| run.classpath.contains(&it.main_output) || it.dir == module.dir;
    for used in side.build.modules.iter().filter(is_used) {
        let folders = used.test_resources.iter().map(|it| it.source.clone());
        // In a plain project, a folder of sources is one of resources too.
        let sources = || used.test.iter().flat_map(|it| &it.sources);
        let data = Vec::from_iter(
            folders.clone().filter(|it| !sources().any(|source| source.starts_with(it))),
        );
        let folders = folders.chain([used.dir.join("src"), used.main_output.clone()]);
        for file in folders.flat_map(|it| WalkDir::new(it).sort_by_file_name()).flatten() {
            let name = side.relative(file.path());
            let is_code = name.extension().is_some_and(|it| it == "java" || it == "class")
                && !name.iter().any(|it| it == "resources")
                && !data.iter().any(|it| file.path().starts_with(it));
            if file.path().is_file() && !is_code {
                key.path(name).file(file.path())?;
            }
        }
    }
    Ok(key.hex())
}
