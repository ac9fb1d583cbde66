//! Builds a catalogue outwards from the class under test: what makes the operands of its calls,
//! what can be done with their results, and so on for a few levels.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use mendel_bytecode::opcode::{ALOAD_3, ILOAD, PUTSTATIC};
use mendel_java::api::{Api, access};
use mendel_java::names::package_of;
use mendel_java::sequence::{Kind, Operation};
use mendel_java::types::{Bindings, OBJECT, Type};

use super::generics::{self, classes_in};
use super::helpers::Helper;
use super::model::{Call, CallId, Catalogue, Shape, TypeId, TypeInfo};
use super::wishes::Wishes;
use crate::number::Scalar;

/// Beyond these no more types are looked into, which keeps all numbers within 16 bits.
const MOST_TYPES: usize = 900;
const MOST_CALLS: usize = 20_000;
/// A type that names more classes, such as the result of nesting lists again and again, is erased.
const MOST_CLASSES_IN_TYPE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Operand,
    Result,
}

pub(super) struct Builder<'a> {
    pub api: &'a Api,
    /// The class under test and those inside it.
    pub subject: &'a [String],
    pub package: &'a str,
    pub has_lambdas: bool,
    pub wishes: &'a Wishes,
    pub catalogue: Catalogue,
    type_ids: HashMap<Type, TypeId>,
    call_ids: HashMap<(Arc<Operation>, Vec<TypeId>, TypeId), CallId>,
    pending: VecDeque<(TypeId, Role, usize)>,
    queued: HashSet<(TypeId, Role)>,
    unknown: BTreeSet<String>,
}

/// Also returns the classes that `api` lacks. With those added, a second build finds more.
pub(crate) fn build(
    api: &Api,
    subject: &[String],
    helpers: &[Helper],
    wishes: &Wishes,
    release: u32,
) -> (Catalogue, BTreeSet<String>) {
    let mut builder = Builder {
        api,
        subject,
        package: subject.first().map_or("", |name| package_of(name)),
        has_lambdas: release >= 8,
        wishes,
        catalogue: Catalogue { helpers: helpers.into(), ..Catalogue::default() },
        type_ids: HashMap::new(),
        call_ids: HashMap::new(),
        pending: VecDeque::new(),
        queued: HashSet::new(),
        unknown: BTreeSet::new(),
    };
    for class in subject.iter().filter(|class| api.can_name(class, package_of(class))) {
        builder.offer(class);
    }
    let (factories, literals) = builder.add_help();
    while let Some((id, role, depth)) = builder.pending.pop_front() {
        if builder.catalogue.types.len() < MOST_TYPES && builder.catalogue.calls.len() < MOST_CALLS
        {
            match role {
                Role::Operand => builder.find_makers(id, depth),
                Role::Result => builder.find_methods(id, depth),
            }
        }
    }
    let types = &builder.catalogue.types;
    let pairs = types.iter().flat_map(|from| types.iter().map(move |to| (&from.of, &to.of)));
    builder.catalogue.fits = pairs.map(|(from, to)| can_stand_for(api, from, to)).collect();
    builder.spread_help(&factories, &literals);
    (builder.catalogue, builder.unknown)
}

/// Stricter than Java: a number keeps its type, so that no call depends on widening or unboxing.
fn can_stand_for(api: &Api, from: &Type, to: &Type) -> bool {
    if from.is_void() || from.is_primitive() || to.is_primitive() {
        return from == to && !from.is_void();
    }
    let is_related =
        from.element().is_some() || to.name() == OBJECT || api.extends(from.name(), to.name());
    let is_unknown = |it: &Type| matches!(it, Type::Wildcard { .. });
    let guesses = from.arguments().iter().any(is_unknown) && !to.arguments().iter().all(is_unknown);
    is_related && api.fits(from, to) && (from == to || !guesses)
}

impl Builder<'_> {
    fn offer(&mut self, class: &str) {
        let own = generics::instance(self.api, class, Bindings::new());
        for operation in self.api.members(class) {
            let is_own = operation.owner == class;
            let is_offered = match operation.kind {
                Kind::Read => false,
                _ if operation.has_receiver() => self.is_callable_on(&operation, class),
                _ => is_own && !self.api.is_enum_lookup(&operation),
            };
            if is_offered && (is_own || operation.owner != OBJECT) {
                let receiver = operation.has_receiver().then_some(&own);
                let call = self.call(&operation, receiver, Bindings::new(), [1, 1]);
                self.add_offer(call);
            }
        }
        if self.wishes.is_for_hunt {
            self.offer_for_hunt(class, &own);
        }
        let serial = self.catalogue.helpers.iter().find(|it| it.stub.is_none());
        if let Some(round_trip) =
            serial.and_then(|it| self.api.method(&it.name, "roundTrip", &[OBJECT]))
            && self.api.extends(class, "java.io.Serializable")
        {
            let call = self.call(&round_trip, None, Bindings::from([("T".into(), own)]), [1, 1]);
            self.add_offer(call);
        }
    }

    pub fn add_offer(&mut self, call: Option<CallId>) {
        let Some(call) = call else { return };
        self.catalogue.calls[usize::from(call.0)].is_offered = true;
        self.catalogue.offered.push(call);
    }

    pub fn info(&mut self, id: TypeId) -> &mut TypeInfo {
        &mut self.catalogue.types[usize::from(id.0)]
    }

    pub fn intern(&mut self, of: &Type) -> TypeId {
        if let Some(&id) = self.type_ids.get(of) {
            return id;
        }
        let is_unknown = |name: &&str| name.contains('.') && self.api.any_class(name).is_none();
        self.unknown.extend(classes_in(of).into_iter().filter(is_unknown).map(String::from));
        let shape = match (Scalar::named(of.unboxed().name()), of.element()) {
            (Some(kind), _) => Shape::Scalar(kind),
            (_, Some(element)) => Shape::Array(self.intern(&element.upper_bound())),
            _ if of.is_void() => Shape::Void,
            _ if of.name() == generics::STRING => Shape::Text,
            _ => Shape::Object,
        };
        let id = TypeId(self.catalogue.types.len() as u16);
        let (makers, methods, observers) = Default::default();
        self.catalogue.types.push(TypeInfo {
            of: of.clone(),
            shape,
            makers,
            natural_makers: 0,
            factories: Vec::new(),
            methods,
            observers,
            parts: Vec::new(),
        });
        self.type_ids.insert(of.clone(), id);
        id
    }

    /// A type of which values have to be made.
    pub fn operand(&mut self, of: &Type, depth: usize) -> TypeId {
        self.enqueue(of, Role::Operand, depth)
    }

    fn enqueue(&mut self, of: &Type, role: Role, depth: usize) -> TypeId {
        let id = self.intern(of);
        if self.queued.insert((id, role)) {
            let place = self.pending.partition_point(|entry| entry.2 <= depth);
            self.pending.insert(place, (id, role, depth));
        }
        id
    }

    pub fn can_name(&self, of: &Type) -> bool {
        classes_in(of).iter().all(|class| self.api.can_name(class, self.package))
    }

    /// Adds a call, if a test may make it. `depths` are those of its operands and of its result.
    pub fn call(
        &mut self,
        operation: &Arc<Operation>,
        receiver: Option<&Type>,
        mut bindings: Bindings,
        depths: [usize; 2],
    ) -> Option<CallId> {
        if !self.api.can_use(operation, self.package) || self.is_unfit(operation) {
            return None;
        }
        if self.is_forbidden(operation, receiver) {
            return None;
        }
        let mut is_raw = false;
        if let Some(receiver) = receiver {
            let of_class = self.api.bindings(receiver, &operation.owner);
            is_raw = of_class.is_empty() && !self.api.type_parameters(&operation.owner).is_empty();
            let is_wild = |it: &Type| matches!(it, Type::Wildcard { .. });
            if of_class.values().any(is_wild)
                && operation.parameters.iter().any(|it| it.declared.has_variable())
            {
                return None;
            }
            is_raw |= of_class.values().any(is_wild);
            bindings.retain(|name, _| operation.variables.iter().any(|it| it.0 == *name));
            let is_hidden = |name: &String| operation.variables.iter().any(|it| it.0 == *name);
            bindings.extend(of_class.into_iter().filter(|(name, _)| !is_hidden(name)));
        } else if operation.kind == Kind::Constructor {
            generics::complete(
                self.api,
                &self.api.type_parameters(&operation.owner),
                &mut bindings,
            );
        }
        generics::complete(self.api, &operation.variables, &mut bindings);
        let resolved = |declared: &Type, erased: &str| {
            let full = declared.substituted(&bindings).upper_bound();
            let is_plain = !is_raw
                && !declared.substituted(&bindings).has_variable()
                && classes_in(&full).len() <= MOST_CLASSES_IN_TYPE;
            [is_plain.then_some(full), Some(Type::named(erased))]
                .into_iter()
                .flatten()
                .find(|it| self.can_name(it))
        };
        let parameters = operation.parameters.iter().map(|it| resolved(&it.declared, &it.erased));
        let parameters: Vec<Type> = parameters.collect::<Option<_>>()?;
        let result =
            resolved(&operation.result, &operation.erased_result()).unwrap_or(Type::named(OBJECT));
        let operands = receiver.into_iter().chain(&parameters);
        let operands = Vec::from_iter(operands.map(|of| self.operand(of, depths[0])));
        let result = self.enqueue(&result, Role::Result, depths[1]);
        let next = CallId(self.catalogue.calls.len() as u16);
        let id =
            *self.call_ids.entry((Arc::clone(operation), operands.clone(), result)).or_insert(next);
        if id == next {
            let is_rival = |it: &&Arc<Operation>| {
                (it.kind, &it.name) == (operation.kind, &operation.name)
                    && (it.parameters.len() == parameters.len()
                        || it.is_varargs()
                        || operation.is_varargs())
            };
            let members = self.api.members(receiver.map_or(&operation.owner, Type::name));
            let is_overloaded = members.iter().filter(is_rival).count() > 1;
            let is_internal = self.is_internal(operation);
            let oddness = 6 * usize::from(operation.is_deprecated) + 8 * usize::from(is_internal);
            let unknown = operation.throws.iter().filter(|it| self.api.any_class(it).is_none());
            self.unknown.extend(unknown.cloned());
            let operation = Arc::clone(operation);
            self.catalogue.calls.push(Call {
                operation,
                operands,
                result,
                is_overloaded,
                is_offered: false,
                is_internal,
                oddness,
            });
        }
        Some(id)
    }

    /// Whether a public class keeps the member from its users.
    pub fn is_internal(&self, operation: &Operation) -> bool {
        operation.access & access::PUBLIC == 0 && self.api.can_name(&operation.owner, "-")
    }

    /// A test that changes a static setting would change the tests that run after it, and one that
    /// writes an internal field would make states that the class itself never has.
    fn is_unfit(&self, operation: &Operation) -> bool {
        let nesting = self.api.any_class(&operation.owner).and_then(|it| it.declared.nested_access);
        let needs_outer = nesting.is_some_and(|flags| flags & access::STATIC == 0);
        let stores_argument = self.api.code_of(operation).is_some_and(|(_, method)| {
            let mut pairs = method.instructions.windows(2);
            operation.result.is_void()
                && pairs.any(|it| {
                    (ILOAD..=ALOAD_3).contains(&it[0].opcode) && it[1].opcode == PUTSTATIC
                })
        });
        let is_setter = operation.kind == Kind::Write
            || operation.name.starts_with("set")
                && operation.parameters.len() == 1
                && operation.result.is_void();
        (operation.kind == Kind::Constructor && needs_outer)
            || (operation.is_static() && is_setter)
            || (operation.kind == Kind::Write && self.is_internal(operation))
            || stores_argument
            || operation.name == "finalize"
    }
}
