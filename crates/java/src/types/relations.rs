//! Subtyping and the inference of type arguments. In doubt a type fits: javac has the last word.

use super::model::{Bindings, OBJECT, Type};
use super::signature::Signature;
use crate::api::Api;

impl Api {
    /// The type parameters of a class, each with its bound.
    pub fn type_parameters(&self, binary: &str) -> Vec<(String, Type)> {
        let signature = self.any_class(binary).and_then(|class| class.declared.signature.as_ref());
        signature.map(|text| Signature::read(text).variables).unwrap_or_default()
    }

    /// The type of `this` inside a class: `Box<T>`.
    pub fn own_type(&self, binary: &str) -> Type {
        let variables = self.type_parameters(binary).into_iter();
        Type::generic(binary, variables.map(|(name, _)| Type::Variable(name)).collect())
    }

    /// What the type parameters of `ancestor` stand for in `of`. None are bound for a raw type.
    pub fn bindings(&self, of: &Type, ancestor: &str) -> Bindings {
        let arguments = self.as_super(of, ancestor).map(|seen| seen.arguments().to_vec());
        let names = self.type_parameters(ancestor).into_iter().map(|(name, _)| name);
        names.zip(arguments.unwrap_or_default()).collect()
    }

    /// `of` seen as its supertype `ancestor`: `Collection<String>` for `List<String>`.
    pub fn as_super(&self, of: &Type, ancestor: &str) -> Option<Type> {
        if of.name() == ancestor {
            return Some(of.clone());
        }
        let class = self.any_class(of.name()).filter(|_| self.extends(of.name(), ancestor))?;
        let Some(signature) = class.declared.signature.as_deref().map(Signature::read) else {
            let mut parents = class.superclass.iter().chain(&class.interfaces);
            return parents.find_map(|parent| self.as_super(&Type::named(parent), ancestor));
        };
        if signature.variables.len() != of.arguments().len() {
            return Some(Type::named(ancestor));
        }
        let names = signature.variables.into_iter().map(|(name, _)| name);
        let bindings = names.zip(of.arguments().iter().cloned()).collect();
        let mut parents = signature.types.iter();
        parents.find_map(|parent| self.as_super(&parent.substituted(&bindings), ancestor))
    }

    /// Whether a value of one type can be assigned to the other.
    pub fn fits(&self, from: &Type, to: &Type) -> bool {
        match (&from.upper_bound(), &to.upper_bound()) {
            (from, _) if from.is_void() => to.is_void(),
            (from, to) if to.is_primitive() => from.unboxed().widens_to(to),
            (from, to) if from.name() == "null" || to.name() == OBJECT => !to.is_void(),
            (Type::Array(from), Type::Array(to)) if from.is_primitive() || to.is_primitive() => {
                from == to
            }
            (Type::Array(from), Type::Array(to)) => self.fits(from, to),
            (Type::Array(_), _) | (_, Type::Array(_)) => false,
            (from, to) => self.as_super(&from.boxed(), to.name()).is_some_and(|seen| {
                seen.arguments().iter().zip(to.arguments()).all(|(a, b)| self.is_within(a, b))
            }),
        }
    }

    fn is_within(&self, argument: &Type, wanted: &Type) -> bool {
        match (argument, wanted) {
            (Type::Variable(_), _) | (_, Type::Variable(_)) => true,
            (_, Type::Wildcard { bound: Some(bound), is_lower: false }) => {
                self.fits(argument, bound)
            }
            (_, Type::Wildcard { .. }) => true,
            _ => {
                let (own, theirs) = (argument.arguments(), wanted.arguments());
                argument.erased() == wanted.erased()
                    && own.len() == theirs.len()
                    && own.iter().zip(theirs).all(|(a, b)| self.is_within(a, b))
            }
        }
    }

    /// Binds the variables in `pattern` so that it matches `actual`, a subtype or supertype of it.
    pub fn infer(&self, pattern: &Type, actual: &Type, bindings: &mut Bindings) {
        match (pattern, actual) {
            (_, Type::Variable(_) | Type::Wildcard { bound: None, .. }) => {}
            (_, Type::Wildcard { bound: Some(bound), .. }) => self.infer(pattern, bound, bindings),
            (Type::Variable(name), _) if actual.name() != "null" => {
                bindings.entry(name.clone()).or_insert_with(|| actual.boxed());
            }
            (Type::Wildcard { bound: Some(bound), .. }, _) => self.infer(bound, actual, bindings),
            (Type::Array(pattern), Type::Array(actual)) => self.infer(pattern, actual, bindings),
            _ => {
                let seen =
                    self.as_super(actual, pattern.name()).map(|seen| (pattern.clone(), seen));
                let seen =
                    seen.or_else(|| Some((self.as_super(pattern, actual.name())?, actual.clone())));
                for (pattern, actual) in
                    seen.iter().flat_map(|(a, b)| a.arguments().iter().zip(b.arguments()))
                {
                    self.infer(pattern, actual, bindings);
                }
            }
        }
    }

    /// The type of the items of an array or an `Iterable`.
    pub fn item_type(&self, of: &Type) -> Option<Type> {
        let of_iterable = || {
            let seen = self.as_super(of, "java.lang.Iterable")?;
            Some(seen.arguments().first().unwrap_or(&Type::ANY).upper_bound())
        };
        of.element().cloned().or_else(of_iterable)
    }

    pub fn is_checked_exception(&self, binary: &str) -> bool {
        !["java.lang.RuntimeException", "java.lang.Error"]
            .iter()
            .any(|kind| self.extends(binary, kind))
    }
}
