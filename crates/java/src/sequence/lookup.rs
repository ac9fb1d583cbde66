//! Finding the operations of a build: by class, by symbol and by instruction.

use std::sync::Arc;

use mendel_bytecode::{ClassInfo, Declared, FieldInfo, MemberRef, MethodInfo};

use super::operation::{Kind, Operation};
use super::term::Term;
use crate::api::{Api, access};
use crate::names::package_of;
use crate::tree::Symbol;
use crate::types::Type;
use crate::value::Value;

impl Api {
    pub(crate) fn read_operations(&self, class: &ClassInfo) -> Vec<Arc<Operation>> {
        let is_written = |flags: u16| flags & access::SYNTHETIC == 0;
        let methods = class.methods.iter().filter(|m| is_written(m.access) && m.name != "<clinit>");
        let fields = class.fields.iter().filter(|field| is_written(field.access));
        let accesses = fields.flat_map(|field| {
            let write = (field.access & access::FINAL == 0).then_some(Kind::Write);
            [Kind::Read].into_iter().chain(write).map(move |kind| of_field(class, field, kind))
        });
        methods.map(|method| self.of_method(class, method)).chain(accesses).collect()
    }

    pub fn of_method(&self, class: &ClassInfo, method: &MethodInfo) -> Arc<Operation> {
        let (owner, kind) = match method.name.as_str() {
            "<init>" => (self.own_type(&class.name), Kind::Constructor),
            _ => (Type::named(&class.name), Kind::Method),
        };
        Operation::new(
            owner,
            (&method.name, &method.descriptor),
            kind,
            method.access,
            &method.declared,
        )
    }

    /// What can be used through a class, inherited members included. Overridden ones are not.
    pub fn members(&self, binary: &str) -> Vec<Arc<Operation>> {
        let known =
            self.memo(binary).map(|it| it.members.get_or_init(|| self.list_members(binary)));
        known.cloned().unwrap_or_default()
    }

    fn list_members(&self, binary: &str) -> Vec<Arc<Operation>> {
        let mut found: Vec<Arc<Operation>> = Vec::new();
        for operation in self.ancestry(binary).into_iter().flat_map(|class| self.declared_in(class))
        {
            let is_hidden = |known: &Arc<Operation>| {
                (known.kind, &known.name) == (operation.kind, &operation.name)
                    && (known.is_field()
                        || known.erased_parameters() == operation.erased_parameters())
            };
            let is_inherited = operation.kind != Kind::Constructor || operation.owner == binary;
            if is_inherited && !found.iter().any(is_hidden) {
                found.push(Arc::clone(operation));
            }
        }
        found
    }

    /// The operation, and the methods of the build's own classes that it overrides.
    pub fn with_overridden(&self, operation: &Operation) -> Vec<Operation> {
        let is_virtual = |it: &Operation| {
            it.kind == Kind::Method && it.has_receiver() && it.access & access::PRIVATE == 0
        };
        let parents = self.ancestry(&operation.owner).into_iter().skip(1);
        let parents = parents.filter(|it| is_virtual(operation) && self.class(&it.name).is_some());
        let overridden = parents.flat_map(|class| self.declared_in(class)).filter(|it| {
            is_virtual(it)
                && it.name == operation.name
                && it.erased_parameters() == operation.erased_parameters()
        });
        [operation].into_iter().chain(overridden.map(|it| &**it)).cloned().collect()
    }

    /// The constructor or method of a class with this name and these erased parameters.
    pub fn method(&self, class: &str, name: &str, parameters: &[&str]) -> Option<Arc<Operation>> {
        let mut declared = self.declared_in(self.any_class(class)?).iter();
        declared
            .find(|it| it.name == name && !it.is_field() && it.erased_parameters() == parameters)
            .cloned()
    }

    /// What a symbol of a tree stands for. A field is read unless `is_written`.
    pub fn operation_of(&self, symbol: &Symbol, is_written: bool) -> Option<Arc<Operation>> {
        if !matches!(symbol.kind.as_str(), "FIELD" | "ENUM_CONSTANT") {
            let parameters = Vec::from_iter(symbol.parameters.iter().map(String::as_str));
            return self.method(&symbol.class, &symbol.name, &parameters);
        }
        let kind = if is_written { Kind::Write } else { Kind::Read };
        let mut declared = self.declared_in(self.any_class(&symbol.class)?).iter();
        declared.find(|it| it.kind == kind && it.name == symbol.name).cloned()
    }

    /// What an instruction refers to. A member of an unknown class is taken to be public.
    pub(super) fn resolve(
        &self,
        member: &MemberRef,
        kind: Kind,
        is_static: bool,
    ) -> Arc<Operation> {
        let is_it =
            |name: &str, descriptor: &str| name == member.name && descriptor == member.descriptor;
        let declared = self.ancestry(&member.owner).into_iter().find_map(|class| match kind {
            Kind::Read | Kind::Write => {
                let field = class.fields.iter().find(|it| is_it(&it.name, &it.descriptor))?;
                Some(of_field(class, field, kind))
            }
            _ => self.declared_in(class).iter().find(|it| is_it(&it.name, &it.descriptor)).cloned(),
        });
        declared.unwrap_or_else(|| {
            let flags = access::PUBLIC | if is_static { access::STATIC } else { 0 };
            let names = (member.name.as_str(), member.descriptor.as_str());
            Operation::new(Type::named(&member.owner), names, kind, flags, &Declared::default())
        })
    }

    /// Whether it is the `valueOf` of one of the build's enums.
    pub fn is_enum_lookup(&self, operation: &Operation) -> bool {
        operation.name == "valueOf"
            && self.class(&operation.owner).is_some_and(|class| class.access & access::ENUM != 0)
    }

    /// The constant of an enum that is made with `text`, or else is called so, whatever the case.
    pub fn constant_for(&self, class: &str, text: &Value) -> Option<Arc<Operation>> {
        let letters =
            |name: &str| name.replace(|it: char| !it.is_alphanumeric(), "").to_lowercase();
        let name = text.as_string()?.to_string();
        let constants = self.declared_in(self.class(class)?).iter();
        let constants = constants.filter(|it| it.access & access::ENUM != 0);
        let is_made_with = |it: &&Arc<Operation>| {
            let values = self.initial_values(it);
            values.iter().flat_map(Term::arguments).any(|it| *it == Term::Literal(text.clone()))
        };
        let made = constants.clone().find(is_made_with);
        made.or_else(|| constants.clone().find(|it| letters(&it.name) == letters(&name))).cloned()
    }

    /// Whether code in `package` may use the operation, without being a subclass.
    pub fn can_use(&self, operation: &Operation, package: &str) -> bool {
        let is_instantiable = || {
            self.any_class(&operation.owner)
                .is_none_or(|class| class.access & access::ABSTRACT == 0)
        };
        access::allows(operation.access, package_of(&operation.owner) == package)
            && (operation.has_receiver() || self.can_name(&operation.owner, package))
            && (operation.kind != Kind::Constructor || is_instantiable())
    }
}

fn of_field(class: &ClassInfo, field: &FieldInfo, kind: Kind) -> Arc<Operation> {
    let names = (field.name.as_str(), field.descriptor.as_str());
    Operation::new(Type::named(&class.name), names, kind, field.access, &field.declared)
}
