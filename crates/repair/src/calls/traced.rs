//! The intents of witnesses, from full traces of their runs.

use std::cell::OnceCell;

use mendel_symbolic::intent::{Intent, Reader};

use super::intent::passes;
use super::trial::{Witness, time_limit};
use crate::error::Result;
use crate::lab::Version;

/// A witness's intent on the old code. It is `None` if the test does not pass with a trace.
pub type OldIntent = OnceCell<Option<Intent>>;

/// For each witness, its intent on the old code and in the trial, if it passes in both.
pub fn intents<'w>(
    on_old: &Version,
    trial: &Version,
    witnesses: &[&'w Witness],
) -> Result<Vec<Option<(&'w Intent, Intent)>>> {
    let unknown = Vec::from_iter(witnesses.iter().copied().filter(|it| it.intent.get().is_none()));
    for (witness, intent) in unknown.iter().zip(read(on_old, &unknown, |_| Intent::default())?) {
        witness.intent.get_or_init(|| intent);
    }
    let blank = |witness: &Witness| old(witness).map(Intent::blank).unwrap_or_default();
    let pairs = witnesses.iter().zip(read(trial, witnesses, blank)?);
    Ok(pairs.map(|(witness, new)| old(witness).zip(new)).collect())
}

fn old<'w>(witness: &'w Witness) -> Option<&'w Intent> {
    witness.intent.get()?.as_ref()
}

fn read(
    version: &Version,
    witnesses: &[&Witness],
    blank: impl Fn(&Witness) -> Intent,
) -> Result<Vec<Option<Intent>>> {
    let Some(limit) = time_limit(version, witnesses) else { return Ok(Vec::new()) };
    let selectors = Vec::from_iter(witnesses.iter().map(|it| it.subject.selector()));
    let results = version.run_all_traced(&selectors, limit)?;
    let reader = Reader::new(&version.traceable()?.program);
    let intent = |witness: &&Witness| {
        let own = witness.results_among(&results);
        passes(&own).then(|| {
            let mut intent = blank(witness);
            own.iter().for_each(|it| reader.read(&it.recording.trace, &mut intent));
            intent
        })
    };
    Ok(witnesses.iter().map(intent).collect())
}
