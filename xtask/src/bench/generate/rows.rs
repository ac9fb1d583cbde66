//! The figures of one class and seed, and of all together.

use std::fmt;

pub const HEADER: &str =
    "class\tseed\tcovered\tbranches\ttests\tlines\tsequences\tseconds\tfailures\tkilled\tmutants";

#[derive(Default)]
pub struct Row {
    pub class: String,
    pub seed: u64,
    pub covered: usize,
    pub branches: usize,
    pub tests: usize,
    pub lines: usize,
    pub sequences: usize,
    /// From the start to the confirmed tests.
    pub seconds: f64,
    pub failures: usize,
    pub killed: usize,
    pub mutants: usize,
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Row { class, seed, covered, branches, tests, lines, sequences, .. } = self;
        let Row { seconds, failures, killed, mutants, .. } = self;
        write!(out, "{class}\t{seed}\t{covered}\t{branches}\t{tests}\t{lines}\t{sequences}\t")?;
        write!(out, "{seconds:.1}\t{failures}\t{killed}\t{mutants}")
    }
}

pub fn summary(rows: &[Row], reruns: usize) -> String {
    let sum = |part: fn(&Row) -> usize| rows.iter().map(part).sum::<usize>();
    let mean =
        |part: fn(&Row) -> f64| rows.iter().map(part).sum::<f64>() / rows.len().max(1) as f64;
    let coverage = mean(|it| 100.0 * it.covered as f64 / it.branches.max(1) as f64);
    let slowest = rows.iter().map(|it| it.seconds).fold(0.0, f64::max);
    let (covered, lines) = (sum(|it| it.covered), sum(|it| it.lines));
    let mut all = vec![
        format!("Mean branch coverage: {coverage:.1}% over {} runs", rows.len()),
        format!(
            "Time from start to tests: {:.1} s on average, {slowest:.1} s at most",
            mean(|it| it.seconds)
        ),
        format!(
            "Lines for each covered branch: {:.2} ({lines} for {covered})",
            lines as f64 / covered.max(1) as f64
        ),
        format!(
            "Failures: {} in {} runs of each of {} tests",
            sum(|it| it.failures),
            reruns + 1,
            sum(|it| it.tests)
        ),
    ];
    if let (killed, mutants @ 1..) = (sum(|it| it.killed), sum(|it| it.mutants)) {
        let share = 100.0 * killed as f64 / mutants as f64;
        all.push(format!("Killed in covered lines: {killed} of {mutants} ({share:.1}%)"));
    }
    all.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_weighs_the_same_in_the_mean_however_many_branches_it_has() {
        let row = |covered, branches| Row { covered, branches, ..Row::default() };
        let summary = summary(&[row(900, 900), row(0, 20)], 0);
        assert!(summary.starts_with("Mean branch coverage: 50.0% over 2 runs"), "{summary}");
    }
}
