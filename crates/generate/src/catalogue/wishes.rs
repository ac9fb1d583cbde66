//! Adds a person's help to a catalogue: seeds and factories, the calls that those make, and rules.

use std::collections::BTreeSet;
use std::sync::Arc;

use mendel_bytecode::{MemberRef, needs_no_guard};
use mendel_java::sequence::{Kind, Operation, Term};
use mendel_java::types::{Bindings, Type};
use mendel_java::value::Value;

use super::builder::Builder;
use super::generics;
use super::helpers::Files;
use super::jdk::is_of_jdk;
use super::model::{Call, CallId, Shape, TypeId, member_of};
use crate::help::Pattern;

/// The JDK's packages in which a call that the guard would pass is harmless with any argument.
const PLAIN_PACKAGES: [&str; 10] = [
    "java.lang",
    "java.lang.reflect",
    "java.math",
    "java.nio",
    "java.nio.charset",
    "java.text",
    "java.time",
    "java.util",
    "java.util.concurrent.atomic",
    "java.util.regex",
];

const MOST_VARIANTS: usize = 300;
/// The oddness of calling a seed, where a test could as well show its statements.
const OPAQUE: usize = 150;

#[derive(Debug, Default)]
pub(crate) struct Wishes {
    /// The help class.
    pub class: Option<String>,
    /// Seeds and factories.
    pub methods: Vec<MemberRef>,
    pub forbidden: Vec<Pattern>,
    pub favoured: Vec<Pattern>,
    pub files: Option<Files>,
    /// Whether two revisions are to be told apart, for which a sequence need not be a readable test.
    pub is_for_hunt: bool,
}

impl Builder<'_> {
    /// Returns the calls that give values, and the class literals that the help names.
    pub(super) fn add_help(&mut self) -> (Vec<CallId>, Vec<TypeId>) {
        let (api, wishes) = (self.api, self.wishes);
        let (mut factories, mut literals) = (Vec::new(), Vec::new());
        for member in &wishes.methods {
            let declared = api.class(&member.owner).map_or(&[][..], |it| api.declared_in(it));
            let Some(method) = declared.iter().find(|it| member_of(it) == *member) else {
                continue;
            };
            let call = self.call(method, None, Bindings::new(), [1, 1]);
            factories.extend(call);
            if Some(&member.owner) == wishes.class.as_ref() {
                self.catalogue.help.extend(call);
                if let Some(seed) = call.filter(|_| method.result.is_void()) {
                    self.catalogue.calls[usize::from(seed.0)].oddness = OPAQUE;
                }
                api.body(method).steps.iter().for_each(|it| self.add_step(it, &mut literals));
            }
        }
        let prefix = wishes.class.as_ref().map(|class| format!("{class}$"));
        let nested =
            api.classes().filter(|it| prefix.as_ref().is_some_and(|own| it.name.starts_with(own)));
        for class in nested.filter(|it| api.can_name(&it.name, self.package)) {
            literals.push(self.intern(&Type::named(&class.name)));
            let makers = api.declared_in(class).iter().filter(|it| !it.has_receiver());
            factories.extend(makers.filter_map(|it| self.call(it, None, Bindings::new(), [1, 1])));
        }
        self.offer_for(&factories);
        factories.extend(self.file_makers());
        (factories, literals)
    }

    /// A generic method is offered with the simplest type arguments, which a factory's result may
    /// not have. It is then offered with those of the factory too.
    fn offer_for(&mut self, factories: &[CallId]) {
        let catalogue = &self.catalogue;
        let made = factories.iter().map(|&it| &catalogue[catalogue[it].result].of);
        let made = BTreeSet::from_iter(made.filter(|it| !it.arguments().is_empty()));
        let mut variants = Vec::new();
        for Call { operation, operands, .. } in catalogue.offered.iter().map(|&it| &catalogue[it]) {
            let receiver = operands.first().filter(|_| operation.has_receiver());
            let generic =
                operation.parameters.iter().filter(|it| !it.declared.arguments().is_empty());
            for (parameter, result) in generic.flat_map(|it| made.iter().map(move |of| (it, of))) {
                let mut bindings = Bindings::new();
                if let Some(seen) = self.api.as_super(result, parameter.declared.name()) {
                    for pair in parameter.declared.arguments().iter().zip(seen.arguments()) {
                        match pair {
                            // javac captures the wildcard.
                            (Type::Variable(name), given) => {
                                drop(bindings.insert(name.clone(), given.clone()))
                            }
                            (declared, given) => self.api.infer(declared, given, &mut bindings),
                        }
                    }
                }
                let receiver = receiver.map(|&it| catalogue[it].of.clone());
                variants.extend(
                    (!bindings.is_empty()).then(|| (Arc::clone(operation), receiver, bindings)),
                );
            }
        }
        for (operation, receiver, bindings) in variants.into_iter().take(MOST_VARIANTS) {
            let call = self.call(&operation, receiver.as_ref(), bindings, [1, 1]);
            self.add_offer(call.filter(|it| !self.catalogue.offered.contains(it)));
        }
    }

    /// A rule may name an inherited method by the class that inherits it.
    pub(super) fn is_forbidden(&mut self, operation: &Operation, receiver: Option<&Type>) -> bool {
        let owners = [&*operation.owner].into_iter().chain(receiver.map(Type::name));
        let owners = owners.filter(|_| !self.wishes.forbidden.is_empty());
        let mut members = owners.map(|it| MemberRef { owner: it.into(), ..member_of(operation) });
        let named = members.find(|it| self.wishes.forbidden.iter().any(|rule| rule.names(it)));
        named.map(|it| self.catalogue.forbidden.push(it)).is_some()
    }

    /// A seed's statements can be copied only if the catalogue has their calls.
    fn add_step(&mut self, step: &Term, literals: &mut Vec<TypeId>) {
        for operand in step.operands() {
            if let Term::Literal(Value::Class { class }) = operand
                && !class.binary.starts_with('[')
                && self.can_name(&Type::named(&class.binary))
            {
                literals.push(self.intern(&Type::named(&class.binary)));
            }
        }
        let Some(operation) = step.operation() else { return };
        // This also has the class fetched, if it is not known yet.
        self.intern(&Type::named(&operation.owner));
        let package = mendel_java::names::package_of(&operation.owner);
        let is_safe = !is_of_jdk(&operation.owner)
            || operation.kind == Kind::Read
            || PLAIN_PACKAGES.contains(&package) && needs_no_guard(&member_of(operation));
        if is_safe && self.api.any_class(&operation.owner).is_some() {
            self.call_on_own_class(operation);
        }
    }

    fn call_on_own_class(&mut self, operation: &Arc<Operation>) -> Option<CallId> {
        let owner = generics::instance(self.api, &operation.owner, Bindings::new());
        let receiver = operation.has_receiver().then_some(&owner);
        receiver.is_none_or(|it| self.can_name(it)).then_some(())?;
        self.call(operation, receiver, Bindings::new(), [2, 2])
    }

    fn file_makers(&mut self) -> Vec<CallId> {
        let api = self.api;
        let helper = self.catalogue.helpers.iter().find(|it| it.files.is_some());
        let Some(class) = helper.and_then(|it| api.class(&it.name)) else { return Vec::new() };
        let own = api.declared_in(class).iter().filter(|it| it.is_static()).cloned();
        let views = ["toPath", "getPath"].map(|name| api.method("java.io.File", name, &[]));
        let all = Vec::from_iter(own.chain(views.into_iter().flatten()));
        all.iter().filter_map(|it| self.call_on_own_class(it)).collect()
    }

    /// Comes last, since it needs to know which types fit each other.
    pub(super) fn spread_help(&mut self, factories: &[CallId], literals: &[TypeId]) {
        let is_favoured = |call: &CallId| {
            let member = self.catalogue[*call].member();
            self.wishes.favoured.iter().any(|rule| rule.names(&member))
        };
        let all = (0..self.catalogue.calls.len()).map(|it| CallId(it as u16));
        let favoured =
            Vec::from_iter(all.filter(|it| !self.wishes.favoured.is_empty() && is_favoured(it)));
        for id in (0..self.catalogue.types.len()).map(|it| TypeId(it as u16)) {
            let catalogue = &self.catalogue;
            let gives = |call: &&CallId| catalogue.fits(catalogue[**call].result, id);
            let makes = favoured.iter().filter(|it| catalogue[id].makers.contains(it));
            let own = factories.iter().filter(gives).chain(makes).copied().collect();
            let fits = |of: &&TypeId| {
                let literal = Type::generic("java.lang.Class", vec![catalogue[**of].of.clone()]);
                matches!(catalogue[id].shape, Shape::Class(_))
                    && self.api.fits(&literal, &catalogue[id].of)
            };
            let classes = Vec::from_iter(literals.iter().filter(fits).copied());
            let info = self.info(id);
            info.factories = own;
            if let Shape::Class(known) = &mut info.shape {
                known.extend(classes);
            }
        }
        self.catalogue.favoured = [&self.catalogue.help[..], &favoured].concat();
    }
}
