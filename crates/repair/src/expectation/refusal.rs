//! Says why a failure got no proposal.

use mendel_java::assertions::Check;
use mendel_java::names::simple_name;
use mendel_java::recording::Thrown;
use mendel_java::syntax::Node;

use super::flow::Nature;
use super::rewrite::Rewriter;
use crate::exception::Expected;
use crate::scene::Scene;

/// `raised` is the exception that the code under test threw, if it did.
pub fn why_none<'a>(scene: &'a Scene<'a>, raised: Option<&Thrown>) -> String {
    if let Some(raised) = raised {
        let class = simple_name(raised.class_name());
        return match Expected::find(scene) {
            Some(_) => format!(
                "it now gets {class}, and expecting that would widen or blur what the test checks"
            ),
            None => format!("{class} is now thrown before the test gets to what it checks"),
        };
    }
    let innermost = scene
        .frames
        .iter()
        .enumerate()
        .find_map(|(depth, frame)| Some((depth, *scene.failed_assertions(*frame).last()?)));
    let Some((depth, assertion)) = innermost else {
        let call = scene
            .frames
            .iter()
            .find_map(|frame| frame.calls().pop().filter(|call| !call.is("NEW_CLASS")));
        return match call {
            Some(call) => format!(
                "`{}` is not in the table of assertions; a helper of the project's own can be added in mendel.toml",
                call.name()
            ),
            None => "the failure comes from outside the test's own source".into(),
        };
    };
    let mut parts = assertion.expected().into_iter().flat_map(Node::descendants);
    let is_unknown = |part: &Node| {
        scene.table().is_assertion_call(*part) && scene.table().assertion(*part).is_none()
    };
    if let Some(matcher) = parts.find(is_unknown).filter(|_| assertion.check() == Check::Matches) {
        return format!("the matcher `{}` is not in the table of assertions", matcher.name());
    }
    let rewriter = Rewriter::new(scene, depth);
    match assertion.expected().map(|expected| rewriter.nature(expected)) {
        _ if assertion.check() == Check::Fail && depth + 1 < scene.frames.len() => "it reaches a call of `fail` in a helper; an [[assertion]] in mendel.toml can say what that helper checks",
        _ if assertion.check() == Check::Fail => "it reaches a call of `fail`, which holds no value to change",
        _ if !scene.has_fuel() => "its expectation is computed in too many steps to follow",
Some(Nature::FromCode) => "it compares two results of the code under test, so there is no written expectation to change",
        _ => "the new value cannot be written in the place of the old one without changing an input",
    }
    .into()
}
