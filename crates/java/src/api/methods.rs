//! Which new method a removed one became.

use std::collections::{HashMap, HashSet};

use mendel_bytecode::{ClassInfo, MethodInfo, Operand, descriptor};

use super::similarity::{self, Match};
use super::surface::{Api, ApiDiff, is_reachable};
use crate::tree::Symbol;

const STATIC: u16 = 0x0008;

impl<'a> ApiDiff<'a> {
    /// Whether the old build has the method and its class lives on without it.
    pub fn is_method_removed(&self, method: &Symbol) -> bool {
        let lineage = self.new.lineage(&self.new_name(&method.class));
        let parameters = self.new_parameters(method);
        let is_same = |new: &MethodInfo| {
            is_reachable(new)
                && new.name == method.name
                && descriptor::parameters(&new.descriptor) == parameters
        };
        self.old_method(method).is_some()
            && !lineage.is_empty()
            && !lineage.iter().flat_map(|class| &class.methods).any(is_same)
    }

    /// The methods that a removed one may have been renamed to, best first. There are none if
    /// it more likely lives on with another signature.
    pub fn method_matches(&self, method: &Symbol) -> Vec<Match<'a, MethodInfo>> {
        let Some((old_class, old)) = self.old_method(method) else { return Vec::new() };
        let signature =
            (self.new_parameters(method), self.new_name(&descriptor::result(&old.descriptor)));
        let fits = |new: &MethodInfo| {
            new.access & STATIC == old.access & STATIC
                && (descriptor::parameters(&new.descriptor), descriptor::result(&new.descriptor))
                    == signature
        };
        let lineage = self.new.lineage(&self.new_name(&method.class));
        let mut seen = HashSet::new();
        let rivals: Vec<(&ClassInfo, &MethodInfo)> = lineage
            .into_iter()
            .flat_map(|class| class.methods.iter().map(move |new| (class, new)))
            .filter(|(_, new)| is_reachable(new) && new.name != "<init>")
            .filter(|(_, new)| seen.insert((&new.name, &new.descriptor)))
            .collect();
        // A method that was there before counts only if the removed one was its alias.
        if let Some(&(_, element)) =
            rivals.iter().find(|(_, new)| fits(new) && forwards_to(old, new))
        {
            return vec![Match { element, score: 1.0, has_same_code: true }];
        }

        let added: Vec<_> =
            rivals.into_iter().filter(|(_, new)| !self.had(&method.class, new)).collect();
        let is_alone = added.iter().filter(|(_, new)| fits(new)).count() == 1;
        let successor = self.new.class(&self.new_name(&method.class));
        let renamed = successor.map(|new| renamed_fields(old_class, new)).unwrap_or_default();
        let old_body = body_in(self.old, old_class, old, &renamed);
        let best = similarity::best(added.into_iter().map(|(class, new)| {
            let new_body = body_in(self.new, class, new, &HashMap::new());
            let has_code = !old_body.is_empty() || !new_body.is_empty();
            let code = if has_code { similarity::of_bags(&old_body, &new_body) } else { 0.7 };
            let name =
                if old.name == new.name { 3.0 } else { similarity::of_names(&old.name, &new.name) };
            let alone = if is_alone && fits(new) { 0.05 } else { 0.0 };
            let score =
                0.8 * code + 0.1 * name + 0.4 * self.callers_that_followed(old, new) + alone;
            Match {
                element: new,
                score,
                has_same_code: similarity::is_same_code(&old_body, &new_body),
            }
        }));
        if best.first().is_some_and(|first| fits(first.element)) {
            return best.into_iter().filter(|found| fits(found.element)).collect();
        }
        Vec::new()
    }

    /// Whether the old class already had this method of its successor.
    fn had(&self, old_class: &str, new: &MethodInfo) -> bool {
        let parameters = descriptor::parameters(&new.descriptor);
        let mut methods = self.old.lineage(old_class).into_iter().flat_map(|class| &class.methods);
        methods.any(|old| {
            let was = descriptor::parameters(&old.descriptor);
            let is_same = was.iter().map(|name| self.new_name(name)).eq(parameters.iter().cloned());
            old.name == new.name
                && is_same
                && descriptor::result(&new.descriptor)
                    == self.new_name(&descriptor::result(&old.descriptor))
        })
    }

    fn old_method(&self, method: &Symbol) -> Option<(&'a ClassInfo, &'a MethodInfo)> {
        let class = self.old.class(&method.class).filter(|_| method.kind == "METHOD")?;
        let mut overloads =
            class.methods.iter().filter(|old| old.name == method.name && is_reachable(old));
        Some((
            class,
            overloads.find(|old| descriptor::parameters(&old.descriptor) == method.parameters)?,
        ))
    }

    fn new_parameters(&self, method: &Symbol) -> Vec<String> {
        method.parameters.iter().map(|name| self.new_name(name)).collect()
    }

    /// The share of the old method's callers in main code that now call the new one.
    fn callers_that_followed(&self, old: &MethodInfo, new: &MethodInfo) -> f64 {
        let mut callers = 0;
        let mut followed = 0;
        for class in self.old.classes() {
            for caller in
                class.methods.iter().filter(|caller| calls(caller, old) && caller.name != old.name)
            {
                let now = self
                    .new
                    .class(&self.new_name(&class.name))
                    .into_iter()
                    .flat_map(|class| &class.methods);
                callers += 1;
                followed +=
                    u32::from(now.filter(|now| now.name == caller.name).any(|now| calls(now, new)));
            }
        }
        f64::from(followed) / f64::from(callers.max(1))
    }
}

/// Whether all that `alias` does is to call `target` with its own parameters, in their order.
fn forwards_to(alias: &MethodInfo, target: &MethodInfo) -> bool {
    let [loads @ .., call, _return] = alias.instructions.as_slice() else { return false };
    let slots: Option<Vec<i64>> = loads.iter().map(similarity::loaded_slot).collect();
    slots.is_some_and(|slots| slots.is_sorted_by(|a, b| a < b))
        && matches!(&call.operand, Operand::Member(m) if m.name == target.name && m.descriptor == target.descriptor)
}

fn calls(caller: &MethodInfo, callee: &MethodInfo) -> bool {
    caller.instructions.iter().any(|instruction| {
        matches!(&instruction.operand, Operand::Member(m) if m.name == callee.name && m.descriptor == callee.descriptor)
    })
}

/// The method's body or, if it is abstract, those of its implementations.
fn body_in(
    api: &Api,
    class: &ClassInfo,
    method: &MethodInfo,
    renamed: &HashMap<&str, &str>,
) -> Vec<String> {
    if !method.instructions.is_empty() {
        return similarity::body(class, method, renamed);
    }
    let implements =
        |other: &MethodInfo| other.name == method.name && other.descriptor == method.descriptor;
    let heirs = api
        .classes()
        .filter(|heir| api.lineage(&heir.name).iter().any(|parent| parent.name == class.name));
    heirs
        .flat_map(|heir| {
            heir.methods
                .iter()
                .filter(|m| implements(m))
                .flat_map(|m| similarity::body(heir, m, renamed))
        })
        .collect()
}

/// The new name of each field that was renamed: some method that both classes have, other than
/// a constructor, uses the new field at the very point where it used the old one.
fn renamed_fields<'a>(old: &'a ClassInfo, new: &'a ClassInfo) -> HashMap<&'a str, &'a str> {
    let has_field =
        |class: &ClassInfo, name: &str| class.fields.iter().any(|field| field.name == name);
    let namesake = |was: &'a MethodInfo| {
        let is_same = |now: &&MethodInfo| {
            (&now.name, &now.descriptor, now.instructions.len())
                == (&was.name, &was.descriptor, was.instructions.len())
        };
        Some(was.instructions.iter().zip(&new.methods.iter().find(is_same)?.instructions))
    };
    let pairs =
        old.methods.iter().filter(|method| method.name != "<init>").filter_map(namesake).flatten();
    let renamed = pairs.filter_map(|(was, now)| match (&was.operand, &now.operand) {
        (Operand::Member(was), Operand::Member(now)) if was.descriptor == now.descriptor => {
            Some((was.name.as_str(), now.name.as_str()))
        }
        _ => None,
    });
    renamed
        .filter(|(was, now)| {
            has_field(old, was)
                && !has_field(new, was)
                && has_field(new, now)
                && !has_field(old, now)
        })
        .collect()
}
