//! Makes an expression of the test evaluate to a new value, by the smallest edit at its source.

use mendel_java::edit::Edit;
use mendel_java::spelling::roundest_within;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::flow::Nature;
use crate::proposal::{Proposal, intent};
use crate::scene::Scene;

/// How many definitions deep a value is followed; it also ends cycles.
const MOST_HOPS: usize = 12;
/// A large table is read at this depth, and must not use up the fuel.
const FREE_HOPS: usize = 3;
const PASTED: &str = "the result is pasted over an expectation that the test computed";

#[derive(Clone, Copy)]
pub struct Rewriter<'a> {
    pub scene: &'a Scene<'a>,
    /// The index of the frame whose code is being read.
    pub depth: usize,
    hops: usize,
    tolerance: f64,
}

impl<'a> Rewriter<'a> {
    pub fn new(scene: &'a Scene<'a>, depth: usize) -> Self {
        Self { scene, depth, hops: 0, tolerance: 0.0 }
    }

    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The rewriter for one more step back, into the frame at `depth`.
    pub fn hop(self, depth: usize) -> Option<Self> {
        (self.hops < FREE_HOPS || (self.hops < MOST_HOPS && self.scene.burn_fuel()))
            .then_some(Self { depth, hops: self.hops + 1, ..self })
    }

    /// Every way to make the whole expected side `node` yield `new` instead of `old`, best first.
    pub fn expectation(self, node: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        if old == new || self.widens_exception(node, new) {
            return Vec::new();
        }
        let mut found = self.golden_files(node, old, new);
        found.extend(self.rewrite(node, old, new));
        found.extend(self.equal_literals(node, old, new));
        if node.bare().signed_literal().is_none() && !self.is_also_input(node) {
            found.extend(self.guesses(&[node], old, new));
            found.extend(self.other_row(node, new));
        }
        found.sort_by(|a, b| b.intent.total_cmp(&a.intent));
        let (was, now) = old.contrast(&self.rounded(new, "").unwrap_or_else(|| new.clone()));
        found
            .into_iter()
            .map(|proposal| proposal.described(format!("expects {now} instead of {was}")))
            .collect()
    }

    /// The ways to change `node`, which may be a part of the expected side.
    pub fn rewrite(self, node: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        let inner = node.bare();
        if inner.signed_literal().is_some() || inner.class_literal().is_some() {
            return self.replaced(node, old, new, intent::WHOLE).into_iter().collect();
        }
        let mut found: Vec<Proposal> = match inner.kind() {
            "PLUS" => self.concatenation(inner, old, new).into_iter().collect(),
            "CONDITIONAL_EXPRESSION" => {
                let branches = ["trueExpression", "falseExpression"].map(|role| inner.child(role));
                let taken =
                    branches.into_iter().flatten().filter(|branch| self.may_be(*branch, old));
                taken.flat_map(|branch| self.rewrite(branch, old, new)).collect()
            }
            "IDENTIFIER" | "MEMBER_SELECT" => self.named(inner, old, new),
            _ => self
                .collection(inner, old, new)
                .into_iter()
                .chain(self.built(inner, old, new))
                .collect(),
        };
        found.extend(
            self.overwritten(node, old, new)
                .map(|whole| if found.is_empty() { whole } else { whole.as_fallback() }),
        );
        found
    }

    /// The first way to change a part that needs no one's choice.
    pub fn part(self, node: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        self.rewrite(node, old, new).into_iter().find(|proposal| proposal.choice.is_none())
    }

    /// Whether nothing shows that the node has another value than `value`.
    pub fn may_be(self, node: Node<'a>, value: &Value) -> bool {
        self.constant(node).is_none_or(|constant| constant.same_as(value))
    }

    /// Writes the new value in place of the whole node, whatever it was.
    fn overwritten(self, node: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let symbol = node.bare().symbol().filter(|_| node.bare().is_name());
        let is_variable = symbol.is_some_and(|symbol| symbol.is_variable());
        // A helper's parameter or a table's cell stands for many values, not just this one.
        if node.descendants().any(|part| self.varies_by_call(part)) {
            return None;
        }
        match self.nature(node) {
            Nature::FromCode => None,
            Nature::Written
                if symbol.is_some_and(|s| {
                    s.is_variable()
                        && !self.scene.version.is_test_class(&s.class)
                        && !s.class.starts_with("java.")
                }) =>
            {
                Some(
                    self.replaced(node, old, new, intent::REPLACED)?
                        .needing_choice("a literal takes the place of a constant of the main code"),
                )
            }
            Nature::Written
                if is_variable && !symbol.is_some_and(|s| s.class.starts_with("java.")) =>
            {
                let remark = format!(", and leaves `{}` as it is", node.bare().name());
                Some(self.replaced(node, old, new, intent::LOOSENED)?.described(remark))
            }
            Nature::Written if symbol.is_some() => self.replaced(node, old, new, intent::WHOLE),
            Nature::Written => {
                Some(self.replaced(node, old, new, intent::RESHAPED)?.changing_calls())
            }
            Nature::Computed => Some(
                self.replaced(node, old, new, intent::REPLACED)?
                    .changing_calls()
                    .needing_choice(PASTED)
                    .as_fallback(),
            ),
        }
    }

    pub fn replaced(
        self,
        node: Node<'a>,
        old: &Value,
        new: &Value,
        intent: f64,
    ) -> Option<Proposal> {
        let writer = self.scene.writer(node);
        let rounded = self.rounded(new, node.text());
        let text = writer.value_like(rounded.as_ref().unwrap_or(new), node, Some(old))?;
        Some(Proposal::new(writer.patch([Edit::replace(node.span(), text)])?, intent))
    }

    /// A number inside the assertion's tolerance that reads better than `value` does.
    fn rounded(self, value: &Value, model: &str) -> Option<Value> {
        let decimals = model
            .split_once('.')
            .map_or(1, |(_, rest)| rest.chars().take_while(char::is_ascii_digit).count());
        let number =
            value.as_float().filter(|number| number.is_finite() && self.tolerance > 0.0)?;
        let text = format!("{:?}", roundest_within(number, self.tolerance, decimals));
        match value {
            Value::Double { .. } => Some(Value::Double { text }),
            Value::Float { .. } => Some(Value::Float { text }),
            _ => None,
        }
    }

    /// Whether `new` is a superclass of the exception class that `node` names.
    fn widens_exception(self, node: Node<'a>, new: &Value) -> bool {
        let Value::Class { class } = new else { return false };
        let named = self
            .sources(node)
            .into_iter()
            .filter_map(|(_, source)| source.class_literal().and(source.child("expression")));
        named.filter_map(Node::symbol).any(|old| old.supertypes.contains(&class.binary))
    }
}
