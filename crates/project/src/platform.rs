//! The calls that differ between operating systems.
//! Nothing outside this module is conditional on the platform.

use std::io;
use std::path::{Path, PathBuf};

pub use system::*;

/// The absolute path without links, in a form that Java and git accept.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    let plain = real.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    Ok(plain.filter(|rest| !rest.starts_with("UNC")).map_or_else(|| real.clone(), PathBuf::from))
}

#[cfg(unix)]
mod system {
    use std::ffi::OsStr;
    use std::fs::{self, Metadata, Permissions};
    use std::io;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process_group};

    pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        OsStr::from_bytes(bytes).into()
    }

    pub fn is_executable(metadata: &Metadata) -> bool {
        metadata.permissions().mode() & 0o100 != 0
    }

    /// Gives a file or folder the permissions of a fresh checkout.
    pub fn reset_permissions(path: &Path, executable: bool) -> io::Result<()> {
        fs::set_permissions(path, Permissions::from_mode(if executable { 0o755 } else { 0o644 }))
    }

    pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, link)
    }

    /// A command for a shell script, which need not be marked as executable.
    pub fn script(path: &Path) -> Command {
        if fs::metadata(path).is_ok_and(|metadata| is_executable(&metadata)) {
            return Command::new(path);
        }
        let mut command = Command::new("sh");
        command.arg(path);
        command
    }

    /// The calling thread has to wait for the child.
    pub fn start_own_group(command: &mut Command) {
        command.process_group(0);
        end_with_this_thread(command);
    }

    /// So that a build tool does not run on after Mendel was killed.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    fn end_with_this_thread(command: &mut Command) {
        let ask = || Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?);
        // SAFETY: between fork and exec this makes one system call, and neither locks nor allocates.
        unsafe { command.pre_exec(ask) };
    }

    #[cfg(not(target_os = "linux"))]
    fn end_with_this_thread(_command: &mut Command) {}

    /// Kills a child that has its own group, and all that it started.
    pub fn kill_group(child: &mut Child) -> io::Result<()> {
        Ok(kill_process_group(Pid::from_child(child), Signal::KILL)?)
    }
}

#[cfg(windows)]
mod system {
    use std::fs::{self, Metadata};
    use std::io;
    use std::path::{Path, PathBuf};
    use std::process::{Child, Command};

    pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        String::from_utf8_lossy(bytes).into_owned().into()
    }

    pub fn is_executable(_metadata: &Metadata) -> bool {
        false
    }

    pub fn reset_permissions(path: &Path, _executable: bool) -> io::Result<()> {
        let mut permissions = fs::metadata(path)?.permissions();
        permissions.set_readonly(false);
        fs::set_permissions(path, permissions)
    }

    pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
        std::os::windows::fs::symlink_file(target, link)
    }

    pub fn script(path: &Path) -> Command {
        let batch = Some(path.with_extension("bat")).filter(|batch| batch.is_file());
        Command::new(batch.unwrap_or_else(|| path.with_extension("cmd")))
    }

    pub fn start_own_group(_command: &mut Command) {}

    pub fn kill_group(child: &mut Child) -> io::Result<()> {
        Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output()?;
        Ok(())
    }
}
