//! Reviews each seeded fault. One that the review does not expose is then recorded in full, to tell a
//! miss from a fault that changes no value.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use mendel_java::source::line_number;
use mendel_project::NoProgress;
use mendel_review::{Options, changes_any_value, review};

use super::mutations::Mutation;
use super::screening::{Fault, survivors};
use super::workshop::Workshop;
use crate::bench::subject::Subject;

const VERDICTS: [&str; 3] = ["exposed", "missed", "no value changes"];

pub fn run(subject: &Subject, count: usize, seed: u64) -> Result<()> {
    let workshop = Workshop::open(subject)?;
    let faults = remembered(&workshop, count, seed, false)?;
    let mut counts: BTreeMap<&str, [usize; 3]> = BTreeMap::new();
    let root = workshop.root()?;
    for Fault { file, mutation } in &faults {
        let path = root.join(file);
        let original = fs::read_to_string(&path)
            .with_context(|| format!("{} is not in UTF-8", file.display()))?;
        fs::write(&path, mutation.apply(&original))?;
        let found = workshop.run(Options::default(), &NoProgress, review)?;
        let verdict = match found.methods.iter().any(|method| method.behaviour_changed()) {
            true => 0,
            false if workshop.run(Options::default(), &NoProgress, changes_any_value)? => 1,
            false => 2,
        };
        fs::write(&path, &original)?;
        for kind in [mutation.kind.as_str(), "all"] {
            counts.entry(kind).or_default()[verdict] += 1;
        }
        let (line, was) =
            (line_number(&original, mutation.span.start), &original[mutation.span.clone()]);
        println!(
            "{}\t{}:{line}\t{}\t`{was}` to `{}`",
            VERDICTS[verdict],
            file.display(),
            mutation.kind,
            mutation.text
        );
    }
    for (kind, [exposed, missed, same]) in counts {
        println!(
            "{kind}: {exposed} exposed of {} that change a value, of {} seeded",
            exposed + missed,
            exposed + missed + same
        );
    }
    Ok(())
}

/// Screening takes as long as the reviews, so a scratch folder keeps what it found.
pub fn remembered(
    workshop: &Workshop,
    count: usize,
    seed: u64,
    takes_unrun: bool,
) -> Result<Vec<Fault>> {
    let path = workshop.folder.join(format!("faults-{count}-{seed}-{takes_unrun}.json"));
    if !path.exists() {
        let (faults, caught) = survivors(workshop, count, seed, takes_unrun)?;
        println!("The suite catches {caught} faults and passes with {}.", faults.len());
        let rows = Vec::from_iter(faults.iter().map(|Fault { file, mutation }| {
            (file, &mutation.span, &mutation.text, &mutation.kind)
        }));
        fs::write(&path, serde_json::to_vec(&rows)?)?;
    }
    let rows: Vec<(_, _, _, _)> = serde_json::from_slice(&fs::read(path)?)?;
    Ok(rows
        .into_iter()
        .map(|(file, span, text, kind)| Fault { file, mutation: Mutation { span, text, kind } })
        .collect())
}
