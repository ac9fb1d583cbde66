//! Draws literals from the population, and sorts them into rounds in which no test meets two.

use std::collections::BTreeSet;

use fastrand::Rng;
use mendel_jvm::Selector;

use super::Arguments;
use super::census::Literal;

#[derive(Clone, Copy)]
pub struct Drawn<'a> {
    pub literal: &'a Literal,
    /// Decides its spoiled value.
    pub seed: u64,
    /// Whether it was drawn only to have enough indirect literals.
    pub is_extra: bool,
}

pub fn draw<'a>(population: &'a [Literal], arguments: &Arguments) -> Vec<Drawn<'a>> {
    let mut random = Rng::with_seed(arguments.seed);
    let mut shuffled: Vec<&Literal> = population.iter().collect();
    random.shuffle(&mut shuffled);
    let (mut drawn, mut indirect) = (Vec::new(), 0);
    for (position, literal) in shuffled.into_iter().enumerate() {
        let (seed, is_extra) = (random.u64(..), position >= arguments.sample);
        if !is_extra || (!literal.is_direct && indirect < arguments.indirect) {
            indirect += usize::from(!literal.is_direct);
            drawn.push(Drawn { literal, seed, is_extra });
        }
    }
    let is_named =
        |drawn: &Drawn| arguments.only.iter().any(|end| drawn.literal.place().ends_with(end));
    drawn.retain(|drawn| arguments.only.is_empty() || is_named(drawn));
    drawn
}

/// Each round holds literals of one module, in the order of their files.
pub fn rounds<'a>(sample: &[Drawn<'a>]) -> Vec<Vec<Drawn<'a>>> {
    let mut rounds: Vec<(BTreeSet<&Selector>, Vec<Drawn>)> = Vec::new();
    for drawn in sample {
        let Literal { module, tests, .. } = drawn.literal;
        let has_room = |(taken, round): &(BTreeSet<&Selector>, Vec<Drawn>)| {
            round[0].literal.module == *module && tests.iter().all(|test| !taken.contains(test))
        };
        let at = rounds.iter().position(has_room).unwrap_or_else(|| {
            rounds.push(Default::default());
            rounds.len() - 1
        });
        rounds[at].0.extend(tests);
        rounds[at].1.push(*drawn);
    }
    let in_order = |(_, mut round): (_, Vec<Drawn<'a>>)| {
        round.sort_by_key(|drawn| (&drawn.literal.file, drawn.literal.span.start));
        round
    };
    rounds.into_iter().map(in_order).collect()
}
