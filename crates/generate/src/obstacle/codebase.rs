//! What the class files say about places, parameters and fields. Code is read when first needed.

use std::collections::{BTreeMap, BTreeSet};

use mendel_bytecode::{ClassInfo, MemberRef, MethodInfo, descriptor};
use mendel_java::api::Api;
use mendel_java::names::simple_name;
use mendel_java::sequence::{Kind, Operation, Slot, Term};
use mendel_jvm::probed::ClassBytes;
use mendel_symbolic::run::Site as Instruction;

use super::model::{Link, Place};
use super::routes::is_static;
use crate::catalogue::Shape;
use crate::subject::{Site, Subject};

/// Through how many calls a setter may hand its argument on.
const SETTER_DEPTH: usize = 4;

pub(super) struct Codebase<'a> {
    pub site: &'a Site<'a>,
    pub subject: &'a Subject,
    pub api: Api,
    unread: BTreeMap<String, &'a ClassBytes>,
}

impl<'a> Codebase<'a> {
    pub fn new(site: &'a Site<'a>, subject: &'a Subject) -> Self {
        let unread = subject.code.iter().rev().map(|class| (class.name(), class)).collect();
        Self { site, subject, api: subject.api.clone(), unread }
    }

    /// Reads the code of these classes, of their supertypes, and of all that share a file with them.
    pub fn read<'n>(&mut self, classes: impl IntoIterator<Item = &'n str>) {
        let named =
            BTreeSet::from_iter(classes.into_iter().filter(|it| self.unread.contains_key(*it)));
        let lineages = named.into_iter().flat_map(|it| self.api.lineage(it));
        let files = BTreeSet::from_iter(lineages.map(|it| outermost(&it.name).to_owned()));
        if !files.is_empty() {
            let is_due = |name: &String| files.contains(outermost(name));
            let due = self.unread.iter().filter(|it| is_due(it.0));
            self.api.add(due.filter_map(|it| ClassInfo::read(&it.1.bytes).ok()));
            self.unread.retain(|name, _| !is_due(name));
        }
    }

    pub fn place(&self, class: &str, line: Option<u32>) -> Place {
        Place { class: class.into(), file: self.site.side.main_file(class), line }
    }

    pub fn link(&self, at: &Instruction, what: impl Into<String>) -> Link {
        Link { place: self.place(&at.method.owner, at.line), what: what.into() }
    }

    pub fn link_in(&self, method: &MemberRef, position: usize, what: impl Into<String>) -> Link {
        Link { place: self.place(&method.owner, self.line(method, position)), what: what.into() }
    }

    pub fn line(&self, method: &MemberRef, position: usize) -> Option<u32> {
        self.method(method)?.instructions.get(position)?.line
    }

    /// The declaration that a call of this member finds.
    pub fn method(&self, id: &MemberRef) -> Option<&MethodInfo> {
        let mut methods = self.api.ancestry(&id.owner).into_iter().flat_map(|it| &it.methods);
        methods.find(|it| it.name == id.name && it.descriptor == id.descriptor)
    }

    /// The name and declared class of an operand, counted with the receiver.
    pub fn parameter(&self, id: &MemberRef, index: usize) -> (String, String) {
        let method = self.method(id);
        let Some(index) = index.checked_sub(usize::from(!method.is_some_and(is_static))) else {
            return ("this".into(), id.owner.clone());
        };
        let name = method.and_then(|it| it.declared.parameter_names.get(index).cloned());
        let class = descriptor::parameters(&id.descriptor).into_iter().nth(index);
        (name.unwrap_or_else(|| format!("arg{index}")), class.unwrap_or_default())
    }

    pub fn field_access(&self, field: &MemberRef) -> Option<u16> {
        let fields = &self.api.any_class(&field.owner)?.fields;
        fields.iter().find(|it| it.name == field.name).map(|it| it.access)
    }

    /// A call that the search can make, and that stores an argument in the field.
    pub fn setter(&self, field: &MemberRef) -> Option<&Operation> {
        let is_related = |it: &Operation| {
            self.api.extends(&it.owner, &field.owner)
                || outermost(&it.owner) == outermost(&field.owner)
        };
        let stores = |it: &Operation| {
            (0..it.parameters.len()).any(|index| self.stores(it, index, &field.name, SETTER_DEPTH))
        };
        let calls = self.subject.catalogue.calls.iter().map(|call| &*call.operation);
        calls.filter(|it| is_related(it)).find(|it| stores(it))
    }

    /// A value that is only computed from the argument does not count, since a test cannot choose it.
    fn stores(&self, operation: &Operation, argument: usize, field: &str, depth: usize) -> bool {
        if operation.kind == Kind::Write || depth == 0 {
            return operation.kind == Kind::Write && operation.name == field;
        }
        self.api.body(operation).steps.iter().any(|step| {
            let mut passed =
                step.arguments().iter().enumerate().filter(|it| is_argument(it.1, argument));
            step.operation()
                .is_some_and(|callee| passed.any(|it| self.stores(callee, it.0, field, depth - 1)))
        })
    }

    /// Whether the search has any way to get an object of the class or of a subclass.
    pub fn can_make(&self, class: &str) -> bool {
        let catalogue = &self.subject.catalogue;
        let is_made = |name: &str| self.api.extends(name, class);
        catalogue.calls.iter().any(|call| is_made(catalogue[call.result].of.name()))
            || catalogue.types.iter().any(|it| it.of.name() == class && it.shape != Shape::Object)
    }
}

/// Also cast, checked for `null` or copied, or read from a builder.
fn is_argument(term: &Term, index: usize) -> bool {
    match term {
        Term::Cast(_, inner) => is_argument(inner, index),
        Term::Apply(operation, operands) => {
            let keeps = operation.kind == Kind::Read
                || matches!(&*operation.name, "requireNonNull" | "clone" | "copyOf");
            keeps && operands.first().is_some_and(|it| is_argument(it, index))
        }
        other => other.slot() == Some(&Slot::Argument(index)),
    }
}

pub(super) fn outermost(class: &str) -> &str {
    // A class's own name may begin with the sign that sets off those inside it.
    let start = class.rfind('.').map_or(0, |dot| dot + 1) + 1;
    class.get(start..).and_then(|rest| rest.find('$')).map_or(class, |end| &class[..start + end])
}

/// `Map.Entry`, or `Cart$1` for a class without a name.
pub(super) fn class_label(class: &str) -> String {
    let name = class.rsplit('.').next().unwrap_or(class);
    let is_named = name.split('$').all(|part| part.starts_with(|it: char| !it.is_ascii_digit()));
    if is_named { name.replace('$', ".") } else { name.into() }
}

/// `File.exists`, or `new FileReader`.
pub(super) fn call_label(method: &MemberRef) -> String {
    match &*method.name {
        "<init>" => format!("new {}", class_label(&method.owner)),
        "<clinit>" => format!("the initialiser of {}", class_label(&method.owner)),
        name => format!("{}.{name}", class_label(&method.owner)),
    }
}

/// `signOff(String)`.
pub(super) fn signature(method: &MemberRef) -> String {
    let parameters = descriptor::parameters(&method.descriptor);
    let parameters = Vec::from_iter(parameters.iter().map(|it| simple_name(it))).join(", ");
    match &*method.name {
        "<init>" => format!("new {}({parameters})", class_label(&method.owner)),
        "<clinit>" => call_label(method),
        name => format!("{name}({parameters})"),
    }
}
