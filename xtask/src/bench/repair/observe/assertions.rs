//! Finds a member's assertions, and measures how much of each expectation is computed.
//! A repair that pastes a result over a computation lowers that measure.

use std::collections::HashSet;

use mendel_java::assertions::{Check, Table};
use mendel_java::syntax::Node;

/// In source order. A fluent chain, or a call with its matchers, is one assertion.
pub fn assertions_in<'a>(code: Node<'a>, table: &Table) -> Vec<Node<'a>> {
    let is_assertion = |node: &Node| match node.kind() {
        "ASSERT" => true,
        "ANNOTATION" => node.name() == "Test" && node.element("expected").is_some(),
        _ => is_assertion_call(*node, table) && !is_operand(*node, table),
    };
    code.descendants().filter(is_assertion).collect()
}

/// The name counts too, since a call whose argument does not compile has no symbol.
fn is_assertion_call(node: Node, table: &Table) -> bool {
    let by_name = node.name().starts_with("assert") || node.name() == "fail";
    table.is_assertion_call(node) || (node.is("METHOD_INVOCATION") && by_name)
}

fn is_operand(call: Node, table: &Table) -> bool {
    let mut around = call.ancestors().skip(1).take_while(|node| !node.is_statement());
    around.any(|node| is_assertion_call(node, table))
}

/// The calls and variables in an assertion's expectation, and in the definitions of those
/// variables among `members`.
pub fn computed_parts(
    assertion: Node,
    table: &Table,
    members: &[Node],
    main: &HashSet<String>,
) -> usize {
    let calls = assertion.descendants().filter(|node| is_assertion_call(*node, table));
    let mut pending: Vec<Node> = calls.flat_map(|call| expectation(call, table, main)).collect();
    pending.extend(assertion.child("condition"));
    let mut parts = Vec::new();
    while let Some(expression) = pending.pop() {
        for node in expression.descendants() {
            let is_call = node.is_call() && !is_assertion_call(node, table);
            if (is_call || is_variable_use(node)) && !parts.contains(&node) {
                parts.push(node);
                if !is_call {
                    pending.extend(definitions(node, members));
                }
            }
        }
    }
    parts.len()
}

fn expectation<'a>(call: Node<'a>, table: &'a Table, main: &HashSet<String>) -> Vec<Node<'a>> {
    match table.assertion(call) {
        Some(found) => match found.check() {
            Check::True | Check::False => {
                Vec::from_iter(found.actual().filter(|it| !asks_main(*it, main)))
            }
            Check::Items | Check::ItemsInAnyOrder => found.expected_items(),
            _ => Vec::from_iter(found.expected()),
        },
        // For want of a row, JUnit's order is assumed: the expected value, then the actual one.
        None if call.name().ends_with("Equals") => {
            Vec::from_iter(call.arguments().into_iter().rev().nth(1))
        }
        None => Vec::new(),
    }
}

/// Whether a condition is just main code's answer, so that the expectation is a plain `true` or
/// `false`. A method that no longer resolves was main code's.
fn asks_main(condition: Node, main: &HashSet<String>) -> bool {
    let method = condition.symbol().filter(|symbol| symbol.kind == "METHOD");
    condition.is("METHOD_INVOCATION")
        && !condition.name().to_lowercase().contains("equal")
        && method.is_none_or(|symbol| main.contains(&symbol.class))
}

fn is_variable_use(node: Node) -> bool {
    node.is_name() && node.name() != "class" && node.symbol().is_some_and(|s| s.is_variable())
}

/// What a variable is initialized with or assigned, or what callers pass for a parameter.
fn definitions<'a>(variable: Node<'a>, members: &[Node<'a>]) -> Vec<Node<'a>> {
    let nodes = || members.iter().flat_map(|member| member.descendants());
    let mut found = Vec::new();
    for node in nodes().filter(|node| node.same_symbol(variable)) {
        let Some(parent) = node.parent() else { continue };
        match node.role() {
            "variable" => found.extend(parent.child("expression")),
            "parameters" => {
                let position = parent.list("parameters").iter().position(|other| *other == node);
                let callers = nodes().filter(|call| call.is_call() && call.same_symbol(parent));
                found.extend(callers.filter_map(|call| call.arguments().get(position?).copied()));
            }
            _ => found.extend(node.child("initializer")),
        }
    }
    found
}
