//! `mendel review`: compares the two sides, and reports.

use std::io;
use std::path::{Component, Path};

use mendel_project::Project;
use mendel_report::review::{self as reports, Report};
use mendel_review::Job;
use mendel_review::result::{Review, TestFile};

use super::generate;
use crate::arguments::{Common, Format};
use crate::engine::{self, Engine};
use crate::exit::{Error, Exit};
use crate::flags::ReviewFlags;
use crate::options::{Options, ReviewOutput};
use crate::progress::Meter;
use crate::shards::{Found, Origin, Part};
use crate::{console, interrupt, write};

pub fn run(common: Common, mut flags: ReviewFlags) -> Result<Exit, Error> {
    let (base, head) = flags.range.take().map(|range| (range.base, range.head)).unzip();
    let mut options = Options::settle(common, base)?.for_shard(flags.shard);
    options.settings.head = head.flatten();
    let mut own = options.for_review(&flags);
    let depth = format!("{:?}", (own.everything, own.only_test_edits, own.generating.is_some()));
    let output = checked(options.for_review_output(flags.output))?;

    let cancel = interrupt::listen();
    let meter = Meter::start(options.verbosity);
    let engine = Engine::start(&options, &cancel)?;
    if let Some(generating) = &mut own.generating {
        generating.z3 = engine.z3(&options)?;
    }
    let project = &engine.project;
    let base = project.base()?;
    if let Some(why) = &base.why {
        meter.say(&format!(
            "Comparing with {} ({why}); `mendel review BASE` names another.",
            base.label
        ));
    }
    let review = mendel_review::review(&Job {
        project,
        workers: &engine.workers.pool,
        cache: &engine.cache,
        options: own,
        progress: &meter,
        cancel: &cancel,
    })?;
    drop(meter);

    let range = (base.label.as_str(), options.settings.head.as_deref());
    let Some(shard) = flags.shard else {
        return conclude(&options, &output, project, range, &review);
    };
    let report = with_report(project, range, &review, reports::json);
    let origin = Origin::of(project, &options, Some(&base.label), &[depth])?;
    Part { shard, origin, result: Found::Review(review) }.print(&report)
}

/// So that a wrong path is refused before the work is done.
pub fn checked(output: ReviewOutput) -> Result<ReviewOutput, Error> {
    if let Some(path) = &output.out {
        write::check_folder(path)
            .map_err(|source| Error::TestFile { path: path.clone(), source })?;
    }
    each_file(&output, write::check_output_path, write::check_output_path).map(|()| output)
}

/// The base and the head, as the user knows them.
type Range<'a> = (&'a str, Option<&'a str>);

pub fn conclude(
    options: &Options,
    output: &ReviewOutput,
    project: &Project,
    range: Range,
    review: &Review,
) -> Result<Exit, Error> {
    with_report(project, range, review, |report| {
        match options.format {
            Format::Text => console::print_styled(&reports::text(report, options.detail()))?,
            Format::Json => console::print(&reports::json(report))?,
            Format::Markdown => console::print(&reports::markdown(report))?,
            Format::Sarif => console::print(&reports::sarif(report))?,
        }
        let page = |path: &Path| write::save_output(path, reports::html(report).as_bytes());
        each_file(output, page, |path| write::save_output(path, reports::sarif(report).as_bytes()))
    })?;
    for (folder, offer) in
        output.out.iter().flat_map(|it| review.offers.iter().map(move |offer| (it, offer)))
    {
        // A shard's report is a file like any other, and must not lead outside the folder.
        if offer.path.components().all(|it| matches!(it, Component::Normal(_))) {
            let mut file = TestFile { path: folder.join(&offer.path), ..offer.clone() };
            generate::format(options, project, &mut file);
            generate::save(&file)?;
            console::status(format!("Wrote {}", engine::paths(project).show(&file.path)));
        }
    }
    let fails = review.findings.iter().any(|finding| output.fail_on.contains(&finding.kind));
    Ok(if fails { Exit::ActionNeeded } else { Exit::Done })
}

fn with_report<T>(
    project: &Project,
    (base, head): Range,
    review: &Review,
    work: impl FnOnce(&Report) -> T,
) -> T {
    let (paths, path_in_repository) = (&engine::paths(project), &project.path_in_repository());
    work(&Report { review, base, head, paths, path_in_repository })
}

fn each_file(
    output: &ReviewOutput,
    page: impl Fn(&Path) -> io::Result<()>,
    sarif: impl Fn(&Path) -> io::Result<()>,
) -> Result<(), Error> {
    if let Some(path) = &output.html {
        page(path).map_err(|source| Error::PageFile { path: path.clone(), source })?;
    }
    if let Some(path) = &output.sarif {
        sarif(path).map_err(|source| Error::SarifFile { path: path.clone(), source })?;
    }
    Ok(())
}
