//! `mendel repair`: finds the repairs, settles which of them are taken,
//! writes those, and reports.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::{iter, mem};

use mendel_java::patch::{FileUpdate, is_java};
use mendel_project::Project;
use mendel_repair::Job;
use mendel_repair::result::{Repairs, Selection};
use mendel_report::{Delivery, Report, Text};

use crate::arguments::{Common, Format, Scope};
use crate::engine::{self, Engine};
use crate::exit::{Error, Exit};
use crate::flags::RepairFlags;
use crate::options::{DeliveryOptions, Options};
use crate::progress::Meter;
use crate::prompt::Prompt;
use crate::shards::{Found, Origin, Part};
use crate::{console, interrupt, selection, write};

/// What is kept of a run once its workers are gone.
pub struct Finished {
    pub repairs: Repairs,
    pub base: String,
    pub project: Project,
}

pub fn run(common: Common, mut flags: RepairFlags) -> Result<Exit, Error> {
    let (shard, tests) = (flags.shard, flags.tests.clone());
    let general = Options::settle(common, flags.base.take())?.for_shard(shard).without_sarif()?;
    let delivery = checked(general.for_delivery(mem::take(&mut flags.delivery)))?;
    let found = find(&general, general.for_repair(flags))?;
    let Some(shard) = shard else { return conclude(&general, delivery, &found) };
    let Finished { repairs, base, project } = found;
    if repairs.interrupted {
        return Err(Error::Interrupted);
    }
    let report = mendel_report::json(&Report {
        repairs: &repairs,
        base: &base,
        delivery: &Delivery::default(),
    })?;
    let origin = Origin::of(&project, &general, Some(&base), &tests)?;
    Part { shard, origin, result: Found::Repair(repairs) }.print(&report)
}

/// An interrupted run is reported, and nothing of it is written.
pub fn conclude(
    general: &Options,
    options: DeliveryOptions,
    found: &Finished,
) -> Result<Exit, Error> {
    let Finished { repairs, base, project } = found;
    let paths = &engine::paths(project);
    let text = Text { paths, detail: general.detail() };

    let asks = asks_the_user(general.format, &options)
        && !repairs.groups.is_empty()
        && !repairs.interrupted;
    let taken = if asks {
        let answers = iter::from_fn(interrupt::read_line);
        Some(Prompt { repairs, text, answers, screen: anstream::stdout() }.run()?)
    } else {
        taken_by_flags(repairs, &options)
    };
    let applies = asks || options.apply.is_some();
    let delivery = match taken.filter(|_| !repairs.interrupted) {
        Some(taken) => deliver(general, found, taken, applies, options.patch)?,
        None => Delivery::default(),
    };

    let report = Report { repairs, base, delivery: &delivery };
    match general.format {
        Format::Text if asks => console::print_styled(&text.closing(&report))?,
        Format::Text => console::print_styled(&text.report(&report)?)?,
        Format::Json => console::print(&mendel_report::json(&report)?)?,
        Format::Markdown => console::print(&mendel_report::markdown(&report, paths)?)?,
        Format::Sarif => return Err(Error::NoSarif),
    }
    Ok(match report.all_done() {
        _ if repairs.interrupted => Exit::Interrupted,
        true => Exit::Done,
        false => Exit::ActionNeeded,
    })
}

fn writes_unasked(options: &DeliveryOptions) -> bool {
    options.apply.is_some() || options.patch.is_some()
}

fn asks_the_user(format: Format, options: &DeliveryOptions) -> bool {
    format == Format::Text
        && !writes_unasked(options)
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
}

pub fn checked(options: DeliveryOptions) -> Result<DeliveryOptions, Error> {
    if !options.accept.is_empty() && !writes_unasked(&options) {
        return Err(Error::AcceptAlone);
    }
    if let Some(path) = &options.patch {
        write::check_output_path(path)
            .map_err(|source| Error::PatchFile { path: path.clone(), source })?;
    }
    Ok(options)
}

fn find(general: &Options, options: mendel_repair::Options) -> Result<Finished, Error> {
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
    Ok(Finished { repairs, base: base.label, project: engine.project })
}

fn taken_by_flags(repairs: &Repairs, options: &DeliveryOptions) -> Option<Vec<Selection>> {
    for name in selection::unmatched(repairs, &options.accept) {
        console::warning(format!("--accept {name} names no broken test that has a repair"));
    }
    let scope = options.apply.unwrap_or(Scope::All);
    writes_unasked(options).then(|| selection::select(repairs, scope, &options.accept))
}

/// A refusal to touch the user's files does not cost them the report: it only takes nothing.
fn deliver(
    general: &Options,
    found: &Finished,
    taken: Vec<Selection>,
    applies: bool,
    patch: Option<PathBuf>,
) -> Result<Delivery, Error> {
    let (project, mut updates) = (&found.project, found.repairs.updates(&taken)?);
    let sources = updates.iter_mut().filter(|update| is_java(&update.path));
    engine::format(
        general,
        project,
        &mut Vec::from_iter(sources.map(|it| (it.path.as_path(), &mut it.after))),
    );
    interrupt::undisturbed(|| {
        let mut delivery = Delivery { asked: true, ..Delivery::default() };
        if let Some(path) = &patch {
            write::save_output(path, &patch_bytes(project, &updates))
                .map_err(|source| Error::PatchFile { path: path.clone(), source })?;
        }
        if applies {
            if let Err(error) = write::apply(project.root(), &updates) {
                console::error(error);
                return Ok(delivery);
            }
            delivery.applied = updates.into_iter().map(|update| update.path).collect();
        }
        Ok(Delivery { taken, patch, ..delivery })
    })
}

fn patch_bytes(project: &Project, updates: &[FileUpdate]) -> Vec<u8> {
    let unlinked = |update: &FileUpdate| {
        let real = write::without_links(project.root(), &update.path);
        FileUpdate { path: real.unwrap_or_else(|| update.path.clone()), ..update.clone() }
    };
    let updates: Vec<FileUpdate> = updates.iter().map(unlinked).collect();
    mendel_report::git_patch(&updates, &project.path_in_repository())
}
