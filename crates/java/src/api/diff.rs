//! Two builds side by side, and old names, types and terms as the new build has them.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::classes::Profile;
use super::similarity::Match;
use super::surface::{Api, is_named};
use crate::names::package_of;
use crate::sequence::{Operation, Term};
use crate::types::Type;

pub struct ApiDiff<'a> {
    pub old: &'a Api,
    pub new: &'a Api,
    /// What each removed class may have become, once somebody has asked.
    matches: RefCell<BTreeMap<String, Vec<Match<String>>>>,
    pub(super) profiles: OnceCell<Vec<Profile<'a>>>,
    /// For each word of the new code, the number of classes that use it.
    pub(super) spread: OnceCell<HashMap<String, usize>>,
    added: OnceCell<Vec<Arc<Operation>>>,
}

impl<'a> ApiDiff<'a> {
    pub fn new(old: &'a Api, new: &'a Api) -> Self {
        Self {
            old,
            new,
            matches: RefCell::default(),
            profiles: OnceCell::new(),
            spread: OnceCell::new(),
            added: OnceCell::new(),
        }
    }

    pub fn is_class_removed(&self, binary: &str) -> bool {
        self.old.class(binary).is_some() && self.new.class(binary).is_none()
    }

    pub fn is_package_removed(&self, package: &str) -> bool {
        let is_in = |api: &Api| api.classes().any(|class| package_of(&class.name) == package);
        is_in(self.old) && !is_in(self.new)
    }

    /// The classes that a removed one may have become, best first.
    pub fn class_matches(&self, binary: &str) -> Vec<Match<String>> {
        let Some(old) = self.old.class(binary).filter(|old| is_named(old)) else {
            return Vec::new();
        };
        if self.new.class(binary).is_some() {
            return Vec::new();
        }
        if let Some(known) = self.matches.borrow().get(binary) {
            return known.clone();
        }
        let found = self.find_class(old);
        self.matches.borrow_mut().insert(binary.into(), found.clone());
        found
    }

    /// Whether the class's work went into one that is too unlike it for a rename.
    pub fn is_replaced(&self, binary: &str) -> bool {
        self.class_matches(binary)
            .first()
            .is_some_and(|best| !best.is_clear() && !best.has_same_code)
    }

    /// The name that an old class, or an array of it, has in the new build.
    pub fn new_name(&self, old: &str) -> String {
        let element = old.trim_end_matches("[]");
        let successor = self.class_matches(element).into_iter().next();
        successor.map_or(old.into(), |best| best.element + &old[element.len()..])
    }

    pub fn new_type(&self, old: &Type) -> Type {
        old.mapped(&|part| {
            let Type::Named { name, arguments } = part else { return None };
            let name = self.new_name(name);
            let is_kept = self.new.class(&name).is_none()
                || self.new.type_parameters(&name).len() == arguments.len();
            let arguments = arguments.iter().filter(|_| is_kept).map(|it| self.new_type(it));
            Some(Type::generic(&name, arguments.collect()))
        })
    }

    /// The member of the same name and parameters that the successor of `class` has, if any.
    pub fn survivor(&self, old: &Operation, class: &str) -> Option<Arc<Operation>> {
        let mut declared = self.new.ancestry(&self.new_name(class)).into_iter();
        let depth = if old.name == "<init>" { 1 } else { usize::MAX };
        let members = declared.by_ref().take(depth).flat_map(|class| self.new.declared_in(class));
        members.into_iter().find(|new| self.is_same_member(old, new)).cloned()
    }

    pub fn is_same_member(&self, old: &Operation, new: &Operation) -> bool {
        (old.kind, &old.name) == (new.kind, &new.name)
            && (old.is_field() || self.has_same_parameters(old, new))
    }

    pub fn has_same_parameters(&self, old: &Operation, new: &Operation) -> bool {
        old.parameters.len() == new.parameters.len()
            && old.parameters.iter().zip(&new.parameters).all(|(old, new)| {
                old.erased == new.erased || self.new_name(&old.erased) == new.erased
            })
    }

    /// A term of the old build in the new one's operations; `None` if one of them is gone.
    pub fn new_term(&self, old: &Term) -> Option<Term> {
        old.rebuilt(&|part| match part {
            Term::Apply(operation, operands) if self.old.class(&operation.owner).is_some() => {
                let new = self.survivor(&operation, &operation.owner)?;
                (new.is_static() == operation.is_static()).then_some(Term::Apply(new, operands))
            }
            Term::Input(slot, of) => Some(Term::Input(slot, self.new_type(&of))),
            Term::Unknown => None,
            other => Some(other),
        })
    }

    /// The operations that the new build has and the old one lacked under that class's name.
    pub fn added(&self) -> &[Arc<Operation>] {
        self.added.get_or_init(|| {
            let changed = self
                .new
                .classes()
                .filter(|new| is_named(new) && self.old.class(&new.name) != Some(new));
            let operations = changed.flat_map(|class| self.new.declared_in(class));
            operations.filter(|new| self.is_added(new)).cloned().collect()
        })
    }

    pub fn is_added(&self, new: &Operation) -> bool {
        let had =
            self.old.any_class(&new.owner).map_or(&[][..], |class| self.old.declared_in(class));
        !had.iter().any(|old| {
            (old.kind, &old.name, &old.descriptor) == (new.kind, &new.name, &new.descriptor)
        })
    }
}
