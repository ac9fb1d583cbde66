//! Which new method a removed one became.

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

    /// The methods with the same parameters that a removed one may have been renamed to.
    pub fn method_matches(&self, method: &Symbol) -> Vec<Match<'a, MethodInfo>> {
        let Some((old_class, old)) = self.old_method(method) else { return Vec::new() };
        let parameters = self.new_parameters(method);
        let result = self.new_name(&descriptor::result(&old.descriptor));
        let old_body = body_in(self.old, old_class, old);
        let lineage = self.new.lineage(&self.new_name(&method.class));
        let methods =
            lineage.into_iter().flat_map(|class| class.methods.iter().map(move |new| (class, new)));
        let mut rivals: Vec<(&ClassInfo, &MethodInfo)> = methods
            .filter(|(_, new)| {
                is_reachable(new)
                    && new.name != "<init>"
                    && new.access & STATIC == old.access & STATIC
            })
            .filter(|(_, new)| descriptor::parameters(&new.descriptor) == parameters)
            .filter(|(_, new)| descriptor::result(&new.descriptor) == result)
            .collect();
        let mut seen = std::collections::HashSet::new();
        rivals.retain(|(_, new)| seen.insert(&new.name));
        let is_added = |new: &MethodInfo| {
            let mut old_methods =
                self.old.lineage(&method.class).into_iter().flat_map(|class| &class.methods);
            !old_methods.any(|old| {
                old.name == new.name && descriptor::parameters(&old.descriptor) == method.parameters
            })
        };
        let added = rivals.iter().filter(|(_, new)| is_added(new)).count();
        similarity::best(rivals.iter().filter_map(|&(class, new)| {
            // A method that was there before counts only if the removed one was its alias.
            if old_body == [new.name.as_str()] {
                return Some(Match { element: new, score: 1.0 });
            }
            let new_body = is_added(new).then(|| body_in(self.new, class, new))?;
            let same_code = if old_body.is_empty() && new_body.is_empty() {
                0.5
            } else {
                similarity::of_bags(&old_body, &new_body)
            };
            let alone = if added == 1 { 0.1 } else { 0.0 };
            let name = similarity::of_names(&old.name, &new.name);
            let score =
                0.7 * same_code + 0.15 * name + 0.4 * self.callers_that_followed(old, new) + alone;
            Some(Match { element: new, score })
        }))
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

fn calls(caller: &MethodInfo, callee: &MethodInfo) -> bool {
    caller.instructions.iter().any(|instruction| {
        matches!(&instruction.operand, Operand::Member(m) if m.name == callee.name && m.descriptor == callee.descriptor)
    })
}

/// The method's body or, if it is abstract, those of its implementations.
fn body_in(api: &Api, class: &ClassInfo, method: &MethodInfo) -> Vec<String> {
    if !method.instructions.is_empty() {
        return similarity::body(class, method);
    }
    let implements =
        |other: &MethodInfo| other.name == method.name && other.descriptor == method.descriptor;
    let heirs = api
        .classes()
        .filter(|heir| api.lineage(&heir.name).iter().any(|parent| parent.name == class.name));
    heirs
        .flat_map(|heir| {
            heir.methods.iter().filter(|m| implements(m)).flat_map(|m| similarity::body(heir, m))
        })
        .collect()
}
