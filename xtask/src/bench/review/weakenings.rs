//! Guts many tests of a project at once, and counts those that one review reports. A seed counts if
//! the test still compiles and passes; a changed input also has to cost it a line of main code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use mendel_bytecode::Probes;
use mendel_java::names::outermost;
use mendel_java::patch::Patch;
use mendel_jvm::{Selector, TestId};
use mendel_project::NoProgress;
use mendel_review::{Options, review};
use mendel_suite::{TestCompiler, Texts, install_probes, install_tests, patched};

use super::gutting::{KINDS, gutted};
use super::mutations::Mutation;
use super::workshop::Workshop;
use crate::bench::subject::Subject;

struct Seed {
    test: TestId,
    file: PathBuf,
    mutation: Mutation,
}

/// The lines that each test ran, if it did not fail.
type Lines = BTreeMap<TestId, Option<BTreeSet<(String, u32)>>>;

pub fn run(subject: &Subject, count: usize, seed: u64) -> Result<()> {
    let workshop = Workshop::open(subject)?;
    let (texts, mut seeds) = candidates(&workshop, count, seed)?;
    let before = lines_run(&workshop, &seeds)?;
    write(&workshop, &texts, &seeds)?;
    let after = lines_run(&workshop, &seeds)?;
    seeds.retain(|seed| {
        match (before.get(&seed.test), after.get(&seed.test), &*seed.mutation.kind) {
            (Some(Some(was)), Some(Some(now)), "input changed") => {
                was.difference(now).any(|(class, _)| !class.starts_with(&seed.test.class))
            }
            (Some(Some(was)), None | Some(Some(_)), "deleted" | "disabled")
            | (Some(Some(was)), Some(Some(_)), _) => !was.is_empty(),
            _ => false,
        }
    });
    // Each kind takes its turn, so that all are about equally many.
    let mut turns: BTreeMap<String, usize> = BTreeMap::new();
    seeds.sort_by_cached_key(|it| {
        *turns.entry(it.mutation.kind.clone()).and_modify(|turn| *turn += 1).or_default()
    });
    seeds.truncate(count);
    write(&workshop, &texts, &seeds)?;
    let options = Options {
        only_test_edits: true,
        fault_budget: Options::default().fault_budget * 6,
        ..Options::default()
    };
    let found = workshop.run(options, &NoProgress, review)?;
    let named = found.findings.iter().map(|it| (found.methods[it.method].id.split('(').next(), it));
    let mut findings = BTreeMap::from_iter(named);
    let mut counts: BTreeMap<&str, [usize; 3]> = BTreeMap::new();
    let names = Vec::from_iter(seeds.iter().map(|it| it.test.to_string()));
    for (seed, name) in seeds.iter().zip(&names) {
        let finding = findings.remove(&Some(name.as_str()));
        println!("{}\t{name}\t{}", seed.mutation.kind, finding.map_or("MISSED", |it| &it.message));
        for kind in [&seed.mutation.kind, "all"] {
            let [seeded, reported, shown] = counts.entry(kind).or_default();
            *seeded += 1;
            *reported += usize::from(finding.is_some());
            *shown += usize::from(finding.is_some_and(|it| it.fault.is_some()));
        }
    }
    for (kind, [seeded, reported, shown]) in counts {
        println!("{kind}: {reported} of {seeded} reported, {shown} with a small fault");
    }
    println!("Other tests reported: {}", findings.len());
    Ok(())
}

fn candidates(workshop: &Workshop, count: usize, seed: u64) -> Result<(Texts, Vec<Seed>)> {
    let (side, module) = workshop.side()?;
    let module = &side.build.modules[module];
    let texts = patched(&side.read_tests(module)?, &Patch::default());
    let units =
        TestCompiler { workers: &workshop.workers, side: &side, module }.parse(&texts, &[])?;
    let tests = units.values().flat_map(|unit| unit.nodes()).filter(|it| it.role() == "members");
    let mut tests =
        Vec::from_iter(tests.filter(|it| it.is_test_method() && !it.annotations().is_empty()));
    let (mut random, mut seeds) = (fastrand::Rng::with_seed(seed), Vec::new());
    random.shuffle(&mut tests);
    for kind in KINDS.iter().rev() {
        // Few tests pass with another input.
        let mut wanted = if *kind == "input changed" { count } else { count / 6 + 1 };
        tests.retain(|test| {
            let Some((mutation, symbol)) = gutted(*test, kind, &mut |count| random.usize(..count))
                .zip(test.symbol())
                .filter(|_| wanted > 0)
            else {
                return true;
            };
            wanted -= 1;
            let test_id = TestId { class: symbol.class.clone(), method: symbol.name.clone() };
            seeds.push(Seed { test: test_id, file: test.unit.path.clone(), mutation });
            false
        });
    }
    Ok((texts, seeds))
}

fn write(workshop: &Workshop, texts: &Texts, seeds: &[Seed]) -> Result<()> {
    let root = workshop.root()?;
    for (file, text) in texts {
        let mut own =
            Vec::from_iter(seeds.iter().filter(|it| it.file == *file).map(|it| &it.mutation));
        own.sort_by_key(|it| std::cmp::Reverse(it.span.start));
        let text = own.iter().fold(text.to_string(), |text, it| it.apply(&text));
        fs::write(root.join(file), text).with_context(|| file.display().to_string())?;
    }
    Ok(())
}

fn lines_run(workshop: &Workshop, seeds: &[Seed]) -> Result<Lines> {
    let (side, module) = workshop.side()?;
    let module = &side.build.modules[module];
    let roots = install_tests(&workshop.workers, &side, module)?;
    install_probes(&side, module, Probes { lines: true, ..Probes::NONE })?;
    let selector = |seed: &Seed| {
        let root = roots.iter().find(|it| it.root == outermost(&seed.test.class))?;
        Some(Selector { only: Some(seed.test.clone()), ..root.clone() })
    };
    let mut lines = Lines::new();
    for result in workshop.test(module, seeds.iter().filter_map(selector).collect())?.0 {
        let known = lines.entry(result.id.clone()).or_insert(Some(BTreeSet::new()));
        known.take_if(|_| result.fails());
        known.iter_mut().for_each(|it| it.extend(result.recording.lines.iter().cloned()));
    }
    Ok(lines)
}
