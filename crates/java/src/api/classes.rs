//! Which new class a removed one became.

use mendel_bytecode::{ClassInfo, Operand, descriptor};

use super::similarity::{self, Match};
use super::surface::{Api, ApiDiff, is_named, is_reachable};
use crate::value_ops::simple_name;

/// Interface, annotation and enum: a class does not become one of these by a rename.
const KIND_FLAGS: u16 = 0x0200 | 0x2000 | 0x4000;

impl<'a> ApiDiff<'a> {
    /// The added classes that the removed class `binary` may have become, best first.
    pub fn class_matches(&self, binary: &str) -> Vec<Match<'a, ClassInfo>> {
        let Some(old) = self.old.class(binary) else { return Vec::new() };
        let moved_with_outer = binary.rsplit_once('$').and_then(|(outer, name)| {
            self.new.class(&format!("{}${name}", self.successors.get(outer)?))
        });
        if let Some(element) = moved_with_outer {
            return vec![Match { element, score: 1.0, has_same_code: true }];
        }
        let (old_members, old_code) = (members(old), code(old));
        let users = users_of(self.old, binary);
        let added =
            self.new.classes().filter(|new| is_named(new) && self.old.class(&new.name).is_none());
        let same_kind = added.filter(|new| new.access & KIND_FLAGS == old.access & KIND_FLAGS);
        similarity::best(same_kind.map(|new| {
            let shape = similarity::of_bags(&old_members, &members(new));
            let new_code = code(new);
            let has_code = old_code.len().min(new_code.len()) > 1;
            let code = if has_code { similarity::of_bags(&old_code, &new_code) } else { shape };
            let (old_name, new_name) = (simple_name(binary), simple_name(&new.name));
            let name =
                if old_name == new_name { 2.5 } else { similarity::of_names(old_name, new_name) };
            let follows =
                |user: &&&str| self.new.class(user).is_some_and(|user| mentions(user, &new.name));
            let followed = users.iter().filter(follows).count() as f64 / users.len().max(1) as f64;
            Match {
                element: new,
                score: 0.3 * shape + 0.45 * code + 0.15 * name + 0.25 * followed,
                has_same_code: similarity::is_same_code(&old_code, &new_code),
            }
        }))
    }
}

/// Its members by name and shape, with class names cut short since those may have moved too.
fn members(class: &ClassInfo) -> Vec<String> {
    let short = |name: &String| {
        if *name == class.name { "self".into() } else { simple_name(name).to_string() }
    };
    let methods = class.methods.iter().filter(|method| is_reachable(method));
    let shapes = methods
        .filter(|method| (method.name.as_str(), method.descriptor.as_str()) != ("<init>", "()V"))
        .flat_map(|method| {
            let parameters: Vec<String> =
                descriptor::parameters(&method.descriptor).iter().map(short).collect();
            [
                method.name.clone(),
                format!(
                    "{}({})",
                    short(&descriptor::result(&method.descriptor)),
                    parameters.join(",")
                ),
            ]
        });
    let parents =
        class.superclass.iter().chain(&class.interfaces).filter(|name| *name != "java.lang.Object");
    shapes
        .chain(class.fields.iter().map(|field| field.name.clone()))
        .chain(parents.map(short))
        .collect()
}

fn code(class: &ClassInfo) -> Vec<String> {
    let methods = class.methods.iter().filter(|method| !method.name.starts_with("lambda$"));
    methods.flat_map(|method| similarity::body(class, method, &Default::default())).collect()
}

fn users_of<'a>(api: &'a Api, binary: &str) -> Vec<&'a str> {
    let others = api.classes().filter(|class| !class.name.starts_with(binary));
    others.filter(|class| mentions(class, binary)).map(|class| class.name.as_str()).collect()
}

fn mentions(class: &ClassInfo, binary: &str) -> bool {
    let mut operands =
        class.methods.iter().flat_map(|method| &method.instructions).map(|i| &i.operand);
    class.superclass.iter().chain(&class.interfaces).any(|parent| parent == binary)
        || operands
            .any(|operand| matches!(operand, Operand::Member(member) if member.owner == binary))
}
