//! `mendel explain`: searches as `generate` does, and reports what stands before the branches left.

use mendel_report::Explanations;

use super::generate::{Classes, search};
use crate::arguments::{Common, Format};
use crate::exit::{Error, Exit};
use crate::flags::ExplainFlags;
use crate::options::Options;
use crate::{console, write};

pub fn run(common: Common, flags: ExplainFlags) -> Result<Exit, Error> {
    let options = Options::settle(common, None)?;
    let (own, page) = options.for_explain(flags);
    let page_error = |source| Error::PageFile { path: page.clone().unwrap_or_default(), source };
    page.as_deref().map(write::check_output_path).transpose().map_err(page_error)?;

    let found = search(&options, own)?;
    let Classes { classes, paths, project, .. } = &found;
    let path_in_repository = &project.path_in_repository();
    if !classes.is_empty() {
        let report = Explanations { classes, paths, path_in_repository };
        match options.format {
            Format::Text => console::print_styled(&report.text(options.detail()))?,
            Format::Json => console::print(&report.json())?,
            Format::Markdown => console::print(&report.markdown())?,
            Format::Sarif => console::print(&report.sarif())?,
        }
        if let Some(path) = &page {
            write::save_output(path, report.html().as_bytes()).map_err(page_error)?;
        }
    }
    found.exit(|class| !class.explanation.obstacles.is_empty())
}
