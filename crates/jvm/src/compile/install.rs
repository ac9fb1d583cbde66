//! Puts compiled classes where the build tool would, among the resources already there.
//! They are copies, so that a test that writes to them cannot spoil the cache.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Copies all files under `classes` into `output`, and notes them for [`uninstall_classes`].
pub fn install_classes(classes: &Path, output: &Path) -> io::Result<()> {
    let mut names = Vec::new();
    for entry in WalkDir::new(classes) {
        let entry = entry?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(classes))
        {
            names.push(name.to_owned());
        }
    }
    fs::create_dir_all(output)?;
    // The note comes first, so that an interrupted run leaves nothing unaccounted for.
    let mut installed = installed_in(output)?;
    installed.extend(names.iter().map(|name| name.to_string_lossy().into_owned()));
    fs::write(note_for(output), Vec::from_iter(installed).join("\n"))?;
    for name in names {
        let target = output.join(&name);
        fs::create_dir_all(target.parent().unwrap_or(output))?;
        fs::copy(classes.join(name), target)?;
    }
    Ok(())
}

/// Removes all that was installed in `output`, in this run or an earlier one. Resources stay.
pub fn uninstall_classes(output: &Path) -> io::Result<()> {
    for name in installed_in(output)? {
        let file = output.join(name);
        remove_if_present(&file)?;
        // A package that is gone must not linger as an empty folder.
        let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != output);
        folders.all(|folder| fs::remove_dir(folder).is_ok());
    }
    remove_if_present(&note_for(output))
}

/// Beside the folder, where no class loader sees it.
fn note_for(output: &Path) -> PathBuf {
    let mut name = output.file_name().unwrap_or_default().to_owned();
    name.push(".mendel-installed");
    output.with_file_name(name)
}

fn installed_in(output: &Path) -> io::Result<BTreeSet<String>> {
    match fs::read_to_string(note_for(output)) {
        Ok(note) => Ok(note.lines().map(str::to_owned).collect()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(BTreeSet::new()),
        Err(error) => Err(error),
    }
}

fn remove_if_present(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}
