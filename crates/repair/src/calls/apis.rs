//! All that the tests can reach on each side: main code and the dependencies that differ, which
//! are compared, and the library classes that their types lead to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use mendel_bytecode::{ClassInfo, descriptor};
use mendel_java::api::Api;
use mendel_java::syntax::{Node, Unit};
use mendel_jvm::CompileRequest;

use super::values::LIBRARY_CLASSES;
use crate::error::Result;
use crate::lab::{Lab, Version};

/// The old API and the new one.
pub fn load(
    broken: &Version,
    on_old: &Version,
    units: &BTreeMap<PathBuf, Unit>,
) -> Result<[Api; 2]> {
    let symbols = units.values().flat_map(Unit::nodes).filter_map(Node::symbol);
    let mut mentioned = BTreeSet::new();
    for symbol in symbols {
        let types = symbol.parameters.iter().chain(&symbol.erased_type).chain(&symbol.supertypes);
        mentioned.extend(types.chain([&symbol.class]).map(|name| name.trim_end_matches("[]")));
    }
    let mut apis =
        [with_dependencies(on_old.lab, broken.lab)?, with_dependencies(broken.lab, on_old.lab)?];
    name_abstract_parameters(broken, &mut apis[1], &mentioned)?;
    name_abstract_parameters(on_old, &mut apis[0], &mentioned)?;

    let mut wanted: BTreeSet<String> =
        mentioned.iter().chain(LIBRARY_CLASSES).map(|it| it.to_string()).collect();
    for class in apis.iter().flat_map(Api::classes) {
        wanted.extend(parents(class));
    }
    let changed = apis[1]
        .classes()
        .filter(|new| mentioned.contains(&*new.name) || apis[0].class(&new.name).is_none());
    wanted.extend(changed.flat_map(signature_types));
    let mut asked = BTreeSet::new();
    loop {
        wanted.retain(|name| {
            apis.iter().all(|api| api.class(name).is_none()) && asked.insert(name.clone())
        });
        if wanted.is_empty() {
            return Ok(apis);
        }
        let classes = library(broken.lab, on_old, wanted)?;
        wanted = classes.iter().flat_map(parents).collect();
        apis.iter_mut().for_each(|api| api.add_library(classes.iter().cloned()));
    }
}

fn parents(class: &ClassInfo) -> impl Iterator<Item = String> {
    class.superclass.iter().chain(&class.interfaces).cloned()
}

fn signature_types(class: &ClassInfo) -> Vec<String> {
    let of_method = class.methods.iter().flat_map(|method| {
        let types = descriptor::parameters(&method.descriptor).into_iter();
        types.chain([descriptor::result(&method.descriptor)]).chain(method.declared.throws.clone())
    });
    of_method.map(|name| name.trim_end_matches("[]").into()).collect()
}

/// The classes of the JDK, of the dependencies and of the tests that have these names.
fn library(lab: &Lab, tests: &Version, names: BTreeSet<String>) -> Result<Vec<ClassInfo>> {
    let classpath = dependencies(lab).chain([tests.folder()]).map(Path::to_path_buf).collect();
    let request = CompileRequest { classpath, ..CompileRequest::default() };
    Ok(lab.job.workers.library_classes(request, names)?)
}

fn dependencies<'a>(lab: &Lab<'a>) -> impl Iterator<Item = &'a Path> {
    let entries = lab.module.test.iter().flat_map(|compilation| &compilation.classpath);
    entries.map(PathBuf::as_path).filter(|entry| entry.is_file())
}

/// Main code, and the jars that the other side does not have.
fn with_dependencies(lab: &Lab, other: &Lab) -> Result<Api> {
    let is_shared = |jar: &Path| {
        let is_copy = |theirs: &Path| {
            theirs.file_name() == jar.file_name() && fs::read(theirs).ok() == fs::read(jar).ok()
        };
        dependencies(other).any(|theirs| theirs == jar || is_copy(theirs))
    };
    let mut api = lab.api().clone();
    for jar in dependencies(lab).filter(|jar| !is_shared(jar)) {
        let classes = read_jar(jar)?;
        api.add(classes.into_iter().filter(|class| !lab.is_main(&class.name)));
    }
    Ok(api)
}

/// Empty for a file that is no jar.
fn read_jar(jar: &Path) -> Result<Vec<ClassInfo>> {
    let Ok(mut archive) = zip::ZipArchive::new(File::open(jar)?) else { return Ok(Vec::new()) };
    let count = archive.len();
    let read = |index| {
        let mut entry = archive.by_index(index).ok()?;
        let is_class = entry.name().ends_with(".class") && !entry.name().starts_with("META-INF");
        let mut bytes = Vec::new();
        is_class.then(|| entry.read_to_end(&mut bytes))?.ok()?;
        ClassInfo::read(&bytes).ok()
    };
    Ok((0..count).filter_map(read).collect())
}

/// A class file does not name the parameters of an abstract method, so the source is asked.
fn name_abstract_parameters(
    version: &Version,
    api: &mut Api,
    mentioned: &BTreeSet<&str>,
) -> Result<()> {
    let lab = version.lab;
    let is_unnamed = |class: &&ClassInfo| {
        class
            .methods
            .iter()
            .any(|it| it.instructions.is_empty() && !it.descriptor.starts_with("()"))
    };
    let classes = mentioned.iter().flat_map(|name| api.lineage(name)).filter(is_unnamed);
    let mut classes: BTreeMap<String, ClassInfo> =
        classes.map(|it| (it.name.clone(), it.clone())).collect();
    let read = |name: &String| {
        let file = lab.side.main_file(name)?;
        let text = lab.side.text(&file, &lab.module.encoding)?;
        Some((file, text.shared_text()))
    };
    let units = version.parse(&classes.keys().filter_map(read).collect())?;
    for declaration in units.values().flat_map(Unit::nodes).filter(|node| node.is("METHOD")) {
        let Some(symbol) = declaration.symbol() else { continue };
        let methods =
            classes.get_mut(&symbol.class).into_iter().flat_map(|class| &mut class.methods);
        for method in methods.filter(|it| {
            it.name == symbol.name && descriptor::parameters(&it.descriptor) == symbol.parameters
        }) {
            method.declared.parameter_names =
                declaration.list("parameters").iter().map(|it| it.name().into()).collect();
        }
    }
    api.add(classes.into_values());
    Ok(())
}
