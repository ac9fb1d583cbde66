//! The classes of one build, and the library classes around them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use mendel_bytecode::{ClassInfo, MethodInfo, Operand};

use super::access;
use crate::names::is_local;
use crate::names::package_of;
use crate::sequence::{Body, Operation};

/// Classes by binary name. A copy shares them.
#[derive(Clone, Default)]
pub struct Api {
    own: BTreeMap<String, Arc<Class>>,
    /// Known only so that types can be related. They are never compared.
    library: HashMap<String, Arc<Class>>,
    /// For each member's name, the own classes and the positions of the methods that use it.
    users: OnceLock<HashMap<String, Vec<(String, usize)>>>,
    /// The names of all own fields and methods.
    names: OnceLock<HashSet<String>>,
    /// For each erased type, the own operations that give a value of it.
    producers: OnceLock<HashMap<String, Vec<Arc<Operation>>>>,
    memos: OnceLock<HashMap<String, Memo>>,
}

/// What a search asks about one class again and again. It depends on the other classes too.
#[derive(Clone, Default)]
pub(crate) struct Memo {
    ancestors: OnceLock<HashSet<String>>,
    pub members: OnceLock<Vec<Arc<Operation>>>,
    /// One for each method.
    pub bodies: OnceLock<Vec<OnceLock<Body>>>,
}

struct Class {
    info: ClassInfo,
    operations: OnceLock<Vec<Arc<Operation>>>,
}

fn entry(info: ClassInfo) -> (String, Arc<Class>) {
    (info.name.clone(), Arc::new(Class { info, operations: OnceLock::new() }))
}

impl FromIterator<ClassInfo> for Api {
    fn from_iter<I: IntoIterator<Item = ClassInfo>>(classes: I) -> Self {
        Self { own: classes.into_iter().map(entry).collect(), ..Self::default() }
    }
}

impl Api {
    /// Adds classes to the build's own, in the place of any of the same name.
    pub fn add(&mut self, classes: impl IntoIterator<Item = ClassInfo>) {
        self.own.extend(classes.into_iter().map(entry));
        self.users.take();
        self.names.take();
        self.producers.take();
        self.memos.take();
    }

    pub fn add_library(&mut self, classes: impl IntoIterator<Item = ClassInfo>) {
        self.library.extend(classes.into_iter().map(entry));
        self.memos.take();
    }

    pub(crate) fn memo(&self, binary: &str) -> Option<&Memo> {
        let names = || self.own.keys().chain(self.library.keys());
        let blank = || names().map(|name| (name.clone(), Memo::default())).collect();
        self.memos.get_or_init(blank).get(binary)
    }

    pub fn extends(&self, binary: &str, ancestor: &str) -> bool {
        let names = || self.ancestry(binary).iter().map(|class| class.name.clone()).collect();
        binary == ancestor
            || self
                .memo(binary)
                .is_some_and(|it| it.ancestors.get_or_init(names).contains(ancestor))
    }

    /// One of the build's own classes.
    pub fn class(&self, binary: &str) -> Option<&ClassInfo> {
        self.own.get(binary).map(|class| &class.info)
    }

    pub fn any_class(&self, binary: &str) -> Option<&ClassInfo> {
        self.find(binary).map(|class| &class.info)
    }

    fn find(&self, binary: &str) -> Option<&Arc<Class>> {
        self.own.get(binary).or_else(|| self.library.get(binary))
    }

    pub fn classes(&self) -> impl Iterator<Item = &ClassInfo> {
        self.own.values().map(|class| &class.info)
    }

    /// What the class itself declares in its source, private members included.
    pub fn declared_in(&self, class: &ClassInfo) -> &[Arc<Operation>] {
        self.find(&class.name)
            .map_or(&[], |it| it.operations.get_or_init(|| self.read_operations(class)))
    }

    /// The class and those of its supertypes that belong to the build, nearest first.
    pub fn lineage(&self, binary: &str) -> Vec<&ClassInfo> {
        let mut all = self.ancestry(binary);
        all.retain(|class| self.own.contains_key(&class.name));
        all
    }

    /// The class and all its known supertypes, nearest first.
    pub fn ancestry(&self, binary: &str) -> Vec<&ClassInfo> {
        let mut found: Vec<&ClassInfo> = self.any_class(binary).into_iter().collect();
        let mut next = 0;
        while let Some(&class) = found.get(next) {
            let parents = class.superclass.iter().chain(&class.interfaces);
            for parent in parents.filter_map(|name| self.any_class(name)) {
                if !found.iter().any(|known| known.name == parent.name) {
                    found.push(parent);
                }
            }
            next += 1;
        }
        found
    }

    /// Whether code in `package` may name the class.
    pub fn can_name(&self, binary: &str, package: &str) -> bool {
        let Some(class) = self.any_class(binary) else { return true };
        let outer = binary.rsplit_once('$').filter(|_| class.declared.nested_access.is_some());
        is_named(class)
            && access::allows(
                class.declared.nested_access.unwrap_or(class.access),
                package_of(binary) == package,
            )
            && outer.is_none_or(|(outer, _)| self.can_name(outer, package))
    }

    /// The build's constructors, methods and fields whose result has exactly this erased type.
    pub fn producers_of(&self, erased: &str) -> &[Arc<Operation>] {
        let index = self.producers.get_or_init(|| {
            let mut index: HashMap<String, Vec<Arc<Operation>>> = HashMap::new();
            for operation in self.classes().flat_map(|class| self.declared_in(class)) {
                index.entry(operation.erased_result()).or_default().push(Arc::clone(operation));
            }
            index
        });
        index.get(erased).map_or(&[], Vec::as_slice)
    }

    /// Whether any of the build's classes has a field or method of this name.
    pub fn declares(&self, name: &str) -> bool {
        let of_class = |class: &ClassInfo| {
            let methods = class.methods.iter().map(|method| method.name.clone());
            Vec::from_iter(methods.chain(class.fields.iter().map(|field| field.name.clone())))
        };
        self.names.get_or_init(|| self.classes().flat_map(of_class).collect()).contains(name)
    }

    /// The build's methods that use the operation.
    pub fn callers(&self, operation: &Operation) -> Vec<(&ClassInfo, &MethodInfo)> {
        let users = self.users.get_or_init(|| self.index_users()).get(&operation.name);
        let methods = users.into_iter().flatten().filter_map(|(class, position)| {
            let class = self.class(class)?;
            Some((class, class.methods.get(*position)?))
        });
        methods.filter(|(_, method)| self.calls(method, operation)).collect()
    }

    pub fn calls(&self, caller: &MethodInfo, callee: &Operation) -> bool {
        caller.instructions.iter().any(|instruction| {
            matches!(&instruction.operand, Operand::Member(it) if it.name == callee.name
                && it.descriptor == callee.descriptor
                && (it.owner == callee.owner || (it.name != "<init>" && self.extends(&it.owner, &callee.owner))))
        })
    }

    fn index_users(&self) -> HashMap<String, Vec<(String, usize)>> {
        let mut users: HashMap<String, Vec<(String, usize)>> = HashMap::new();
        for class in self.classes() {
            for (position, method) in class.methods.iter().enumerate() {
                for instruction in &method.instructions {
                    let Operand::Member(member) = &instruction.operand else { continue };
                    let known = users.entry(member.name.clone()).or_default();
                    if known.last().is_none_or(|last| last.1 != position || last.0 != class.name) {
                        known.push((class.name.clone(), position));
                    }
                }
            }
        }
        users
    }
}

/// Whether source code can name the class, unlike an anonymous or local one.
pub(super) fn is_named(class: &ClassInfo) -> bool {
    class.access & access::SYNTHETIC == 0
        && !is_local(&class.name)
        && !class.name.ends_with("-info")
}
