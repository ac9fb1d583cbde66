//! Small classes that a file of tests may bring along: stubs for interfaces and abstract classes,
//! and a way into the hooks of serialisation. Once compiled, they are classes like any other.

use std::collections::HashSet;

use mendel_java::api::{Api, access};
use mendel_java::names::{package_of, simple_name};
use mendel_java::sequence::{Kind, Operation};
use mendel_java::types::{OBJECT, Type};

use super::generics::{STRING, classes_in, without_wildcards};
use super::jdk::is_of_jdk;
use super::model::{Catalogue, Shape, TypeId};
use super::wishes::Wishes;

const MOST_STUBS: usize = 10;
/// A longer stub would bury the tests.
const MOST_METHODS: usize = 16;
const MOST_CONSTRUCTORS: usize = 3;
const SERIALISATION_HOOKS: [&str; 4] = ["readObject", "writeObject", "readResolve", "writeReplace"];

/// Ends the name of a field that counts the calls of a method without a result.
const COUNTER: &str = "Calls";
/// Ends the name of a field that lists the arguments of a method's calls.
const LOG: &str = "Arguments";

#[derive(Clone, Debug)]
pub struct Helper {
    /// A binary name in the package under test.
    pub name: String,
    pub stub: Option<Stub>,
    /// With neither, it is the class whose `roundTrip` serialises an object and reads it back.
    pub files: Option<Files>,
}

/// What the class that gives files can give.
#[derive(Clone, Debug)]
pub struct Files {
    /// Paths from the module's folder.
    pub given: Vec<String>,
    /// Whether it makes temporary ones.
    pub has_factory: bool,
}

#[derive(Clone, Debug)]
pub struct Stub {
    pub parent: Type,
    pub is_of_interface: bool,
    pub constructors: Vec<Member>,
    pub methods: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    /// The field that holds its result, or counts its calls.
    pub field: String,
    /// The field that lists its arguments, if they are of interest.
    pub log: Option<String>,
    pub parameters: Vec<(String, Type)>,
    pub result: Type,
    pub throws: bool,
}

impl Member {
    /// The positions of the parameters whose printed form is all that there is to them.
    pub fn logged(&self) -> impl Iterator<Item = usize> {
        let is_logged = |of: &Type| of.unboxed().is_primitive() || of.name() == STRING;
        (0..self.parameters.len()).filter(move |&it| is_logged(&self.parameters[it].1))
    }
}

/// Whether a stub's field of this name tells of the calls that it got, rather than holding a result.
pub(super) fn is_record_of_calls(field: &str) -> bool {
    field.ends_with(COUNTER) || field.ends_with(LOG)
}

/// The helpers that could widen a catalogue that has none.
pub(crate) fn plan(
    api: &Api,
    catalogue: &Catalogue,
    subject: &[String],
    wishes: &Wishes,
) -> Vec<Helper> {
    let package = subject.first().map_or("", |name| package_of(name));
    let is_object = |id: &TypeId| catalogue[*id].shape == Shape::Object;
    let direct = catalogue.offered.iter().flat_map(|&call| &catalogue[call].operands).copied();
    let direct =
        direct.filter(|&id| !is_of_jdk(catalogue[id].of.name()) || catalogue[id].makers.is_empty());
    let makers = direct.clone().flat_map(|id| &catalogue[id].makers);
    let further = makers.flat_map(|&call| &catalogue[call].operands).copied();
    let mut wanted =
        Vec::from_iter(direct.chain(further.filter(|&id| catalogue[id].makers.is_empty())));
    wanted.sort_by_key(|&id| !catalogue[id].makers.is_empty());
    let mut seen = HashSet::new();
    let parents = wanted.iter().filter(|id| is_object(id));
    let parents = parents.map(|&id| without_wildcards(api, &catalogue[id].of));
    let stubs = parents
        .filter(|it| seen.insert(it.clone()))
        .filter_map(|it| stub(api, it, package, wishes.is_for_hunt));
    let named = |stub: Stub| (format!("Stub{}", simple_name(stub.parent.name())), Some(stub));

    let mut methods = subject.iter().filter_map(|it| api.any_class(it)).flat_map(|it| &it.methods);
    let has_hooks = methods.any(|it| SERIALISATION_HOOKS.contains(&&*it.name));
    let all = stubs.take(MOST_STUBS).map(named).chain(has_hooks.then(|| ("Serial".into(), None)));
    let mut helpers: Vec<Helper> = Vec::new();
    let files = wishes.files.clone().map(|it| ("TestFiles".into(), None, Some(it)));
    for (stem, stub, files) in all.map(|(stem, stub)| (stem, stub, None)).chain(files) {
        let stem = format!("{package}.{stem}").trim_start_matches('.').to_owned();
        let is_free = |name: &String| {
            api.any_class(name).is_none() && helpers.iter().all(|it| it.name != *name)
        };
        helpers.push(Helper { name: numbered(stem, is_free), stub, files });
    }
    helpers
}

fn numbered(stem: String, is_free: impl FnMut(&String) -> bool) -> String {
    let others = (2..).map(|number| format!("{stem}{number}"));
    [stem.clone()].into_iter().chain(others).find(is_free).unwrap_or(stem)
}

/// javac has the last word: it refuses the stub of a sealed class, say.
fn stub(api: &Api, parent: Type, package: &str, logs: bool) -> Option<Stub> {
    let flags = api.any_class(parent.name())?.access;
    let is_of_interface = flags & access::INTERFACE != 0;
    // What a stub would inherit from a class of the JDK has no guard.
    if flags & (access::ABSTRACT | access::ANNOTATION | access::ENUM) != access::ABSTRACT
        || (!is_of_interface && is_of_jdk(parent.name()))
    {
        return None;
    }
    let (mut constructors, mut methods) = (Vec::new(), Vec::new());
    let (mut signatures, mut fields) = (HashSet::new(), HashSet::new());
    for operation in api.members(parent.name()) {
        let mut member = member(api, &parent, &operation);
        let erased = Vec::from_iter(member.parameters.iter().map(|it| it.1.erased()));
        let is_objects = is_of_interface
            && api.method(OBJECT, &operation.name, &operation.erased_parameters()).is_some();
        let is_visible = operation.access & access::PROTECTED != 0
            || access::allows(operation.access, package_of(&operation.owner) == package);
        let types = member.parameters.iter().map(|it| &it.1).chain([&member.result]);
        let can_write = types.flat_map(classes_in).all(|class| api.can_name(class, package));
        if operation.kind == Kind::Constructor && is_visible && can_write {
            constructors.push(member);
        } else if operation.kind == Kind::Method
            && signatures.insert((member.name.clone(), erased))
            && operation.is_abstract()
            && !is_objects
        {
            let stem = numbered(member.name.clone(), |it| fields.insert(it.clone()));
            // How often, and in which order, code asks for a value is its own affair.
            let is_told = member.result.is_void() && member.logged().next().is_some();
            member.log = (logs && is_told).then(|| format!("{stem}{LOG}"));
            member.field = stem + if member.result.is_void() { COUNTER } else { "Result" };
            methods.push((can_write && is_visible).then_some(member)?);
        }
    }
    constructors.sort_by_key(|it| std::cmp::Reverse(it.parameters.len()));
    constructors.truncate(MOST_CONSTRUCTORS);
    (methods.len() <= MOST_METHODS && (is_of_interface || !constructors.is_empty()))
        .then_some(Stub { parent, is_of_interface, constructors, methods })
}

fn member(api: &Api, parent: &Type, operation: &Operation) -> Member {
    let bindings = api.bindings(parent, &operation.owner);
    // A generic method is overridden by its erasure.
    let resolved = |declared: &Type, erased: &str| match declared.substituted(&bindings) {
        full if full.has_variable() => Type::named(erased),
        full if !operation.variables.is_empty() => Type::named(&full.erased()),
        full => full,
    };
    let parameters = operation.parameters.iter();
    Member {
        name: operation.name.clone(),
        field: String::new(),
        log: None,
        parameters: parameters
            .map(|it| (it.name.clone(), resolved(&it.declared, &it.erased)))
            .collect(),
        result: resolved(&operation.result, &operation.erased_result()),
        throws: operation.throws.iter().any(|it| api.is_checked_exception(it)),
    }
}
