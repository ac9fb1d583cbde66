//! A new overload makes a call ambiguous. A cast keeps it on the method that it called.

use mendel_java::sequence::Operation;

use crate::calls::fix::{Fix, Footing, How};

pub fn fixes(operation: &Operation) -> Vec<Fix> {
    let objects =
        operation.parameters.iter().enumerate().filter(|(_, it)| !it.declared.is_primitive());
    let objects: Vec<usize> = objects.map(|(index, _)| index).collect();
    let singles = objects.iter().map(|index| vec![*index]);
    let every = (0..operation.parameters.len()).collect();
    let summary = format!("{operation} has a new overload, so a cast says which is meant");
    let fix = |(rank, cast)| {
        Fix::new(
            How::Cast(cast),
            Footing::Certain,
            summary.clone(),
            "it calls the same method as before",
        )
        .costing(rank as f64)
    };
    singles.chain([objects.clone(), every]).enumerate().map(fix).collect()
}
