//! The test files that have to run in both of their versions.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use mendel_bytecode::{Operand, descriptor};
use mendel_java::lexer;

use super::catalog::Catalog;
use super::naming::handles;
use super::program::Class;
use crate::sides::Rev;

/// Those whose code differs, those that only one side has, and all that use one of them.
pub fn differing_test_files(catalog: &Catalog, also: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut differing: BTreeSet<&Path> = also.iter().map(PathBuf::as_path).collect();
    let mut users: HashMap<&Path, BTreeSet<&Path>> = HashMap::new();
    for program in catalog.programs.iter() {
        for class in program.classes.iter().filter(|class| class.is_test) {
            let Some(file) = class.file.as_deref() else { continue };
            for used in
                named_by(class).iter().filter_map(|name| program.class(name.trim_end_matches("[]")))
            {
                if let Some(used) = used.file.as_deref().filter(|_| used.is_test) {
                    users.entry(used).or_default().insert(file);
                }
            }
            users.entry(file).or_default();
        }
    }
    for &file in users.keys() {
        let texts = catalog.programs.map(|program| program.texts.get(file));
        if texts.old != texts.new
            && texts.old.map(|it| lexer::code(it)) != texts.new.map(|it| lexer::code(it))
        {
            differing.insert(file);
        }
    }
    for id in catalog.all().filter(|&id| catalog.get(id).is_test && catalog.links_differently(id)) {
        let classes = Rev::BOTH.into_iter().filter_map(|rev| catalog.version(id, rev));
        differing.extend(classes.filter_map(|(class, _)| class.file.as_deref()));
    }
    let mut pending = Vec::from_iter(differing.iter().copied());
    while let Some(file) = pending.pop() {
        pending.extend(users.get(file).into_iter().flatten().filter(|user| differing.insert(user)));
    }
    differing.into_iter().map(Path::to_path_buf).collect()
}

fn named_by(class: &Class) -> BTreeSet<String> {
    let info = &class.info;
    let mut names: BTreeSet<&str> =
        info.superclass.iter().chain(&info.interfaces).map(String::as_str).collect();
    for operand in info.methods.iter().flat_map(|method| &method.instructions).map(|it| &it.operand)
    {
        match operand {
            Operand::Class(name) => drop(names.insert(name)),
            Operand::Member(member) => drop(names.insert(&member.owner)),
            other => names.extend(handles(other).map(|member| member.owner.as_str())),
        }
    }
    let field_types = info.fields.iter().map(|field| descriptor::result(&field.descriptor));
    names.into_iter().map(String::from).chain(field_types).collect()
}
