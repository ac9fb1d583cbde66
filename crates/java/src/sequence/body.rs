//! What a method evaluates, as terms over its receiver and arguments. The code is read once from
//! top to bottom, so a value that depends on the path taken is unknown.

use std::sync::OnceLock;

use mendel_bytecode::{ClassInfo, MethodInfo};

use super::instructions::Machine;
use super::operation::{Kind, Operation};
use super::term::{Slot, Term};
use crate::api::Api;

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Every call, field access and operator, in order. Inner ones also stand in outer ones.
    pub steps: Vec<Term>,
    /// The calls and writes whose value is not used.
    pub statements: Vec<Term>,
    pub results: Vec<Term>,
    pub has_branches: bool,
}

static EMPTY: Body =
    Body { steps: Vec::new(), statements: Vec::new(), results: Vec::new(), has_branches: false };

impl Body {
    /// The one expression that the method returns or carries out, if that is all it does.
    pub fn only_expression(&self) -> Option<&Term> {
        match (self.results.as_slice(), self.statements.as_slice()) {
            ([only], []) | ([], [only]) if !self.has_branches => Some(only),
            _ => None,
        }
    }

    /// Each field that it writes, with the value.
    pub fn writes(&self) -> impl Iterator<Item = (&Operation, &Term)> {
        self.statements.iter().filter_map(|statement| {
            let field = statement.operation().filter(|it| it.kind == Kind::Write)?;
            Some((&**field, statement.operands().last()?))
        })
    }
}

impl Api {
    /// Empty for a field, an abstract method or one from a library.
    pub fn body(&self, operation: &Operation) -> &Body {
        self.code_of(operation).map_or(&EMPTY, |(class, method)| self.body_of(class, method))
    }

    /// For a method of one of this build's classes.
    pub fn body_of(&self, class: &ClassInfo, method: &MethodInfo) -> &Body {
        let blank = || class.methods.iter().map(|_| OnceLock::new()).collect();
        let known = self.memo(&class.name).and_then(|memo| {
            let position = class.methods.iter().position(|it| std::ptr::eq(it, method))?;
            memo.bodies.get_or_init(blank).get(position)
        });
        known.map_or(&EMPTY, |it| it.get_or_init(|| Machine::run(self, class, method)))
    }

    pub fn code_of(&self, operation: &Operation) -> Option<(&ClassInfo, &MethodInfo)> {
        let class = self.class(&operation.owner)?;
        let is_it =
            |it: &&MethodInfo| it.name == operation.name && it.descriptor == operation.descriptor;
        Some((class, class.methods.iter().find(is_it)?))
    }

    /// The values that the class's constructors and static initializer give a field.
    pub fn initial_values(&self, field: &Operation) -> Vec<Term> {
        let Some(class) = self.class(&field.owner) else { return Vec::new() };
        let own = class.fields.iter().find(|it| it.name == field.name);
        if let Some(constant) = own.and_then(|own| own.constant.as_deref()) {
            return vec![Term::constant(constant).typed_as(&field.result)];
        }
        let initializers = class.methods.iter().filter(|method| method.name.starts_with('<'));
        let written = |body: &Body| {
            let writes = body.writes().filter(|(written, _)| written.name == field.name);
            Vec::from_iter(writes.map(|(_, value)| value.clone()))
        };
        initializers.flat_map(|method| written(self.body_of(class, method))).collect()
    }

    /// The fields in which an operation stores an argument, itself or through those that it calls.
    pub fn fields_fed_by(&self, operation: &Operation, argument: usize) -> Vec<String> {
        const DEPTH: usize = 3;
        self.fields_fed(operation, argument, DEPTH)
    }

    fn fields_fed(&self, operation: &Operation, argument: usize, depth: usize) -> Vec<String> {
        if operation.kind == Kind::Write || depth == 0 {
            return Vec::from_iter((operation.kind == Kind::Write).then(|| operation.name.clone()));
        }
        let mut fields = Vec::new();
        for step in &self.body(operation).steps {
            let Some(callee) = step.operation() else { continue };
            for (position, value) in step.arguments().iter().enumerate() {
                if value.consumed() == [Slot::Argument(argument)] {
                    fields.extend(self.fields_fed(callee, position, depth - 1));
                }
            }
        }
        fields
    }
}
