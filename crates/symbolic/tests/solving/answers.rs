//! Slicing, the order of solutions, proofs, and what is said when there is no answer.

use std::time::Instant;

use mendel_bytecode::MemberRef;
use mendel_project::Cancel;
use mendel_symbolic::expr::{Const, Domain, Expr, InputId, Op};
use mendel_symbolic::solve::{Answer, Query, Solver, Why};

use crate::sketch::{Sketch, check};

#[test]
fn constraints_that_share_no_input_are_solved_apart() {
    check(&[
        ["a=1 b=2", "a 1 ==  b 2 ==", ""],
        ["a=1 b=2 c=3", "a b + 9 ==  c 4 ==", "a=7 c=4, b=8 c=4"],
        ["a=1 b=2", "a b + 9 ==  a 5 <", "b=8"],
    ]);
}

#[test]
fn only_free_inputs_change_and_the_preferred_come_first() {
    let sketch = Sketch::of("a=1 b=2 c=3", "a b + c + 10 ==");
    let changed = |free: &[u32], most| {
        let query =
            Query { free: free.iter().copied().map(InputId).collect(), most, ..sketch.query() };
        let answer = Solver::new(None, Cancel::default()).solve(&sketch.exprs, &query);
        Vec::from_iter(answer.solutions().iter().flat_map(|s| s.keys()).map(|id| id.0))
    };
    assert_eq!(changed(&[2, 0], 5), [2, 0]);
    assert_eq!(changed(&[1, 2, 0], 1), [1]);
    assert!(changed(&[], 1).is_empty());
}

#[test]
fn plain_contradictions_are_proved_without_z3() {
    check(&[
        ["x=0", "5 x <  x 3 <", "none"],
        ["x=0", "x 5 ==  x 2 * 12 ==", "none"],
        ["x=0", "0 x <=  x 10 <  x 3 * 40 ==", "none"],
        ["x=0", "x 10 % 12 ==", "none"],
        ["x=0.0", "2.0 x <  x 1.0 <", "none"],
        ["n=1", "'Total:_' n str ++ 'Sum:_3' ==", "none"],
        ["n=1", "n str 'x' ++ '007x' ==", "none"],
        ["s='a'", "s upper 'abc' ==", "none"],
        ["s='abc'", "s length 3 ==  s 'abcd' ==", "none"],
        ["x=1.5", "x 3.0 * 4.5 ==  x 2.0 ==", "none"],
        ["a='x' b='y'", "a '-' ++ b ++ 'x+y' ==", "none"],
    ]);
}

#[test]
fn a_failed_floating_comparison_leaves_room_for_nan() {
    check(&[["x=0.0", "x 1.0 < not  1.0 x <= not", "x=NaN"]]);
}

#[test]
fn an_equation_with_zero_leaves_room_for_either_sign() {
    check(&[["x=1.0", "x 0.0 ==  1.0 x / 0.0 <", "x=-0.0"]]);
}

/// `hash(x) + y == 10`, where `hash` has no model.
pub fn through_an_opaque_call() -> (Sketch, Expr) {
    let mut sketch = Sketch::default();
    let [x, y] = ["x", "y"].map(|name| sketch.input(name, Domain::Int, 1));
    let [owner, name, descriptor] = ["a.B", "hash", "(I)I"].map(String::from);
    let hash = sketch.exprs.opaque(MemberRef { owner, name, descriptor }.into(), &[x], 7.into());
    let sides = [sketch.exprs.apply(Op::Add, &[hash, y]).expect("ints"), sketch.exprs.constant(10)];
    sketch.constraints.extend(sketch.exprs.apply(Op::Eq, &sides));
    (sketch, hash)
}

#[test]
fn an_opaque_call_pins_its_arguments_or_is_reported() {
    let (mut sketch, hash) = through_an_opaque_call();
    assert_eq!(sketch.shown(None), "y=3");
    let query = Query { free: vec![InputId(0)], ..sketch.query() };
    let answer = Solver::new(None, Cancel::default()).solve(&sketch.exprs, &query);
    assert_eq!(answer, Answer::Unknown { why: Why::Opaque(hash), z3_would_help: false });
    sketch.require("x 2 ==");
    assert!(matches!(sketch.answer(None), Answer::Unknown { why: Why::Opaque(_), .. }));
}

#[test]
fn a_reference_becomes_null_or_an_object_of_the_tested_class() {
    let mut sketch = Sketch::default();
    let shape = sketch.input("shape", Domain::Reference, Const::NULL);
    let other = sketch.input("other", Domain::Reference, Const::object(1, "Square"));
    sketch.constraints.extend(sketch.exprs.instance_of(shape, "Circle", false));
    sketch.constraints.extend(sketch.exprs.is_null(other));
    assert_eq!(sketch.shown(None), "shape=Circle other=null");
}

#[test]
fn a_deadline_and_cancelling_are_reported_as_such() {
    let (sketch, cancel) = (Sketch::of("x=1", "x 3 * 9 =="), Cancel::default());
    let mut solver = Solver::new(None, cancel.clone());
    let late = solver.solve(&sketch.exprs, &Query { deadline: Instant::now(), ..sketch.query() });
    assert_eq!(late, Answer::Unknown { why: Why::OutOfTime, z3_would_help: false });
    cancel.cancel();
    let cancelled = solver.solve(&sketch.exprs, &sketch.query());
    assert_eq!(cancelled, Answer::Unknown { why: Why::Cancelled, z3_would_help: false });
}
