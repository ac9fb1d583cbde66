//! A short way to write queries: expressions in reverse Polish notation over named inputs.

use std::time::{Duration, Instant};

use mendel_project::{Cancel, Z3};
use mendel_symbolic::expr::{
    Assignment, CharClass, Const, Decimal, Domain, Expr, Exprs, InputId, MathFn, Op, Padding,
    Rounding, Sort,
};
use mendel_symbolic::solve::{Answer, Query, Solver};

#[derive(Default)]
pub struct Sketch {
    pub exprs: Exprs,
    names: Vec<String>,
    pub constraints: Vec<Expr>,
}

/// The solutions of `constraints`, separated by commas, for `inputs` such as `x=1 s='a'`.
pub fn solve(inputs: &str, constraints: &str) -> String {
    Sketch::of(inputs, constraints).shown(None)
}

impl Sketch {
    /// Strings stand in single quotes, with `_` for a space; numbers may end in `L`, `f` or `m`.
    pub fn of(inputs: &str, constraints: &str) -> Self {
        let mut sketch = Self::default();
        for (name, value) in inputs.split_whitespace().filter_map(|input| input.split_once('=')) {
            let value = constant(value).expect("a value");
            let domains =
                [Domain::Int, Domain::Long, Domain::Float, Domain::Double, Domain::String];
            let domain = domains.into_iter().find(|domain| domain.sort() == value.sort());
            sketch.input(name, domain.unwrap_or(Domain::Decimal), value);
        }
        sketch.require(constraints);
        sketch
    }

    pub fn input(&mut self, name: &str, domain: Domain, value: impl Into<Const>) -> Expr {
        self.names.push(name.into());
        self.exprs.add_input(domain, value).1
    }

    /// Adds all that is left on the stack.
    pub fn require(&mut self, constraints: &str) {
        let mut stack = Vec::new();
        for word in constraints.split_whitespace() {
            let expr = match (self.names.iter().position(|name| name == word), constant(word)) {
                (Some(id), _) => self.exprs.input_expr(InputId(id as u32)),
                (_, Some(value)) => Some(self.exprs.constant(value)),
                _ => {
                    let (op, arity) = operator(word);
                    self.exprs.apply(op, &stack.split_off(stack.len() - arity))
                }
            };
            stack.push(expr.unwrap_or_else(|| panic!("`{word}` has no value in {constraints}")));
        }
        self.constraints.extend(stack);
    }

    /// Every input is free, in the order in which they were made.
    pub fn query(&self) -> Query {
        let free = (0..self.names.len() as u32).map(InputId).collect();
        let deadline = Instant::now() + Duration::from_secs(600);
        Query { constraints: self.constraints.clone(), free, deadline, most: 4 }
    }

    pub fn answer(&self, z3: Option<Z3>) -> Answer {
        Solver::new(z3, Cancel::default()).solve(&self.exprs, &self.query())
    }

    pub fn shown(&self, z3: Option<Z3>) -> String {
        match self.answer(z3) {
            Answer::Solutions(all) => Vec::from_iter(all.iter().map(|s| self.show(s))).join(", "),
            Answer::Unsatisfiable => "none".into(),
            unknown => format!("{unknown:?}"),
        }
    }

    fn show(&self, solution: &Assignment) -> String {
        let change = |(id, value): (&InputId, &Const)| {
            let value = match value {
                Const::Int(n) => n.to_string(),
                Const::Long(n) => format!("{n}L"),
                Const::Float(x) => format!("{x:?}f"),
                Const::Double(x) => format!("{x:?}"),
                Const::Decimal(d) => format!("{d}m"),
                Const::Str(text) => format!("'{}'", text.to_string().replace(' ', "_")),
                Const::Ref(Some(object)) => object.class.to_string(),
                Const::Ref(None) | Const::Bool(_) => "null".into(),
            };
            format!("{}={value}", self.names[id.0 as usize])
        };
        Vec::from_iter(solution.iter().map(change)).join(" ")
    }
}

fn constant(word: &str) -> Option<Const> {
    if let Some(text) = word.strip_prefix('\'') {
        return Some(text.strip_suffix('\'')?.replace('_', " ").as_str().into());
    }
    word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    match word.split_at(word.len() - 1) {
        (number, "L") => number.parse().ok().map(Const::Long),
        (number, "f") => number.parse().ok().map(Const::Float),
        (number, "m") => Decimal::parse(number).map(Const::from),
        _ => word.parse().map(Const::Int).or(word.parse().map(Const::Double)).ok(),
    }
}

#[rustfmt::skip]
fn operator(word: &str) -> (Op, usize) {
    use Op::*;
    let unary = [
        ("not", Not), ("abs", Abs), ("str", ToString), ("length", Length), ("upper", UpperCase),
        ("trim", Trim), ("%.2f", Fixed(2)), ("%03d", Pad(Padding::Zeros, 3)), ("group", Group),
        ("double", Convert(Sort::Double)), ("int", Convert(Sort::Int)), ("byte", Narrow(Domain::Byte)),
        ("round", Math(MathFn::Round)), ("sqrt", Math(MathFn::Sqrt)), ("isDigit", Is(CharClass::Digit)),
        ("parseInt", Parse(Sort::Int, 10)), ("decimal", Parse(Sort::Decimal, 10)),
        ("hex", ToRadix { radix: 16, unsigned: true }),
    ];
    let binary = [
        ("+", Add), ("-", Sub), ("*", Mul), ("/", Div), ("%", Rem), ("&", And), ("|", Or), ("^", Xor),
        ("<<", Shl), (">>>", Ushr), ("==", Eq), ("<", Lt), ("<=", Le), ("compare", Compare),
        ("++", Concat), ("at", CharAt), ("contains", Contains), ("startsWith", StartsWith),
        ("endsWith", EndsWith), ("scale", SetScale(Rounding::HalfUp)),
    ];
    let ternary = [("?", Ite), ("substring", Substring), ("replace", Replace), ("indexOf", IndexOf)];
    let find = |(ops, arity): (&[(&str, Op)], usize)| Some((ops.iter().find(|op| op.0 == word)?.1, arity));
    [(&unary[..], 1), (&binary, 2), (&ternary, 3)].into_iter().find_map(find).expect(word)
}

/// Checks rows of inputs, constraints and the expected solutions, and reports all that differ.
#[track_caller]
pub fn check(rows: &[[&str; 3]]) {
    let found = rows.iter().map(|row| (row, solve(row[0], row[1])));
    let wrong: Vec<_> =
        found.filter(|(row, found)| row[2] != found).map(|w| format!("{w:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
