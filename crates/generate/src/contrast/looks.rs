//! Appends the calls that would show a difference in what a sequence has made.

use fastrand::Rng;

use crate::catalogue::{Catalogue, Shape};
use crate::finish::with_observers;
use crate::number::Number;
use crate::sequence::{Expr, Sequence};

const DEEPEST: usize = 4;
/// One run in so many looks at the state that its last call leaves if it throws.
const RUNS_PER_CATCH: usize = 8;

/// With the observers of the last call, and of one object inside some result. A look that throws
/// hides those after it, so each run takes one way in, and another run another.
pub(super) fn looked_at(plain: &Sequence, catalogue: &Catalogue, random: &mut Rng) -> Sequence {
    let (mut sequence, focus) = with_observers(plain.clone(), catalogue);
    if random.usize(..RUNS_PER_CATCH) == 0 {
        return catching(sequence, focus, catalogue);
    }
    let has_more = |at: &usize| {
        let info = &catalogue[sequence.statements[*at].of];
        !info.parts.is_empty() || (*at < focus && !info.observers.is_empty())
    };
    let mut starts = Vec::from_iter((0..=focus).filter(has_more));
    let start = if random.bool() { starts.pop() } else { random.choice(starts) };
    let Some(mut object) = start else { return sequence };
    for _ in 0..random.usize(usize::from(object == focus)..=DEEPEST) {
        let Some(&call) = random.choice(&catalogue[sequence.statements[object].of].parts) else {
            break;
        };
        let argument = catalogue[call].operands.get(1).map(|&of| match catalogue[of].shape {
            Shape::Scalar(kind) => Expr::Number(Number::whole(kind, random.i64(-2..3).max(0))),
            Shape::Text => Expr::Text([u16::from(b'a')].into()),
            _ => Expr::Null,
        });
        let receiver = Expr::Variable(sequence.statements[object].name);
        object = sequence.len();
        sequence.push_call(call, [receiver].into_iter().chain(argument).collect(), catalogue);
    }
    let (name, of) = (sequence.statements[object].name, sequence.statements[object].of);
    for &call in &catalogue[of].observers {
        sequence.push_call(call, vec![Expr::Variable(name)], catalogue);
    }
    sequence
}

/// Lets the sequence go on if the statement at `position` is a call that throws.
pub(super) fn catching(mut sequence: Sequence, position: usize, catalogue: &Catalogue) -> Sequence {
    let call = sequence.statements.get(position).and_then(|it| it.expr.call());
    if call.is_some_and(|it| !catalogue[it].operation.is_field()) {
        sequence.catch(position);
    }
    sequence
}
