//! The kernel's help in keeping a JVM from doing harm: Landlock, on Linux.
//! A rule set binds a thread and what it starts, so a thread is made just to start the JVM.

use std::io;
use std::path::Path;

/// Runs `start` where files can be changed only under `folder`, and TCP reaches only `port`.
/// Rules that the kernel does not know are left out.
pub(super) fn confined<T: Send>(
    folder: &Path,
    port: u16,
    start: impl FnOnce() -> T + Send,
) -> io::Result<T> {
    let on_own_thread = || restrict_this_thread(folder, port).map(|_| start());
    let outcome = std::thread::scope(|scope| scope.spawn(on_own_thread).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Whether this machine's kernel keeps a confined JVM from writing elsewhere.
pub fn kernel_confines() -> bool {
    let attempt = std::thread::spawn(|| restrict_this_thread(&std::env::temp_dir(), 1));
    matches!(attempt.join(), Ok(Ok(true)))
}

#[cfg(target_os = "linux")]
fn restrict_this_thread(folder: &Path, port: u16) -> io::Result<bool> {
    use landlock::{
        ABI, Access, AccessFs, AccessNet, NetPort, Ruleset, RulesetAttr, RulesetCreatedAttr,
        RulesetError, RulesetStatus, Scope, path_beneath_rules,
    };
    let changes = AccessFs::from_write(ABI::V3);
    let restrict = || -> Result<_, RulesetError> {
        Ruleset::default()
            .handle_access(changes)?
            .handle_access(AccessNet::from_all(ABI::V4))?
            .scope(Scope::from_all(ABI::V6))?
            .create()?
            .add_rules(path_beneath_rules([folder, Path::new("/dev/null")], changes))?
            .add_rule(NetPort::new(port, AccessNet::ConnectTcp))?
            .restrict_self()
    };
    Ok(restrict().map_err(io::Error::other)?.ruleset != RulesetStatus::NotEnforced)
}

#[cfg(not(target_os = "linux"))]
fn restrict_this_thread(_folder: &Path, _port: u16) -> io::Result<bool> {
    Ok(false)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_confined_thread_writes_only_in_its_folder_exactly_if_the_kernel_says_so() {
        let (inside, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let write = |folder: &Path| fs::write(folder.join("note"), "").is_ok();
        let wrote = confined(inside.path(), 1, || (write(inside.path()), write(outside.path())));
        assert_eq!(wrote.unwrap(), (true, !kernel_confines()));
        assert!(write(outside.path()), "the rules must not bind the caller");
    }
}
