//! The shortest names by which a file can refer to a class or a static method.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::assertions::Table;
use crate::edit::Edit;
use crate::names::{package_of, simple_name};
use crate::patch::Patch;
use crate::source::Charset;
use crate::syntax::{Node, Unit};
use crate::value::{Access, TypeName};

/// What a file's code may use.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub table: &'a Table,
    /// The language level: 8, 17.
    pub release: u32,
    pub charset: Charset,
}

pub struct Writer<'a> {
    pub unit: &'a Unit,
    pub style: Style<'a>,
    /// Whether it is static, and its name.
    imports: RefCell<BTreeSet<(bool, String)>>,
    /// Classes that the file names but is about to lose, whose simple names are free again.
    leaving: BTreeSet<&'a str>,
}

impl<'a> Writer<'a> {
    pub fn new(unit: &'a Unit, style: Style<'a>) -> Self {
        Self { unit, style, imports: RefCell::default(), leaving: BTreeSet::new() }
    }

    /// A writer for the file as it will be once it names none of the classes that are gone.
    pub fn without_classes(self, is_gone: impl Fn(&str) -> bool) -> Self {
        let classes =
            self.unit.nodes().filter_map(Node::symbol).map(|symbol| symbol.class.as_str());
        Self { leaving: classes.filter(|class| is_gone(class)).collect(), ..self }
    }

    /// `edits` together with the imports that were needed for them.
    pub fn patch(&self, edits: impl IntoIterator<Item = Edit>) -> Option<Patch> {
        let imports = self.imports.take();
        let added = imports
            .iter()
            .map(|(is_static, name)| self.unit.header.add(&self.unit.text, *is_static, name));
        Patch::of(&self.unit.path, edits.into_iter().chain(added)).ok()
    }

    /// The imports that were needed so far, in order: whether each is static, and its name.
    pub fn take_imports(&self) -> BTreeSet<(bool, String)> {
        self.imports.take()
    }

    /// Whether this file is allowed to name the class.
    pub fn can_name(&self, class: &TypeName) -> bool {
        class.source.is_some()
            && match class.access {
                Access::Public => true,
                Access::Package => package_of(&class.binary) == self.unit.header.package,
                Access::Private => self.declares(&class.binary),
            }
    }

    pub fn class(&self, class: &TypeName) -> Option<String> {
        let source = class.source.as_deref().filter(|_| self.can_name(class))?;
        let element = source.trim_end_matches("[]");
        let binary = class.binary.strip_prefix('[').map_or(class.binary.as_str(), |array| {
            array.trim_start_matches(['[', 'L']).trim_end_matches(';')
        });
        let name =
            if element.contains('.') { self.class_named(binary) } else { element.to_string() };
        Some(name + &source[element.len()..])
    }

    /// The name of an accessible class that is given by its binary name.
    pub fn class_named(&self, binary: &str) -> String {
        let (simple, qualified) = (simple_name(binary), binary.replace('$', "."));
        if self.is_imported(&qualified) || self.meaning_of(simple) == Some(binary) {
            return simple.into();
        }
        if let Some((outer, _)) = binary.rsplit_once('$') {
            let is_in_scope = !outer.contains('$') && self.declares(outer);
            return if is_in_scope {
                simple.into()
            } else {
                format!("{}.{simple}", self.class_named(outer))
            };
        }
        let package = package_of(binary);
        let is_taken = self.meaning_of(simple).is_some()
            || self.imports.borrow().iter().any(|(_, name)| simple_name(name) == simple);
        if is_taken {
            return qualified;
        }
        let is_visible = [self.unit.header.package.as_str(), "java.lang"].contains(&package);
        if !is_visible && !self.is_imported(&format!("{package}.*")) {
            self.import(false, qualified);
        }
        simple.into()
    }

    pub fn import(&self, is_static: bool, name: String) {
        if !self.is_imported(&name) {
            self.imports.borrow_mut().insert((is_static, name));
        }
    }

    /// The edit that makes `call` call `method` of the same class instead.
    pub fn rename_call(&self, call: Node, method: &str) -> Edit {
        if call.receiver().is_none() {
            self.import_beside(call.name(), method);
        }
        Edit::replace(call.name_span(), method)
    }

    /// The way to call a static method, following the file's calls into the same library.
    pub fn static_method(&self, class: &str, method: &str) -> String {
        let is_kin = |other: &str| {
            other == class || (class.starts_with("junit.") && other.starts_with("junit."))
        };
        let calls = || self.unit.nodes().filter(|node| node.is("METHOD_INVOCATION"));
        let is_static =
            |call: &Node| call.symbol().is_some_and(|symbol| symbol.has_modifier("static"));
        let library = self.style.table.dialect(class);
        let in_library = |call: &Node| {
            call.symbol().is_some_and(|s| self.style.table.dialect(&s.class) == library)
        };
        let model =
            calls().filter(is_static).find(|call| call.name() == method && in_library(call));
        let model = model.or_else(|| {
            calls().filter(is_static).find(|call| call.symbol().is_some_and(|s| is_kin(&s.class)))
        });
        match model.map(|call| (call, call.receiver())) {
            Some((_, Some(qualifier))) => return format!("{}.{method}", qualifier.text()),
            Some((call, None)) => self.import_beside(call.name(), method),
            None if self.inherits(class) || self.is_imported(&format!("{class}.*")) => {}
            None => self.import(true, format!("{class}.{method}")),
        }
        method.into()
    }

    /// Imports `member` in the way that `model`, of the same class, is imported.
    pub fn import_beside(&self, model: &str, member: &str) {
        let mut imports = self.unit.header.imports.iter();
        if let Some(import) = imports.find(|import| import.is_static && import.last_name() == model)
        {
            self.import(true, format!("{}.{member}", import.qualifier()));
        }
    }

    fn is_imported(&self, name: &str) -> bool {
        self.unit.header.imports.iter().any(|import| import.name == name)
            || self.imports.borrow().iter().any(|(_, added)| added == name)
    }

    /// The class that the file already means by a simple name.
    fn meaning_of(&self, simple: &str) -> Option<&'a str> {
        let uses = self.unit.nodes().filter(|node| node.name() == simple);
        let unqualified =
            uses.filter(|node| !node.is("MEMBER_SELECT") || node.role() == "qualifiedIdentifier");
        unqualified
            .filter_map(Node::symbol)
            .find(|symbol| symbol.is_class() && !self.leaving.contains(symbol.class.as_str()))
            .map(|symbol| symbol.class.as_str())
    }

    fn declared_classes(&self) -> impl Iterator<Item = &'a crate::tree::Symbol> {
        self.unit.nodes().filter(|node| node.is_class()).filter_map(Node::symbol)
    }

    fn declares(&self, binary: &str) -> bool {
        self.declared_classes().any(|symbol| symbol.class == binary)
    }

    fn inherits(&self, binary: &str) -> bool {
        self.declared_classes().any(|symbol| symbol.supertypes.iter().any(|name| name == binary))
    }
}
