//! From the traces of a test to its intent, which is small and outlives the replay.

use mendel_java::recording::Trace;
use rustc_hash::FxHashSet;

use super::clause::Clause;
use super::features::Features;
use super::forest::Forest;
use super::labels::Labels;
use crate::run::{InputSource, Origin, Run};
use crate::{Options, Program, replay};

#[derive(Clone, Debug, Default)]
pub struct Intent {
    pub(super) path: Forest,
    pub(super) methods: Features,
    pub(super) values: Features,
    pub(super) checks: Features,
    /// Whether main code's constants are inputs too. The first trace decides.
    has_main_constants: Option<bool>,
}

impl Intent {
    /// An empty intent with the same kind of inputs, so that the two can be compared.
    pub fn blank(&self) -> Self {
        Self { has_main_constants: self.has_main_constants, ..Self::default() }
    }
}

/// Reads the traces of one program.
pub struct Reader<'p> {
    program: &'p Program,
    of_tests: Options,
    of_all: Options,
}

impl<'p> Reader<'p> {
    pub fn new(program: &'p Program) -> Self {
        let with_constants = |origins: &[Origin]| Options {
            constants_of: origins
                .iter()
                .flat_map(|it| program.classes(*it))
                .map(Into::into)
                .collect(),
            objects: true,
            hides_initialisers: true,
            ..Options::default()
        };
        let of_tests = with_constants(&[Origin::Test]);
        Self { program, of_tests, of_all: with_constants(&[Origin::Test, Origin::Main]) }
    }

    /// Adds one invocation of a test. The inputs are the test's literals and objects, and main
    /// code's constants too if the test gives it no literal.
    pub fn read(&self, trace: &Trace, intent: &mut Intent) {
        let replayed = |options| replay(self.program, trace, options);
        let plain = (intent.has_main_constants != Some(true)).then(|| replayed(&self.of_tests));
        let has_main_constants = *intent
            .has_main_constants
            .get_or_insert_with(|| !plain.as_ref().is_some_and(passes_a_literal));
        let run = &plain.filter(|_| !has_main_constants).unwrap_or_else(|| replayed(&self.of_all));

        let (labels, mut seen) = (Labels { program: self.program, run }, FxHashSet::default());
        let conditions = run.path.iter().filter_map(|it| it.condition);
        intent.path.add(conditions.filter(|it| seen.insert(*it)).map(|it| Clause::of(labels, it)));
        intent.methods.add(labels.methods());
        intent.values.add(labels.values());
        intent.checks.add(labels.checks());
    }
}

fn passes_a_literal(run: &Run) -> bool {
    let read = run.deps.inputs(run.crossings.iter().map(|it| it.main_reads));
    read.iter().any(|id| matches!(run.inputs.get(id.0 as usize), Some(InputSource::Constant(_))))
}
