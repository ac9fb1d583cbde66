//! Values that names give away: a default that is called after the parameter, and a flag that
//! the old member had in its name.

use std::sync::Arc;

use mendel_java::api::similarity::has_words;
use mendel_java::names::simple_name;
use mendel_java::sequence::{Kind, Operation, Term};
use mendel_java::types::Type;
use mendel_java::value::Value;

use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

/// What turns a word into its opposite, joined to it or before it.
const NEGATIONS: [&str; 7] = ["de", "un", "non", "non_", "no_", "not_", "without_"];

impl Problem<'_> {
    /// `DEFAULT_TOLERANCE` for `tolerance`, or its value if the tests cannot read it.
    pub fn declared_defaults(&self, wanted: &Type, new: &Operation, index: usize) -> Vec<Offer> {
        let api = self.api();
        let is_default = |field: &Arc<Operation>| {
            field.kind == Kind::Read
                && field.is_static()
                && has_words(&field.name, "default")
                && has_words(&field.name, &new.parameters[index].name)
                && api.fits(&field.result, wanted)
        };
        let value = |field: Arc<Operation>| match self.can_use(&field) {
            true => Some(Term::apply(&field, [])),
            false => api.initial_values(&field).pop().filter(Term::is_closed),
        };
        let values = api.members(&new.owner).into_iter().filter(is_default).filter_map(value);
        values.map(|value| Offer::new(value, 0.2, Footing::Clear)).collect()
    }

    /// `true` for `ignoreCase` where `findIgnoreCase` has become `find`.
    pub fn flag_in_old_name(&self, wanted: &Type, new: &Operation, index: usize) -> Option<Offer> {
        let flag = &new.parameters[index].name;
        let name =
            |class: &str, member: &Operation| format!("{}_{}", simple_name(class), member.name);
        let (was, now) = (name(self.class, self.old), name(&new.owner, new));
        let is_lost = |words: &str| has_words(&was, words) && !has_words(&now, words);
        let is_negated = NEGATIONS.iter().any(|start| is_lost(&format!("{start}{flag}")));
        let is_flag = wanted.unboxed().name() == "boolean" && !flag.is_empty();
        let value = Term::Literal(Value::Boolean { value: !is_negated });
        (is_flag && (is_negated || is_lost(flag))).then(|| Offer::new(value, 0.15, Footing::Clear))
    }
}
