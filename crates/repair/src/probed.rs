//! Folders of class files: reading them, and copies with probes that are cached by content.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mendel_bytecode::{Probes, instrument};
use mendel_project::{Cache, Key};
use walkdir::WalkDir;

/// A class file, by its path inside its folder.
pub struct ClassBytes {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The classes under `folder` in the order of their names, without those for other Java versions.
pub fn read_classes(folder: &Path) -> io::Result<Vec<ClassBytes>> {
    let mut classes = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter(|_| folder.is_dir()) {
        let file = entry?.into_path();
        let path = file.strip_prefix(folder).unwrap_or(&file).to_path_buf();
        if path.extension().is_some_and(|extension| extension == "class")
            && !path.starts_with("META-INF")
            && file.is_file()
        {
            classes.push(ClassBytes { path, bytes: fs::read(&file)? });
        }
    }
    Ok(classes)
}

/// The cache's folder that holds these classes, each with its probes.
pub fn cached(cache: &Cache, classes: &[(&ClassBytes, Probes)]) -> io::Result<PathBuf> {
    let mut key = Key::new();
    key.text(env!("CARGO_PKG_VERSION"));
    for (class, probes) in classes {
        key.path(&class.path).bytes(&class.bytes).text(&format!("{probes:?}"));
    }
    cache.folder("probed", &key, |folder| write(folder, classes))
}

/// Writes these classes with their probes under `folder`.
/// One that cannot be read is left out, and so runs from where it was, without probes.
pub fn write(folder: &Path, classes: &[(&ClassBytes, Probes)]) -> io::Result<()> {
    for (class, probes) in classes {
        match instrument(&class.bytes, *probes) {
            Ok(probed) => {
                let file = folder.join(&class.path);
                fs::create_dir_all(file.parent().unwrap_or(folder))?;
                fs::write(file, probed.bytes)?;
            }
            Err(error) => {
                tracing::debug!(class = %class.path.display(), %error, "left without probes")
            }
        }
    }
    Ok(())
}
