//! Finds the ways to get a value of a type: literals, lambdas, constructors, factories,
//! constants, builders and subtypes.

use std::sync::Arc;

use mendel_java::api::access;
use mendel_java::names::package_of;
use mendel_java::sequence::{Kind, Operation};
use mendel_java::types::{Bindings, OBJECT, Type};

use super::builder::Builder;
use super::generics::{self, STRING};
use super::jdk::{self, is_of_jdk};
use super::model::{CallId, Shape, TypeId};

/// From this depth on, a maker may take only numbers and strings.
const DEEPEST: usize = 4;
const MOST_SUBTYPES: usize = 8;
const MOST_MAKERS: usize = 24;
const MOST_CONSTANTS: usize = 64;
/// The oddness of a maker that has more natural rivals.
const DETOUR: usize = 14;

/// What stands for an `Object`, a `Number` or a `Comparable`.
const SIMPLE: [&str; 10] = [
    STRING,
    STRING,
    "java.lang.Integer",
    "java.lang.Long",
    "java.lang.Double",
    "java.lang.Float",
    "java.lang.Boolean",
    "java.lang.Character",
    "java.math.BigDecimal",
    "java.math.BigInteger",
];
const COMPOSITE: [&str; 3] = ["java.lang.String[]", "int[]", "java.util.Date"];
const CLASS_LITERALS: [&str; 10] = [
    STRING,
    OBJECT,
    "java.lang.Integer",
    "java.lang.Long",
    "java.util.List",
    "java.util.ArrayList",
    "java.util.concurrent.TimeUnit",
    "int",
    "double",
    "java.lang.String[]",
];

impl Builder<'_> {
    pub(super) fn find_makers(&mut self, id: TypeId, depth: usize) {
        let declared = self.info(id).of.clone();
        if let Some(element) = declared.element() {
            self.operand(&element.upper_bound(), depth);
        }
        if self.info(id).shape != Shape::Object {
            return;
        }
        let wanted = generics::without_wildcards(self.api, &declared);
        let shape = self.class_shape(&declared);
        let shape = shape.or_else(|| self.any_shape(&declared, depth));
        let shape = shape.or_else(|| self.lambda_shape(&wanted, depth));
        let operations = match shape {
            Some(Shape::Any(_)) if wanted.name() == OBJECT => {
                Vec::from_iter(self.api.method(OBJECT, "<init>", &[]))
            }
            Some(Shape::Class(_)) => Vec::new(),
            Some(Shape::Any(_)) if wanted.name() != "java.lang.CharSequence" => Vec::new(),
            _ => self.candidates(&wanted),
        };
        let (constants, calls): (Vec<_>, Vec<_>) = operations.iter().partition(|it| it.is_field());
        let mut makers = Vec::new();
        for (operations, most) in [(constants, MOST_CONSTANTS), (calls, MOST_MAKERS)] {
            let made = operations.into_iter().filter_map(|it| self.maker(it, &wanted, depth));
            makers.extend(made.take(most));
        }
        let catalogue = &self.catalogue;
        let is_object =
            |of: &&TypeId| !catalogue[**of].of.is_plain() && catalogue[**of].of.element().is_none();
        let distance = |call: CallId| self.distance(&catalogue[call].operation, wanted.name());
        let nearest = makers.iter().map(|&call| distance(call)).min();
        let is_detour = |call: CallId| Some(distance(call)) != nearest;
        makers.sort_by_key(|&call| {
            (is_detour(call), catalogue[call].operands.iter().filter(is_object).count())
        });
        let natural = makers.partition_point(|&call| !is_detour(call));
        for call in &makers[natural..] {
            let call = &mut self.catalogue.calls[usize::from(call.0)];
            call.oddness = call.oddness.max(if call.is_offered { 0 } else { DETOUR });
        }
        let info = self.info(id);
        (info.makers, info.natural_makers) = (makers, natural);
        info.shape = shape.unwrap_or(Shape::Object);
    }

    /// Ranks a maker: the class's own or its builder's, a subtype's, a stub's, and anybody else's.
    fn distance(&self, maker: &Operation, class: &str) -> u8 {
        let owner = &maker.owner;
        match self.api.extends(owner, class) {
            _ if is_of_jdk(owner) || owner.starts_with(class) || self.is_subject(owner) => 0,
            true if self.catalogue.is_helper(owner) => 2,
            true => 1,
            false => 3,
        }
    }

    fn class_shape(&mut self, wanted: &Type) -> Option<Shape> {
        if !matches!(wanted.name(), "java.lang.Class" | "java.lang.reflect.Type") {
            return None;
        }
        let names = CLASS_LITERALS.into_iter().chain(self.subject.iter().map(String::as_str));
        let named = wanted.arguments().first().map(|it| Type::named(&it.erased()));
        let mut classes = Vec::from_iter(names.map(Type::named).chain(named));
        classes.extend(self.own_class_literals());
        let literal = |of: &Type| Type::generic("java.lang.Class", vec![of.boxed()]);
        classes.retain(|of| self.can_name(of) && self.api.fits(&literal(of), wanted));
        Some(Shape::Class(classes.iter().map(|of| self.intern(of)).collect()))
    }

    fn any_shape(&mut self, wanted: &Type, depth: usize) -> Option<Shape> {
        let mut simple = Vec::from(SIMPLE.map(Type::named));
        simple.retain(|it| self.api.fits(it, wanted) && it != wanted);
        if wanted.name() == OBJECT {
            let [text, object] = [STRING, OBJECT].map(Type::named);
            simple.extend(COMPOSITE.map(Type::named));
            simple.push(Type::generic("java.util.List", vec![object.clone()]));
            simple.push(Type::generic("java.util.Map", vec![text, object]));
            let own =
                self.subject.first().map(|it| generics::instance(self.api, it, Bindings::new()));
            simple.extend(own.filter(|it| self.can_name(it)));
        }
        (!simple.is_empty())
            .then(|| Shape::Any(simple.iter().map(|of| self.operand(of, depth + 1)).collect()))
    }

    fn lambda_shape(&mut self, wanted: &Type, depth: usize) -> Option<Shape> {
        let class = self.api.any_class(wanted.name())?;
        let is_role = matches!(wanted.name(), "java.lang.Iterable" | "java.util.Comparator");
        if class.access & (access::INTERFACE | access::ANNOTATION) != access::INTERFACE
            || !self.has_lambdas
            || is_role
        {
            return None;
        }
        let mut members = self.api.members(wanted.name());
        members.retain(|it| it.is_abstract() && it.name != "equals");
        let [only] = &members[..] else { return None };
        let bindings = self.api.bindings(wanted, &only.owner);
        let plain = |of: &Type| of.substituted(&bindings).upper_bound();
        if !only.variables.is_empty() || !self.can_name(&plain(&only.result)) {
            return None;
        }
        let parameters =
            only.parameters.iter().map(|it| self.intern(&plain(&it.declared))).collect();
        Some(Shape::Lambda { parameters, result: self.operand(&plain(&only.result), depth + 1) })
    }

    /// The operations that may give the type, the most natural first.
    fn candidates(&self, wanted: &Type) -> Vec<Arc<Operation>> {
        let (api, name) = (self.api, wanted.name());
        let gives_it = |it: &Arc<Operation>| api.extends(&it.erased_result(), name);
        let mut found = Vec::new();
        if is_of_jdk(name) {
            for (class, member, parameters) in jdk::makers() {
                let declared = api.any_class(class).map_or(&[][..], |it| api.declared_in(it));
                let is_it = |it: &&Arc<Operation>| {
                    let is_constant =
                        member == "*" && it.kind == Kind::Read && it.access & access::ENUM != 0;
                    is_constant || (it.name == member && it.erased_parameters() == parameters)
                };
                found.extend(declared.iter().filter(is_it).filter(|it| gives_it(it)).cloned());
            }
        }
        let is_helper = |class: &str| self.catalogue.is_helper(class);
        let heirs = api.classes().filter(|it| it.name != name && api.extends(&it.name, name));
        let (stubs, heirs): (Vec<_>, Vec<_>) = heirs.partition(|it| is_helper(&it.name));
        let mut heirs = Vec::from_iter(
            heirs.iter().map(|it| it.name.as_str()).filter(|it| api.can_name(it, self.package)),
        );
        heirs.sort_by_cached_key(|heir| self.remoteness(heir));
        // Where the JDK has its own, a few of the project's are enough.
        heirs.truncate(if found.is_empty() { MOST_SUBTYPES } else { 3 });
        let is_near =
            |heir: &str| package_of(heir) == self.package && !name.starts_with("java.lang.");
        heirs.retain(|heir| found.is_empty() || self.is_subject(heir) || is_near(heir));
        let mut by_class = Vec::new();
        for class in [name].into_iter().chain(heirs.iter().copied()) {
            let declared = api.any_class(class).map_or(&[][..], |it| api.declared_in(it)).iter();
            let mut makers = Vec::from_iter(
                declared
                    .filter(|&it| {
                        !it.has_receiver()
                            && gives_it(it)
                            && (!is_of_jdk(class) || it.access & access::ENUM != 0)
                    })
                    .cloned(),
            );
            makers.retain(|it| api.can_use(it, self.package) && !api.is_enum_lookup(it));
            makers.sort_by_key(|it| {
                (it.is_deprecated, it.kind != Kind::Constructor, it.parameters.len())
            });
            makers.retain(|it| !found.contains(it));
            by_class.push(makers);
        }
        let of_stubs = stubs.iter().flat_map(|stub| api.declared_in(stub));
        by_class.push(of_stubs.filter(|it| it.kind == Kind::Constructor).cloned().collect());
        // Factories elsewhere, and builders.
        let homes = [name].into_iter().chain(heirs).filter(|it| found.is_empty() && !is_of_jdk(it));
        let others = homes.flat_map(|it| api.producers_of(it));
        let mut others = Vec::from_iter(
            others
                .filter(|it| {
                    !api.extends(&it.owner, name)
                        && !is_helper(&it.owner)
                        && it.kind != Kind::Constructor
                        && api.can_use(it, self.package)
                })
                .cloned(),
        );
        others.sort_by_cached_key(|it| {
            (
                !it.owner.starts_with(name),
                it.has_receiver(),
                it.name.starts_with("get"),
                it.parameters.len(),
            )
        });
        let is_enum = api.any_class(name).is_some_and(|it| it.access & access::ENUM != 0);
        others.truncate(if is_enum { 0 } else { 8 });
        by_class.push(others);
        // Each class has a turn before any has a second.
        let longest = by_class.iter().map(Vec::len).max().unwrap_or(0);
        found.extend(
            (0..longest)
                .flat_map(|turn| by_class.iter().filter_map(move |it| it.get(turn).cloned())),
        );
        found
    }

    fn is_subject(&self, class: &str) -> bool {
        self.subject.iter().any(|it| it == class)
    }

    /// Low for a subtype that is near the class under test and easy to make.
    fn remoteness(&self, class: &str) -> (bool, usize, bool) {
        let info = self.api.any_class(class);
        let declared = info.map_or(&[][..], |it| self.api.declared_in(it)).iter();
        let makers = declared.filter(|it| {
            !it.has_receiver() && it.erased_result() == class && self.api.can_use(it, self.package)
        });
        let objects =
            makers.map(|it| it.parameters.iter().filter(|it| !it.declared.is_plain()).count());
        (
            !self.is_subject(class),
            objects.min().unwrap_or(usize::MAX),
            package_of(class) != self.package,
        )
    }

    fn maker(&mut self, operation: &Arc<Operation>, wanted: &Type, depth: usize) -> Option<CallId> {
        let is_simple = !operation.has_receiver()
            && operation
                .parameters
                .iter()
                .all(|it| it.declared.element().unwrap_or(&it.declared).is_plain());
        if depth >= DEEPEST && !is_simple {
            return None;
        }
        let mut bindings = Bindings::new();
        self.api.infer(&operation.result, wanted, &mut bindings);
        let owner = generics::instance(self.api, &operation.owner, bindings.clone());
        let receiver = operation.has_receiver().then_some(&owner);
        if receiver.is_some_and(|it| !self.can_name(it)) {
            return None;
        }
        let call = self.call(operation, receiver, bindings, [depth + 1, depth])?;
        self.api.fits(&self.catalogue[self.catalogue[call].result].of, wanted).then_some(call)
    }
}
