//! Times stages, and each broken test of a repair, from the progress that a job reports.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use mendel_project::Progress;
use mendel_repair::STAGE_AFTER_BUILDS;

#[derive(Default)]
pub struct Stopwatch(Mutex<Vec<(Instant, Mark)>>);

enum Mark {
    Stage(String),
    Step,
}

impl Progress for Stopwatch {
    fn stage(&self, what: &str) {
        self.note(Mark::Stage(what.into()));
    }

    fn advance(&self, _done: usize, _total: Option<usize>) {
        self.note(Mark::Step);
    }
}

impl Stopwatch {
    fn note(&self, mark: Mark) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((Instant::now(), mark));
    }

    /// From the start of a stage to that of the next.
    pub fn time_in(&self, stage: &str) -> Duration {
        let marks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let stages = marks.iter().filter_map(|(time, mark)| {
            if let Mark::Stage(name) = mark { Some((*time, name)) } else { None }
        });
        let stages = Vec::from_iter(stages);
        stages.windows(2).filter(|pair| pair[0].1 == stage).map(|pair| pair[1].0 - pair[0].0).sum()
    }

    /// From the start of a stage until now.
    pub fn time_since(&self, stage: &str) -> Duration {
        let marks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start =
            marks.iter().find(|(_, mark)| matches!(mark, Mark::Stage(name) if name == stage));
        start.map(|(time, _)| time.elapsed()).unwrap_or_default()
    }

    pub fn stop(self) -> Vec<Duration> {
        times(&self.0.into_inner().unwrap_or_else(PoisonError::into_inner), Instant::now())
    }
}

/// For each broken test, its own step and an equal share of all else after its module's builds.
fn times(marks: &[(Instant, Mark)], end: Instant) -> Vec<Duration> {
    let ends = marks.iter().skip(1).map(|(time, _)| *time).chain([end]);
    let (mut own, mut shared, mut is_timed) = (Vec::new(), Duration::ZERO, false);
    for ((start, mark), end) in marks.iter().zip(ends) {
        match mark {
            Mark::Stage(name) if name == STAGE_AFTER_BUILDS => is_timed = true,
            Mark::Stage(name) if name.starts_with("Running the tests") => is_timed = false,
            _ => {}
        }
        match mark {
            _ if !is_timed => {}
            Mark::Step => own.push(end - *start),
            Mark::Stage(_) => shared += end - *start,
        }
    }
    let share = shared.div_f64(own.len().max(1) as f64);
    own.into_iter().map(|time| time + share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_has_its_own_time_and_a_share_of_the_rest_after_the_builds() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let stage = |name: &str| Mark::Stage(name.into());
        let marks = [
            (at(0), stage("Running the tests")),
            (at(1), Mark::Step),
            (at(10), stage(STAGE_AFTER_BUILDS)),
            (at(13), Mark::Step),
            (at(14), Mark::Step),
            (at(19), stage("Confirming")),
        ];
        assert_eq!(times(&marks, at(20)), [3, 7].map(Duration::from_secs));
    }
}
