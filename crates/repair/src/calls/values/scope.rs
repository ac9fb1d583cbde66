//! The values that a test already has at hand where it makes a call.

use mendel_java::api::similarity::of_words;
use mendel_java::syntax::Node;
use mendel_java::types::Type;

use crate::calls::flow::{is_local, is_simple};
use crate::calls::uses::qualifier;
use crate::calls::world::World;

/// How well an object suits that the test makes for another call: a guess, but the best one.
const NEARBY: f64 = 0.45;

impl<'a> World<'a> {
    /// Variables and short expressions of the wanted type, each with how well it suits a parameter
    /// called `name`, from 0 to 1. The best comes first.
    pub fn values_in_scope(
        &self,
        site: Node<'a>,
        wanted: &Type,
        name: &str,
    ) -> Vec<(Node<'a>, f64)> {
        let variables = self.variables_at(site);
        let is_visible = |node: &Node| {
            node.descendants()
                .filter(|it| is_local(*it))
                .all(|it| variables.iter().any(|known| known.same_symbol(it)))
        };
        let related =
            self.related_to_arguments(site).into_iter().filter(|(node, _)| is_visible(node));
        let named = variables
            .iter()
            .enumerate()
            .map(|(distance, node)| (*node, 0.5 - 0.02 * distance.min(5) as f64));
        let suits = |(node, closeness): (Node<'a>, f64)| {
            let known = self.type_of(node);
            let likeness = of_words(node.name(), name);
            if known.name() == "null"
                || !self.fits(&known, wanted)
                || (wanted.is_plain() && likeness < 0.5)
            {
                return None;
            }
            let base = if wanted.is_plain() { 0.1 } else { closeness };
            Some((node, (base + 0.8 * likeness).min(1.0)))
        };
        let mut found: Vec<(Node, f64)> = related.chain(named).filter_map(suits).collect();
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut seen = Vec::new();
        found.retain(|(node, _)| {
            let value = self.origin(*node).text();
            let spellings = [spelling(*node), if node.is("VARIABLE") { "" } else { value }];
            let is_new = !spellings.iter().any(|it| !it.is_empty() && seen.contains(it));
            seen.extend(spellings);
            is_new
        });
        // With no rival, the type alone says that it is the one.
        if let [(_, fit)] = found.as_mut_slice() {
            *fit = fit.max(0.6);
        }
        // Two parameters of one type are there to take two values.
        let is_passed = |value: Node| {
            site.arguments()
                .iter()
                .any(|it| it.text() == spelling(value) && self.type_of(*it) == *wanted)
        };
        found.iter_mut().filter(|(value, _)| is_passed(*value)).for_each(|(_, fit)| *fit = 0.0);
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        if found.is_empty() && !wanted.is_plain() {
            found.extend(self.made_nearby(site, wanted).filter(is_visible).map(|it| (it, NEARBY)));
            found.dedup_by_key(|(value, _)| value.text());
        }
        found
    }

    /// The objects that the same method makes for its other calls, those after the site first.
    /// What is put under a new key is often looked up by that key on the next line.
    fn made_nearby(&self, site: Node<'a>, wanted: &Type) -> impl Iterator<Item = Node<'a>> {
        let is_made = |it: &Node<'a>| {
            it.is_call()
                && it.makes_its_own_class()
                && it.child("classBody").is_none()
                && it.arguments().into_iter().all(is_simple)
                && self.type_of(*it).name() == wanted.name()
                && !it.holds(site)
                && !site.holds(*it)
        };
        let all = site.member().into_iter().flat_map(Node::descendants);
        let mut made = Vec::from_iter(all.filter(is_made));
        made.sort_by_key(|it| {
            (it.span().start < site.span().start, it.line().abs_diff(site.line()))
        });
        made.into_iter()
    }

    /// The other arguments, and what they and the receiver were made from, nearest first.
    fn related_to_arguments(&self, site: Node<'a>) -> Vec<(Node<'a>, f64)> {
        let mut found = Vec::new();
        for operand in site.arguments().into_iter().chain(qualifier(site)) {
            let is_argument = operand.role() == "arguments";
            found.extend((is_argument && is_simple(operand)).then_some((operand, 0.95)));
            let is_value = |it: &Node| {
                it.role() != "methodSelect"
                    && (it.is_variable() || it.is_call() || it.name() == "class")
            };
            let parts = self
                .origin(operand)
                .descendants()
                .skip(1)
                .filter(|it| is_simple(*it) && is_value(it));
            found.extend(parts.map(|part| (part, if is_argument { 0.9 } else { 0.6 })));
        }
        found
    }

    /// The declarations of the variables that have a value at the site, nearest first.
    pub fn variables_at(&self, site: Node<'a>) -> Vec<Node<'a>> {
        let is_static = |node: Node| node.symbol().is_some_and(|it| it.has_modifier("static"));
        let in_static_code = site.member().is_some_and(is_static);
        let target = site.ancestors().find_map(|it| self.target_of(it));
        let inherited = site
            .ancestors()
            .filter(|it| it.is_class())
            .filter_map(Node::symbol)
            .flat_map(|it| &it.supertypes);
        let scopes = site.ancestors().chain(inherited.filter_map(|class| self.class_node(class)));
        let is_ready = |variable: &Node| match variable.role() {
            "members" => is_static(*variable) || !in_static_code,
            _ => variable.span().end <= site.span().start,
        };
        let variables =
            scopes.flat_map(|scope| scope.children().rev()).filter(|it| it.is("VARIABLE"));
        variables.filter(|it| is_ready(it) && Some(*it) != target).collect()
    }
}

/// How a value from [`World::values_in_scope`] is written.
pub fn spelling(value: Node<'_>) -> &str {
    if value.is("VARIABLE") { value.name() } else { value.text() }
}
