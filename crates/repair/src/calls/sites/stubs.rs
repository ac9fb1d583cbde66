//! Adds methods to the tests' own implementations of an interface, and removes them.

use mendel_java::api::access;
use mendel_java::layout::{indentation_step, whole_lines};
use mendel_java::rewrite::Code;
use mendel_java::sequence::Operation;
use mendel_java::source::{indentation_at, line_ending_at, line_start};
use mendel_java::syntax::Node;
use mendel_java::types::{Bindings, OBJECT, Type};
use mendel_java::writer::Position;

use super::draft::Pen;
use super::inputs::variable_name;
use crate::calls::values::zero;

impl<'a> Pen<'a> {
    /// Adds those of the missing methods that `owner` declares.
    pub fn implement(&self, class: Node<'a>, owner: &str, throws: bool) -> Option<()> {
        if class.is("LAMBDA_EXPRESSION") {
            return self.lambda_to_class(class, throws);
        }
        let text = &class.unit.text;
        let close = class.span().end - 1;
        let outer = indentation_at(text, close);
        let model = class.list("members").pop().map(|it| it.span().start);
        let model = model.filter(|start| line_start(text, *start) > class.span().start);
        let step = indentation_step(text, model.unwrap_or(close));
        let ending = line_ending_at(text, close);
        let (bindings, margin) = (self.bindings_in(class, owner), format!("{outer}{step}"));
        let mut code = Code::default();
        for method in self.world.unimplemented(class).iter().filter(|it| it.owner == owner) {
            let gap = if model.is_some() || !code.is_empty() { ending } else { "" };
            code = code + gap + self.stub(class, method, &bindings, throws, (&margin, step))?;
        }
        let end = text[..close].trim_end().len();
        match text[end..close].contains('\n') {
            true => {
                self.rewrite(class.unit, line_start(text, close)..line_start(text, close), code)
            }
            false => self.rewrite(class.unit, end..close, Code::from(ending) + code + outer),
        }
    }

    /// The whole lines of a method that throws, or else returns nothing of note.
    pub fn stub(
        &self,
        site: Node<'a>,
        method: &Operation,
        bindings: &Bindings,
        throws: bool,
        (margin, step): (&str, &str),
    ) -> Option<Code> {
        let ending = line_ending_at(&site.unit.text, site.span().start);
        let (line, result) = (format!("{ending}{margin}"), method.result.substituted(bindings));
        let value = || self.writer(site).term(&zero(&result), Position::Value, &|_, _, _| None);
        let body = match (result.is_void(), throws) {
            (true, _) => Code::default(),
            (false, true) => {
                format!("{line}{step}throw new UnsupportedOperationException();{line}").into()
            }
            (false, false) => {
                Code::from(format!("{line}{step}return ")) + value()? + format!(";{line}")
            }
        };
        let header = self.header(site, method, bindings);
        Some(Code::from(format!("{margin}@Override{line}{header} {{")) + body + "}" + ending)
    }

    pub fn header(&self, class: Node<'a>, method: &Operation, bindings: &Bindings) -> String {
        let writer = self.writer(class);
        let is_own = |name: &String| method.variables.iter().any(|(own, _)| own == name);
        // A raw supertype binds nothing, and its methods are then seen erased.
        let is_raw = bindings.len() < self.world.diff.new.type_parameters(&method.owner).len();
        let mut bindings = bindings.clone();
        bindings.retain(|name, _| !is_own(name));
        let spell = |declared: &Type, erased: &str| {
            writer.type_name(&if is_raw {
                Type::named(erased)
            } else {
                declared.substituted(&bindings)
            })
        };
        let variables =
            method.variables.iter().filter(|_| !is_raw).map(|(name, bound)| match bound.name() {
                OBJECT => name.clone(),
                _ => format!("{name} extends {}", spell(bound, "")),
            });
        let variables = Vec::from_iter(variables).join(", ");
        let mut names: Vec<String> = Vec::new();
        let mut parameters = Vec::new();
        for parameter in &method.parameters {
            let name = variable_name(&parameter.name, &parameter.declared);
            let number = names.iter().filter(|it| **it == name).count();
            let suffix = if number == 0 { String::new() } else { (number + 1).to_string() };
            parameters
                .push(format!("{} {name}{suffix}", spell(&parameter.declared, &parameter.erased)));
            names.push(name);
        }
        let modifier = match method.access & (access::PUBLIC | access::PROTECTED) {
            access::PUBLIC => "public ",
            access::PROTECTED => "protected ",
            _ => "",
        };
        let variables = if variables.is_empty() { variables } else { format!("<{variables}> ") };
        format!(
            "{modifier}{variables}{} {}({})",
            spell(&method.result, &method.erased_result()),
            method.name,
            parameters.join(", ")
        )
    }

    /// What the type parameters of a supertype stand for in one of the tests' classes.
    pub fn bindings_in(&self, class: Node<'a>, ancestor: &str) -> Bindings {
        let of_creation = class.parent().and_then(|it| it.child("identifier"));
        let parents =
            class.children().filter(|it| it.role().ends_with("Clause")).chain(of_creation);
        let all = parents.map(|it| self.world.diff.new.bindings(&self.world.type_of(it), ancestor));
        all.max_by_key(Bindings::len).unwrap_or_default()
    }

    /// A method that checks something, or that the tests call, only loses its annotation.
    pub fn drop_override(&self, method: Node<'a>) -> Option<()> {
        let (text, table) = (&method.unit.text, self.world.broken.lab.table());
        let annotation = method.annotations().into_iter().find(|it| it.name() == "Override")?;
        let checks = method.descendants().any(|it| it.is_call() && table.is_assertion_call(it));
        if checks || !self.world.uses_of(method).is_empty() {
            let end = text.len() - text[annotation.span().end..].trim_start().len();
            return self.rewrite(method.unit, annotation.span().start..end, "");
        }
        let mut lines = whole_lines(text, method.span());
        let previous = line_start(text, lines.start.saturating_sub(1));
        if lines != method.span() && text[previous..lines.start].trim().is_empty() {
            lines.start = previous;
        }
        self.rewrite(method.unit, lines, "")
    }
}
