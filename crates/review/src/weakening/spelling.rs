//! Spells an expression so that it survives renames and extractions: locals, constants and helpers
//! are replaced by what they stand for, and other fields of the test by their types.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use mendel_java::names::simple_name;
use mendel_java::syntax::{Node, Unit};
use mendel_java::tree::Symbol;
use mendel_java::value::Value;

/// Around each literal. No Java token holds them outside a literal, and there they are escaped.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';
/// So many nodes are visited for one expression, since locals can double it at each step.
const MOST_STEPS: usize = 600;

#[derive(Clone, Debug, Default)]
pub struct Spelled {
    pub code: String,
    /// The classes and members, outside the tests' own files, that it names.
    pub uses: BTreeSet<Use>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub class: String,
    /// Empty for the class itself.
    pub member: String,
    pub parameters: Vec<String>,
}

impl Use {
    pub fn of(symbol: &Symbol) -> Self {
        let member = if symbol.is_class() { String::new() } else { symbol.name.clone() };
        Self { class: symbol.class.clone(), member, parameters: symbol.parameters.clone() }
    }
}

/// The methods and fields of the parsed test files.
pub struct Declarations<'a>(HashMap<(&'a str, &'a str, &'a [String]), Node<'a>>);

/// The arguments of the helpers that lead to some code, the innermost call first.
#[derive(Clone, Default)]
pub struct Scope<'a>(Option<Rc<Frame<'a>>>);

struct Frame<'a> {
    method: Node<'a>,
    arguments: Vec<Node<'a>>,
    caller: Scope<'a>,
}

/// An expression with what its parameters stand for.
#[derive(Clone)]
pub struct Bound<'a> {
    pub node: Node<'a>,
    pub scope: Scope<'a>,
}

fn key(symbol: &Symbol) -> (&str, &str, &[String]) {
    (&symbol.class, &symbol.name, &symbol.parameters)
}

/// Whether a local, such as a counter or a flag, may hold something else than it was given at `given`.
fn may_differ(local: Node, given: Node) -> bool {
    let is_update = |it: Node| {
        ["_ASSIGNMENT", "_INCREMENT", "_DECREMENT"].iter().any(|end| it.kind().ends_with(end))
            && it
                .child("variable")
                .or(it.child("expression"))
                .is_some_and(|it| it.same_symbol(local))
    };
    let block = given.parent().and_then(Node::parent);
    given.is("ASSIGNMENT") && !local.ancestors().any(|it| Some(it) == block)
        || local.member().is_some_and(|member| member.descendants().any(is_update))
}

impl<'a> Scope<'a> {
    /// `None` for a recursive or very deep call.
    pub fn entering(&self, method: Node<'a>, call: Node<'a>) -> Option<Self> {
        const DEEPEST: usize = 5;
        let frames = || std::iter::successors(self.0.as_ref(), |frame| frame.caller.0.as_ref());
        let frame = Frame { method, arguments: call.arguments(), caller: self.clone() };
        (frames().count() < DEEPEST && frames().all(|it| it.method != method))
            .then(|| Self(Some(Rc::new(frame))))
    }

    pub fn with(&self, node: Node<'a>) -> Bound<'a> {
        Bound { node, scope: self.clone() }
    }

    /// Several for variable arguments.
    fn arguments_for(&self, name: Node<'a>) -> Option<Vec<Bound<'a>>> {
        let frame = self.0.as_ref()?;
        let parameters = frame.method.list("parameters");
        let position = parameters.iter().position(|it| it.same_symbol(name))?;
        let count = if position + 1 == parameters.len() { usize::MAX } else { 1 };
        Some(
            frame
                .arguments
                .iter()
                .skip(position)
                .take(count)
                .map(|it| frame.caller.with(*it))
                .collect(),
        )
    }
}

impl<'a> Declarations<'a> {
    pub fn of(units: impl Iterator<Item = &'a Unit>) -> Self {
        let members =
            units.flat_map(Unit::nodes).filter(|it| it.role() == "members" && !it.is_class());
        Self(members.filter_map(|node| Some((key(node.symbol()?), node))).collect())
    }

    pub fn helper(&self, call: Node<'a>) -> Option<Node<'a>> {
        self.0
            .get(&key(call.symbol()?))
            .copied()
            .filter(|it| call.is("METHOD_INVOCATION") && it.child("body").is_some())
    }

    /// What an expression comes down to, through names and helpers.
    pub fn resolved(&self, mut bound: Bound<'a>) -> Bound<'a> {
        for _ in 0..MOST_STEPS / 20 {
            bound.node = bound.node.bare();
            let Some(next) = self.meaning(&bound) else { break };
            bound = next;
        }
        bound
    }

    fn meaning(&self, Bound { node, scope }: &Bound<'a>) -> Option<Bound<'a>> {
        if let Some(helper) = self.helper(*node) {
            let body = helper.child("body")?;
            let is_own = |it: &Node| {
                it.is("RETURN")
                    && it.ancestors().find(|it| it.is("METHOD") || it.is("LAMBDA_EXPRESSION"))
                        == Some(helper)
            };
            let [only] = Vec::from_iter(body.descendants().filter(is_own))[..] else { return None };
            return Some(scope.entering(helper, *node)?.with(only.child("expression")?));
        }
        let symbol = node.symbol().filter(|_| node.is_variable())?;
        if !symbol.is_local() {
            let field = self
                .0
                .get(&key(symbol))
                .filter(|_| symbol.has_modifier("final") && symbol.has_modifier("static"))?;
            return Some(Scope::default().with(field.child("initializer")?));
        }
        let gives_value = |it: &Node| {
            let target = if it.is("ASSIGNMENT") {
                it.child("variable")
            } else {
                Some(*it).filter(|it| it.is("VARIABLE"))
            };
            it.span().end <= node.span().start && target.is_some_and(|it| it.same_symbol(*node))
        };
        let latest = node.member()?.descendants().filter(gives_value).last()?;
        match latest.child("initializer").or(latest.child("expression")) {
            Some(value) if value.signed_literal().is_some() && may_differ(*node, latest) => None,
            Some(value) => Some(scope.with(value)),
            None => scope.arguments_for(*node).filter(|all| all.len() == 1)?.pop(),
        }
    }

    pub fn spell(&self, bound: &Bound<'a>) -> Spelled {
        let mut spelled = Spelled::default();
        self.write(bound.clone(), &mut spelled, &mut 0);
        spelled
    }

    pub fn number(&self, bound: &Bound<'a>) -> Option<f64> {
        let Bound { node, scope } = self.resolved(bound.clone());
        let value = node.signed_literal().or_else(|| node.symbol()?.constant.clone());
        let operand = |role| self.number(&scope.with(node.child(role)?));
        match node.kind() {
            "MULTIPLY" => Some(operand("leftOperand")? * operand("rightOperand")?),
            "PLUS" => Some(operand("leftOperand")? + operand("rightOperand")?),
            // Such as AssertJ's `within(0.1)`.
            "METHOD_INVOCATION" if ["within", "offset", "byLessThan"].contains(&node.name()) => {
                operand("arguments")
            }
            _ => value.and_then(|it| it.as_float().or(it.as_integer().map(|it| it as f64))),
        }
    }

    fn write(&self, bound: Bound<'a>, out: &mut Spelled, steps: &mut usize) {
        *steps += 1;
        if *steps > MOST_STEPS {
            return;
        }
        let Bound { node, scope } = self.resolved(bound);
        let symbol = node.symbol();
        if let Some(value) =
            node.signed_literal().or_else(|| symbol.filter(|_| node.is_name())?.constant.clone())
        {
            return out.code += &literal(&value);
        }
        let is_own = symbol.is_some_and(|it| it.is_local() || self.0.contains_key(&key(it)));
        let names_member = node.is_call() || node.is_name() || node.is("MEMBER_REFERENCE");
        if let Some(symbol) = symbol.filter(|_| !is_own && names_member) {
            out.uses.insert(Use::of(symbol));
        }
        let is_value = |it: &Node| {
            !it.symbol().is_some_and(|it| it.is_class()) && it.name() != "this" || it.is_call()
        };
        let inner = |role| Vec::from_iter(node.child(role).filter(is_value));
        let name = match node.name() {
            "length" => "size",
            other => other,
        };
        let (head, name, parts) = match node.kind() {
            _ if node.is_variable() && is_own => {
                let given = scope.arguments_for(node).unwrap_or_default();
                out.code += &format!(
                    "@{}",
                    simple_name(
                        symbol.and_then(|it| it.erased_type.as_deref()).unwrap_or_default()
                    )
                );
                return given.into_iter().for_each(|it| self.write(it, out, steps));
            }
            "MEMBER_SELECT" if name == "class" => {
                return out.code +=
                    &format!("{OPEN}{}{CLOSE}", node.class_literal().unwrap_or_default());
            }
            "IDENTIFIER" | "MEMBER_SELECT" | "MEMBER_REFERENCE" => {
                ([inner("expression"), inner("qualifierExpression")].concat(), name, Vec::new())
            }
            "METHOD_INVOCATION" => (
                Vec::from_iter(node.receiver().filter(is_value)),
                if is_own { "helper" } else { name },
                node.arguments(),
            ),
            "NEW_CLASS" => {
                (Vec::new(), symbol.map_or("new", |it| simple_name(&it.class)), node.arguments())
            }
            "LAMBDA_EXPRESSION"
            | "BLOCK"
            | "EXPRESSION_STATEMENT"
            | "RETURN"
            | "VARIABLE"
            | "ASSIGNMENT" => {
                let last = node
                    .children()
                    .next_back()
                    .filter(|it| !matches!(it.role(), "type" | "modifiers"));
                return last.into_iter().for_each(|it| self.write(scope.with(it), out, steps));
            }
            kind => (Vec::new(), kind, node.children().filter(|it| it.role() != "type").collect()),
        };
        for receiver in head {
            self.write(scope.with(receiver), out, steps);
            out.code.push('.');
        }
        out.code += name;
        for (position, part) in parts.iter().enumerate() {
            out.code.push(if position == 0 { '(' } else { ',' });
            self.write(scope.with(*part), out, steps);
        }
        out.code.extend((!parts.is_empty()).then_some(')'));
    }
}

pub fn literal(value: &Value) -> String {
    let text = match value {
        Value::String { text } => format!("{:?}", text.to_string()),
        Value::Null => "null".into(),
        Value::Boolean { value } => value.to_string(),
        other => other
            .as_integer()
            .map(|it| it.to_string())
            .or(other.as_float().map(|it| it.to_string()))
            .unwrap_or_else(|| other.brief()),
    };
    format!("{OPEN}{text}{CLOSE}")
}

/// The text of the literal that is all of this code.
pub fn as_literal(code: &str) -> Option<&str> {
    code.strip_prefix(OPEN)?.strip_suffix(CLOSE).filter(|inner| !inner.contains(OPEN))
}

pub fn literals(code: &str) -> impl Iterator<Item = &str> {
    code.split(OPEN).skip(1).filter_map(|part| part.split(CLOSE).next())
}

pub fn blanked(code: &str) -> String {
    Vec::from_iter(code.split(OPEN).map(|part| part.rsplit(CLOSE).next().unwrap_or(part))).join("_")
}
