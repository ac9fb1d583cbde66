//! Static variables and caches keep what one test computed for a later one, which then does not enter
//! the code behind it. So a method that uses such a store depends on all code that may have filled it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use mendel_bytecode::opcode::{GETSTATIC, NEW, PUTSTATIC};
use mendel_bytecode::{
    ClassInfo, FieldInfo, Instruction, MemberRef, MethodInfo, Operand, digest, entry_number,
};
use mendel_java::api::access::{FINAL, STATIC, SYNTHETIC};

const HOLDERS: [&str; 4] = ["Map;", "Cache;", "ThreadLocal;", "Reference;"];

/// A method, by the positions of its class and of itself.
type At = (usize, usize);

/// A static field, by the position of its class and its name.
type Field<'a> = (usize, &'a str);

struct Code<'a> {
    classes: &'a [&'a ClassInfo],
    by_name: HashMap<&'a str, usize>,
}

/// For each method that uses a store, by its entry number: the hash of the code that may fill it.
pub(super) fn fillers(classes: &[&ClassInfo]) -> HashMap<i32, u64> {
    let by_name = classes.iter().map(|class| class.name.as_str()).zip(0..).collect();
    let code = Code { classes, by_name };
    let mut hashes = HashMap::new();
    let mut add = |at: At, hash: u64| {
        let known = hashes.entry(code.number(at)).or_default();
        *known = digest::of((*known, hash));
    };
    for (store, users) in code.users() {
        let (initializers, users): (Vec<At>, Vec<At>) =
            users.iter().partition(|&&at| code.method(at).name == "<clinit>");
        // What an initializer calls is seen when it runs. What it hands to the store runs later.
        let deferred =
            initializers.into_iter().flat_map(|at| code.made_in(code.value_of(store, at)));
        let hash = code.hash_from(users.iter().copied().chain(deferred).collect(), store);
        users.iter().for_each(|&at| add(at, hash));
        // One that only asks an accessor would have gone on to compute what it did not find.
        let is_user =
            |it: &Instruction| code.called(&it.operand).is_some_and(|it| users.contains(&it));
        let classes = BTreeSet::from_iter(users.iter().map(|at| at.0));
        for at in classes.into_iter().flat_map(|class| code.methods_of(class)) {
            if code.method(at).name != "<clinit>"
                && code.method(at).instructions.iter().any(is_user)
            {
                add(at, code.hash_from(vec![at], store));
            }
        }
    }
    hashes
}

/// A number or a string that only the initializer sets is a constant, with or without `final`.
fn is_store(field: &FieldInfo, is_reassigned: bool) -> bool {
    let is_immutable = field.descriptor.len() == 1 || field.descriptor == "Ljava/lang/String;";
    let is_variable = field.access & FINAL == 0 && (is_reassigned || !is_immutable);
    field.access & (STATIC | SYNTHETIC) == STATIC
        && (is_variable || HOLDERS.iter().any(|it| field.descriptor.ends_with(it)))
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

    fn field(&self, access: &MemberRef) -> Option<(Field<'a>, &'a FieldInfo)> {
        self.lineage(&access.owner).find_map(|class| {
            let field = self.classes[class].fields.iter().find(|it| it.name == access.name)?;
            Some(((class, field.name.as_str()), field))
        })
    }

    fn all_methods(&self) -> impl Iterator<Item = At> {
        (0..self.classes.len()).flat_map(|class| self.methods_of(class))
    }

    /// The static fields that are set elsewhere than in their own class's initializer.
    fn reassigned(&self) -> BTreeSet<Field<'a>> {
        let mut fields = BTreeSet::new();
        for at in self.all_methods() {
            let method = self.method(at);
            let set = method.instructions.iter().filter_map(|it| match (it.opcode, &it.operand) {
                (PUTSTATIC, Operand::Member(access)) => Some(self.field(access)?.0),
                _ => None,
            });
            fields.extend(set.filter(|(class, _)| *class != at.0 || method.name != "<clinit>"));
        }
        fields
    }

    /// The methods that use each store.
    fn users(&self) -> BTreeMap<Field<'a>, Vec<At>> {
        let (mut users, reassigned) = (BTreeMap::<_, Vec<At>>::new(), self.reassigned());
        for at in self.all_methods() {
            let fields = self.static_fields_in(at).into_iter().filter_map(|it| self.field(it));
            for (store, _) in fields.filter(|(it, info)| is_store(info, reassigned.contains(it))) {
                users.entry(store).or_default().push(at);
            }
        }
        users
    }

    /// The instructions of an initializer that lead up to setting this field.
    fn value_of(&self, (_, name): Field, initializer: At) -> &'a [Instruction] {
        let sets_it = |part: &&[Instruction]| {
            part.last()
                .is_some_and(|it| matches!(&it.operand, Operand::Member(it) if it.name == name))
        };
        let mut parts =
            self.method(initializer).instructions.split_inclusive(|it| it.opcode == PUTSTATIC);
        parts.find(sets_it).unwrap_or_default()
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

    /// The lambdas, method references and methods of nested classes that this code makes.
    fn made_in(&self, code: &[Instruction]) -> Vec<At> {
        let mut made = Vec::new();
        for instruction in code {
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

    /// Of these methods, all that they call by name, and the initializers of the other static fields
    /// that they read. Overriding methods are not followed.
    fn hash_from(&self, mut pending: Vec<At>, store: Field) -> u64 {
        let mut seen = BTreeSet::new();
        while let Some(at) = pending.pop() {
            if seen.insert(at) {
                let calls = self.method(at).instructions.iter();
                pending.extend(calls.filter_map(|it| self.called(&it.operand)));
                pending.extend(self.made_in(&self.method(at).instructions));
                let fields = self.static_fields_in(at).into_iter().filter_map(|it| self.field(it));
                for ((class, _), _) in fields.filter(|(field, _)| *field != store) {
                    pending.extend(
                        self.methods_of(class).find(|&it| self.method(it).name == "<clinit>"),
                    );
                }
            }
        }
        digest::of(Vec::from_iter(seen.into_iter().map(|at| digest::code(self.method(at)))))
    }
}
