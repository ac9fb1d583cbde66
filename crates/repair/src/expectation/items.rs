//! Expected arrays, lists, sets and maps. Items are changed, added and removed one by one,
//! so that the others keep their spelling, their layout and their comments.

use mendel_java::syntax::Node;
use mendel_java::value::Value;
use similar::{Algorithm, DiffOp};

use super::rewrite::Rewriter;
use super::slots::{Slot, splice};
use crate::proposal::{Proposal, intent};

/// What becomes of the slots, in the order of the result.
enum Step<'v> {
    Keep,
    Change(&'v Value, &'v Value),
    /// An entry keeps its value under another key.
    Rekey(&'v Value, &'v Value),
    Remove,
    Add(Option<&'v Value>, &'v Value),
}

impl<'a> Rewriter<'a> {
    /// An array initializer, or a call such as `List.of` that lists the items.
    pub fn collection(self, node: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let nodes = node.listed_items()?;
        let has_fixed_size = node.name().starts_with("singleton") && old.size() != new.size();
        let in_order = !matches!(old, Value::Set { .. } | Value::Map { .. });
        self.listed(&nodes, old.items().unwrap_or_default(), new, in_order)
            .filter(|_| !has_fixed_size)
    }

    /// Arguments or initializers with the values `old`, which are to be the items of `new`.
    pub fn listed(
        self,
        nodes: &[Node<'a>],
        old: &[Value],
        new: &Value,
        in_order: bool,
    ) -> Option<Proposal> {
        let is_entry = |node: &Node| {
            node.is_call() && node.arguments().len() == 2 && node.type_name().contains("Entry")
        };
        let slots: Vec<Slot> = match new {
            Value::Map { .. } if nodes.iter().all(is_entry) => {
                nodes.iter().filter_map(|call| Slot::of_call(call.span(), *call)).collect()
            }
            Value::Map { .. } => {
                let pair = |pair: &[Node<'a>]| Slot {
                    span: pair[0].span().start..pair[1].span().end,
                    key: Some(pair[0]),
                    value: pair[1],
                };
                nodes.chunks_exact(2).map(pair).collect()
            }
            _ => nodes.iter().map(|node| Slot::of(*node)).collect(),
        };
        self.edited(&slots, old, new, in_order)
    }

    /// The parts of a string, which are a list like any other.
    pub fn in_sequence(self, nodes: &[Node<'a>], old: &[Value], new: &[Value]) -> Option<Proposal> {
        let slots: Vec<Slot> = nodes.iter().map(|node| Slot::of(*node)).collect();
        self.apply(&slots, &ordered_steps(old, new)).filter(|_| !new.is_empty())
    }

    /// A local collection that the test fills by statements such as `expected.add(1);`.
    pub fn filled(
        self,
        name: Node<'a>,
        declaration: Node<'a>,
        old: &Value,
        new: &Value,
    ) -> Option<Proposal> {
        let calls =
            self.uses_of(declaration).into_iter().filter_map(|node| node.parent()?.parent());
        let fills = |call: &Node| {
            let comes_later = call.member() == name.member() && call.span().end > name.span().start;
            matches!(call.name(), "add" | "put") && !comes_later && self.scene.has_run(*call)
        };
        let slot = |call: Node<'a>| {
            Slot::of_call(call.parent().filter(|parent| parent.is_statement())?.span(), call)
        };
        let slots: Vec<Slot> = calls.filter(fills).map(slot).collect::<Option<_>>()?;
        let block = |slot: &Slot<'a>| slot.value.statement()?.parent();
        if slots.iter().any(|slot| block(slot) != block(&slots[0])) {
            return None;
        }
        let in_order = matches!(old, Value::List { .. });
        self.edited(&slots, old.items().unwrap_or_default(), new, in_order)
            .filter(|_| old.size() == Some(slots.len()))
    }

    fn edited(
        self,
        slots: &[Slot<'a>],
        old: &[Value],
        new: &Value,
        in_order: bool,
    ) -> Option<Proposal> {
        if in_order && let Some(items) = new.items() {
            return self
                .apply(slots, &ordered_steps(old, items))
                .filter(|_| old.len() == slots.len());
        }
        // Without an order, only the source says which item is written where.
        let read = |slot: &Slot<'a>| {
            Some((
                self.constant(slot.key.unwrap_or(slot.value))?,
                self.constant(slot.value).unwrap_or(Value::Cut),
            ))
        };
        let written: Vec<(Value, Value)> = slots.iter().map(read).collect::<Option<_>>()?;
        let mut added: Vec<(Option<&Value>, &Value)> = match new {
            Value::Map { entries, .. } => {
                entries.iter().map(|(key, value)| (Some(key), value)).collect()
            }
            _ => new.items()?.iter().map(|item| (None, item)).collect(),
        };
        let mut steps: Vec<Step> = Vec::new();
        for (identity, value) in &written {
            let found = added.iter().position(|(key, item)| key.unwrap_or(item).same_as(identity));
            steps.push(match found.map(|at| added.remove(at)) {
                Some((_, now)) if now.same_as(value) => Step::Keep,
                Some((_, now)) => Step::Change(value, now),
                None => Step::Remove,
            });
        }
        // The order of a hash table must not show in the patch.
        added.sort_by_cached_key(|(key, item)| key.unwrap_or(item).brief());
        added.reverse();
        for (step, (old_key, was)) in
            steps.iter_mut().zip(&written).filter(|(step, _)| matches!(step, Step::Remove))
        {
            if let Some((_, now)) = added.pop_if(|(key, _)| key.is_none()) {
                *step = Step::Change(was, now);
            } else if let Some(at) = added.iter().rposition(|(_, now)| now.same_as(was))
                && let (Some(key), _) = added.remove(at)
            {
                *step = Step::Rekey(old_key, key);
            }
        }
        steps.extend(added.into_iter().rev().map(|(key, value)| Step::Add(key, value)));
        self.apply(slots, &steps)
    }

    fn apply(self, slots: &[Slot<'a>], steps: &[Step]) -> Option<Proposal> {
        let model = slots.first()?;
        let writer = self.scene.writer(model.value);
        let (mut parts, mut edits) = (Vec::new(), Vec::new());
        let (mut removed, mut added) = (0..0, Vec::new());
        for step in steps {
            match step {
                Step::Add(key, value) => added.push(model.written_for(&writer, *key, value)?),
                Step::Remove => removed.end += 1,
                Step::Keep | Step::Change(..) | Step::Rekey(..) => {
                    let slot = slots.get(removed.end)?;
                    match step {
                        Step::Change(old, new) => parts.push(self.part(slot.value, old, new)?),
                        Step::Rekey(old, new) => parts.push(self.part(slot.key?, old, new)?),
                        _ => {}
                    }
                    edits.extend(splice(slots, removed.clone(), &std::mem::take(&mut added)));
                    removed = removed.end + 1..removed.end + 1;
                }
            }
        }
        edits.extend(splice(slots, removed, &added));
        if !edits.is_empty() {
            let structure = Proposal::new(writer.patch(edits)?, intent::WHOLE);
            let builds_objects = slots.iter().any(|slot| slot.value.is_call());
            parts.push(if builds_objects { structure.changing_calls() } else { structure });
        }
        Proposal::all_of(parts)
    }
}

fn ordered_steps<'v>(old: &'v [Value], new: &'v [Value]) -> Vec<Step<'v>> {
    // Equal items get equal numbers, whatever class holds them.
    let mut distinct: Vec<&Value> = Vec::new();
    let mut number = |value: &'v Value| {
        distinct.iter().position(|known| known.same_as(value)).unwrap_or_else(|| {
            distinct.push(value);
            distinct.len() - 1
        })
    };
    let old_numbers: Vec<usize> = old.iter().map(&mut number).collect();
    let new_numbers: Vec<usize> = new.iter().map(&mut number).collect();
    let ops = match old.len() == new.len() {
        true => vec![DiffOp::Replace {
            old_index: 0,
            old_len: old.len(),
            new_index: 0,
            new_len: new.len(),
        }],
        false => mendel_java::diff::runs(Algorithm::Myers, &old_numbers, &new_numbers),
    };
    let mut steps = Vec::new();
    for op in ops {
        let (was, now) = (&old[op.old_range()], &new[op.new_range()]);
        let paired = was.iter().zip(now);
        steps.extend(
            paired.map(
                |(was, now)| if was.same_as(now) { Step::Keep } else { Step::Change(was, now) },
            ),
        );
        steps.extend(was.iter().skip(now.len()).map(|_| Step::Remove));
        steps.extend(now.iter().skip(was.len()).map(|item| Step::Add(None, item)));
    }
    steps
}
