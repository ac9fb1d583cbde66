//! Dead ends where a run does not turn away but ends: by an exception, or by the guard.

use mendel_bytecode::MemberRef;
use mendel_java::names::simple_name;
use mendel_symbolic::evidence::Failure;
use mendel_symbolic::run::Run;

use super::calls::Call;
use super::codebase::call_label;
use super::constraints::bound_of;
use super::finding::{Finding, Remedy};
use super::model::ObstacleKind;
use super::natures::{Nature, nature};
use super::verdict::Judge;
use crate::lab::Ending;

impl Judge<'_> {
    /// The guard ended the run.
    pub fn stop(&mut self, run: Option<&Run>, ending: &Ending) -> Finding {
        let failure = run.and_then(|run| Some((run, run.evidence.failures.last()?)));
        let Ending::Refused(name) = ending else {
            let looping = failure.and_then(|(run, failure)| self.endless(run, failure));
            return looping.unwrap_or_else(|| {
                Finding::unknown("every test that gets here takes too much time, stack or memory")
            });
        };
        let name = name.split(' ').next().unwrap_or(name);
        let is_refused =
            |call: &Call| format!("{}.{}", call.callee.owner, call.callee.name) == name;
        let call = run.and_then(|run| {
            let mut failures = run.evidence.failures.iter().rev();
            failures.find_map(|it| Call::of(&run.evidence[it.call?]).filter(is_refused))
        });
        let Some(call) = call else {
            return Finding::new(
                ObstacleKind::ExternalCall,
                name,
                format!("the guard stops every test at `{name}`"),
            );
        };
        let message = format!("the guard stops every test at `{}`", call_label(&call.callee));
        call.finding(
            self.code,
            message,
            "with invented arguments this call would reach outside the test",
        )
    }

    fn endless(&self, run: &Run, failure: &Failure) -> Option<Finding> {
        let loops = failure.loops.iter().map(|&index| &run.evidence.loops[index]);
        let (it, input) =
            loops.filter_map(|it| Some((it, bound_of(self.code, run, it)?))).next()?;
        let message = format!("a loop over `{input}` takes more turns than a test may");
        let link = self.code.link(&it.site, "every test that gets here is stopped in this loop");
        Some(
            Finding::new(ObstacleKind::LoopBound, input, message)
                .through([link])
                .with(Remedy::LoopBound(0)),
        )
    }

    /// The last exception that passed through the method.
    pub fn exception(&mut self, run: &mut Run, method: &MemberRef) -> Option<Finding> {
        let passes = |it: &&Failure| it.stack.iter().any(|site| *site.method == *method);
        let failure = run.evidence.failures.iter().rfind(passes)?.clone();
        let exception = simple_name(run.heap.class_name(failure.exception)).to_owned();
        let call = failure.call.and_then(|id| Call::of(&run.evidence[id]));
        let is_own_doing = |it: &Call| {
            nature(&it.callee) > Nature::Plumbing && exception != "NullPointerException"
        };
        if let Some(call) = call.filter(is_own_doing) {
            let message = format!(
                "`{}` throws in every test, so the code after it never runs",
                call_label(&call.callee)
            );
            return Some(call.finding(
                self.code,
                message,
                &format!("this call throws {exception}"),
            ));
        }
        let thrown = self
            .code
            .link(failure.stack.last()?, format!("so the closest test ends here with {exception}"));
        let mut finding = self.fork(run, &failure.fork, None).through([thrown]);
        if finding.kind == ObstacleKind::Unknown && finding.behind.is_none() {
            finding.message = format!("every test ends with {exception} before it gets here");
        }
        Some(finding)
    }
}
