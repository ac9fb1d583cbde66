//! An object that cannot be written as an expression is checked through its accessors instead.

use mendel_java::assertions::Dialect;
use mendel_java::edit::Edit;
use mendel_java::layout::new_line_like;
use mendel_java::lexer;
use mendel_java::syntax::Node;
use mendel_java::value::{Accessor, Value};
use mendel_java::writer::Writer;

use super::operands::Failed;
use crate::proposal::{Proposal, intent};

/// More than this would be a dump of the object, not a test.
const MOST_ASSERTIONS: usize = 16;
const DEEPEST: usize = 3;

impl<'a> Failed<'a> {
    pub fn by_accessors(self, expected: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let (Value::Object(was), Value::Object(now)) = (old, new) else { return None };
        let call = self.outer.call;
        let statement = call.parent().filter(|parent| {
            parent.role() == "statements" && !self.rewriter.varies_by_call(expected)
        })?;
        let actual = [self.outer.actual()?, self.outer.expected()?]
            .into_iter()
            .find(|side| *side != expected)?;
        let writer = self.scene().writer(call);
        let is_about_identity = self.assertion.call.name().to_lowercase().contains("same");
        let statements = assertions_on(&writer, actual, new)
            .filter(|_| call.chain().count() <= 2 && !is_about_identity)?;
        let is_checked = |part: &Accessor| {
            statements.iter().any(|statement| lexer::words(statement).any(|word| word == part.name))
        };
        // If no check shows a difference, the one that failed the test would go unchecked.
        now.accessors
            .iter()
            .filter(|part| is_checked(part))
            .find(|part| old.part(&part.name).is_none_or(|value| !value.same_as(&part.value)))?;
        let is_whole = now.accessors.iter().all(|part| part.is_field || is_checked(part));
        let declaration =
            self.scene().version.declaration(expected).filter(|found| found.role() == "statements");
        let unused = declaration.filter(|found| self.rewriter.uses_of(*found).len() == 1);
        let text = statements.join(&new_line_like(&call.unit.text, statement.span().start));
        let removal = unused.map(|found| {
            Edit::delete(mendel_java::layout::whole_lines(&found.unit.text, found.span()))
        });
        let patch =
            writer.patch(removal.into_iter().chain([Edit::replace(statement.span(), text)]))?;
        let proposal = Proposal::new(patch, intent::LOOSENED).changing_calls().as_fallback();
        let proposal =
            proposal.described(format!("checks the {} through its accessors", now.class.simple()));
        Some(match (was.class == now.class, is_whole) {
            (true, true) => proposal,
            (true, false) => {
                proposal.needing_choice("some of its parts cannot be written, and go unchecked")
            }
            (false, _) => proposal.needing_choice("the result is of another class"),
        })
    }
}

/// Statements that assert that the expression `actual` is `value`: one if the value can be
/// written, and else one for each of its accessors.
pub fn assertions_on<'a>(
    writer: &Writer<'a>,
    actual: Node<'a>,
    value: &Value,
) -> Option<Vec<String>> {
    let dialect = *writer.dialects(actual.statement()?).first()?;
    if let Some(assertion) = writer.assert_is(dialect, actual.text(), actual.type_name(), value) {
        return Some(vec![assertion + ";"]);
    }
    let Value::Object(object) = value else { return None };
    let declared = actual.type_name().split('<').next()?;
    let is_declared = object
        .accessors
        .iter()
        .any(|part| part.declared_in.iter().any(|class| class.replace('$', ".") == declared));
    let mut statements = Vec::new();
    let mut subject = actual.text().to_string();
    if !actual.is("IDENTIFIER") || !is_declared {
        let named = object
            .accessors
            .iter()
            .flat_map(|part| &part.declared_in)
            .find(|class| class.replace('$', ".") == declared);
        let class =
            named.map(|class| writer.class_named(class)).or_else(|| writer.class(&object.class))?;
        let generics = actual
            .type_name()
            .split_once('<')
            .filter(|_| is_declared)
            .map(|(_, rest)| wildcards(rest));
        let cast = if is_declared { String::new() } else { format!("({class}) ") };
        let name = unused_name(actual);
        statements
            .push(format!("{class}{} {name} = {cast}{subject};", generics.unwrap_or_default()));
        subject = name;
    }
    let class =
        if is_declared { declared.to_string() } else { object.class.binary.replace('$', ".") };
    let checks = checks_of_parts(writer, dialect, &subject, &class, value, DEEPEST);
    (1..=MOST_ASSERTIONS).contains(&checks.len()).then(|| [statements, checks].concat())
}

fn checks_of_parts(
    writer: &Writer,
    dialect: &Dialect,
    subject: &str,
    class: &str,
    value: &Value,
    depth: usize,
) -> Vec<String> {
    let Value::Object(object) = value else { return Vec::new() };
    let is_offered =
        |part: &&Accessor| part.declared_in.iter().any(|owner| owner.replace('$', ".") == class);
    let has_getter = |field: &Accessor| {
        object.accessors.iter().any(|part| {
            !part.is_field && part.name.to_lowercase().ends_with(&field.name.to_lowercase())
        })
    };
    let parts = object
        .accessors
        .iter()
        .filter(is_offered)
        .filter(|part| !part.is_field || !has_getter(part));
    let check = |part: &Accessor| {
        let read = format!("{subject}.{}{}", part.name, if part.is_field { "" } else { "()" });
        match writer.assert_is(dialect, &read, &part.returns, &part.value) {
            Some(assertion) => vec![assertion + ";"],
            None if depth > 1 => checks_of_parts(
                writer,
                dialect,
                &read,
                &part.returns.replace('$', "."),
                &part.value,
                depth - 1,
            ),
            None => Vec::new(),
        }
    };
    parts.flat_map(check).collect()
}

/// `<?, ?>` for the type arguments `K, List<V>>`.
fn wildcards(arguments: &str) -> String {
    let mut depth = 0;
    let commas = arguments.chars().filter(|&c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    });
    format!("<?{}>", ", ?".repeat(commas.count()))
}

fn unused_name(beside: Node) -> String {
    let taken: Vec<&str> = lexer::code(beside.member().unwrap_or(beside).text());
    let numbered = (2..).map(|number| format!("actual{number}"));
    let mut names = ["actual", "result"].into_iter().map(String::from).chain(numbered);
    names.find(|name| !taken.contains(&name.as_str())).unwrap_or_default()
}
