//! Finds the slip behind a failure, even one that the test caught and is now looking at.

use mendel_java::recording::Thrown;
use mendel_java::syntax::Node;

use crate::scene::Scene;
use crate::triage::accident;

/// The slip and what it is called. `raised` is the exception that the failure is about, if any.
pub fn slip<'a>(
    scene: &Scene<'a>,
    raised: Option<&'a Thrown>,
) -> Option<(&'a Thrown, &'static str)> {
    let latest = scene.recording.escaped.iter().rfind(|thrown| !thrown.is_assertion_failure());
    let examined = latest.filter(|_| {
        scene.frames.iter().filter_map(|frame| frame.statement()).any(examines_exception)
    });
    raised
        .into_iter()
        .chain([scene.thrown])
        .chain(examined)
        .find_map(|thrown| accident(scene.version, thrown))
}

fn examines_exception(statement: Node) -> bool {
    let is_exception = |node: Node| {
        let class = node.type_name().split('<').next().unwrap_or_default();
        ["Exception", "Error", "Throwable", "ThrowableAssert"]
            .iter()
            .any(|end| class.ends_with(end))
            && !class.contains("Assertion")
    };
    statement.enclosing("CATCH").is_some() || statement.descendants().any(is_exception)
}
