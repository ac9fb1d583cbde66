//! Inputs other than wrapped literals: a method's parameters, and the constants of a class.

use mendel_bytecode::MemberRef;
use mendel_symbolic::expr::Const;
use mendel_symbolic::{Options, replay};

use crate::scenarios::{describe, traced};

fn path(test: &str, options: &Options) -> Vec<Vec<String>> {
    let on_one_jdk = |(_, traced): &(u32, crate::harness::Traced)| {
        let run = replay(&traced.program, traced.trace("Inputs", test), options);
        assert!(run.mismatches.is_empty(), "{:?}", run.mismatches);
        run.path.iter().map(|decision| describe(&run, decision)).collect()
    };
    traced().iter().map(on_one_jdk).collect()
}

#[test]
fn a_reference_parameter_has_null_and_type_tests() {
    let descriptor = "(Ljava/lang/Object;Ljava/lang/Object;[IJ)I";
    let [owner, name, descriptor] = ["Inputs$Main", "weigh", descriptor].map(str::to_owned);
    let parameters_of = Some(MemberRef { owner, name, descriptor });
    for path in path("parameters", &Options { parameters_of, ..Options::default() }) {
        let expected = [
            "p1 == null",
            "!(p0 instanceof java.lang.String)",
            "p0 == null || p0 instanceof Inputs$Main",
            "p0 != null",
            "p2 != null",
            "p3 > 7L",
        ];
        assert_eq!(path, expected);
    }
}

#[test]
fn only_the_constants_that_the_source_spells_out_are_inputs() {
    let options = Options { constants_of: ["Inputs".to_owned()].into(), ..Options::default() };
    for (_, traced) in traced() {
        let run = replay(&traced.program, traced.trace("Inputs", "constants"), &options);
        let values: Vec<Const> = run.exprs.inputs().iter().map(|it| it.value.clone()).collect();
        assert_eq!(values, [20.into(), 30.into(), "x".into(), 2.5.into(), 9.into()]);
    }
}

#[test]
fn a_call_without_symbolic_operands_is_tagged_only_on_request() {
    assert!(path("environment", &Options::default()).iter().all(Vec::is_empty));
    for path in path("environment", &Options { tags_every_call: true, ..Options::default() }) {
        assert!(matches!(&path[..], [only] if only.contains("isAbsolute")), "{path:?}");
    }
}
