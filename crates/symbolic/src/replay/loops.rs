//! Loop summaries, after Godefroid and Luchaup. Where a loop's condition closes a gap by the same
//! step in each turn, the number of turns is a function of the inputs, and so is every counter.

use super::machine::Machine;
use crate::evidence::{ClueKind, Loop};
use crate::expr::{Const, Expr, Op, Relation, Sort};
use crate::memory::{Concrete, Deps, Shadow};
use crate::program::{Region, Variable};

/// A loop in progress.
pub(super) struct Turning {
    /// In `Evidence::loops`.
    pub index: usize,
    position: usize,
    /// What the condition compared, and what the counters held, when it first ran.
    sides: [Shadow; 2],
    counters: Vec<Option<Shadow>>,
}

impl<'p> Machine<'p> {
    /// The arguments are those of `note_fork`.
    pub fn note_turn(
        &mut self,
        region: &'p Region,
        sides: [Shadow; 2],
        relation: Option<Relation>,
        next: usize,
    ) {
        let (Some(next_turn), Some(frame)) = (region.next_turn, self.thread.frames.last()) else {
            return;
        };
        let position = frame.position;
        let known = frame.choices.turning.iter().position(|it| it.position == position);
        let Some(place) = known.or_else(|| self.begin_loop(region, sides)) else { return };
        let Some(frame) = self.thread.frames.last_mut() else { return };
        let record = &mut self.run.evidence.loops[frame.choices.turning[place].index];
        record.decisions.end = self.run.path.len();
        if next == next_turn {
            record.turns += 1;
            return;
        }
        let turning = frame.choices.turning.remove(place);
        let goes_on_if =
            relation.map(|it| if next_turn == position + 1 { it.opposite() } else { it });
        let summary = goes_on_if.and_then(|relation| self.count_turns(&turning, sides, relation));
        self.run.evidence.loops[turning.index].summary = summary;
        for (counter, first) in region.counters.iter().zip(turning.counters) {
            if let (Some(turns), Some(first), Some(step)) = (summary, first, counter.step) {
                self.summarise(&counter.variable, first, step, (turns, turning.index));
            }
        }
    }

    fn begin_loop(&mut self, region: &'p Region, sides: [Shadow; 2]) -> Option<usize> {
        let (bound, fork) = (self.memory.deps_of(&sides), self.fork(sides)?);
        if bound.is_empty() {
            return None;
        }
        let (index, decisions) = (self.run.evidence.loops.len(), fork.after..fork.after);
        let position = fork.site.position as usize;
        self.run.evidence.loops.push(Loop {
            site: fork.site,
            bound,
            turns: 0,
            summary: None,
            decisions,
        });
        let clue = if region.counters.is_empty() {
            Deps::NONE
        } else {
            self.clue(ClueKind::Counter(index))
        };
        let mut counters = Vec::new();
        for counter in &region.counters {
            let first = self.variable(&counter.variable).map(|it| self.joined(it, clue));
            first.inspect(|&first| self.set_variable(&counter.variable, first));
            counters.push(first);
        }
        let turning = &mut self.thread.frames.last_mut()?.choices.turning;
        turning.push(Turning { index, position, sides, counters });
        Some(turning.len() - 1)
    }

    /// `last` is what the condition compared when it ended the loop.
    fn count_turns(
        &mut self,
        turning: &Turning,
        last: [Shadow; 2],
        goes_on_if: Relation,
    ) -> Option<Expr> {
        let gap =
            |sides: [Shadow; 2]| whole(sides[1].concrete)?.checked_sub(whole(sides[0].concrete)?);
        let (first_gap, turns) =
            (gap(turning.sides)?, self.run.evidence.loops[turning.index].turns);
        let (is_rising, inclusive) = match goes_on_if {
            Relation::Lt | Relation::Le => (true, goes_on_if == Relation::Le),
            Relation::Gt | Relation::Ge => (false, goes_on_if == Relation::Ge),
            Relation::Ne => (first_gap >= 0, false),
            Relation::Eq => return None,
        };
        let closed = first_gap.checked_sub(gap(last)?)?.checked_abs()?;
        let step = if turns == 0 { 1 } else { (closed / turns).max(1) };
        let [a, b] = turning.sides.map(|side| self.as_long(side));
        let exprs = &mut self.memory.exprs;
        let distance = exprs.apply(Op::Sub, &if is_rising { [b?, a?] } else { [a?, b?] })?;
        let [zero, rounding, step] =
            [0, step - 1 + i64::from(inclusive), step].map(|it| exprs.constant(it));
        let rounded = exprs.apply(Op::Add, &[distance, rounding])?;
        let count = exprs.apply(Op::Div, &[rounded, step])?;
        let count = exprs.apply(Op::Max, &[count, zero])?;
        (exprs.has_input(count) && exprs.value(count) == Const::Long(turns)).then_some(count)
    }

    /// Gives the counter the expression `first + step * turns`, if that is the value it has.
    fn summarise(
        &mut self,
        variable: &'p Variable,
        first: Shadow,
        step: i64,
        (turns, index): (Expr, usize),
    ) -> Option<()> {
        let (now, start) = (self.variable(variable)?, self.term(first)?);
        let exprs = &mut self.memory.exprs;
        let sort = exprs.sort(start);
        let turns =
            if sort == Sort::Long { turns } else { exprs.apply(Op::Convert(sort), &[turns])? };
        let step = exprs.number(sort, step)?;
        let added = exprs.apply(Op::Mul, &[turns, step])?;
        let expr =
            exprs.apply(Op::Add, &[start, added]).filter(|&it| self.agrees(it, now.concrete))?;
        let deps = self.memory.deps.union(now.deps, self.run.evidence.loops[index].bound);
        self.set_variable(variable, self.memory.shadow(now.concrete, Some(expr), deps));
        Some(())
    }

    fn as_long(&mut self, value: Shadow) -> Option<Expr> {
        let term = self.term(value)?;
        let exprs = &mut self.memory.exprs;
        if exprs.sort(term) == Sort::Long {
            Some(term)
        } else {
            exprs.apply(Op::Convert(Sort::Long), &[term])
        }
    }

    /// A field that the run has not written yet is taken to be zero. Reading it checks that.
    fn variable(&mut self, variable: &'p Variable) -> Option<Shadow> {
        let locals = &self.thread.frames.last()?.locals;
        match variable {
            Variable::Local(slot) => locals.get(usize::from(*slot)).copied(),
            Variable::Field(member) => {
                let (object, field) =
                    (locals.first()?.concrete.as_object()?, self.field(member).id);
                let zero =
                    if member.descriptor == "J" { Concrete::Long(0) } else { Concrete::Int(0) };
                Some(self.memory.heap.field(object, field).unwrap_or(zero.into()))
            }
        }
    }

    fn set_variable(&mut self, variable: &'p Variable, value: Shadow) {
        let Some(frame) = self.thread.frames.last_mut() else { return };
        match (variable, frame.locals.first().and_then(|it| it.concrete.as_object())) {
            (Variable::Local(slot), _) => frame.local(*slot).into_iter().for_each(|it| *it = value),
            (Variable::Field(member), Some(object)) => {
                let field = self.field(member).id;
                self.memory.heap.set_field(object, field, value);
            }
            (Variable::Field(_), None) => {}
        }
    }
}

fn whole(value: Concrete) -> Option<i64> {
    value.as_primitive()?.as_integer()
}
