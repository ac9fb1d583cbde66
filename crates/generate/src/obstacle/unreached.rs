//! Dead ends that no run shows anything about: handlers that nothing throws into, methods that
//! nothing calls, and branches that are proved to be dead.

use std::time::{Duration, Instant};

use mendel_bytecode::opcode::{INVOKEINTERFACE, INVOKESTATIC, INVOKEVIRTUAL};
use mendel_bytecode::{MemberRef, Operand};
use mendel_java::api::access;
use mendel_symbolic::Program;
use mendel_symbolic::proof::prove_unreachable;
use mendel_symbolic::solve::Solver;

use super::arguments::lack_of;
use super::codebase::{Codebase, call_label, class_label, signature};
use super::finding::{Finding, Remedy};
use super::model::ObstacleKind;
use super::natures::{Nature, nature};
use super::routes::{Body, Reach, Routes, is_static};
use crate::result::method_id;

const PROOF_LIMIT: Duration = Duration::from_secs(1);
const TRIES_PER_CALL: usize = 100;

pub(super) fn infeasible(
    code: &Codebase,
    program: &Program,
    goal: usize,
    solver: &mut Solver,
) -> Option<Finding> {
    let it = &code.subject.goals[goal];
    let proof =
        prove_unreachable(program, (&it.method, it.edge?), solver, Instant::now() + PROOF_LIMIT)?;
    let mut premises = Vec::from_iter(
        proof.premises.iter().map(|it| code.link(it, "the way there depends on this decision")),
    );
    premises.dedup();
    let lines =
        Vec::from_iter(premises.iter().filter_map(|link| link.place.line).map(|it| it.to_string()));
    let reason = match &lines[..] {
        [] => "the code before it rules it out".to_owned(),
        [line] => format!("it contradicts what was decided on line {line}"),
        _ => format!("it contradicts what was decided on lines {}", lines.join(", ")),
    };
    let finding = Finding::new(
        ObstacleKind::Infeasible,
        method_id(&it.method),
        format!("no test can take this branch: {reason}"),
    );
    Some(finding.through(premises).with(Remedy::Mark(goal, "Every path to it is refuted.".into())))
}

/// The calls inside the `try`, each with its position.
pub(super) fn tried(body: &Body, catch: usize) -> impl Iterator<Item = (usize, &MemberRef)> {
    let target = body.info.catches.get(catch).map(|it| it.target);
    let ranges = body.info.catches.iter().filter(move |it| Some(it.target) == target);
    ranges.flat_map(|it| it.covers.clone()).filter_map(|position| {
        let instruction = body.info.instructions.get(position)?;
        let is_call = (INVOKEVIRTUAL..=INVOKEINTERFACE).contains(&instruction.opcode);
        if let (true, Operand::Member(callee)) = (is_call, &instruction.operand) {
            Some((position, callee))
        } else {
            None
        }
    })
}

pub(super) fn handler(code: &Codebase, body: &Body, catch: usize) -> Finding {
    let entry = &body.info.catches[catch];
    let Some(caught) = &entry.class else {
        let link =
            code.link_in(&body.id, entry.target, "this copy of the code runs after an exception");
        return Finding::unknown("no test throws an exception through this `finally` or `try`")
            .through([link]);
    };
    let (label, api) = (class_label(caught), &code.api);
    let declares = |callee: &MemberRef| {
        let thrown = code.method(callee).map_or(&[][..], |it| &it.declared.throws);
        thrown.iter().any(|it| api.extends(it, caught) || api.extends(caught, it))
    };
    let is_external = |it: &(usize, &MemberRef)| api.class(&it.1.owner).is_none();
    let external = tried(body, catch)
        .filter(is_external)
        .filter(|it| declares(it.1))
        .max_by_key(|it| nature(it.1));
    // An unchecked exception is declared by none, so only a call that stands alone is blamed.
    let mut others =
        tried(body, catch).filter(|it| !is_external(it) || nature(it.1) > Nature::Plumbing);
    let external =
        external.or(others.next().filter(|it| is_external(it) && others.next().is_none()));
    let caught_here = code.link_in(&body.id, entry.target, "so this handler never runs");
    let seed = Remedy::Seed(format!("values for which {label} is thrown"));
    let is_left_open = |callee: &MemberRef| {
        code.method(callee).is_some_and(|it| it.access & access::ABSTRACT != 0)
    };
    let open = tried(body, catch).find(|it| is_left_open(it.1) && declares(it.1));
    if let Some((position, MemberRef { owner, name, .. })) = open {
        let needed =
            format!("an instance of `{}` whose `{name}` throws {label}", class_label(owner));
        return Finding::new(
            ObstacleKind::ObjectCreation,
            owner,
            format!("{needed} is needed, and the search has none"),
        )
        .through([code.link_in(&body.id, position, "this call always returns"), caught_here])
        .with(Remedy::Seed(needed.replace('`', "")));
    }
    let Some((position, callee)) = external else {
        return Finding::unknown(format!("no test makes this `try` throw {label}"))
            .through([caught_here])
            .with(seed);
    };
    let is_static = body.info.instructions[position].opcode == INVOKESTATIC;
    let is_outside = nature(callee) == Nature::Environment && callee.name != "<init>";
    let remedy = if is_outside {
        Remedy::Stub { callee: callee.clone(), is_static, result: None }
    } else {
        seed
    };
    let message = format!("`{}` throws {label} in no test", call_label(callee));
    Finding::new(ObstacleKind::ExternalCall, format!("{}.{}", callee.owner, callee.name), message)
        .through([code.link_in(&body.id, position, "this call always returns"), caught_here])
        .with(remedy)
}

pub(super) fn uncalled(code: &Codebase, routes: &Routes, body: &Body, reach: Reach) -> Finding {
    let (class, name) = (&body.id.owner, signature(&body.id));
    let has_searched = reach.archive.sequences_run > 0;
    let is_unused =
        body.info.access & access::PRIVATE != 0 && routes.callers(&body.id).next().is_none();
    let link = code.link_in(&body.id, 0, format!("no test enters `{name}`"));
    // A call that the search has often tried fails for want of a receiver.
    let subject = code.subject;
    let was_tried = body.goals.iter().any(|&goal| subject.entrances[goal].is_some())
        && reach.archive.sequences_run > TRIES_PER_CALL * subject.catalogue.offered.len();
    let lacks_receiver = was_tried || has_searched && !routes.has_objects(class, reach);
    if !is_static(&body.info) && !is_unused && lacks_receiver {
        return lack_of(code, class).through([link]);
    }
    let message = match is_unused {
        true => format!("`{name}` is private, and nothing in the class calls it"),
        false => format!("no test calls `{name}`"),
    };
    let remedy =
        if is_unused { Remedy::None } else { Remedy::Seed(format!("calls that lead to {name}")) };
    Finding::unknown(message).through([link]).with(remedy)
}
