//! Builds a catalogue, fetching the classes of the JDK and of dependencies as it turns out to need them.

use std::collections::BTreeSet;

use mendel_bytecode::ClassInfo;
use mendel_java::api::Api;
use mendel_jvm::{CompileRequest, probed};

use super::site::Site;
use crate::catalogue::{self, Catalogue};
use crate::error::Result;

/// Each round reaches one level further into the libraries.
const MOST_ROUNDS: usize = 4;

pub(super) fn catalogue(site: &Site, api: &mut Api, subject: &[String]) -> Result<Catalogue> {
    let mut asked = BTreeSet::new();
    let basics = api.classes().flat_map(parents).chain(catalogue::jdk_classes().map(String::from));
    let mut wanted: BTreeSet<String> = basics.collect();
    let mut found = Catalogue::default();
    for round in 0..MOST_ROUNDS {
        if !load(site, api, wanted, &mut asked)? && round > 0 {
            break;
        }
        (found, wanted) = catalogue::build(api, subject, site.release);
    }
    Ok(found)
}

fn parents(class: &ClassInfo) -> impl Iterator<Item = String> {
    let outer = class.name.rsplit_once('$').map(|(outer, _)| outer.to_owned());
    class.superclass.iter().chain(&class.interfaces).cloned().chain(outer)
}

/// Adds these classes with their supertypes, and returns whether any was new.
fn load(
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
        let folder = site.job.cache.scratch()?;
        site.job.workers.compile(&CompileRequest {
            output: Some(folder.path().into()),
            copied_classes: wanted.into_iter().collect(),
            ..site.compile_request()
        })?;
        let classes = probed::read_classes(folder.path())?;
        let classes =
            Vec::from_iter(classes.iter().filter_map(|it| ClassInfo::outline(&it.bytes).ok()));
        wanted = classes.iter().flat_map(parents).collect();
        has_added |= !classes.is_empty();
        api.add_library(classes);
    }
}
