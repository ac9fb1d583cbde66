//! One member that cannot be used as before, with what its sites have to offer.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use mendel_java::api::similarity::of_words;
use mendel_java::api::{Api, Vocabulary, access};
use mendel_java::names::simple_name;
use mendel_java::sequence::{Kind, Operation, Priced, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;
use mendel_java::value::Value;

use super::discover::Sites;
use super::fix::Offer;
use super::uses::{calls_super_implicitly, qualifier};
use super::values::conversions;
use super::world::World;

/// The cost of passing a value to a parameter with which it shares nothing but the type.
pub const UNRELATED: f64 = 0.2;

pub struct Problem<'a> {
    pub world: &'a World<'a>,
    pub old: &'a Arc<Operation>,
    /// The old class through which it is used.
    pub class: &'a str,
    pub sites: &'a [Node<'a>],
    /// All that the tests run into, this change included.
    pub changes: &'a Sites<'a>,
    /// The words of the main code that the tests ran through on the old side.
    pub executed: &'a Vocabulary,
    /// The old receiver and arguments.
    pub inputs: Vec<Input>,
    /// The added values so far, since a search asks for the same ones again and again.
    pub(super) added: RefCell<HashMap<Operand, Vec<Offer>>>,
    /// Likewise, the operations that give a value of each class.
    pub(super) producers: RefCell<HashMap<String, Vec<Priced<Arc<Operation>>>>>,
}

/// The type, the operation and the position of an operand.
type Operand = (Type, Arc<Operation>, usize);

pub struct Input {
    pub slot: Slot,
    pub name: String,
    pub declared: Type,
    /// The narrower type that all sites pass, or else the declared one.
    pub passed: Type,
    /// The fields that the old code stored it in.
    fields: Vec<String>,
}

impl Input {
    pub fn term(&self) -> Term {
        let known = if self.declared.is_primitive() { &self.declared } else { &self.passed };
        Term::Input(self.slot.clone(), known.clone())
    }
}

impl<'a> Problem<'a> {
    pub fn new(
        world: &'a World<'a>,
        old: &'a Arc<Operation>,
        class: &'a str,
        sites: &'a [Node<'a>],
        changes: &'a Sites<'a>,
        executed: &'a Vocabulary,
    ) -> Self {
        let input = |slot, name: &str, declared: Type, passed: Vec<Node>, fields| {
            let mut types: Vec<Type> = passed.iter().map(|it| world.type_of(*it)).collect();
            types.retain(|it| it.name() != "null");
            types.dedup();
            let declared = world.diff.new_type(&declared);
            let passed = types.pop().filter(|_| types.is_empty()).unwrap_or(declared.clone());
            Input { slot, name: name.into(), declared, passed, fields }
        };
        let receivers: Vec<Node> = sites.iter().filter_map(|site| qualifier(*site)).collect();
        let bindings =
            receivers.first().map(|it| world.diff.old.bindings(&it.static_type(), &old.owner));
        let receiver = old
            .has_receiver()
            .then(|| input(Slot::Receiver, "", Type::named(class), receivers, Vec::new()));
        let arguments = old.parameters.iter().enumerate().map(|(index, parameter)| {
            let is_spread = old.is_varargs() && index + 1 == old.parameters.len();
            let passed =
                sites.iter().filter(|_| !is_spread).filter_map(|site| argument_at(*site, index));
            let declared = parameter.declared.substituted(&bindings.clone().unwrap_or_default());
            input(
                Slot::Argument(index),
                &parameter.name,
                declared,
                passed.collect(),
                world.diff.old.fields_fed_by(old, index),
            )
        });
        Self {
            world,
            old,
            class,
            sites,
            changes,
            executed,
            inputs: receiver.into_iter().chain(arguments).collect(),
            added: RefCell::default(),
            producers: RefCell::default(),
        }
    }

    pub fn api(&self) -> &'a Api {
        self.world.diff.new
    }

    /// The class that has taken the old one's place.
    pub fn home(&self) -> String {
        self.world.diff.new_name(self.class)
    }

    /// The type of the old result as the sites see it, in the new build's names.
    pub fn result(&self) -> Type {
        let seen = self.sites.iter().find(|site| site.is_call() && self.old.result.has_variable());
        let own = seen.map_or(self.old.result.clone(), |site| site.static_type());
        self.world.diff.new_type(&own)
    }

    /// Whether the tests only override or implement the member, and never call it.
    pub fn is_only_declared(&self) -> bool {
        self.sites.iter().all(|site| site.is("METHOD") || site.is("LAMBDA_EXPRESSION"))
    }

    pub fn can_use(&self, operation: &Operation) -> bool {
        let is_subclass = |site: &Node| {
            site.is("METHOD")
                || site.name() == "super"
                || site.child("classBody").is_some()
                || calls_super_implicitly(*site)
        };
        let is_for_subclasses =
            self.old.access & access::PROTECTED != 0 || self.sites.iter().any(is_subclass);
        let is_open = operation.access & (access::PUBLIC | access::PROTECTED) != 0;
        (is_for_subclasses && is_open && operation.kind == self.old.kind)
            || self
                .sites
                .iter()
                .any(|site| self.api().can_use(operation, &site.unit.header.package))
    }

    pub fn can_write(&self, term: &Term) -> bool {
        term.parts().all(|part| match part {
            Term::Apply(operation, _) => self.can_use(operation),
            Term::Literal(Value::Class { class }) => {
                !self.world.diff.is_class_removed(&class.binary)
            }
            Term::Operator(name, _) => *name == "length" || !name.starts_with(char::is_alphabetic),
            other => *other != Term::Unknown,
        })
    }

    pub fn conversions(&self, value: &Term, name: &str, wanted: &Type) -> Vec<Offer> {
        self.sites
            .first()
            .map(|site| conversions(self.world, *site, value, name, wanted))
            .unwrap_or_default()
    }

    /// The cost of passing an input to a parameter, by their names and by where each is stored.
    pub fn distance(&self, input: &Input, new: &Operation, index: usize) -> f64 {
        let name = &new.parameters[index].name;
        if !name.is_empty() && *name == input.name {
            return 0.0;
        }
        let fields = self.api().fields_fed_by(new, index);
        if fields.iter().any(|field| input.fields.contains(field) || *field == input.name) {
            return 0.02;
        }
        let own_name = (new.parameters.len() == 1 && new.kind == Kind::Method).then_some(&new.name);
        let names = [name].into_iter().chain(own_name).chain(&fields);
        let likeness = names.map(|name| of_words(name, &input.name)).fold(0.0, f64::max);
        UNRELATED - 0.17 * likeness
    }

    /// From 0 to 1: how much an operation has to do with the old member, by its name or by its code.
    pub fn relevance(&self, new: &Operation) -> f64 {
        let diff = &self.world.diff;
        let is_maker = self.old.kind == Kind::Constructor || diff.is_replaced(self.class);
        let class = if is_maker { simple_name(self.class) } else { "" };
        let names = [self.old.plain_name(), class].map(|name| of_words(name, new.plain_name()));
        let words = self.api().vocabulary_of(new);
        let by_code = if words.len() > 1 { diff.share(&words, self.executed) } else { 0.0 };
        (2.0 * names[0].max(names[1])).min(1.0).max(by_code)
    }
}

/// The expression that a site passes at a position; an assignment passes its value.
pub fn argument_at(site: Node, index: usize) -> Option<Node> {
    if site.is("ASSIGNMENT") {
        site.child("expression")
    } else {
        site.arguments().get(index).copied()
    }
}
