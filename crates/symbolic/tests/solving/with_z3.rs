//! What only Z3 can answer, and a Z3 that fails.

use std::time::{Duration, Instant};

use mendel_project::{Cancel, Z3};
use mendel_symbolic::expr::{Const, Domain};
use mendel_symbolic::solve::{Answer, Query, Solver, Why};

use crate::answers::through_an_opaque_call;
use crate::sketch::Sketch;

/// Z3's answer, to a query that the built-in solver must leave to it.
#[track_caller]
fn by_z3(inputs: &str, constraints: &str) -> String {
    let sketch = Sketch::of(inputs, constraints);
    let unaided = Answer::Unknown { why: Why::TooHard, z3_would_help: true };
    assert_eq!(sketch.answer(None), unaided, "{constraints}");
    sketch.shown(Some(mendel_testkit::z3()))
}

#[test]
fn z3_solves_systems_of_equations() {
    let system = "x y + z + 600 ==  x 2 * y - z 3 * + 900 ==";
    let bounds = "x y 5 * + z - 800 <=  800 x y 5 * + z - <=";
    assert_eq!(by_z3("x=0 y=0 z=0", &format!("{system} {bounds}")), "x=100 y=200 z=300");
    let system = "x y + z + 6.5 ==  x 2.0 * y - z + 3.0 ==  x y 4.0 * + z - 9.0 ==";
    assert_eq!(by_z3("x=0.0 y=0.0 z=0.0", system), "x=1.5 y=2.5 z=2.5");
}

#[test]
fn z3_solves_bits() {
    assert!(by_z3("x=0", "x x 3 << ^ x 11 >>> ^ 1234567890 ==").starts_with("x="));
}

#[test]
fn z3_solves_strings() {
    let sliding = "s 'ab' ++ 'ba' s ++ ==  s length 5 ==";
    assert_eq!(by_z3("s='x'", sliding), "s='babab'");
}

#[test]
fn z3_proves_that_there_is_no_solution() {
    assert_eq!(by_z3("x=0", "x 2 * 7 =="), "none");
    assert_eq!(by_z3("n=0 m=1", "n str 'x' ++ m str ++ '1x007' =="), "none");
    assert_eq!(by_z3("x=0.0f", "x x * 0.0f <"), "none");
}

#[test]
fn what_only_rounding_allows_is_not_denied() {
    let sketch = Sketch::of("x=0.0f", "x 1.0f + x ==  x 1.5f + x == not");
    assert!(!sketch.answer(Some(mendel_testkit::z3())).solutions().is_empty());
}

#[test]
fn z3_proves_nothing_about_the_scale_of_a_decimal() {
    // 1.500 is a solution.
    let sketch = Sketch::of("x=1.5m", "x 1.5m compare 0 ==  x str length x str length * 25 ==");
    assert_ne!(sketch.answer(Some(mendel_testkit::z3())), Answer::Unsatisfiable);
}

#[test]
fn z3_proves_nothing_about_an_opaque_call_that_might_give_anything() {
    let (mut sketch, hash) = through_an_opaque_call();
    sketch.require("x 2 ==");
    let unknown = Answer::Unknown { why: Why::Opaque(hash), z3_would_help: false };
    assert_eq!(sketch.answer(Some(mendel_testkit::z3())), unknown);
    sketch.require("y 2 * 7 ==");
    assert_eq!(sketch.answer(Some(mendel_testkit::z3())), Answer::Unsatisfiable);
}

#[test]
fn z3_knows_that_null_is_no_instance() {
    let mut sketch = Sketch::default();
    let shape = sketch.input("shape", Domain::Reference, Const::object(1, "Square"));
    sketch.constraints.extend(sketch.exprs.instance_of(shape, "Shape", true));
    sketch.constraints.extend(sketch.exprs.is_null(shape));
    assert_eq!(sketch.answer(Some(mendel_testkit::z3())), Answer::Unsatisfiable);
}

#[test]
fn a_z3_that_ran_out_of_time_is_replaced_for_the_next_query() {
    let mut solver = Solver::new(Some(mendel_testkit::z3()), Cancel::default());
    let hard = Sketch::of(
        "a=3L b=5L",
        "a b * a a * a * ^ b b * b * a * + 1234567891234567891L ==  a a * b * b 29 >>> + a 31 >>> * 77777777777777777L ==",
    );
    let deadline = Instant::now() + Duration::from_millis(200);
    let late = solver.solve(&hard.exprs, &Query { deadline, ..hard.query() });
    assert_eq!(late, Answer::Unknown { why: Why::OutOfTime, z3_would_help: false });
    let easy = Sketch::of("x=0", "x 2 * 7 ==");
    assert_eq!(solver.solve(&easy.exprs, &easy.query()), Answer::Unsatisfiable);
}

#[test]
fn a_z3_that_does_not_start_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let gone = Z3 { program: folder.path().join("z3"), version: "5.0.0".into() };
    let answer = Sketch::of("x=0", "x 2 * 7 ==").answer(Some(gone));
    assert!(matches!(answer, Answer::Unknown { why: Why::Z3Failed(_), .. }), "{answer:?}");
}
