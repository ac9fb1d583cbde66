//! The classes to generate tests for: named, or drawn at random.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mendel_bytecode::{ClassInfo, goals};
use mendel_java::api::access;
use mendel_jvm::probed::{ClassBytes, read_jar};

use super::Arguments;

const FEWEST_BRANCHES: usize = 20;

pub struct Subject {
    pub jar: PathBuf,
    pub class: String,
}

pub fn choose(arguments: &Arguments) -> Result<Vec<Subject>> {
    let mut subjects = Vec::new();
    for given in &arguments.subjects {
        let (jar, class) = given.split_once('=').map_or((&**given, None), |it| (it.0, Some(it.1)));
        let jar = Path::new(jar).canonicalize().with_context(|| format!("cannot find {jar}"))?;
        let classes = match class {
            Some(class) => vec![class.to_owned()],
            None => {
                let classes = read_jar(&jar, |name| !name.contains('$'))?;
                let mut names = Vec::from_iter(
                    classes.iter().filter(|it| is_eligible(it)).map(ClassBytes::name),
                );
                fastrand::Rng::with_seed(arguments.draw_seed).shuffle(&mut names);
                names.truncate(arguments.draw);
                names
            }
        };
        subjects.extend(classes.into_iter().map(|class| Subject { jar: jar.clone(), class }));
    }
    Ok(subjects)
}

fn is_eligible(class: &ClassBytes) -> bool {
    let branches =
        goals(&class.bytes).unwrap_or_default().iter().filter(|it| it.edge.is_some()).count();
    branches >= FEWEST_BRANCHES
        && ClassInfo::outline(&class.bytes).is_ok_and(|it| it.access & access::PUBLIC != 0)
}
