//! Chooses what each test asserts: the results of its own calls, and the observers that show the
//! most faults, or what the call has changed.

use std::collections::BTreeSet;

use mendel_java::recording::Thrown;
use mendel_java::value::Value;

use super::bench::Bench;
use super::effects::effects;
use super::faults::{Symptom, Symptoms};
use super::observe::{Observed, find_variation};
use crate::catalogue::{CallId, Catalogue, Shape};
use crate::error::Result;
use crate::sequence::{Expr, Sequence};

const MOST_OBSERVERS: usize = 4;
const MOST_EFFECTS: usize = 2;
const LONGEST_TEXT: usize = 200;
const MOST_ITEMS: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub sequence: Sequence,
    /// The position of the call that it is about.
    pub focus: usize,
    /// What to assert of each statement's result. `Value::Cut` stands for "not null".
    pub expected: Vec<Option<Value>>,
    pub thrown: Option<Thrown>,
    pub goals: Vec<usize>,
    pub faults_felt: Vec<usize>,
    pub faults_caught: Vec<usize>,
}

/// A test whose assertions are being chosen.
struct Draft<'a> {
    test: &'a Observed,
    symptoms: Vec<(usize, &'a Symptom)>,
    values: Vec<Value>,
    can_assert: Vec<bool>,
    /// The observers whose results its call has changed.
    effects: Vec<usize>,
    chosen: BTreeSet<usize>,
}

/// The first `needed` are kept in any case, and the others only for faults that none of those shows.
pub(super) fn choose(
    bench: &mut Bench,
    observed: &[Observed],
    symptoms: &Symptoms,
    needed: usize,
) -> Result<Vec<Test>> {
    let described = bench.describe(observed.iter().map(|it| &it.sequence))?;
    let drafts = observed.iter().zip(symptoms).zip(described).map(|((test, symptoms), outcome)| {
        let symptoms = symptoms.iter().map(|(&fault, symptom)| (fault, symptom)).collect();
        Draft::new(test, symptoms, outcome.details.values, bench.catalogue)
    });
    let mut drafts = Vec::from_iter(drafts);
    let effects = effects(bench, observed)?;
    drafts.iter_mut().zip(effects).for_each(|(draft, effects)| draft.effects = effects);
    let mut extras = drafts.split_off(needed);
    let mut caught = BTreeSet::from_iter(drafts.iter().flat_map(Draft::caught));
    drafts.iter_mut().for_each(|draft| draft.add_observers(&mut caught));
    extras.sort_by_key(|draft| {
        std::cmp::Reverse(draft.symptoms.iter().filter(|it| !caught.contains(&it.0)).count())
    });
    for mut draft in extras {
        let before = caught.len();
        caught.extend(draft.caught());
        draft.add_observers(&mut caught);
        drafts.extend((caught.len() > before).then_some(draft));
    }
    let mut stated = BTreeSet::new();
    drafts.iter_mut().for_each(|draft| draft.add_effects(&mut stated, bench.catalogue));
    settle(bench, &drafts)
}

impl<'a> Draft<'a> {
    fn new(
        test: &'a Observed,
        symptoms: Vec<(usize, &'a Symptom)>,
        values: Vec<Value>,
        catalogue: &Catalogue,
    ) -> Self {
        let statements = &test.sequence.statements;
        let can_assert =
            Vec::from_iter(statements.iter().enumerate().map(|(position, statement)| {
                let is_own = statement.expr.call().map_or(position > test.focus, |call| {
                    position >= test.focus
                        || !catalogue[call].is_of_jdk()
                        || catalogue[call].is_offered
                });
                is_own
                    && catalogue[statement.of].shape != Shape::Void
                    && test.varies.get(position) == Some(&false)
                    && values
                        .get(position)
                        .is_some_and(|it| is_plain(it, &catalogue[statement.of].shape))
            }));
        // The result of a call that has to be made anyway is asserted for free.
        let is_free = |&position: &usize| {
            let is_used = statements.iter().any(|it| it.expr.uses(statements[position].name));
            can_assert[position] && (position == test.focus || !is_used)
        };
        let chosen = (0..=test.focus).filter(is_free).collect();
        Self { test, symptoms, values, can_assert, effects: Vec::new(), chosen }
    }

    fn shown_by(&self, position: usize) -> impl Iterator<Item = usize> {
        let shows = move |it: &&(usize, &Symptom)| matches!(it.1, Symptom::Differs(all) if all.contains(&position));
        self.symptoms.iter().filter(shows).map(|it| it.0)
    }

    fn caught(&self) -> Vec<usize> {
        let failing = self.symptoms.iter().filter(|it| *it.1 == Symptom::Fails).map(|it| it.0);
        failing.chain(self.chosen.iter().flat_map(|&position| self.shown_by(position))).collect()
    }

    fn add_observers(&mut self, caught: &mut BTreeSet<usize>) {
        let (focus, count) = (self.test.focus, self.can_assert.len());
        let statements = &self.test.sequence.statements;
        let of_result =
            self.most_telling(|position| statements[position].expr.uses(statements[focus].name));
        caught.extend(of_result.iter().flat_map(|&it| self.shown_by(it)));
        self.chosen.extend(of_result);
        for _ in 0..MOST_OBSERVERS {
            let gain = |position| self.shown_by(position).filter(|it| !caught.contains(it)).count();
            let open = (0..count).filter(|&it| self.can_assert[it] && gain(it) > 0);
            let Some(best) = open.rev().max_by_key(|&it| gain(it)) else { break };
            caught.extend(self.shown_by(best));
            self.chosen.insert(best);
        }
    }

    /// Whatever the faults say, a test states what its call has done, and each effect of a method is
    /// stated somewhere. `stated` has pairs of a call and an observer.
    fn add_effects(&mut self, stated: &mut BTreeSet<[Option<CallId>; 2]>, catalogue: &Catalogue) {
        let (focus, statements) = (self.test.focus, &self.test.sequence.statements);
        let pair = |position: usize| [focus, position].map(|it| statements[it].expr.call());
        stated
            .extend(self.effects.iter().filter(|it| self.chosen.contains(it)).map(|&it| pair(it)));
        let result = &catalogue[statements[focus].of];
        let is_action = result.shape == Shape::Void
            || statements[focus].expr.call().is_some_and(|it| catalogue.is_fluent(it));
        if is_action && !self.effects.iter().any(|it| self.chosen.contains(it)) {
            let effect = self.most_telling(|it| self.effects.contains(&it));
            stated.extend(effect.map(pair));
            self.chosen.extend(effect);
        }
        for _ in 0..MOST_EFFECTS {
            let effect =
                self.most_telling(|it| self.effects.contains(&it) && !stated.contains(&pair(it)));
            stated.extend(effect.map(pair));
            self.chosen.extend(effect);
        }
        // Of an object it can at least be said that it is there.
        if self.chosen.last().is_none_or(|&last| last < focus)
            && (is_action || result.of.is_primitive())
        {
            self.chosen.extend(self.most_telling(|it| statements[it].expr.call().is_some()));
        }
    }

    fn most_telling(&self, is_eligible: impl Fn(usize) -> bool) -> Option<usize> {
        let merit = |&position: &usize| {
            (self.shown_by(position).count().min(3), telling(&self.values[position]))
        };
        let observers = self.test.focus + 1..self.can_assert.len();
        observers.filter(|&it| self.can_assert[it] && is_eligible(it)).rev().max_by_key(merit)
    }
}

/// How much a value says about the state that gave it.
fn telling(value: &Value) -> u8 {
    match value {
        Value::Null | Value::Boolean { value: false } => 0,
        _ if value.as_float() == Some(0.0) || value.size() == Some(0) => 0,
        Value::String { .. } | Value::Array { .. } => 2,
        _ => 1,
    }
}

/// Whether the value reads well as a literal, and means the same in every JVM.
fn is_plain(value: &Value, shape: &Shape) -> bool {
    match value {
        Value::String { text } => {
            let text = text.to_string();
            let is_address =
                |rest: &str| rest.chars().take_while(char::is_ascii_hexdigit).count() >= 5;
            let names_identity = text.split('@').skip(1).any(is_address) || text.contains("$Proxy");
            // The last digits of a computed fraction may differ between machines.
            let is_long = |rest: &str| rest.chars().take_while(char::is_ascii_digit).count() >= 14;
            text.len() <= LONGEST_TEXT && !names_identity && !text.split('.').skip(1).any(is_long)
        }
        Value::Array { items, .. } => {
            matches!(shape, Shape::Array(_))
                && items.len() <= MOST_ITEMS
                && items.iter().all(|it| is_plain(it, &Shape::Object))
        }
        Value::Enum { class, .. } | Value::Class { class } => {
            class.source.is_some() && !class.binary.contains("$Proxy")
        }
        Value::Object(_) | Value::List { .. } | Value::Set { .. } | Value::Map { .. } => false,
        Value::Optional { .. } | Value::Cut => false,
        _ => true,
    }
}

/// An observer may have had an effect, so the tests are run once more as they will be written.
fn settle(bench: &mut Bench, drafts: &[Draft]) -> Result<Vec<Test>> {
    let is_kept = |draft: &Draft, position: usize| {
        position <= draft.test.focus || draft.chosen.contains(&position)
    };
    let kept = |draft: &Draft| {
        Vec::from_iter((0..draft.test.sequence.len()).filter(|&it| is_kept(draft, it)))
    };
    let sequences = Vec::from_iter(drafts.iter().map(|draft| Sequence {
        statements:
            kept(draft).into_iter().map(|it| draft.test.sequence.statements[it].clone()).collect(),
    }));
    bench.reload(None);
    let (described, digested) = (bench.describe(&sequences)?, bench.digest(&sequences)?);
    let finals =
        sequences.into_iter().zip(drafts).zip(digested).map(|((sequence, draft), outcome)| {
            Observed {
                varies: vec![false; outcome.digests.len()],
                sequence,
                focus: draft.test.focus,
                outcome,
            }
        });
    let mut finals = Vec::from_iter(finals);
    let is_steady = find_variation(bench, &mut finals)?;
    let mut tests = Vec::new();
    for (((test, draft), described), is_steady) in
        finals.into_iter().zip(drafts).zip(described).zip(is_steady)
    {
        if !is_steady
            || !test.outcome.is_test(&test.sequence, bench.catalogue)
            || described.ending != test.outcome.ending
        {
            continue;
        }
        let value = |position: usize| {
            described
                .details
                .values
                .get(position)
                .filter(|_| test.varies.get(position) == Some(&false))
        };
        let expected = kept(draft).into_iter().enumerate().map(|(position, old)| {
            let shape = &bench.catalogue[test.sequence.statements[position].of].shape;
            value(position).filter(|it| draft.chosen.contains(&old) && is_plain(it, shape)).cloned()
        });
        let mut expected = Vec::from_iter(expected);
        let focus = &test.sequence.statements[test.focus];
        let is_new =
            matches!(focus.expr, Expr::Call(..)) && !bench.catalogue[focus.of].of.is_primitive();
        if expected[test.focus..].iter().all(Option::is_none) && is_new {
            let is_there =
                described.details.values.get(test.focus).is_some_and(|it| *it != Value::Null);
            expected[test.focus] = is_there.then_some(Value::Cut);
        }
        tests.push(Test {
            focus: test.focus,
            expected,
            goals: described.reached().map(|it| it.0).collect(),
            thrown: described.details.thrown,
            faults_felt: test.outcome.felt,
            faults_caught: draft.caught(),
            sequence: test.sequence,
        });
    }
    Ok(tests)
}
