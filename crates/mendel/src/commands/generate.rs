//! `mendel generate`: writes each class's tests as soon as they are confirmed, and reports at the end.

use std::path::PathBuf;

use mendel_generate::Job;
use mendel_generate::result::Generated;
use mendel_project::Cancel;
use mendel_report::{Generation, Paths};

use crate::arguments::{Common, Format, GenerateFlags};
use crate::engine::Engine;
use crate::exit::{Error, Exit};
use crate::options::Options;
use crate::progress::Meter;
use crate::{console, interrupt, write};

pub fn run(common: Common, flags: GenerateFlags) -> Result<Exit, Error> {
    let options = Options::settle(common, None)?.without_sarif()?;
    report(&options, search(&options, options.for_generate(flags))?)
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
    pub path_in_repository: PathBuf,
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
        stop: &stop,
    };
    let (paths, mut classes) = (engine.paths(), Vec::new());
    let ending = work(&job, (&meter, &paths), &mut |class| {
        if let Some(file) = &class.file {
            interrupt::deferred(|| write::create(&file.path, file.text.as_bytes()))
                .map_err(|source| Error::TestFile { path: file.path.clone(), source })?;
            meter.say(&format!("Wrote {}", paths.show(&file.path)));
        }
        classes.push(class);
        Ok(())
    });
    Ok(Classes { classes, paths, path_in_repository: engine.project.path_in_repository(), ending })
}
