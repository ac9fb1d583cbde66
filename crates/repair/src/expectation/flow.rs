//! Where an expression's value comes from: the test's own text, or the code under test.

use mendel_java::assertions::{Assertion, Check};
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
                Some(_) if is_foreign && symbol.name != "length" => Nature::FromCode,
                Some(owner) => self.nature(owner).max(Nature::Computed),
                None if is_static && !self.scene.version.is_test_class(&symbol.class) => {
                    Nature::Written
                }
                None => self.nature_of_variable(node),
            };
        }
        let arguments = of_all(node.arguments());

        let is_text = node.type_name() == "java.lang.String";
        if node.listed_items().is_some() || (node.makes_its_own_class() && !is_text) {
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

    pub fn calls_main(self, node: Node) -> bool {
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
            && !["java.lang.", "java.math.", "java.time."]
                .iter()
                .any(|it| name.type_name().starts_with(it))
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

    /// `node` and the definitions of all the variables that go into it.
    pub fn slice(self, node: Node<'a>) -> Vec<Node<'a>> {
        let mut found = vec![(self, node)];
        let mut next = 0;
        while let Some(&(rewriter, root)) = found.get(next) {
            next += 1;
            for (rewriter, source, _) in root
                .descendants()
                .filter(|part| part.is_variable())
                .flat_map(|part| rewriter.feeding(part))
            {
                if found.iter().all(|(_, known)| *known != source) {
                    found.push((rewriter, source));
                }
            }
        }
        found.into_iter().map(|(_, node)| node).collect()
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
}
