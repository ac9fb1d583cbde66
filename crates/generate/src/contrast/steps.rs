//! Sets up both revisions of a class for a hunt, and writes the tests that are missing.

use std::collections::BTreeSet;
use std::time::Instant;

use mendel_java::names::simple_name;
use mendel_jvm::guarded;
use mendel_jvm::invoke::Stage;
use mendel_suite::Side;

use super::hunt::Hunt;
use super::model::{Change, Contrasted, OfferedTest};
use super::pool::Pool;
use super::ways::leading_to;
use crate::error::Result;
use crate::finish::finish;
use crate::job::Job;
use crate::lab::Invokers;
use crate::search::Archive;
use crate::subject::{Site, Subject, targets};

/// The main classes of both sides must be without probes.
pub fn contrast(job: &Job, old: &Side, new: &Side, change: &Change) -> Result<Contrasted> {
    let (mut found, started) = (Contrasted::default(), Instant::now());
    let entrance =
        change.entrance.as_ref().filter(|_| change.methods.iter().any(|it| it.can_differ));
    let own_share =
        if entrance.is_some() { job.options.budget * 3 / 5 } else { job.options.budget };
    search_from(job, (old, new), change, &change.class, started + own_share, &mut found)?;
    if let Some(entrance) =
        entrance.filter(|_| found.disagreements.is_empty() && !job.cancel.is_cancelled())
    {
        search_from(job, (old, new), change, entrance, started + job.options.budget, &mut found)?;
    }
    Ok(found)
}

fn search_from(
    job: &Job,
    (old, new): (&Side, &Side),
    change: &Change,
    class: &str,
    deadline: Instant,
    found: &mut Contrasted,
) -> Result<()> {
    let Some(mut group) = targets::resolve(new, &[class.to_owned()])?.pop() else { return Ok(()) };
    let site = Site::open(job, new, &group)?;
    let Some(old_module) = old.counterpart(new, site.module) else { return Ok(()) };
    let (mut on_new, mut on_old) = (site.invokers(job.options.jobs)?, site.invokers(1)?);
    let offers = class == change.class && change.methods.iter().any(|it| it.lacks_tests);
    group.tests = Some(if offers { change.tests.clone() } else { BTreeSet::new() });
    let measuring = Instant::now();
    let mut survey = site.survey_watching(&group, &change.class)?;
    let deadline = deadline + measuring.elapsed();
    let mut subject = Subject::prepare(&site, &mut survey, class)?;
    if !subject.catalogue.has_entrances() {
        return Ok(());
    }
    let pool = Pool::new(&subject, change, job.options.seed);
    let lacking = subject.wanted.iter().zip(&pool.methods).map(|(is_missed, method)| {
        *is_missed && method.is_some_and(|it| change.methods[it].lacks_tests)
    });
    let lacking = Vec::from_iter(lacking);
    subject.wanted = leading_to(&subject, &pool);
    let stage = subject.stage(&site, subject.with_faults.path());
    let mut classpath = vec![subject.helpers.path().to_owned()];
    for entry in old_module
        .test_run
        .classpath
        .iter()
        .filter(|it| **it != old_module.test_output && !site.frameworks.contains(it))
    {
        classpath.extend(guarded::copy(job.cache, entry)?);
    }
    on_old.load(Stage { classpath, ..stage.clone() });
    on_new.load(stage);
    job.progress.stage(&format!("Searching for inputs of {}", simple_name(class)));
    let mut hunt = Hunt::new(&site, &subject, change, pool, found);
    let mut search = hunt.run(&mut on_old, &mut on_new, deadline)?;
    let Hunt { pool, answers, .. } = hunt;
    found.reached.extend(&pool.reached);
    if offers {
        search.archive.extras = answers.into_values().collect();
        let archive = search.archive;
        subject.wanted = lacking;
        offer(&site, &subject, &mut on_new, &archive, &pool, found)?;
    }
    Ok(())
}

fn offer(
    site: &Site,
    subject: &Subject,
    invokers: &mut Invokers,
    archive: &Archive,
    pool: &Pool,
    found: &mut Contrasted,
) -> Result<()> {
    let Some(mut file) = finish(site, subject, invokers, archive)?.file else { return Ok(()) };
    let lines = Vec::from_iter(file.text.lines());
    for part in &file.parts {
        let own = part.goals.iter().filter(|&&goal| {
            subject.wanted[goal] || part.goals.iter().all(|&it| !subject.wanted[it])
        });
        let code =
            lines.get(part.lines.clone()).unwrap_or_default().iter().filter(|it| !it.is_empty());
        found.tests.push(OfferedTest {
            lines: own.clone().filter_map(|&goal| subject.goals[goal].line).collect(),
            methods: own.filter_map(|&goal| pool.methods[goal]).collect(),
            code: code.map(|line| line.strip_prefix("    ").unwrap_or(line).to_owned()).collect(),
        });
    }
    file.path = file.path.strip_prefix(site.test_root()).unwrap_or(&file.path).into();
    found.file = Some(file);
    Ok(())
}
