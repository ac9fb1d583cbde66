//! Expected values that come out of a table: an array that a loop walks, or a provider's rows.

use super::rewrite::Rewriter;
use crate::proposal::{Proposal, intent};
use mendel_java::syntax::Node;
use mendel_java::value::Value;

/// How many equal literals are tried when nothing says which of them is the expectation.
pub const MOST_GUESSES: usize = 12;

impl<'a> Rewriter<'a> {
    /// The last resort for tables, loops and providers: any literal that flows into `node` and
    /// has the old value may be the expectation. The run shows which, and that no input changed.
    pub fn equal_literals(self, node: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        if self.is_also_input(node) {
            return Vec::new();
        }
        let mut matches: Vec<Node> = Vec::new();
        for (rewriter, table, _) in self.behind(node).into_iter().filter(|(.., is_table)| *is_table)
        {
            for part in table.descendants() {
                if rewriter.spells(part, old) && !matches.iter().any(|known| known.holds(part)) {
                    matches.push(part);
                }
            }
        }
        matches.sort_by_cached_key(|literal| std::cmp::Reverse(self.likeness_of_row(*literal)));
        let guesses = matches
            .into_iter()
            .take(MOST_GUESSES)
            .filter_map(|literal| self.part(literal, old, new));
        guesses.map(|guess| guess.as_fallback()).collect()
    }

    /// `ROWS[0]` becomes `ROWS[2]` if that row alone has the new value. A number or a flag may be
    /// in a table by chance.
    pub fn other_row(self, node: Node<'a>, new: &Value) -> Option<Proposal> {
        let is_telling = new.as_string().is_some() || new.items().is_some();
        let (rewriter, access) = self.sources(node).pop().filter(|_| is_telling)?;
        let index = access.child("index").filter(|index| !self.is_input(*index))?;
        let rows = rewriter.sources(access.child("expression")?).pop()?.1.listed_items()?;
        let mut fitting = (0..).zip(rows).filter(|(_, row)| self.spells(*row, new));
        let (value, _) = fitting.next().filter(|_| fitting.next().is_none())?;
        let moved = self.replaced(index, index.literal()?, &Value::Int { value }, intent::WHOLE);
        moved.map(|proposal| proposal.as_fallback())
    }

    /// Whether the node is written down with the value `value`, or at least in its shape.
    pub fn spells(self, node: Node<'a>, value: &Value) -> bool {
        let is_cell = matches!(node.role(), "arguments" | "initializers" | "initializer");
        match (self.constant(node), value.items(), value.class()) {
            _ if !is_cell => false,
            (Some(constant), ..) => constant.same_as(value),
            (None, Some(items), _) => node.listed_items().is_some_and(|nodes| {
                nodes.len() == items.len()
                    && nodes.iter().zip(items).all(|(item, value)| self.spells(*item, value))
            }),
            (None, None, Some(class)) => {
                node.is_call() && node.type_name().starts_with(&class.binary.replace('$', "."))
            }
            _ => false,
        }
    }

    /// How well the row that holds a literal fits the failing run: by its position among the
    /// rows, and by how many of its other cells were lately passed to the code under test.
    pub fn likeness_of_row(self, literal: Node<'a>) -> usize {
        const LATELY: usize = 6;
        let Some(row) = literal.parent() else { return 0 };
        let passed: Vec<&Value> = self
            .scene
            .recording
            .log
            .iter()
            .rev()
            .take(LATELY)
            .flat_map(|event| &event.arguments)
            .collect();
        let cells =
            row.children().filter(|cell| *cell != literal).filter_map(|cell| self.constant(cell));
        let position = row
            .parent()
            .and_then(|rows| rows.list(row.role()).iter().position(|other| *other == row));
        2 * cells.filter(|cell| passed.iter().any(|value| value.same_as(cell))).count()
            + usize::from(position == Some(self.scene.invocation))
    }

    /// Whether the node is a variable that takes a new value with each call, row or iteration.
    pub fn varies_by_call(self, node: Node<'a>) -> bool {
        let declaration =
            node.is_variable().then(|| self.scene.version.declaration(node)).flatten();
        declaration.is_some_and(|found| {
            matches!(found.role(), "parameters" | "variable") || self.is_injected(found)
        })
    }

    /// Whether a runner fills the field, or the constructor's parameter, from a table.
    fn is_injected(self, declaration: Node<'a>) -> bool {
        let is_field =
            declaration.role() == "members" && declaration.child("initializer").is_none();
        (is_field || declaration.parent().is_some_and(|method| method.name() == "<init>"))
            && !self.providers(declaration).is_empty()
    }

    /// The methods that supply a parameterized test's arguments.
    pub(super) fn providers(self, declaration: Node<'a>) -> Vec<Node<'a>> {
        let test = self.scene.test_method();
        let sources =
            test.into_iter().chain(declaration.enclosing_class()).flat_map(Node::annotations);
        let mut names: Vec<String> = Vec::new();
        let text_of = |node: Node<'a>| Some(self.constant(node)?.to_text()?.to_string());
        for source in
            sources.filter(|source| matches!(source.name(), "MethodSource" | "FieldSource"))
        {
            let given = source.element("value").map(Node::items).unwrap_or_default();
            names.extend(given.iter().copied().filter_map(text_of));
            names.extend(test.filter(|_| given.is_empty()).map(|test| test.name().to_string()));
        }
        let annotations = test.into_iter().flat_map(Node::annotations);
        names.extend(annotations.filter_map(|it| text_of(it.element("dataProvider")?)));
        let classes = names.iter().filter_map(|name| name.split_once('#')).map(|(class, _)| class);
        let classes = classes.chain([self.scene.subject.id.class.as_str()]);
        let mut units: Vec<_> =
            classes.filter_map(|class| self.scene.version.unit_of(class)).collect();
        units.push(declaration.unit);
        units.dedup_by_key(|unit| &unit.path);
        let is_provider = |member: &Node<'a>| {
            names.iter().any(|name| name.rsplit('#').next() == Some(member.name()))
                || member.annotations().iter().any(|annotation| match annotation.name() {
                    "DataProvider" => annotation
                        .element("name")
                        .and_then(text_of)
                        .is_some_and(|it| names.contains(&it)),
                    other => other == "Parameters",
                })
        };
        let members =
            units.into_iter().flat_map(|unit| unit.nodes()).filter(|node| node.role() == "members");
        members.filter(|member| Some(*member) != test).filter(is_provider).collect()
    }
}
