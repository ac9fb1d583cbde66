//! The calls that only a hunt needs: further ways into the class, and ways into what it returns.

use std::collections::BTreeSet;
use std::sync::Arc;

use mendel_bytecode::Operand;
use mendel_bytecode::opcode::LDC;
use mendel_java::api::access;
use mendel_java::sequence::{Kind, Operation};
use mendel_java::types::{Bindings, Type};

use super::builder::Builder;
use super::jdk::is_of_jdk;
use super::model::CallId;

const MOST_LITERALS: usize = 24;

/// The names and descriptors of the JDK's ways into a container.
const ELEMENTS: [(&str, &str); 4] = [
    ("get", "(I)Ljava/lang/Object;"),
    ("iterator", "()Ljava/util/Iterator;"),
    ("next", "()Ljava/lang/Object;"),
    ("values", "()Ljava/util/Collection;"),
];

impl Builder<'_> {
    /// Offers the constants that hold functions, whose code no other call may lead to, and each
    /// method with a `Class<T>` for every class that the code may be waiting for.
    pub(super) fn offer_for_hunt(&mut self, class: &str, own: &Type) {
        let literals = self.own_class_literals();
        for operation in self.api.members(class).iter().filter(|it| it.owner == class) {
            let receiver = operation.has_receiver().then_some(own);
            let mut variants = Vec::new();
            if operation.kind == Kind::Read && operation.is_static() {
                variants.extend(self.is_function(&operation.result).then(Bindings::new));
            } else if let Some(variable) = variable_of_class_parameter(operation) {
                let bound_to = |of: &Type| Bindings::from([(variable.0.clone(), of.clone())]);
                let limit = Type::named(&variable.1.erased());
                variants
                    .extend(literals.iter().filter(|it| self.api.fits(it, &limit)).map(bound_to));
            }
            for bindings in variants {
                let call = self.call(operation, receiver, bindings, [1, 1]);
                self.add_offer(call.filter(|it| !self.catalogue.offered.contains(it)));
            }
        }
    }

    /// Those in the code of the class under test, if this is a hunt.
    pub(super) fn own_class_literals(&self) -> Vec<Type> {
        let classes = self.subject.iter().filter(|_| self.wishes.is_for_hunt);
        let methods = classes.filter_map(|it| self.api.class(it)).flat_map(|it| &it.methods);
        let names = methods.flat_map(|it| &it.instructions).filter_map(|it| match &it.operand {
            Operand::Class(name) if it.opcode == LDC && !name.starts_with('[') => Some(name),
            _ => None,
        });
        let all = BTreeSet::from_iter(names).into_iter().map(|name| Type::named(name));
        all.filter(|it| self.can_name(it)).take(MOST_LITERALS).collect()
    }

    /// The calls that give an element, an object inside, or what a function makes of a text.
    pub(super) fn parts(
        &mut self,
        of: &Type,
        members: &[Arc<Operation>],
        depth: usize,
    ) -> Vec<CallId> {
        let mut parts = Vec::new();
        for operation in members {
            let gives_element = is_of_jdk(&operation.owner)
                && ELEMENTS.contains(&(&*operation.name, &*operation.descriptor));
            let applies = operation.is_abstract()
                && operation.erased_parameters() == ["java.lang.String"]
                && self.is_function(of);
            if gives_element || applies || self.observes(operation) && !is_of_jdk(&operation.owner)
            {
                // A container is no level of its own.
                let depth = depth + usize::from(!gives_element);
                let call = self.call(operation, Some(of), Bindings::new(), [depth; 2]);
                parts.extend(call.filter(|&call| {
                    gives_element || applies || !self.can_assert(self.catalogue[call].result)
                }));
            }
        }
        parts
    }

    /// Whether it is an interface of the project's with one abstract method.
    fn is_function(&self, of: &Type) -> bool {
        self.api.class(of.name()).is_some_and(|class| class.access & access::INTERFACE != 0)
            && self.api.members(of.name()).iter().filter(|it| it.is_abstract()).count() == 1
    }
}

/// The method's own `T` with its bound, if it takes a `Class<T>`.
fn variable_of_class_parameter(operation: &Operation) -> Option<&(String, Type)> {
    let classes = operation.parameters.iter().filter(|it| it.erased == "java.lang.Class");
    classes.filter_map(|it| it.declared.arguments().first()).find_map(|argument| {
        operation
            .variables
            .iter()
            .find(|it| matches!(argument, Type::Variable(name) if *name == it.0))
    })
}
