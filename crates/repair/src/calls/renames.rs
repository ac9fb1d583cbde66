//! The classes and methods that the tests use and the new build lacks, with their successors.

use std::collections::BTreeMap;

use mendel_java::api::ApiDiff;
use mendel_java::syntax::{Node, Unit};
use mendel_java::tree::Symbol;
use mendel_java::value_ops::{package_of, simple_name};

/// Something that the old main code had.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Removed {
    Class(String),
    /// A package that is imported on demand, though the file uses none of its classes.
    Package(String),
    Method {
        class: String,
        name: String,
        parameters: Vec<String>,
    },
}

/// A class's binary name or a method's name, with how well it matches.
#[derive(Clone, Debug)]
pub struct Successor {
    pub name: String,
    pub score: f64,
    pub has_same_code: bool,
}

impl Removed {
    /// What a node, typed against the old build, refers to or overrides that is now gone.
    pub fn used_by(node: Node, diff: &ApiDiff) -> Option<Self> {
        let is_use = node.is_name() || node.is("MEMBER_REFERENCE") || node.is("METHOD");
        let symbol = node.symbol().filter(|_| is_use)?;
        if symbol.is_class() {
            return diff.is_class_removed(&symbol.class).then(|| Self::Class(symbol.class.clone()));
        }
        // A call of a stub's method has to follow the method that the stub overrides.
        let declared = node
            .unit
            .nodes()
            .filter(|other| other.is("METHOD") && diff.old.class(&symbol.class).is_none())
            .find(|other| other.same_symbol(node));
        let overridden =
            declared.and_then(Node::symbol).into_iter().flat_map(|method| &method.overrides);
        let mut owners = overridden.rev().chain([&symbol.class]);
        let class = owners.find(|class| {
            diff.is_method_removed(&Symbol { class: class.to_string(), ..symbol.clone() })
        })?;
        Some(Self::Method {
            class: class.clone(),
            name: symbol.name.clone(),
            parameters: symbol.parameters.clone(),
        })
    }

    /// Best first, and empty if nothing in the new build is enough like it.
    pub fn successors(&self, diff: &ApiDiff) -> Vec<Successor> {
        match self {
            Self::Package(_) => Vec::new(),
            Self::Class(class) => diff
                .class_matches(class)
                .iter()
                .map(|found| Successor {
                    name: found.element.name.clone(),
                    score: found.score,
                    has_same_code: found.has_same_code,
                })
                .collect(),
            Self::Method { class, name, parameters } => {
                let symbol = Symbol {
                    kind: "METHOD".into(),
                    class: class.clone(),
                    name: name.clone(),
                    parameters: parameters.clone(),
                    ..Symbol::default()
                };
                diff.method_matches(&symbol)
                    .iter()
                    .map(|found| Successor {
                        name: found.element.name.clone(),
                        score: found.score,
                        has_same_code: found.has_same_code,
                    })
                    .collect()
            }
        }
    }

    pub fn class(&self) -> &str {
        match self {
            Self::Class(class) | Self::Package(class) | Self::Method { class, .. } => class,
        }
    }

    pub fn simple_name(&self) -> &str {
        match self {
            Self::Class(class) => simple_name(class),
            Self::Package(name) | Self::Method { name, .. } => name,
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Class(class) => simple_name(class).into(),
            Self::Package(name) => format!("The package {name}"),
            Self::Method { class, name, parameters } => {
                let parameters: Vec<&str> =
                    parameters.iter().map(|parameter| simple_name(parameter)).collect();
                format!("{}.{name}({})", simple_name(class), parameters.join(", "))
            }
        }
    }

    /// A sentence that says what it became.
    pub fn became(&self, successor: &str) -> String {
        match self {
            Self::Class(class)
                if package_of(class) == package_of(successor)
                    && !class.contains('$')
                    && !successor.contains('$') =>
            {
                format!("{} is now {}", simple_name(class), simple_name(successor))
            }
            Self::Class(class) => format!("{class} is now {successor}").replace('$', "."),
            _ => {
                let label = self.label();
                format!(
                    "{label} is now {successor}{}",
                    label.find('(').map_or("", |at| &label[at..])
                )
            }
        }
    }
}

/// Every use in `units` of something that is gone.
pub fn uses<'a>(
    units: impl Iterator<Item = &'a Unit>,
    diff: &ApiDiff,
) -> BTreeMap<Removed, Vec<Node<'a>>> {
    let mut uses: BTreeMap<Removed, Vec<Node>> = BTreeMap::new();
    let is_of_project = |node: &Node| {
        node.symbol().is_some_and(|symbol| {
            !symbol.class.starts_with("java.") && (symbol.is_class() || symbol.kind == "METHOD")
        })
    };
    for unit in units {
        let used = unit
            .nodes()
            .filter(is_of_project)
            .filter_map(|node| Some((Removed::used_by(node, diff)?, node)));
        let mut used: Vec<(Removed, Node)> = used.collect();
        for import in unit
            .header
            .imports
            .iter()
            .filter(|import| diff.is_package_removed(import.name.trim_end_matches(".*")))
        {
            if !used.iter().any(|(removed, _)| package_of(removed.class()) == import.qualifier()) {
                used.extend(
                    unit.node_at(import.span.start)
                        .map(|node| (Removed::Package(import.qualifier().into()), node)),
                );
            }
        }
        for (removed, node) in used {
            uses.entry(removed).or_default().push(node);
        }
    }
    uses
}
