//! `cargo xtask bench intent`: traces each release once, and counts the matches between neighbours.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use mendel_project::Cache;
use mendel_symbolic::intent::Signals;

use super::Arguments;
use super::matching::{self, Match};
use super::release::{self, Release};
use crate::bench::suite;

const ALL: Signals = Signals::WEIGHTS;
const VARIANTS: [(&str, Signals); 6] = [
    ("All signals", ALL),
    ("Without path conditions", Signals { path: 0.0, ..ALL }),
    ("Without methods", Signals { methods: 0.0, ..ALL }),
    ("Without values", Signals { values: 0.0, ..ALL }),
    ("Without checks", Signals { checks: 0.0, ..ALL }),
    ("Path conditions alone", Signals { methods: 0.0, values: 0.0, checks: 0.0, ..ALL }),
];

#[derive(Clone, Copy, Default)]
struct Counts {
    unique: usize,
    tied: usize,
    other: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let cache = Cache::at(folder.path())?;
    let workers = suite::workers(&cache, 1)?;
    let variants = if arguments.ablate { &VARIANTS[..] } else { &VARIANTS[..1] };
    let (mut totals, mut out) = (vec![Counts::default(); variants.len()], io::stdout());
    let mut previous: Option<(&String, Release)> = None;
    for revision in &arguments.revisions {
        let new = release::trace(arguments, revision, &cache, &workers)?;
        let failing = new.values().filter(|test| !test.passes).count();
        writeln!(out, "{revision}: {} tests, of which {failing} fail", new.len())?;
        if let Some((before, old)) = &previous {
            for (index, (name, signals)) in variants.iter().enumerate() {
                let counts = count(old, &new, signals, arguments.show && index == 0)?;
                writeln!(out, "  {before} to {revision}, {}", counts.line(&name.to_lowercase()))?;
                totals[index].add(counts);
            }
        }
        previous = Some((revision, new));
    }
    ensure!(totals[0].all() > 0, "no test runs other statements than it did before");
    for ((name, _), counts) in variants.iter().zip(totals) {
        writeln!(out, "{}", counts.line(name))?;
    }
    Ok(())
}

fn count(old: &Release, new: &Release, signals: &Signals, shows: bool) -> Result<Counts> {
    let mut counts = Counts::default();
    for (id, pair) in matching::changed(old, new) {
        let (count, miss) = match matching::find(id, pair, new, signals) {
            Match::Unique => (&mut counts.unique, None),
            Match::Tied(rival) => (&mut counts.tied, Some(("ties with", rival))),
            Match::Other(rival) => (&mut counts.other, Some(("is more like", rival))),
        };
        *count += 1;
        if let Some((how, rival)) = miss.filter(|_| shows) {
            let (class, method) = (&id.class, &id.method);
            writeln!(io::stdout(), "    {class}#{method} {how} {}#{}", rival.class, rival.method)?;
        }
    }
    Ok(counts)
}

impl Counts {
    fn add(&mut self, more: Self) {
        self.unique += more.unique;
        self.tied += more.tied;
        self.other += more.other;
    }

    fn all(self) -> usize {
        self.unique + self.tied + self.other
    }

    fn line(self, name: &str) -> String {
        let Self { unique, tied, other } = self;
        let (all, share) = (self.all(), 100.0 * unique as f64 / self.all().max(1) as f64);
        format!("{name}: {unique} of {all} unique ({share:.1}%), {tied} tied, {other} unmatched")
    }
}
