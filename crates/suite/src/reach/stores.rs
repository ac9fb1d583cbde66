//! Static variables and caches keep what one test computed for a later one, which then does not enter
//! the code behind it. So a method that uses such a store depends on all code that may have filled it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use mendel_bytecode::opcode::{GETSTATIC, NEW, PUTSTATIC};
use mendel_bytecode::{ClassInfo, FieldInfo, MemberRef, MethodInfo, Operand, digest, entry_number};
use mendel_java::api::access::{FINAL, STATIC, SYNTHETIC};

const HOLDERS: [&str; 4] = ["Map;", "Cache;", "ThreadLocal;", "Reference;"];

/// A method, by the positions of its class and of itself.
type At = (usize, usize);

struct Code<'a> {
    classes: &'a [&'a ClassInfo],
    by_name: HashMap<&'a str, usize>,
}

/// For each method that uses a store, by its entry number: the hash of the code that may fill it.
pub(super) fn fillers(classes: &[&ClassInfo]) -> HashMap<i32, u64> {
    let by_name = classes.iter().map(|class| class.name.as_str()).zip(0..).collect();
    let code = Code { classes, by_name };
    let mut hashes = HashMap::new();
    for users in code.users().values() {
        let (initializers, users): (Vec<At>, Vec<At>) =
            users.iter().partition(|&&at| code.method(at).name == "<clinit>");
        // What an initializer calls is seen when it runs. What it hands to the store runs later.
        let deferred = initializers.into_iter().flat_map(|at| code.deferred_by(at));
        let deferred = deferred.filter(|&(class, _)| !is_named_nested(&classes[class].name));
        let hash = code.hash_from(users.iter().copied().chain(deferred).collect());
        for at in users {
            let known = hashes.entry(code.number(at)).or_default();
            *known = digest::of((*known, hash));
        }
    }
    hashes
}

/// An initializer makes many of these for other fields, and few for a store.
fn is_named_nested(class: &str) -> bool {
    let own = class.rsplit_once('$').map(|(_, own)| own);
    own.is_some_and(|it| {
        it.parse::<u32>().is_err()
            && !HOLDERS.iter().any(|holder| it.ends_with(holder.trim_end_matches(';')))
    })
}

fn is_store(field: &FieldInfo) -> bool {
    field.access & (STATIC | SYNTHETIC) == STATIC
        && (field.access & FINAL == 0 || HOLDERS.iter().any(|it| field.descriptor.ends_with(it)))
}

impl<'a> Code<'a> {
    fn method(&self, (class, method): At) -> &'a MethodInfo {
        &self.classes[class].methods[method]
    }

    fn number(&self, at: At) -> i32 {
        let method = self.method(at);
        entry_number(&self.classes[at.0].name, &method.name, &method.descriptor)
    }

    fn methods_of(&self, class: usize) -> impl Iterator<Item = At> + use<> {
        (0..self.classes[class].methods.len()).map(move |method| (class, method))
    }

    /// A class and its superclasses, as far as they are the project's.
    fn lineage(&self, name: &str) -> impl Iterator<Item = usize> {
        let above =
            |&class: &usize| self.by_name.get(self.classes[class].superclass.as_deref()?).copied();
        std::iter::successors(self.by_name.get(name).copied(), above).take(self.classes.len())
    }

    fn target(&self, call: &MemberRef) -> Option<At> {
        let is_it = |it: &MethodInfo| it.name == call.name && it.descriptor == call.descriptor;
        self.lineage(&call.owner)
            .find_map(|class| Some((class, self.classes[class].methods.iter().position(is_it)?)))
    }

    /// The methods that use each store, which is a class and a field's name.
    fn users(&self) -> BTreeMap<(usize, &'a str), Vec<At>> {
        let mut users: BTreeMap<_, Vec<At>> = BTreeMap::new();
        for at in (0..self.classes.len()).flat_map(|class| self.methods_of(class)) {
            for field in self.static_fields_in(at) {
                let is_it = |it: &FieldInfo| it.name == field.name && is_store(it);
                let mut owners = self.lineage(&field.owner);
                if let Some(owner) = owners.find(|&it| self.classes[it].fields.iter().any(is_it)) {
                    users.entry((owner, field.name.as_str())).or_default().push(at);
                }
            }
        }
        users
    }

    /// Before Java 11, a nested class reaches a private field through a synthetic accessor.
    fn static_fields_in(&self, at: At) -> Vec<&'a MemberRef> {
        let own = &self.method(at).instructions;
        let accessors = own.iter().filter_map(|it| match &it.operand {
            Operand::Member(call) if call.name.starts_with("access$") => self.target(call),
            _ => None,
        });
        let all = own.iter().chain(accessors.flat_map(|it| &self.method(it).instructions));
        Vec::from_iter(all.filter_map(|it| match (it.opcode, &it.operand) {
            (GETSTATIC | PUTSTATIC, Operand::Member(field)) => Some(field),
            _ => None,
        }))
    }

    /// The lambdas, method references and methods of nested classes that a method makes.
    fn deferred_by(&self, at: At) -> Vec<At> {
        let mut made = Vec::new();
        for instruction in &self.method(at).instructions {
            match &instruction.operand {
                Operand::Dynamic { arguments, .. } => {
                    made.extend(arguments.iter().filter_map(|it| self.called(it)));
                }
                Operand::Class(name) if instruction.opcode == NEW && name.contains('$') => {
                    let class = self.by_name.get(name.as_str());
                    made.extend(class.into_iter().flat_map(|&it| self.methods_of(it)));
                }
                _ => {}
            }
        }
        made
    }

    fn called(&self, operand: &Operand) -> Option<At> {
        if let Operand::Member(call) = operand { self.target(call) } else { None }
    }

    /// Of these methods and all that they call by name. Overriding methods are not followed.
    fn hash_from(&self, mut pending: Vec<At>) -> u64 {
        let mut seen = BTreeSet::new();
        while let Some(at) = pending.pop() {
            if seen.insert(at) {
                let calls = self.method(at).instructions.iter();
                pending.extend(calls.filter_map(|it| self.called(&it.operand)));
                pending.extend(self.deferred_by(at));
            }
        }
        digest::of(Vec::from_iter(seen.into_iter().map(|at| digest::code(self.method(at)))))
    }
}
