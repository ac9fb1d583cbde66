//! Peak resident memory, as Linux reports it. Other systems give no figure.

use std::fs;

/// In megabytes.
pub fn own_peak() -> Option<u64> {
    peak_of("self")
}

/// Of the JVM that runs tests for this process, while it is alive.
pub fn test_jvm_peak() -> Option<u64> {
    let tasks = fs::read_dir("/proc/self/task").ok()?.flatten();
    let lists = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
    let children: String = lists.collect::<Vec<_>>().join(" ");
    let runs_tests = |child: &&str| {
        fs::read_to_string(format!("/proc/{child}/cmdline"))
            .is_ok_and(|it| it.contains("RunnerMain"))
    };
    children.split_whitespace().filter(runs_tests).filter_map(peak_of).max()
}

fn peak_of(process: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim_end_matches("kB").trim().parse::<u64>().ok()? / 1024)
}
