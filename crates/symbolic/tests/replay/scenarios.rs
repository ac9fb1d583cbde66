//! Checks the Java files in `scenarios/`, where `of('a', 5)` is the input `a` and comments say what
//! replay must find on their lines, with repeats left out:
//!
//! - `path:` the conditions of the branches as taken. A line without it must have none.
//!   `?` is one without a condition, `~` marks one that is not exact, and `|` adds other arms.
//! - `guards:` those of the guards.
//! - `deps:` the sources of each operand of the line's last call.
//! - `reads:` the inputs that main code read during that call.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use mendel_jvm::Verdict;
use mendel_symbolic::expr::{Expr, InputId};
use mendel_symbolic::memory::{Deps, Source};
use mendel_symbolic::run::{Decision, DecisionKind, InputSource, Origin, Run, Site};

use crate::harness::{Traced, jdks};

macro_rules! scenarios {
    ($($name:literal from $jdk:literal),* $(,)?) => {
        [$(($name, $jdk, include_str!(concat!("scenarios/", $name, ".java")))),*]
    };
}

const SCENARIOS: &[(&str, u32, &str)] = &scenarios![
    "Operators" from 8, "Heap" from 8, "Calls" from 8, "Exceptions" from 8, "Lambdas" from 8,
    "Switches" from 8, "Slices" from 8, "Threads" from 8, "Inputs" from 8, "Faults" from 8,
    "Records" from 17, "Patterns" from 21,
];

/// The scenarios as they ran on each JDK, with its major version.
pub fn traced() -> &'static [(u32, Traced)] {
    static TRACED: LazyLock<Vec<(u32, Traced)>> = LazyLock::new(|| {
        let run = |workers: &mendel_jvm::Workers| {
            let major = workers.jdk().major;
            let known = SCENARIOS.iter().filter(|(_, since, _)| *since <= major);
            let texts: Vec<_> = known.map(|&(name, _, text)| (name, expanded(text))).collect();
            let sources: Vec<_> = texts.iter().map(|(name, text)| (*name, &**text)).collect();
            (major, Traced::run(workers, &sources))
        };
        jdks().iter().map(run).collect()
    });
    &TRACED
}

/// Repeats the code of each line that ends in `// 4000 times`, on that line.
fn expanded(text: &str) -> String {
    let line =
        |line: &str| line.strip_suffix("// 4000 times").map_or(line.into(), |it| it.repeat(4000));
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn operators_keep_javas_semantics() {
    check("Operators");
}

#[test]
fn shadows_pass_through_the_heap_unless_unseen_code_wrote_to_it() {
    check("Heap");
}

#[test]
fn a_body_is_told_from_a_callback_and_from_a_class_initialiser() {
    check("Calls");
}

#[test]
fn exceptions_reach_their_handlers_from_any_instruction() {
    check("Exceptions");
}

#[test]
fn lambdas_and_method_references_pass_shadows_on() {
    check("Lambdas");
}

#[test]
fn switches_and_concatenations_are_stated_as_the_source_has_them() {
    check("Switches");
}

#[test]
fn dependencies_tell_the_expected_side_from_the_actual() {
    check("Slices");
}

#[test]
fn threads_share_the_heap_and_keep_their_own_frames() {
    check("Threads");
}

#[test]
fn newer_syntax_is_followed_where_the_jdk_has_it() {
    check("Records");
    check("Patterns");
}

fn check(name: &str) {
    let &(_, since, text) = SCENARIOS.iter().find(|it| it.0 == name).expect("a scenario");
    let mut wrong = Vec::new();
    for (major, traced) in traced().iter().filter(|(major, _)| *major >= since) {
        let results = traced.results.iter().filter(|result| result.id.class == name);
        let mut runs = Vec::new();
        for result in results {
            assert_eq!(result.verdict, Verdict::Passed, "{:?} on {major}", result.id);
            let run = traced.replay(result);
            assert!(run.mismatches.is_empty(), "{:?} on {major}: {:?}", result.id, run.mismatches);
            assert!(!run.cut && run.counts.skipped_events == 0, "{:?} on {major}", result.id);
            runs.push(run);
        }
        assert_eq!(runs.len(), text.matches("@Test").count());
        for (line, number) in text.lines().zip(1..) {
            for key in ["path", "guards", "deps", "reads"] {
                let expected = expectation(line, key).or((key == "path").then_some(""));
                let found = found(&runs, key, number);
                if expected.is_some_and(|expected| expected != found) {
                    wrong.push(format!("JDK {major}, {name}.java:{number}: {key}: {found}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "replay found instead:\n{}", wrong.join("\n"));
}

fn expectation<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split("// ")
        .find_map(|comment| comment.strip_prefix(key)?.strip_prefix(':'))
        .map(str::trim)
}

fn found(runs: &[Run], key: &str, line: u32) -> String {
    let is_here = |site: &Site| site.line == Some(line) && site.origin != Origin::Library;
    let mut found = Vec::new();
    for run in runs {
        // A library's decisions count for the line that called it.
        let is_from_here = |decision: &&Decision| match decision.site.origin {
            Origin::Library => decision.crossing.is_some_and(|it| is_here(&run.crossings[it].site)),
            _ => is_here(&decision.site),
        };
        let (guards, branches): (Vec<_>, Vec<_>) =
            run.path.iter().filter(is_from_here).partition(|it| it.kind == DecisionKind::Guard);
        let call = run.crossings.iter().rfind(|crossing| is_here(&crossing.site));
        match key {
            "path" => found.extend(branches.iter().map(|decision| describe(run, decision))),
            "guards" => found.extend(guards.iter().map(|decision| describe(run, decision))),
            "reads" => found.extend(call.map(|call| sources(run, call.main_reads, false))),
            _ => found.extend(call.map(|call| {
                let operands = call.operands.iter().map(|it| sources(run, it.deep_deps, true));
                operands.collect::<Vec<_>>().join(" ")
            })),
        }
    }
    let mut seen = BTreeSet::new();
    found.retain(|item| seen.insert(item.clone()));
    found.join("; ")
}

pub fn describe(run: &Run, decision: &Decision) -> String {
    let show = |expr: Expr| run.exprs.show_with(expr, &|id| name(run, id));
    let Some(condition) = decision.condition else { return "?".to_owned() };
    let mut text = format!("{}{}", if run.is_exact(decision) { "" } else { "~" }, show(condition));
    if let DecisionKind::Switch { others, .. } = &decision.kind {
        others.iter().for_each(|&(_, other)| text += &format!(" | {}", show(other)));
    }
    text
}

fn sources(run: &Run, deps: Deps, with_main: bool) -> String {
    let spell = |source| match source {
        Source::Input(id) => Some(name(run, id)),
        Source::Call(index) => with_main.then(|| format!("{}()", run.crossings[index].callee.name)),
        Source::Main => with_main.then(|| "main".to_owned()),
        Source::Clue(_) => None,
    };
    let names: Vec<String> = run.deps.sources([deps]).into_iter().filter_map(spell).collect();
    format!("[{}]", names.join(" "))
}

fn name(run: &Run, id: InputId) -> String {
    match &run.inputs[id.0 as usize] {
        InputSource::Literal(letter) => char::from(*letter as u8).to_string(),
        InputSource::Parameter(index) => format!("p{index}"),
        InputSource::Constant(_) | InputSource::Object(_) => {
            format!("<{}>", run.exprs.inputs()[id.0 as usize].value)
        }
    }
}
