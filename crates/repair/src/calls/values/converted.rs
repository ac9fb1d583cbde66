//! Turns a value into the same value of another type: the JDK's conversions, accessors and casts.

use std::sync::Arc;

use mendel_java::api::Api;
use mendel_java::api::similarity::of_words;
use mendel_java::sequence::{Kind, Operation, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;
use mendel_java::value::Value;

use super::accessors::accessors;
use crate::calls::fix::{Footing, Offer, cheapest};
use crate::calls::world::World;

/// The library classes that conversions and guesses use, whether or not the tests mention them.
pub const LIBRARY_CLASSES: &[&str] = &[
    "java.io.File",
    "java.io.StringReader",
    "java.lang.Boolean",
    "java.lang.Character",
    "java.lang.Class",
    "java.lang.Double",
    "java.lang.Error",
    "java.lang.Integer",
    "java.lang.Long",
    "java.lang.RuntimeException",
    "java.lang.String",
    "java.math.BigDecimal",
    "java.math.BigInteger",
    "java.net.URI",
    "java.nio.charset.Charset",
    "java.nio.file.Path",
    "java.nio.file.Paths",
    "java.time.Duration",
    "java.time.Instant",
    "java.util.ArrayList",
    "java.util.Arrays",
    "java.util.Collections",
    "java.util.Date",
    "java.util.HashSet",
    "java.util.List",
    "java.util.Optional",
    "java.util.OptionalDouble",
    "java.util.OptionalInt",
    "java.util.OptionalLong",
    "java.util.Set",
    "java.util.UUID",
    "java.util.regex.Pattern",
    "java.util.stream.Stream",
    "org.mockito.Mockito",
];

/// Class, method, the first Java release that has it, and its cost. Each takes one value.
const CONVERSIONS: &[(&str, &str, u32, f64)] = &[
    ("java.util.List", "of", 9, 0.05),
    ("java.util.Arrays", "asList", 0, 0.06),
    ("java.util.Set", "of", 9, 0.15),
    ("java.util.Collections", "singleton", 0, 0.16),
    ("java.util.ArrayList", "<init>", 0, 0.1),
    ("java.util.HashSet", "<init>", 0, 0.2),
    ("java.util.Collection", "stream", 8, 0.1),
    ("java.util.stream.Stream", "toList", 16, 0.1),
    ("java.util.Optional", "of", 8, 0.05),
    ("java.util.Optional", "orElseThrow", 10, 0.04),
    ("java.util.Optional", "get", 8, 0.05),
    ("java.util.OptionalInt", "getAsInt", 8, 0.05),
    ("java.util.OptionalLong", "getAsLong", 8, 0.05),
    ("java.util.OptionalDouble", "getAsDouble", 8, 0.05),
    ("java.io.File", "toPath", 7, 0.05),
    ("java.io.File", "<init>", 0, 0.1),
    ("java.nio.file.Path", "toFile", 7, 0.05),
    ("java.nio.file.Path", "of", 11, 0.09),
    ("java.nio.file.Paths", "get", 7, 0.1),
    ("java.io.StringReader", "<init>", 0, 0.1),
    ("java.math.BigDecimal", "valueOf", 0, 0.1),
    ("java.math.BigDecimal", "doubleValue", 0, 0.1),
    ("java.math.BigInteger", "valueOf", 0, 0.1),
    ("java.net.URI", "create", 0, 0.1),
    ("java.nio.charset.Charset", "forName", 0, 0.1),
    ("java.time.Duration", "ofMillis", 8, 0.2),
    ("java.time.Duration", "ofSeconds", 8, 0.2),
    ("java.time.Duration", "ofMinutes", 8, 0.22),
    ("java.time.Duration", "ofDays", 8, 0.24),
    ("java.time.Duration", "toMillis", 8, 0.2),
    ("java.time.Duration", "getSeconds", 8, 0.2),
    ("java.time.Instant", "ofEpochMilli", 8, 0.15),
    ("java.time.Instant", "toEpochMilli", 8, 0.15),
    ("java.util.Date", "toInstant", 8, 0.05),
    ("java.util.UUID", "fromString", 0, 0.1),
    ("java.util.regex.Pattern", "compile", 0, 0.15),
];

const STRING: &str = "java.lang.String";

/// Terms that turn `value`, which is called `name`, into a `wanted`; the likeliest first.
pub fn conversions(
    world: &World,
    site: Node,
    value: &Term,
    name: &str,
    wanted: &Type,
) -> Vec<Offer> {
    const MOST: usize = 5;
    let api = world.diff.new;
    let from = value.type_in(api);
    let mut offers = from_table(world, site, value, name);
    offers.retain(|offer| api.fits(&offer.term.type_in(api), wanted));
    offers = cheapest(offers, MOST);
    let has_units =
        wanted.name().starts_with("java.time.") || from.name().starts_with("java.time.");
    // Apart from units, the others only say the same thing in older words.
    offers.truncate(if has_units { MOST } else { 2 });
    offers.iter_mut().skip(1).filter(|_| !has_units).for_each(|offer| offer.cost += 0.25);
    offers.extend(by_language(api, value, &from, wanted));
    offers.extend(to_constant(api, value, wanted));
    offers.extend(joined(world, value, wanted));
    offers.extend(accessors(api, site, value, name, wanted));
    cheapest(offers, MOST)
}

/// Several texts have become one that lists them. A site that has them as literals writes one.
fn joined(world: &World, texts: &Term, wanted: &Type) -> Vec<Offer> {
    const TEXT: &str = "java.lang.CharSequence";
    let api = world.diff.new;
    let is_list = wanted.name() == STRING && texts.type_in(api) == Type::named(STRING).array();
    let join = api.method(STRING, "join", &[TEXT, &format!("{TEXT}[]")]).filter(|_| is_list);
    let offer = |(separator, cost): (&str, f64)| {
        let operands = [Term::Literal(Value::string(separator)), texts.clone()];
        let offer = Offer::new(Term::apply(join.as_ref()?, operands), cost, Footing::Guess);
        Some(offer.noting(format!("joins the texts with {separator:?}")))
    };
    [(", ", 0.1), (",", 0.2), (" ", 0.3), (";", 0.4), ("\n", 0.5)]
        .into_iter()
        .filter_map(offer)
        .collect()
}

fn from_table(world: &World, site: Node, value: &Term, name: &str) -> Vec<Offer> {
    let api = world.diff.new;
    let from = value.type_in(api);
    let takes_it = |it: &&Arc<Operation>| match (it.has_receiver(), it.parameters.as_slice()) {
        (true, []) => api.extends(from.name(), &it.owner),
        (false, [_]) if it.is_varargs() => {
            from.element().is_some_and(|item| !item.is_primitive())
                || it.name == "asList" && from.element().is_none()
        }
        (false, [only]) => {
            api.fits(&from, &Type::named(&only.erased))
                && (from.element().is_none() || !only.declared.has_variable())
        }
        (false, [first, _]) => it.is_varargs() && api.fits(&from, &first.declared),
        _ => false,
    };
    let mut offers = Vec::new();
    for (class, method, _, cost) in CONVERSIONS.iter().filter(|row| row.2 <= world.release()) {
        let declared = api.any_class(class).map_or(&[][..], |class| api.declared_in(class));
        let usable = declared
            .iter()
            .filter(|it| it.name == *method && api.can_use(it, &site.unit.header.package));
        // A number given to a collection's constructor is a capacity.
        let is_sized = |it: &&Arc<Operation>| it.kind == Kind::Constructor && from.is_primitive();
        for operation in usable.filter(takes_it).filter(|it| !is_sized(it)) {
            let is_lone_item = operation.is_varargs()
                && operation.parameters.len() == 1
                && from.element().is_none();
            let listed = || Term::Array {
                element: from.boxed(),
                length: Box::new(Term::int(1)),
                items: vec![value.clone()],
            };
            let term =
                Term::apply(operation, [if is_lone_item { listed() } else { value.clone() }]);
            let footing = if *cost < 0.2 { Footing::Clear } else { Footing::Guess };
            offers.push(Offer::new(
                term,
                cost - 0.15 * of_words(method, name).min(*cost * 5.0),
                footing,
            ));
        }
    }
    offers
}

/// A site that has the text itself names the constant instead.
fn to_constant(api: &Api, text: &Term, wanted: &Type) -> Option<Offer> {
    let lookup = api.method(wanted.name(), "valueOf", &[STRING])?;
    (api.is_enum_lookup(&lookup) && text.type_in(api).name() == STRING)
        .then(|| Offer::new(Term::apply(&lookup, [text.clone()]), 0.03, Footing::Clear))
}

fn by_language(api: &Api, value: &Term, from: &Type, wanted: &Type) -> Option<Offer> {
    if let Some(element) = wanted.element().filter(|item| {
        api.item_type(from).is_some_and(|own| api.fits(&own, item) && !item.is_primitive())
    }) {
        let to_array = api.method("java.util.Collection", "toArray", &["java.lang.Object[]"])?;
        let model = Term::Array {
            element: element.clone(),
            length: Box::new(Term::int(0)),
            items: Vec::new(),
        };
        return Some(Offer::new(
            Term::apply(&to_array, [value.clone(), model]),
            0.08,
            Footing::Clear,
        ));
    }
    let is_narrowing = wanted.is_primitive() == from.is_primitive() && api.fits(wanted, from);
    is_narrowing.then(|| {
        Offer::new(Term::Cast(wanted.clone(), Box::new(value.clone())), 0.15, Footing::Clear)
    })
}
