//! The chained setters of a class have moved to its builder. A chain of them is one site, since
//! only its start and its end have to change.

use std::iter::successors;
use std::sync::Arc;

use mendel_java::api::similarity::of_words;
use mendel_java::sequence::{Kind, Operation, Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;

use super::world::World;

pub struct Chain<'a> {
    /// The object that the first setter was called on.
    pub root: Node<'a>,
    /// The builder in the root's place, which is its `Receiver` input. `None` if it gives one now.
    pub start: Option<Term>,
    /// Each call, first to last, with the builder's method for it.
    pub setters: Vec<(Node<'a>, Arc<Operation>)>,
    pub finish: Arc<Operation>,
}

impl<'a> Chain<'a> {
    pub fn end(&self) -> Option<Node<'a>> {
        self.setters.last().map(|(call, _)| *call)
    }

    /// Whether the root goes with the chain, and so needs no fix of its own.
    fn absorbs_root(&self) -> bool {
        self.start.as_ref().is_none_or(Term::is_closed)
    }
}

impl<'a> World<'a> {
    /// The chain that rewrites this call, if it can be written at all.
    pub fn chain_with(&self, call: Node<'a>) -> Option<Chain<'a>> {
        let next = |it: &Node<'a>| {
            let outer = it.parent()?.parent().filter(|outer| outer.receiver() == Some(*it))?;
            self.moved_setter(outer).map(|_| outer)
        };
        let chain =
            self.chain_to(successors(Some(call).filter(|it| it.is_call()), next).last()?)?;
        (chain.root != call || chain.absorbs_root()).then_some(chain)
    }

    fn chain_to(&self, end: Node<'a>) -> Option<Chain<'a>> {
        let mut setters =
            Vec::from_iter(end.chain().map_while(|it| Some((it, self.moved_setter(it)?))));
        setters.reverse();
        let (first, setter) = setters.first()?;
        let (root, builder) = (first.receiver()?, setter.owner.clone());
        let class = self.diff.new_name(&self.operation(*first)?.owner);
        // A statement is there for its effect on the object, which a builder does not have.
        let is_used = !end.parent()?.is("EXPRESSION_STATEMENT");
        if !is_used || setters.iter().any(|(_, it)| it.owner != builder) {
            return None;
        }
        let made = self.operation(root).filter(|_| root.is_call());
        let now = made.and_then(|it| self.diff.survivor(&it, &it.owner));
        let start = match now.is_some_and(|it| it.erased_result() == builder) {
            true => None,
            false => Some(self.start_of_builder(root, &class, &setters)?),
        };
        Some(Chain { root, start, finish: self.finish_of(&builder, &class)?, setters })
    }

    fn start_of_builder(
        &self,
        root: Node<'a>,
        class: &str,
        setters: &[(Node<'a>, Arc<Operation>)],
    ) -> Option<Term> {
        let api = self.diff.new;
        let is_plain_new = root.is("NEW_CLASS")
            && root.arguments().is_empty()
            && root.child("classBody").is_none();
        let changes_object = |call: Node| {
            self.operation(call).is_some_and(|it| {
                let mut results = self.diff.old.body(&it).results.iter();
                results.any(|it| it.slot() == Some(&Slot::Receiver))
            })
        };
        // Whoever else holds the object would not see what is done to a copy.
        let may_be_shared = !root.is("NEW_CLASS")
            && !self.operation(root).is_some_and(|it| {
                let made = self.diff.old.body(&it).only_expression().and_then(Term::operation);
                made.is_some_and(|it| it.kind == Kind::Constructor)
            });
        if may_be_shared && setters.iter().any(|(call, _)| changes_object(*call)) {
            return None;
        }
        let object = Term::Input(Slot::Receiver, Type::named(class));
        let start = |it: &Arc<Operation>| match (it.has_receiver(), &it.erased_parameters()[..]) {
            (false, []) if is_plain_new => Some(Term::apply(it, [])),
            (true, []) if it.owner == class => Some(Term::apply(it, [object.clone()])),
            (false, [only]) if *only == class => Some(Term::apply(it, [object.clone()])),
            _ => None,
        };
        let producers = api.producers_of(&setters.first()?.1.owner).iter();
        let usable =
            producers.filter(|it| !it.is_field() && api.can_use(it, &root.unit.header.package));
        usable
            .filter_map(|it| Some((start(it)?, it.kind == Kind::Constructor)))
            .min_by_key(|(term, is_constructor)| (!term.is_closed(), *is_constructor))
            .map(|(term, _)| term)
    }

    fn moved_setter(&self, call: Node<'a>) -> Option<Arc<Operation>> {
        let old = call.is("METHOD_INVOCATION").then(|| self.operation(call))??;
        self.setter_of_builder(&old)
            .filter(|it| self.diff.new.can_use(it, &call.unit.header.package))
    }

    /// For a method that gave an object of its own class and is gone: its namesake in a builder.
    pub fn setter_of_builder(&self, old: &Operation) -> Option<Arc<Operation>> {
        let (diff, api) = (&self.diff, self.diff.new);
        let is_chained = old.kind == Kind::Method
            && old.has_receiver()
            && old.erased_result() == old.owner
            && diff.old.class(&old.owner).is_some()
            && !diff.is_class_removed(&old.owner);
        if !is_chained || diff.survivor(old, &old.owner).is_some() {
            return None;
        }
        let is_like = |it: &Arc<Operation>| {
            it.kind == Kind::Method
                && it.has_receiver()
                && it.erased_result() == it.owner
                && of_words(&it.name, &old.name) == 1.0
                && diff.has_same_parameters(old, it)
        };
        // One that was only renamed is still the class's own.
        if api.members(&old.owner).iter().any(is_like) {
            return None;
        }
        let finishes = api.producers_of(&old.owner).iter().filter(|it| is_finish(it));
        let members = finishes.flat_map(|it| api.members(&it.owner));
        members.filter(is_like).min_by_key(|it| it.name != old.name)
    }

    fn finish_of(&self, builder: &str, class: &str) -> Option<Arc<Operation>> {
        let mut producers = self.diff.new.producers_of(class).iter();
        producers.find(|it| it.owner == builder && is_finish(it)).cloned()
    }
}

fn is_finish(operation: &Operation) -> bool {
    operation.kind == Kind::Method
        && operation.has_receiver()
        && operation.parameters.is_empty()
        && operation.owner != operation.erased_result()
        && matches!(operation.name.as_str(), "build" | "create" | "make" | "finish" | "done")
}
