//! A hash of everything that a cached result depends on.
//! Each part is framed by its length, so that no two sequences of parts collide.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::UNIX_EPOCH;

use walkdir::WalkDir;

/// 96 bits keep paths in the cache short, and accidental collisions out of reach.
const HEX_DIGITS: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    /// Adds a path's name, without looking at the disk.
    pub fn path(&mut self, path: &Path) -> &mut Self {
        self.bytes(path.as_os_str().as_encoded_bytes())
    }

    /// Adds a file's content, but not its name.
    pub fn file(&mut self, path: &Path) -> io::Result<()> {
        let hash = blake3::Hasher::new().update_reader(File::open(path)?)?.finalize();
        self.bytes(hash.as_bytes());
        Ok(())
    }

    /// Adds the relative names and the contents of all files under a folder.
    /// A folder that does not exist counts as an empty one.
    pub fn tree(&mut self, folder: &Path) -> io::Result<()> {
        if folder.exists() {
            for entry in WalkDir::new(folder).sort_by_file_name() {
                let entry = entry?;
                if entry.path().is_file() {
                    self.path(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
                    self.file(entry.path())?;
                }
            }
        }
        self.text("end of tree");
        Ok(())
    }

    /// Adds a file's path, size and time of change: cheaper than its content, and enough for jars.
    pub fn stamp(&mut self, path: &Path) -> &mut Self {
        self.path(path);
        let Ok(metadata) = fs::metadata(path) else { return self.text("absent") };
        let changed = metadata.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
        self.bytes(&metadata.len().to_le_bytes())
            .bytes(&changed.unwrap_or_default().as_nanos().to_le_bytes())
    }

    /// The key as a file name.
    pub fn hex(&self) -> String {
        self.0.finalize().to_hex()[..HEX_DIGITS].to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boundaries_between_parts_count() {
        assert_ne!(Key::new().text("ab").text("c").hex(), Key::new().text("a").text("bc").hex());
    }

    #[test]
    fn a_tree_is_known_by_its_names_and_contents_but_not_by_its_place() {
        let key_of = |name: &str, content: &str| {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(name), content).unwrap();
            let mut key = Key::new();
            key.tree(folder.path()).unwrap();
            key.hex()
        };
        assert_eq!(key_of("a", "1"), key_of("a", "1"));
        assert_ne!(key_of("a", "1"), key_of("a", "2"));
        assert_ne!(key_of("a", "1"), key_of("b", "1"));
    }
}
