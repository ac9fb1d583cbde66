//! What a process has used, as Linux reports it. Other systems give no figures.

use std::fs;

const TICKS_A_SECOND: f64 = 100.0;

pub struct Usage {
    pub peak_megabytes: u64,
    pub processor_seconds: f64,
}

impl Usage {
    pub fn own() -> Option<Self> {
        Self::of("self")
    }

    /// Of the JVM that runs tests for this process, while it is alive.
    pub fn of_test_jvm() -> Option<Self> {
        let tasks = fs::read_dir("/proc/self/task").ok()?.flatten();
        let lists = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
        let children: String = lists.collect::<Vec<_>>().join(" ");
        let runs_tests = |child: &&str| {
            read(child, "cmdline").is_some_and(|it| it.ends_with("mendel.runner.RunnerMain\0"))
        };
        Self::of(children.split_whitespace().find(runs_tests)?)
    }

    fn of(process: &str) -> Option<Self> {
        let (status, stat) = (read(process, "status")?, read(process, "stat")?);
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        let kilobytes: u64 = peak.trim_end_matches("kB").trim().parse().ok()?;
        let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        let ticks: f64 = user_and_system.filter_map(|ticks| ticks.parse::<f64>().ok()).sum();
        Some(Self { peak_megabytes: kilobytes / 1024, processor_seconds: ticks / TICKS_A_SECOND })
    }
}

fn read(process: &str, file: &str) -> Option<String> {
    fs::read_to_string(format!("/proc/{process}/{file}")).ok()
}
