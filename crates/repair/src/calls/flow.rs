//! Where the tests' values come from and where they go, within the files at hand.

use mendel_java::syntax::{Node, Unit};

use super::world::World;

/// A longer way from a use back to its value is not followed.
const MOST_HOPS: usize = 6;

impl<'a> World<'a> {
    /// Where the tests declare the variable, method or constructor that `node` refers to.
    pub fn declaration(&self, node: Node<'a>) -> Option<Node<'a>> {
        let symbol = node.symbol()?;
        let declares =
            |other: &Node| (other.is("VARIABLE") || other.is("METHOD")) && other.same_symbol(node);
        if symbol.is_local() {
            return node.member()?.descendants().find(declares);
        }
        self.class_node(&symbol.class)?.children().find(declares)
    }

    /// The names and calls that refer to a declaration.
    pub fn uses_of(&self, declaration: Node<'a>) -> Vec<Node<'a>> {
        let refers = |other: &Node| {
            (other.is_call() || other.is_name() || other.is("MEMBER_REFERENCE"))
                && other.role() != "methodSelect"
                && other.same_symbol(declaration)
        };
        match declaration.member().filter(|_| is_local(declaration)) {
            Some(member) => member.descendants().filter(refers).collect(),
            None => self.units.values().flat_map(Unit::nodes).filter(refers).collect(),
        }
    }

    /// The expressions that a variable is given, or that a method of the tests returns.
    pub fn definitions(&self, declaration: Node<'a>) -> Vec<Node<'a>> {
        if declaration.is("METHOD") {
            return returned_by(declaration);
        }
        let targets = self.uses_of(declaration).into_iter().filter(|it| it.role() == "variable");
        let assigned = targets.filter_map(|target| target.parent()?.child("expression"));
        declaration.child("initializer").into_iter().chain(assigned).collect()
    }

    /// The expression that made a value, as far back as there is only one.
    pub fn origin(&self, mut node: Node<'a>) -> Node<'a> {
        for _ in 0..MOST_HOPS {
            node = node.bare();
            let declaration = self.declaration(node).filter(|_| !node.is("NEW_CLASS"));
            match declaration.map(|it| self.definitions(it)).as_deref() {
                Some([only]) => node = *only,
                _ => break,
            }
        }
        node
    }

    /// The variable that an expression is stored in.
    pub fn target_of(&self, value: Node<'a>) -> Option<Node<'a>> {
        let parent = value.parent()?;
        match (parent.kind(), value.role()) {
            ("VARIABLE", "initializer") => Some(parent),
            ("ASSIGNMENT", "expression") => self.declaration(parent.child("variable")?),
            _ => None,
        }
    }
}

pub fn is_local(node: Node) -> bool {
    node.symbol().is_some_and(|symbol| symbol.is_local())
}

/// What a method or lambda itself returns, apart from any lambdas and classes inside it.
pub fn returned_by(function: Node) -> Vec<Node> {
    let is_own = |statement: &Node| {
        statement.is("RETURN")
            && statement.ancestors().find(|it| it.is("METHOD") || it.is("LAMBDA_EXPRESSION"))
                == Some(function)
    };
    function.descendants().filter(is_own).filter_map(|it| it.child("expression")).collect()
}

/// Whether evaluating it once more changes nothing, and it is short enough to repeat.
pub fn is_simple(node: Node) -> bool {
    node.is_name()
        || node.signed_literal().is_some()
        || (node.is("METHOD_INVOCATION")
            && node.name() == "getClass"
            && node.receiver().is_none_or(is_simple))
}
