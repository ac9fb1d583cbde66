//! Installs a pinned build of Z3 into the cache, from the wheels that Z3's makers publish.
//! It is unpacked only if its checksum is right, and published only if it runs.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use zip::ZipArchive;

use super::download::PipSettings;
use super::error::Z3Error;
use super::locate::Z3;
use crate::cache::Cache;
use crate::control::Cancel;
use crate::key::Key;
use crate::platform;

const PACKAGE: &str = "z3-solver";
const VERSION: &str = "5.5.0.0";
pub const CACHE_KIND: &str = "z3";

/// The system and processor as Rust names them, the wheel's platform tag, and its SHA-256.
#[rustfmt::skip]
const WHEELS: [(&str, &str, &str, &str); 6] = [
    ("linux", "x86_64", "manylinux_2_27_x86_64", "fd14a8733748c4e5a6f8aa458ab592753436c97ee0900a17bcfd6f618bc7d060"),
    ("linux", "aarch64", "manylinux_2_38_aarch64", "c5b8e9128dc835a341ab603541e8439af2c8643ee90900f77dc37e8edd6442f4"),
    ("macos", "aarch64", "macosx_13_0_arm64", "e891d3a0e31f5899d3beed8345b4565787cb59d9e2bb205ec86a776674096e89"),
    ("macos", "x86_64", "macosx_13_0_x86_64", "a48f023c77cbd15a9b1a91289e72a4cf186670478a06434e1bc77c98c76b2374"),
    ("windows", "x86_64", "win_amd64", "da263914d924fae7893d4c85a6fcecfe5fd114a6db44919d38ed7b7ff7efef5c"),
    ("windows", "aarch64", "win_arm64", "bbd26dcdadf3e40f234fa51680298602831746741edb5346a55b6ee898d2834a"),
];

pub(super) struct Wheel {
    file: String,
    sha256: String,
}

impl Z3 {
    /// The pinned build, which is downloaded unless the cache has it.
    pub fn install(cache: &Cache, cancel: &Cancel) -> Result<Self, Z3Error> {
        let wheel = Wheel::for_this_platform()?;
        let program = match wheel.installed(cache) {
            Some(program) if Self::at(&program, cancel).is_ok() || cancel.is_cancelled() => program,
            _ => {
                cache.discard(CACHE_KIND, &wheel.key())?;
                wheel.install(&PipSettings::of_user(cancel), cache, cancel)?
            }
        };
        Self::at(&program, cancel)
    }
}

impl Wheel {
    pub fn for_this_platform() -> Result<Self, Z3Error> {
        let (.., tag, sha256) =
            (WHEELS.iter().find(|(os, arch, ..)| (*os, *arch) == (OS, ARCH)))
                .ok_or_else(|| Z3Error::NoBuild { platform: format!("{OS} on {ARCH}") })?;
        Ok(Self {
            file: format!("z3_solver-{VERSION}-py3-none-{tag}.whl"),
            sha256: (*sha256).into(),
        })
    }

    pub fn installed(&self, cache: &Cache) -> Option<PathBuf> {
        cache.existing(CACHE_KIND, &self.key()).as_deref().map(program_in)
    }

    fn key(&self) -> Key {
        Key::new().text(&self.sha256).clone()
    }

    fn install(
        &self,
        pip: &PipSettings,
        cache: &Cache,
        cancel: &Cancel,
    ) -> Result<PathBuf, Z3Error> {
        let folder = cache.folder(CACHE_KIND, &self.key(), |folder| {
            let scratch = cache.scratch()?;
            let download = scratch.path().join("wheel");
            pip.fetch(PACKAGE, &self.file, &download, cancel)?;
            self.verify(&download)?;
            unpack(&download, folder)?;
            match Z3::at(&program_in(folder), cancel) {
                Err(Z3Error::Unusable { reason, .. }) => Err(Z3Error::Incompatible { reason }),
                other => other.map(drop),
            }
        })?;
        Ok(program_in(&folder))
    }

    fn verify(&self, download: &Path) -> Result<(), Z3Error> {
        let found = sha256(download)?;
        if found == self.sha256 {
            return Ok(());
        }
        Err(Z3Error::Checksum { file: self.file.clone(), expected: self.sha256.clone(), found })
    }
}

fn sha256(file: &Path) -> io::Result<String> {
    Ok(format!("{:x}", Sha256::digest(fs::read(file)?)))
}

fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("z3{EXE_SUFFIX}"))
}

/// Takes the program, which has Z3's library linked in, and on Windows the C++ runtime beside it.
fn unpack(wheel: &Path, folder: &Path) -> io::Result<()> {
    let mut archive = ZipArchive::new(File::open(wheel)?)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let Some((place, name)) = entry.name().rsplit_once('/') else { continue };
        let is_program = place.ends_with("/bin") && name.strip_suffix(EXE_SUFFIX) == Some("z3");
        let is_runtime = OS == "windows" && name.ends_with(".dll") && !name.starts_with("libz3");
        if is_program || is_runtime {
            let target = folder.join(name);
            io::copy(&mut entry, &mut File::create(&target)?)?;
            platform::reset_permissions(&target, true)?;
        }
    }
    Ok(())
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
