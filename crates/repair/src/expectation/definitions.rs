//! Follows a name back to where the test gives it its value: a declaration, an assignment,
//! a helper's caller or a row of a table.

use mendel_java::edit::Edit;
use mendel_java::syntax::Node;
use mendel_java::value::{TypeName, Value};

use super::flow::Nature;
use super::rewrite::Rewriter;
use crate::proposal::{Proposal, intent};

/// How many equal literals are tried when nothing says which of them is the expectation.
const MOST_GUESSES: usize = 12;
const LARGEST_SLICE: usize = 400;

impl<'a> Rewriter<'a> {
    /// Changes a variable where it is defined, or names another constant.
    pub fn named(self, name: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        let Some(declaration) =
            self.scene.version.declaration(name).filter(|node| node.is("VARIABLE"))
        else {
            return self.sibling_constants(name, new);
        };
        if name.symbol().is_some_and(|symbol| symbol.kind == "ENUM_CONSTANT") {
            return Vec::new();
        }
        if self.feeds_code(declaration) {
            return self.offset(name, old, new).into_iter().collect();
        }
        let mut found: Vec<Proposal> =
            self.filled(name, declaration, old, new).into_iter().collect();
        found.extend(self.row(declaration, old, new));
        for (rewriter, value) in self.definitions(name) {
            if rewriter.may_be(value, old) {
                found.extend(rewriter.rewrite(value, old, new));
            }
        }
        found
    }

    /// `amount` becomes `amount + 5`, which keeps the tie to an input that must not change.
    fn offset(self, name: Node<'a>, old: &Value, new: &Value) -> Option<Proposal> {
        let difference = new.as_integer()?.checked_sub(old.as_integer()?)?;
        let stands_alone =
            matches!(name.role(), "arguments" | "initializer") && !self.varies_by_call(name);
        let sign = if difference < 0 { '-' } else { '+' };
        let edit = Edit::insert(name.span().end, format!(" {sign} {}", difference.unsigned_abs()));
        let patch = self
            .scene
            .writer(name)
            .patch([edit])
            .filter(|_| stands_alone && self.nature(name) == Nature::Written)?;
        Some(
            Proposal::new(patch, intent::LOOSENED)
                .described(format!(", and leaves `{}` as it is", name.name())),
        )
    }

    /// The expressions that may have given the variable `name` its value, likeliest first.
    pub fn definitions(self, name: Node<'a>) -> Vec<(Self, Node<'a>)> {
        let (Some(declaration), Some(next)) =
            (self.scene.version.declaration(name), self.hop(self.depth))
        else {
            return Vec::new();
        };
        let is_local = name.symbol().is_some_and(|symbol| symbol.is_local());
        let scope = self.uses_of(declaration).into_iter();
        let assigned = scope
            .filter(|node| node.role() == "variable")
            .filter_map(Node::parent)
            .filter(|a| a.is("ASSIGNMENT"));
        let mut values: Vec<Node> =
            assigned.filter_map(|assignment| assignment.child("expression")).collect();
        values.retain(|value| {
            self.scene.has_run(*value) && (!is_local || value.span().end <= name.span().start)
        });
        values.reverse();
        // An assignment on the way to the use overrides all that came before it.
        let dominates = |value: &Node| {
            value.statement().and_then(Node::parent).is_some_and(|block| block.holds(name))
        };
        let last = values.iter().position(dominates);
        values.truncate(last.map_or(values.len(), |last| last + 1));
        let mut found: Vec<(Self, Node)> = values.into_iter().map(|value| (next, value)).collect();
        if last.is_none() {
            found.extend(declaration.child("initializer").map(|value| (next, value)));
            found.extend(next.arguments_for(declaration));
        }
        found
    }

    /// What the caller on the failure's stack passed for a helper's parameter.
    fn arguments_for(self, parameter: Node<'a>) -> Vec<(Self, Node<'a>)> {
        let Some(method) = parameter.parent().filter(|method| method.is("METHOD")) else {
            return Vec::new();
        };
        let position = method.list("parameters").iter().position(|other| *other == parameter);
        let callers = self.scene.frames.iter().enumerate().skip(self.depth + 1);
        let calls = callers.map(|(depth, frame)| {
            (
                depth,
                frame
                    .calls()
                    .into_iter()
                    .filter(|call| call.same_symbol(method))
                    .collect::<Vec<_>>(),
            )
        });
        let Some((depth, calls)) = calls.into_iter().find(|(_, calls)| !calls.is_empty()) else {
            return Vec::new();
        };
        let argument = |call: Node<'a>| Some((self.hop(depth)?, *call.arguments().get(position?)?));
        calls.into_iter().filter_map(argument).collect()
    }

    /// The expressions that `node` gets its value from, through any number of variables.
    pub fn sources(self, node: Node<'a>) -> Vec<(Self, Node<'a>)> {
        let node = node.bare();
        let definitions = if node.is_variable() { self.definitions(node) } else { Vec::new() };
        if definitions.is_empty() {
            return vec![(self, node)];
        }
        definitions.into_iter().flat_map(|(rewriter, value)| rewriter.sources(value)).collect()
    }

    /// The node's value, if the source alone shows it.
    pub fn constant(self, node: Node<'a>) -> Option<Value> {
        let node = node.bare();
        let symbol = node.symbol().filter(|_| node.is_name());
        if let Some(value) = node.signed_literal().or_else(|| symbol?.constant.clone()) {
            return Some(value);
        }
        if let Some(symbol) = symbol.filter(|symbol| symbol.kind == "ENUM_CONSTANT") {
            return Some(Value::Enum {
                class: TypeName::public(&symbol.class),
                name: symbol.name.clone(),
            });
        }
        if let Some(class) = node.class_literal() {
            return Some(Value::Class { class: TypeName::public(class) });
        }
        let parts = node.concatenated_parts();
        if parts.len() > 1 {
            let texts: Option<Vec<Vec<u16>>> =
                parts.iter().map(|part| Some(self.constant(*part)?.to_text()?.0)).collect();
            return Some(Value::String { text: mendel_java::value::JavaString(texts?.concat()) });
        }
        match node.is_variable().then(|| self.definitions(node))?.as_slice() {
            [(rewriter, value)] if !self.is_updated(node) => rewriter.constant(*value),
            _ => None,
        }
    }

    /// Whether the variable is the target of `+=`, `++` or the like.
    pub fn is_updated(self, name: Node<'a>) -> bool {
        let uses =
            self.scene.version.declaration(name).map(|declaration| self.uses_of(declaration));
        uses.into_iter().flatten().any(|node| {
            let kind = node.parent().map_or("", Node::kind);
            (kind.ends_with("_ASSIGNMENT") && node.role() == "variable")
                || kind.ends_with("CREMENT")
        })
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
    fn providers(self, declaration: Node<'a>) -> Vec<Node<'a>> {
        let test = self.scene.test_method();
        let sources =
            test.into_iter().chain(declaration.enclosing_class()).flat_map(Node::annotations);
        let mut names: Vec<String> = Vec::new();
        for source in
            sources.filter(|source| matches!(source.name(), "MethodSource" | "FieldSource"))
        {
            let given = source.element("value").map(Node::items).unwrap_or_default();
            names.extend(
                given.iter().filter_map(|name| Some(self.constant(*name)?.to_text()?.to_string())),
            );
            names.extend(test.filter(|_| given.is_empty()).map(|test| test.name().to_string()));
        }
        let classes = names.iter().filter_map(|name| name.split_once('#')).map(|(class, _)| class);
        let classes = classes.chain([self.scene.subject.id.class.as_str()]);
        let mut units: Vec<_> =
            classes.filter_map(|class| self.scene.version.unit_of(class)).collect();
        units.push(declaration.unit);
        units.dedup_by_key(|unit| &unit.path);
        let is_provider = |member: &Node| {
            names.iter().any(|name| name.rsplit('#').next() == Some(member.name()))
                || member.annotations().iter().any(|annotation| annotation.name() == "Parameters")
        };
        let members =
            units.into_iter().flat_map(|unit| unit.nodes()).filter(|node| node.role() == "members");
        members.filter(|member| Some(*member) != test).filter(is_provider).collect()
    }

    /// The last resort for tables, loops and providers: any literal that flows into `node` and
    /// has the old value may be the expectation. The run shows which, and that no input changed.
    pub fn equal_literals(self, node: Node<'a>, old: &Value, new: &Value) -> Vec<Proposal> {
        if self.is_also_input(node) {
            return Vec::new();
        }
        let mut slice = vec![(self, node, false)];
        let mut matches: Vec<Node> = Vec::new();
        let mut next = 0;
        while let Some(&(rewriter, root, through_table)) =
            slice.get(next).filter(|_| next < LARGEST_SLICE)
        {
            next += 1;
            for part in root.descendants() {
                if through_table
                    && rewriter.spells(part, old)
                    && !matches.iter().any(|known| known.holds(part))
                {
                    matches.push(part);
                }
                let is_selected = part
                    .parent()
                    .is_some_and(|parent| parent.is("ARRAY_ACCESS") || parent.is("MEMBER_SELECT"));
                for (rewriter, source, is_table) in rewriter.feeding(part) {
                    if !slice.iter().any(|(_, known, _)| *known == source) {
                        slice.push((rewriter, source, through_table || is_table || is_selected));
                    }
                }
            }
        }
        matches.sort_by_key(|literal| std::cmp::Reverse(self.likeness_of_row(*literal)));
        let guesses = matches
            .into_iter()
            .take(MOST_GUESSES)
            .filter_map(|literal| self.part(literal, old, new));
        guesses.map(|guess| guess.as_fallback()).collect()
    }

    /// The code that gives a variable or a helper's call its value, and whether that is a table.
    fn feeding(self, node: Node<'a>) -> Vec<(Self, Node<'a>, bool)> {
        let is_named = node.is_variable() || node.is("METHOD_INVOCATION");
        let Some(declaration) = is_named.then(|| self.scene.version.declaration(node)).flatten()
        else {
            return Vec::new();
        };
        if declaration.is("METHOD") {
            return declaration.child("body").map(|body| (self, body, true)).into_iter().collect();
        }
        let mut tables =
            if self.varies_by_call(node) { self.providers(declaration) } else { Vec::new() };
        match declaration.parent() {
            Some(each) if each.is("ENHANCED_FOR_LOOP") => tables.extend(each.child("expression")),
            Some(lambda) if lambda.is("LAMBDA_EXPRESSION") => {
                tables.extend(lambda.parent().and_then(Node::receiver))
            }
            _ => {}
        }
        let fillers =
            self.uses_of(declaration).into_iter().filter_map(|name| name.parent()?.parent());
        tables
            .extend(fillers.filter(|call| matches!(call.name(), "add" | "put") && call.is_call()));
        let direct =
            self.definitions(node).into_iter().map(|(rewriter, value)| (rewriter, value, false));
        direct.chain(tables.into_iter().map(|table| (self, table, true))).collect()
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
    fn likeness_of_row(self, literal: Node<'a>) -> usize {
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
}
