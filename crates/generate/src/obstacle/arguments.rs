//! Object creation where no field is to blame: the branch looks at an argument itself.

use mendel_bytecode::opcode::{INSTANCEOF, LDC};
use mendel_bytecode::{Operand, descriptor};
use mendel_symbolic::evidence::{Clue, ClueKind, Fork};
use mendel_symbolic::memory::{Concrete, Description};

use super::codebase::{Codebase, class_label};
use super::finding::{Finding, Remedy};
use super::model::ObstacleKind;
use super::slice::Slice;

/// Whether it is there, of some class, or a certain class literal.
pub(super) fn blame_identity(code: &Codebase, slice: &Slice, fork: &Fork) -> Option<Finding> {
    let is_object =
        |it: &&Clue| it.crossing == fork.crossing && it.value().is_some_and(Concrete::is_reference);
    let clue = slice.level(0).map(|it| it.1).find(is_object)?;
    let (name, declared) = name_and_class(code, clue)?;
    let position = (fork.site.position as usize).checked_sub(1)?;
    let before = code.method(&fork.site.method)?.instructions.get(position)?;
    let sides = fork.operands.map(|it| it.concrete);
    let is_dereference = !slice.run.evidence.forks.contains_key(&fork.site);
    let (finding, what) = match (before.opcode, &before.operand, sides) {
        (INSTANCEOF, Operand::Class(class), [Concrete::Int(0), _]) => {
            let class =
                if class.starts_with('[') { descriptor::result(class) } else { class.clone() };
            (
                lack_of(code, &class),
                format!("`{name}` gives no instance of `{}`", class_label(&class)),
            )
        }
        (LDC, Operand::Class(class), [given, literal])
            if given != literal && clue.value() == Some(given) =>
        {
            let literal = format!("{}.class", class_label(class));
            (other_class(&name, &literal), format!("`{name}` is never `{literal}`"))
        }
        (.., [Concrete::Null, Concrete::Null])
            if clue.value() == Some(Concrete::Null)
                && (!code.can_make(&declared)
                    || is_dereference && matches!(clue.kind, ClueKind::Parameter { .. }))
                && !declared.ends_with(']') =>
        {
            (lack_of(code, &declared), format!("`{name}` is always null"))
        }
        _ => return None,
    };
    Some(finding.through([code.link(&fork.site, what)]))
}

/// An object whose fields replay cannot see, such as a collection or a stub, gives the value.
pub(super) fn blame_content(
    code: &Codebase,
    slice: &Slice,
    fork: &Fork,
    level: usize,
) -> Option<Finding> {
    let heap = &slice.run.heap;
    let is_class = |id| matches!(heap.description(id), Description::Class(_));
    let is_closed = |clue: &&Clue| {
        let Some(id) = clue.object() else { return false };
        let sides = fork.operands.map(|it| it.concrete);
        let (class, is_compared) = (heap.class_name(id), sides.contains(&Concrete::Object(id)));
        let is_foreign = code.api.class(class).is_none() || code.subject.catalogue.is_helper(class);
        matches!(clue.kind, ClueKind::Parameter { .. })
            && clue.crossing == fork.crossing
            && match is_class(id) {
                true => !sides.contains(&Concrete::Null),
                false => *heap.description(id) == Description::Plain && is_foreign && !is_compared,
            }
    };
    let clue = slice.level(level).map(|it| it.1).find(is_closed)?;
    let (name, class) = name_and_class(code, clue)?;
    let link = code.link(&fork.site, format!("the value comes from `{name}`"));
    if clue.object().is_some_and(is_class) {
        return Some(other_class(&name, "another class").through([link]));
    }
    let label = class_label(&class);
    let message =
        format!("`{name}` must hold or answer something that no `{label}` of the search does");
    let remedy = Remedy::Seed(format!("another {label} for {name}"));
    Some(Finding::new(ObstacleKind::ObjectCreation, class, message).through([link]).with(remedy))
}

/// No object of the class ever came to where one is needed.
pub(super) fn lack_of(code: &Codebase, class: &str) -> Finding {
    let label = class_label(class);
    let why =
        if code.can_make(class) { "got none this far" } else { "knows no call that returns one" };
    let message = format!("an instance of `{label}` is needed, and the search {why}");
    let can_name =
        code.api.any_class(class).is_none() || code.api.can_name(class, code.subject.package());
    let remedy = match can_name && !code.can_make(class) {
        true => Remedy::Factory(class.into()),
        false => Remedy::Seed(format!("an instance of {label}")),
    };
    Finding::new(ObstacleKind::ObjectCreation, class, message).with(remedy)
}

/// The search passes only a few class literals.
fn other_class(name: &str, wanted: &str) -> Finding {
    let message = format!("`{name}` must be a class that the search does not pass");
    Finding::new(ObstacleKind::ObjectCreation, "java.lang.Class", message)
        .with(Remedy::Seed(format!("{wanted} for {name}")))
}

fn name_and_class(code: &Codebase, clue: &Clue) -> Option<(String, String)> {
    match &clue.kind {
        ClueKind::Parameter { index, .. } => Some(code.parameter(&clue.site.method, *index)),
        ClueKind::Field { field, holder: Some(_), .. } => {
            Some((field.name.clone(), descriptor::result(&field.descriptor)))
        }
        _ => None,
    }
}
