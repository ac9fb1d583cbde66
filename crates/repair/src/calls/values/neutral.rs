//! Values that say as little as possible, for a parameter about which nothing is known.

use mendel_java::api::access;
use mendel_java::api::similarity::has_words;
use mendel_java::sequence::{Slot, Term};
use mendel_java::types::Type;
use mendel_java::value::{TypeName, Value};

use crate::calls::fix::{Footing, Offer};
use crate::calls::problem::Problem;

const NEUTRAL: f64 = 0.5;
/// Null is tried last, since it so often passes for no better reason than that nothing reads it.
const NULL: f64 = 0.9;

impl Problem<'_> {
    pub fn neutral_values(&self, wanted: &Type, name: &str) -> Vec<Offer> {
        // A new limit says least where it is never reached.
        let is_limit = ["max", "limit"].iter().any(|word| has_words(name, word));
        let unreached = (is_limit && matches!(wanted.unboxed().name(), "int" | "long"))
            .then(|| self.greatest_int())
            .flatten();
        let second = match wanted.unboxed().name() {
            "boolean" => Some(Term::Literal(Value::Boolean { value: true })),
            "int" | "long" | "float" | "double" => Some(Term::int(1)),
            _ => None,
        };
        let first = Some(zero(wanted)).filter(|it| *it != Term::Literal(Value::Null));
        let alike =
            self.inputs.iter().filter(|input| input.passed == *wanted).filter_map(|input| {
                let length = Box::new(Term::Operator("length", vec![input.term()]));
                Some(Term::Array { element: wanted.element()?.clone(), length, items: Vec::new() })
            });
        let classes = self.inputs.iter().filter(|it| {
            !it.passed.is_plain()
                && self.world.fits(&Type::named("java.lang.Class"), wanted)
                && !wanted.is_plain()
        });
        let classes =
            classes.filter(|it| it.slot != Slot::Receiver).map(|it| class_literal(&it.passed));
        let priced = |cost: f64| move |term| Offer::new(term, cost, Footing::Guess);
        let null = (!wanted.is_primitive()).then_some(Term::Literal(Value::Null));
        (alike.chain(classes).map(priced(NEUTRAL - 0.15)))
            .chain(unreached.map(priced(NEUTRAL - 0.1)))
            .chain(first.into_iter().chain(second).map(priced(NEUTRAL)))
            .chain(self.mock(wanted).map(priced(NEUTRAL - 0.05)))
            .chain(null.map(priced(NULL)))
            .collect()
    }

    fn greatest_int(&self) -> Option<Term> {
        let mut fields = self.api().declared_in(self.api().any_class("java.lang.Integer")?).iter();
        fields.find(|it| it.name == "MAX_VALUE").map(|it| Term::apply(it, []))
    }

    /// Only where the tests mock already.
    fn mock(&self, wanted: &Type) -> Option<Term> {
        let imports = self.sites.iter().flat_map(|site| &site.unit.header.imports);
        let mocks = imports.into_iter().any(|import| import.name.starts_with("org.mockito."));
        let class = self.api().class(wanted.name()).filter(|_| mocks)?;
        let mock = self.api().method("org.mockito.Mockito", "mock", &["java.lang.Class"])?;
        (class.access & access::FINAL == 0).then(|| Term::apply(&mock, [class_literal(wanted)]))
    }
}

fn class_literal(of: &Type) -> Term {
    Term::Literal(Value::Class { class: TypeName::public(&of.erased()) })
}

/// Zero, false, or something empty; null for a type that has no such value.
pub fn zero(of: &Type) -> Term {
    let (class, items) = (TypeName::public(of.name()), Vec::new());
    Term::Literal(match of.unboxed().name() {
        "boolean" => Value::Boolean { value: false },
        "char" => Value::Char { value: u16::from(b' ') },
        "byte" => Value::Byte { value: 0 },
        "short" => Value::Short { value: 0 },
        "int" => Value::Int { value: 0 },
        "long" => Value::Long { value: 0 },
        "float" => Value::Float { text: "0.0".into() },
        "double" => Value::Double { text: "0.0".into() },
        "java.lang.String" | "java.lang.CharSequence" => Value::string(""),
        "java.util.List" | "java.util.Collection" | "java.lang.Iterable" => {
            Value::List { class, items }
        }
        "java.util.Set" => Value::Set { class, items },
        "java.util.Map" => Value::Map { class, entries: Vec::new() },
        "java.util.Optional" => Value::Optional { value: None },
        _ => {
            let empty = |element: &Type| Term::Array {
                element: element.clone(),
                length: Box::new(Term::int(0)),
                items: Vec::new(),
            };
            return of.element().map_or(Term::Literal(Value::Null), empty);
        }
    })
}
