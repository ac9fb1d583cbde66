//! Installs from a package index that is a local folder, with a script standing in for Z3.

use std::io::Write;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::*;

const FAKE_Z3: &str = "#!/bin/sh\necho '(:version \"5.0.1\")'\necho end-of-reply\n";

struct Index {
    home: TempDir,
    wheel: Wheel,
    cache: Cache,
}

impl Index {
    fn with(program: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let (page, file) = (home.path().join("simple").join(PACKAGE), home.path().join("z3.whl"));
        fs::create_dir_all(&page).unwrap();
        fs::write(page.join("index.html"), "<a href=\"../../z3.whl#sha256=0\">z3.whl</a>").unwrap();
        let mut archive = zip::ZipWriter::new(File::create(&file).unwrap());
        archive.start_file("z3.data/data/bin/z3", SimpleFileOptions::default()).unwrap();
        archive.write_all(program.as_bytes()).unwrap();
        archive.finish().unwrap();
        let wheel = Wheel { file: "z3.whl".into(), sha256: sha256(&file).unwrap() };
        Self { cache: Cache::at(&home.path().join("cache")).unwrap(), home, wheel }
    }

    fn install(&self, more: &[(&str, &str)]) -> Result<PathBuf, Z3Error> {
        let index = format!("file://{}/simple/", self.home.path().display());
        let options = [&[("index-url", &*index)], more].concat();
        let pip = PipSettings(options.iter().map(|&(k, v)| (k.into(), v.into())).collect());
        self.wheel.install(&pip, &self.cache, &Cancel::default())
    }
}

#[test]
fn a_wheel_with_the_right_checksum_is_installed() {
    let index = Index::with(FAKE_Z3);
    let program = index.install(&[]).unwrap();
    assert_eq!(Z3::at(&program, &Cancel::default()).unwrap().version, "5.0.1");
    assert_eq!(index.wheel.installed(&index.cache), Some(program));
}

#[test]
fn a_wrong_checksum_installs_nothing() {
    let mut index = Index::with(FAKE_Z3);
    index.wheel.sha256 = "0".repeat(64);
    assert!(matches!(index.install(&[]), Err(Z3Error::Checksum { .. })));
    assert_eq!(index.wheel.installed(&index.cache), None);
}

#[test]
fn a_build_that_does_not_run_is_not_kept() {
    let index = Index::with("#!/bin/sh\necho 'GLIBC_2.38 not found' >&2\n");
    assert!(index.install(&[]).unwrap_err().to_string().contains("GLIBC_2.38 not found"));
    assert_eq!(index.wheel.installed(&index.cache), None);
}

#[test]
fn an_index_without_the_wheel_is_named() {
    let mut index = Index::with(FAKE_Z3);
    index.wheel.file = "other.whl".into();
    assert!(index.install(&[]).unwrap_err().to_string().contains("simple does not list it"));
}

#[test]
fn a_folder_of_wheels_stands_in_for_the_index() {
    let index = Index::with(FAKE_Z3);
    assert!(matches!(index.install(&[("no-index", "true")]), Err(Z3Error::Download { .. })));
    let folder = index.home.path().to_str().unwrap();
    assert!(index.install(&[("no-index", "true"), ("find-links", folder)]).is_ok());
}
