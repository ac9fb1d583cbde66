//! Finds what a test can do with a value that it has: change it, go on from it, or look at it.

use mendel_bytecode::opcode::{PUTFIELD, PUTSTATIC};
use mendel_java::api::access;
use mendel_java::sequence::{Kind, Operation};
use mendel_java::types::{Bindings, OBJECT, Type};

use super::builder::Builder;
use super::helpers::is_record_of_calls;
use super::jdk::{self, is_of_jdk};
use super::model::{Call, CallId, Shape, TypeId};

const DEEPEST: usize = 2;
const MOST_METHODS: usize = 40;
const FEWEST_OBSERVERS: usize = 3;
const MOST_OBSERVERS: usize = 16;

impl Builder<'_> {
    pub(super) fn find_methods(&mut self, id: TypeId, depth: usize) {
        let of = self.info(id).of.clone();
        let is_value = of.is_plain()
            || of.is_void()
            || of.element().is_some()
            || of.name() == "java.lang.Class";
        let is_subject = self.subject.iter().any(|it| it == of.name());
        if is_value || (self.is_enum(&of) && !is_subject) || depth > DEEPEST + 1 {
            return;
        }
        let mut members = self.api.members(of.name());
        members.retain(|it| it.has_receiver() && self.is_callable_on(it, of.name()));
        let is_stub = self.catalogue.is_helper(of.name());
        // A test sets a stub's results and reads what it was called with. It inherits little that matters.
        members.retain(|it| match it.kind {
            _ if !is_stub => true,
            _ if it.owner != of.name() => {
                self.subject.contains(&it.owner) || !is_of_jdk(&it.owner) && it.result.is_void()
            }
            Kind::Read => is_record_of_calls(&it.name),
            Kind::Write => !is_record_of_calls(&it.name),
            _ => false,
        });
        // What may change the object comes first, since only so many are taken.
        let changes = |it: &Operation| {
            it.result.is_void() || it.result.name() == of.name() || it.name.starts_with("add")
        };
        members.sort_by_key(|it| !changes(it));
        // An interface may stand for a hidden class inside the one under test.
        let may_be_subject = self.subject.iter().any(|it| self.api.extends(it, of.name()));
        let (mut methods, mut observers) = (Vec::new(), Vec::new());
        for operation in &members {
            let observes = self.observes(operation) && observers.len() < MOST_OBSERVERS;
            let is_action = !observes && operation.kind != Kind::Read && operation.owner != OBJECT;
            let is_setup = changes(operation)
                || operation.name.starts_with("put")
                || operation.name == "setProperty";
            let acts = match (is_subject || may_be_subject, is_of_jdk(of.name())) {
                _ if is_stub => is_action,
                (true, _) => operation.kind != Kind::Read && depth <= DEEPEST + 1,
                (false, true) => {
                    is_setup && matches!(&*operation.name, "add" | "put" | "setProperty")
                }
                (false, false) => {
                    is_action
                        && methods.len() < MOST_METHODS
                        && (depth < DEEPEST || depth == DEEPEST && is_setup)
                }
            };
            if observes || acts {
                let call = self.call(operation, Some(&of), Bindings::new(), [depth + 1; 2]);
                methods.extend(call.filter(|_| acts));
                observers.extend(
                    call.filter(|&call| observes && self.can_assert(self.catalogue[call].result)),
                );
            }
        }
        // Where nothing is meant for looking, whatever answers without being given anything will do.
        if is_subject && observers.len() < FEWEST_OBSERVERS {
            let answers = |call: &&CallId| {
                let Call { operation, result, .. } = &self.catalogue[**call];
                operation.parameters.is_empty()
                    && self.can_assert(*result)
                    && operation.name != "hashCode"
            };
            let others =
                Vec::from_iter(methods.iter().filter(answers).filter(|it| !observers.contains(it)));
            observers.extend(others.into_iter().take(FEWEST_OBSERVERS));
        }
        let parts =
            if self.wishes.is_for_hunt { self.parts(&of, &members, depth) } else { Vec::new() };
        let info = self.info(id);
        (info.methods, info.observers, info.parts) = (methods, observers, parts);
    }

    /// Whether a test may call the member on an object of this class.
    pub(super) fn is_callable_on(&self, operation: &Operation, class: &str) -> bool {
        if !is_of_jdk(&operation.owner) {
            return true;
        }
        // A generator of arrays is more than a lambda of ours can be.
        let takes_function = operation.descriptor.contains("Ljava/util/function/");
        operation.kind == Kind::Method
            && !takes_function
            && jdk::callable_through(&operation.name).any(|it| self.api.extends(class, it))
    }

    pub(super) fn observes(&self, operation: &Operation) -> bool {
        let name = operation.name.as_str();
        let has_prefix = |prefix: &&str| {
            name.strip_prefix(*prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        let is_pure = self.api.code_of(operation).is_some_and(|(class, method)| {
            let writes =
                method.instructions.iter().any(|it| matches!(it.opcode, PUTFIELD | PUTSTATIC));
            class.fields.iter().any(|field| field.name == name) && !writes
        });
        operation.parameters.is_empty()
            && !operation.result.is_void()
            && !operation.is_deprecated
            && !self.is_internal(operation)
            && (operation.kind == Kind::Read
                || is_pure
                || ["get", "is", "has", "to"].iter().any(has_prefix) && !name.contains("And")
                || matches!(name, "size" | "length" | "peek" | "remaining" | "nextIndex"))
    }

    pub(super) fn can_assert(&self, id: TypeId) -> bool {
        let info = &self.catalogue[id];
        match info.shape {
            Shape::Array(element) => self.can_assert(element),
            _ => info.of.is_plain() || self.is_enum(&info.of),
        }
    }

    fn is_enum(&self, of: &Type) -> bool {
        self.api.any_class(of.name()).is_some_and(|class| class.access & access::ENUM != 0)
    }
}
