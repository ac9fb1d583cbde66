//! Which operations are invalid, and which definitions only lead from one of them to another.

use std::collections::BTreeSet;

use mendel_java::syntax::Node;

use crate::calls::flow::is_local;
use crate::calls::uses::qualifier;
use crate::calls::world::World;

/// What no rule has repaired.
pub struct Invalid<'a> {
    pub world: &'a World<'a>,
    pub sites: Vec<Node<'a>>,
    /// The removed classes for which no other is named.
    pub classes: BTreeSet<String>,
}

impl<'a> Invalid<'a> {
    /// A call through an interface that lives on has to go as well, if its object cannot be made.
    pub fn add_affected_calls(&mut self) {
        let is_lost =
            |it: &&Node| it.is("NEW_CLASS") && self.classes.contains(it.static_type().name());
        let holders = self.sites.iter().filter(is_lost).filter_map(|it| self.world.target_of(*it));
        let reads = holders.flat_map(|it| self.reads(it));
        let calls = reads.filter_map(|name| {
            name.parent()?
                .parent()
                .filter(|it| it.receiver() == Some(name) && !self.sites.contains(it))
        });
        let calls = Vec::from_iter(calls);
        self.sites.extend(calls);
    }

    pub fn is_call(&self, node: Node<'a>) -> bool {
        let has_lost_receiver =
            || node.receiver().is_some_and(|it| self.classes.contains(it.static_type().name()));
        (self.sites.contains(&node) || has_lost_receiver())
            && (node.is_call() || node.is_name() || node.is("ASSIGNMENT"))
            && node.symbol().is_none_or(|it| !it.is_class())
    }

    /// What a fixture does to a carrier belongs to the graphs of the methods that use it.
    pub fn is_root(&self, node: Node<'a>) -> bool {
        let prepares_field = || {
            let field = qualifier(node).and_then(|it| self.carrier(it));
            field.is_some_and(|(field, made)| {
                !is_local(field)
                    && made.member() == node.member()
                    && !node.member().is_some_and(Node::is_test_method)
            })
        };
        self.is_call(node) && !self.only_feeds(node) && !(is_statement(node) && prepares_field())
    }

    pub fn only_feeds(&self, call: Node<'a>) -> bool {
        let is_main = self.world.diff.old.class(call.static_type().name()).is_some();
        let is_taken = |value: Node<'a>| self.taker(value).is_some();
        is_main
            && match self.world.target_of(call) {
                Some(variable) => self.reads(variable).into_iter().all(is_taken),
                None => is_taken(call),
            }
    }

    /// The invalid call that has the value as an operand.
    pub fn taker(&self, value: Node<'a>) -> Option<Node<'a>> {
        let mut around = value.ancestors().skip(1).take(2);
        around.find(|it| self.is_call(*it) && operands(*it).contains(&value))
    }

    pub fn reads(&self, variable: Node<'a>) -> Vec<Node<'a>> {
        let mut uses = self.world.uses_of(variable);
        uses.retain(|it| it.role() != "variable");
        uses
    }

    /// The variable that an expression names, and the one invalid call that defines it, if only
    /// invalid calls read it.
    pub fn carrier(&self, name: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
        let variable = self.world.declaration(name).filter(|_| name.is_variable())?;
        let [made] = self.world.definitions(variable)[..] else { return None };
        (self.is_call(made) && self.only_feeds(made)).then_some((variable, made))
    }

    /// Whether it declares a new object whose first use is an invalid statement, but not its last.
    pub fn is_set_up(&self, variable: Node<'a>) -> bool {
        let made = variable.child("initializer").filter(|_| variable.role() == "statements");
        made.is_some_and(|it| it.makes_its_own_class() && !self.only_feeds(it)) && {
            let (setting_up, _) = self.setting_up(variable);
            (1..self.world.uses_of(variable).len()).contains(&setting_up.len())
        }
    }

    /// The invalid statements that are a variable's first uses, and the use after them.
    pub fn setting_up(&self, variable: Node<'a>) -> (Vec<Node<'a>>, Option<Node<'a>>) {
        let uses = self.world.uses_of(variable);
        let statement = |name: &Node<'a>| {
            self.taker(*name).filter(|it| is_statement(*it) && qualifier(*it) == Some(*name))
        };
        let statements = Vec::from_iter(uses.iter().map_while(statement));
        let next = uses.get(statements.len()).copied();
        (statements, next)
    }
}

pub fn is_statement(call: Node) -> bool {
    call.parent().is_some_and(|it| it.is("EXPRESSION_STATEMENT"))
}

pub fn operands(call: Node) -> Vec<Node> {
    let member = call.child("variable").unwrap_or(call);
    let is_static = member.symbol().is_some_and(|it| it.has_modifier("static"));
    let assigned = call.child("expression").filter(|_| call.is("ASSIGNMENT"));
    qualifier(call)
        .filter(|_| !is_static)
        .into_iter()
        .chain(call.arguments())
        .chain(assigned)
        .collect()
}
