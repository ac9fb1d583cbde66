//! Constructors, methods, and the reading and writing of fields, all in one form.

use std::fmt;
use std::sync::Arc;

use mendel_bytecode::{Declared, descriptor};

use crate::api::access;
use crate::names::simple_name;
use crate::types::{OBJECT, Signature, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Constructor,
    Method,
    Read,
    Write,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Operation {
    /// The class that declares it.
    pub owner: String,
    pub name: String,
    pub descriptor: String,
    pub kind: Kind,
    pub access: u16,
    /// Without the receiver. Writing a field takes its new value.
    pub parameters: Vec<Parameter>,
    pub result: Type,
    /// Its own type parameters, each with its bound.
    pub variables: Vec<(String, Type)>,
    pub throws: Vec<String>,
    pub is_deprecated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Parameter {
    /// Empty if the class file does not say.
    pub name: String,
    pub declared: Type,
    pub erased: String,
}

impl Operation {
    pub(super) fn new(
        owner: Type,
        member: (&str, &str),
        kind: Kind,
        access: u16,
        declared: &Declared,
    ) -> Arc<Self> {
        let (name, descriptor) = member;
        let plain = Signature::read(descriptor);
        let generic = declared.signature.as_deref().map(Signature::read);
        // A signature leaves out the parameters that javac adds.
        let signature =
            generic.filter(|generic| generic.parameters.len() == plain.parameters.len());
        let Signature { variables, parameters, types } = signature.unwrap_or(plain);
        let named = parameters.into_iter().zip(descriptor::parameters(descriptor)).enumerate();
        let named = named.map(|(index, (generic, erased))| Parameter {
            name: declared.parameter_names.get(index).cloned().unwrap_or_default(),
            declared: generic,
            erased,
        });
        let own_type = types.into_iter().next().unwrap_or(Type::named(OBJECT));
        let (parameters, result) = match kind {
            Kind::Constructor => (named.collect(), owner.clone()),
            Kind::Method | Kind::Read => (named.collect(), own_type),
            Kind::Write => {
                let erased = descriptor::result(descriptor);
                (
                    vec![Parameter { name: name.into(), declared: own_type, erased }],
                    Type::named("void"),
                )
            }
        };
        Arc::new(Self {
            owner: owner.name().into(),
            name: name.into(),
            descriptor: descriptor.into(),
            kind,
            access,
            parameters,
            result,
            variables,
            throws: declared.throws.clone(),
            is_deprecated: declared.is_deprecated,
        })
    }

    pub fn is_static(&self) -> bool {
        self.access & access::STATIC != 0
    }

    pub fn is_abstract(&self) -> bool {
        self.access & access::ABSTRACT != 0
    }

    pub fn is_field(&self) -> bool {
        matches!(self.kind, Kind::Read | Kind::Write)
    }

    pub fn is_varargs(&self) -> bool {
        !self.is_field() && self.access & access::VARARGS != 0
    }

    /// Whether its first operand is the object that it works on.
    pub fn has_receiver(&self) -> bool {
        !self.is_static() && self.kind != Kind::Constructor
    }

    /// A constructor goes by the name of its class.
    pub fn plain_name(&self) -> &str {
        if self.kind == Kind::Constructor { simple_name(&self.owner) } else { &self.name }
    }

    pub fn erased_parameters(&self) -> Vec<&str> {
        self.parameters.iter().map(|parameter| parameter.erased.as_str()).collect()
    }

    pub fn erased_result(&self) -> String {
        match self.kind {
            Kind::Constructor | Kind::Write => self.result.erased(),
            Kind::Method | Kind::Read => descriptor::result(&self.descriptor),
        }
    }

    /// Its name and parameter types, without its class.
    pub fn short_label(&self) -> String {
        let parameters = Vec::from_iter(self.erased_parameters().into_iter().map(simple_name));
        match self.is_field() {
            true => self.name.clone(),
            false => format!("{}({})", self.plain_name(), parameters.join(", ")),
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Constructor => write!(f, "new {}", self.short_label()),
            _ => write!(f, "{}.{}", simple_name(&self.owner), self.short_label()),
        }
    }
}
