//! Options for a JVM that records traces.

use std::env;

use mendel_project::TestRun;

/// Probed methods are long and most run only briefly, so the optimising compiler never pays off.
/// A trace is short-lived garbage, for which the default collector would grow the heap tenfold.
const ALWAYS: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:MaxNewSize=24m"];
/// Inlined into every probed method, these slow down the many calls that record nothing.
const SLOW_PATHS: [&str; 6] = [
    "Values::push",
    "Values::leave",
    "Values::find",
    "Values::threw",
    "Entries::search",
    "Activation::*",
];
const COLLECTOR: &str = "-XX:+UseSerialGC";
const FIRST_HEAP: &str = "-Xms64m";
const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// The project's own options come later, and so overrule these.
pub fn tuned_for_traces(mut run: TestRun) -> TestRun {
    let variable = |name: &str| run.environment.get(name).cloned().or_else(|| env::var(name).ok());
    let given = OPTION_VARIABLES.into_iter().filter_map(variable).chain(run.jvm_args.clone());
    let given = Vec::from_iter(given).join(" ");
    // A file of options may say anything.
    let has_file = given.split_whitespace().any(|it| it.starts_with('@'))
        || ["Flags=", "OptionsFile="].iter().any(|it| given.contains(it));
    let is_open = |words: &[&str]| !has_file && !words.iter().any(|it| given.contains(it));
    // A JVM does not start with two collectors, or with a first heap above its greatest.
    let flags = ALWAYS
        .into_iter()
        .chain(is_open(&["GC"]).then_some(COLLECTOR))
        .chain(is_open(&["-Xm", "-mx", "HeapSize"]).then_some(FIRST_HEAP));
    let rules = SLOW_PATHS.map(|method| format!("dontinline,mendel.probe.{method}"));
    let commands = ["quiet".into()].into_iter().chain(rules);
    let commands = commands.map(|it| format!("-XX:CompileCommand={it}"));
    run.jvm_args.splice(..0, flags.map(String::from).chain(commands));
    run
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_keeps_its_own_collector_and_heap() {
        let environment = OPTION_VARIABLES.map(|name| (name.into(), String::new())).into();
        let plain = TestRun { environment, ..TestRun::default() };
        let adds_one =
            |run: &TestRun| tuned_for_traces(run.clone()).jvm_args.contains(&COLLECTOR.into());
        assert!(adds_one(&plain));
        assert!(!adds_one(&TestRun { jvm_args: vec!["-XX:+UseZGC".into()], ..plain.clone() }));
        let small = TestRun { jvm_args: vec!["-Xmx32m".into()], ..plain.clone() };
        assert!(!tuned_for_traces(small).jvm_args.contains(&FIRST_HEAP.into()));
        let mut by_variable = plain;
        by_variable.environment.insert("JAVA_TOOL_OPTIONS".into(), "-ea @options".into());
        assert!(!adds_one(&by_variable));
    }
}
