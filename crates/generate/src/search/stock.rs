//! Ways of making objects that have worked before. Most invented arguments make a constructor
//! throw, and the deeper an object lies, the less often all of its parts come right at once.

use fastrand::Rng;

use super::pick;
use crate::catalogue::{Catalogue, Shape, TypeId};
use crate::sequence::{Expr, Sequence};

const MOST_PER_TYPE: usize = 48;
const LONGEST: usize = 14;

pub(super) struct Stock {
    /// By the type of the object: statements, and the position of the one that gives it.
    recipes: Vec<Vec<(Sequence, usize)>>,
    /// For each type, those with recipes that can stand for it.
    fitting: Vec<Vec<TypeId>>,
}

impl Stock {
    pub fn new(catalogue: &Catalogue) -> Self {
        let count = catalogue.types.len();
        Self { recipes: vec![Vec::new(); count], fitting: vec![Vec::new(); count] }
    }

    /// Keeps one object of the first `completed` statements, with all that they did to it.
    pub fn learn(
        &mut self,
        sequence: &Sequence,
        completed: usize,
        catalogue: &Catalogue,
        random: &mut Rng,
    ) {
        let done = &sequence.statements[..completed.min(sequence.len())];
        let Some(object) = pick(random, done).filter(|it| catalogue[it.of].shape == Shape::Object)
        else {
            return;
        };
        let (mut needed, mut statements) = (vec![object.name], Vec::new());
        for statement in done.iter().rev() {
            let has_receiver =
                statement.expr.call().is_some_and(|it| catalogue[it].operation.has_receiver());
            let acts_on_it = has_receiver
                && matches!(statement.expr.operands()[0], Expr::Variable(name) if needed.contains(&name));
            if acts_on_it || needed.contains(&statement.name) {
                statement.expr.visit(&mut |part| {
                    if let Expr::Variable(name) = part {
                        needed.push(*name);
                    }
                });
                statements.insert(0, statement.clone());
            }
        }
        let recipe = Sequence { statements };
        let Some(position) = recipe.position_of(object.name).filter(|_| recipe.len() <= LONGEST)
        else {
            return;
        };
        let known = &mut self.recipes[usize::from(object.of.0)];
        if known.is_empty() {
            for (wanted, fitting) in self.fitting.iter_mut().enumerate() {
                fitting
                    .extend(catalogue.fits(object.of, TypeId(wanted as u16)).then_some(object.of));
            }
        }
        if known.len() == MOST_PER_TYPE {
            known.swap_remove(random.usize(..MOST_PER_TYPE));
        }
        known.push((recipe, position));
    }

    pub fn recipe(&self, of: TypeId, random: &mut Rng) -> Option<&(Sequence, usize)> {
        let fitting = pick(random, &self.fitting[usize::from(of.0)])?;
        pick(random, &self.recipes[usize::from(fitting.0)])
    }
}
