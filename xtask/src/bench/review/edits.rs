//! Reviews real commits' edits of tests. Whether an alarm is false takes a reader to say.

use anyhow::Result;
use mendel_project::NoProgress;
use mendel_review::{Options, review};

use super::workshop::Workshop;
use crate::bench::subject::Subject;

/// One sweeping commit would otherwise be the whole sample.
const MOST_OF_A_COMMIT: usize = 25;

pub fn run(subject: &Subject, count: usize) -> Result<()> {
    let workshop = Workshop::open(subject)?;
    let (mut commits, mut edited, mut alarms) = (0, 0, 0);
    for commit in workshop.commits_in("test")? {
        let options = Options { only_test_edits: true, ..Options::default() };
        let checked_out = workshop.check_out(&format!("{commit}~"), &commit);
        let found = match checked_out.and_then(|()| workshop.run(options, &NoProgress, review)) {
            Ok(found) => found,
            Err(error) => {
                println!(
                    "{commit:.8}: left out: {}",
                    error.to_string().lines().next().unwrap_or_default()
                );
                continue;
            }
        };
        let is_counted = found.tests_edited <= MOST_OF_A_COMMIT;
        println!(
            "{commit:.8}: {} edited{}",
            found.tests_edited,
            if is_counted { "" } else { ", counted apart" }
        );
        for it in &found.findings {
            println!(
                "  {}: {} {:?}",
                found.methods[it.method].label,
                it.message,
                it.fault.as_ref().map(|it| &it.place)
            );
        }
        if is_counted {
            (commits, edited, alarms) =
                (commits + 1, edited + found.tests_edited, alarms + found.findings.len());
        }
        if edited >= count {
            break;
        }
    }
    println!("{alarms} alarms for {edited} edited tests in {commits} commits.");
    Ok(())
}
