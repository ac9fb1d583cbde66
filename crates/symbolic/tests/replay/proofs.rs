//! Dead branches are proved to be so, and those that only look dead are not.

use std::time::{Duration, Instant};

use mendel_bytecode::goals;
use mendel_project::Cancel;
use mendel_symbolic::proof::prove_unreachable;
use mendel_symbolic::solve::Solver;

use crate::harness::{Traced, jdks};

#[test]
fn exactly_the_dead_branches_are_refuted() {
    let source = include_str!("scenarios/Proofs.java");
    let dead = (1..).zip(source.lines()).filter(|it| it.1.ends_with("// dead"));
    let dead = Vec::from_iter(dead.map(|it| it.0));
    let mut solver = Solver::new(Some(mendel_testkit::z3()), Cancel::default());
    let deadline = Instant::now() + Duration::from_secs(600);
    for workers in jdks() {
        let Traced { program, classes, .. } = Traced::run(workers, &[("Proofs", source)]);
        let goals = classes.iter().flat_map(|class| goals(&class.bytes).unwrap());
        let refuted = goals.filter_map(|goal| {
            prove_unreachable(&program, (&goal.method, goal.edge?), &mut solver, deadline)?;
            goal.line
        });
        assert_eq!(Vec::from_iter(refuted), dead);
    }
}
