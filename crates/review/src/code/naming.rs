//! Names for methods: those that people read, and keys that survive the renumbering of lambdas
//! and anonymous classes.

use std::collections::HashMap;

use mendel_bytecode::opcode::NEW;
use mendel_bytecode::{ClassInfo, MemberRef, MethodInfo, Operand, descriptor};
use mendel_java::api::access::{ENUM, STATIC, SYNTHETIC, VARARGS};
use mendel_java::names::{is_local, simple_name};

use super::program::Program;

pub fn method_id(class: &ClassInfo, method: &MethodInfo) -> String {
    format!(
        "{}#{}({})",
        class.name,
        method.name,
        descriptor::parameters(&method.descriptor).join(",")
    )
}

pub fn label(class: &ClassInfo, method: &MethodInfo) -> String {
    let owner = class.name.rsplit('.').next().unwrap_or_default();
    let owner = if is_local(&class.name) { owner.to_owned() } else { owner.replace('$', ".") };
    let types = descriptor::parameters(&method.descriptor);
    let written = types.iter().skip(added_parameters(class, method));
    let mut types = Vec::from_iter(written.map(|name| simple_name(name))).join(", ");
    if let Some(fixed) = types.strip_suffix("[]").filter(|_| method.access & VARARGS != 0) {
        types = format!("{fixed}...");
    }
    match method.name.as_str() {
        "<init>" => format!("new {owner}({types})"),
        "<clinit>" => format!("{owner}'s static initializer"),
        name => format!("{owner}.{name}({types})"),
    }
}

/// How many parameters javac has put before those in a constructor's source: an enum constant's
/// name and ordinal, or an inner class's outer object.
pub fn added_parameters(class: &ClassInfo, method: &MethodInfo) -> usize {
    let is_inner = class.declared.nested_access.is_some_and(|access| access & STATIC == 0);
    match method.name.as_str() {
        "<init>" if class.access & ENUM != 0 => 2,
        "<init>" if is_inner && !is_local(&class.name) => 1,
        _ => 0,
    }
}

pub fn parameter_name(method: &MethodInfo, position: usize) -> String {
    method
        .declared
        .parameter_names
        .get(position)
        .filter(|name| !name.is_empty())
        .cloned()
        .unwrap_or_else(|| format!("arg{position}"))
}

pub fn is_lambda(method: &MethodInfo) -> bool {
    method.access & SYNTHETIC != 0 && method.name.starts_with("lambda$")
}

/// The lambdas that a method makes, in order, each followed by those inside it.
pub fn lambdas_of(class: &ClassInfo, method: &MethodInfo) -> Vec<usize> {
    let mut found = Vec::new();
    add_lambdas(class, method, &mut found);
    found
}

fn add_lambdas(class: &ClassInfo, method: &MethodInfo, found: &mut Vec<usize>) {
    for target in method.instructions.iter().flat_map(|it| handles(&it.operand)) {
        let is_it = |it: &MethodInfo| is_lambda(it) && it.name == target.name;
        let position = class.methods.iter().position(is_it).filter(|_| target.owner == class.name);
        if let Some(position) = position.filter(|position| !found.contains(position)) {
            found.push(position);
            add_lambdas(class, &class.methods[position], found);
        }
    }
}

/// The members that an operand names through method handles.
pub fn handles(operand: &Operand) -> impl Iterator<Item = &MemberRef> {
    let arguments = match operand {
        Operand::Dynamic { arguments, .. } => &arguments[..],
        _ => &[],
    };
    arguments
        .iter()
        .filter_map(|it| if let Operand::Member(member) = it { Some(member) } else { None })
}

/// Keys for one side's classes and methods, which are equal for the same thing on both sides.
pub struct Keys(HashMap<String, String>);

impl Keys {
    /// A numbered class is known by the method that makes it, and by its turn there.
    pub fn of(program: &Program) -> Self {
        let mut keys = Self(HashMap::new());
        let mut classes = Vec::from_iter(program.classes.iter().map(|class| &class.info));
        classes.sort_by_key(|class| class.name.matches('$').count());
        for class in classes {
            for method in class.methods.iter().filter(|method| method.access & SYNTHETIC == 0) {
                let lambdas = lambdas_of(class, method).into_iter().map(|at| &class.methods[at]);
                let code = std::iter::once(method).chain(lambdas).flat_map(|it| &it.instructions);
                let made = code.filter(|it| it.opcode == NEW).filter_map(|it| match &it.operand {
                    Operand::Class(made) if is_local(made) => program.class(made),
                    _ => None,
                });
                let mut turns: HashMap<String, usize> = HashMap::new();
                for made in made.map(|class| &class.info) {
                    if keys.0.contains_key(&made.name) {
                        continue;
                    }
                    let parent = made.interfaces.first().or(made.superclass.as_ref());
                    let key =
                        format!("{}/{}", keys.method(class, method), parent.map_or("", |it| it));
                    let turn = turns.entry(key.clone()).and_modify(|turn| *turn += 1).or_default();
                    keys.0.insert(made.name.clone(), format!("{key}/{turn}"));
                }
            }
        }
        keys
    }

    pub fn class<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.get(name).map_or(name, String::as_str)
    }

    pub fn method(&self, class: &ClassInfo, method: &MethodInfo) -> String {
        let types = descriptor::parameters(&method.descriptor);
        let types = Vec::from_iter(types.iter().map(|name| self.class(name))).join(",");
        // What a numbered class captures goes through its constructor.
        let types = if method.name == "<init>" && is_local(&class.name) { "" } else { &types };
        format!("{}#{}({types})", self.class(&class.name), method.name)
    }
}
