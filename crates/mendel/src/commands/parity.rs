//! `mendel doctor --tests`: whether the tests end in Mendel as they do in the build tool.

use mendel_jvm::Workers;
use mendel_project::{Cancel, Progress, Project};
use mendel_report::{Check, Status};
use mendel_suite::{Side, Tallies, Tally};

use crate::exit::Error;

const MOST_CLASSES: usize = 20;

pub fn checks(
    project: &Project,
    workers: &Workers,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Vec<Check>, Error> {
    let tool = project.layout().to_string();
    progress.stage(&format!("Running the tests with {tool}"));
    let reported = project.own_tests(cancel)?.map(|tests| Tallies::reported(&tests));
    let run = |with_probes: bool| -> Result<Tallies, Error> {
        let how = if with_probes { "with" } else { "without" };
        progress.stage(&format!("Running the tests {how} probes"));
        let side = Side::build(workers, project.new_side(cancel)?)?;
        Ok(Tallies::of_run(workers, &side, with_probes)?)
    };
    let (plain, probed) = (run(false)?, run(true)?);
    let first = reported.map(|it| compare("verdicts", &plain, &it, &format!("in {tool}")));
    Ok(first.into_iter().chain([compare("probes", &probed, &plain, "without probes")]).collect())
}

fn compare(name: &'static str, own: &Tallies, other: &Tallies, elsewhere: &str) -> Check {
    let told = |tally: Tally| format!("{} pass and {} fail", tally.passed, tally.failed);
    let differences = own.differences(other);
    if differences.is_empty() {
        let detail = format!("{}, in each class as {elsewhere}", told(own.total()));
        return Check { name, status: Status::Ok, detail };
    }
    let classes = differences.len();
    let lines = differences.into_iter().take(MOST_CLASSES).map(|(class, own, other)| {
        format!("\n{class}: {}, but {} {elsewhere}", told(own), told(other))
    });
    let detail = format!(
        "other results than {elsewhere}, in {classes} of the classes{}",
        String::from_iter(lines)
    );
    Check { name, status: Status::Problem, detail }
}
