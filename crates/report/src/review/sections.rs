//! Decides what the text and Markdown reports say, and in which order.

use mendel_review::result::{
    Contrast, Difference, Finding, InvariantChange, Kind, Method, PointDiff, VerdictChange, View,
};

use super::outline::Part::{Aside, Block, Code, Name, Now, Place, Sentence, Warning, Was, Words};
use super::outline::{Limits, Line, Part, Section, Topic};
use super::report::{Report, Spot, declaration, spot_of};
use super::wording::{
    code_lead, edit_name, evidence, has_counterexamples, point_title, verdict_words, view_words,
};
use crate::wording::{count, lost_fault, short_test_name};

/// The view that isolates the change of the code says most, so it comes first.
const VIEWS: [View; 4] = [View::Source, View::Commit, View::TestsOnNew, View::TestsOnOld];

/// The sections that have anything to say.
pub(super) fn sections<'a>(report: &Report<'a>, limits: Limits) -> Vec<Section<'a>> {
    let findings: Vec<_> = report.findings().collect();
    let verdicts: Vec<_> = report.review.verdicts.iter().collect();
    let differing = causes_first(report.methods(Method::behaviour_changed));
    let shifted = causes_first(report.methods(|method| !method.invariants.is_empty()));
    let quiet = report.methods(|method| {
        let is_quiet = !method.behaviour_changed() && method.invariants.is_empty();
        method.source_changed() && !method.is_test && is_quiet
    });
    let rest = if report.review.tests_run == 0 { Topic::UnrunEdits } else { Topic::QuietEdits };
    let writer = Writer(limits);
    let mut sections = vec![
        writer.section(Topic::Findings, &findings, |(found, of)| writer.finding(found, of)),
        writer.section(Topic::Verdicts, &verdicts, |verdict| writer.verdict(verdict)),
        writer.section(Topic::Behaviour, &differing, |method| writer.behaviour(method)),
        writer.section(Topic::Invariants, &shifted, |method| writer.invariants(method)),
        writer.section(rest, &quiet, |method| vec![writer.title(method)]),
    ];
    sections.retain(|section| section.entries.len() + section.left_out > 0);
    sections
}

/// Edited methods, then those whose outcome differs for equal inputs, then the rest.
fn causes_first(mut methods: Vec<&Method>) -> Vec<&Method> {
    methods.sort_by_key(|method| {
        let has_equal_inputs = method.differences.iter().any(|call| call.inputs.is_empty());
        (method.is_test, !method.source_changed(), !has_equal_inputs, !method.behaviour_changed())
    });
    methods
}

struct Writer(Limits);

impl Writer {
    fn section<'a, T: Copy>(
        &self,
        topic: Topic,
        items: &[T],
        entry: impl Fn(T) -> Vec<Line<'a>>,
    ) -> Section<'a> {
        let entries = items.iter().copied().take(self.0.entries).map(entry).collect();
        Section { topic, entries, left_out: items.len().saturating_sub(self.0.entries) }
    }

    fn finding<'a>(&self, finding: &Finding, method: &'a Method) -> Vec<Line<'a>> {
        let quoting = if finding.kind == Kind::WeakenedTest { Sentence } else { Words };
        let title = vec![Warning(finding.kind.name()), words(" "), self.name(method)];
        let mut lines = vec![
            placed(title, spot_of(finding, method)),
            line(1, [quoting(self.0.sentence(&finding.message))]),
        ];
        lines.extend(finding.test.iter().map(|test| line(1, [aside("Seen in "), self.test(test)])));
        lines.extend(
            finding.fault.iter().map(|it| line(1, [Sentence(self.0.sentence(&lost_fault(it)))])),
        );
        if !finding.code.is_empty() {
            let most = self.0.invariants.saturating_mul(8);
            let code = finding.code.iter().take(most).map(|it| self.0.sentence(it));
            lines.extend([
                line(1, [aside(code_lead(finding.kind))]),
                line(2, [Block(code.collect())]),
            ]);
            lines.extend(omission(2, finding.code.len(), most, "line"));
        }
        lines
    }

    fn verdict<'a>(&self, verdict: &VerdictChange) -> Vec<Line<'a>> {
        let name = Name(self.0.sentence(short_test_name(&verdict.test)));
        let mut lines = vec![line(0, [name, words(" "), words(verdict_words(verdict))])];
        if !verdict.failure.is_empty() {
            lines.push(line(1, [Code(self.0.sentence(&verdict.failure))]));
        }
        lines
    }

    fn behaviour<'a>(&self, method: &'a Method) -> Vec<Line<'a>> {
        let calls = method.differences.iter().take(self.0.calls);
        [self.title(method)].into_iter().chain(calls.flat_map(|call| self.call(call))).collect()
    }

    fn call<'a>(&self, difference: &Difference) -> Vec<Line<'a>> {
        let Difference { test, call, state, outcomes, inputs } = difference;
        let mut lines = vec![line(1, [Code(self.0.value(call)), aside(" in "), self.test(test)])];
        let mut fields = Vec::new();
        for (index, field) in state.iter().take(self.0.values).enumerate() {
            fields.extend([
                aside(if index == 0 { "with " } else { ", " }),
                Code(self.0.value(field)),
            ]);
        }
        if state.len() > self.0.values {
            fields.push(aside(", …"));
        }
        if !fields.is_empty() {
            lines.push(line(2, fields));
        }
        for (lead, contrasts, noun) in [("", outcomes, "outcome"), ("given ", inputs, "input")] {
            lines.extend(contrasts.iter().take(self.0.values).map(|it| self.contrast(lead, it)));
            lines.extend(omission(2, contrasts.len(), self.0.values, noun));
        }
        lines
    }

    fn contrast<'a>(&self, lead: &str, contrast: &Contrast) -> Line<'a> {
        let [was, now] = self.0.pair(&contrast.was, &contrast.now);
        let subject = Code(self.0.value(&contrast.subject));
        let (verb, was) = match was.strip_prefix("throws ") {
            Some(exception) => (": threw ", exception.to_owned()),
            None => (": was ", was),
        };
        line(2, [aside(lead), subject, words(verb), Was(was), words(", now "), Now(now)])
    }

    fn invariants<'a>(&self, method: &'a Method) -> Vec<Line<'a>> {
        let mut lines = vec![self.title(method)];
        for (views, points) in distinct_views(method).into_iter().take(self.0.views) {
            let titles = views.iter().take(self.0.views).map(|&view| view_words(view).title);
            let titles = titles.collect::<Vec<_>>().join("; ").to_lowercase();
            let mut room = self.0.invariants;
            for diff in points {
                let shown = &diff.changes[..diff.changes.len().min(room)];
                if !shown.is_empty() {
                    let facts = format!(" ({}; {titles})", evidence(diff));
                    lines.push(line(1, [Words(point_title(diff.point)), Aside(facts)]));
                    lines.extend(self.changes(shown, views[0], has_counterexamples(diff)));
                    room -= shown.len();
                }
            }
            let total = points.iter().map(|diff| diff.changes.len()).sum();
            lines.extend(omission(1, total, self.0.invariants, "invariant"));
        }
        lines
    }

    /// Changes in a row that have one witness name it once, after the last of them.
    fn changes<'a>(
        &self,
        changes: &[InvariantChange],
        view: View,
        is_broken: bool,
    ) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        let is_shared = |a: &InvariantChange, b: &InvariantChange| match is_broken {
            true => a.witness == b.witness,
            false => a.witness.test == b.witness.test,
        };
        for run in changes.chunk_by(is_shared) {
            lines.extend(run.iter().map(|change| line(2, self.change(change))));
            let witness = &run[0].witness;
            let lead = if is_broken { "counterexample in " } else { "reached in " };
            let side = view_words(view).sides[usize::from(witness.is_after)];
            let mut parts =
                vec![aside(lead), self.test(&witness.test), Aside(format!(" ({side})"))];
            if is_broken && !witness.values.is_empty() {
                parts.extend([aside(": "), Code(self.0.value(&witness.values))]);
            }
            lines.push(line(3, parts));
        }
        lines
    }

    fn change<'a>(&self, change: &InvariantChange) -> Vec<Part<'a>> {
        match (&change.was, &change.now) {
            (Some(was), Some(now)) => {
                let [was, now] = self.0.pair(was, now);
                vec![words("~ was "), Was(was), words(", now "), Now(now)]
            }
            (Some(was), None) => vec![words("- "), Was(self.0.value(was))],
            (None, now) => vec![words("+ "), Now(self.0.value(now.as_deref().unwrap_or_default()))],
        }
    }

    fn title<'a>(&self, method: &'a Method) -> Line<'a> {
        let edit = if method.source_changed() { edit_name(method.edit) } else { "not edited" };
        placed(vec![self.name(method), Aside(format!(" ({edit})"))], declaration(method))
    }

    fn name<'a>(&self, method: &Method) -> Part<'a> {
        Name(self.0.sentence(&method.label))
    }

    fn test<'a>(&self, id: &str) -> Part<'a> {
        Code(self.0.sentence(short_test_name(id)))
    }
}

/// Each different diff of a method, with the views that have it.
fn distinct_views(method: &Method) -> Vec<(Vec<View>, &[PointDiff])> {
    let mut distinct: Vec<(Vec<View>, &[PointDiff])> = Vec::new();
    for view in VIEWS {
        let Some(points) = method.invariants.get(&view) else { continue };
        match distinct.iter_mut().find(|(_, known)| known == points) {
            Some((views, _)) => views.push(view),
            None => distinct.push((vec![view], points)),
        }
    }
    distinct
}

fn placed<'a>(mut parts: Vec<Part<'a>>, spot: Option<Spot<'a>>) -> Line<'a> {
    parts.extend(spot.into_iter().flat_map(|spot| [words("  "), Place(spot)]));
    line(0, parts)
}

fn omission<'a>(depth: usize, total: usize, shown: usize, noun: &str) -> Option<Line<'a>> {
    let more = || format!("… {}", count(total - shown, &format!("more {noun}")));
    (total > shown).then(|| line(depth, [Aside(more())]))
}

fn line<'a>(depth: usize, parts: impl Into<Vec<Part<'a>>>) -> Line<'a> {
    Line { depth, parts: parts.into() }
}

fn words<'a>(text: &str) -> Part<'a> {
    Words(text.to_owned())
}

fn aside<'a>(text: &str) -> Part<'a> {
    Aside(text.to_owned())
}
