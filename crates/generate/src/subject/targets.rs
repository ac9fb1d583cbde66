//! From the names of classes and packages to the classes, by where they lie.

use std::collections::BTreeSet;
use std::path::PathBuf;

use mendel_java::names::{package_of, simple_name};
use mendel_jvm::probed::class_names;
use mendel_suite::Side;

use crate::error::{GenerateError, Result};

/// Classes that are tested in one module, and that come from one entry of its class path.
#[derive(Debug)]
pub(crate) struct Group {
    pub module: usize,
    pub home: PathBuf,
    pub classes: Vec<String>,
    /// The only test classes that may cover them, if those are known.
    pub tests: Option<BTreeSet<String>>,
}

pub(crate) fn resolve(side: &Side, names: &[String]) -> Result<Vec<Group>> {
    let modules =
        || side.build.modules.iter().enumerate().filter(|(_, it)| !it.test_run.is_left_out);
    let group = |module, home: &PathBuf| Group {
        module,
        home: home.clone(),
        classes: class_names(home),
        tests: None,
    };
    let mut known =
        Vec::from_iter(modules().map(|(index, module)| group(index, &module.main_output)));
    if names.is_empty() {
        known.iter_mut().for_each(|group| group.classes.retain(|class| is_top_level(class)));
        known.retain(|group| !group.classes.is_empty());
        return if known.is_empty() { Err(GenerateError::NoMainCode) } else { Ok(known) };
    }
    let own = known.len();
    let mut chosen: Vec<Group> = Vec::new();
    for name in names {
        if known.len() == own && matching(&known, name)?.is_empty() {
            for (index, module) in modules() {
                for entry in
                    module.test_run.classpath.iter().filter(|it| **it != module.test_output)
                {
                    if known.iter().all(|it| it.home != *entry) {
                        known.push(group(index, entry));
                    }
                }
            }
        }
        let mut found = matching(&known[..own], name)?;
        if found.is_empty() {
            found = matching(&known, name)?;
        }
        if found.is_empty() {
            return Err(GenerateError::NoSuchClass {
                name: name.clone(),
                nearest: nearest(&known, name),
            });
        }
        for (group, class) in found {
            if chosen.iter().any(|it| it.classes.contains(class)) {
                continue;
            }
            match chosen.iter_mut().find(|it| it.home == group.home) {
                Some(same) => same.classes.push(class.clone()),
                None => chosen.push(Group {
                    module: group.module,
                    home: group.home.clone(),
                    classes: vec![class.clone()],
                    tests: None,
                }),
            }
        }
    }
    Ok(chosen)
}

/// The hyphen is that of `package-info` and `module-info`.
fn is_top_level(class: &str) -> bool {
    !class.contains(['$', '-'])
}

/// A class by its full or simple name, or else the top-level classes in and under a package.
fn matching<'a>(known: &'a [Group], name: &str) -> Result<Vec<(&'a Group, &'a String)>> {
    let all =
        || known.iter().flat_map(|group| group.classes.iter().map(move |class| (group, class)));
    if let Some(exact) = all().find(|it| it.1 == name || it.1.replace('$', ".") == name) {
        return Ok(vec![exact]);
    }
    let top_level = || all().filter(|it| is_top_level(it.1));
    let is_under = |class: &str| {
        package_of(class).strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    let in_package = Vec::from_iter(top_level().filter(|it| is_under(it.1)));
    let namesakes = Vec::from_iter(top_level().filter(|it| simple_name(it.1) == name));
    if in_package.is_empty() && namesakes.iter().any(|it| it.1 != namesakes[0].1) {
        let classes = namesakes.iter().map(|it| it.1.clone()).collect();
        return Err(GenerateError::AmbiguousClass { name: name.into(), classes });
    }
    Ok(if in_package.is_empty() { namesakes } else { in_package })
}

fn nearest(known: &[Group], name: &str) -> Option<String> {
    let classes = known.iter().flat_map(|group| &group.classes);
    let distance = |it: &str| {
        strsim::levenshtein(it, name)
            .min(strsim::levenshtein(simple_name(it), simple_name(name)) + 1)
    };
    let best =
        classes.flat_map(|it| [it.as_str(), package_of(it)]).min_by_key(|it| distance(it))?;
    (distance(best) <= 3).then(|| best.into())
}
