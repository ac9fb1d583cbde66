//! How alike two intents are, by each signal and over all.

use super::reader::Intent;

/// Many unrelated tests share a path of one or two clauses, such as a test for null.
const CLAUSES_FOR_HALF_WEIGHT: f64 = 8.0;

/// One number for each thing that is compared. As weights, only their proportions matter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signals {
    pub path: f64,
    pub methods: f64,
    pub values: f64,
    pub checks: f64,
}

impl Signals {
    pub const WEIGHTS: Self = Self { path: 1.0, methods: 1.0, values: 1.0, checks: 1.0 };
}

impl Intent {
    /// How like this intent `other` is, from 0 to 1: the weighted mean of the signals that at
    /// least one of the two has. It is `None` if there is no such signal.
    pub fn similarity(&self, other: &Self, weights: &Signals) -> Option<f64> {
        self.similarity_from(0.0, other, weights)
    }

    /// The same, but faster for what is less than `floor`, which comes out as any number below it.
    pub fn similarity_from(&self, floor: f64, other: &Self, weights: &Signals) -> Option<f64> {
        let clauses = self.path.clause_count().max(other.path.clause_count().min(1)) as f64;
        let path_weight = weights.path * clauses / (clauses + CLAUSES_FOR_HALF_WEIGHT);
        let (mut sum, mut whole) = (0.0, path_weight);
        for (these, those, weight) in [
            (&self.methods, &other.methods, weights.methods),
            (&self.values, &other.values, weights.values),
            (&self.checks, &other.checks, weights.checks),
        ] {
            if let Some(similarity) = (weight > 0.0).then(|| these.similarity(those)).flatten() {
                (sum, whole) = (sum + weight * similarity, whole + weight);
            }
        }
        if path_weight > 0.0 {
            sum += path_weight
                * self.path.similarity(&other.path, (floor * whole - sum) / path_weight);
        }
        (whole > 0.0).then(|| sum / whole)
    }
}
