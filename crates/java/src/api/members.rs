//! Which new member a removed one became: by its name, its signature, its code, and by what
//! main code's own callers use in its place.

use std::collections::HashMap;
use std::sync::Arc;

use mendel_bytecode::{ClassInfo, MethodInfo, Operand};

use super::diff::ApiDiff;
use super::features::{self, Vocabulary, vocabulary};
use super::similarity::{self, Match};
use super::surface::Api;
use crate::sequence::{Kind, Operation, Parameter};

/// A member that has the old name and new parameters scores at least this.
const NAMESAKE: f64 = 0.8;
/// The score of an overload that was there before. Its code may never have done the same.
const OLD_OVERLOAD: f64 = 0.6;
/// What a member loses for being in another class, and for having another signature.
const MOVED: f64 = 0.15;
const RESHAPED: f64 = 0.1;
/// A method that every subclass had to have seldom becomes one that none needs.
const OPTIONAL: f64 = 0.3;

impl ApiDiff<'_> {
    /// What a member, which was used through `class`, may have become; best first.
    /// Private members are among them, since something else may lead to those.
    pub fn successors(&self, old: &Operation, class: &str) -> Vec<Match<Arc<Operation>>> {
        let home = self.new_name(class);
        let members = self.new.members(&home);
        let had = self.old.members(class);
        let is_new = |new: &Operation| {
            !had.iter().any(|it| {
                self.is_same_member(it, new)
                    && self.new_name(&it.erased_result()) == new.erased_result()
            })
        };
        let is_namesake = |new: &Operation| (new.kind, &new.name) == (old.kind, &old.name);
        let is_alike =
            |new: &&Arc<Operation>| new.kind == old.kind || (!new.is_field() && !old.is_field());
        // What is still there, if hidden or retyped, has not been renamed or moved.
        let has_left = self.survivor(old, class).is_none();
        let is_near = |new: &&Arc<Operation>| is_namesake(new) || (has_left && is_new(new));
        let near: Vec<_> = members.iter().filter(is_alike).filter(is_near).collect();
        let is_alone = near.iter().filter(|new| self.has_same_shape(old, new)).count() == 1;
        let renamed = self.old.class(&old.owner).zip(self.new.class(&home));
        let renamed = renamed.map(|(old, new)| renamed_fields(old, new)).unwrap_or_default();
        let old_code = code(self.old, old, &renamed);
        let is_name_gone = !old.is_field() && !members.iter().any(|it| is_namesake(it));

        let rate = |new: &Arc<Operation>, is_near: bool| {
            // Overloads that were renamed together call each other by the new name.
            let as_renamed = (is_name_gone && is_near).then(|| {
                let mut renamed = renamed.clone();
                renamed.insert(&old.name, &new.name);
                code(self.old, old, &renamed)
            });
            let old_code = as_renamed.as_ref().unwrap_or(&old_code);
            let new_code = code(self.new, new, &HashMap::new());
            let has_code = !old_code.is_empty() || !new_code.is_empty();
            let same_shape = self.has_same_shape(old, new);
            // Without code, the signature has to speak for it.
            let code = match has_code {
                true => similarity::of_bags(old_code, &new_code),
                false if self.only_gained_parameters(old, new) => 0.7,
                false => 0.4,
            };
            let is_called_alike = is_namesake(new) && (is_near || old.kind != Kind::Constructor);
            let name = if is_called_alike {
                3.0
            } else {
                similarity::of_names(old.plain_name(), new.plain_name())
            };
            let mut score = 0.8 * code + 0.1 * name + 0.4 * self.callers_that_followed(old, new);
            if is_near && is_namesake(new) {
                let is_changed = is_new(new) || self.is_same_member(old, new);
                score = if is_changed { score.max(NAMESAKE + 0.2 * code) } else { OLD_OVERLOAD };
            } else {
                score += if is_near && is_alone && same_shape { 0.05 } else { 0.0 };
                score -= if old.is_abstract() && !new.is_abstract() { OPTIONAL } else { 0.0 };
                score -=
                    if is_near { 0.0 } else { MOVED } + if same_shape { 0.0 } else { RESHAPED };
            }
            Match {
                element: Arc::clone(new),
                score,
                has_same_code: has_code && similarity::is_same_code(old_code, &new_code),
            }
        };
        // Short bodies are alike by chance, so far away they need the name as well.
        let is_far = |new: &&Arc<Operation>| {
            new.kind == old.kind
                && old.kind != Kind::Constructor
                && !members.contains(new)
                && (is_namesake(new)
                    || (old_code.len() > 6 && similarity::of_words(&old.name, &new.name) > 0.0)
                    || self.callers_that_followed(old, new) > 0.5)
        };
        let far =
            self.added().iter().filter(|_| has_left).filter(is_far).map(|new| rate(new, false));
        let all: Vec<_> = near.iter().map(|new| rate(new, true)).chain(far).collect();
        let mut found = similarity::best(all.iter().cloned());
        // Only the arguments can tell which overload it is.
        let best =
            found.first().map(|best| (best.element.owner.clone(), best.element.name.clone()));
        let is_overload = |it: &Operation| {
            best.as_ref().is_some_and(|best| (&best.0, &best.1) == (&it.owner, &it.name))
        };
        let others: Vec<_> = all
            .into_iter()
            .filter(|it| {
                is_overload(&it.element) && !found.iter().any(|known| known.element == it.element)
            })
            .collect();
        found.extend(others);
        found
    }

    fn only_gained_parameters(&self, old: &Operation, new: &Operation) -> bool {
        let is_kept =
            |was: &Parameter| new.erased_parameters().contains(&&*self.new_name(&was.erased));
        self.new_name(&old.erased_result()) == new.erased_result()
            && old.parameters.iter().all(is_kept)
    }

    fn has_same_shape(&self, old: &Operation, new: &Operation) -> bool {
        old.is_static() == new.is_static()
            && self.has_same_parameters(old, new)
            && self.new_name(&old.erased_result()) == new.erased_result()
    }

    /// The share of the old member's users in main code that have gone over to the new one.
    /// They may call it through an interface, whose method it has then followed.
    pub fn callers_that_followed(&self, old: &Operation, new: &Operation) -> f64 {
        let (was, now) = (self.old.with_overridden(old), self.new.with_overridden(new));
        let inherited = was.iter().skip(1).filter(|it| self.survivor(it, &it.owner).is_none());
        let pairs = inherited.filter_map(|was| {
            Some((was, now.iter().find(|it| it.owner == self.new_name(&was.owner))?))
        });
        let shares = [(old, new)].into_iter().chain(pairs);
        shares.map(|(old, new)| self.direct_callers_that_followed(old, new)).fold(0.0, f64::max)
    }

    fn direct_callers_that_followed(&self, old: &Operation, new: &Operation) -> f64 {
        let mut callers = self.old.callers(old);
        callers.retain(|(_, caller)| caller.name != old.name || old.kind == Kind::Constructor);
        let has_followed = |(class, caller): &&(&ClassInfo, &MethodInfo)| {
            let methods =
                self.new.class(&self.new_name(&class.name)).into_iter().flat_map(|it| &it.methods);
            !self.old.calls(caller, new)
                && methods.filter(|now| now.name == caller.name).any(|now| self.new.calls(now, new))
        };
        callers.iter().filter(has_followed).count() as f64 / callers.len().max(1) as f64
    }
}

impl Api {
    /// The words of an operation's code, and of the helpers in its class that it calls.
    pub fn vocabulary_of(&self, operation: &Operation) -> Vocabulary {
        let Some((class, method)) = self.code_of(operation) else { return Vocabulary::new() };
        let own = vocabulary(&method.instructions);
        let lambda = format!("lambda${}$", method.name);
        let helpers = class
            .methods
            .iter()
            .filter(|it| own.contains(&it.name) || it.name.starts_with(&lambda));
        &own | &vocabulary(helpers.flat_map(|helper| &helper.instructions))
    }
}

/// What a method does or, for a field, its type and first value.
fn code(api: &Api, operation: &Operation, renamed: &HashMap<&str, &str>) -> Vec<String> {
    if let Some((class, method)) = api.code_of(operation) {
        return body_in(api, class, method, renamed);
    }
    let values = api.initial_values(operation);
    let parts = values.iter().flat_map(|value| value.parts()).map(|part| match part.operation() {
        Some(used) => used.name.clone(),
        // An enum constant is given its own name.
        None => part.to_string().replace(&operation.name, ""),
    });
    parts.collect()
}

/// The method's body or, if it is abstract, those of its implementations.
fn body_in(
    api: &Api,
    class: &ClassInfo,
    method: &MethodInfo,
    renamed: &HashMap<&str, &str>,
) -> Vec<String> {
    if !method.instructions.is_empty() {
        return features::body(class, method, renamed);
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
                .flat_map(|m| features::body(heir, m, renamed))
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
