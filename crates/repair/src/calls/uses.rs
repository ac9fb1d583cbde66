//! Whether one use of a member, or one override of it, can stay as it is on the new code.

use std::sync::Arc;

use mendel_java::api::access;
use mendel_java::sequence::{Kind, Operation};
use mendel_java::syntax::Node;
use mendel_java::types::Type;

use super::change::Change;
use super::world::World;

impl<'a> World<'a> {
    pub(super) fn member_change(&self, node: Node<'a>) -> Option<Change> {
        let operation = self.used_operation(node)?;
        let diff = &self.diff;
        let through = qualifier(node).map(|it| it.static_type().upper_bound().name().to_string());
        let has_left = |class: &String| {
            diff.old.class(class).is_some()
                && !diff.new.extends(&diff.new_name(class), &diff.new_name(&operation.owner))
        };
        let class = through.filter(has_left).unwrap_or_else(|| operation.owner.clone());
        let now = self.resolved_now(node, &operation, &class).filter(|_| !diff.is_replaced(&class));
        if now.is_some_and(|now| self.serves_as(&now, &operation, node)) {
            return self.is_refused(node, "ambiguous").then_some(Change::Ambiguous(operation));
        }
        Some(Change::Member { operation, class })
    }

    /// The loss of the constructor that a subclass calls without saying so.
    pub(super) fn implicit_super_change(&self, node: Node<'a>) -> Option<Change> {
        let class = calls_super_implicitly(node).then(|| node.enclosing_class())??;
        let parent = class.child("extendsClause")?.static_type().name().to_string();
        self.diff.old.class(&parent)?;
        let operation = self.diff.old.method(&parent, "<init>", &[])?;
        let now = self.diff.survivor(&operation, &parent);
        let is_lost = now.is_none_or(|it| it.access & access::PRIVATE != 0)
            && self.diff.new.class(&self.diff.new_name(&parent)).is_some();
        is_lost.then_some(Change::Member { operation, class: parent })
    }

    /// The member of the old API that the node calls, reads, writes or overrides.
    pub fn used_operation(&self, node: Node<'a>) -> Option<Arc<Operation>> {
        let old = self.diff.old;
        let is_assigned = node.role() == "variable"
            && node.parent().is_some_and(|it| it.is("ASSIGNMENT") && it.role() != "arguments");
        let operation = match node.kind() {
            "LAMBDA_EXPRESSION" => {
                let mut members = old.members(old.class(node.static_type().name())?.name.as_str());
                members.retain(|it| it.is_abstract() && it.name != "equals");
                members.pop()
            }
            "ASSIGNMENT" => old.operation_of(
                node.child("variable")?.symbol().filter(|it| it.kind == "FIELD")?,
                true,
            ),
            "METHOD" => self.overridden(node),
            "METHOD_INVOCATION" | "MEMBER_REFERENCE" | "NEW_CLASS" => {
                // A call of a stub's method has to follow the method that the stub overrides.
                let is_own = old.class(&node.symbol()?.class).is_none();
                if is_own { self.overridden(self.declaration(node)?) } else { self.operation(node) }
            }
            _ if node.is_name() && node.role() != "methodSelect" && !is_assigned => {
                self.operation(node).filter(|_| node.enclosing("IMPORT").is_none())
            }
            _ => None,
        };
        operation.filter(|it| old.class(&it.owner).is_some())
    }

    pub fn overridden(&self, method: Node) -> Option<Arc<Operation>> {
        let symbol = method.symbol()?;
        let classes = symbol.overrides.iter().rev().filter_map(|name| self.diff.old.class(name));
        let namesakes = classes.flat_map(|class| self.diff.old.declared_in(class));
        // With type arguments, an override's parameters erase to other types.
        namesakes
            .filter(|it| {
                it.kind == Kind::Method
                    && it.name == symbol.name
                    && it.parameters.len() == symbol.parameters.len()
            })
            .min_by_key(|it| it.erased_parameters() != symbol.parameters)
            .cloned()
    }

    /// The member that javac will find for the same text, if that can be told.
    fn resolved_now(&self, node: Node<'a>, old: &Operation, class: &str) -> Option<Arc<Operation>> {
        let accepts = |new: &Arc<Operation>| {
            let mut pairs = node.arguments().into_iter().zip(&new.parameters);
            let fixed =
                new.parameters.len() - usize::from(new.is_varargs() && !new.parameters.is_empty());
            (new.kind, &new.name) == (old.kind, &old.name)
                && [fixed, new.parameters.len()].contains(&node.arguments().len())
                && pairs.all(|(argument, now)| {
                    !argument.is("NULL_LITERAL")
                        && self.fits(&self.type_of(argument), &Type::named(&now.erased))
                })
        };
        let widened =
            || self.diff.new.members(&self.diff.new_name(class)).into_iter().find(accepts);
        let may_resolve = node.is_call() && !self.is_refused(node, "cant.apply");
        self.diff.survivor(old, class).or_else(|| may_resolve.then(widened)?)
    }

    /// Whether javac rejects the call itself, and not a part of it, with an error of this kind.
    fn is_refused(&self, call: Node<'a>, kind: &str) -> bool {
        let parts = Vec::from_iter(call.receiver().into_iter().chain(call.arguments()));
        let is_own = |position: &usize| !parts.iter().any(|part| part.span().contains(position));
        call.is_call()
            && self.faults_in(call).any(|it| it.code.contains(kind) && is_own(&it.position))
    }

    /// Whether code that used `old` can go on as it is with `new`.
    fn serves_as(&self, new: &Operation, old: &Operation, node: Node) -> bool {
        let api = self.diff.new;
        let is_inherited = node.is("METHOD")
            || node.name() == "super"
            || node.child("classBody").is_some()
            || qualifier(node).is_none_or(|it| it.name() == "super") && !node.is("NEW_CLASS");
        let is_open = new.access & (access::PUBLIC | access::PROTECTED) != 0;
        let is_visible = api.can_use(new, &node.unit.header.package) || (is_inherited && is_open);
        let is_checked = |name: &&String| api.is_checked_exception(name);
        let was_thrown = old.throws.iter().map(|name| self.diff.new_name(name)).collect::<Vec<_>>();
        let is_body = node.is("METHOD") || node.is("LAMBDA_EXPRESSION");
        let throws_alike =
            new.throws.iter().filter(is_checked).all(|it| is_body || was_thrown.contains(it))
                && was_thrown.iter().filter(is_checked).all(|it| new.throws.contains(it));
        let was = self.diff.new_type(&old.result);
        let result_fits = match node.kind() {
            "METHOD" => self.fits(&was, &new.result) && was.is_void() == new.result.is_void(),
            _ => was.is_void() || old.kind == Kind::Constructor || self.fits(&new.result, &was),
        };
        let is_retyped = old
            .parameters
            .iter()
            .zip(&new.parameters)
            .any(|(was, now)| !self.fits(&self.diff.new_type(&was.declared), &now.declared));
        is_visible
            && throws_alike
            && result_fits
            && !(is_retyped && self.is_cut(node))
            && (new.is_static() || !old.is_static())
    }
}

/// What stands before the dot or the two colons of a member's use.
pub fn qualifier(site: Node) -> Option<Node> {
    match site.kind() {
        "METHOD_INVOCATION" => site.receiver(),
        "MEMBER_SELECT" => site.child("expression"),
        "MEMBER_REFERENCE" => site.child("qualifierExpression"),
        "ASSIGNMENT" => qualifier(site.child("variable")?),
        _ => None,
    }
}

/// Whether it is the body of a constructor that starts with neither `super` nor `this`, or the
/// superclass of a class that declares no constructor.
pub fn calls_super_implicitly(node: Node) -> bool {
    let is_constructor = |it: Node| it.is("METHOD") && it.name() == "<init>";
    let delegates = |it: Node| it.is_call() && matches!(it.name(), "super" | "this");
    match node.role() {
        "body" => node.parent().is_some_and(is_constructor) && !node.descendants().any(delegates),
        "extendsClause" => node.parent().is_some_and(|it| !it.children().any(is_constructor)),
        _ => false,
    }
}
