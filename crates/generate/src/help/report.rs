//! What became of the help: the branches that it sets apart, and the pieces that had no effect.

use mendel_java::names::simple_name;
use mendel_jvm::invoke::Wanted;

use crate::error::Result;
use crate::lab::{Ending, Invokers, Orders, Outcome, Trial};
use crate::result::{HelpReport, SetApart};
use crate::search::Archive;
use crate::sequence::Sequence;
use crate::subject::{Site, Subject};

/// Also returns the goals that are set apart.
pub(crate) fn report(
    site: &Site,
    subject: &Subject,
    invokers: &mut Invokers,
    archive: &Archive,
    is_covered: &dyn Fn(usize) -> bool,
) -> Result<(HelpReport, Vec<usize>)> {
    let help = &subject.help;
    let mut report =
        HelpReport { problems: help.all_problems(is_covered), ..HelpReport::default() };
    report.problems.extend(failing_seeds(site, subject, invokers)?);
    let mut apart = Vec::new();
    let marks = help.set_apart(&subject.goals, is_covered);
    for (index, (goal, mark)) in subject.goals.iter().zip(marks).enumerate() {
        let list = match mark {
            _ if goal.edge.is_none() || is_covered(index) => continue,
            Some(_) => &mut report.infeasible,
            None if archive.stubbed.contains(&index) => &mut report.stubbed,
            None => continue,
        };
        let reason = mark.and_then(|it| it.reason.clone());
        list.push(SetApart { method: goal.method.clone(), line: goal.line, reason });
        apart.push(index);
    }
    Ok((report, apart))
}

fn failing_seeds(site: &Site, subject: &Subject, invokers: &mut Invokers) -> Result<Vec<String>> {
    let catalogue = &subject.catalogue;
    let seeds = Vec::from_iter(catalogue.runnable_help());
    if seeds.is_empty() {
        return Ok(Vec::new());
    }
    invokers.load(subject.stage(site, subject.with_coverage.path()));
    let wanted = Wanted { describes: true, ..Wanted::default() };
    let orders = Orders { catalogue, bars: &[], fuel: subject.help.fuel(), wanted };
    let outcomes = invokers.run(&Vec::from_iter(seeds.iter().map(Trial::from)), orders)?;
    let problem = |(seed, outcome): (&Sequence, Outcome)| {
        let name = &catalogue[seed.statements.first()?.expr.call()?].operation.name;
        Some(format!("{name}() {}", trouble(&outcome, outcome.crashed(seed, catalogue))?))
    };
    Ok(seeds.iter().zip(outcomes).filter_map(problem).collect())
}

/// Why a seed that ended so cannot be a test, as the rest of a sentence about it.
pub(crate) fn trouble(outcome: &Outcome, has_crashed: bool) -> Option<String> {
    Some(match &outcome.ending {
        Ending::Threw { class, .. } if has_crashed => {
            let thrown = outcome.details.thrown.as_ref();
            format!("fails with {}", thrown.map_or(simple_name(class).into(), |it| it.headline()))
        }
        Ending::Returned | Ending::Threw { .. } => return None,
        Ending::Refused(call) => format!("is stopped by the guard at {call}"),
        Ending::Exhausted => "runs out of stack, or passes the `loop-bound`".into(),
        Ending::Stalled => "takes too much time or memory".into(),
        Ending::Invalid => "cannot be run, since a class that it needs does not load".into(),
    })
}
