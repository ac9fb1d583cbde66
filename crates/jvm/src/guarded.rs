//! Copies of class-path entries in which every class has the guard's probes.
//! A class that cannot be guarded is left out, so that it cannot run at all.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use mendel_bytecode::{Probes, instrument};
use mendel_project::{Cache, Key};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub const GUARDED: Probes = Probes { guard: true, ambient: true, ..Probes::NONE };

/// Raised whenever the guard's probes change, so that older copies are not used.
const REVISION: &str = "5";

/// The cached copy of a folder or jar. `None` for anything else.
pub fn copy(cache: &Cache, entry: &Path) -> io::Result<Option<PathBuf>> {
    let mut key = Key::new();
    key.text(env!("CARGO_PKG_VERSION")).text(REVISION);
    if entry.is_dir() {
        key.tree(entry)?;
        return cache.folder("guarded", &key, |folder| copy_folder(entry, folder)).map(Some);
    }
    let open = || ZipArchive::new(BufReader::new(File::open(entry)?));
    let Ok(archive) = open() else { return Ok(None) };
    let name = entry.file_name().unwrap_or_default();
    key.path(name.as_ref()).file(entry)?;
    let folder = cache.folder("guarded", &key, |folder| copy_jar(archive, &folder.join(name)))?;
    Ok(Some(folder.join(name)))
}

fn guard(name: &str, bytes: &[u8]) -> Option<Vec<u8>> {
    let refused = |error: &_| tracing::debug!(name, %error, "left out, since it has no guard");
    instrument(bytes, GUARDED).inspect_err(refused).ok().map(|probed| probed.bytes)
}

fn copy_folder(source: &Path, copy: &Path) -> io::Result<()> {
    for entry in WalkDir::new(source) {
        let file = entry?.into_path();
        let target = copy.join(file.strip_prefix(source).unwrap_or(&file));
        if file.is_dir() {
            fs::create_dir_all(target)?;
        } else if file.extension().is_none_or(|extension| extension != "class") {
            fs::copy(&file, target)?;
        } else if let Some(bytes) = guard(&file.to_string_lossy(), &fs::read(&file)?) {
            fs::write(target, bytes)?;
        }
    }
    Ok(())
}

fn copy_jar(mut archive: ZipArchive<BufReader<File>>, copy: &Path) -> io::Result<()> {
    let mut out = ZipWriter::new(BufWriter::new(File::create(copy)?));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).unwrap_or_default().to_owned();
        let is_manifest = name.eq_ignore_ascii_case("META-INF/MANIFEST.MF");
        if is_manifest || name.ends_with(".class") {
            let mut bytes = Vec::new();
            archive.by_index(index)?.read_to_end(&mut bytes)?;
            let changed = if is_manifest { Some(unlinked(&bytes)) } else { guard(&name, &bytes) };
            if let Some(bytes) = changed {
                out.start_file(name, stored)?;
                out.write_all(&bytes)?;
            }
        } else if !(name.starts_with("META-INF/") && name.ends_with(".SF")) {
            // A signature would no longer hold.
            out.raw_copy_file(archive.by_index_raw(index)?)?;
        }
    }
    out.finish()?.flush()
}

/// A manifest's class path would bring in jars without the guard.
fn unlinked(manifest: &[u8]) -> Vec<u8> {
    String::from_utf8_lossy(manifest).replace("Class-Path:", "Left-Apart:").into_bytes()
}
