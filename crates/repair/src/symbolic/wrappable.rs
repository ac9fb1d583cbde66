//! Where a call can stand for a constant without changing types, overloads or reachability.

use mendel_java::syntax::Node;

pub const DECIMAL: &str = "java.math.BigDecimal";

/// Whether the node, with all that is inside it, has to be left as it is.
pub fn must_stay(node: Node) -> bool {
    let parent = node.parent().map_or("", Node::kind);
    let is_label = parent == "CASE" && !matches!(node.role(), "statements" | "body" | "guard");
    // It is wrapped where it is used.
    let declares_constant =
        node.is("VARIABLE") && node.symbol().is_some_and(|symbol| symbol.constant.is_some());
    // javac reasons from `while (true)` about what is reached and what is assigned.
    let is_fixed_condition =
        node.role() == "condition" && parent.ends_with("LOOP") && is_constant(node);
    is_label
        || declares_constant
        || is_fixed_condition
        || node.is("MODIFIERS")
        || node.is("NULL_LITERAL")
        || node.role() == "defaultValue"
}

pub fn is_constant(node: Node) -> bool {
    let mut pending = vec![node];
    while let Some(part) = pending.pop() {
        let is_operator = part.children().any(|child| child.role().ends_with("Operand"))
            || part.kind().starts_with("UNARY_")
            || part.kind().ends_with("_COMPLEMENT")
            || matches!(part.kind(), "PARENTHESIZED" | "TYPE_CAST" | "CONDITIONAL_EXPRESSION");
        let is_named =
            part.is_name() && part.symbol().is_some_and(|symbol| symbol.constant.is_some());
        if is_operator {
            pending.extend(part.children().filter(|child| child.role() != "type"));
        } else if part.literal().is_none() && !is_named {
            return false;
        }
    }
    true
}

/// The type that javac narrows the node to, as it does only for constants: `byte b = 1`.
pub fn narrowed_to(node: Node) -> Option<&'static str> {
    if !matches!(node.type_name(), "int" | "char" | "short") || !is_constant(node) {
        return None;
    }
    let parent = node.parent()?;
    let target = match (parent.kind(), node.role()) {
        ("VARIABLE", "initializer") | ("ASSIGNMENT", "expression") => parent.type_name(),
        ("CONDITIONAL_EXPRESSION", role) if role != "condition" => parent.type_name(),
        ("NEW_ARRAY", "initializers") => parent.type_name().strip_suffix("[]")?,
        ("CASE", "body") | ("YIELD", _) => parent.enclosing("SWITCH_EXPRESSION")?.type_name(),
        ("RETURN" | "LAMBDA_EXPRESSION", _) => {
            let is_body = |outer: &Node| outer.is("METHOD") || outer.is("LAMBDA_EXPRESSION");
            let body = parent.ancestors().find(is_body)?;
            match body.child("returnType") {
                Some(returned) => returned.text(),
                // The result is the last type argument of the usual functional interfaces.
                None => body.type_name().strip_suffix('>')?.rsplit([',', '<']).next()?,
            }
        }
        _ => return None,
    };
    match target.trim().trim_start_matches("java.lang.") {
        "byte" | "Byte" => Some("byte"),
        "short" | "Short" => Some("short"),
        "char" | "Character" => Some("char"),
        _ => None,
    }
}

pub fn is_arithmetic(node: Node) -> bool {
    matches!(node.kind(), "PLUS" | "MINUS" | "MULTIPLY" | "DIVIDE" | "REMAINDER")
}

/// Whether the node is a whole formula or a lone variable, to which a person might add a term.
pub fn may_take_term(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is_text = |node: Node| node.type_name() == "java.lang.String";
    let is_whole = match (parent.kind(), node.role()) {
        (_, "arguments" | "initializer") | ("RETURN" | "ASSIGNMENT", "expression") => true,
        ("EQUAL_TO" | "NOT_EQUAL_TO", _) => !is_text(node),
        ("PLUS", _) => is_text(parent) && !is_text(node),
        ("PARENTHESIZED", _) => parent.parent().is_some_and(|sum| sum.is("PLUS") && is_text(sum)),
        _ => false,
    };
    let computes_decimal =
        node.type_name() == DECIMAL && node.receiver().is_some_and(|it| it.type_name() == DECIMAL);
    // A constant that is assigned may be narrowed, which a sum would not be.
    is_whole
        && (node.is_variable() || is_arithmetic(node) || computes_decimal)
        && narrowed_to(node).is_none()
}
