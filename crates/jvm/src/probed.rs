//! Folders and jars of class files: reading them, and copies with probes that are cached by content.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use mendel_bytecode::{Probes, instrument};
use mendel_project::{Cache, Key};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// A class file, by its path inside its folder.
pub struct ClassBytes {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl ClassBytes {
    /// The binary name that its path stands for.
    pub fn name(&self) -> String {
        self.path.with_extension("").to_string_lossy().replace(['/', '\\'], ".")
    }

    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        let file = folder.join(&self.path);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, &self.bytes)
    }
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
                ClassBytes { path: class.path.clone(), bytes: probed.bytes }.write_to(folder)?
            }
            Err(error) => {
                tracing::debug!(class = %class.path.display(), %error, "left without probes")
            }
        }
    }
    Ok(())
}

/// The classes of a jar whose binary names `is_wanted` accepts, without those for other versions.
pub fn read_jar(jar: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<ClassBytes>> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(jar)?))?;
    let is_chosen = |name: &&str| {
        let class = name.strip_suffix(".class").filter(|name| !name.starts_with("META-INF/"));
        class.is_some_and(|class| is_wanted(&class.replace('/', ".")))
    };
    let mut names: Vec<String> = archive.file_names().filter(is_chosen).map(Into::into).collect();
    names.sort();
    let read = |name: String| {
        let mut bytes = Vec::new();
        archive.by_name(&name)?.read_to_end(&mut bytes)?;
        Ok(ClassBytes { path: name.into(), bytes })
    };
    names.into_iter().map(read).collect()
}

/// A cached copy of a jar, to take its place on a class path, in which these of its classes have
/// probes. Unlike a folder ahead of the jar, it keeps sealed packages and their versions whole.
pub fn cached_jar(
    cache: &Cache,
    jar: &Path,
    classes: &[ClassBytes],
    probes: Probes,
) -> io::Result<PathBuf> {
    let mut key = Key::new();
    key.text(env!("CARGO_PKG_VERSION")).text(&format!("{probes:?}")).file(jar)?;
    for class in classes {
        key.path(&class.path);
    }
    let name = jar.file_name().unwrap_or_default();
    key.path(name.as_ref());
    let write = |folder: &Path| write_jar(jar, &folder.join(name), classes, probes);
    Ok(cache.folder("probed", &key, write)?.join(name))
}

fn write_jar(jar: &Path, copy: &Path, classes: &[ClassBytes], probes: Probes) -> io::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(jar)?))?;
    let mut out = ZipWriter::new(BufWriter::new(File::create(copy)?));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let class = classes.iter().find(|class| class.path == Path::new(entry.name()));
        match class.and_then(|class| instrument(&class.bytes, probes).ok()) {
            Some(probed) => {
                out.start_file(entry.name(), stored)?;
                out.write_all(&probed.bytes)?;
            }
            // A signature would no longer hold.
            None if entry.name().starts_with("META-INF/") && entry.name().ends_with(".SF") => {}
            None => out.raw_copy_file(entry)?,
        }
    }
    out.finish()?.flush()
}

/// The binary names of the classes in a folder or jar. Anything else has none.
pub fn class_names(entry: &Path) -> Vec<String> {
    let files: Vec<String> = if entry.is_dir() {
        let files = WalkDir::new(entry).sort_by_file_name().into_iter().flatten();
        let relative =
            |file: walkdir::DirEntry| Some(file.path().strip_prefix(entry).ok()?.to_str()?.into());
        files.filter_map(relative).collect()
    } else {
        let archive =
            File::open(entry).ok().and_then(|it| ZipArchive::new(BufReader::new(it)).ok());
        archive.iter().flat_map(ZipArchive::file_names).map(Into::into).collect()
    };
    let classes = files.iter().filter(|it| !it.starts_with("META-INF"));
    classes.filter_map(|it| Some(it.strip_suffix(".class")?.replace(['/', '\\'], "."))).collect()
}
