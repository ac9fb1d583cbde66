//! The backward slice of an expression in a test: all the code that goes into its value.

use mendel_java::syntax::Node;

use super::rewrite::Rewriter;

const LARGEST_SLICE: usize = 400;

impl<'a> Rewriter<'a> {
    /// `node` and all the code that goes into it, each with whether a table lies on the way.
    pub fn behind(self, node: Node<'a>) -> Vec<(Self, Node<'a>, bool)> {
        let mut slice = vec![(self, node, false)];
        let mut next = 0;
        while let Some(&(rewriter, root, through_table)) =
            slice.get(next).filter(|_| next < LARGEST_SLICE)
        {
            next += 1;
            for part in root.descendants() {
                let is_selected = part.parent().is_some_and(picks_a_part);
                for (rewriter, source, is_table) in rewriter.feeding(part) {
                    if !slice.iter().any(|(_, known, _)| *known == source) {
                        slice.push((rewriter, source, through_table || is_table || is_selected));
                    }
                }
            }
        }
        slice
    }

    /// The code that gives a variable or a helper's call its value, and whether that is a table.
    pub fn feeding(self, node: Node<'a>) -> Vec<(Self, Node<'a>, bool)> {
        let is_named = node.is_variable() || node.is("METHOD_INVOCATION");
        let Some(declaration) = is_named.then(|| self.scene.version.declaration(node)).flatten()
        else {
            return Vec::new();
        };
        if declaration.is("METHOD") {
            return declaration.child("body").map(|body| (self, body, true)).into_iter().collect();
        }
        let mut tables =
            if self.varies_by_call(node) { self.providers(declaration) } else { Vec::new() };
        match declaration.parent() {
            Some(each) if each.is("ENHANCED_FOR_LOOP") => tables.extend(each.child("expression")),
            Some(lambda) if lambda.is("LAMBDA_EXPRESSION") => {
                tables.extend(lambda.parent().and_then(Node::receiver))
            }
            _ => {}
        }
        tables.extend(self.uses_of(declaration).into_iter().flat_map(added_through));
        let direct =
            self.definitions(node).into_iter().map(|(rewriter, value)| (rewriter, value, false));
        direct.chain(tables.into_iter().map(|table| (self, table, true))).collect()
    }
}

/// What a statement such as `name.append(a).append(b);`, `name[i] = a;` or `name += a;` puts
/// into the variable. A call of anything but the JDK may do more than that, and does not count.
fn added_through(name: Node) -> Vec<Node> {
    let leads = |outer: &Node| outer.span().start == name.span().start && !outer.is_statement();
    let Some(whole) = name.ancestors().take_while(leads).last() else { return Vec::new() };
    let is_plain = whole.is("ASSIGNMENT") && whole.child("variable") == Some(name);
    match whole.parent() {
        Some(statement) if !statement.is("EXPRESSION_STATEMENT") || is_plain => Vec::new(),
        _ if whole.is_call() && whole.chain().all(Node::calls_jdk) => vec![whole],
        _ if whole.kind().ends_with("ASSIGNMENT") => {
            whole.child("expression").into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the node takes an item or a field out of a value, and does not compute with it.
fn picks_a_part(node: Node) -> bool {
    let call = node.parent().filter(|_| node.role() == "methodSelect");
    let computes = call
        .is_some_and(|call| call.child("arguments").is_some() && !call.name().starts_with("get"));
    node.is("ARRAY_ACCESS") || (node.is("MEMBER_SELECT") && !computes)
}
