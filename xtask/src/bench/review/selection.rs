//! Replays commits, oldest first, with one memory of what the test classes reach. Each commit's main
//! code runs under all of its parent's tests, so a test that fails although it was spared would show.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use mendel_bytecode::Probes;
use mendel_jvm::{Selector, TestId, TestResult};
use mendel_suite::reach::{Memory, State, Tracker};
use mendel_suite::{install_probes, install_tests};

use super::workshop::Workshop;
use crate::bench::subject::Subject;

/// Tests: all that ran, the spared, the failing, those of them that passed a commit earlier, and
/// those of them that were spared.
type Counts = [usize; 5];

pub fn run(subject: &Subject, count: usize) -> Result<()> {
    let workshop = Workshop::open(subject)?;
    let (mut total, mut replayed, mut passing) = (Counts::default(), 0, BTreeSet::new());
    for commit in workshop.commits_in("main")?.iter().take(count).rev() {
        match replay(&workshop, subject, commit, &mut passing) {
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
    let [all, spared, failing, broken, lost] = total;
    println!(
        "{replayed} commits: {spared} of {all} tests spared; {failing} failed, {broken} of them newly, {lost} of them spared."
    );
    Ok(())
}

fn replay(
    workshop: &Workshop,
    subject: &Subject,
    commit: &str,
    passing: &mut BTreeSet<TestId>,
) -> Result<Counts> {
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
    let mut memory = Memory::load(&workshop.cache, &workshop.dir, module);
    let spared = memory.unreached(&[&state]);
    install_probes(&side, module, Probes { entries: true, ..Probes::NONE })?;
    let ((results, mut runner), mut tracker) = (workshop.test(module, roots)?, Tracker::default());
    results.iter().for_each(|result| tracker.add(result));
    tracker.collect(&mut runner);
    memory.learn(&state, tracker, &[]);
    memory.save(&workshop.cache);
    let is_spared = |it: &&TestResult| {
        let selector = Selector { root: it.root.clone(), only: Some(it.id.clone()) };
        spared.roots.contains(&it.root) || spared.tests.contains(&selector)
    };
    let failing = || results.iter().filter(|it| it.fails());
    let lost = failing().filter(is_spared).inspect(|it| println!("  lost {}", it.id)).count();
    let broken = failing().filter(|it| passing.contains(&it.id)).count();
    *passing = results.iter().filter(|it| !it.fails()).map(|it| it.id.clone()).collect();
    failing().for_each(|it| _ = passing.remove(&it.id));
    Ok([results.len(), results.iter().filter(is_spared).count(), failing().count(), broken, lost])
}
