//! The edits that make one file follow a renamed class or method, imports included.

use std::collections::BTreeMap;

use mendel_java::api::ApiDiff;
use mendel_java::edit::Edit;
use mendel_java::imports::{self, Import};
use mendel_java::layout::whole_lines;
use mendel_java::patch::Patch;
use mendel_java::syntax::Node;
use mendel_java::value_ops::{package_of, simple_name};
use mendel_java::writer::Writer;

use super::renames::Removed;

/// The successor chosen for each removed element that has one.
pub type Choices = BTreeMap<Removed, String>;

/// Makes `nodes`, the uses of `removed` in the writer's file, follow `choices`.
pub fn follow(
    writer: Writer,
    removed: &Removed,
    nodes: &[Node],
    choices: &Choices,
    diff: &ApiDiff,
) -> Option<Patch> {
    let writer = writer.without_classes(|class| diff.is_class_removed(class));
    let (in_imports, in_code): (Vec<Node>, Vec<Node>) =
        nodes.iter().partition(|node| node.enclosing("IMPORT").is_some());
    let mut edits = Vec::new();
    for node in &in_code {
        let new = choices.get(removed)?;
        edits.extend(match removed {
            Removed::Package(_) => None,
            Removed::Class(_) => class_edit(&writer, *node, new, diff),
            Removed::Method { .. } => Some(Edit::replace(method_name_span(*node)?, new)),
        });
    }
    let is_affected = |import: &&Import| match removed {
        Removed::Class(class) | Removed::Package(class) => {
            let is_emptied = import.name == format!("{}.*", package_of(class))
                && diff.is_package_removed(package_of(class));
            is_emptied || in_imports.iter().any(|node| import.span.contains(&node.span().start))
        }
        Removed::Method { name, .. } => {
            import.is_static
                && import.last_name() == name
                && in_code.iter().any(|node| node.is("IDENTIFIER"))
        }
    };
    let stale: Vec<&Import> = writer.unit.header.imports.iter().filter(is_affected).collect();
    let mut dropped = Vec::new();
    for import in stale {
        let is_class_itself =
            matches!(removed, Removed::Class(class) if class.replace('$', ".") == import.name);
        let name = renamed_import(import, choices);
        if !is_class_itself && name != import.name {
            writer.import(import.is_static, name);
        }
        // An overload may keep a method's old name in use.
        let is_still_used = matches!(removed, Removed::Method { .. })
            && writer.unit.nodes().any(|node| {
                node.is("IDENTIFIER")
                    && node.name() == import.last_name()
                    && Removed::used_by(node, diff).is_none()
            });
        dropped.extend(Some(import).filter(|_| !is_still_used));
    }
    let patch = writer.patch(edits)?;
    let text = &writer.unit.text;
    let removal = |import: &Import| {
        let lines = whole_lines(text, import.span.clone());
        let is_replaced =
            patch.edits().any(|(_, edit)| [lines.start, lines.end].contains(&edit.span.start));
        if is_replaced { Edit::delete(lines) } else { imports::removal(text, import) }
    };
    Patch::union([&patch, &Patch::of(&writer.unit.path, dropped.into_iter().map(removal)).ok()?])
        .ok()
}

fn class_edit(writer: &Writer, node: Node, new: &str, diff: &ApiDiff) -> Option<Edit> {
    let moves_with_qualifier = |node: Node| {
        let (outer, inner) =
            (node.child("expression")?.symbol().filter(|outer| outer.is_class())?, node.symbol()?);
        Some(
            diff.new_name(&inner.class)
                .rsplit_once('$')
                .map(|(new_outer, _)| new_outer.to_string())
                == Some(diff.new_name(&outer.class)),
        )
    };
    let selected = node.parent().filter(|parent| {
        parent.is("MEMBER_SELECT") && parent.symbol().is_some_and(|symbol| symbol.is_class())
    });
    // A nested class that left its outer class is renamed together with its qualifier.
    if selected.is_some_and(|inner| moves_with_qualifier(inner) == Some(false)) {
        return None;
    }
    let edit = match moves_with_qualifier(node) {
        Some(true) => Edit::replace(node.name_span(), simple_name(new)),
        None if node.is("MEMBER_SELECT") => Edit::replace(node.span(), new.replace('$', ".")),
        _ if node.is("IDENTIFIER") && new.contains('$') => {
            writer.import(false, new.replace('$', "."));
            Edit::replace(node.span(), simple_name(new))
        }
        _ => Edit::replace(node.span(), writer.class_named(new)),
    };
    (node.unit.text[edit.span.clone()] != edit.text).then_some(edit)
}

fn method_name_span(node: Node) -> Option<std::ops::Range<usize>> {
    if !node.is("METHOD") {
        return Some(node.name_span());
    }
    let after_type = node.child("returnType")?.span().end;
    let start = after_type + node.unit.text[after_type..node.span().end].find(node.name())?;
    Some(start..start + node.name().len())
}

/// An import's name with every chosen rename in it, so that two renames agree on it.
fn renamed_import(import: &Import, choices: &Choices) -> String {
    let is_method = |removed: &Removed| matches!(removed, Removed::Method { name, .. } if import.is_static && name == import.last_name());
    let last = choices
        .iter()
        .find(|(removed, _)| is_method(removed))
        .map_or(import.last_name(), |(_, new)| new);
    let name = format!("{}.{last}", import.qualifier());
    let moved = choices.iter().rev().find_map(|(removed, new)| {
        let Removed::Class(class) = removed else { return None };
        let rest = name
            .strip_prefix(&class.replace('$', "."))
            .filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
        Some(new.replace('$', ".") + rest)
    });
    moved.unwrap_or(name)
}
