//! Walks a test, and the helpers that it calls, in the order in which they run.

use mendel_java::assertions::{Check as Rule, Table};
use mendel_java::lexer;
use mendel_java::syntax::Node;
use mendel_java::value::Value;
use mendel_jvm::TestId;

use super::check::{Check, Claim, Muffled, Strength, Test};
use super::claims::Claims;
use super::conditions::{Finding, of_class};
use super::spelling::{Declarations, Scope};

const MOST_CHECKS: usize = 5_000;
const FAILURES: [&str; 5] =
    ["Throwable", "Error", "AssertionError", "AssertionFailedError", "ComparisonFailure"];

struct Reader<'a, 'r> {
    table: &'a Table,
    declarations: &'r Declarations<'a>,
    checks: Vec<Check>,
    /// What holds for all that is still to come in the test, after a `return` or an assumption.
    from_here: Option<Muffled>,
}

#[derive(Clone, Default)]
struct Context<'a> {
    scope: Scope<'a>,
    muffled: Option<Muffled>,
    /// The test's own call of the helper that is being read.
    via: Option<Node<'a>>,
}

/// `None` if the method is no test.
pub fn read<'a>(
    method: Node<'a>,
    table: &'a Table,
    declarations: &Declarations<'a>,
) -> Option<Test> {
    let (symbol, body) = (method.symbol().filter(|_| is_test(method))?, method.child("body")?);
    let mut reader = Reader { table, declarations, checks: Vec::new(), from_here: None };
    let around = Vec::from_iter(method.ancestors().flat_map(Node::annotations));
    let is_conditional =
        |it: &Node| ["Disabled", "Enabled"].iter().any(|start| it.name().starts_with(start));
    let context = Context {
        muffled: around.iter().any(is_conditional).then_some(Muffled::Conditional),
        ..Context::default()
    };
    reader.walk(body, &context);
    let mut data = Vec::new();
    for annotation in method.annotations() {
        if let Some(class) =
            annotation.element("expected").or(annotation.element("expectedExceptions"))
        {
            reader.expect_at_end(body, annotation, class.items().first().copied(), &context);
        } else if annotation.name().ends_with("Source") {
            data.push(declarations.spell(&context.scope.with(annotation)).code);
        }
    }
    let disables = |it: &&Node| {
        matches!(it.name(), "Ignore" | "Disabled")
            || it.element("enabled").is_some_and(|it| it.text() == "false")
    };
    Some(Test {
        id: TestId { class: symbol.class.clone(), method: symbol.name.clone() },
        line: method.child("returnType").unwrap_or(method).line(),
        disabled_by: around.iter().find(disables).map(|it| one_line(*it)),
        checks: reader.checks,
        data,
    })
}

fn is_test(method: Node) -> bool {
    let marks = |it: &Node| {
        let name = it.name();
        name.ends_with("Test") && !name.starts_with("Before") && !name.starts_with("After")
            || ["TestFactory", "TestTemplate", "Theory", "Property"].contains(&name)
    };
    let is_marked = |node: Node| node.annotations().iter().any(marks);
    let class =
        method.parent().filter(|_| method.symbol().is_some_and(|it| it.has_modifier("public")));
    let is_junit_3 = |class: Node| {
        class
            .symbol()
            .is_some_and(|it| it.supertypes.iter().any(|it| it == "junit.framework.TestCase"))
    };
    let is_testng = |class: Node| {
        class.annotations().iter().any(|it| it.name() == "Test") && method.annotations().is_empty()
    };
    method.is("METHOD")
        && (is_marked(method)
            || class.is_some_and(|it| is_testng(it) || is_junit_3(it) && method.is_test_method()))
}

fn one_line(node: Node) -> String {
    const WIDEST: usize = 110;
    let text = node.text().trim_end_matches(';');
    let words =
        Vec::from_iter(text.lines().map(str::trim)).join(" ").replace("( ", "(").replace(" .", ".");
    match words.char_indices().nth(WIDEST) {
        Some((end, _)) => format!("{}…", &words[..end]),
        None => words,
    }
}

impl<'a> Reader<'a, '_> {
    fn walk(&mut self, node: Node<'a>, context: &Context<'a>) {
        if self.checks.len() > MOST_CHECKS {
            return;
        }
        match node.kind() {
            "TRY" => self.attempt(node, context),
            "IF" => self.branch(node, context),
            "ASSERT" => {
                let condition = node
                    .child("condition")
                    .map(|it| self.declarations.condition(context.scope.with(it), true));
                self.add(condition.unwrap_or_default(), node, context);
            }
            "RETURN"
                if context.via.is_none()
                    && node
                        .ancestors()
                        .all(|it| !it.is("LAMBDA_EXPRESSION") && !it.is("NEW_CLASS")) =>
            {
                self.walk_children(node, context);
                let is_sure = context.muffled.is_none() && node.enclosing("CATCH").is_none();
                self.from_here = self.from_here.max(
                    Some(if is_sure { Muffled::Unreachable } else { Muffled::Conditional })
                        .filter(|_| context.muffled != Some(Muffled::Unreachable)),
                );
            }
            "METHOD_INVOCATION" => self.call(node, context),
            _ => self.walk_children(node, context),
        }
    }

    fn walk_children(&mut self, node: Node<'a>, context: &Context<'a>) {
        node.children().for_each(|child| self.walk(child, context));
    }

    fn call(&mut self, call: Node<'a>, context: &Context<'a>) {
        let claims =
            Claims { table: self.table, declarations: self.declarations, scope: &context.scope };
        let (found, name) = (claims.of(call), call.name());
        let is_statement = call.parent().is_some_and(|it| {
            it.is("EXPRESSION_STATEMENT") || it.is("VARIABLE") || it.is("ASSIGNMENT")
        });
        if let Some(found) = found {
            // What is asserted may itself hold assertions, but the links of the chain have been read.
            call.chain().flat_map(Node::arguments).for_each(|it| self.walk(it, context));
            return self.add(found, call, context);
        }
        self.walk_children(call, context);
        let rule = self.table.assertion(call);
        if let Some(helper) = self.declarations.helper(call) {
            let Some((scope, body)) =
                context.scope.entering(helper, call).zip(helper.child("body"))
            else {
                return;
            };
            // Such a helper returns early if all is well.
            let is_silent_return = |it: Node| it.is("RETURN") && it.child("expression").is_none();
            if body.list("statements").last().is_some_and(|it| self.fails(*it))
                && body.descendants().any(is_silent_return)
            {
                let claim = Claim::new(Strength::Unknown, "fail");
                self.add(vec![(claims.arguments(call), claim)], call, context);
            }
            self.walk(body, &Context { scope, via: context.via.or(Some(call)), ..*context });
        } else if let Some(rule) = rule.filter(|it| it.check() == Rule::WillThrow) {
            let body = call.member().and_then(|it| it.child("body")).unwrap_or(call);
            self.expect_at_end(body, call, rule.expected(), context);
        } else if name.starts_with("assum") {
            let is_never = matches!(
                (name, call.arguments().first().map(|it| it.text())),
                ("assumeTrue", Some("false")) | ("assumeFalse", Some("true"))
            );
            self.from_here = self.from_here.max(Some(if is_never {
                Muffled::Unreachable
            } else {
                Muffled::Conditional
            }));
        } else if let ("assertDoesNotThrow", Some(&code)) = (name, call.arguments().first()) {
            self.add(vec![(claims.spell(code), Claim::no_throw())], call, context);
        } else if ["assert", "verify", "expect"].iter().any(|it| name.starts_with(it))
            && is_statement
            && !["assertAll", "assertTimeout"].contains(&name)
        {
            self.add(
                vec![(claims.arguments(call), Claim::new(Strength::Unknown, name))],
                call,
                context,
            );
        } else if is_statement && rule.is_none() {
            self.add(vec![(claims.spell(call), Claim::default())], call, context);
        }
    }

    fn expect_at_end(
        &mut self,
        body: Node<'a>,
        written: Node<'a>,
        class: Option<Node<'a>>,
        context: &Context<'a>,
    ) {
        let subject = self.declarations.spell(&context.scope.with(body));
        self.add(vec![of_class(subject, "throws", class)], written, context);
    }

    /// Whether running it ends the test in failure.
    fn fails(&self, statement: Node) -> bool {
        let call = statement.child("expression").filter(|_| statement.is("EXPRESSION_STATEMENT"));
        let is_false = |it: Node| {
            it.name() == "assertTrue" && it.arguments().iter().any(|it| it.text() == "false")
        };
        statement.is("THROW")
            || call.is_some_and(|it| it.name().starts_with("fail") || is_false(it))
    }

    fn attempt(&mut self, node: Node<'a>, context: &Context<'a>) {
        let statements = node.child("block").map(|it| it.list("statements")).unwrap_or_default();
        let is_quiet = |catch: &Node| !catch.descendants().any(|it| self.fails(it));
        let quiet = Vec::from_iter(node.list("catches").into_iter().filter(is_quiet));
        let types = quiet.iter().filter_map(|it| it.child("parameter")?.child("type"));
        let types =
            Vec::from_iter(types.flat_map(|it| {
                if it.is("UNION_TYPE") { it.children().collect() } else { vec![it] }
            }));
        let ends_well = quiet.iter().any(|it| it.descendants().any(|it| it.is("RETURN")));
        let failure = statements.iter().position(|it| self.fails(*it));
        let fails_later =
            ends_well && node.following_statements().first().is_some_and(|it| self.fails(*it));
        let thrower = statements[..failure.unwrap_or(statements.len())]
            .last()
            .filter(|_| failure.is_some() || fails_later);
        let hides_failures = types.iter().any(|it| FAILURES.contains(&it.name()));
        let mut inner = context.clone();
        if let Some((thrower, class)) = thrower.zip(types.first()) {
            let subject = self.declarations.spell(&context.scope.with(*thrower));
            let found = vec![of_class(subject, "throws", Some(*class))];
            let is_blind = hides_failures
                && failure.is_some()
                && quiet
                    .iter()
                    .all(|it| it.child("block").is_some_and(|it| it.children().count() == 0));
            self.add(
                found,
                *thrower,
                &Context {
                    muffled: context.muffled.max(is_blind.then_some(Muffled::Failures)),
                    ..context.clone()
                },
            );
        } else if !types.is_empty() {
            inner.muffled = inner.muffled.max(Some(if hides_failures {
                Muffled::Failures
            } else {
                Muffled::Exceptions
            }));
        }
        let from_here = self.from_here;
        for child in node.children() {
            self.walk(child, if child.role() == "block" { &inner } else { context });
        }
        self.from_here = if fails_later { from_here } else { self.from_here };
    }

    fn branch(&mut self, node: Node<'a>, context: &Context<'a>) {
        let Some(condition) = node.child("condition").map(|it| context.scope.with(it)) else {
            return;
        };
        let known = match self.declarations.resolved(condition.clone()).node.literal() {
            Some(Value::Boolean { value }) => Some(*value),
            _ => None,
        };
        for (role, holds) in [("thenStatement", true), ("elseStatement", false)] {
            let Some(arm) = node.child(role) else { continue };
            if std::iter::once(arm).chain(arm.list("statements")).any(|it| self.fails(it))
                && known.is_none()
            {
                self.add(self.declarations.condition(condition.clone(), !holds), node, context);
            }
            let muffled = known.map_or(Some(Muffled::Conditional), |value| {
                (value != holds).then_some(Muffled::Unreachable)
            });
            self.walk(arm, &Context { muffled: context.muffled.max(muffled), ..context.clone() });
        }
    }

    fn add(&mut self, found: Vec<Finding>, node: Node<'a>, context: &Context<'a>) {
        let (muffled, line) =
            (context.muffled.max(self.from_here), context.via.unwrap_or(node).line());
        let mut text = one_line(node);
        if let Some(helper) =
            context.via.map(Node::name).filter(|it| lexer::words(&text).all(|word| word != *it))
        {
            text += &format!("` in `{helper}");
        }
        self.checks.extend(found.into_iter().map(|(subject, claim)| Check {
            subject,
            claim,
            muffled,
            text: text.clone(),
            line,
        }));
    }
}
