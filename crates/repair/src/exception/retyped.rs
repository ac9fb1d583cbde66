//! The expected exception is now of another class.

use mendel_java::edit::Edit;
use mendel_java::recording::Thrown;
use mendel_java::syntax::Node;
use mendel_java::value::{TypeName, Value};

use super::expected::{Expected, Form};
use crate::expectation;
use crate::proposal::{Proposal, intent};
use crate::scene::Scene;

const ELSEWHERE: &str = "the exception comes from an earlier statement than the one under test";

/// `None` if the class is still right, so that the failure must be about something else.
pub fn proposals<'a>(
    scene: &'a Scene<'a>,
    expected: &Expected<'a>,
    raised: &Thrown,
) -> Option<Vec<Proposal>> {
    let named = expected.class.map(|class| {
        class.child("expression").filter(|_| class.class_literal().is_some()).unwrap_or(class)
    });
    let old = named.and_then(Node::symbol).filter(|symbol| symbol.is_class());
    if let (Form::Rule(rule), Some(old)) = (&expected.form, old)
        && raised.is_a(&old.class)
    {
        return Some(expectation::for_expected_message(scene, *rule, raised));
    }
    let anchor = expected.code.first()?;
    let writer = scene.writer(*anchor);
    let Some(new) = raised.classes.iter().find(|class| writer.can_name(class)) else {
        return Some(Vec::new());
    };
    let found = match (named, old) {
        // Naming a superclass would also let the old exception pass.
        (_, Some(old)) if old.supertypes.contains(&new.binary) => Vec::new(),
        (Some(named), Some(_)) => renamed(scene, expected, named, new).into_iter().collect(),
        (Some(union), None) if union.is("UNION_TYPE") => Vec::new(),
        (Some(variable), None) => {
            expectation::for_class(scene, variable, &Value::Class { class: new.clone() })
        }
        (None, _) => named_in_method(scene, expected, new).into_iter().collect(),
    };
    let last = expected.code.last()?;
    let is_from_last =
        last.is("MEMBER_REFERENCE") || expected.code.len() == 1 || scene.has_run(*last);
    Some(
        found
            .into_iter()
            .map(|found| if is_from_last { found } else { found.needing_choice(ELSEWHERE) })
            .collect(),
    )
}

fn renamed<'a>(
    scene: &Scene<'a>,
    expected: &Expected<'a>,
    named: Node<'a>,
    new: &TypeName,
) -> Option<Proposal> {
    let writer = scene.writer(named);
    let name = writer.class(new)?;
    let holder = match &expected.form {
        Form::Call(assertion) => assertion.call.parent().and_then(|parent| {
            let assigned =
                parent.child("variable").and_then(|target| scene.version.declaration(target));
            assigned
                .unwrap_or(parent)
                .child("type")
                .filter(|declared| declared.unit.path == named.unit.path)
        }),
        _ => None,
    };
    let places = holder
        .filter(|declared| declared.same_symbol(named) && declared.text() != "var")
        .into_iter()
        .chain([named]);
    let patch = writer.patch(places.map(|place| Edit::replace(place.span(), &name)))?;
    Some(Proposal::new(patch, intent::WHOLE).described(format!(
        "expects {} instead of {}",
        new.simple(),
        named.name()
    )))
}

/// AssertJ's `assertThatIllegalStateException()` has the class in its name.
fn named_in_method<'a>(
    scene: &Scene<'a>,
    expected: &Expected<'a>,
    new: &TypeName,
) -> Option<Proposal> {
    let Form::Call(assertion) = &expected.form else { return None };
    let opening = assertion.call.chain().last()?;
    let old = opening.name().strip_prefix("assertThat").filter(|old| old.ends_with("Exception"))?;
    let writer = scene.writer(opening);
    let class = Edit::insert(opening.span().end - 1, format!("{}.class", writer.class(new)?));
    let is_wider = ["RuntimeException", "Exception", "Throwable"].contains(&new.simple());
    let patch = writer
        .patch([writer.rename_call(opening, "assertThatExceptionOfType"), class])
        .filter(|_| !is_wider)?;
    Some(
        Proposal::new(patch, intent::WHOLE)
            .described(format!("expects {} instead of {old}", new.simple())),
    )
}
