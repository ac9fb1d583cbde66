//! `mendel generate`: writes each class's tests as soon as they are confirmed, and reports at the end.

use std::fs;

use mendel_generate::Job;
use mendel_generate::result::{Generated, TestFile};
use mendel_project::{Cancel, Project};
use mendel_report::{Generation, Paths};

use crate::arguments::{Common, Format};
use crate::engine::{self, Engine};
use crate::exit::{Error, Exit};
use crate::flags::GenerateFlags;
use crate::options::Options;
use crate::progress::Meter;
use crate::shards::{Found, Origin, Part};
use crate::{console, interrupt, write};

pub fn run(common: Common, flags: GenerateFlags) -> Result<Exit, Error> {
    let (shard, targets) = (flags.shard, flags.targets.clone());
    let options = Options::settle(common, None)?.for_shard(shard).without_sarif()?;
    let found = search(&options, options.for_generate(flags))?;
    let Some(shard) = shard else { return report(&options, found) };
    let Classes { mut classes, paths, project, ending } = found;
    interrupt::undisturbed(|| ending)?;
    let report = Generation { classes: &classes, paths: &paths }.json();
    // The shards may be merged in another checkout.
    for file in classes.iter_mut().filter_map(|class| class.file.as_mut()) {
        file.path = paths.in_project(&file.path).into();
    }
    let origin = Origin::of(&project, &options, None, &targets)?;
    Part { shard, origin, result: Found::Generate(classes) }.print(&report)
}

/// Writes the tests of shards that ran in other checkouts, and reports on all.
pub fn conclude_shards(
    options: &Options,
    project: Project,
    mut classes: Vec<Generated>,
) -> Result<Exit, Error> {
    classes.sort_by(|a, b| (&a.module, &a.class).cmp(&(&b.module, &b.class)));
    for file in classes.iter_mut().filter_map(|class| class.file.as_mut()) {
        file.path = project.root().join(&file.path);
        let is_inside = write::without_links(project.root(), &file.path).is_some();
        let is_there = fs::read(&file.path).ok().as_deref() == Some(file.text.as_bytes());
        if !is_there && is_inside {
            save(file)?;
        } else if !is_there {
            console::warning(format!(
                "{} lies outside the project, so only its shard has it.",
                file.path.display()
            ));
        }
    }
    report(options, Classes { classes, paths: engine::paths(&project), project, ending: Ok(()) })
}

pub fn save(file: &TestFile) -> Result<(), Error> {
    interrupt::deferred(|| write::create(&file.path, file.text.as_bytes()))
        .map_err(|source| Error::TestFile { path: file.path.clone(), source })
}

pub fn format(options: &Options, project: &Project, file: &mut TestFile) {
    let Ok(relative) = file.path.strip_prefix(project.root()) else { return };
    let mut bytes = file.text.clone().into_bytes();
    engine::format(options, project, &mut [(relative, &mut bytes)]);
    if let Ok(formatted) = String::from_utf8(bytes) {
        file.text = formatted;
    }
}

pub fn report(options: &Options, found: Classes) -> Result<Exit, Error> {
    // Files that are already written are reported, whatever became of the later classes.
    if !found.classes.is_empty() {
        let report = Generation { classes: &found.classes, paths: &found.paths };
        match options.format {
            Format::Text => console::print_styled(&report.text(options.detail()))?,
            Format::Json => console::print(&report.json())?,
            Format::Markdown => console::print(&report.markdown())?,
            Format::Sarif => return Err(Error::NoSarif),
        }
    }
    found.exit(|class| class.likely_bugs().next().is_some())
}

/// Those that were done before the run ended, in whatever way.
pub struct Classes {
    pub classes: Vec<Generated>,
    pub paths: Paths,
    pub project: Project,
    ending: Result<(), Error>,
}

impl Classes {
    pub fn exit(self, needs_action: impl Fn(&Generated) -> bool) -> Result<Exit, Error> {
        if interrupt::happened() {
            return if self.classes.is_empty() {
                Err(Error::Interrupted)
            } else {
                Ok(Exit::Interrupted)
            };
        }
        self.ending?;
        Ok(if self.classes.iter().any(needs_action) { Exit::ActionNeeded } else { Exit::Done })
    }
}

pub fn search(options: &Options, own: mendel_generate::Options) -> Result<Classes, Error> {
    search_by(options, own, |job, _, on_class| mendel_generate::generate(job, on_class))
}

type OnClass<'a> = &'a mut dyn FnMut(Generated) -> Result<(), Error>;

/// Writes the tests of each class that `work` hands over.
pub fn search_by(
    options: &Options,
    mut own: mendel_generate::Options,
    work: impl FnOnce(&Job, (&Meter, &Paths), OnClass) -> Result<(), Error>,
) -> Result<Classes, Error> {
    if let Some(path) = &own.out {
        write::check_folder(path)
            .map_err(|source| Error::TestFile { path: path.clone(), source })?;
    }
    let stop = interrupt::listen();
    let meter = Meter::start(options.verbosity);
    // The workers outlast an interrupt, since what was found still has to become tests.
    let engine = Engine::start(options, &Cancel::default())?;
    own.z3 = engine.z3(options)?;
    let job = Job {
        project: &engine.project,
        workers: &engine.workers.pool,
        cache: &engine.cache,
        options: own,
        progress: &meter,
        cancel: &stop,
    };
    let (paths, mut classes) = (engine::paths(&engine.project), Vec::new());
    let ending = work(&job, (&meter, &paths), &mut |mut class| {
        if let Some(file) = &mut class.file {
            format(options, &engine.project, file);
            save(file)?;
            meter.say(&format!("Wrote {}", paths.show(&file.path)));
        }
        classes.push(class);
        Ok(())
    });
    Ok(Classes { classes, paths, project: engine.project, ending })
}
