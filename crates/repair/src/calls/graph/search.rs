//! Extends partial graphs best first, until every affected definition has been restored.

use std::collections::BTreeMap;

use mendel_java::sequence::{Priced, Slot, Term};

use super::guide::{Need, REWARD};
use super::kin::Kin;
use super::model::{Graph, Operand, Role};
use super::wiring::{Wiring, taken};
use crate::calls::world::World;

/// A count, and not a time, so that every run finds the same.
const MOST_SEARCHES: usize = 40;
const MOST_EXTENSIONS: usize = 8;
/// What a call that has no counterpart yet is expected to cost.
const OPEN_CALL: f64 = 1.5;
const SETTING: f64 = 0.5;

#[derive(Clone, Default)]
struct Partial {
    wiring: Wiring,
    /// How many calls of the agenda have been seen to.
    done: usize,
    cost: f64,
}

struct Searcher<'s, 'a> {
    world: &'a World<'a>,
    kin: &'s Kin<'a>,
    graph: &'s Graph<'a>,
    /// Values first: they settle which objects there are for the statements to act on.
    agenda: Vec<usize>,
    searches: usize,
}

/// The cheapest `count` ways to restore the graph's flow of data.
pub fn wirings<'a>(
    world: &'a World<'a>,
    kin: &Kin<'a>,
    graph: &Graph<'a>,
    count: usize,
) -> Vec<Priced<Wiring>> {
    let role = |call: &usize| &graph.calls[*call].role;
    let mut agenda = Vec::from_iter((0..graph.calls.len()).filter(|it| *role(it) != Role::Feeds));
    agenda.sort_by_key(|it| *role(it) == Role::Acts);
    let mut searcher = Searcher { world, kin, graph, agenda, searches: 0 };
    let (mut partials, mut found) = (vec![(0.0, Partial::default())], Vec::new());
    while found.len() < count {
        let best =
            (0..partials.len()).min_by(|a, b| f64::total_cmp(&partials[*a].0, &partials[*b].0));
        let Some((_, partial)) = best.map(|it| partials.remove(it)) else { break };
        let is_complete = partial.done == searcher.agenda.len();
        if is_complete && !partial.wiring.is_faithful(graph) {
            continue;
        }
        let next = if is_complete { searcher.set_up(&partial) } else { searcher.extend(&partial) };
        let mut next = Vec::from_iter(next.into_iter().map(|it| (searcher.priority(&it), it)));
        next.sort_by(|a, b| a.0.total_cmp(&b.0));
        partials.extend(next.into_iter().take(MOST_EXTENSIONS));
        if is_complete {
            found.push(Priced { item: partial.wiring, cost: partial.cost });
        }
    }
    found
}

impl Searcher<'_, '_> {
    fn priority(&self, partial: &Partial) -> f64 {
        let given = self.graph.given(0..self.graph.calls.len());
        let unused = given.difference(&taken(partial.wiring.all())).count();
        partial.cost
            + REWARD * unused as f64
            + OPEN_CALL * (self.agenda.len() - partial.done) as f64
    }

    fn extend(&mut self, partial: &Partial) -> Vec<Partial> {
        let (graph, call) = (self.graph, self.agenda[partial.done]);
        let with = |term: Option<Term>, cost: f64| {
            let mut wiring = partial.wiring.clone();
            wiring.terms.extend(term.map(|it| (call, it)));
            Partial { wiring, done: partial.done + 1, cost: partial.cost + cost }
        };
        if self.is_folded(&partial.wiring, call) {
            return vec![with(None, 0.0)];
        }
        let repeated = self.repeated(&partial.wiring, call);
        let is_settled = repeated.as_ref().is_some_and(|(_, has_same_history)| *has_same_history);
        let mut next = Vec::from_iter(repeated.map(|(term, _)| with(Some(term), 0.0)));
        if !is_settled && self.searches < MOST_SEARCHES {
            self.searches += 1;
            let objects = partial.wiring.objects(graph, self.world.diff.new);
            let need = Need { world: self.world, kin: self.kin, graph, call, objects };
            for found in need.terms() {
                let longer = with(Some(found.item), found.cost);
                if next.iter().all(|it| it.wiring != longer.wiring) {
                    next.push(longer);
                }
            }
        }
        next
    }

    /// Whether the call is a statement that always runs, and whose arguments now go elsewhere.
    fn is_folded(&self, wiring: &Wiring, call: usize) -> bool {
        let (given, known) = (self.graph.given([call]), &self.graph.calls[call]);
        let block = known.node.statement().and_then(|it| it.parent()?.parent());
        let later = wiring.terms.iter().filter(|(it, _)| self.graph.slice(**it).contains(&call));
        known.role == Role::Acts
            && block == known.node.member()
            && !given.is_empty()
            && given.is_subset(&taken(later.map(|(_, term)| term)))
    }

    /// An operation is replaced in one way wherever it is called. With the term comes whether the
    /// two calls see the same side effects, so that no other is worth a search.
    fn repeated(&self, wiring: &Wiring, call: usize) -> Option<(Term, bool)> {
        let calls = &self.graph.calls;
        let (model, term, values) = wiring.terms.iter().rev().find_map(|(model, term)| {
            let mut values = BTreeMap::new();
            self.correspond(*model, call, &mut values)?;
            (calls[*model].role == calls[call].role).then_some((*model, term, values))
        })?;
        let copy = term.rebuilt(&|part| match part.slot() {
            Some(Slot::Argument(at)) => {
                Some(values.get(at).map_or(part.clone(), |it| self.graph.term(*it)))
            }
            _ => Some(part),
        })?;
        let given = |call: usize| self.graph.given(calls[call].effects.iter().copied());
        Some((copy, calls[call].role == Role::Acts || given(model) == given(call)))
    }

    fn correspond(&self, a: usize, b: usize, values: &mut BTreeMap<usize, usize>) -> Option<()> {
        let (a, b) = (&self.graph.calls[a], &self.graph.calls[b]);
        (a.operation == b.operation && a.operands.len() == b.operands.len()).then_some(())?;
        a.operands.iter().zip(&b.operands).try_for_each(|pair| match pair {
            (Operand::Reused(a), Operand::Reused(b)) => {
                (values.entry(*a).or_insert(*b) == b).then_some(())
            }
            (Operand::Affected(a), Operand::Affected(b)) => self.correspond(*a, *b, values),
            _ => None,
        })
    }

    /// A complete graph with one more side effect: a setting that main code gives such an object.
    fn set_up(&self, partial: &Partial) -> Vec<Partial> {
        let api = self.world.diff.new;
        let mut next: Vec<Partial> = Vec::new();
        let objects = partial.wiring.objects(self.graph, api);
        for object in objects.iter().filter(|_| partial.wiring.settings.is_empty()) {
            let Some(maker) = object.operation().filter(|it| !it.has_receiver()) else { continue };
            let bodies = api.callers(maker).into_iter().map(|(class, it)| api.body_of(class, it));
            for statement in bodies.flat_map(|it| &it.statements) {
                let Term::Apply(setter, operands) = statement else { continue };
                let [_, value @ Term::Literal(_)] = &operands[..] else { continue };
                if setter.has_receiver()
                    && setter.owner == maker.erased_result()
                    && api.can_use(setter, &self.graph.member.unit.header.package)
                {
                    let mut longer = Partial { cost: partial.cost + SETTING, ..partial.clone() };
                    longer
                        .wiring
                        .settings
                        .push(Term::apply(setter, [object.clone(), value.clone()]));
                    if next.iter().all(|it| it.wiring != longer.wiring) {
                        next.push(longer);
                    }
                }
            }
        }
        next
    }
}
