//! Writes an expression with the parentheses that Java needs, and no others.

use mendel_java::spelling::Escapes;

use super::forms::{Form, Level, form};
use crate::expr::{Const, Domain, Expr, Exprs, InputId, Node, Op, Sort};

/// What lies past this many nodes is written as `...`, since a shared tree can be vast.
const MOST_NODES: usize = 200;

impl Exprs {
    /// `expr` in Java's syntax, with its inputs called `x0`, `x1` and so on.
    pub fn show(&self, expr: Expr) -> String {
        self.show_with(expr, &|input| format!("x{}", input.0))
    }

    /// `expr` in Java's syntax. Each name must bind as tightly as an identifier does.
    pub fn show_with(&self, expr: Expr, name: &dyn Fn(InputId) -> String) -> String {
        Printer { exprs: self, name, nodes_left: MOST_NODES }.operand(expr, Level::Choice)
    }
}

struct Printer<'a> {
    exprs: &'a Exprs,
    name: &'a dyn Fn(InputId) -> String,
    nodes_left: usize,
}

type Printed = (String, Level);

impl Printer<'_> {
    fn operand(&mut self, expr: Expr, least: Level) -> String {
        let (text, level) = self.print(expr);
        if level < least { format!("({text})") } else { text }
    }

    fn list(&mut self, args: &[Expr]) -> String {
        args.iter().map(|&arg| self.operand(arg, Level::Choice)).collect::<Vec<_>>().join(", ")
    }

    fn print(&mut self, expr: Expr) -> Printed {
        let Some(left) = self.nodes_left.checked_sub(1) else {
            return ("...".into(), Level::Primary);
        };
        self.nodes_left = left;
        match self.exprs.node(expr) {
            Node::Const(value) => {
                let text = value.to_string();
                let level = if text.starts_with('-') { Level::Unary } else { Level::Primary };
                (text, level)
            }
            Node::Input(id) => ((self.name)(*id), Level::Primary),
            Node::Opaque { call, args, .. } => {
                let class = call.owner.rsplit('.').next().unwrap_or_default();
                (format!("{class}.{}({})", call.name, self.list(args)), Level::Primary)
            }
            Node::Apply(Op::Concat, _) => (self.concatenation(expr), Level::Sum),
            Node::Apply(op, args) => {
                self.idiom(*op, args).unwrap_or_else(|| self.application(*op, args))
            }
        }
    }

    fn application(&mut self, op: Op, args: &[Expr]) -> Printed {
        match form(op, self.exprs.sort(args[0])) {
            Form::Infix(symbol, level) => self.infix(args[0], symbol, args[1], level),
            Form::Prefix(prefix) => {
                // Two minus signs in a row would be a decrement.
                let least = if op == Op::Neg { Level::Primary } else { Level::Unary };
                (prefix + &self.operand(args[0], least), Level::Unary)
            }
            Form::Method(method) => {
                let receiver = self.operand(args[0], Level::Primary);
                (
                    format!("{receiver}.{}", method.replace('#', &self.list(&args[1..]))),
                    Level::Primary,
                )
            }
            Form::Call(call) => (call.replace('#', &self.list(args)), Level::Primary),
        }
    }

    /// The forms that people write, where they differ from the canonical ones.
    fn idiom(&mut self, op: Op, args: &[Expr]) -> Option<Printed> {
        let exprs = self.exprs;
        Some(match (op, args) {
            (Op::Ite, &[condition, a, b]) => {
                let [condition, a, b] = [condition, a, b].map(|e| self.operand(e, Level::Or));
                (format!("{condition} ? {a} : {b}"), Level::Choice)
            }
            (Op::InstanceOf, &[object, class]) => {
                let class = exprs.as_constant(class)?.as_text()?;
                let object = self.operand(object, Level::Shift);
                (format!("{object} instanceof {class}"), Level::Relation)
            }
            (Op::Not, &[inner]) => {
                let [a, b] = exprs.operands_of(Op::Eq, inner)?;
                (!matches!(exprs.sort(a), Sort::Str | Sort::Decimal)).then_some(())?;
                self.infix(a, "!=", b, Level::Equality)
            }
            (Op::Lt | Op::Le, &[a, b]) if exprs.sort(a) == Sort::Decimal => {
                let order = self.application(Op::Compare, &[a, b]).0;
                (format!("{order} {} 0", if op == Op::Lt { "<" } else { "<=" }), Level::Relation)
            }
            (Op::Lt | Op::Le, &[a, b]) if exprs.as_constant(a).is_some() => {
                self.infix(b, if op == Op::Lt { ">" } else { ">=" }, a, Level::Relation)
            }
            (Op::Add, &[a, b]) => {
                let opposite = match *exprs.as_constant(b)? {
                    Const::Int(n @ ..0) => Const::Int(n.checked_neg()?),
                    Const::Long(n @ ..0) => Const::Long(n.checked_neg()?),
                    _ => return None,
                };
                (format!("{} - {opposite}", self.operand(a, Level::Sum)), Level::Sum)
            }
            _ => return None,
        })
    }

    fn infix(&mut self, a: Expr, symbol: &str, b: Expr, level: Level) -> Printed {
        let left = self.operand(a, level);
        let is_comparison = matches!(level, Level::Equality | Level::Relation);
        let right = match (self.as_character(a, b).filter(|_| is_comparison), self.print(b)) {
            (Some(character), _) => character,
            (None, (right, inner)) if inner <= level => format!("({right})"),
            (None, (right, _)) => right,
        };
        (format!("{left} {symbol} {right}"), level)
    }

    /// A constant that is compared with a `char`, as a character literal.
    fn as_character(&self, other: Expr, constant: Expr) -> Option<String> {
        (self.exprs.bounds(other) == Domain::Char.range()).then_some(())?;
        let unit = self.exprs.as_constant(constant)?.as_int()?.try_into().ok()?;
        Some(Escapes::of("", Default::default()).character(unit))
    }

    fn concatenation(&mut self, chain: Expr) -> String {
        let mut parts = Vec::new();
        for part in self.exprs.parts(chain) {
            let is_last = self.nodes_left == 0;
            // After a string, `+` prints a number by itself. A `char` would print otherwise.
            let number = self
                .exprs
                .operands_of(Op::ToString, part)
                .filter(|&[number]| !parts.is_empty() && !self.may_be_char(number));
            parts.push(self.operand(number.map_or(part, |[number]| number), Level::Product));
            if is_last {
                break;
            }
        }
        parts.join(" + ")
    }

    fn may_be_char(&self, number: Expr) -> bool {
        let is_choice = self.exprs.operands_of::<3>(Op::Ite, number).is_some();
        is_choice || self.exprs.bounds(number) == Domain::Char.range()
    }
}
