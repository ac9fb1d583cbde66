//! A solution is planted in a random formula, and an input is spoiled. The solver must find a
//! solution in most cases, and may never claim that there is none.

use std::time::{Duration, Instant};

use fastrand::Rng;
use mendel_project::Cancel;

use super::formulas::{Formula, INPUTS, Signature, signatures};
use super::samples::{pick, rng, sample};
use crate::expr::{Assignment, Const, Decimal, Domain, Exprs, InputId, Op, Sort};
use crate::solve::problem::Limit;
use crate::solve::smt::Driver;
use crate::solve::{Answer, Query, Solver, Why, slice};

struct Planted {
    exprs: Exprs,
    query: Query,
}

/// Values of the kind that tests have for literals.
fn everyday(rng: &mut Rng, domain: Domain) -> Const {
    match domain {
        Domain::Int => rng.i32(-20..200).into(),
        Domain::Long => rng.i64(-20..5_000).into(),
        Domain::Float => (rng.i32(0..500) as f32 / 10.0).into(),
        Domain::Double => (f64::from(rng.i32(-100..5_000)) / 100.0).into(),
        Domain::Decimal => Decimal::new(rng.i32(0..5_000), 2).into(),
        Domain::Char => rng.i32(32..127).into(),
        Domain::String => {
            pick(rng, &["", "a", "ab", "Bob", " x ", "12", "3.5", "to be", "abab"]).into()
        }
        _ => sample(rng, domain),
    }
}

type Values = fn(&mut Rng, Domain) -> Const;

/// `formula == its value` or `formula <= its value`, which is false with the spoiled inputs.
fn plant(rng: &mut Rng, family: &[Signature], values: Values, spoiled: usize) -> Option<Planted> {
    let sort = family[rng.usize(..family.len())].result;
    let formula = Formula::random(rng, family, sort, 3);
    let right = INPUTS.map(|domain| values(rng, domain));
    let free: Vec<_> = (0..spoiled).map(|_| InputId(rng.u32(..INPUTS.len() as u32))).collect();
    let mut exprs = Exprs::new();
    let add = |(id, (&domain, right)): (u32, (&Domain, &Const))| {
        let is_spoiled = free.contains(&InputId(id));
        exprs.add_input(domain, if is_spoiled { values(rng, domain) } else { right.clone() }).1
    };
    let inputs: Vec<_> = (0..).zip(INPUTS.iter().zip(&right)).map(add).collect();
    let sides = [formula.build(&mut exprs, &inputs)?, exprs.constant(formula.evaluate(&right)?)];
    let constraint = exprs.apply(pick(rng, &[Op::Eq, Op::Eq, Op::Le]), &sides)?;
    let planted: Assignment = free.iter().map(|&id| (id, right[id.0 as usize].clone())).collect();
    let is_spoiled = exprs.value(constraint) == false.into();
    (is_spoiled && exprs.all_hold(&[constraint], &planted)).then_some(())?;
    let deadline = Instant::now() + Duration::from_secs(600);
    Some(Planted { exprs, query: Query { constraints: vec![constraint], free, deadline, most: 2 } })
}

/// How many of `count` cases the built-in solver solves.
fn solved(stream: u64, values: Values, spoiled: usize, count: usize) -> usize {
    let (mut rng, family) = (rng(stream), signatures());
    let mut solver = Solver::new(None, Cancel::default());
    let cases = std::iter::repeat_with(|| plant(&mut rng, &family, values, spoiled)).flatten();
    let is_solved = |Planted { exprs, query }: &Planted| {
        let (answer, shown) = (solver.solve(exprs, query), exprs.show(query.constraints[0]));
        assert_ne!(answer, Answer::Unsatisfiable, "{shown}");
        for solution in answer.solutions() {
            assert!(exprs.all_hold(&query.constraints, solution), "{shown}");
            assert!(solution.keys().all(|input| query.free.contains(input)), "{shown}");
        }
        if answer.solutions().is_empty() {
            println!(
                "unsolved: {shown} for {:?}",
                Vec::from_iter(query.free.iter().map(|&id| (id.0, &exprs.input(id).value)))
            );
        }
        !answer.solutions().is_empty()
    };
    let solved = cases.take(count).filter(is_solved).count();
    println!("solved {solved} of {count}");
    solved
}

#[test]
fn one_spoiled_everyday_value_is_nearly_always_mended() {
    assert!(solved(11, everyday, 1, 500) >= 485);
}

#[test]
fn several_spoiled_values_are_mostly_mended() {
    assert!(solved(12, everyday, 4, 500) >= 470);
}

#[test]
fn values_at_the_edges_of_their_types_are_mostly_mended() {
    assert!(solved(13, sample, 1, 400) >= 360);
}

#[test]
fn a_path_of_comparisons_is_followed_and_never_denied() {
    use Op::*;
    let ops = [Add, Sub, Mul, Div, Rem, FloorMod, Min, Max, Neg, Abs, Ite, Eq, Lt, Le, Not, Or];
    let is_plain = |s: &Signature| {
        ops.contains(&s.op) && s.args.iter().all(|sort| matches!(sort, Sort::Bool | Sort::Int))
    };
    let (mut rng, family) = (rng(15), Vec::from_iter(signatures().into_iter().filter(is_plain)));
    let mut solver = Solver::new(None, Cancel::default());
    let mut follow = || {
        let (mut exprs, right) = (Exprs::new(), INPUTS.map(|domain| everyday(&mut rng, domain)));
        let inputs = INPUTS.map(|domain| exprs.add_input(domain, everyday(&mut rng, domain)).1);
        let planted: Assignment = (0..).map(InputId).zip(right).collect();
        let branch = |_| {
            let condition =
                Formula::random(&mut rng, &family, Sort::Bool, 3).build(&mut exprs, &inputs)?;
            let holds = exprs.evaluate(condition, &planted)?.as_bool()?;
            Some(if holds { condition } else { exprs.not(condition) })
        };
        let constraints: Vec<_> = (0..8).filter_map(branch).collect();
        let (free, deadline) =
            (planted.into_keys().collect(), Instant::now() + Duration::from_secs(600));
        let answer = solver.solve(&exprs, &Query { constraints, free, deadline, most: 1 });
        assert_ne!(answer, Answer::Unsatisfiable);
        !answer.solutions().is_empty()
    };
    let solved = (0..300).filter(|_| follow()).count();
    println!("solved {solved} of 300");
    assert!(solved >= 285);
}

#[test]
fn z3_alone_mends_integers_and_never_denies_a_planted_solution() {
    let is_quick = |s: &Signature| {
        let is_plain = |sort: &Sort| matches!(sort, Sort::Bool | Sort::Int | Sort::Str);
        s.args.iter().chain([&s.result]).all(is_plain)
    };
    let (mut rng, family): (_, Vec<_>) =
        (rng(14), signatures().into_iter().filter(is_quick).collect());
    let (mut z3, cancel) = (Driver::new(mendel_testkit::z3()), Cancel::default());
    let mut integers = 0;
    for Planted { exprs, query } in
        std::iter::repeat_with(|| plant(&mut rng, &family, everyday, 2)).flatten().take(80)
    {
        let shown = exprs.show(query.constraints[0]);
        let has_strings =
            exprs.subexpressions(&query.constraints).iter().any(|&e| exprs.sort(e) == Sort::Str);
        // Z3 may never finish on strings, and need not: only a wrong claim fails the test.
        let deadline =
            if has_strings { Instant::now() + Duration::from_millis(150) } else { query.deadline };
        let problems =
            slice::slice(&exprs, &query, Limit { deadline, cancel: &cancel }).expect(&shown);
        for problem in problems {
            let found: Result<_, Why> = z3.solve(&problem, 1);
            let solutions = found.expect(&shown).expect(&shown);
            assert!(solutions.iter().all(|solution| problem.holds(solution)), "{shown}");
            let is_translated = !shown.contains("Character.");
            assert!(has_strings || !is_translated || !solutions.is_empty(), "{shown}");
            integers += usize::from(!has_strings);
        }
    }
    assert!(integers >= 10, "only {integers} cases had no strings");
}
