//! Which unknowns may change, and on what terms: the run's slice, joined with what only the source
//! and the user can say.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use mendel_java::assertions::Assertion;
use mendel_java::names::simple_name;
use mendel_java::syntax::Node;
use mendel_java::value::Value;
use mendel_symbolic::expr::InputId;
use mendel_symbolic::run::Site;

use super::check::Check;
use super::slice::Slice;
use super::tracer::Traced;
use super::unknown::{Kind, Unknown};
use super::wrappable::is_arithmetic;
use crate::expectation::{Nature, Rewriter, is_verdict};
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liberty {
    Expected,
    /// A term that the expectation does not have yet.
    NewTerm,
    /// It is in one formula with a result of the code under test.
    BesideResult,
    /// It reaches no check, but may choose among the branches that compute the expectation.
    Steering,
}

#[derive(Default)]
pub struct Freedom {
    /// By the unknowns' numbers, for those that the failing run used.
    liberties: BTreeMap<usize, Option<Liberty>>,
    /// Those on branches that the run did not take.
    unseen: BTreeSet<usize>,
    /// Whether `--literal` names one of the literals that reach the check.
    pub is_named_by_user: bool,
    /// Literals in a formula that have the value of an input, and so may well stand for it.
    pub copies: BTreeSet<usize>,
    /// Whether the expectation is computed from inputs, as the code's result is.
    pub mirrors_the_code: bool,
    pub builders: Vec<String>,
    pub building_sites: HashSet<Site>,
}

impl Freedom {
    pub fn new<'a>(
        scene: &'a Scene<'a>,
        assertion: Option<Assertion<'a>>,
        unknowns: &[Unknown<'a>],
        traced: &Traced,
        check: &Check,
        slice: &Slice,
    ) -> Self {
        let slicer = traced.slicer();
        let looked_at =
            check.suspects(slicer).concat().into_iter().flat_map(|at| traced.run.path[at].operands);
        let passed = check.call.into_iter().flat_map(|at| &traced.run.crossings[at].operands);
        let roots = looked_at.map(|side| side.deps).chain(passed.map(|operand| operand.deep_deps));
        let reaching = slicer.side(Vec::from_iter(roots)).literals;
        let liberty = |input: InputId, unknown: &Unknown<'a>| match () {
            _ if slice.inputs.contains(&input) || feeds_other_tests(scene, unknown.node) => None,
            _ if is_verdict(scene.table(), unknown.node) => None,
            _ if unknown.is_new_term() => {
                slice.expected.contains(&input).then_some(Liberty::NewTerm)
            }
            _ if slice.expected.contains(&input) => Some(Liberty::Expected),
            _ if !reaching.contains(&input) => Some(Liberty::Steering),
            _ if stands_apart(scene, unknown.node, assertion) => Some(Liberty::Expected),
            _ => Some(Liberty::BesideResult),
        };
        let used: Vec<(InputId, usize)> = traced.unknowns().collect();
        let mut freedom = Self {
            liberties: used
                .iter()
                .map(|(input, id)| (*id, liberty(*input, &unknowns[*id])))
                .collect(),
            ..Self::default()
        };
        let is_literal =
            |id: &usize| !unknowns[*id].is_new_term() && !freedom.liberties.contains_key(id);
        freedom.unseen = (0..unknowns.len()).filter(is_literal).collect();

        let is_given = |input: &InputId, id: usize| {
            let is_beside = freedom.liberties[&id] == Some(Liberty::BesideResult);
            !unknowns[id].is_new_term() && (is_beside || slice.inputs.contains(input))
        };
        let given = used.iter().filter(|(input, id)| is_given(input, *id));
        let given: Vec<Value> = given.filter_map(|(input, _)| traced.recorded(*input)).collect();
        let is_copy = |(input, id): &&(InputId, usize)| {
            let is_operand =
                unknowns[*id].kind == Kind::Literal && unknowns[*id].node.role() != "arguments";
            let is_twin = |own: Value| given.iter().any(|value| value.same_as(&own));
            is_operand
                && slice.expected.contains(input)
                && traced.recorded(*input).is_some_and(is_twin)
        };
        freedom.copies = used.iter().filter(is_copy).map(|(_, id)| *id).collect();
        freedom.mirrors_the_code = slice.shares_inputs || !freedom.copies.is_empty();

        let named = named_by_user(scene, unknowns);
        freedom.is_named_by_user = used.iter().any(|(input, id)| {
            named.contains(id) && (reaching.contains(input) || freedom.liberties[id].is_some())
        });
        if freedom.is_named_by_user {
            freedom.liberties.retain(|id, _| named.contains(id));
            freedom.unseen.retain(|id| named.contains(id));
        }
        for call in slice.builders.iter().map(|at| &traced.run.crossings[*at]) {
            let callee = &call.callee;
            let name =
                if callee.name == "<init>" { simple_name(&callee.owner) } else { &callee.name };
            freedom.builders.push(name.into());
            freedom.building_sites.insert(call.site.clone());
        }
        freedom
    }

    /// A literal on a branch that only a changed run takes may be tried. The slice of the run that
    /// passes then shows whether it is an input.
    pub fn of(&self, unknown: usize, is_later_run: bool) -> Option<Liberty> {
        let unseen = (is_later_run && self.unseen.contains(&unknown)).then_some(Liberty::Expected);
        self.liberties.get(&unknown).copied().flatten().or(unseen)
    }
}

/// One run shows only what this test does with a field.
fn feeds_other_tests<'a>(scene: &'a Scene<'a>, node: Node<'a>) -> bool {
    let field = node.member().filter(|member| member.is("VARIABLE") && node.literal().is_some());
    // A table holds inputs beside expectations, which the slice has told apart.
    field.is_some_and(|field| {
        !field.type_name().contains(['[', '<']) && Rewriter::new(scene, 0).feeds_code(field)
    })
}

/// Whether the literal meets the result only in the comparison itself: it is in the argument that
/// the assertion takes for the expected one, or in an operand of `Math.abs(a - b)` without a result.
fn stands_apart<'a>(
    scene: &'a Scene<'a>,
    literal: Node<'a>,
    assertion: Option<Assertion<'a>>,
) -> bool {
    let rewriter = Rewriter::new(scene, 0);
    let is_distance =
        |node: Node| node.is("MINUS") && node.parent().is_some_and(|call| call.name() == "abs");
    let goes_on = |node: &Node| {
        node.parent().is_some_and(|outer| {
            (is_arithmetic(outer) || outer.is("PARENTHESIZED")) && !is_distance(outer)
        })
    };
    let Some(formula) = literal.ancestors().find(|node| !goes_on(node)) else { return false };
    rewriter.nature(formula) != Nature::FromCode
        || assertion.and_then(Assertion::expected) == Some(formula)
}

fn named_by_user(scene: &Scene, unknowns: &[Unknown]) -> BTreeSet<usize> {
    let (version, job) = (scene.version, scene.version.lab.job);
    let sources = version.lab.sources.borrow();
    let mut spans = BTreeMap::new();
    let mut is_named = |unknown: &Unknown| {
        let path = &unknown.node.unit.path;
        let pointed: &Vec<_> = spans.entry(path.clone()).or_insert_with(|| {
            let text = sources.get(path).map_or("", |source| source.text());
            job.options
                .literals
                .iter()
                .flat_map(|at| at.spans(job.project.root(), path, text))
                .collect()
        });
        let own = version.original_span(path, &unknown.node.span());
        !unknown.is_new_term() && pointed.iter().any(|span| span.end == own.end)
    };
    (0..unknowns.len()).filter(|id| is_named(&unknowns[*id])).collect()
}
