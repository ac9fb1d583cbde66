//! The expected exception is no longer thrown, so the test checks the new result instead.

use std::ops::Range;

use mendel_java::edit::Edit;
use mendel_java::layout::{new_line_like, reindent, whole_lines};
use mendel_java::lexer::{self, TokenKind};
use mendel_java::source::indentation_at;
use mendel_java::syntax::Node;
use mendel_java::value::Value;
use mendel_java::writer::Writer;

use super::expected::{Expected, Form, PERSONS_CHOICE};
use crate::expectation::assertions_on;
use crate::proposal::{Proposal, intent};
use crate::scene::{Halt, Scene};

pub fn proposals<'a>(scene: &'a Scene<'a>, expected: &Expected<'a>) -> Result<Vec<Proposal>, Halt> {
    let Some(&last) = expected.code.last() else { return Ok(Vec::new()) };
    let call = result_of(last)
        .filter(|call| call.type_name() != "void" && !scene.table().is_assertion_call(*call));
    let result = match call {
        Some(call) if call.is("METHOD_INVOCATION") => {
            scene.read(call, |event| event.result.clone())?
        }
        _ => None,
    };
    let with = |result: Option<(Node<'a>, &Value)>| {
        let writer = scene.writer(last);
        let (statements, summary) = match result {
            Some((call, value)) => {
                (checks_of(&writer, call, value)?, format!("expects {}", value.brief()))
            }
            None => (vec![without_result(scene, &writer, last)?], "expects a normal return".into()),
        };
        let patch = writer.patch(edits(scene, expected, last, &statements)?)?;
        let old = expected.class.map_or("an exception", |class| {
            class.child("expression").filter(|_| class.name() == "class").unwrap_or(class).name()
        });
        let proposal =
            Proposal::new(patch, intent::REPLACED).changing_calls().needing_choice(PERSONS_CHOICE);
        Some(proposal.described(format!("{summary} instead of {old}")))
    };
    let checked = call.zip(result.as_ref()).and_then(|result| with(Some(result)));
    Ok(checked.into_iter().chain(with(None).map(|plain| plain.as_fallback())).collect())
}

/// The expression whose value the statement, or the lambda's body, computes.
fn result_of(code: Node) -> Option<Node> {
    match code.kind() {
        "EXPRESSION_STATEMENT" => code.child("expression").filter(|inner| inner.is_call()),
        "VARIABLE" => code.child("initializer").filter(|inner| inner.is_call()),
        _ => code.is_call().then_some(code),
    }
}

fn checks_of<'a>(writer: &Writer<'a>, call: Node<'a>, value: &Value) -> Option<Vec<String>> {
    let by_text = || {
        let text = Value::String { text: value.to_text()? };
        let read = format!("{}.toString()", call.text_as_receiver());
        let dialect = *writer.dialects(call).first()?;
        Some(vec![writer.assert_is(dialect, &read, "java.lang.String", &text)? + ";"])
    };
    // One line that shows the whole object reads better than a line for each of its accessors.
    assertions_on(writer, call, value)
        .filter(|checks| checks.len() == 1)
        .or_else(by_text)
        .or_else(|| assertions_on(writer, call, value))
}

/// The code on its own, inside `assertDoesNotThrow` where the library has that.
fn without_result<'a>(scene: &Scene<'a>, writer: &Writer<'a>, code: Node<'a>) -> Option<String> {
    if code.is("MEMBER_REFERENCE") {
        let dialect = *writer.dialects(code).first()?;
        return writer
            .assert_does_not_throw(dialect, "")
            .map(|call| call.replace("() -> ", code.text()) + ";");
    }
    let call = result_of(code)
        .filter(|call| !code.is("VARIABLE") && !scene.table().is_assertion_call(*call));
    let captures_freely =
        |call: &Node| call.descendants().all(|name| !scene.version.is_reassigned(name));
    let wrapped = call
        .filter(captures_freely)
        .and_then(|call| writer.assert_does_not_throw(writer.dialects(code).first()?, call.text()));
    Some(wrapped.unwrap_or_else(|| code.text().trim_end_matches(';').into()) + ";")
}

fn edits<'a>(
    scene: &Scene<'a>,
    expected: &Expected<'a>,
    last: Node<'a>,
    checks: &[String],
) -> Option<Vec<Edit>> {
    let text = &last.unit.text;
    let joined = |at: usize| checks.join(&new_line_like(text, at));
    let removal = |node: Node| Edit::delete(whole_lines(text, node.span()));
    // Puts the code, with its last statement checked, in the place of the construct around it.
    let unwrapped = |construct: Range<usize>, code_start: usize| {
        let code = format!("{}{}", &text[code_start..last.span().start], joined(last.span().start));
        let code = reindent(
            code.trim_start(),
            indentation_at(text, last.span().start),
            indentation_at(text, construct.start),
        );
        Edit::replace(construct, code)
    };
    Some(match &expected.form {
        Form::Try { statement, fail }
            if statement.child("finallyBlock").or(statement.child("resources")).is_some() =>
        {
            let catches =
                statement.child("block")?.span().end..statement.list("catches").last()?.span().end;
            vec![
                Edit::replace(last.span(), joined(last.span().start)),
                removal(*fail),
                Edit::delete(catches),
            ]
        }
        Form::Try { statement, fail } => {
            let construct = statement.span().start..statement.span().end.max(fail.span().end);
            vec![unwrapped(construct, statement.child("block")?.span().start + 1)]
        }
        Form::Call(assertion) => {
            let statement =
                assertion.call.statement().filter(|statement| statement.role() == "statements")?;
            let start = last
                .parent()
                .filter(|block| block.is("BLOCK"))
                .map_or(last.span().start, |block| block.span().start + 1);
            let about_exception = |later: &Node| {
                statement.is("VARIABLE")
                    && later.descendants().any(|name| name.same_symbol(statement))
            };
            let checks_of_exception =
                statement.following_statements().into_iter().filter(about_exception);
            checks_of_exception.map(removal).chain([unwrapped(statement.span(), start)]).collect()
        }
        Form::Annotation(element) => {
            vec![without_element(*element)?, Edit::replace(last.span(), joined(last.span().start))]
        }
        Form::Rule(call) => {
            let rule = call.receiver()?;
            let sets_rule = |statement: &Node| {
                statement
                    .child("expression")
                    .and_then(Node::receiver)
                    .is_some_and(|r| r.same_symbol(rule))
            };
            let settings =
                call.enclosing("BLOCK")?.list("statements").into_iter().filter(sets_rule);
            let is_checked = !scene.table().is_assertion_call(last.child("expression")?);
            settings
                .map(removal)
                .chain(is_checked.then(|| Edit::replace(last.span(), joined(last.span().start))))
                .collect()
        }
    })
}

/// Removes one element from an annotation, and the parentheses if it was the only one.
fn without_element(element: Node) -> Option<Edit> {
    let annotation = element.parent()?;
    let elements = annotation.arguments();
    let position = elements.iter().position(|other| *other == element)?;
    let span = match (position.checked_sub(1).map(|at| elements[at]), elements.get(position + 1)) {
        (_, Some(next)) => element.span().start..next.span().start,
        (Some(previous), None) => previous.span().end..element.span().end,
        (None, None) => annotation.child("annotationType")?.span().end..annotation.span().end,
    };
    let has_comment = lexer::tokens(&element.unit.text[span.clone()])
        .iter()
        .any(|token| token.kind == TokenKind::Comment);
    Some(Edit::delete(if has_comment && elements.len() == 1 { element.span() } else { span }))
}
