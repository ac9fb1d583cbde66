//! The code under test now throws on purpose where the test expected a result.

use mendel_java::edit::Edit;
use mendel_java::layout::{indentation_step, new_line_like, whole_lines};
use mendel_java::recording::Thrown;
use mendel_java::syntax::Node;

use super::expected::PERSONS_CHOICE;
use crate::proposal::{Proposal, intent};
use crate::scene::Scene;

pub fn proposals<'a>(scene: &'a Scene<'a>, raised: &Thrown) -> Vec<Proposal> {
    let Some(thrower) = Thrower::find(scene, raised) else { return Vec::new() };
    let by_library = thrower.proposal(scene, raised, true);
    let by_hand = thrower.proposal(scene, raised, false).map(|proposal| proposal.as_fallback());
    by_library.into_iter().chain(by_hand).collect()
}

/// The statement of the test method that threw, and what goes with its result.
struct Thrower<'a> {
    statement: Node<'a>,
    call: Node<'a>,
    /// The assertions on the result, which give way to the one on the exception.
    checks: Vec<Node<'a>>,
    /// A later assignment to the result's variable, which has to declare it now.
    reuse: Option<Node<'a>>,
}

impl<'a> Thrower<'a> {
    /// `None` if the call that threw only prepares the test, since no test would be left.
    fn find(scene: &Scene<'a>, raised: &Thrown) -> Option<Self> {
        let through_main = raised
            .causes()
            .flat_map(|thrown| &thrown.stack)
            .any(|frame| scene.version.lab.is_main(&frame.class));
        let method = scene.test_method().filter(|_| through_main)?;
        let frame = scene.frames.iter().rfind(|frame| frame.is_in(method))?;
        // In a loop, a branch or a `try` with a `catch`, one `assertThrows` would not say it all.
        let runs_once = |outer: Node| {
            outer.is("BLOCK") || (outer.is("TRY") && outer.child("catches").is_none())
        };
        let statement = frame.statement().filter(|statement| {
            statement.ancestors().skip(1).take_while(|outer| *outer != method).all(runs_once)
        })?;
        let table = scene.table();
        let is_check = |statement: &Node| {
            statement.child("expression").is_some_and(|call| table.is_assertion_call(call))
        };
        let whole = statement.child("initializer").or(statement.child("expression"))?;
        let call = match whole
            .child("expression")
            .filter(|_| whole.is("ASSIGNMENT"))
            .unwrap_or(whole)
        {
            outer if table.is_assertion_call(outer) => {
                let calls_main = |node: &Node| {
                    node.is_call()
                        && node.symbol().is_some_and(|s| scene.version.lab.is_main(&s.class))
                };
                let actual = table.assertion(outer).and_then(|assertion| assertion.actual());
                actual.into_iter().chain([outer]).flat_map(Node::descendants).find(calls_main)?
            }
            call if call.is_call()
                && scene.version.declaration(call).is_none_or(|helper| {
                    !helper.descendants().any(|c| table.is_assertion_call(c))
                }) =>
            {
                call
            }
            _ => return None,
        };
        let result =
            if statement.is("VARIABLE") { Some(statement) } else { whole.child("variable") };
        let (mut checks, mut reuse) = (Vec::new(), None);
        for later in statement.following_statements() {
            let Some(result) =
                result.filter(|result| later.descendants().any(|name| name.same_symbol(*result)))
            else {
                continue;
            };
            if later
                .child("expression")
                .and_then(|set| set.child("variable"))
                .is_some_and(|name| name.same_symbol(result))
            {
                reuse = Some(later).filter(|_| statement.is("VARIABLE"));
                break;
            }
            checks.push(is_check(&later).then_some(later)?);
        }
        let is_last_action = statement.following_statements().iter().all(is_check);
        (is_check(&statement) || !checks.is_empty() || is_last_action).then_some(Self {
            statement,
            call,
            checks,
            reuse,
        })
    }

    fn proposal(&self, scene: &Scene<'a>, raised: &Thrown, by_library: bool) -> Option<Proposal> {
        let writer = scene.writer(self.statement);
        let class = raised.classes.iter().find(|class| writer.can_name(class))?;
        let text = &self.statement.unit.text;
        let mut dialects = writer.dialects(self.statement).into_iter();
        let expectation = if by_library {
            dialects.find_map(|dialect| writer.assert_throws(dialect, class, self.call.text()))?
                + ";"
        } else {
            let fail = dialects.find_map(|dialect| {
                writer.fail(dialect, &format!("Expected {}", class.simple()))
            })?;
            let line = new_line_like(text, self.statement.span().start);
            let inner = format!("{line}{}", indentation_step(text, self.statement.span().start));
            let taken = self.statement.member()?.descendants().any(|node| {
                node.is("VARIABLE") && node.name() == "expected" && node.role() == "statements"
            });
            let name = if taken { "thrown" } else { "expected" };
            format!(
                "try {{{inner}{};{inner}{fail};{line}}} catch ({} {name}) {{{line}}}",
                self.call.text(),
                writer.class(class)?
            )
        };
        let mut edits = vec![Edit::replace(self.statement.span(), expectation)];
        edits.extend(self.checks.iter().map(|check| Edit::delete(whole_lines(text, check.span()))));
        if let Some(reuse) = self.reuse {
            let declared = self.statement.child("type").map_or("var", Node::text);
            edits.push(Edit::insert(reuse.span().start, format!("{declared} ")));
        }
        let proposal = Proposal::new(writer.patch(edits)?, intent::REPLACED)
            .changing_calls()
            .needing_choice(PERSONS_CHOICE);
        Some(proposal.described(format!("expects {} to be thrown", class.simple())))
    }
}
