//! Which proposals are tried before the symbolic engine is asked. Tracing costs a compile and a
//! JVM, which a value that is simply written down can spare.

use mendel_java::edit::Edit;
use mendel_java::syntax::{Node, Unit};

use crate::lab::Version;
use crate::proposal::{Proposal, intent};

pub fn is_direct(version: &Version, proposal: &Proposal) -> bool {
    let may_be_overruled = !version.lab.job.options.literals.is_empty();
    let mut edits = proposal.patch.edits();
    proposal.intent >= intent::WHOLE
        && proposal.choice.is_none()
        && !may_be_overruled
        && !edits
            .any(|(path, edit)| version.unit(path).is_some_and(|unit| copies_a_branch(unit, edit)))
}

/// Whether the new value is that of another branch. Then it may be the condition that is wrong.
fn copies_a_branch(unit: &Unit, edit: &Edit) -> bool {
    let branches = |node: &Node| {
        matches!(node.kind(), "IF" | "CONDITIONAL_EXPRESSION" | "SWITCH" | "SWITCH_EXPRESSION")
    };
    let is_copy = |node: Node| node.literal().is_some() && node.text() == edit.text;
    let choice = unit.node_at(edit.span.start).and_then(|node| node.ancestors().find(branches));
    choice.is_some_and(|choice| choice.descendants().any(is_copy))
}
