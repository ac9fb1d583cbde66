//! Replays commits, oldest first, with one memory of what the test classes reach. Each commit's main
//! code runs under all of its parent's tests, so a class that fails although it was spared would show.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use mendel_bytecode::Probes;
use mendel_suite::reach::{Memory, State, Tracker};
use mendel_suite::{install_probes, install_tests};

use super::arguments::Subject;
use super::workshop::Workshop;

/// Test classes: all that ran, the spared, the failing, and those that are both.
type Counts = [usize; 4];

pub fn run(subject: &Subject, count: usize) -> Result<()> {
    let workshop = Workshop::open(subject)?;
    let (mut total, mut replayed) = (Counts::default(), 0);
    for commit in workshop.commits_in("main")?.iter().take(count).rev() {
        match replay(&workshop, subject, commit) {
            Ok(counts) => {
                println!("{commit:.8}: {counts:?}");
                total.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
                replayed += 1;
            }
            Err(error) => println!(
                "{commit:.8}: left out: {}",
                error.to_string().lines().next().unwrap_or_default()
            ),
        }
    }
    let [all, spared, failing, lost] = total;
    println!(
        "{replayed} commits: {spared} of {all} test classes spared; {failing} failed, {lost} of them spared."
    );
    Ok(())
}

fn replay(workshop: &Workshop, subject: &Subject, commit: &str) -> Result<Counts> {
    workshop.check_out(&format!("{commit}~"), commit)?;
    fs::remove_dir_all(workshop.dir.join("src/test"))?;
    fs::rename(
        workshop.folder.join("base").join(&subject.dir).join("src/test"),
        workshop.dir.join("src/test"),
    )?;
    let (side, module) = workshop.side()?;
    let module = &side.build.modules[module];
    let roots = install_tests(&workshop.workers, &side, module)?;
    let state =
        State::of(&side, module, workshop.workers.jdk())?.context("its reach cannot be known")?;
    let memory = Memory::load(&workshop.cache, &workshop.dir, module);
    let spared = memory.unreached(&[&state]);
    install_probes(&side, module, Probes { entries: true, ..Probes::NONE })?;
    let ((results, mut runner), mut tracker) = (workshop.test(module, roots)?, Tracker::default());
    results.iter().for_each(|result| tracker.add(result));
    tracker.collect(&mut runner);
    memory.save(&workshop.cache, &state, tracker);
    let all = BTreeSet::from_iter(results.iter().map(|it| &it.root));
    let failing =
        BTreeSet::from_iter(results.iter().filter(|it| it.fails()).map(|it| it.root.clone()));
    let lost = failing.intersection(&spared).inspect(|root| println!("  lost {root}")).count();
    Ok([all.len(), spared.len(), failing.len(), lost])
}
