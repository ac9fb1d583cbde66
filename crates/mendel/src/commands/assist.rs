//! `mendel assist`: serves the page, writes the help that is saved there, and at the end the tests.

use std::path::{Path, PathBuf};

use mendel_assist::{Host, Server};
use mendel_generate::help::Settings;
use mendel_report::Paths;

use super::generate::{report, search_by};
use crate::arguments::Common;
use crate::config::{self, Config};
use crate::exit::{Error, Exit};
use crate::flags::AssistFlags;
use crate::options::Options;
use crate::progress::Meter;
use crate::{console, interrupt, write};

pub fn run(common: Common, flags: AssistFlags) -> Result<Exit, Error> {
    let options = Options::settle(common, None)?.without_sarif()?;
    let (own, port, stall) = options.for_assist(flags);
    let server = Server::start(port).map_err(|source| Error::Port { port, source })?;
    let found = search_by(&options, own, |job, (meter, paths), on_class| {
        let settings = options.config_file.clone();
        let settings = settings.unwrap_or_else(|| paths.root.join(config::FILE_NAME));
        mendel_assist::assist(job, &server, (&Project { meter, paths, settings }, stall), on_class)
    })?;
    report(&options, found)
}

struct Project<'a> {
    meter: &'a Meter,
    paths: &'a Paths,
    settings: PathBuf,
}

impl Project<'_> {
    fn settings_folder(&self) -> &Path {
        self.settings.parent().unwrap_or(&self.paths.root)
    }
}

impl Host for Project<'_> {
    /// Even under `--quiet`, since without its address the page is of no use.
    fn say(&self, line: &str) {
        match self.meter {
            Meter::Silent => console::status(line),
            meter => meter.say(line),
        }
    }

    fn show(&self, path: &Path) -> String {
        self.paths.show(path)
    }

    fn settings_path(&self) -> &Path {
        &self.settings
    }

    fn settings(&self, text: &str) -> Result<Settings, String> {
        let config = Config::parse(text, Path::new(config::FILE_NAME));
        Ok(config.map_err(|error| error.to_string())?.help(self.settings_folder()))
    }

    fn replace(&self, path: &Path, before: &[u8], after: &[u8]) -> Result<(), String> {
        let root = if path == self.settings { self.settings_folder() } else { &self.paths.root };
        let written = interrupt::deferred(|| write::replace(root, path, before, after));
        written.map_err(|error| format!("Cannot write {}: {}.", self.show(path), error.reason()))
    }
}
