//! Follows a literal through the tests' source, to see whether it goes into expected values only.

use std::collections::HashSet;

use mendel_java::assertions::{Assertion, Check, Table};
use mendel_java::syntax::Node;
use mendel_java::tree::Symbol;

use super::index::{Index, Key};

/// Operators and brackets, whose result is made of their operands.
const COMBINES: &[&str] = &[
    "PARENTHESIZED",
    "TYPE_CAST",
    "NEW_ARRAY",
    "PLUS",
    "MINUS",
    "MULTIPLY",
    "DIVIDE",
    "REMAINDER",
    "UNARY_MINUS",
    "UNARY_PLUS",
    "BITWISE_COMPLEMENT",
    "LOGICAL_COMPLEMENT",
    "AND",
    "OR",
    "XOR",
    "LEFT_SHIFT",
    "RIGHT_SHIFT",
    "UNSIGNED_RIGHT_SHIFT",
    "POSTFIX_INCREMENT",
    "PREFIX_INCREMENT",
    "POSTFIX_DECREMENT",
    "PREFIX_DECREMENT",
];

/// A spoiled name of a host, a file or a program would make the test reach for something else.
const OUTSIDE: &[&str] = &[
    "java.net.",
    "java.nio.file.",
    "java.io.File",
    "java.io.RandomAccessFile",
    "java.lang.Process",
];

/// Where a value ends up. Of several ends, the last in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    /// Nowhere, or in a message.
    Unused,
    Expected,
    Elsewhere,
}

pub struct Flow<'i, 'a> {
    index: &'i Index<'a>,
    table: &'a Table,
    main_classes: &'i HashSet<String>,
    /// The variables and methods that this walk has been through, each with the call that it was in.
    seen: Vec<(Key<'a>, Option<Node<'a>>)>,
}

impl<'i, 'a> Flow<'i, 'a> {
    pub fn new(index: &'i Index<'a>, table: &'a Table, main_classes: &'i HashSet<String>) -> Self {
        Self { index, table, main_classes, seen: Vec::new() }
    }

    /// `calls` are the calls of helpers that the value has gone into, the latest last.
    pub fn follow(&mut self, node: Node<'a>, calls: &[Node<'a>]) -> End {
        let Some(parent) = node.parent() else { return End::Elsewhere };
        match (parent.kind(), node.role()) {
            ("EXPRESSION_STATEMENT", _) | ("ASSIGNMENT", "variable") => End::Unused,
            (kind, "variable") if kind.ends_with("_ASSIGNMENT") => End::Unused,
            (kind, _) if COMBINES.contains(&kind) => self.follow(parent, calls),
            ("CONDITIONAL_EXPRESSION", role) if role != "condition" => self.follow(parent, calls),
            ("ARRAY_ACCESS", "expression") => self.follow(parent, calls),
            ("ARRAY_ACCESS", _) => self.applied_to(parent.child("expression"), parent, calls),
            ("VARIABLE", _) => self.stored_in(Some(parent), calls),
            ("ENHANCED_FOR_LOOP", _) => self.stored_in(parent.child("variable"), calls),
            (kind, _) if kind.ends_with("ASSIGNMENT") => {
                self.stored_in(parent.child("variable").map(base_of), calls)
            }
            ("RETURN", _) => self.returned(parent, calls),
            ("MEMBER_SELECT", _) => self.selected_from(parent, calls),
            (_, "arguments") if parent.is_call() => self.passed_to(parent, node, calls),
            _ => End::Elsewhere,
        }
    }

    fn stored_in(&mut self, name: Option<Node<'a>>, calls: &[Node<'a>]) -> End {
        let index = self.index;
        let declaration = name.and_then(|name| index.declaration(name));
        let Some((declaration, (key, symbol))) =
            declaration.and_then(|it| Some((it, Key::of(it).zip(it.symbol())?)))
        else {
            return End::Elsewhere;
        };
        // Main code calls a stub's overrides, and may read a sample object's fields by reflection.
        let is_sample_field = symbol.kind == "FIELD"
            && !(symbol.has_modifier("static") && symbol.has_modifier("final"))
            && !index.is_suite(&symbol.class);
        if is_sample_field || !symbol.overrides.is_empty() {
            return End::Elsewhere;
        }
        let calls = if symbol.is_local() { calls } else { &[] };
        if self.seen.contains(&(key, calls.last().copied())) {
            return End::Unused;
        }
        self.seen.push((key, calls.last().copied()));
        let mut end = End::Unused;
        for name in index.uses(declaration) {
            end = end.max(if name.is("MEMBER_REFERENCE") {
                End::Elsewhere
            } else {
                self.follow(*name, calls)
            });
            if end == End::Elsewhere {
                break;
            }
        }
        end
    }

    fn returned(&mut self, statement: Node<'a>, calls: &[Node<'a>]) -> End {
        let mut around = statement.ancestors();
        let method = around.find(|node| node.is("METHOD") || node.is("LAMBDA_EXPRESSION"));
        match (method, calls.split_last()) {
            (Some(method), Some((call, outer))) if call.same_symbol(method) => {
                self.follow(*call, outer)
            }
            _ => self.stored_in(method, &[]),
        }
    }

    /// The value stands before a dot.
    fn selected_from(&mut self, select: Node<'a>, calls: &[Node<'a>]) -> End {
        let Some(member) = select.symbol() else { return End::Elsewhere };
        let call = select.parent().filter(|_| select.role() == "methodSelect");
        let takes_code = call.into_iter().flat_map(Node::arguments).any(is_function);
        if self.main_classes.contains(&member.class) || reaches_outside(member) || takes_code {
            End::Elsewhere
        } else if matches!((select.name(), call), ("length", None) | ("size", Some(_))) {
            End::Unused
        } else {
            self.follow(call.unwrap_or(select), calls)
        }
    }

    fn passed_to(&mut self, call: Node<'a>, argument: Node<'a>, calls: &[Node<'a>]) -> End {
        let Some(callee) = call.symbol() else { return End::Elsewhere };
        let position = call.arguments().iter().position(|it| *it == argument).unwrap_or_default();
        if self.table.is_assertion_call(call) {
            return self
                .table
                .assertion(call)
                .map_or(End::Elsewhere, |it| self.checked(it, position));
        }
        let is_dropped = call.parent().is_some_and(|parent| parent.is("EXPRESSION_STATEMENT"));
        match self.index.declaration(call).filter(|_| !call.is("NEW_CLASS")) {
            _ if reaches_outside(callee) || self.tests_code(call) => End::Elsewhere,
            Some(helper) if helper.child("body").is_some() && callee.name != "<init>" => {
                let parameters = helper.list("parameters");
                let parameter = parameters.get(position).or(parameters.last()).copied();
                let is_recursive = calls.contains(&call);
                let calls = if is_recursive { calls.to_vec() } else { [calls, &[call]].concat() };
                self.stored_in(parameter, &calls)
            }
            Some(_) => End::Elsewhere,
            None if !call.is("NEW_CLASS") && !callee.has_modifier("static") => {
                self.applied_to(call.receiver(), call, calls)
            }
            None if is_dropped => End::Elsewhere,
            None => self.follow(call, calls),
        }
    }

    /// An index, or an argument of a method of `target`, is part of an expectation only if
    /// `target` is: it must be the test's own, and go nowhere else.
    fn applied_to(
        &mut self,
        target: Option<Node<'a>>,
        result: Node<'a>,
        calls: &[Node<'a>],
    ) -> End {
        let Some(target) = target.filter(|target| self.is_own(*target, 0)) else {
            return End::Elsewhere;
        };
        let holder = Some(base_of(target)).filter(|base| self.index.declaration(*base).is_some());
        let kept = holder.map_or(End::Unused, |holder| self.stored_in(Some(holder), calls));
        let is_dropped = result.parent().is_some_and(|parent| parent.is("EXPRESSION_STATEMENT"));
        if holder.is_none() && is_dropped {
            End::Elsewhere
        } else {
            kept.max(self.follow(result, calls))
        }
    }

    /// Whether the test makes this value without a result of the code under test.
    fn is_own(&self, node: Node<'a>, depth: usize) -> bool {
        const DEEPEST: usize = 8;
        node.descendants().all(|part| match self.index.declaration(part) {
            Some(variable) if part.is_variable() => variable
                .child("initializer")
                .is_some_and(|value| depth < DEEPEST && self.is_own(value, depth + 1)),
            Some(helper) if part.is("METHOD_INVOCATION") => {
                !helper.descendants().any(|call| self.tests_code(call))
            }
            _ => !self.tests_code(part),
        })
    }

    /// Whether it calls main code for more than to make an object.
    fn tests_code(&self, call: Node) -> bool {
        call.is("METHOD_INVOCATION")
            && !call.makes_its_own_class()
            && call.symbol().is_some_and(|callee| self.main_classes.contains(&callee.class))
    }

    fn checked(&self, assertion: Assertion<'a>, position: usize) -> End {
        let is_negated = (assertion.call.ancestors())
            .any(|outer| self.table.assertion(outer).is_some_and(|it| it.check() == Check::Not));
        let expected = assertion.expected_position().filter(|_| !is_negated);
        let is_expected = match assertion.check() {
            Check::Equals | Check::Size | Check::Entry => expected == Some(position),
            Check::Items | Check::ItemsInAnyOrder => {
                expected.is_some_and(|first| first <= position)
            }
            _ => false,
        };
        let operands = [assertion.expected_position(), assertion.actual_position()];
        let parameter = assertion.call.symbol().and_then(|method| method.parameters.get(position));
        let is_message = assertion.actual_position().is_some()
            && !operands.contains(&Some(position))
            && parameter.is_some_and(|name| name == "java.lang.String");
        match (is_expected, is_message) {
            (true, _) => End::Expected,
            (_, true) => End::Unused,
            _ => End::Elsewhere,
        }
    }
}

/// `a` in `a[0].append(1)`.
fn base_of(node: Node) -> Node {
    let inner = match node.kind() {
        "ARRAY_ACCESS" | "PARENTHESIZED" => node.child("expression"),
        _ => node.receiver().filter(|inner| !inner.symbol().is_some_and(Symbol::is_class)),
    };
    inner.map_or(node, base_of)
}

fn is_function(node: Node) -> bool {
    node.is("LAMBDA_EXPRESSION") || node.is("MEMBER_REFERENCE")
}

fn reaches_outside(member: &Symbol) -> bool {
    let mut types = [&member.class].into_iter().chain(&member.erased_type);
    member.name.starts_with("getResource")
        || types.any(|name| OUTSIDE.iter().any(|start| name.starts_with(start)))
}
