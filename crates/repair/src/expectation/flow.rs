//! Where an expression's value comes from, and whether it also goes into the code under test.

use mendel_java::assertions::{Assertion, Check};
use mendel_java::lexer;
use mendel_java::syntax::Node;

use super::rewrite::Rewriter;

/// How an expression gets its value, from the plainest way to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nature {
    /// Literals, constants, and objects or collections made of those.
    Written,
    /// Worked out by the test.
    Computed,
    /// Returned by the code under test.
    FromCode,
}

/// How near a value has come to the code under test on its way through an expression.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contact {
    None,
    Receiver,
    Argument,
}

impl<'a> Rewriter<'a> {
    pub fn nature(self, node: Node<'a>) -> Nature {
        let node = node.bare();
        let of_all = |nodes: Vec<Node<'a>>| {
            nodes.into_iter().map(|part| self.nature(part)).max().unwrap_or(Nature::Written)
        };
        let Some(symbol) = node.symbol().filter(|_| node.is_name() || node.is_call()) else {
            let parts = node.children().filter(|part| part.role() != "type").collect();
            let is_spelled = node.signed_literal().is_some()
                || node.is("NEW_ARRAY")
                || (node.is("PLUS")
                    && node.concatenated_parts().iter().all(|part| part.literal().is_some()));
            return of_all(parts).max(if is_spelled { Nature::Written } else { Nature::Computed });
        };
        let is_static = symbol.has_modifier("static") || symbol.is_class();
        let is_foreign =
            !symbol.class.starts_with("java.") && !self.scene.version.is_test_class(&symbol.class);
        if node.is_name() {
            let owner =
                node.child("expression").filter(|owner| owner.name() != "this" && !is_static);
            return match owner {
                Some(_)
                    if is_foreign
                        && symbol.class.contains(char::is_uppercase)
                        && symbol.name != "length" =>
                {
                    Nature::FromCode
                }
                Some(owner) => self.nature(owner).max(Nature::Computed),
                None if is_static && !self.scene.version.is_test_class(&symbol.class) => {
                    Nature::Written
                }
                None => self.nature_of_variable(node),
            };
        }
        let arguments = of_all(node.arguments());
        let makes_its_own = node.is("NEW_CLASS")
            || (is_static && symbol.erased_type.as_ref() == Some(&symbol.class));
        if node.listed_items().is_some() || makes_its_own {
            return arguments;
        }
        let inside =
            match self.scene.version.declaration(node).and_then(|helper| helper.child("body")) {
                Some(body) if body.descendants().any(|call| self.calls_main(call)) => {
                    Nature::FromCode
                }
                _ if self.calls_main(node) => Nature::FromCode,
                _ => Nature::Computed,
            };
        let receiver = node
            .receiver()
            .filter(|_| !is_static)
            .map_or(Nature::Written, |receiver| self.nature(receiver));
        arguments.max(inside).max(receiver)
    }

    fn calls_main(self, node: Node) -> bool {
        node.is("METHOD_INVOCATION")
            && node.symbol().is_some_and(|method| self.scene.version.lab.is_main(&method.class))
    }

    fn nature_of_variable(self, name: Node<'a>) -> Nature {
        if name.symbol().is_some_and(|symbol| symbol.kind == "ENUM_CONSTANT" || symbol.is_class()) {
            return Nature::Written;
        }
        let definitions = self.definitions(name).into_iter();
        let defined = definitions.map(|(rewriter, value)| rewriter.nature(value)).max();
        let is_mutable = self.constant(name).is_none()
            && !name.type_name().starts_with("java.lang.")
            && name.type_name().contains(['.', '[']);
        match (defined, self.scene.version.declaration(name)) {
            // The code under test may have filled or changed an object that it was given.
            (Some(_), Some(declaration)) if is_mutable && self.feeds_code(declaration) => {
                Nature::FromCode
            }
            (Some(nature), _) if self.is_updated(name) => nature.max(Nature::Computed),
            (Some(nature), _) => nature,
            (None, _)
                if self.varies_by_call(name)
                    && name.symbol().is_some_and(|s| s.kind != "EXCEPTION_PARAMETER") =>
            {
                Nature::Written
            }
            (None, _) => Nature::FromCode,
        }
    }

    /// Whether the value that the test wrote down is in the place of the actual one.
    pub fn is_swapped(self, assertion: Assertion<'a>) -> bool {
        let sides = assertion.actual_position().and(assertion.expected()).zip(assertion.actual());
        assertion.check() == Check::Equals
            && sides.is_some_and(|(expected, actual)| {
                self.nature(actual) == Nature::Written
                    && self.nature(expected) != Nature::Written
                    && (self.nature(expected) == Nature::FromCode
                        || self.constant(actual).is_some())
            })
    }

    /// Where a declared variable or method is named, in its file and in those on the stack.
    pub fn uses_of(self, declaration: Node<'a>) -> Vec<Node<'a>> {
        let is_use = |node: &Node| {
            node.is_name() && node.name() == declaration.name() && node.same_symbol(declaration)
        };
        if declaration.symbol().is_some_and(|symbol| symbol.is_local()) {
            return declaration
                .member()
                .into_iter()
                .flat_map(Node::descendants)
                .filter(is_use)
                .collect();
        }
        let mut units: Vec<_> =
            self.scene.frames.iter().map(|frame| frame.unit).chain([declaration.unit]).collect();
        units.sort_by_key(|unit| &unit.path);
        units.dedup_by_key(|unit| &unit.path);
        units.into_iter().flat_map(|unit| unit.nodes()).filter(is_use).collect()
    }

    /// Whether the variable's value reaches the code under test, in this test or another.
    pub fn feeds_code(self, declaration: Node<'a>) -> bool {
        self.variable_feeds(declaration, Contact::None, &mut Vec::new())
    }

    /// Whether the expected side, such as `row[0]`, is used as an input as well.
    pub fn is_also_input(self, node: Node<'a>) -> bool {
        let tokens = lexer::code(node.text());
        let mut twins = node
            .member()
            .into_iter()
            .flat_map(Node::descendants)
            .filter(|other| other.kind() == node.kind());
        twins.any(|twin| {
            twin != node
                && lexer::code(twin.text()) == tokens
                && self.use_feeds(twin, Contact::None, &mut Vec::new())
        })
    }

    fn variable_feeds(
        self,
        declaration: Node<'a>,
        contact: Contact,
        seen: &mut Vec<(Node<'a>, Contact)>,
    ) -> bool {
        if seen.contains(&(declaration, contact)) {
            return false;
        }
        seen.push((declaration, contact));
        self.uses_of(declaration).into_iter().any(|name| self.use_feeds(name, contact, seen))
    }

    /// Follows a value outwards from one use until it is checked, stored or dropped.
    fn use_feeds(
        self,
        start: Node<'a>,
        mut contact: Contact,
        seen: &mut Vec<(Node<'a>, Contact)>,
    ) -> bool {
        let (version, table) = (self.scene.version, self.scene.table());
        let mut stored_in = |target: Option<Node<'a>>, contact| match target
            .and_then(|target| version.declaration(target))
        {
            Some(declaration) => self.variable_feeds(declaration, contact, seen),
            None => true,
        };
        for (node, parent) in start.ancestors().zip(start.ancestors().skip(1)) {
            match (node.role(), parent.kind()) {
                ("variable", _) => return false,
                ("condition", kind) if kind != "CONDITIONAL_EXPRESSION" => {
                    return contact > Contact::None || !only_fails(parent);
                }
                (_, "VARIABLE") => return stored_in(Some(parent), contact),
                ("expression", "ENHANCED_FOR_LOOP") => {
                    return stored_in(parent.child("variable"), contact);
                }
                (_, "RETURN") => {
                    return contact == Contact::Argument
                        && parent.enclosing("LAMBDA_EXPRESSION").is_some()
                        || stored_in(parent.enclosing("METHOD"), contact);
                }
                (_, kind) if kind.ends_with("ASSIGNMENT") => {
                    let target = parent.child("variable").map(|target| {
                        target
                            .child("expression")
                            .filter(|_| target.is("ARRAY_ACCESS"))
                            .unwrap_or(target)
                    });
                    return stored_in(target, contact);
                }
                ("arguments", _)
                    if table.is_assertion_call(parent) && !version.is_test_class(owner(parent)) =>
                {
                    if let Some(is_actual) = side_of(node, parent, self) {
                        return is_actual && contact > Contact::None;
                    }
                }
                ("arguments", _) => match version.declaration(parent) {
                    Some(helper) => {
                        let position =
                            parent.arguments().iter().position(|argument| *argument == node);
                        let parameters = helper.list("parameters");
                        let parameter =
                            position.and_then(|at| parameters.get(at)).or(parameters.last());
                        if stored_in(parameter.copied(), contact) {
                            return true;
                        }
                        if parent.parent().is_some_and(Node::is_statement)
                            && !parent.is("NEW_CLASS")
                            && parent.type_name() == "void"
                        {
                            return false;
                        }
                    }
                    None if !owner(parent).starts_with("java.") => contact = Contact::Argument,
                    // A list or a builder of the JDK holds what it is given.
                    None => {
                        let holder = parent
                            .chain()
                            .last()
                            .and_then(Node::receiver)
                            .filter(|holder| holder.is_variable());
                        if holder.is_some_and(|holder| version.declaration(holder).is_some())
                            && stored_in(holder, contact)
                        {
                            return true;
                        }
                    }
                },
                ("methodSelect", _) if node != start && self.calls_main(parent) => {
                    contact = contact.max(Contact::Receiver)
                }
                _ if parent.is_statement() => break,
                _ => {}
            }
        }
        contact == Contact::Argument
    }
}

fn owner<'a>(call: Node<'a>) -> &'a str {
    call.symbol().map_or("", |symbol| &symbol.class)
}

/// Whether the `if` does no more than end the test.
fn only_fails(statement: Node) -> bool {
    let branch = statement.child("thenStatement").map_or("", Node::text);
    lexer::code(branch)
        .iter()
        .find(|token| **token != "{")
        .is_some_and(|first| matches!(*first, "fail" | "throw" | "Assert" | "Assertions"))
}

/// Whether `argument` is what an assertion library's `call` is to examine, rather than compare
/// with; `None` if the call only wraps it for another.
fn side_of<'a>(argument: Node<'a>, call: Node<'a>, rewriter: Rewriter<'a>) -> Option<bool> {
    let Some(assertion) = rewriter.scene.table().assertion(call) else {
        let opens_chain =
            call.name().starts_with("assert") || matches!(call.name(), "that" | "then");
        return opens_chain.then_some(true);
    };
    // Asking for the nature of each side here would go round in circles, so only a literal in
    // the actual's place counts as a swap.
    let is_swapped = assertion.check() == Check::Equals
        && assertion.actual().is_some_and(|actual| actual.signed_literal().is_some());
    let is_actual = assertion.actual_position().is_some() && assertion.actual() == Some(argument);
    Some(is_actual || (is_swapped && assertion.expected() == Some(argument)))
}
