//! The ways in which a test says that it expects an exception.

use mendel_java::assertions::{Assertion, Check};
use mendel_java::recording::Thrown;
use mendel_java::syntax::Node;

use super::{gone, retyped, unexpected};
use crate::proposal::Proposal;
use crate::scene::{Halt, Scene};

pub const PERSONS_CHOICE: &str = "only you know whether the exception is meant to come or go";

/// An expectation of an exception that the failure is about.
pub struct Expected<'a> {
    pub form: Form<'a>,
    /// The name of the expected class, where the test gives one.
    pub class: Option<Node<'a>>,
    /// The statements, or the expression, that are to throw. The last is taken to be the one.
    pub code: Vec<Node<'a>>,
}

pub enum Form<'a> {
    /// `try { …; fail(); } catch (X e) { … }`, with its call of `fail`.
    Try { statement: Node<'a>, fail: Node<'a> },
    /// `assertThrows` and its fluent kin, by the call that runs the code.
    Call(Assertion<'a>),
    /// The element of `@Test` that names the class.
    Annotation(Node<'a>),
    /// `ExpectedException`, by the call of `expect`.
    Rule(Node<'a>),
}

/// JUnit 4 and TestNG each have their own name for it.
fn expected_class(annotation: Node) -> Option<Node> {
    annotation.element("expected").or_else(|| annotation.element("expectedExceptions"))
}

/// Proposals if the failure is about an exception; `None` if it is an ordinary assertion's.
pub fn proposals<'a>(scene: &'a Scene<'a>) -> Result<Option<Vec<Proposal>>, Halt> {
    Ok(match Expected::find(scene) {
        Some(expected) => match expected.raised(scene) {
            Some(raised) => retyped::proposals(scene, &expected, raised),
            None => Some(gone::proposals(scene, &expected)?),
        },
        None => scene.raised().map(|raised| unexpected::proposals(scene, raised)),
    })
}

impl<'a> Expected<'a> {
    pub fn find(scene: &'a Scene<'a>) -> Option<Self> {
        let on_stack = scene.frames.iter().find_map(|frame| {
            let in_call = scene
                .failed_assertions(*frame)
                .into_iter()
                .find_map(|assertion| Self::of_call(scene, assertion));
            in_call.or_else(|| {
                let blocks =
                    frame.unit.statements_on(frame.line).into_iter().flat_map(Node::ancestors);
                let earlier = frame.statement().and_then(|fail| {
                    fail.parent()?.children().take_while(|other| *other != fail).last()
                });
                let mut tries = blocks.chain(earlier).filter_map(|node| Self::of_try(scene, node));
                tries.find(|found| found.is_about_failure(scene, frame.line))
            })
        });
        // Inside a test that expects an exception, an ordinary assertion may fail as well.
        let is_from_test =
            |frame: &mendel_java::recording::Frame| scene.version.is_test_class(&frame.class);
        let is_plain =
            scene.thrown.causes().chain(scene.recording.escaped.last()).any(|thrown| {
                thrown.is_assertion_failure() && thrown.stack.iter().any(is_from_test)
            });
        on_stack.or_else(|| Self::of_method(scene).filter(|_| !is_plain))
    }

    /// The exception that the code threw, if any.
    pub fn raised(&self, scene: &Scene<'a>) -> Option<&'a Thrown> {
        let within = match &self.form {
            Form::Try { .. } => return scene.raised(),
            Form::Call(assertion) => assertion.actual()?,
            Form::Annotation(node) | Form::Rule(node) => node.enclosing("METHOD")?,
        };
        scene.raised_in(within)
    }

    /// Whether the `try` failed by reaching its `fail`, or by letting another exception through.
    fn is_about_failure(&self, scene: &Scene, line: u32) -> bool {
        let Form::Try { statement, fail } = self.form else { return false };
        match scene.raised() {
            Some(_) => statement.child("block").is_some_and(|block| block.lines().contains(&line)),
            None => fail.lines().contains(&line),
        }
    }

    fn of_call(scene: &Scene<'a>, failed: Assertion<'a>) -> Option<Self> {
        let table = scene.table();
        let chain: Vec<Assertion> =
            failed.call.chain().filter_map(|call| table.assertion(call)).collect();
        let runner = *chain
            .iter()
            .find(|link| link.check() == Check::Throws && link.actual_position().is_some())?;
        let is_about_type = failed.call == runner.call
            || (failed.check() == Check::InstanceOf && failed.call.receiver() == Some(runner.call));
        let names_class = |link: &&Assertion| {
            matches!(link.check(), Check::Throws | Check::InstanceOf) && link.expected().is_some()
        };
        let later = runner
            .call
            .ancestors()
            .filter_map(|call| table.assertion(call))
            .take_while(|link| link.call.chain().any(|call| call == runner.call));
        let links: Vec<Assertion> = chain.iter().copied().chain(later).collect();
        let class = links.iter().find(names_class).and_then(|link| link.expected());
        let body = runner.actual()?.child("body").or(runner.actual())?;
        let code = if body.is("BLOCK") { body.list("statements") } else { vec![body] };
        is_about_type.then_some(Self { form: Form::Call(runner), class, code })
    }

    fn of_try(scene: &Scene<'a>, statement: Node<'a>) -> Option<Self> {
        let class = statement.child("catches")?.child("parameter")?.child("type")?;
        let mut code = statement.child("block")?.list("statements");
        let is_fail = |node: &Node<'a>| match node.child("expression") {
            Some(call) if node.is("THROW") => call.type_name().contains("Assertion"),
            Some(call) => {
                scene.table().assertion(call).is_some_and(|found| found.check() == Check::Fail)
                    || call.name() == "fail"
            }
            None => false,
        };
        // A `catch` that returns leaves the `fail` to the statement after the `try`.
        let returns = statement.child("catches")?.descendants().any(|node| node.is("RETURN"));
        let after = statement
            .following_statements()
            .first()
            .copied()
            .filter(|next| returns && is_fail(next));
        let fail = code.pop_if(|last| is_fail(last)).or(after)?;
        Some(Self { form: Form::Try { statement, fail }, class: Some(class), code })
    }

    fn of_method(scene: &Scene<'a>) -> Option<Self> {
        let method = scene.test_method()?;
        let body = method.child("body")?;
        let test = method.annotations().into_iter().find(|annotation| annotation.name() == "Test");
        if let Some(class) = test.and_then(expected_class) {
            return Some(Self {
                form: Form::Annotation(class.parent()?),
                class: Some(class),
                code: body.list("statements"),
            });
        }
        let mut calls = body.descendants().filter_map(|call| scene.table().assertion(call));
        let rule =
            calls.find(|found| found.check() == Check::WillThrow && scene.has_run(found.call))?;
        Some(Self {
            form: Form::Rule(rule.call),
            class: rule.expected(),
            code: rule.call.statement()?.following_statements(),
        })
    }
}
