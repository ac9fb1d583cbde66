//! Builds a catalogue, fetching the classes of the JDK and of dependencies as it turns out to need them.

use std::collections::BTreeSet;
use std::path::Path;

use mendel_bytecode::ClassInfo;
use mendel_java::api::Api;
use mendel_jvm::guarded::GUARDED;
use mendel_jvm::probed;

use super::site::Site;
use crate::catalogue::{self, Catalogue, Helper, Wishes};
use crate::error::Result;
use crate::write;

/// Each round reaches one level further into the libraries.
const MOST_ROUNDS: usize = 4;

/// The catalogue's helpers are added to `api`, and their class files written to `folder`.
pub(super) fn catalogue(
    site: &Site,
    api: &mut Api,
    subject: &[String],
    wishes: &Wishes,
    folder: &Path,
) -> Result<Catalogue> {
    let basics = api.classes().flat_map(parents).chain(catalogue::jdk_classes().map(String::from));
    let basics = basics.collect();
    let plain = widest(site, api, (subject, wishes), &[], basics)?;
    let helpers = compiled(site, catalogue::plan_helpers(api, &plain, subject, wishes), folder)?;
    if helpers.is_empty() {
        return Ok(plain);
    }
    let classes = probed::read_classes(folder)?;
    api.add(classes.iter().filter_map(|it| ClassInfo::outline(&it.bytes).ok()));
    probed::write(folder, &Vec::from_iter(classes.iter().map(|class| (class, GUARDED))))?;
    widest(site, api, (subject, wishes), &helpers, BTreeSet::new())
}

fn widest(
    site: &Site,
    api: &mut Api,
    (subject, wishes): (&[String], &Wishes),
    helpers: &[Helper],
    mut wanted: BTreeSet<String>,
) -> Result<Catalogue> {
    let (mut asked, mut found) = (BTreeSet::new(), Catalogue::default());
    for round in 0..MOST_ROUNDS {
        if !load(site, api, wanted, &mut asked)? && round > 0 {
            break;
        }
        (found, wanted) = catalogue::build(api, subject, helpers, wishes, site.release);
    }
    Ok(found)
}

/// Those that javac accepts.
fn compiled(site: &Site, mut helpers: Vec<Helper>, folder: &Path) -> Result<Vec<Helper>> {
    let sources = helpers.iter().map(|helper| write::helper(site, helper)).collect();
    site.compile_what_compiles(sources, &[], folder)?;
    let names = probed::class_names(folder);
    helpers.retain(|helper| names.contains(&helper.name));
    Ok(helpers)
}

fn parents(class: &ClassInfo) -> impl Iterator<Item = String> {
    let outer = class.name.rsplit_once('$').map(|(outer, _)| outer.to_owned());
    class.superclass.iter().chain(&class.interfaces).cloned().chain(outer)
}

/// Adds these classes with their supertypes, and returns whether any was new.
pub(crate) fn load(
    site: &Site,
    api: &mut Api,
    mut wanted: BTreeSet<String>,
    asked: &mut BTreeSet<String>,
) -> Result<bool> {
    let mut has_added = false;
    loop {
        wanted.retain(|name| api.any_class(name).is_none() && asked.insert(name.clone()));
        if wanted.is_empty() {
            return Ok(has_added);
        }
        let classes = site.job.workers.library_classes(site.compile_request(), wanted)?;
        wanted = classes.iter().flat_map(parents).collect();
        has_added |= !classes.is_empty();
        api.add_library(classes);
    }
}
