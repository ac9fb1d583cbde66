//! Runs each line of `calls/*.txt` on many inputs under trace probes. What replay makes of one run
//! must predict every other run in which its guards hold.
//!
//! A line is a Java expression, or a block, over the `VARIABLES`. It may start with `11:` (the
//! first JDK that has it) and `~` or `!` (it is declined for some inputs, or for all), and end with
//! `<- a s` (the inputs that its result depends on).

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use mendel_symbolic::expr::{Assignment, Const, Domain, Expr, InputId};
use mendel_symbolic::memory::Shadow;
use mendel_symbolic::run::{InputSource, Run};

use crate::harness::{Traced, jdks};
use crate::samples::{rng, sample};

const TRIALS: usize = 48;
const FILES: [&str; 6] = [
    include_str!("calls/declined.txt"),
    include_str!("calls/strings.txt"),
    include_str!("calls/numbers.txt"),
    include_str!("calls/text.txt"),
    include_str!("calls/arrays.txt"),
    include_str!("calls/collections.txt"),
];

/// `n` and `k` are small, so that they serve as indices, sizes and scales.
const VARIABLES: [(&str, &str, Domain); 13] = [
    ("a", "int", Domain::Int),
    ("b", "int", Domain::Int),
    ("n", "int", Domain::Int),
    ("k", "int", Domain::Int),
    ("l", "long", Domain::Long),
    ("m", "long", Domain::Long),
    ("d", "double", Domain::Double),
    ("e", "double", Domain::Double),
    ("f", "float", Domain::Float),
    ("c", "char", Domain::Char),
    ("z", "boolean", Domain::Boolean),
    ("s", "String", Domain::String),
    ("t", "String", Domain::String),
];

type Values = Vec<Const>;

struct Case {
    code: &'static str,
    since: u32,
    may_decline: bool,
    must_decline: bool,
    deps: Option<&'static str>,
}

/// One run of a case: its conditions and its result, which may be an exception.
struct Trial {
    /// Each with the index of its variable.
    inputs: Vec<(InputId, usize)>,
    conditions: Vec<Option<Expr>>,
    result: Shadow,
}

#[test]
fn models_predict_other_runs_on_each_jdk() {
    let values = values();
    let mut faults = BTreeMap::new();
    for workers in jdks() {
        let major = workers.jdk().major;
        let cases: Vec<Case> = cases().filter(|case| case.since <= major).collect();
        let traced = Traced::run(workers, &[("Calls", &source(&cases, &values))]);
        assert_eq!(traced.results.len(), cases.len());
        for result in &traced.results {
            let case = &cases[result.id.method[1..].parse::<usize>().expect("a numbered method")];
            if let Err(fault) = check(case, &traced.replay(result), &values) {
                faults.entry(case.code).or_insert(format!("JDK {major}: {fault}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn check(case: &Case, run: &Run, values: &[Values]) -> Result<(), String> {
    if let Some(mismatch) = run.mismatches.first() {
        return Err(mismatch.detail.clone());
    }
    let trials = trials(run);
    assert_eq!(trials.len(), TRIALS, "{}", case.code);
    let exact: Vec<usize> = (0..TRIALS).filter(|&index| is_exact(run, &trials[index])).collect();
    if case.must_decline {
        return if exact.is_empty() { Ok(()) } else { Err("it passes for exact".to_owned()) };
    }
    if exact.len() < if case.may_decline { TRIALS / 10 } else { TRIALS } {
        let example = (0..TRIALS).find(|index| !exact.contains(index)).map(|index| &values[index]);
        return Err(format!(
            "only {} runs stay exact, unlike {}",
            exact.len(),
            show(case, example)
        ));
    }
    let mut predictions = 0;
    // A quarter of the pairs keeps the test quick, and has each trial with its parent.
    let targets = |&from: &usize| (from % 4..TRIALS).step_by(4).map(move |to| (from, to));
    for (from, to) in exact.iter().flat_map(targets) {
        let Some(predicted) = predict(run, &trials[from], &values[to]) else { continue };
        let actual = run.heap.value(trials[to].result.concrete);
        if predicted != actual && !(case.may_decline && predicted.is_none()) {
            let [from, to] = [from, to].map(|index| show(case, Some(&values[index])));
            return Err(format!("from {from} to {to}: predicted {predicted:?}, was {actual:?}"));
        }
        predictions += usize::from(from != to);
    }
    let found = dependencies(run, &trials[exact[0]]);
    match case.deps {
        Some(expected) if expected != found => Err(format!("it depends on {found}")),
        _ if predictions == 0 => Err("its guards hold in no other run".to_owned()),
        _ => Ok(()),
    }
}

/// `None` if a guard fails for `values`; else the result, which is `None` for an exception.
fn predict(run: &Run, trial: &Trial, values: &Values) -> Option<Option<Const>> {
    let assignment: Assignment =
        trial.inputs.iter().map(|&(id, name)| (id, values[name].clone())).collect();
    let conditions: Vec<Expr> = trial.conditions.iter().flatten().copied().collect();
    run.exprs.all_hold(&conditions, &assignment).then(|| match trial.result.expr {
        Some(expr) => run.exprs.evaluate(expr, &assignment),
        None => run.heap.value(trial.result.concrete),
    })
}

fn is_exact(run: &Run, trial: &Trial) -> bool {
    let mut exprs = trial.conditions.iter().flatten().chain(&trial.result.expr);
    !trial.result.is_lost()
        && !trial.conditions.contains(&None)
        && exprs.all(|&expr| !run.exprs.has_opaque(expr))
}

fn inputs_of_trial(run: &Run, trial: usize) -> Vec<(InputId, usize)> {
    let variable = |(id, source): (u32, &InputSource)| match *source {
        InputSource::Literal(n) if n as usize / VARIABLES.len() == trial => {
            Some((InputId(id), n as usize % VARIABLES.len()))
        }
        _ => None,
    };
    (0..).zip(&run.inputs).filter_map(variable).collect()
}

fn dependencies(run: &Run, trial: &Trial) -> String {
    let ids = run.deps.inputs([trial.result.deps]);
    let used: BTreeSet<usize> =
        trial.inputs.iter().filter(|it| ids.contains(&it.0)).map(|it| it.1).collect();
    used.iter().map(|&index| VARIABLES[index].0).collect::<Vec<_>>().join(" ")
}

fn trials(run: &Run) -> Vec<Trial> {
    let mut start = 0;
    let ends = run.crossings.iter().filter(|crossing| crossing.callee.name == "sink");
    ends.enumerate()
        .map(|(index, end)| {
            let path =
                &run.path[std::mem::replace(&mut start, end.decisions.end)..end.decisions.end];
            Trial {
                inputs: inputs_of_trial(run, index),
                conditions: path.iter().map(|it| it.condition).collect(),
                result: end.operands[0].value,
            }
        })
        .collect()
}

/// Later trials differ from an earlier one in a few variables, so that even pins hold at times.
fn values() -> Vec<Values> {
    let mut rng = rng(3);
    let mut all: Vec<Values> = Vec::new();
    for trial in 0..TRIALS {
        let parent = trial.checked_sub(TRIALS * 2 / 3).map(|parent| all[parent].clone());
        let mut values: Values = Vec::new();
        for (index, (name, _, domain)) in VARIABLES.into_iter().enumerate() {
            values.push(match (&parent, name) {
                (Some(parent), _) if rng.bool() => parent[index].clone(),
                (_, "b" | "m" | "e" | "t") if rng.u8(..4) == 0 => values[index - 1].clone(),
                (_, "n" | "k") => rng.i32(-1..4).into(),
                _ => sample(&mut rng, domain),
            });
        }
        all.push(values);
    }
    all
}

fn cases() -> impl Iterator<Item = Case> {
    let lines = FILES.into_iter().flat_map(str::lines);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let dated =
            line.split_once(": ").and_then(|(since, rest)| Some((since.parse().ok()?, rest)));
        let (since, line) = dated.unwrap_or((8, line));
        let (code, deps) = line.split_once(" <- ").map_or((line, None), |(a, b)| (a, Some(b)));
        Case {
            must_decline: code.starts_with("! "),
            code: code.trim_start_matches(['~', '!']),
            since,
            may_decline: code.starts_with('~'),
            deps,
        }
    })
}

fn variables_of(case: &Case) -> impl Iterator<Item = usize> {
    let words: Vec<&str> = case.code.split(|c: char| !c.is_alphanumeric() && c != '%').collect();
    (0..VARIABLES.len()).filter(move |&index| words.contains(&VARIABLES[index].0))
}

fn show(case: &Case, values: Option<&Values>) -> String {
    let shown =
        variables_of(case).filter_map(|i| Some(format!("{}={}", VARIABLES[i].0, values?[i])));
    shown.collect::<Vec<_>>().join(" ")
}

fn source(cases: &[Case], values: &[Values]) -> String {
    let mut members = String::new();
    for (number, case) in cases.iter().enumerate() {
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for index in variables_of(case) {
            let (name, java_type, _) = VARIABLES[index];
            parameters.push(format!("{java_type} {name}"));
            arguments.push(format!("of(i * {} + {index}, Untraced.{name}[i])", VARIABLES.len()));
        }
        let (parameters, arguments, code) =
            (parameters.join(", "), arguments.join(", "), case.code);
        let body = if code.trim_start().starts_with('{') {
            code.to_owned()
        } else {
            format!("{{ return {code}; }}")
        };
        let _ = writeln!(
            members,
            "static Object body{number}({parameters}) throws Exception {body}
            @Test public void c{number}() {{ for (int i = 0; i < {TRIALS}; i++) {{
              try {{ Untraced.sink(body{number}({arguments})); }} catch (Exception x) {{ Untraced.sink(x); }} }} }}"
        );
    }
    include_str!("calls/Calls.java")
        .replace("// CASES", &members)
        .replace("// VALUES", &tables(values))
}

fn tables(values: &[Values]) -> String {
    let table = |(index, (name, java_type, domain)): (usize, (&str, &str, Domain))| {
        let literals = values.iter().map(|values| match domain {
            Domain::Boolean => format!("{} == 1", values[index]),
            _ => values[index].to_string(),
        });
        format!("static {java_type}[] {name} = {{{}}};\n", literals.collect::<Vec<_>>().join(", "))
    };
    VARIABLES.into_iter().enumerate().map(table).collect()
}
