//! Finds the observers that show what a test's call has changed, by leaving that call out.

use super::bench::Bench;
use super::observe::Observed;
use crate::error::Result;
use crate::sequence::Sequence;

/// For each test, the positions of those observers.
pub(super) fn effects(bench: &mut Bench, tests: &[Observed]) -> Result<Vec<Vec<usize>>> {
    let without_focus = |test: &Observed| {
        let focus = test.sequence.statements[test.focus].name;
        let others =
            test.sequence.statements.iter().filter(|it| it.name != focus && !it.expr.uses(focus));
        Sequence { statements: others.cloned().collect() }
    };
    let others = Vec::from_iter(tests.iter().map(without_focus));
    let outcomes = bench.digest(&others)?;
    let compared = tests.iter().zip(others).zip(outcomes).map(|((test, other), outcome)| {
        let differs = |&position: &usize| {
            let there = other.position_of(test.sequence.statements[position].name);
            there.is_some_and(|there| {
                there <= outcome.completed
                    && outcome.digests.get(there) != test.outcome.digests.get(position)
            })
        };
        (test.focus + 1..test.sequence.len()).filter(differs).collect()
    });
    Ok(compared.collect())
}
