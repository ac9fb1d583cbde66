//! Prints expressions through the shared writer, adding the casts that make javac choose the
//! overload that the search ran.

use std::collections::HashMap;

use mendel_java::sequence::{Slot, Term};
use mendel_java::types::Type;
use mendel_java::value::{JavaString, Value};
use mendel_java::writer::{Position, Writer};

use crate::catalogue::{CallId, Catalogue, Shape, TypeId};
use crate::sequence::{Expr, Name, Sequence};
use crate::subject::Subject;

pub(super) struct Printer<'a> {
    pub writer: &'a Writer<'a>,
    pub subject: &'a Subject,
    pub catalogue: &'a Catalogue,
    pub sequence: &'a Sequence,
    /// The code that stands for each result: a variable's name, or the expression itself.
    pub results: HashMap<Name, String>,
    /// Whether to do without generics, and to cast everything instead.
    pub is_raw: bool,
    /// The number of the next literal, if they are to be inputs of the solver.
    pub next_input: Option<usize>,
    pub lambda_depth: usize,
}

impl Printer<'_> {
    pub fn type_name(&self, of: TypeId) -> String {
        let of = &self.catalogue[of].of;
        if self.is_raw {
            self.writer.type_name(&Type::named(&of.erased()))
        } else {
            self.writer.type_name(of)
        }
    }

    pub fn cast(&self, to: TypeId, code: &str) -> String {
        let needs_parentheses = code.starts_with('-');
        if needs_parentheses {
            format!("({}) ({code})", self.type_name(to))
        } else {
            format!("({}) {code}", self.type_name(to))
        }
    }

    pub fn expr(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Null => "null".into(),
            Expr::Number(number) => self.literal(&number.to_value()),
            Expr::Text(text) => self.literal(&Value::String { text: JavaString(text.to_vec()) }),
            Expr::Class(of) => format!(
                "{}.class",
                self.writer.type_name(&Type::named(&self.catalogue[*of].of.erased()))
            ),
            Expr::Variable(name) => self.results.get(name).cloned().unwrap_or_default(),
            Expr::Array(element, items) => {
                let is_primitive = self.catalogue[*element].of.is_primitive();
                if let Some(text) =
                    expr.spelt_text().filter(|_| is_primitive && self.next_input.is_none())
                {
                    return self.spelt(*element, &text);
                }
                let is_bytes = matches!(self.catalogue[*element].of.name(), "byte" | "short");
                let items = Vec::from_iter(items.iter().map(|item| match item {
                    Expr::Number(number) if is_bytes && self.next_input.is_none() => {
                        number.as_whole().to_string()
                    }
                    _ => self.expr(item),
                }));
                let (element, length) =
                    (self.catalogue[*element].of.clone(), Box::new(Term::int(0)));
                self.term(&Term::Array { element, length, items: inputs(items.len()) }, &items)
            }
            Expr::Call(call, operands) => self.call(*call, operands),
            Expr::Lambda(of, argument, value) => self.lambda(*of, *argument, value),
            Expr::Caught(inner) => {
                format!("try {{ {}; }} catch (Exception ignored) {{}}", self.expr(inner))
            }
        }
    }

    fn spelt(&mut self, element: TypeId, text: &[u16]) -> String {
        let literal = self.literal(&Value::String { text: JavaString(text.to_vec()) });
        if self.catalogue[element].of.name() == "char" {
            return format!("{literal}.toCharArray()");
        }
        let charsets = self.writer.class_named("java.nio.charset.StandardCharsets");
        format!("{literal}.getBytes({charsets}.US_ASCII)")
    }

    fn literal(&mut self, value: &Value) -> String {
        let code = value_code(self.writer, value).unwrap_or_default();
        let Some(number) = &mut self.next_input else { return code };
        *number += 1;
        format!("mendel.probe.Literals.of({}, {code})", *number - 1)
    }

    fn term(&self, term: &Term, operands: &[String]) -> String {
        let input = |slot: &Slot, _: &Type, position| {
            let Slot::Argument(index) = slot else { return None };
            let code = operands.get(*index)?;
            let is_loose = position == Position::Operand && code.starts_with('(');
            Some(if is_loose { format!("({code})").into() } else { code.as_str().into() })
        };
        self.writer
            .term(term, Position::Value, &input)
            .and_then(|code| code.into_text())
            .unwrap_or_default()
    }

    fn call(&mut self, id: CallId, operands: &[Expr]) -> String {
        let call = &self.catalogue[id];
        let first = usize::from(call.operation.has_receiver());
        let is_ambiguous = call.is_overloaded && self.has_rival(id, &operands[first..]);
        let mut codes = Vec::new();
        for (index, (operand, &of)) in operands.iter().zip(&call.operands).enumerate() {
            let is_variable_part = call.operation.is_varargs() && index + 1 == operands.len();
            let is_item = |it: &Expr| {
                self.static_type(it).is_some_and(|it| it.name() != "null" && it.element().is_none())
            };
            if let (Expr::Array(_, items), true) =
                (operand, is_variable_part && !call.is_overloaded && !self.is_raw)
                && items.iter().all(is_item)
            {
                codes.extend(items.iter().map(|item| self.expr(item)).collect::<Vec<_>>());
                continue;
            }
            let differs = self
                .static_type(operand)
                .is_none_or(|it| it.erased() != self.catalogue[of].of.erased());
            let is_unclear = index >= first && (is_ambiguous || is_variable_part)
                || *operand == Expr::Null && index < first;
            let is_lambda = matches!(operand, Expr::Lambda(..));
            let code = self.expr(operand);
            let needs_cast = (differs && is_unclear)
                || (self.is_raw && !is_lambda && !self.catalogue[of].of.is_primitive());
            codes.push(if needs_cast { self.cast(of, &code) } else { code });
        }
        self.term(&Term::apply(&call.operation, inputs(codes.len())), &codes)
    }

    /// `None` for a lambda, which has no type of its own.
    fn static_type(&self, expr: &Expr) -> Option<Type> {
        Some(match expr {
            Expr::Null => Type::named("null"),
            Expr::Number(number) => Term::Literal(number.to_value()).type_in(&self.subject.api),
            Expr::Text(_) => Type::named("java.lang.String"),
            Expr::Class(_) => Type::named("java.lang.Class"),
            Expr::Variable(name) => self.catalogue
                [self.sequence.statements[self.sequence.position_of(*name)?].of]
                .of
                .clone(),
            Expr::Array(element, _) => self.catalogue[*element].of.clone().array(),
            Expr::Call(call, _) => self.catalogue[self.catalogue[*call].result].of.clone(),
            Expr::Lambda(..) | Expr::Caught(_) => return None,
        })
    }

    /// Whether another overload would take these arguments too.
    fn has_rival(&self, id: CallId, arguments: &[Expr]) -> bool {
        let (call, api) = (&self.catalogue[id], &self.subject.api);
        let own = &call.operation;
        let class = if own.has_receiver() {
            self.catalogue[call.operands[0]].of.name()
        } else {
            &own.owner
        };
        let fits = |(argument, to): (&Expr, &str)| {
            self.static_type(argument).is_none_or(|it| {
                api.fits(&it, &Type::named(to))
                    || it.element().is_some() && !to.ends_with(']') && to.starts_with("java.")
            })
        };
        // What a class inherits from a generic interface is the same method under another descriptor.
        api.members(class).iter().any(|rival| {
            (rival.kind, &rival.name) == (own.kind, &own.name)
                && rival.descriptor != own.descriptor
                && rival.parameters.len() == arguments.len()
                && !(rival.is_abstract()
                    && rival.parameters.iter().any(|it| it.declared.has_variable())
                    && rival.owner != own.owner)
                && arguments.iter().zip(rival.erased_parameters()).all(fits)
        })
    }

    fn lambda(&mut self, of: TypeId, argument: Option<u8>, value: &Expr) -> String {
        let Shape::Lambda { parameters, result } = &self.catalogue[of].shape else {
            return "null".into();
        };
        let name = |index: usize| {
            format!("{}{}", char::from(b'p' + (index % 10) as u8), "_".repeat(self.lambda_depth))
        };
        let names = Vec::from_iter((0..parameters.len()).map(name));
        self.lambda_depth += 1;
        let value = self.expr(value);
        self.lambda_depth -= 1;
        let body = match argument {
            _ if self.catalogue[*result].shape == Shape::Void => "{}".into(),
            Some(index) => names.get(usize::from(index)).cloned().unwrap_or(value),
            None => value,
        };
        match &names[..] {
            [only] => format!("{only} -> {body}"),
            _ => format!("({}) -> {body}", names.join(", ")),
        }
    }
}

fn inputs(count: usize) -> Vec<Term> {
    (0..count).map(|index| Term::Input(Slot::Argument(index), Type::ANY)).collect()
}

/// The limits of a type go by their names.
pub(super) fn value_code(writer: &Writer, value: &Value) -> Option<String> {
    let code = writer.value(value)?;
    Some(match &*code {
        "2147483647" => "Integer.MAX_VALUE".into(),
        "-2147483648" => "Integer.MIN_VALUE".into(),
        "9223372036854775807L" => "Long.MAX_VALUE".into(),
        "-9223372036854775808L" => "Long.MIN_VALUE".into(),
        "1.7976931348623157E308" => "Double.MAX_VALUE".into(),
        "-1.7976931348623157E308" => "-Double.MAX_VALUE".into(),
        "2.2250738585072014E-308" => "Double.MIN_NORMAL".into(),
        _ => code,
    })
}
