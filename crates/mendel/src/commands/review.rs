//! `mendel review`: compares the two sides, and reports.

use mendel_report::review::{self as reports, Report};
use mendel_review::Job;

use crate::arguments::{Common, Format, ReviewFlags};
use crate::engine::Engine;
use crate::exit::{Error, Exit};
use crate::options::Options;
use crate::progress::Meter;
use crate::{console, interrupt, write};

pub fn run(common: Common, mut flags: ReviewFlags) -> Result<Exit, Error> {
    let (base, head) = flags.range.take().map(|range| (range.base, range.head)).unzip();
    let mut options = Options::settle(common, base)?;
    options.settings.head = head.flatten();
    let own = options.for_review(flags);
    let page_error =
        |source| Error::PageFile { path: own.html.clone().unwrap_or_default(), source };
    own.html.as_deref().map(write::check_output_path).transpose().map_err(page_error)?;
    let sarif_error =
        |source| Error::SarifFile { path: own.sarif.clone().unwrap_or_default(), source };
    own.sarif.as_deref().map(write::check_output_path).transpose().map_err(sarif_error)?;

    let cancel = interrupt::listen();
    let meter = Meter::start(options.verbosity);
    let engine = Engine::start(&options, &cancel)?;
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
        options: own.job.clone(),
        progress: &meter,
        cancel: &cancel,
    })?;
    drop(meter);

    let report = Report {
        review: &review,
        base: &base.label,
        head: options.settings.head.as_deref(),
        paths: &engine.paths(),
        path_in_repository: &project.path_in_repository(),
    };
    match options.format {
        Format::Text => console::print_styled(&reports::text(&report, options.detail()))?,
        Format::Json => console::print(&reports::json(&report))?,
        Format::Markdown => console::print(&reports::markdown(&report))?,
        Format::Sarif => console::print(&reports::sarif(&report))?,
    }
    if let Some(path) = &own.html {
        write::save_output(path, reports::html(&report).as_bytes()).map_err(page_error)?;
    }
    if let Some(path) = &own.sarif {
        write::save_output(path, reports::sarif(&report).as_bytes()).map_err(sarif_error)?;
    }
    let fails = review.findings.iter().any(|finding| own.fail_on.contains(&finding.kind));
    Ok(if fails { Exit::ActionNeeded } else { Exit::Done })
}
