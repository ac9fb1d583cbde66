//! The classes of one build, and the comparison of two.

use std::collections::BTreeMap;

use mendel_bytecode::{ClassInfo, MethodInfo};

const PRIVATE: u16 = 0x0002;
const SYNTHETIC: u16 = 0x1000;

/// A build's main classes by binary name.
#[derive(Default)]
pub struct Api(BTreeMap<String, ClassInfo>);

impl FromIterator<ClassInfo> for Api {
    fn from_iter<I: IntoIterator<Item = ClassInfo>>(classes: I) -> Self {
        Self(classes.into_iter().map(|class| (class.name.clone(), class)).collect())
    }
}

impl Api {
    pub fn class(&self, binary: &str) -> Option<&ClassInfo> {
        self.0.get(binary)
    }

    pub fn classes(&self) -> impl Iterator<Item = &ClassInfo> {
        self.0.values()
    }

    /// The class and those of its supertypes that belong to the build, nearest first.
    pub fn lineage(&self, binary: &str) -> Vec<&ClassInfo> {
        let mut found: Vec<&ClassInfo> = self.class(binary).into_iter().collect();
        let mut next = 0;
        while let Some(&class) = found.get(next) {
            for parent in
                class.superclass.iter().chain(&class.interfaces).filter_map(|name| self.class(name))
            {
                if !found.iter().any(|known| known.name == parent.name) {
                    found.push(parent);
                }
            }
            next += 1;
        }
        found
    }
}

/// Two builds side by side.
pub struct ApiDiff<'a> {
    pub old: &'a Api,
    pub new: &'a Api,
    /// The likeliest successor of each removed class that has one.
    pub(super) successors: BTreeMap<&'a str, &'a str>,
}

impl<'a> ApiDiff<'a> {
    pub fn new(old: &'a Api, new: &'a Api) -> Self {
        let mut diff = Self { old, new, successors: BTreeMap::new() };
        // Outer classes sort before their nested ones, whose match depends on theirs.
        for class in
            old.classes().filter(|class| is_named(class) && new.class(&class.name).is_none())
        {
            if let Some(best) = diff.class_matches(&class.name).first() {
                diff.successors.insert(&class.name, &best.element.name);
            }
        }
        diff
    }

    pub fn is_class_removed(&self, binary: &str) -> bool {
        self.old.class(binary).is_some() && self.new.class(binary).is_none()
    }

    pub fn is_package_removed(&self, package: &str) -> bool {
        let is_in = |api: &Api| {
            api.classes().any(|class| crate::value_ops::package_of(&class.name) == package)
        };
        is_in(self.old) && !is_in(self.new)
    }

    /// The name that an old class, or an array of it, has in the new build.
    pub fn new_name(&self, old: &str) -> String {
        let element = old.trim_end_matches("[]");
        format!("{}{}", self.successors.get(element).unwrap_or(&element), &old[element.len()..])
    }
}

/// Whether source code can name the class, unlike an anonymous or local one.
pub(super) fn is_named(class: &ClassInfo) -> bool {
    let is_numbered =
        class.name.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    class.access & SYNTHETIC == 0 && !is_numbered && !class.name.ends_with("-info")
}

/// Whether a test could call the method.
pub(super) fn is_reachable(method: &MethodInfo) -> bool {
    method.access & (PRIVATE | SYNTHETIC) == 0 && method.name != "<clinit>"
}
