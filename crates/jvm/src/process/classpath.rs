//! Class paths for the command line. A long one travels in the manifest of an empty jar,
//! which unlike an argument file also works on JDK 8.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mendel_project::{Cache, Key};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Windows allows 32,767 characters for the whole command line.
const LONGEST_ARGUMENT: usize = 24_000;
/// A manifest's lines hold 72 bytes, of which a continuation spends one on a space.
const MANIFEST_WIDTH: usize = 70;

pub(crate) fn joined(entries: &[PathBuf]) -> io::Result<OsString> {
    std::env::join_paths(entries).map_err(io::Error::other)
}

/// What to pass after `-cp`.
pub(crate) fn launch_classpath(entries: &[PathBuf], cache: &Cache) -> io::Result<OsString> {
    let direct = joined(entries)?;
    if direct.len() <= LONGEST_ARGUMENT {
        return Ok(direct);
    }
    let manifest = manifest(entries);
    let folder = cache.folder("classpaths", Key::new().bytes(&manifest), |folder| {
        let mut jar = ZipWriter::new(File::create(folder.join("classpath.jar"))?);
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        jar.start_file("META-INF/MANIFEST.MF", stored)?;
        jar.write_all(&manifest)?;
        jar.finish().map(drop).map_err(io::Error::from)
    })?;
    Ok(folder.join("classpath.jar").into())
}

fn manifest(entries: &[PathBuf]) -> Vec<u8> {
    let urls: Vec<String> = entries.iter().map(|entry| url(entry)).collect();
    let attribute = format!("Class-Path: {}", urls.join(" "));
    let lines: Vec<&[u8]> = attribute.as_bytes().chunks(MANIFEST_WIDTH).collect();
    [b"Manifest-Version: 1.0\r\n", &lines.join(&b"\r\n "[..])[..], b"\r\n\r\n"].concat()
}

fn url(entry: &Path) -> String {
    let path = entry.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let mut url = String::from("file:/");
    for byte in path.trim_start_matches('/').bytes() {
        if byte.is_ascii_alphanumeric() || b"/:.-_".contains(&byte) {
            url.push(byte.into());
        } else {
            url += &format!("%{byte:02X}");
        }
    }
    if !entry.is_file() && !url.ends_with('/') {
        url.push('/');
    }
    url
}
