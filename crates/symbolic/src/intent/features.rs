//! What a run shows beside its path condition, which is empty when main code does not branch on
//! an input. Each kind is a set of labels.

use std::collections::BTreeSet;

use super::labels::{Label, Labels, label};
use crate::memory::Source;
use crate::run::{Crossing, Origin};

/// A test that loops has made its point by then.
const MOST_CROSSINGS: usize = 2_000;
/// Finding what flows into an assertion takes a walk through all dependencies.
const MOST_CHECKS: usize = 200;

/// Distinct and in order.
#[derive(Clone, Debug, Default)]
pub struct Features(Vec<Label>);

impl Features {
    pub fn add(&mut self, labels: impl IntoIterator<Item = Label>) {
        self.0.extend(labels);
        self.0.sort_unstable();
        self.0.dedup();
        self.0.shrink_to_fit();
    }

    /// The common labels over the geometric mean of all; `None` if neither has any.
    pub fn similarity(&self, other: &Self) -> Option<f64> {
        let [few, many] =
            if self.0.len() < other.0.len() { [&self.0, &other.0] } else { [&other.0, &self.0] };
        let common = few.iter().filter(|it| many.binary_search(it).is_ok()).count();
        let scale = ((few.len() * many.len()) as f64).sqrt().max(1.0);
        (!many.is_empty()).then_some(common as f64 / scale)
    }
}

impl<'a> Labels<'a> {
    /// The methods of main code that were entered, and apart from those the ones called directly.
    pub fn methods(self) -> impl Iterator<Item = Label> {
        self.run.crossings.iter().flat_map(move |crossing| {
            let entered = crossing.main_methods.iter().filter(|it| !it.name.contains('$'));
            let entered = entered.map(move |it| label((self.class(&it.owner), &it.name)));
            let called = (crossing.origin == Some(Origin::Main)).then(|| self.callee(crossing));
            entered.chain(called)
        })
    }

    /// What the test passed to main code, and what it got back or that it threw.
    pub fn values(self) -> impl Iterator<Item = Label> {
        self.crossings_into(Origin::Main).take(MOST_CROSSINGS).flat_map(move |crossing| {
            let passed =
                crossing.operands.iter().skip(usize::from(crossing.callee.name == "<init>"));
            let passed = Vec::from_iter(passed.map(|it| self.value(it.value.concrete)));
            let result = (crossing.result.map(|it| self.value(it.value.concrete)), crossing.threw);
            let whole = [label(("returned", result)), label((&passed, result))];
            passed.into_iter().chain(whole)
        })
    }

    /// The inputs and calls that flow into assertions, one by one and as each assertion has them.
    /// Which kind of assertion it is makes no difference.
    pub fn checks(self) -> impl Iterator<Item = Label> {
        // JUnit 3's constructor is given the test's name.
        let assertions =
            self.crossings_into(Origin::Library).filter(|it| it.callee.name != "<init>");
        assertions.take(MOST_CHECKS).flat_map(move |crossing| {
            let sources = self.run.deps.sources(crossing.operands.iter().map(|it| it.deep_deps));
            let flow = move |source| match source {
                Source::Input(id) => Some(self.input(id)),
                Source::Call(index) => Some(self.callee(self.run.crossings.get(index)?)),
                Source::Main | Source::Clue(_) => None,
            };
            let flows = Vec::from_iter(sources.into_iter().take(MOST_CHECKS).filter_map(flow));
            let together = label(BTreeSet::from_iter(&flows));
            flows.into_iter().chain([together])
        })
    }

    fn crossings_into(self, origin: Origin) -> impl Iterator<Item = &'a Crossing> {
        self.run.crossings.iter().filter(move |it| it.origin == Some(origin))
    }

    /// Overloads differ by the simple names of their parameters' types.
    fn callee(self, crossing: &Crossing) -> Label {
        let parameters = mendel_bytecode::descriptor::split(&crossing.callee.descriptor).0;
        let simple = parameters.iter().map(|it| it.rsplit(['/', '$']).next());
        label((&crossing.callee.name, Vec::from_iter(simple)))
    }
}
