//! What the kinds of node mean: calls, statements, members, annotations, constants.

use crate::syntax::Node;
use crate::value::Value;

impl<'a> Node<'a> {
    /// Whether it calls a method of one of the `java` packages.
    pub fn calls_jdk(self) -> bool {
        self.is_call() && self.symbol().is_some_and(|method| method.class.starts_with("java."))
    }

    pub fn is_call(self) -> bool {
        self.is("METHOD_INVOCATION") || self.is("NEW_CLASS")
    }

    pub fn is_class(self) -> bool {
        matches!(self.kind(), "CLASS" | "INTERFACE" | "ENUM" | "RECORD" | "ANNOTATION_TYPE")
    }

    /// Whether it is an identifier or a qualified name.
    pub fn is_name(self) -> bool {
        self.is("IDENTIFIER") || self.is("MEMBER_SELECT")
    }

    /// Whether it names a field, local or parameter.
    pub fn is_variable(self) -> bool {
        let is_keyword = matches!(self.name(), "this" | "super" | "class");
        self.is_name() && !is_keyword && self.symbol().is_some_and(|symbol| symbol.is_variable())
    }

    /// The items of an array initializer, or of a call such as `List.of` that is given them all.
    pub fn listed_items(self) -> Option<Vec<Self>> {
        if self.is("NEW_ARRAY") {
            return self.child("dimensions").is_none().then(|| self.list("initializers"));
        }
        let method = self.symbol().filter(|_| self.is("METHOD_INVOCATION"))?;
        let result = method.erased_type.as_deref()?;
        let makes_collection =
            ["List", "Set", "Map", "Collection", "[]"].iter().any(|end| result.ends_with(end));
        let is_factory =
            ["of", "singleton", "empty"].iter().any(|start| method.name.starts_with(start));
        let arguments = self.arguments();
        let passes_array =
            method.is_varargs && matches!(*arguments, [only] if only.type_name().ends_with(']'));
        let lists_items = method.has_modifier("static")
            && (is_factory || (method.is_varargs && method.parameters.len() == 1));
        (makes_collection && lists_items && !passes_array).then_some(arguments)
    }

    /// Whether it calls a constructor, or a static method that returns its own class.
    pub fn makes_its_own_class(self) -> bool {
        let is_factory = |method: &crate::tree::Symbol| {
            method.has_modifier("static") && method.erased_type.as_ref() == Some(&method.class)
        };
        self.is("NEW_CLASS") || self.symbol().is_some_and(is_factory)
    }

    /// Whether it is a statement other than a block, or declares a field.
    pub fn is_statement(self) -> bool {
        let is_field = self.is("VARIABLE") && self.role() == "members";
        let in_place =
            matches!(self.role(), "statements" | "statement" | "thenStatement" | "elseStatement");
        is_field || (in_place && !self.is("BLOCK"))
    }

    pub fn statement(self) -> Option<Self> {
        self.ancestors().find(|node| node.is_statement())
    }

    /// The statements after this one in its block.
    pub fn following_statements(self) -> Vec<Self> {
        let siblings = self.parent().map(|block| block.list("statements")).unwrap_or_default();
        siblings.into_iter().skip_while(|statement| *statement != self).skip(1).collect()
    }

    /// The member of a named class that holds this node; anonymous and local classes are code.
    pub fn member(self) -> Option<Self> {
        let is_member = |node: &Node| matches!(node.role(), "members" | "typeDecls");
        self.ancestors().filter(is_member).find(|node| {
            node.ancestors().skip(1).all(|outer| outer.is_class() || outer.parent().is_none())
        })
    }

    pub fn enclosing_class(self) -> Option<Self> {
        self.ancestors().find(|node| node.is_class())
    }

    pub fn arguments(self) -> Vec<Self> {
        self.list("arguments")
    }

    /// What stands before the dot of a call.
    pub fn receiver(self) -> Option<Self> {
        self.child("methodSelect")?.child("expression")
    }

    /// This call and those that it is chained to, last first.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |call| call.receiver().filter(|inner| inner.is_call()))
    }

    /// The expression inside any parentheses and casts.
    pub fn bare(self) -> Self {
        match self.child("expression") {
            Some(inner) if self.is("PARENTHESIZED") || self.is("TYPE_CAST") => inner.bare(),
            _ => self,
        }
    }

    /// Its text, in parentheses if a dot could not follow it.
    pub fn text_as_receiver(self) -> String {
        let is_primary = self.is_name() || self.is_call() || self.literal().is_some();
        if is_primary || self.is("PARENTHESIZED") || self.is("ARRAY_ACCESS") {
            self.text().to_string()
        } else {
            format!("({})", self.text())
        }
    }

    pub fn annotations(self) -> Vec<Self> {
        self.child("modifiers").map(|modifiers| modifiers.list("annotations")).unwrap_or_default()
    }

    /// The value of an annotation's element; `value` may be left unnamed.
    pub fn element(self, name: &str) -> Option<Self> {
        self.arguments().into_iter().find_map(|argument| {
            if !argument.is("ASSIGNMENT") {
                return (name == "value").then_some(argument);
            }
            let given = argument.child("variable").map_or("value", Node::name);
            argument.child("expression").filter(|_| given == name)
        })
    }

    /// The items of an array initializer; an annotation may give a single one bare.
    pub fn items(self) -> Vec<Self> {
        if self.is("NEW_ARRAY") { self.list("initializers") } else { vec![self] }
    }

    /// The binary name of `X` in `X.class`.
    pub fn class_literal(self) -> Option<&'a str> {
        let class = self.child("expression").filter(|_| self.name() == "class")?.symbol()?;
        Some(&class.class)
    }

    /// Whether it declares a method that JUnit would take for a test.
    pub fn is_test_method(self) -> bool {
        let marks_test = |annotation: &Node| annotation.name().contains("Test");
        let by_name = self.name().starts_with("test") && self.child("parameters").is_none();
        self.is("METHOD") && (by_name || self.annotations().iter().any(marks_test))
    }

    /// The value of a literal with an optional sign.
    pub fn signed_literal(self) -> Option<Value> {
        match self.kind() {
            "UNARY_MINUS" => self.child("expression")?.literal()?.negated(),
            _ => self.literal().cloned(),
        }
    }

    /// The operands of a chain of `+` that joins strings; any other node is its own only part.
    pub fn concatenated_parts(self) -> Vec<Self> {
        let mut parts = Vec::new();
        let mut rest = self;
        while rest.is("PLUS") && rest.type_name() == "java.lang.String" {
            let (Some(left), Some(right)) = (rest.child("leftOperand"), rest.child("rightOperand"))
            else {
                break;
            };
            parts.push(right);
            rest = left;
        }
        parts.push(rest);
        parts.reverse();
        parts
    }
}
