//! A helper of the tests that looks for a given text in another, and calls `fail` if it finds none.
//! Its one assertion holds no value, so the values are read where the helper is called.

use mendel_java::assertions::Check;
use mendel_java::recording::Event;
use mendel_java::syntax::Node;
use mendel_java::value::Value;

use super::rewrite::Rewriter;
use super::substring::Anchor;
use crate::proposal::Proposal;
use crate::scene::{Halt, Scene};

const SEARCHES: [(&str, Anchor); 4] = [
    ("contains", Anchor::Anywhere),
    ("indexOf", Anchor::Anywhere),
    ("startsWith", Anchor::Start),
    ("endsWith", Anchor::End),
];

pub fn for_searching_helper<'a>(scene: &'a Scene<'a>) -> Result<Vec<Proposal>, Halt> {
    let Some((call, anchor)) = call_of_helper(scene) else { return Ok(Vec::new()) };
    let (rewriter, mut found) = (Rewriter::new(scene, 1), Vec::new());
    for node in call.arguments() {
        let Some(old @ Value::String { .. }) = rewriter.constant(node) else { continue };
        let new = scene.read(call, |event| counterpart(event, anchor, &old))?;
        found.extend(new.into_iter().flat_map(|new| rewriter.substring(node, &old, &new)));
    }
    Ok(found)
}

fn call_of_helper<'a>(scene: &'a Scene<'a>) -> Option<(Node<'a>, Anchor)> {
    let [inner, outer, ..] = scene.frames[..] else { return None };
    let mut assertions = inner.assertions(scene.table()).into_iter();
    let helper = assertions.find(|it| it.check() == Check::Fail)?.call.member()?;
    let anchor = helper.descendants().find_map(|node| {
        let is_of_string = node.is_call() && node.symbol()?.class == "java.lang.String";
        SEARCHES.iter().find(|it| is_of_string && it.0 == node.name()).map(|it| it.1)
    })?;
    Some((outer.calls().into_iter().find(|call| call.same_symbol(helper))?, anchor))
}

/// What `old` has become in another argument, which is a text or an exception.
fn counterpart(call: &Event, anchor: Anchor, old: &Value) -> Option<Value> {
    let sought = old.as_string()?.to_string().to_lowercase();
    let others = call.arguments.iter().filter(|it| it.items().is_none() && !it.same_as(old));
    let texts = Vec::from_iter(others.filter_map(Value::to_text));
    // Where the text is still there, the helper objects to something else, or to the text itself.
    if texts.iter().any(|it| it.to_string().to_lowercase().contains(&sought)) {
        return None;
    }
    texts.into_iter().find_map(|text| anchor.counterpart(old, &Value::String { text }))
}
