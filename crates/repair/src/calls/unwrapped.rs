//! A method that gave a wrapper now gives the very thing that the tests took out of it.

use mendel_java::syntax::Node;
use mendel_java::types::{OBJECT, Type};

use super::flow::is_local;
use super::uses::qualifier;
use super::world::World;

/// What one call of such a method has around it, and needs no longer.
pub struct Unwrapping<'a> {
    pub content: Type,
    /// The uses of the one accessor, which are all that happens to the wrapper.
    pub reads: Vec<Node<'a>>,
    pub holder: Option<Node<'a>>,
}

impl<'a> Unwrapping<'a> {
    /// Whether the node goes with the wrapper, and so needs no fix of its own.
    pub fn covers(&self, node: Node<'a>) -> bool {
        let declared = self.holder.and_then(|it| it.child("type"));
        self.reads.contains(&node) || declared.is_some_and(|it| it.holds(node))
    }
}

impl<'a> World<'a> {
    pub fn unwrapping(&self, call: Node<'a>) -> Option<Unwrapping<'a>> {
        let api = self.diff.new;
        let old = self.operation(call).filter(|_| call.is("METHOD_INVOCATION"))?;
        let new = self.diff.survivor(&old, &old.owner)?;
        let bindings = qualifier(call).map(|it| api.bindings(&self.type_of(it), &new.owner));
        let content = new.result.substituted(&bindings.unwrap_or_default());
        let holder = self.target_of(call);
        let values = match holder {
            Some(it) if is_local(it) && self.definitions(it) == [call] => self.uses_of(it),
            Some(_) => return None,
            None => vec![call],
        };
        let reads: Vec<Node> = values.into_iter().map(read_of).collect::<Option<_>>()?;
        let first = *reads.first()?;
        let wanted = self.type_of(first);
        let gives_it = self.fits(&content, &wanted) && wanted.name() != OBJECT
            || content.name() == wanted.name();
        let is_still_there = api.members(content.name()).iter().any(|it| it.name == first.name());
        (gives_it && !is_still_there && reads.iter().all(|it| it.same_symbol(first)))
            .then_some(Unwrapping { content, reads, holder })
    }
}

/// The call without arguments, or the field, that is read from a value.
fn read_of(value: Node) -> Option<Node> {
    let member = value.parent().filter(|it| it.is("MEMBER_SELECT") && it.role() != "variable")?;
    let read = if member.role() == "methodSelect" { member.parent()? } else { member };
    let is_used = read.parent().is_some_and(|it| !it.is("EXPRESSION_STATEMENT"));
    (is_used && read.arguments().is_empty()).then_some(read)
}
