//! Whether a value that the test wrote down also goes into the code under test.
//! When in doubt it does, since an input must never be edited.

use mendel_java::assertions::Check;
use mendel_java::lexer;
use mendel_java::syntax::Node;

use super::rewrite::Rewriter;

/// How near a value has come to the code under test on its way through the test.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contact {
    None,
    /// A method of main code was called on it.
    Receiver,
    /// It went into a constructor or factory, as the parts of an expected object do.
    Built,
    Argument,
}

/// The variables and methods that a walk has been through.
type Seen<'a> = Vec<(Node<'a>, Contact)>;

impl<'a> Rewriter<'a> {
    /// Whether the value of a variable or helper reaches the code under test, in any test.
    pub fn feeds_code(self, declaration: Node<'a>) -> bool {
        self.stored_in(Some(declaration), Contact::None, &mut Vec::new())
    }

    /// Whether the value of this expression reaches the code under test.
    pub fn is_input(self, node: Node<'a>) -> bool {
        self.use_feeds(node, Contact::None, &mut Vec::new())
    }

    /// Whether the expected side, such as `row[0]`, is used as an input as well.
    pub fn is_also_input(self, node: Node<'a>) -> bool {
        let tokens = lexer::code(node.text());
        let is_twin = |other: &Node| {
            *other != node && other.kind() == node.kind() && lexer::code(other.text()) == tokens
        };
        let mut twins = node.member().into_iter().flat_map(Node::descendants).filter(is_twin);
        twins.any(|twin| self.is_input(twin))
    }

    /// Follows a value into a variable, or out of a method, and on from each of its uses.
    fn stored_in(self, target: Option<Node<'a>>, contact: Contact, seen: &mut Seen<'a>) -> bool {
        let Some(declaration) = target.and_then(|target| self.scene.version.declaration(target))
        else {
            return true;
        };
        if seen.contains(&(declaration, contact)) {
            return false;
        }
        seen.push((declaration, contact));
        // Main code calls a stub's overrides itself.
        declaration.symbol().is_some_and(|symbol| !symbol.overrides.is_empty())
            || self.uses_of(declaration).into_iter().any(|name| self.use_feeds(name, contact, seen))
    }

    /// Follows a value outwards from one use until it is checked, stored or dropped.
    fn use_feeds(self, start: Node<'a>, mut contact: Contact, seen: &mut Seen<'a>) -> bool {
        for (node, parent) in start.ancestors().zip(start.ancestors().skip(1)) {
            match (node.role(), parent.kind()) {
                ("variable", _) => return false,
                ("condition", kind) if kind != "CONDITIONAL_EXPRESSION" => {
                    return contact > Contact::None || !only_fails(parent);
                }
                (_, "VARIABLE") => return self.stored_in(Some(parent), contact, seen),
                ("expression", "ENHANCED_FOR_LOOP") => {
                    return self.stored_in(parent.child("variable"), contact, seen);
                }
                (_, "RETURN") => {
                    let body = parent
                        .ancestors()
                        .find(|outer| outer.is("LAMBDA_EXPRESSION") || outer.is("METHOD"));
                    return match body.filter(|body| body.is("LAMBDA_EXPRESSION")) {
                        Some(lambda) => self.use_feeds(lambda, contact, seen),
                        None => self.stored_in(body, contact, seen),
                    };
                }
                (_, kind) if kind.ends_with("ASSIGNMENT") => {
                    let whole = |target: Node<'a>| {
                        target
                            .child("expression")
                            .filter(|_| target.is("ARRAY_ACCESS"))
                            .unwrap_or(target)
                    };
                    return self.stored_in(parent.child("variable").map(whole), contact, seen);
                }
                ("arguments", _) => {
                    if let Some(feeds) = self.passed_to(parent, node, &mut contact, seen) {
                        return feeds;
                    }
                }
                ("methodSelect", _) if node != start && self.calls_main(parent) => {
                    contact = contact.max(Contact::Receiver)
                }
                _ if parent.is_statement() => break,
                _ => {}
            }
        }
        contact >= Contact::Built
    }

    /// What becomes of an argument; `None` if that depends on what is done with the call's result.
    fn passed_to(
        self,
        call: Node<'a>,
        argument: Node<'a>,
        contact: &mut Contact,
        seen: &mut Seen<'a>,
    ) -> Option<bool> {
        let version = self.scene.version;
        let Some(callee) = call.symbol() else { return Some(true) };
        let is_dropped = call.parent().is_some_and(|parent| parent.is("EXPRESSION_STATEMENT"));
        if let Some(helper) = version.declaration(call) {
            let parameters = helper.list("parameters");
            let position = call.arguments().iter().position(|other| *other == argument);
            let parameter = position.and_then(|at| parameters.get(at)).or(parameters.last());
            // What the helper returns goes on from this call, not from its other calls.
            let mut inside = [seen.as_slice(), &[(helper, *contact)]].concat();
            let feeds = self.stored_in(parameter.copied(), *contact, &mut inside);
            seen.extend(inside.drain(seen.len() + 1..));
            return (feeds || is_dropped).then_some(feeds);
        }
        if self.scene.table().is_assertion_call(call) {
            let least = if self.is_examined(argument, call)? {
                Contact::Receiver
            } else {
                Contact::Argument
            };
            return Some(*contact >= least);
        }
        if !callee.class.starts_with("java.") {
            *contact = (*contact).max(if call.makes_its_own_class() {
                Contact::Built
            } else {
                Contact::Argument
            });
            return None;
        }
        // The JDK passes a value on in its result, keeps it in a collection or a builder, or puts
        // it where main code can find it: in a file, a stream or a property.
        let holder =
            call.chain().last().and_then(Node::receiver).filter(|holder| holder.is_variable());
        let is_printed =
            holder.is_some_and(|holder| matches!(holder.text(), "System.out" | "System.err"));
        let is_kept = callee.class.starts_with("java.util.")
            || callee.class.starts_with("java.lang.StringBu");
        match holder.filter(|holder| is_kept && version.declaration(*holder).is_some()) {
            Some(holder) => self.stored_in(Some(holder), *contact, seen).then_some(true),
            None => (is_dropped || callee.name.starts_with("write")).then_some(!is_printed),
        }
    }

    /// Whether `argument` is what an assertion library's `call` is to examine, rather than to
    /// compare with; `None` if the call only wraps it for another.
    fn is_examined(self, argument: Node<'a>, call: Node<'a>) -> Option<bool> {
        let Some(assertion) = self.scene.table().assertion(call) else {
            return (call.name().starts_with("assert") || matches!(call.name(), "that" | "then"))
                .then_some(true);
        };
        // Asking for the nature of each side here would go round in circles, so only a literal
        // in the actual's place counts as a swap.
        let is_swapped = assertion.check() == Check::Equals
            && assertion.actual().is_some_and(|actual| actual.signed_literal().is_some());
        let is_actual =
            assertion.actual_position().is_some() && assertion.actual() == Some(argument);
        Some(is_actual || (is_swapped && assertion.expected() == Some(argument)))
    }
}

/// Whether the `if` does no more than end the test.
fn only_fails(statement: Node) -> bool {
    let branch = lexer::code(statement.child("thenStatement").map_or("", Node::text));
    let first = branch.into_iter().find(|token| *token != "{");
    matches!(first, Some("fail" | "throw" | "Assert" | "Assertions"))
}
