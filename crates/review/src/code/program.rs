//! The classes and sources of one side, main code and tests together.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mendel_bytecode::{ClassInfo, MemberRef, MethodInfo};
use mendel_jvm::probed::ClassBytes;
use mendel_suite::source_of;

pub struct Class {
    pub info: ClassInfo,
    /// A position among the build's modules.
    pub module: usize,
    pub is_test: bool,
    /// From the project's root.
    pub file: Option<PathBuf>,
}

#[derive(Default)]
pub struct Program {
    pub classes: Vec<Class>,
    pub texts: BTreeMap<PathBuf, Arc<str>>,
    by_name: HashMap<String, usize>,
}

impl Program {
    /// Adds the classes that were compiled from `texts`. Of two with one name the first counts.
    pub fn add(
        &mut self,
        module: usize,
        is_test: bool,
        classes: &[ClassBytes],
        texts: BTreeMap<PathBuf, Arc<str>>,
    ) {
        let mut by_file_name: HashMap<_, Vec<&Path>> = HashMap::new();
        for path in texts.keys() {
            by_file_name.entry(path.file_name().and_then(|it| it.to_str())).or_default().push(path);
        }
        for info in classes.iter().filter_map(|class| ClassInfo::read(&class.bytes).ok()) {
            if self.by_name.contains_key(&info.name) {
                continue;
            }
            let namesakes = by_file_name.get(&info.source_file.as_deref()).into_iter().flatten();
            let file = source_of(&info, namesakes.copied()).map(Path::to_path_buf);
            self.by_name.insert(info.name.clone(), self.classes.len());
            self.classes.push(Class { info, module, is_test, file });
        }
        self.texts.extend(texts);
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn class(&self, name: &str) -> Option<&Class> {
        self.position(name).map(|position| &self.classes[position])
    }

    /// The class and its superclasses, as far as they are the project's.
    pub fn lineage(&self, name: &str) -> impl Iterator<Item = &Class> {
        let parent = |class: &&Class| self.class(class.info.superclass.as_deref()?);
        // Damaged classes could extend each other.
        std::iter::successors(self.class(name), parent).take(self.classes.len())
    }

    /// The method that a call names, which its class may inherit from a superclass.
    pub fn resolve(&self, callee: &MemberRef) -> Option<(&Class, &MethodInfo)> {
        self.lineage(&callee.owner).find_map(|class| {
            let is_it =
                |it: &&MethodInfo| it.name == callee.name && it.descriptor == callee.descriptor;
            Some((class, class.info.methods.iter().find(is_it)?))
        })
    }
}
