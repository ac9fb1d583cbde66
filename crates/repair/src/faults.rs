//! Evidence that a repair has kept a test's teeth: the small faults that the test caught on the old
//! code, and whether it still catches them on the new code with its first candidate.

use std::collections::BTreeSet;
use std::time::Duration;

use mendel_suite::faults::{Aim, FaultBench, contest};

use crate::error::Result;
use crate::lab::{Side, Subject, Version};
use crate::result::BrokenTest;

const BUDGET: Duration = Duration::from_secs(5);

pub fn score(
    version: &Version,
    old: &Side,
    subjects: &[Subject],
    tests: &mut [BrokenTest],
) -> Result<()> {
    let (lab, job) = (version.lab, version.lab.job);
    let Some(module) = old.counterpart(lab.side, lab.module) else { return Ok(()) };
    let base = crate::lab::Lab::new(job, old, module, old.read_tests(module)?);
    Version::compile(&base, Default::default())?.install()?;
    let mut before = FaultBench::open(job.workers, job.cache, old, module, &[])?;
    for test in tests.iter_mut().take_while(|_| !job.cancel.is_requested()) {
        let subject = subjects.iter().find(|subject| subject.id.to_string() == test.id);
        let Some((subject, candidate)) = subject.zip(test.candidates.first()) else { continue };
        let repaired = Version::compile(lab, candidate.patch.clone())?;
        let ahead = [repaired.folder().to_owned()];
        let mut now = FaultBench::open(job.workers, job.cache, lab.side, lab.module, &ahead)?;
        let aim = Aim {
            methods: &BTreeSet::new(),
            only_unreached: false,
            stops_at_loss: false,
            budget: BUDGET,
        };
        let selectors = [subject.selector()];
        test.faults = contest((&mut before, &selectors), (&mut now, &selectors), &aim)?;
    }
    Ok(())
}
