//! The fixes that take a line or two: casts, type arguments, and an assignment folded away.

use mendel_java::layout::whole_lines;
use mendel_java::rewrite::Code;
use mendel_java::sequence::{Operation, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;
use mendel_java::writer::Position;

use super::draft::Pen;
use super::inputs::placed;
use crate::calls::problem::argument_at;
use crate::calls::uses::qualifier;

impl<'a> Pen<'a> {
    pub fn cast(&self, call: Node<'a>, old: &Operation, positions: &[usize]) -> Option<()> {
        let diff = &self.world.diff;
        let mut bindings = qualifier(call)
            .map(|it| diff.old.bindings(&it.static_type(), &old.owner))
            .unwrap_or_default();
        for position in positions {
            let (argument, parameter) =
                (argument_at(call, *position)?, old.parameters.get(*position)?);
            let erased = Type::named(&parameter.erased);
            // Of variable arguments it is the first that is cast, to the type of an item.
            let is_item = old.is_varargs()
                && position + 1 == old.parameters.len()
                && (call.arguments().len() > old.parameters.len()
                    || !diff.old.fits(&argument.static_type(), &erased));
            let own = |whole: &Type| whole.element().filter(|_| is_item).unwrap_or(whole).clone();
            let (declared, erased) = (own(&parameter.declared), own(&erased));
            diff.old.infer(&declared, &argument.static_type(), &mut bindings);
            let known = Some(declared.substituted(&bindings)).filter(|it| !it.has_variable());
            let name = self.writer(call).type_name(&diff.new_type(&known.unwrap_or(erased)));
            let is_function = argument.is("LAMBDA_EXPRESSION") || argument.is("MEMBER_REFERENCE");
            let value =
                placed(argument, if is_function { Position::Value } else { Position::Operand });
            self.replace(argument, Code::from(format!("({name}) ")) + value);
        }
        Some(())
    }

    pub fn type_arguments(&self, site: Node<'a>, list: &[Result<usize, Type>]) -> Option<()> {
        let (class, old) = (site.child("type")?, site.list("typeArguments"));
        let is_made = site.role() == "identifier";
        let argument = |new: &Result<usize, Type>| match new {
            Ok(position) => old.get(*position).map(|it| Code::from(*it)),
            Err(filler) if is_made && *filler == Type::ANY => None,
            Err(filler) => Some(self.writer(site).type_name(filler).into()),
        };
        let arguments: Option<Vec<Code>> = list.iter().map(argument).collect();
        let inside = Code::joined(arguments.filter(|_| !old.is_empty()).unwrap_or_default(), ", ");
        let brackets = if list.is_empty() { inside } else { Code::from("<") + inside + ">" };
        self.rewrite(site.unit, class.span().end..site.span().end, brackets)
    }

    pub fn anonymous(&self, made: Node<'a>) -> Option<()> {
        let head = made.span().start..made.child("identifier")?.span().end;
        let body = made.child("classBody").map_or("{}".into(), Code::from);
        self.replace(made, Code::from(head) + "() " + body)
    }

    /// `variable` is a loop's. A method that the new items have as well is called on them.
    pub fn items(&self, variable: Node<'a>, new: &Type, back: &Term) -> Option<()> {
        let members = self.world.diff.new.members(new.name());
        let is_kept = |call: Node<'a>| {
            self.world.operation(call).is_some_and(|old| {
                members.iter().any(|it| (&it.name, &it.descriptor) == (&old.name, &old.descriptor))
                    && !matches!(&*old.name, "equals" | "hashCode" | "toString" | "getClass")
            })
        };
        for name in self.world.uses_of(variable) {
            let call = name.parent()?.parent().filter(|it| it.receiver() == Some(name));
            if !call.is_some_and(is_kept) {
                self.replace(name, self.around(name, back, name.into())?);
            }
        }
        self.retype(variable, new)
    }

    /// Only where the object is made in the same method, so that no other test gets the value.
    pub fn fold(&self, site: Node<'a>, constructor: &Operation, position: usize) -> Option<()> {
        let statement = site.parent().filter(|it| it.role() == "statements")?;
        let variable = self.world.declaration(qualifier(site)?)?;
        let is_earlier =
            |it: &Node| it.member() == site.member() && it.span().end < site.span().start;
        let creation = self
            .world
            .definitions(variable)
            .into_iter()
            .rfind(is_earlier)
            .filter(|it| it.is("NEW_CLASS"))?;
        // A use in between has to see the object as it was.
        let between = creation.span().end..statement.span().start;
        let is_read = |it: &Node| {
            between.contains(&it.span().start)
                && it.parent().is_none_or(|field| field.role() != "variable")
        };
        let mut arguments: Vec<Code> = creation.arguments().into_iter().map(Code::from).collect();
        let replaces = arguments.len() == constructor.parameters.len();
        if self.world.uses_of(variable).iter().any(is_read)
            || !(replaces || arguments.len() + 1 == constructor.parameters.len())
        {
            return None;
        }
        arguments
            .splice(position..position + usize::from(replaces), [argument_at(site, 0)?.into()]);
        let head = creation.span().start..creation.child("identifier")?.span().end;
        self.replace(creation, Code::from(head) + "(" + Code::joined(arguments, ", ") + ")");
        self.rewrite(site.unit, whole_lines(&site.unit.text, statement.span()), "")
    }
}
