//! `mendel generate`: writes each class's tests as soon as they are confirmed, and reports at the end.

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
    let mut classes = Vec::new();
    let (paths, ending) = generate(&options, options.for_generate(flags), &mut classes)?;
    // Files that are already written are reported, whatever became of the later classes.
    if !classes.is_empty() {
        let report = Generation { classes: &classes, paths: &paths };
        match options.format {
            Format::Text => console::print_styled(&report.text(options.detail()))?,
            Format::Json => console::print(&report.json())?,
            Format::Markdown => console::print(&report.markdown())?,
            Format::Sarif => return Err(Error::NoSarif),
        }
    }
    if interrupt::happened() {
        return if classes.is_empty() { Err(Error::Interrupted) } else { Ok(Exit::Interrupted) };
    }
    ending?;
    let has_bugs = classes.iter().any(|class| class.likely_bugs().next().is_some());
    Ok(if has_bugs { Exit::ActionNeeded } else { Exit::Done })
}

fn generate(
    options: &Options,
    mut own: mendel_generate::Options,
    classes: &mut Vec<Generated>,
) -> Result<(Paths, Result<(), Error>), Error> {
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
    let paths = engine.paths();
    let ending = mendel_generate::generate(&job, &mut |class| {
        if let Some(file) = &class.file {
            interrupt::deferred(|| write::create(&file.path, file.text.as_bytes()))
                .map_err(|source| Error::TestFile { path: file.path.clone(), source })?;
            meter.say(&format!("Wrote {}", paths.show(&file.path)));
        }
        classes.push(class);
        Ok(())
    });
    Ok((paths, ending))
}
