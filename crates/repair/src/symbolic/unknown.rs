//! What the solver may choose a value for, and the edit that writes its choice into the test.

use mendel_java::edit::Edit;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::wrappable::DECIMAL;
use crate::expectation::Rewriter;
use crate::proposal::{Proposal, intent};
use crate::scene::Scene;

#[derive(Clone, Debug)]
pub struct Unknown<'a> {
    pub node: Node<'a>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The node is a literal, with its sign.
    Literal,
    /// The node declares a parameter that an annotation's row fills.
    Row,
    /// The node is an expression of inputs, which must stay. These four stand for a term that the
    /// test does not have yet, and start out neutral.
    Offset,
    Factor,
    Prefix,
    Suffix,
}

impl<'a> Unknown<'a> {
    pub fn is_new_term(&self) -> bool {
        !matches!(self.kind, Kind::Literal | Kind::Row)
    }

    pub fn is_row(&self) -> bool {
        self.kind == Kind::Row
    }

    /// Whether it converts between units, as in `5 * 60` or `1 << 10`, which no change alters.
    pub fn is_conversion(&self) -> bool {
        const FACTORS: [f64; 6] = [24.0, 60.0, 100.0, 1_000.0, 1_024.0, 3_600.0];
        let number = self.node.literal().and_then(Value::as_float).unwrap_or_default();
        match self.node.parent().map_or("", Node::kind) {
            "MULTIPLY" | "DIVIDE" => FACTORS.contains(&number),
            "LEFT_SHIFT" => self.node.role() == "leftOperand" && number == 1.0,
            _ => false,
        }
    }

    /// The name of the variable that the value is written for, if any.
    pub fn variable(&self) -> Option<&'a str> {
        let is_named = |node: &Node| node.is("VARIABLE") || node.is("ASSIGNMENT");
        let holder = self.node.ancestors().take_while(|node| !node.is("BLOCK")).find(is_named)?;
        Some(holder.child("variable").unwrap_or(holder).name())
    }

    pub fn change(&self, scene: &'a Scene<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let rewriter = Rewriter::new(scene, 0);
        let (was, now) = old.contrast(new);
        let summary = match self.variable().filter(|_| self.stands_alone()) {
            Some(name) => format!("expects `{name}` to be {now} instead of {was}"),
            None => format!("computes its expectation with {now} instead of {was}"),
        };
        match self.kind {
            Kind::Literal => rewriter.replaced(self.node, old, new, intent::WHOLE),
            Kind::Row => rewriter.row(self.node, old, new).into_iter().next().or_else(|| {
                let name = *rewriter.uses_of(self.node).first()?;
                rewriter.equal_literals(name, old, new).into_iter().next()
            }),
            _ => return self.with_term(scene, new),
        }
        .map(|proposal| Proposal { summary, ..proposal })
    }

    fn stands_alone(&self) -> bool {
        let is_assigned = self.node.parent().is_some_and(|outer| outer.is("ASSIGNMENT"));
        self.kind == Kind::Row || self.node.role() == "initializer" || is_assigned
    }

    fn with_term(&self, scene: &'a Scene<'a>, value: &Value) -> Option<Proposal> {
        let (node, writer) = (self.node, scene.writer(self.node));
        let term = writer.value(value)?;
        let term = if value.as_integer().is_some_and(|whole| i32::try_from(whole).is_ok()) {
            term.trim_end_matches('L')
        } else {
            &term
        };
        let is_sum = node.is("PLUS") || node.is("MINUS");
        let (mut before, mut after) = match (self.kind, term.strip_prefix('-')) {
            _ if node.type_name() == DECIMAL => {
                let (class, text) = (writer.class_named(DECIMAL), value.as_string()?.to_string());
                let (method, size) =
                    text.strip_prefix('-').map_or(("add", &*text), |size| ("subtract", size));
                (
                    String::new(),
                    format!(".{method}(new {class}(\"{}\"))", with_places_of(node, size)),
                )
            }
            (Kind::Prefix, _) => (format!("{term} + "), String::new()),
            (Kind::Factor, _) if is_sum => ("(".into(), format!(") * {term}")),
            (Kind::Factor, _) => (String::new(), format!(" * {term}")),
            (Kind::Offset, Some(size)) => (String::new(), format!(" - {size}")),
            _ => (String::new(), format!(" + {term}")),
        };
        let summary = format!("expects `{before}{}{after}`, and keeps the input", node.text());
        if self.kind == Kind::Offset
            && node.type_name() != DECIMAL
            && node.parent().is_some_and(|parent| parent.is("PLUS"))
        {
            before.insert(0, '(');
            after.push(')');
        }
        let edits = [(node.span().start, before), (node.span().end, after)];
        let edits = edits.into_iter().filter(|(_, text)| !text.is_empty());
        let patch = writer.patch(edits.map(|(at, text)| Edit::insert(at, text)))?;
        Some(Proposal::new(patch, intent::RESHAPED).described(summary))
    }
}

/// A decimal with as many places as the first that the test writes, so that 2.5 goes with 50.00.
fn with_places_of(beside: Node, number: &str) -> String {
    let places = |literal: Node| {
        let text = literal.literal()?.as_string()?.to_string();
        text.parse::<f64>().ok().and(text.split_once('.')).map(|(_, fraction)| fraction.len())
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    match beside.member().and_then(|member| member.descendants().find_map(places)) {
        Some(places) => format!("{whole}.{fraction:0<places$}"),
        None => number.into(),
    }
}
