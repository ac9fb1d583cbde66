//! Sums up the replays of a suite. Guards are no branches, and are left out of the shares.

use std::collections::HashMap;
use std::time::Duration;

use mendel_jvm::TestId;
use mendel_symbolic::run::{Cause, Counts, DecisionKind, Run, Site};

#[derive(Default)]
pub struct Tally {
    pub mismatches: usize,
    tests: usize,
    cut: usize,
    counts: Counts,
    slowest: (Duration, String),
    time: Duration,
    /// For each branch that depended on an input, how often it did so, and how often exactly.
    branches: HashMap<Site, (usize, usize)>,
    /// For each test with such branches, the share that was exact.
    shares: Vec<f64>,
    mismatches_by_site: Ranking,
    losses: Ranking,
}

/// Counts by kind, each with an example.
#[derive(Default)]
struct Ranking(HashMap<String, (usize, String)>);

impl Tally {
    pub fn add(&mut self, id: &TestId, run: &Run, time: Duration) {
        let test = format!("{}#{}", id.class, id.method);
        self.tests += 1;
        self.cut += usize::from(run.cut);
        self.time += time;
        self.slowest = self.slowest.clone().max((time, test.clone()));
        self.counts += run.counts;
        self.mismatches += run.mismatches.len();
        for mismatch in &run.mismatches {
            let detail: String = mismatch.detail.chars().take(400).collect();
            self.mismatches_by_site.add(place(&mismatch.site), 1, || format!("{detail} in {test}"));
        }
        self.add_branches(run);
    }

    fn add_branches(&mut self, run: &Run) {
        let (mut all, mut exact) = (0, 0);
        let mut lost = HashMap::<Option<&Cause>, (usize, &Site)>::new();
        for branch in &run.path {
            if branch.kind == DecisionKind::Guard || !branch.depends_on_input() {
                continue;
            }
            let is_exact = usize::from(run.is_exact(branch));
            let site = self.branches.entry(branch.site.clone()).or_default();
            (site.0, site.1) = (site.0 + 1, site.1 + is_exact);
            (all, exact) = (all + 1, exact + is_exact);
            if is_exact == 0 {
                let cause = run.loss_of(branch).map(|loss| &loss.cause);
                lost.entry(cause).or_insert((0, &branch.site)).0 += 1;
            }
        }
        self.shares.extend((all > 0).then(|| exact as f64 / all as f64));
        for (cause, (count, site)) in lost {
            let name = cause.map_or("no single cause".to_owned(), Cause::to_string);
            self.losses.add(name, count, || format!("as at {}", place(site)));
        }
    }

    pub fn report(&self, top: usize) -> String {
        let Counts { events, checks, symbolic_checks, skipped_events, .. } = self.counts;
        let Counts { modelled_calls, opaque_calls, fixed_branches, .. } = self.counts;
        let runs: (usize, usize) =
            self.branches.values().fold((0, 0), |sum, site| (sum.0 + site.0, sum.1 + site.1));
        let always = self.branches.values().filter(|(all, exact)| all == exact).count();
        let mean = 100.0 * self.shares.iter().sum::<f64>() / self.shares.len().max(1) as f64;
        let (slowest, test) = &self.slowest;
        let lines = [
            format!("Tests: {}, of which {} are cut", self.tests, self.cut),
            format!("Events: {events}, of which {skipped_events} are skipped"),
            format!("Calls without probes: {modelled_calls} modelled, {opaque_calls} opaque"),
            format!("Checks: {checks}, of which {symbolic_checks} are of expressions"),
            format!("Mismatches: {}{}", self.mismatches, self.mismatches_by_site.list(top)),
            "Input-dependent branches that stay symbolic:".to_owned(),
            format!("  {} executions", share(runs.1, runs.0)),
            format!("  {} branches in every execution", share(always, self.branches.len())),
            format!("  {mean:.1}% in the mean of {} tests", self.shares.len()),
            format!("Further executions whose operands the guards hold constant: {fixed_branches}"),
            format!("Executions lost: {}{}", runs.0 - runs.1, self.losses.list(top)),
            format!("Replaying: {:.1?}, at most {slowest:.1?} for {test}", self.time),
        ];
        lines.join("\n") + "\n"
    }
}

impl Ranking {
    fn add(&mut self, kind: String, count: usize, example: impl FnOnce() -> String) {
        self.0.entry(kind).or_insert_with(|| (0, example())).0 += count;
    }

    fn list(&self, top: usize) -> String {
        let mut kinds: Vec<_> = self.0.iter().collect();
        kinds.sort_by_key(|&(kind, (count, _))| (std::cmp::Reverse(*count), kind));
        let line = |(kind, (count, example)): (&String, &(usize, String))| {
            format!("\n  {count:>8} {kind}: {example}")
        };
        kinds.into_iter().take(top).map(line).collect()
    }
}

fn place(site: &Site) -> String {
    format!("{}.{}:{}", site.method.owner, site.method.name, site.line.unwrap_or_default())
}

fn share(part: usize, whole: usize) -> String {
    format!("{:.1}%: {part} of {whole}", 100.0 * part as f64 / whole.max(1) as f64)
}
