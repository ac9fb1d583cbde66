//! Makes the code around a call do with a result of another type.

use mendel_java::names::simple_name;
use mendel_java::rewrite::Code;
use mendel_java::sequence::Term;
use mendel_java::syntax::Node;
use mendel_java::types::{OBJECT, Type};
use mendel_java::writer::Position;

use super::draft::Pen;
use super::inputs::placed;
use crate::calls::fix::NewResult;
use crate::calls::flow::is_local;
use crate::calls::uses::qualifier;

impl<'a> Pen<'a> {
    /// `code` takes the place of `value`, and has the new type.
    pub fn use_result(&self, value: Node<'a>, code: Code, result: &NewResult) -> Option<()> {
        let parent = value.parent()?;
        let is_iterated = parent.is("ENHANCED_FOR_LOOP") && result.retypes;
        if parent.is("EXPRESSION_STATEMENT")
            || is_iterated
            || self.stub_result(parent, result).is_some()
        {
            return self.replace(value, code);
        }
        if result.new.name() == "java.util.Optional" && self.test_absence(value, &code).is_some() {
            return Some(());
        }
        if result.retypes && self.read_sequence(value, &code, &result.new).is_some() {
            return Some(());
        }
        if result.retypes
            && parent.is("VARIABLE")
            && is_local(parent)
            && self.world.definitions(parent).len() == 1
        {
            self.retype(parent, &result.new);
            for name in self.world.uses_of(parent) {
                self.use_result(name, name.into(), result);
            }
            return self.replace(value, code);
        }
        let is_checked =
            parent.is_call() && self.world.broken.lab.table().is_assertion_call(parent);
        let takes_anything = is_checked || parent.is("PLUS") || parent.is("TYPE_CAST");
        let is_cast = matches!(result.back, Term::Cast(..));
        let is_accepted = self.world.is_cut(value)
            && value.statement().is_some_and(|it| self.world.faults_in(it).next().is_none());
        if is_cast && (takes_anything || (is_accepted && !result.retypes)) {
            return self.replace(value, code);
        }
        self.replace(value, self.around(value, &result.back, code)?)
    }

    pub fn unwrap_result(&self, call: Node<'a>) -> Option<()> {
        let unwrapping = self.world.unwrapping(call)?;
        if let Some(holder) = unwrapping.holder {
            self.retype(holder, &unwrapping.content);
            let wrapper = holder.static_type();
            let imports = call.unit.header.imports.iter();
            let idle = imports.filter(|it| it.last_name() == simple_name(wrapper.name()));
            self.in_file(call.unit, |file| file.idle_imports.extend(idle.cloned()));
        }
        unwrapping.reads.into_iter().try_for_each(|read| self.replace(read, qualifier(read)?))
    }

    /// `term` with `code` as its input, written for the place of `value`.
    pub fn around(&self, value: Node<'a>, term: &Term, code: Code) -> Option<Code> {
        let is_receiver = value.parent().is_some_and(|it| it.is("MEMBER_SELECT"));
        let position = if is_receiver { Position::Operand } else { Position::Value };
        self.writer(value).term(term, position, &|_, _, _| Some(code.clone()))
    }

    /// Makes an expression of the old type give the new one, as a stub's result has to.
    pub fn give_result(&self, value: Node<'a>, result: &NewResult) -> Option<()> {
        let writer = self.writer(value);
        let optional = || writer.class_named("java.util.Optional");
        match result.new.name() {
            "java.util.Optional" if value.is("NULL_LITERAL") => {
                self.replace(value, optional() + ".empty()")
            }
            "java.util.Optional"
                if value.literal().is_none()
                    && !value.is("NEW_CLASS")
                    && value.role() != "arguments" =>
            {
                self.replace(value, Code::from(optional()) + ".ofNullable(" + value + ")")
            }
            _ => self.replace(
                value,
                writer.term(result.forth.as_ref()?, Position::Value, &|_, _, at| {
                    Some(placed(value, at))
                })?,
            ),
        }
    }

    /// In `when(call).thenReturn(x)` it is `x` that has to change.
    fn stub_result(&self, when: Node<'a>, result: &NewResult) -> Option<()> {
        when.symbol().filter(|it| {
            when.is_call()
                && it.class.starts_with("org.mockito.")
                && matches!(&*it.name, "when" | "given")
        })?;
        let chained = when
            .statement()?
            .descendants()
            .filter(|it| it.is_call() && it.chain().any(|inner| inner == when));
        for answer in chained
            .filter(|it| matches!(it.name(), "thenReturn" | "willReturn"))
            .flat_map(Node::arguments)
        {
            self.give_result(answer, result);
        }
        Some(())
    }

    /// Null has become an empty `Optional`, so a test for null asks whether it is empty.
    fn test_absence(&self, value: Node<'a>, code: &Code) -> Option<()> {
        let (parent, writer) = (value.parent()?, self.writer(value));
        let has_is_empty = self.world.release() >= 11;
        let asked = |question: &str| code.clone() + format!(".{question}()");
        match (parent.kind(), parent.name()) {
            ("METHOD_INVOCATION", name @ ("assertNull" | "assertNotNull")) => {
                let (check, question) = match (name, has_is_empty) {
                    ("assertNotNull", _) => ("assertTrue", "isPresent"),
                    (_, true) => ("assertTrue", "isEmpty"),
                    (_, false) => ("assertFalse", "isPresent"),
                };
                let renamed = writer.rename_call(parent, check);
                self.rewrite(value.unit, renamed.span, renamed.text);
                self.replace(value, asked(question))
            }
            ("EQUAL_TO" | "NOT_EQUAL_TO", _)
                if parent.children().any(|it| it.is("NULL_LITERAL")) =>
            {
                let absent = if has_is_empty {
                    asked("isEmpty")
                } else {
                    Code::from("!") + asked("isPresent")
                };
                self.replace(
                    parent,
                    if parent.is("EQUAL_TO") { absent } else { asked("isPresent") },
                )
            }
            _ => {
                let holder = self.world.target_of(value).filter(|it| is_local(*it));
                let uses = holder.map_or(vec![value], |it| self.world.uses_of(it));
                let speaks_of_null = |node: Node| {
                    node.is("NULL_LITERAL") || node.name().to_lowercase().contains("null")
                };
                let is_compared = |it: &Node| {
                    it.statement().is_some_and(|statement| {
                        statement.descendants().any(|part| speaks_of_null(part) && !it.holds(part))
                    })
                };
                uses.iter()
                    .any(is_compared)
                    .then(|| self.replace(value, code.clone() + ".orElse(null)"))?
            }
        }
    }

    /// Arrays and lists are measured and indexed in different words.
    fn read_sequence(&self, value: Node<'a>, code: &Code, new: &Type) -> Option<()> {
        let parent = value.parent().filter(|_| value.role() == "expression")?;
        let call = parent.parent().filter(|_| parent.role() == "methodSelect");
        let code = code.clone();
        match (new.element().is_some(), parent.kind(), parent.name()) {
            (false, "MEMBER_SELECT", "length") => self.replace(parent, code + ".size()"),
            (false, "ARRAY_ACCESS", _)
                if self.world.diff.new.extends(new.name(), "java.util.List") =>
            {
                self.replace(parent, code + ".get(" + parent.child("index")? + ")")
            }
            (false, "MEMBER_SELECT", name)
                if self.world.diff.new.members(new.name()).iter().any(|it| it.name == name) =>
            {
                self.replace(value, code)
            }
            (true, "MEMBER_SELECT", "size") => self.replace(call?, code + ".length"),
            (true, "MEMBER_SELECT", "get") => {
                self.replace(call?, code + "[" + *call?.arguments().first()? + "]")
            }
            _ => None,
        }
    }

    /// Gives the variable that holds `value` a type that the value fits, if it has none.
    pub fn store_as(&self, value: Node<'a>, new: &Type) -> Option<()> {
        let variable = self.world.target_of(value)?;
        let declared = self.world.type_of(variable);
        let is_gone = self.world.diff.is_class_removed(declared.name());
        if self.world.fits(new, &declared)
            || is_gone
            || declared.name() == OBJECT
            || new.has_variable()
        {
            return None;
        }
        self.retype(
            variable,
            &self.world.diff.new.as_super(new, declared.name()).unwrap_or(new.clone()),
        )
    }

    /// Changes the type of a variable, or the result of a method. `var` stays.
    pub fn retype(&self, declaration: Node<'a>, new: &Type) -> Option<()> {
        let old = declaration
            .child("type")
            .or(declaration.child("returnType"))
            .filter(|it| it.text() != "var")?;
        self.replace(old, self.writer(old).type_name(new))
    }
}
