//! Expressions are printed as Java, compiled, and run on each JDK, which checks both what the
//! operators compute and how they are written.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use mendel_symbolic::expr::{Const, Domain, Exprs, InputId, Op, Sort};

use crate::formulas::{CHARACTER_CLASSES, Formula, INPUTS, domain_of, signatures};
use crate::samples::{pick, rng, sample};

/// A Java method, and the value that we predict for each list of arguments.
struct Case {
    body: String,
    trials: Vec<(Vec<Const>, Option<Const>)>,
    /// Whether we may lack a value where Java has one.
    is_partial: bool,
}

#[test]
fn operators_compute_what_each_jdk_computes() {
    let mut rng = rng(2);
    let mut cases: Vec<Case> =
        signatures().iter().map(|s| single(&mut rng, s.op, &s.args)).collect();
    let character_ops =
        CHARACTER_CLASSES.map(Op::Is).into_iter().chain([Op::UpperCase, Op::LowerCase]);
    let points = || (0..0x500).chain(0x1600..0x3100).chain((0..0x2_0000).step_by(97));
    cases.extend(character_ops.map(|op| case(op, points().map(|p| vec![p.into()]).collect())));
    cases.extend(std::iter::repeat_with(|| nested(&mut rng)).flatten().take(300));
    for jdk in mendel_testkit::jdks() {
        let is_java_8 = jdk.join("jre").exists();
        let needs_11 = |case: &Case| {
            [".strip(", "Leading()", "Trailing()", ".repeat("].iter().any(|m| case.body.contains(m))
        };
        let cases: Vec<&Case> =
            cases.iter().filter(|case| !(is_java_8 && needs_11(case))).collect();
        let output = ask(&jdk, &cases);
        let trials = cases.iter().flat_map(|case| case.trials.iter().map(move |t| (case, t)));
        assert_eq!(output.lines().count(), trials.clone().count());
        let mut wrong = BTreeMap::new();
        for ((case, (args, ours)), java) in trials.zip(output.lines()) {
            if ours.as_ref().map_or(!case.is_partial && java != "throws", |v| encode(v) != java) {
                wrong.insert(&case.body, format!("{args:?} gives {java}, not {ours:?}"));
            }
        }
        assert!(wrong.is_empty(), "on {}: {wrong:#?}", jdk.display());
    }
}

fn single(rng: &mut Rng, op: Op, sorts: &[Sort]) -> Case {
    let is_costly = |index| index > 0 && (op == Op::Repeat || sorts[0] == Sort::Decimal);
    let mut argument = |(index, &sort): (usize, &Sort)| match sort {
        Sort::Bool => rng.bool().into(),
        Sort::Int if is_costly(index) => rng.i32(-2..12).into(),
        Sort::Int if op == Op::Digit && index == 0 => sample(rng, Domain::Char),
        _ => sample(rng, domain_of(sort)),
    };
    let count = if matches!(op, Op::ToString | Op::Pow) { 2_000 } else { 250 };
    case(op, (0..count).map(|_| sorts.iter().enumerate().map(&mut argument).collect()).collect())
}

fn case(op: Op, arguments: Vec<Vec<Const>>) -> Case {
    let trials: Vec<_> =
        arguments.into_iter().map(|args| (args.clone(), op.evaluate(&args))).collect();
    let known: Vec<_> = trials.iter().filter(|(_, value)| value.is_some()).collect();
    assert!(known.len() >= 10, "{op:?} has a value only {} times", known.len());
    let mut exprs = Exprs::new();
    let inputs =
        known[0].0.iter().map(|value| exprs.add_input(domain_of(value.sort()), value.clone()).1);
    let inputs: Vec<_> = inputs.collect();
    let expr = exprs.apply(op, &inputs).expect("these arguments have a value");
    Case { body: exprs.show(expr), is_partial: is_partial(op, exprs.sort(inputs[0])), trials }
}

/// The operators that docs/models.md lists as declining some arguments.
fn is_partial(op: Op, sort: Sort) -> bool {
    match op {
        Op::ToString | Op::Pow => sort.is_floating(),
        Op::Is(_) | Op::Digit | Op::UpperCase | Op::LowerCase => true,
        Op::Parse(..) | Op::Parses(..) | Op::Fixed(_) => true,
        _ => false,
    }
}

fn nested(rng: &mut Rng) -> Option<Case> {
    let all = signatures();
    let sort = pick(rng, &[Sort::Bool, Sort::Int, Sort::Long, Sort::Double, Sort::Str]);
    let formula = Formula::random(rng, &all, sort, 3);
    let mut exprs = Exprs::new();
    let inputs = INPUTS.map(|domain| exprs.add_input(domain, sample(rng, domain)).1);
    let expr = formula.build(&mut exprs, &inputs)?;
    let samples = (0..20).map(|_| INPUTS.map(|domain| sample(rng, domain)).to_vec());
    // Without a value of the whole formula, Java might spend long on a vast number or string.
    let trials = samples.filter(|args| formula.evaluate(args).is_some()).map(|args| {
        let value = exprs.evaluate(expr, &(0..).map(InputId).zip(args.clone()).collect());
        (args, value)
    });
    let case = Case { body: exprs.show(expr), trials: trials.collect(), is_partial: false };
    (!case.trials.is_empty()).then_some(case)
}

/// What `jdk` answers to the trials, a line each.
fn ask(jdk: &Path, cases: &[&Case]) -> String {
    let mut source =
        "import java.math.*; import java.util.*; class Cases extends Oracle {\n".to_string();
    let mut questions = String::new();
    for (index, case) in cases.iter().enumerate() {
        let parameters =
            case.trials[0].0.iter().enumerate().map(|(i, v)| format!("{} x{i}", java_type(v)));
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        source += &format!("static Object c{index}({parameters}) {{ return {}; }}\n", case.body);
        for (args, _) in &case.trials {
            questions +=
                &format!("c{index} {}\n", args.iter().map(encode).collect::<Vec<_>>().join(" "));
        }
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    let files = [
        ("Cases.java", &*(source + "}")),
        ("Oracle.java", include_str!("Oracle.java")),
        ("in", &questions),
    ];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).expect("the folder is writable");
    }
    let run = |tool: &str, args: &[&str]| {
        let input = File::open(folder.path().join("in")).expect("the file was written");
        let mut command = Command::new(jdk.join("bin").join(tool));
        let output = command.args(args).current_dir(&folder).stdin(input).output().expect("a JDK");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    };
    run("javac", &["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "Cases.java", "Oracle.java"]);
    run("java", &["-XX:TieredStopAtLevel=1", "-cp", ".", "Oracle"])
}

fn java_type(value: &Const) -> &'static str {
    ["boolean", "int", "long", "float", "double", "String", "BigDecimal"][value.sort() as usize]
}

fn encode(value: &Const) -> String {
    match value {
        Const::Bool(value) => format!("Z{value}"),
        Const::Int(value) => format!("I{value}"),
        Const::Long(value) => format!("J{value}"),
        Const::Float(x) => format!("F{}", if x.is_nan() { f32::NAN } else { *x }.to_bits() as i32),
        Const::Double(x) => format!("D{}", if x.is_nan() { f64::NAN } else { *x }.to_bits() as i64),
        Const::Str(text) => text.iter().fold("S".into(), |all, unit| format!("{all}{unit},")),
        Const::Decimal(value) => format!("M{value}"),
        Const::Ref(_) => unreachable!("no operator here takes a reference"),
    }
}
