//! The statements that give a variable its state after its declaration. They are as much a part of
//! its definition as its initializer: they go when it goes, and its value is not what it was made as.

use mendel_java::syntax::Node;

use super::world::World;

impl<'a> World<'a> {
    /// The statement in which this use of a variable assigns it, changes it, or stubs it as a mock.
    pub fn setting_up(&self, name: Node<'a>) -> Option<Node<'a>> {
        let statement = name
            .statement()
            .filter(|it| it.is("EXPRESSION_STATEMENT") && it.role() == "statements")?;
        let table = self.broken.lab.table();
        let checks = statement.descendants().any(|it| it.is_call() && table.is_assertion_call(it));
        // There it may be the very call that is expected to throw.
        let is_watched = statement.ancestors().any(|it| it.is("TRY") || it.is("LAMBDA_EXPRESSION"));
        let leads = |node: Node| node.span().start == name.span().start;
        let is_stubbed = || {
            let mut calls = statement.child("expression").into_iter().flat_map(Node::chain);
            calls.any(|it| is_stubbing(it) && it.arguments().into_iter().any(leads))
        };
        (!checks && !is_watched && (leads(statement) || is_stubbed())).then_some(statement)
    }

    /// The variable whose declaration or setting up holds the node.
    pub fn variable_served_by(&self, node: Node<'a>) -> Option<Node<'a>> {
        let statement = node.statement()?;
        if statement.is("VARIABLE") {
            return Some(statement);
        }
        let is_subject =
            |it: &Node<'a>| it.is_variable() && self.setting_up(*it) == Some(statement);
        statement.descendants().filter(is_subject).find_map(|it| self.declaration(it))
    }

    /// Whether the expression is a variable whose object the tests change after they have made it.
    pub fn is_changed_later(&self, value: Node<'a>) -> bool {
        let variable = self.declaration(value.bare()).filter(|it| it.is("VARIABLE"));
        let uses = variable.map(|it| self.uses_of(it)).unwrap_or_default();
        uses.into_iter().any(|it| it.role() != "variable" && self.setting_up(it).is_some())
    }
}

fn is_stubbing(call: Node) -> bool {
    call.symbol().is_some_and(|it| {
        it.class.starts_with("org.mockito.") && matches!(&*it.name, "when" | "given")
    })
}
