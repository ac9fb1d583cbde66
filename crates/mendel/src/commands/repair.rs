//! `mendel repair`: finds the repairs, settles which of them are taken,
//! writes those, and reports.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::{iter, mem};

use mendel_java::patch::FileUpdate;
use mendel_repair::Job;
use mendel_repair::result::{Repairs, Selection};
use mendel_report::{Delivery, Paths, Report, Text};

use crate::arguments::{Common, Format, RepairFlags, Scope};
use crate::engine::Engine;
use crate::exit::{Error, Exit};
use crate::options::{Options, RepairOptions};
use crate::progress::Meter;
use crate::prompt::Prompt;
use crate::{console, interrupt, selection, write};

/// What is kept of a run once its workers are gone.
struct Found {
    repairs: Repairs,
    base: String,
    paths: Paths,
    path_in_repository: PathBuf,
}

pub fn run(common: Common, mut flags: RepairFlags) -> Result<Exit, Error> {
    let general = Options::settle(common, flags.base.take())?.without_sarif()?;
    let mut options = general.for_repair(flags);
    check(&options)?;
    let found = find(&general, mem::take(&mut options.job))?;
    let Found { repairs, base, paths, .. } = &found;
    let text = Text { paths, detail: general.detail() };

    let asks = asks_the_user(general.format, &options) && !repairs.groups.is_empty();
    let taken = if asks {
        let answers = iter::from_fn(interrupt::read_line);
        Some(Prompt { repairs, text, answers, screen: anstream::stdout() }.run()?)
    } else {
        taken_by_flags(repairs, &options)
    };
    let applies = asks || options.apply.is_some();
    let delivery = interrupt::undisturbed(|| match taken {
        Some(taken) => deliver(&found, taken, applies, options.patch),
        None => Ok(Delivery::default()),
    })?;

    let report = Report { repairs, base, delivery: &delivery };
    match general.format {
        Format::Text if asks => console::print_styled(&text.closing(&report))?,
        Format::Text => console::print_styled(&text.report(&report)?)?,
        Format::Json => console::print(&mendel_report::json(&report)?)?,
        Format::Markdown => console::print(&mendel_report::markdown(&report, paths)?)?,
        Format::Sarif => return Err(Error::NoSarif),
    }
    Ok(if report.all_done() { Exit::Done } else { Exit::ActionNeeded })
}

fn writes_unasked(options: &RepairOptions) -> bool {
    options.apply.is_some() || options.patch.is_some()
}

fn asks_the_user(format: Format, options: &RepairOptions) -> bool {
    format == Format::Text
        && !writes_unasked(options)
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
}

fn check(options: &RepairOptions) -> Result<(), Error> {
    if !options.accept.is_empty() && !writes_unasked(options) {
        return Err(Error::AcceptAlone);
    }
    let Some(path) = &options.patch else { return Ok(()) };
    write::check_output_path(path).map_err(|source| Error::PatchFile { path: path.clone(), source })
}

fn find(general: &Options, options: mendel_repair::Options) -> Result<Found, Error> {
    let cancel = interrupt::listen();
    let meter = Meter::start(general.verbosity);
    let engine = Engine::start(general, &cancel)?;
    let options = mendel_repair::Options { z3: engine.z3(general)?, ..options };
    let project = &engine.project;
    let base = project.base()?;
    if let Some(why) = &base.why {
        meter.say(&format!("Comparing with {} ({why}); --base names another.", base.label));
    }
    let repairs = mendel_repair::repair(&Job {
        project,
        workers: &engine.workers.pool,
        cache: &engine.cache,
        options,
        progress: &meter,
        cancel: &cancel,
    })?;
    Ok(Found {
        repairs,
        base: base.label,
        paths: engine.paths(),
        path_in_repository: project.path_in_repository(),
    })
}

fn taken_by_flags(repairs: &Repairs, options: &RepairOptions) -> Option<Vec<Selection>> {
    for name in selection::unmatched(repairs, &options.accept) {
        console::warning(format!("--accept {name} names no broken test that has a repair"));
    }
    let scope = options.apply.unwrap_or(Scope::All);
    writes_unasked(options).then(|| selection::select(repairs, scope, &options.accept))
}

/// A refusal to touch the user's files does not cost them the report: it only takes nothing.
fn deliver(
    found: &Found,
    taken: Vec<Selection>,
    applies: bool,
    patch: Option<PathBuf>,
) -> Result<Delivery, Error> {
    let updates = found.repairs.updates(&taken)?;
    let mut delivery = Delivery { asked: true, ..Delivery::default() };
    if let Some(path) = &patch {
        write::save_output(path, &patch_bytes(found, &updates))
            .map_err(|source| Error::PatchFile { path: path.clone(), source })?;
    }
    if applies {
        if let Err(error) = write::apply(&found.paths.root, &updates) {
            console::error(error);
            return Ok(delivery);
        }
        delivery.applied = updates.into_iter().map(|update| update.path).collect();
    }
    Ok(Delivery { taken, patch, ..delivery })
}

fn patch_bytes(found: &Found, updates: &[FileUpdate]) -> Vec<u8> {
    let unlinked = |update: &FileUpdate| {
        let real = write::without_links(&found.paths.root, &update.path);
        FileUpdate { path: real.unwrap_or_else(|| update.path.clone()), ..update.clone() }
    };
    let updates: Vec<FileUpdate> = updates.iter().map(unlinked).collect();
    mendel_report::git_patch(&updates, &found.path_in_repository)
}
