//! The statements of one test, with its assertions.

use mendel_java::assertions::Dialect;
use mendel_java::recording::Thrown;
use mendel_java::sequence::Kind;
use mendel_java::value::Value;

use super::conventions::Framework;
use super::expressions::{Printer, value_code};
use super::names;
use crate::catalogue::{Shape, TypeId};
use crate::finish::Test;
use crate::sequence::{Expr, Statement};

const FEWEST_FOR_LOOP: usize = 4;
const LONGEST_INLINED: usize = 70;
const LONGEST_CHAINED: usize = 48;
/// A fraction with more characters was computed, and its last digit may differ between machines.
const LONGEST_EXACT: usize = 12;

impl Printer<'_> {
    /// The lines of a sequence without assertions.
    pub fn plain_lines(&mut self) -> Vec<String> {
        (0..self.sequence.len()).filter_map(|position| self.define(position, false)).collect()
    }

    pub fn test_lines(&mut self, test: &Test) -> Vec<String> {
        let lines = self.asserting_lines(test);
        let looped = |run: &[String]| match run.len() {
            ..FEWEST_FOR_LOOP => run.to_vec(),
            count => vec![
                format!("for (int i = 0; i < {count}; i++) {{"),
                format!("    {}", run[0]),
                "}".into(),
            ],
        };
        lines.chunk_by(|a, b| a == b).flat_map(looped).collect()
    }

    fn asserting_lines(&mut self, test: &Test) -> Vec<String> {
        let mut lines = Vec::new();
        let mut has_asserted = false;
        for (position, statement) in self.sequence.statements.iter().enumerate() {
            match (&test.thrown, &test.expected[position]) {
                (Some(thrown), _) if position == test.focus => {
                    let code = self.expr(&statement.expr);
                    lines.extend(self.expecting(thrown, &code));
                    return lines;
                }
                (_, Some(value)) => {
                    let actual = if self.uses(statement) > 0 || self.is_raw {
                        lines.extend(self.define(position, true));
                        self.results[&statement.name].clone()
                    } else {
                        self.expr(&statement.expr)
                    };
                    let assertion = self.assertion(&actual, statement.of, value);
                    has_asserted |= assertion.is_some();
                    let is_call = actual.ends_with(')');
                    lines.extend(assertion.or(is_call.then_some(actual)).map(|it| it + ";"));
                }
                _ if position == test.focus => lines.extend(self.define_result(position)),
                _ => lines.extend(self.define(position, false)),
            }
        }
        if !has_asserted && let Some(last) = lines.pop() {
            let call = last.trim_end_matches(';');
            let dialects = self.dialects();
            let wrapped =
                dialects.iter().find_map(|it| self.writer.assert_does_not_throw(it, call));
            match wrapped.filter(|_| self.writer.style.release >= 8 && !call.contains(" = ")) {
                Some(assertion) => lines.push(assertion + ";"),
                None => lines.extend(["// Nothing is thrown.".into(), last]),
            }
        }
        lines
    }

    fn uses(&self, statement: &Statement) -> usize {
        self.sequence.count(|part| *part == Expr::Variable(statement.name))
    }

    /// A result that only the next statement looks at needs no name.
    fn define_result(&mut self, position: usize) -> Option<String> {
        let statements = &self.sequence.statements;
        let (statement, code) = (&statements[position], self.expr(&statements[position].expr));
        let is_passing = self.uses(statement) == 1
            && statements.get(position + 1).is_some_and(|it| it.expr.uses(statement.name));
        // Before a dot, javac has nothing to infer type arguments from.
        let is_generic = !self.catalogue[statement.of].of.arguments().is_empty();
        if is_passing && !is_generic && !self.is_raw && code.len() <= LONGEST_CHAINED {
            self.results.insert(statement.name, code);
            return None;
        }
        self.define(position, false)
    }

    /// The statement's line, unless its expression is to stand where its result is used.
    fn define(&mut self, position: usize, needs_name: bool) -> Option<String> {
        let statement = &self.sequence.statements[position];
        let code = self.expr(&statement.expr);
        if matches!(statement.expr, Expr::Caught(_)) {
            return Some(code);
        }
        let is_call =
            statement.expr.call().is_some_and(|it| self.catalogue[it].operation.kind != Kind::Read);
        if !needs_name && self.uses(statement) == 0 && is_call {
            return Some(code + ";");
        }
        if !needs_name && code.len() <= LONGEST_INLINED && self.can_inline(position) {
            self.results.insert(statement.name, code);
            return None;
        }
        let name = names::variable(&self.catalogue[statement.of].of, |it| {
            self.results.values().any(|known| known == it)
        });
        let code = if self.is_raw { self.cast(statement.of, &code) } else { code };
        self.results.insert(statement.name, name.clone());
        Some(format!("{} {name} = {code};", self.type_name(statement.of)))
    }

    /// Only what the JDK makes from literals can be made later without anybody noticing.
    fn can_inline(&self, position: usize) -> bool {
        let statement = &self.sequence.statements[position];
        let is_receiver = |part: &Expr| {
            part.call().is_some_and(|it| self.catalogue[it].operation.has_receiver())
                && part.operands()[0] == Expr::Variable(statement.name)
        };
        let is_in_lambda =
            |part: &Expr| matches!(part, Expr::Lambda(..)) && part.uses(statement.name);
        let is_dependent = |part: &Expr| match part {
            Expr::Variable(name) => {
                self.results.get(name).is_none_or(|code| code.chars().all(char::is_alphanumeric))
            }
            Expr::Call(call, _) => {
                !self.catalogue[*call].is_of_jdk()
                    && self.catalogue[*call].operation.kind != Kind::Read
            }
            _ => false,
        };
        let is_constant =
            statement.expr.call().is_some_and(|it| self.catalogue[it].operation.kind == Kind::Read)
                && statement.expr.operands().is_empty();
        let is_single = self.uses(statement) == 1
            && self.sequence.count(|it| is_receiver(it) || is_in_lambda(it)) == 0;
        // Before Java 8 the type arguments of an argument are not inferred.
        let is_inferred = self.writer.style.release >= 8
            || self.catalogue[statement.of].of.arguments().is_empty();
        !self.is_raw
            && self.next_input.is_none()
            && is_inferred
            && self.uses(statement) > 0
            && (is_constant || is_single && statement.expr.count(is_dependent) == 0)
    }

    /// The project's favourite first.
    fn dialects(&self) -> Vec<&Dialect> {
        let conventions = &self.subject.conventions;
        let classes = [conventions.assertions, conventions.own_assertions];
        classes
            .into_iter()
            .skip(usize::from(self.is_raw))
            .filter_map(|it| self.writer.style.table.dialect(it))
            .collect()
    }

    fn assertion(&self, actual: &str, of: TypeId, value: &Value) -> Option<String> {
        let (dialects, info) = (self.dialects(), &self.catalogue[of]);
        let (dialect, own) = (*dialects.first()?, *dialects.last()?);
        let type_name = match info.shape {
            Shape::Scalar(_) | Shape::Array(_) => info.of.erased(),
            _ => "java.lang.Object".into(),
        };
        let has_fractions =
            matches!(info.of.element().map(|it| it.name()), Some("double" | "float"));
        let assertion = match value {
            Value::Cut => return self.writer.assert_not_null(dialect, actual),
            Value::Double { text }
                if text.len() > LONGEST_EXACT
                    && info.of.is_primitive()
                    && value.as_float()?.abs() < 1e300 =>
            {
                let exponent = (value.as_float()?.abs().log10().floor() as i32 - 12).max(-320);
                let lenient = Dialect { exactly: None, ..own.clone() };
                let exact = self.writer.assert_is(&lenient, actual, &type_name, value)?;
                format!("{}, 1e{exponent})", exact.strip_suffix(')')?)
            }
            Value::Array { .. }
                if self.subject.conventions.framework == Framework::JUnit3 && dialect == own =>
            {
                return None;
            }
            Value::Array { .. } if has_fractions && dialect.exactly.is_some() => {
                self.writer.assert_is(dialect, &format!("{actual}, 0"), &type_name, value)?
            }
            _ => self.writer.assert_is(dialect, actual, &type_name, value)?,
        };
        let (plain, named) = (self.writer.value(value)?, value_code(self.writer, value)?);
        Some(assertion.replacen(&format!("({plain}"), &format!("({named}"), 1))
    }

    fn expecting(&self, thrown: &Thrown, code: &str) -> Vec<String> {
        let Some(class) = thrown.classes.iter().find(|it| self.writer.can_name(it)) else {
            return Vec::new();
        };
        let (dialects, conventions) = (self.dialects(), &self.subject.conventions);
        let is_usable = |it: &&&Dialect| {
            Some(*it) != dialects.last()
                || conventions.has_assert_throws && conventions.framework != Framework::JUnit3
        };
        if let Some(assertion) = dialects
            .iter()
            .filter(is_usable)
            .find_map(|it| self.writer.assert_throws(it, class, code))
        {
            return vec![assertion + ";"];
        }
        let fail = dialects
            .last()
            .and_then(|it| self.writer.fail(it, &format!("expected {}", class.simple())));
        vec![
            "try {".into(),
            format!("    {code};"),
            format!("    {};", fail.unwrap_or_default()),
            format!("}} catch ({} expected) {{", self.writer.class(class).unwrap_or_default()),
            "    // This is what should happen.".into(),
            "}".into(),
        ]
    }
}
