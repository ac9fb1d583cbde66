//! Process groups, through which a worker's own children end with it.
//! This is the crate's only code that differs between operating systems.

use std::process::{Child, Command};

#[cfg(unix)]
pub(super) fn lead_new_group(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(unix)]
pub(super) fn kill_group(leader: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // This fails only if the group is already empty.
    let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
}

#[cfg(windows)]
pub(super) fn lead_new_group(command: &mut Command) {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}

#[cfg(windows)]
pub(super) fn kill_group(leader: &Child) {
    // This fails only if the process has already ended.
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.id().to_string()]).output();
}
