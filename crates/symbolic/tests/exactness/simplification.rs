//! Simplification keeps values, gives the forms that solvers expect, and copes with long chains.

use mendel_symbolic::expr::{Assignment, Const, Domain, Exprs, InputId, Op, Relation, Sort};

use crate::formulas::{Formula, INPUTS, Signature, signatures};
use crate::samples::{pick, rng, sample};

/// Rules fire when certain operators meet, which a draw from all of them makes rare.
fn families() -> Vec<Vec<Signature>> {
    use Op::*;
    let long = Convert(Sort::Long);
    let families: [&[Op]; 7] = [
        &[Add, Sub, Mul, Neg, Abs, Eq, Lt, Min],
        &[And, Or, Xor, Not, Ite, Eq, Lt, Le],
        &[Compare, CompareL, CompareG, Eq, Lt, Le, Not],
        &[
            long,
            Convert(Sort::Int),
            Convert(Sort::Float),
            Convert(Sort::Double),
            Convert(Sort::Decimal),
        ],
        &[
            long,
            Narrow(Domain::Char),
            Narrow(Domain::Byte),
            And,
            Eq,
            Lt,
            Le,
            Length,
            ToBits,
            FromBits,
        ],
        &[Concat, Substring, CharAt, FromChar, Length, Add, Reverse],
        &[
            ToString,
            Parse(Sort::Long, 10),
            Parse(Sort::Double, 10),
            Parses(Sort::Int, 10),
            Eq,
            Trim,
            Contains,
        ],
    ];
    let all = signatures();
    let of = |ops: &[Op]| all.iter().filter(|s| ops.contains(&s.op)).cloned().collect();
    families.into_iter().map(of).chain([all.clone()]).collect()
}

#[test]
fn a_simplified_formula_has_the_value_of_the_original_on_any_inputs() {
    let (mut rng, families) = (rng(1), families());
    let mut compared = 0;
    for family in families.iter().cycle().take(24_000) {
        let (sort, depth) = (family[rng.usize(..family.len())].result, pick(&mut rng, &[2, 3, 4]));
        let formula = Formula::random(&mut rng, family, sort, depth);
        let recorded = INPUTS.map(|domain| sample(&mut rng, domain));
        let mut exprs = Exprs::new();
        let inputs = INPUTS.iter().zip(&recorded).map(|(&d, v)| exprs.add_input(d, v.clone()).1);
        let inputs: Vec<_> = inputs.collect();
        let expr = formula.build(&mut exprs, &inputs);
        assert_eq!(expr.map(|expr| exprs.value(expr)), formula.evaluate(&recorded), "{formula:?}");
        let Some(expr) = expr else { continue };
        for _ in 0..3 {
            let others = INPUTS.map(|domain| sample(&mut rng, domain));
            let Some(expected) = formula.evaluate(&others) else { continue };
            let assignment: Assignment = (0..).map(InputId).zip(others).collect();
            let actual = exprs.evaluate(expr, &assignment);
            assert_eq!(actual, Some(expected), "{formula:?}\n{}\n{assignment:?}", exprs.show(expr));
            compared += 1;
        }
    }
    assert!(compared > 40_000, "only {compared} formulas had values");
}

#[test]
fn compiled_comparisons_read_as_they_were_written() -> Result<(), &'static str> {
    let mut exprs = Exprs::new();
    let [x, y] = [1.5, 2.5].map(|value| exprs.add_input(Domain::Double, value).1);
    let zero = exprs.constant(0);
    let mut shown = |op, relation| {
        let sign = exprs.apply(op, &[x, y])?;
        let condition = exprs.relate(relation, sign, zero)?;
        let boolean = exprs.to_int(condition)?;
        exprs.to_condition(boolean).map(|condition| exprs.show(condition))
    };
    assert_eq!(shown(Op::CompareG, Relation::Lt).ok_or("no value")?, "x0 < x1");
    assert_eq!(shown(Op::CompareG, Relation::Ge).ok_or("no value")?, "!(x0 < x1)");
    assert_eq!(shown(Op::CompareL, Relation::Ne).ok_or("no value")?, "x0 != x1");
    Ok(())
}

#[test]
fn a_string_copied_by_characters_is_one_substring() {
    let mut exprs = Exprs::new();
    let (_, text) = exprs.add_input(Domain::String, "[hello]");
    let mut copy = exprs.constant("say ");
    for index in 1..6 {
        let index = exprs.constant(index);
        let unit = exprs.apply(Op::CharAt, &[text, index]).unwrap();
        let letter = exprs.apply(Op::FromChar, &[unit]).unwrap();
        copy = exprs.concat([copy, letter]).unwrap();
    }
    assert_eq!(exprs.show(copy), r#""say " + x0.substring(1, 6)"#);
}

#[test]
fn chains_of_a_hundred_thousand_links_are_evaluated_and_shown() {
    let mut exprs = Exprs::new();
    let (id, digit) = exprs.add_input(Domain::Int, 7);
    let printed = exprs.apply(Op::ToString, &[digit]).unwrap();
    let text = exprs.concat(std::iter::repeat_n(printed, 100_000)).unwrap();
    let sum = (1..100_000).fold(digit, |sum, _| exprs.apply(Op::Add, &[sum, digit]).unwrap());
    let assignment = Assignment::from([(id, Const::Int(3))]);
    assert_eq!(exprs.value(text), "7".repeat(100_000).as_str().into());
    assert_eq!(exprs.evaluate(text, &assignment), Some("3".repeat(100_000).as_str().into()));
    assert_eq!(exprs.evaluate(sum, &assignment), Some(300_000.into()));
    assert_eq!(exprs.inputs_of(sum), [id]);
    assert!(exprs.show(text).ends_with(" + ...") && exprs.show(sum).starts_with("... + "));
}

#[test]
fn an_opaque_result_is_known_only_for_its_recorded_arguments() {
    let mut exprs = Exprs::new();
    let (id, x) = exprs.add_input(Domain::Double, -2.0);
    let size = exprs.apply(Op::Abs, &[x]).unwrap();
    let [owner, name, descriptor] = ["java.lang.Math", "log", "(D)D"].map(String::from);
    let call = mendel_bytecode::MemberRef { owner, name, descriptor };
    let log = exprs.opaque(call.into(), &[size], 0.69.into());
    assert_eq!(exprs.show(log), "Math.log(Math.abs(x0))");
    assert_eq!(exprs.evaluate(log, &Assignment::from([(id, 2.0.into())])), Some(0.69.into()));
    assert_eq!(exprs.evaluate(log, &Assignment::from([(id, 3.0.into())])), None);
}

#[test]
fn a_type_test_is_known_for_null_and_for_classes_that_the_run_saw() {
    let mut exprs = Exprs::new();
    let (id, object) = exprs.add_input(Domain::Reference, Const::object(1, "Square"));
    let test = exprs.instance_of(object, "Shape", true).unwrap();
    let outcome = |value| exprs.evaluate(test, &Assignment::from([(id, value)]));
    assert_eq!(outcome(Const::NULL), Some(false.into()));
    assert_eq!(outcome(Const::object(2, "Square")), Some(true.into()));
    assert_eq!(outcome(Const::object(3, "Circle")), None);
}
