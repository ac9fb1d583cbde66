//! `mendel doctor --tests`: whether the tests end in Mendel as they do in the build tool.

use mendel_java::names::outermost;
use mendel_jvm::Workers;
use mendel_project::{Build, Cancel, Module, Progress, Project};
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
    let (reported, build) = (project.own_tests(cancel)?, project.new_side(cancel)?);
    let reported = reported.map(|mut tests| {
        tests.retain(|test| !is_left_out(&build, &test.class));
        Tallies::reported(&tests)
    });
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

/// The build tool runs the tests of all modules, whatever `--module` says.
fn is_left_out(build: &Build, class: &str) -> bool {
    let file = outermost(class).replace('.', "/") + ".java";
    let has_it = |module: &&Module| {
        module.test.iter().flat_map(|it| &it.sources).any(|it| it.ends_with(&file))
    };
    let homes = Vec::from_iter(build.modules.iter().filter(has_it));
    !homes.is_empty() && homes.iter().all(|module| module.test_run.is_left_out)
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
