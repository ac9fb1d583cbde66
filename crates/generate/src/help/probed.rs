//! Copies of classes with further probes: dependencies whose branches guide the search, and the
//! class under test with its calls sent to stubs.

use std::collections::BTreeSet;
use std::path::Path;

use mendel_bytecode::opcode::{INVOKEINTERFACE, INVOKESTATIC, INVOKEVIRTUAL};
use mendel_bytecode::{ClassInfo, Goal, MemberRef, Operand, Probes, goals, redirect};
use mendel_jvm::guarded::GUARDED;
use mendel_jvm::probed::{self, ClassBytes};

use super::pattern::Pattern;
use super::roles;
use crate::error::Result;
use crate::subject::{Site, is_part_of};

/// Each costs time in every sequence that runs it.
const MOST_PROBED: usize = 60;

/// The classes that the patterns name, first those that the class under test uses itself.
pub(super) fn dependencies(
    site: &Site,
    (subject, used): (&str, &BTreeSet<String>),
    patterns: &[&Pattern],
    problems: &mut Vec<String>,
) -> Result<Vec<ClassBytes>> {
    let is_named = |class: &str| {
        !is_part_of(class, subject) && patterns.iter().any(|it| it.names_class(class))
    };
    let mut found = Vec::new();
    let entries = site.module.test_run.classpath.iter().filter(|_| !patterns.is_empty());
    for entry in entries.filter(|it| probed::class_names(it).iter().any(|class| is_named(class))) {
        found.extend(match entry.is_dir() {
            true => probed::read_classes(entry)?,
            false => probed::read_jar(entry, is_named)?,
        });
    }
    let mut seen = BTreeSet::new();
    found.retain(|class| is_named(&class.name()) && seen.insert(class.name()));
    found.sort_by_cached_key(|class| !used.contains(&class.name()));
    if found.len() > MOST_PROBED {
        problems.push(format!(
            "`probe` names {} classes, and only {MOST_PROBED} are probed",
            found.len()
        ));
        found.truncate(MOST_PROBED);
    }
    Ok(found)
}

/// Writes the classes with coverage probes that count on from `first`, and returns their goals.
pub(super) fn with_coverage(
    classes: &[ClassBytes],
    first: usize,
    folder: &Path,
) -> Result<Vec<Goal>> {
    let mut all = Vec::new();
    for class in classes {
        let Ok(own) = goals(&class.bytes) else { continue };
        let coverage = Some((first + all.len()) as u32);
        probed::write(folder, &[(class, Probes { coverage, ..GUARDED })])?;
        all.extend(own);
    }
    Ok(all)
}

/// Each call in `callers` that a stub replaces, with that stub.
pub(super) fn redirections(
    stubs: impl Iterator<Item = MemberRef>,
    callers: &[ClassInfo],
    problems: &mut Vec<String>,
) -> Vec<(MemberRef, MemberRef)> {
    let instructions = callers.iter().flat_map(|it| &it.methods).flat_map(|it| &it.instructions);
    let calls = instructions.filter_map(|it| match (it.opcode, &it.operand) {
        (INVOKESTATIC | INVOKEVIRTUAL | INVOKEINTERFACE, Operand::Member(callee)) => {
            Some((callee, roles::stub_descriptor(callee, it.opcode != INVOKESTATIC)))
        }
        _ => None,
    });
    let (calls, mut pairs) = (Vec::from_iter(calls), Vec::new());
    for stub in stubs {
        let namesakes = Vec::from_iter(calls.iter().filter(|it| roles::is_named_for(&stub, it.0)));
        let fitting = Vec::from_iter(namesakes.iter().filter(|it| it.1 == stub.descriptor));
        pairs.extend(fitting.iter().map(|it| (it.0.clone(), stub.clone())));
        match (namesakes.first(), fitting.is_empty()) {
            (None, _) => problems
                .push(format!("the stub {} is named for no call that the class makes", stub.name)),
            (Some((_, wanted)), true) => problems.push(format!(
                "the stub {} must take ({}) and return {}",
                stub.name,
                mendel_bytecode::descriptor::parameters(wanted).join(", "),
                mendel_bytecode::descriptor::result(wanted)
            )),
            _ => {}
        }
    }
    pairs
}

/// A class that cannot be changed keeps its calls.
pub(super) fn redirected(
    classes: &[ClassBytes],
    pairs: &[(MemberRef, MemberRef)],
) -> Vec<ClassBytes> {
    let changed = |class: &ClassBytes| ClassBytes {
        path: class.path.clone(),
        bytes: redirect(&class.bytes, pairs).unwrap_or_else(|_| class.bytes.clone()),
    };
    classes.iter().map(changed).collect()
}
