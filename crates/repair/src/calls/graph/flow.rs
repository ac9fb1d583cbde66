//! Builds a method's graph from its invalid operations, backwards through variables and fixtures.

use mendel_java::syntax::Node;

use super::invalid::{Invalid, is_statement, operands};
use super::model::{Call, Graph, Operand, Reusable, Role};
use crate::calls::flow::is_local;

/// A larger graph has too many repairs for a few runs to tell them apart.
const MOST_CALLS: usize = 48;

struct Builder<'i, 'a> {
    invalid: &'i Invalid<'a>,
    graph: Graph<'a>,
    /// The calls that are being added, since fields can be made from one another.
    open: Vec<Node<'a>>,
}

impl<'a> Invalid<'a> {
    /// The graph that keeps all valid calls and, if invalid ones set up a valid object, the graph
    /// in which that object is made anew.
    pub fn graphs(&self, member: Node<'a>) -> Vec<Graph<'a>> {
        let remade = Vec::from_iter(member.descendants().filter(|it| self.is_set_up(*it)));
        let variants = [Some(Vec::new()), Some(remade).filter(|it| !it.is_empty())];
        variants.into_iter().flatten().filter_map(|remade| self.graph(member, remade)).collect()
    }

    fn graph(&self, member: Node<'a>, remade: Vec<Node<'a>>) -> Option<Graph<'a>> {
        let graph = Graph { member, reusable: Vec::new(), calls: Vec::new(), carriers: Vec::new() };
        let mut builder = Builder { invalid: self, graph, open: Vec::new() };
        remade.into_iter().try_for_each(|it| builder.remake(it))?;
        let mut roots = Vec::from_iter(member.descendants().filter(|it| self.is_root(*it)));
        roots.sort_by_key(|it| it.span().end);
        for root in roots {
            builder.add(root)?;
        }
        builder.add_spare_values();
        Some(builder.graph).filter(|it| !it.calls.is_empty())
    }
}

impl<'a> Builder<'_, 'a> {
    fn position(&self, node: Node<'a>) -> Option<usize> {
        self.graph.calls.iter().position(|it| it.node == node)
    }

    /// `None` if the call, or one that leads to it, has no place in a graph.
    fn add(&mut self, node: Node<'a>) -> Option<usize> {
        let (invalid, world) = (self.invalid, self.invalid.world);
        let role = if is_statement(node) {
            Role::Acts
        } else if invalid.only_feeds(node) {
            Role::Feeds
        } else {
            let seen = world.target_of(node).unwrap_or(node).static_type();
            (!invalid.classes.contains(seen.name())).then_some(())?;
            Role::Gives(world.diff.new_type(&seen))
        };
        self.add_as(node, role, None)
    }

    /// `receiver` is the call that makes the receiver, if that is a valid one.
    fn add_as(&mut self, node: Node<'a>, role: Role, receiver: Option<usize>) -> Option<usize> {
        if let Some(known) = self.position(node) {
            return Some(known);
        }
        let world = self.invalid.world;
        let is_writable = std::ptr::eq(node.unit, self.graph.member.unit)
            && node.child("classBody").is_none()
            && !matches!(node.name(), "super" | "this");
        if !is_writable || self.open.contains(&node) || self.graph.calls.len() > MOST_CALLS {
            return None;
        }
        self.open.push(node);
        let operation = world.used_operation(node).or_else(|| world.operation(node))?;
        let mut call = Call {
            node,
            operation,
            operands: Vec::new(),
            effects: Vec::new(),
            role,
            holder: world.target_of(node),
        };
        let names = call.operation.parameters.iter().map(|it| it.name.clone());
        let purposes = Vec::from_iter(
            call.operation.has_receiver().then(String::new).into_iter().chain(names),
        );
        for (position, value) in operands(node).into_iter().enumerate() {
            let purpose = purposes.get(position).or(purposes.last()).cloned().unwrap_or_default();
            let operand = match receiver.filter(|_| position == 0) {
                Some(made) => Operand::Affected(made),
                None => self.operand(value, purpose, &mut call.effects)?,
            };
            call.operands.push(operand);
        }
        self.open.pop();
        self.graph.calls.push(call);
        Some(self.graph.calls.len() - 1)
    }

    fn operand(
        &mut self,
        value: Node<'a>,
        purpose: String,
        effects: &mut Vec<usize>,
    ) -> Option<Operand> {
        let invalid = self.invalid;
        if invalid.is_call(value) && invalid.only_feeds(value) {
            return self.add(value).map(Operand::Affected);
        }
        let Some((variable, made)) = invalid.carrier(value) else {
            return self.reuse(value, purpose).map(Operand::Reused);
        };
        let source = self.add(made)?;
        if !self.graph.carriers.contains(&variable) {
            self.graph.carriers.push(variable);
        }
        let is_earlier = |it: &Node| match it.member() == value.member() {
            true => it.span().end <= value.span().start,
            false => it.member() == made.member(),
        };
        let takers = invalid.reads(variable).into_iter().filter_map(|it| invalid.taker(it));
        for statement in takers.filter(|it| is_statement(*it) && is_earlier(it)) {
            effects.push(self.add(statement)?);
        }
        Some(Operand::Affected(source))
    }

    /// `None` for a value that cannot be written in the graph's method.
    fn reuse(&mut self, node: Node<'a>, purpose: String) -> Option<usize> {
        let is_foreign = !self.graph.member.holds(node) && node.descendants().any(is_local);
        if is_foreign || self.invalid.classes.contains(node.static_type().name()) {
            return None;
        }
        let values = &mut self.graph.reusable;
        let known = values.iter().position(|it| node.is_variable() && it.node.same_symbol(node));
        Some(known.unwrap_or_else(|| {
            values.push(Reusable { node, of: self.invalid.world.type_of(node), purpose });
            values.len() - 1
        }))
    }

    fn remake(&mut self, variable: Node<'a>) -> Option<()> {
        let (statements, next) = self.invalid.setting_up(variable);
        let made = self.add_as(variable.child("initializer")?, Role::Feeds, None)?;
        let effects = statements.into_iter().map(|it| self.add_as(it, Role::Acts, Some(made)));
        let effects = effects.collect::<Option<_>>()?;
        self.graph.carriers.push(variable);
        self.graph.calls.push(Call {
            node: next?,
            operation: self.graph.calls[made].operation.clone(),
            operands: vec![Operand::Affected(made)],
            effects,
            role: Role::Remakes(self.invalid.world.type_of(variable)),
            holder: Some(variable),
        });
        Some(())
    }

    /// The objects of main code that the test has made, and not given to any invalid call.
    fn add_spare_values(&mut self) {
        let (world, graph) = (self.invalid.world, &mut self.graph);
        let first =
            graph.calls.iter().find(|it| it.role != Role::Feeds && graph.member.holds(it.node));
        for variable in first.map(|it| world.variables_at(it.node)).unwrap_or_default() {
            let is_known = graph.carriers.contains(&variable)
                || graph.reusable.iter().any(|it| it.node.same_symbol(variable));
            if !is_known && world.diff.new.class(variable.static_type().name()).is_some() {
                let purpose = variable.name().into();
                graph.reusable.push(Reusable {
                    node: variable,
                    of: world.type_of(variable),
                    purpose,
                });
            }
        }
    }
}
