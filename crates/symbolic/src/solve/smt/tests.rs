//! The translation of each operator agrees with evaluation in every encoding, and Z3 is asked for
//! few changes.

use std::time::{Duration, Instant};

use mendel_project::{Cancel, Z3Session};

use super::Driver;
use super::encoding::{Encoding, Integers};
use super::meaning::{Application, Argument, Meaning};
use super::values::{literal, read};
use crate::expr::{Const, Domain, Exprs, Op, Padding, Sort};
use crate::solve::Query;
use crate::solve::numbers::real;
use crate::solve::problem::Limit;
use crate::solve::slice::slice;
use crate::solve::tests::formulas::{Signature, domain_of, signatures};
use crate::solve::tests::samples::{rng, sample};

const TRIALS: usize = 24;

fn ask(script: &str) -> String {
    let mut z3 = Z3Session::start(&mendel_testkit::z3().program).unwrap();
    let deadline = Instant::now() + Duration::from_secs(600);
    z3.ask(&format!("(set-option :encoding bmp){script}"), deadline, &Cancel::default()).unwrap()
}

fn meaning_of(encoding: Encoding, signature: &Signature, args: &[Const]) -> Option<Meaning> {
    let argument = |value: &Const| {
        Some(Argument { term: literal(encoding, value)?, recorded: value.clone(), is_fixed: true })
    };
    let args: Vec<_> = args.iter().map(argument).collect::<Option<_>>()?;
    Application { encoding, op: signature.op, name: "n", sort: signature.result, args: &args }
        .meaning()
}

/// What would show the translation to be wrong. An approximation is judged where it should be near.
fn refutation(encoding: Encoding, meaning: &Meaning, result: Option<Const>) -> Option<String> {
    let (term, guard) = (&meaning.term, meaning.guard.as_deref().unwrap_or("true"));
    let Some(result) = result else { return (!meaning.is_approximate).then(|| guard.to_owned()) };
    let expected = literal(encoding, &result)?;
    Some(if encoding.is_real(result.sort()) {
        real(&result).filter(|number| number.is_finite())?;
        format!("(and {guard} (> (abs (- {term} {expected})) 0.01))")
    } else if meaning.is_approximate {
        format!("(and {guard} (distinct {term} {expected}))")
    } else {
        format!("(not (and {guard} (= {term} {expected})))")
    })
}

fn arguments(rng: &mut fastrand::Rng, encoding: Encoding, signature: &Signature) -> Vec<Const> {
    let has_reals = signature.args.iter().chain([&signature.result]).any(|&s| encoding.is_real(s));
    let takes_characters =
        matches!(signature.op, Op::Is(_) | Op::Digit | Op::UpperCase | Op::LowerCase);
    let argument = |(index, &sort): (usize, &Sort)| match sort {
        Sort::Bool => rng.bool().into(),
        Sort::Int if takes_characters => rng.i32(0..if index == 0 { 130 } else { 38 }).into(),
        Sort::Int if signature.op == Op::Repeat => rng.i32(0..4).into(),
        Sort::Int | Sort::Long if has_reals => Const::number(sort, rng.i64(-1..4)).unwrap(),
        _ if encoding.is_real(sort) => {
            Op::Convert(sort).evaluate(&[(f64::from(rng.i32(-40..40)) / 8.0).into()]).unwrap()
        }
        _ => sample(rng, domain_of(sort)),
    };
    signature.args.iter().enumerate().map(argument).collect()
}

fn check_every_operator(encoding: Encoding, is_new: fn(&Signature) -> bool) -> usize {
    let mut rng = rng(7);
    let padding =
        Signature { op: Op::Pad(Padding::Zeros, 5), args: vec![Sort::Str], result: Sort::Str };
    let (mut script, mut cases) = (String::new(), Vec::new());
    for signature in signatures().into_iter().chain([padding]).filter(is_new) {
        for _ in 0..TRIALS {
            let args = arguments(&mut rng, encoding, &signature);
            let Some(meaning) = meaning_of(encoding, &signature, &args) else { continue };
            let result = match signature.op.evaluate(&args) {
                // Only the sign of `compareTo` is translated.
                Some(Const::Int(order)) if signature.op == Op::Compare => {
                    Some(order.signum().into())
                }
                result => result,
            };
            let Some(wrong) = refutation(encoding, &meaning, result) else { continue };
            let (helpers, scope) = (meaning.helpers, meaning.scope.unwrap_or("true".into()));
            script += &format!("(push){helpers}(assert (and {scope} {wrong}))(check-sat)(pop)\n");
            cases.push((signature.op, args));
        }
    }
    let reply = ask(&script);
    let wrong: Vec<_> = reply.lines().zip(&cases).filter(|(line, _)| *line != "unsat").collect();
    assert!(wrong.is_empty() && reply.lines().count() == cases.len(), "{wrong:?}");
    cases.len()
}

#[test]
fn operators_on_bits_and_ieee_numbers_agree_with_evaluation() {
    let encoding = Encoding { integers: Integers::Bits, floats_as_reals: false };
    assert!(check_every_operator(encoding, |_| true) > 4_000);
}

#[test]
fn operators_on_wrapping_integers_agree_with_evaluation() {
    let encoding = Encoding { integers: Integers::Wrapping, floats_as_reals: false };
    let has_integers =
        |s: &Signature| s.args.iter().chain([&s.result]).any(|sort| sort.is_integer());
    assert!(check_every_operator(encoding, has_integers) > 2_000);
}

#[test]
fn operators_on_reals_and_natural_integers_agree_with_evaluation() {
    let encoding = Encoding { integers: Integers::Natural, floats_as_reals: true };
    assert!(check_every_operator(encoding, |s| s.args[0] != Sort::Str) > 3_000);
}

#[test]
fn values_come_back_from_z3_as_they_were_sent() {
    let (mut rng, encoding) =
        (rng(8), Encoding { integers: Integers::Natural, floats_as_reals: true });
    let domains = [Domain::Int, Domain::Long, Domain::String].into_iter().cycle().take(300);
    let mut values: Vec<Const> = domains.map(|domain| sample(&mut rng, domain)).collect();
    values.extend([r#"\u{41} \ "" \u"#.into(), (-0.125).into(), 0.1f32.into()]);
    let print = |value| format!("(simplify {})", literal(encoding, value).unwrap());
    let reply = ask(&format!(
        "(set-option :pp.decimal true){}",
        values.iter().map(print).collect::<String>()
    ));
    let back: Vec<_> =
        reply.lines().zip(&values).filter_map(|(line, old)| read(line, old)).collect();
    assert_eq!(back, values);
}

/// Which of six inputs, all 1 so far, Z3 alone changes for these sums of them to come out.
fn changed_for(sums: &[(&[usize], i32)]) -> Vec<Vec<u32>> {
    let (mut exprs, cancel) = (Exprs::new(), Cancel::default());
    let (free, inputs): (Vec<_>, Vec<_>) = (0..6).map(|_| exprs.add_input(Domain::Int, 1)).unzip();
    let equation = |&(terms, total): &(&[usize], i32)| {
        let zero = exprs.constant(0);
        let sum = terms.iter().try_fold(zero, |sum, &n| exprs.apply(Op::Add, &[sum, inputs[n]]));
        let total = exprs.constant(total);
        exprs.apply(Op::Eq, &[sum.unwrap(), total]).unwrap()
    };
    let deadline = Instant::now() + Duration::from_secs(600);
    let query = Query { constraints: sums.iter().map(equation).collect(), free, deadline, most: 2 };
    let problems = slice(&exprs, &query, Limit { deadline, cancel: &cancel }).unwrap();
    let found = Driver::new(mendel_testkit::z3()).solve(&problems[0], 2).unwrap().unwrap();
    found.iter().map(|solution| solution.keys().map(|id| id.0).collect()).collect()
}

#[test]
fn z3_is_asked_for_the_fewest_changes_of_preferred_inputs() {
    assert_eq!(changed_for(&[(&[0, 1, 2, 3], 50), (&[1, 2, 3, 4], 50)])[..2], [[1], [2]]);
    let overlapping: [(&[usize], i32); 4] =
        [(&[0, 1, 5], 12), (&[0, 2, 4, 5], 33), (&[1, 3, 5], 12), (&[2, 3, 4, 4], 44)];
    assert_eq!(changed_for(&overlapping), [[4, 5]]);
}
