//! The built-in solver on numbers.

use mendel_symbolic::expr::{Domain, Op};

use crate::sketch::{Sketch, check};

#[test]
fn integer_arithmetic_is_inverted() {
    check(&[
        ["price=3 count=4", "price count * 28 ==", "price=7"],
        ["price=2 count=7", "price count * 28 ==", "price=4, count=14"],
        ["x=5", "100 x 3 * - 70 ==", "x=10"],
        ["x=47", "x 10 / 3 ==", "x=30"],
        ["x=47", "x 10 % 3 ==", "x=43"],
        ["x=1", "x 3 * 2 / 7 ==", "x=5"],
        ["x=241", "x 15 & 3 ==", "x=243"],
        ["x=1 by=2", "x by << 32 ==", "x=8, by=5"],
        ["x=130", "x byte -56 ==", "x=200"],
        ["x=2L", "x 1000L * 86400000000L ==", "x=86400000L"],
    ]);
}

#[test]
fn coupled_linear_equations_are_solved_together() {
    let equations =
        "a b + c + 9001 == a 5 * b 3 * - c 2 * - 7336 == a 2 * b 9 * + c 7 * - 27685 ==";
    check(&[["a=1 b=2 c=3", equations, "a=4100 b=3362 c=1539"]]);
}

#[test]
fn an_input_may_occur_several_times() {
    check(&[
        ["x=5", "x x 3 * + 48 ==", "x=12"],
        ["x=5", "x x * 49 ==", "x=7"],
        ["x=5", "x 2 * x 9 + ==", "x=9"],
        ["n=4", "n n 1 + * 2 / 5050 ==", "n=100"],
        ["x=1.5", "x x 0.2 * + 14.988 - abs 0.001 <=", "x=12.49"],
    ]);
}

#[test]
fn a_solution_that_wraps_is_given_only_if_there_is_no_other() {
    check(&[
        ["a=4 b=3", "a b * 28 ==", "b=7"],
        ["x=4", "x 3 * 28 ==", "x=-1431655756"],
        ["x=1", "x 1000003 * x + 1000003 * 7 + -1389477325 ==", "x=777"],
    ]);
}

#[test]
fn comparisons_are_met_at_their_boundary() {
    check(&[
        ["limit=10", "13 limit <", "limit=14"],
        ["x=0", "5 x <  x 7 % 3 ==", "x=10"],
        ["x=0", "5 x <  x 6 == not  x 7 == not", "x=8"],
        ["x=9", "x 3 * 9 <", "x=2"],
        ["x=1.0", "3.7 x <", "x=4.0"],
        ["x=-1.0", "0.0 x <", "x=1.0"],
        ["x=9", "x 20 - abs 2 <=", "x=20"],
    ]);
}

#[test]
fn floating_values_are_the_roundest_that_fit() {
    check(&[
        ["x=1.0", "x 0.1 * 0.6000000000000001 ==", "x=6.0"],
        ["x=1.0", "x 1000000.0 + 1000000.1 compare 0 ==", "x=0.1"],
        ["x=1.0f", "x 3.0f * 4.8f ==", "x=1.6f"],
        ["x=1.0", "x 1.19 * %.2f '14.86' ==", "x=12.49"],
        ["x=1.0", "x 119.0 * round 1486L ==", "x=12.49"],
        ["x=1.0", "x sqrt 1.5 ==", "x=2.25"],
        ["n=3", "n double 0.1 * 0.7000000000000001 ==", "n=7"],
    ]);
}

#[test]
fn a_tolerance_is_met_at_its_centre() {
    check(&[
        ["x=5.0", "x 6.02 - abs 0.1 <=", "x=6.02"],
        ["x=5.0", "x 6.02 compare 0 ==  x 6.02 - abs 0.1 <= |", "x=6.02"],
        ["x=5.0", "x 0.1 - 6.02 <=  6.02 x 0.1 + <=", "x=6.02"],
        ["x=1.45", "3.2 7.5 x * + 15.2 - abs 0.001 <=", "x=1.6"],
        ["x=1.0", "10.0 x / 4.0 - abs 0.1 <=", "x=2.5"],
        ["x=1.0", "x 1.600000023841858 - abs 0.000001 <=", "x=1.6"],
        ["x=1.0", "x 3.0 * 10.0 - abs 0.01 <=", "x=3.333333"],
        ["x=1.0", "x 1234567.89 - abs 0.5 <=", "x=1234567.89"],
        ["x=1.0", "x 0.3 + 0.30000000000000004 - abs 0.001 <=", "x=0.0"],
    ]);
}

#[test]
fn decimals_keep_their_scale() {
    check(&[
        ["x=1.50m", "x 3m * 7.50m ==", "x=2.50m"],
        ["x=1.50m", "x 2.5m compare 0 ==", "x=2.50m"],
        ["x=10.00m", "x 1.19m * 2 scale 14.86m ==", "x=12.49m"],
        ["s='10.00'", "s decimal 1.19m * 2 scale 14.86m ==", "s='12.49'"],
        ["s='10.00'", "s decimal s decimal 0.2m * + 15.000m ==", "s='12.50'"],
    ]);
}

#[test]
fn either_arm_of_a_choice_may_be_taken() {
    check(&[
        ["n=1 few=5 many=9", "n 3 < few many ? 9 ==", "n=3, few=9"],
        ["n=1 many=8", "n 3 < 5 many ? 9 ==", "n=3 many=9"],
    ]);
}

#[test]
fn equations_between_inputs_are_searched() {
    check(&[["x=0 y=0", "x y + 100 ==  x y - 24 ==", "x=62 y=38"]]);
}

#[test]
fn an_input_stays_in_its_type() {
    let mut sketch = Sketch::default();
    sketch.input("b", Domain::Byte, 1);
    sketch.require("b b * 20000 ==");
    assert_eq!(sketch.shown(None), "none");
}

#[test]
fn a_chain_of_twenty_thousand_additions_is_solved() {
    let mut sketch = Sketch::of("x=1", "");
    let x = sketch.input("step", Domain::Int, 7);
    let sum = (1..20_000).try_fold(x, |sum, _| sketch.exprs.apply(Op::Add, &[sum, x])).unwrap();
    let total = sketch.exprs.constant(60_000);
    sketch.constraints.extend(sketch.exprs.apply(Op::Eq, &[sum, total]));
    assert_eq!(sketch.shown(None), "step=3");
}
