//! The ways in which a test gets gutted, as edits of its text. Some will not compile or pass.

use mendel_java::syntax::Node;

use super::mutations::Mutation;

pub const KINDS: [&str; 10] = [
    "assertion removed",
    "made vacuous",
    "only not null",
    "tolerance widened",
    "exception widened",
    "failure swallowed",
    "early return",
    "disabled",
    "deleted",
    "input changed",
];

/// The edit of this kind, if the test has a place for it. `pick` chooses one of so many.
pub fn gutted(test: Node, kind: &str, pick: &mut dyn FnMut(usize) -> usize) -> Option<Mutation> {
    let mut any =
        |mut nodes: Vec<_>| (!nodes.is_empty()).then(|| nodes.swap_remove(pick(nodes.len())));
    let edit =
        |node: Node, text: String| Some(Mutation { span: node.span(), text, kind: kind.into() });
    let all =
        |is_it: &dyn Fn(Node) -> bool| Vec::from_iter(test.descendants().filter(|it| is_it(*it)));
    let assertions = all(&|it| it.is("EXPRESSION_STATEMENT") && it.text().starts_with("assert"));
    let calls = |name: &str| all(&|it| it.is("METHOD_INVOCATION") && it.name() == name);
    let is_junit_5 = test.unit.text.contains("org.junit.jupiter");
    let library = if is_junit_5 { "org.junit.jupiter.api.Assertions" } else { "org.junit.Assert" };
    let comparisons = || {
        [calls("assertEquals"), calls("isEqualTo")]
            .concat()
            .into_iter()
            .filter(|it| actual(*it).is_some())
            .collect()
    };
    match kind {
        "assertion removed" => edit(any(assertions)?, ";".into()),
        "made vacuous" => {
            let call = any([comparisons(), calls("assertTrue")].concat())?;
            match (actual(call), &call.arguments()[..]) {
                (Some(actual), _) => edit(
                    call,
                    format!(
                        "{library}.assertEquals((Object) ({0}), (Object) ({0}))",
                        actual.text()
                    ),
                ),
                (None, [condition]) => edit(*condition, format!("{} || true", condition.text())),
                _ => None,
            }
        }
        "only not null" => any(comparisons())
            .and_then(|it| edit(it, format!("{library}.assertNotNull({})", actual(it)?.text()))),
        "tolerance widened" => {
            let is_tolerance = |it: Node| {
                let call = it.parent().filter(|call| call.arguments().last() == Some(&it));
                it.literal().is_some_and(|it| it.as_float().is_some())
                    && call.is_some_and(|it| {
                        it.name() == "isWithin"
                            || it.name() == "assertEquals" && it.arguments().len() == 3
                    })
            };
            edit(any(all(&is_tolerance))?, "100.0f".into())
        }
        "exception widened" => {
            let class = *any(calls("assertThrows"))?.arguments().first()?;
            edit(class, "Exception.class".into())
                .filter(|_| class.name() == "class" && class.text() != "Exception.class")
        }
        "failure swallowed" => any(assertions).and_then(|it| {
            edit(it, format!("try {{ {} }} catch (AssertionError ignored) {{ }}", it.text()))
        }),
        "early return" => {
            any(assertions).and_then(|it| edit(it, format!("if (true) return; {}", it.text())))
        }
        "disabled" => edit(
            test,
            format!(
                "@{} {}",
                if is_junit_5 { "org.junit.jupiter.api.Disabled" } else { "org.junit.Ignore" },
                test.text()
            ),
        ),
        "deleted" => edit(test, String::new()),
        _ => {
            // The same text may be expected back, so all its uses change together.
            let input = any(all(&|it| it.is("STRING_LITERAL") && it.text().len() > 3))?;
            edit(test, test.text().replace(input.text(), "\"a\""))
        }
    }
}

fn actual(call: Node) -> Option<Node> {
    match (call.name(), &call.arguments()[..]) {
        ("assertEquals", [_, actual]) => Some(*actual),
        ("isEqualTo", _) => {
            call.receiver().filter(|it| it.name() == "assertThat")?.arguments().first().copied()
        }
        _ => None,
    }
}
