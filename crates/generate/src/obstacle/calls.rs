//! External calls: which of those that a branch depends on is in the way, and what would help.

use std::collections::BTreeMap;

use mendel_bytecode::{MemberRef, descriptor};
use mendel_java::api::access;
use mendel_symbolic::evidence::{Clue, ClueKind};
use mendel_symbolic::memory::Deps;
use mendel_symbolic::run::{Run, Site};

use super::codebase::{Codebase, call_label, class_label};
use super::finding::{Finding, Remedy};
use super::model::{Link, ObstacleKind};
use super::natures::{Nature, nature};
use super::slice::Slice;
use crate::catalogue::is_of_jdk;

#[derive(Clone, Debug)]
pub(super) struct Call {
    pub site: Site,
    pub callee: MemberRef,
    pub is_static: bool,
    result: Option<bool>,
}

impl Call {
    pub fn of(clue: &Clue) -> Option<Self> {
        let ClueKind::Call { callee, is_static, result, .. } = &clue.kind else { return None };
        Some(Self {
            site: clue.site.clone(),
            callee: (**callee).clone(),
            is_static: *is_static,
            result: result.and_then(|it| Some(it.as_int()? != 0)),
        })
    }

    pub fn finding(&self, code: &Codebase, message: String, what: &str) -> Finding {
        let subject = format!("{}.{}", self.callee.owner, self.callee.name);
        Finding::new(ObstacleKind::ExternalCall, subject, message)
            .through([code.link(&self.site, what)])
            .with(self.remedy(code))
    }

    fn remedy(&self, code: &Codebase) -> Remedy {
        let callee = &self.callee;
        let is_file = ["java.io.File", "java.nio.file.", "java.io.RandomAccessFile"]
            .iter()
            .any(|it| callee.owner.starts_with(it));
        // Only the class under test is given a stub.
        let is_replaceable = callee.name != "<init>"
            && code.subject.classes.iter().any(|it| it.name() == self.site.method.owner)
            && self.site.method.name != "<clinit>";
        match nature(callee) {
            Nature::Environment if is_file => Remedy::Files,
            Nature::Environment | Nature::Setting if is_replaceable => Remedy::Stub {
                callee: callee.clone(),
                is_static: self.is_static,
                result: self.result,
            },
            Nature::Environment | Nature::Setting => Remedy::None,
            _ if !is_of_jdk(&callee.owner) && code.api.class(&callee.owner).is_none() => {
                Remedy::Probe(callee.owner.clone())
            }
            _ => Remedy::Seed(format!(
                "values for which {} gives another result",
                call_label(callee)
            )),
        }
    }
}

/// For each static field that an initialiser took from the environment, the call that gave it.
#[derive(Default)]
pub(super) struct Statics(BTreeMap<(String, String), Call>);

impl Statics {
    pub fn learn(&mut self, run: &Run) {
        for (field, deps) in &run.evidence.statics {
            if let Some((call, ..)) = self.environment(&Slice::of(run, [*deps]), Nature::Setting) {
                self.0.entry((field.owner.clone(), field.name.clone())).or_insert(call);
            }
        }
    }

    /// The nearest call that brings something in from outside, with the static field that holds its
    /// result and the branches that pass it on.
    fn environment<'a>(
        &self,
        slice: &Slice<'a>,
        least: Nature,
    ) -> Option<(Call, Option<&'a Clue>, Vec<&'a Clue>)> {
        slice.clues().find_map(|(id, clue)| {
            let (call, field) = match &clue.kind {
                // An object that a property chose for a static field is more like a setting.
                ClueKind::Field { field, holder: None, .. }
                    if least == Nature::Setting
                        || clue.object().is_none_or(|it| slice.run.heap.is_immutable(it)) =>
                {
                    (self.0.get(&(field.owner.clone(), field.name.clone()))?.clone(), Some(clue))
                }
                _ => (Call::of(clue)?, None),
            };
            [least, Nature::Environment]
                .contains(&nature(&call.callee))
                .then(|| (call, field, slice.choices_after(id).collect()))
        })
    }

    /// `least` lets settings count too.
    pub fn blame_environment(
        &self,
        code: &Codebase,
        slice: &Slice,
        least: Nature,
    ) -> Option<Finding> {
        let (call, field, choices) = self.environment(slice, least)?;
        let message = format!(
            "`{}` decides, and its result comes from outside the test",
            call_label(&call.callee)
        );
        let held = field.and_then(|clue| match &clue.kind {
            ClueKind::Field { field, .. } => {
                let is_final = code.field_access(field).is_some_and(|it| it & access::FINAL != 0);
                let until = if is_final { ", and never changes" } else { "" };
                let name = format!("{}.{}", class_label(&field.owner), field.name);
                Some(code.link(
                    &clue.site,
                    format!("`{name}` was set from it when the class was loaded{until}"),
                ))
            }
            _ => None,
        });
        let finding = call.finding(code, message, effect(&call.callee));
        Some(finding.through(held).through(passed_on(code, choices)))
    }
}

/// A call of this level of the slice that the solver cannot see into. With `needs_input`, only one
/// that is given something of the test's.
pub(super) fn blame_computation(
    code: &Codebase,
    slice: &Slice,
    level: usize,
    needs_input: bool,
) -> Option<Finding> {
    let is_steered = |deps: Deps| {
        let is_from_test = |id| matches!(slice.run.evidence[id].kind, ClueKind::Parameter { .. });
        deps.has_input() || slice.run.deps.clues([deps]).into_iter().any(is_from_test)
    };
    let rank = |callee: &MemberRef| (nature(callee), !is_of_jdk(&callee.owner));
    let calls = slice.level(level).filter_map(|(id, clue)| {
        let ClueKind::Call { callee, given, .. } = &clue.kind else { return None };
        let is_hiding =
            nature(callee) >= Nature::Computation && (!needs_input || is_steered(*given));
        is_hiding.then(|| ((rank(callee), id), clue))
    });
    let ((_, id), clue) = calls.max_by_key(|it| it.0)?;
    let call = Call::of(clue)?;
    let why = match nature(&call.callee) {
        Nature::OneWay => "no input can be worked out from its result",
        _ => "the solver cannot see into it",
    };
    let message = format!("`{}` decides, and {why}", call_label(&call.callee));
    let (caught, choices): (Vec<_>, _) =
        slice.choices_after(id).partition(|it| it.site == call.site);
    let what = if caught.is_empty() {
        effect(&call.callee)
    } else {
        "the value depends on whether this call throws"
    };
    Some(call.finding(code, message, what).through(passed_on(code, choices)))
}

fn effect(callee: &MemberRef) -> &'static str {
    match descriptor::split(&callee.descriptor).1 {
        "V" if callee.name != "<init>" => "this call changes its operands",
        _ => "the value comes from this call",
    }
}

pub(super) fn passed_on(code: &Codebase, choices: Vec<&Clue>) -> Vec<Link> {
    choices
        .into_iter()
        .map(|it| code.link(&it.site, "it decides here which value goes on"))
        .collect()
}
