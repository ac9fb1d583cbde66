//! Writes a repaired graph: new values where valid code needs them, variables for new objects,
//! and nothing of what only led from one invalid call to another.

use std::collections::BTreeMap;

use mendel_java::layout::{new_line_like, whole_lines};
use mendel_java::names::simple_name;
use mendel_java::rewrite::Code;
use mendel_java::sequence::{Slot, Term};
use mendel_java::syntax::Node;
use mendel_java::types::Type;
use mendel_java::writer::Position;

use super::draft::{Draft, Pen};
use super::inputs::placed;
use super::locals::{self, Local};
use crate::calls::flow::is_local;
use crate::calls::graph::{Graph, Role, Wiring, taken};
use crate::calls::world::World;

struct Rewiring<'p, 'a> {
    pen: &'p Pen<'a>,
    graph: &'p Graph<'a>,
    wiring: &'p Wiring,
    locals: Vec<Local<'a>>,
}

impl Draft {
    /// `None` unless all of it can be written.
    pub fn rewired<'a>(world: &'a World<'a>, graph: &Graph<'a>, wiring: &Wiring) -> Option<Self> {
        let pen = Pen::new(world, &[]);
        let locals = locals::of(graph, wiring, world.diff.new);
        let rewiring = Rewiring { pen: &pen, graph, wiring, locals };
        rewiring.declare_locals()?;
        rewiring.replace_calls()?;
        rewiring.remove_carriers()?;
        Some(pen.finish())
    }
}

impl<'a> Rewiring<'_, 'a> {
    fn replace_calls(&self) -> Option<()> {
        for (index, call) in self.graph.calls.iter().enumerate() {
            let term = self.wiring.terms.get(&index).filter(|_| self.graph.member.holds(call.node));
            match (&call.role, term) {
                (Role::Gives(_) | Role::Acts, Some(term)) => {
                    self.pen.replace(call.node, self.code(term)?)
                }
                (Role::Acts, None) => self.remove(call.node.statement()?),
                _ => Some(()),
            }?;
        }
        let (api, unit) = (self.pen.world.diff.new, self.graph.member.unit);
        let site = self.graph.calls.iter().rfind(|it| self.graph.member.holds(it.node))?.node;
        let operations = self.wiring.all().flat_map(Term::parts).filter_map(Term::operation);
        for thrown in operations.flat_map(|it| &it.throws).filter(|it| api.is_checked_exception(it))
        {
            self.pen.declare_thrown(site, thrown);
        }
        let owners = self.graph.calls.iter().map(|it| it.operation.owner.clone());
        let types = self.graph.carriers.iter().map(|it| it.static_type().erased());
        let classes = Vec::from_iter(owners.chain(types));
        let idle =
            unit.header.imports.iter().filter(|import| {
                classes.iter().any(|class| simple_name(class) == import.last_name())
            });
        self.pen.in_file(unit, |file| file.idle_imports.extend(idle.cloned()));
        Some(())
    }

    fn remove_carriers(&self) -> Option<()> {
        for variable in &self.graph.carriers {
            let assigned = self.pen.world.definitions(*variable).into_iter();
            let assignments =
                assigned.filter(|it| !variable.holds(*it)).filter_map(Node::statement);
            assignments.chain([*variable]).try_for_each(|it| self.remove(it))?;
        }
        Some(())
    }

    fn remove(&self, statement: Node<'a>) -> Option<()> {
        let is_listed = matches!(statement.role(), "statements" | "members");
        (is_listed && statement.text().ends_with(';')).then_some(())?;
        self.pen.rewrite(statement.unit, whole_lines(&statement.unit.text, statement.span()), "")
    }

    fn declare_locals(&self) -> Option<()> {
        let (api, member) = (self.pen.world.diff.new, self.graph.member);
        let mut lines: BTreeMap<usize, (Node, Vec<Code>)> = BTreeMap::new();
        // What a fixture did to an object is now done where the object is made.
        let moved =
            self.wiring.terms.iter().filter(|(it, _)| !member.holds(self.graph.calls[**it].node));
        let mut set_up = Vec::from_iter(self.wiring.settings.iter().chain(moved.map(|it| it.1)));
        for local in &self.locals {
            let place = self.place_of(local)?;
            let of = match local.remade.and_then(|it| it.child("type")) {
                Some(written) => Code::from(written),
                None => self.pen.writer(member).type_name(&local.value.type_in(api)).into(),
            };
            let own = &mut lines.entry(place.span().start).or_insert((place, Vec::new())).1;
            own.push(of + format!(" {} = ", local.name) + self.code(&local.value)?);
            for term in set_up.extract_if(.., |it| it.operands().first() == Some(&local.value)) {
                own.push(self.code(term)?);
            }
        }
        for (start, (place, statements)) in lines {
            let end = format!(";{}", new_line_like(&member.unit.text, start));
            self.pen.replace(place, Code::joined(statements, &end) + end.as_str() + place);
        }
        set_up.is_empty().then_some(())
    }

    /// The statement that holds the object's first use, in the block where the old one was made
    /// or as near to it as the variables that it needs allow.
    fn place_of(&self, local: &Local) -> Option<Node<'a>> {
        let (graph, world) = (self.graph, self.pen.world);
        let uses = self.wiring.terms.iter().filter(|(call, term)| {
            graph.member.holds(graph.calls[**call].node)
                && term.parts().any(|it| *it == local.value)
        });
        let first =
            uses.map(|(call, _)| *call).min_by_key(|it| graph.calls[*it].node.span().start)?;
        let user = graph.calls[first].node;
        let origins = graph.slice(first).into_iter().map(|it| graph.calls[it].node);
        let earliest = origins.min_by_key(|it| (graph.member.holds(*it), it.span().start))?;
        let block = earliest.statement()?.parent().filter(|it| graph.member.holds(*it));
        let values = taken([&local.value]).into_iter().map(|it| graph.reusable[it].node);
        let names = values
            .flat_map(|it| it.descendants().take(if it.is("VARIABLE") { 1 } else { usize::MAX }));
        let needed =
            Vec::from_iter(names.filter(|it| is_local(*it)).filter_map(|it| world.declaration(it)));
        let places = user.ancestors().filter(|place| {
            place.role() == "statements"
                && block.is_none_or(|it| it.holds(*place))
                && needed.iter().all(|it| it.span().end <= place.span().start || user.holds(*it))
        });
        places.last()
    }

    /// The term's own operation, on variables where its operands have one.
    fn code(&self, term: &Term) -> Option<Code> {
        let inputs = |slot: &Slot, _: &Type, position| match slot {
            Slot::InScope { name, .. } => Some(name.as_str().into()),
            Slot::Argument(at) => {
                self.graph.reusable.get(*at).map(|it| match it.node.is("VARIABLE") {
                    true => it.node.name().into(),
                    false => placed(it.node, position),
                })
            }
            _ => None,
        };
        self.pen.writer(self.graph.member).term(&self.on_locals(term), Position::Value, &inputs)
    }

    fn on_locals(&self, term: &Term) -> Term {
        let Term::Apply(operation, operands) = term else { return term.clone() };
        let operand = |it: &Term| match self.locals.iter().find(|local| local.value == *it) {
            Some(local) => Term::Input(
                Slot::InScope { name: local.name.clone(), rank: 0 },
                it.type_in(self.pen.world.diff.new),
            ),
            None => self.on_locals(it),
        };
        Term::apply(operation, operands.iter().map(operand))
    }
}
