//! Was that change meant? Reviews the code behind each changed expectation under the group's own
//! tests, and warns of a broken contract that nothing else in the change accounts for.

use std::fs;
use std::path::PathBuf;

use mendel_java::lexer::{self, TokenKind};
use mendel_jvm::TestId;
use mendel_project::NoProgress;
use mendel_review::result::{Difference, Kind, Method, Place, Review};

use crate::job::Job;
use crate::result::{Behaviour, Group, GroupKind, Repairs};

const TESTS_PER_GROUP: usize = 3;
const MOST_SHOWN: usize = 2;
/// Few, since the tests have already been seen to fail in the same way every time.
const FURTHER_ROUNDS: usize = 2;

/// The repairs stand without it, so a review that fails only leaves a note.
pub fn add(job: &Job, repairs: &mut Repairs) {
    let Repairs { groups, tests, notes, .. } = repairs;
    let tests_of = |group: &Group| {
        Vec::from_iter(group.tests.iter().take(TESTS_PER_GROUP).map(|&it| tests[it].id.as_str()))
    };
    let mut groups =
        Vec::from_iter(groups.iter_mut().filter(|it| it.kind == GroupKind::Expectation));
    let id = |name: &str| {
        name.split_once('#')
            .map(|(class, method)| TestId { class: class.into(), method: method.into() })
    };
    let only = Vec::from_iter(groups.iter().flat_map(|group| tests_of(group)).filter_map(id));
    if only.is_empty() {
        return;
    }
    let options = mendel_review::Options {
        only,
        further_rounds: FURTHER_ROUNDS,
        test_time_limit: job.options.test_time_limit,
        ..Default::default()
    };
    job.progress.stage("Comparing the behaviour behind the expectations");
    // A review's own stages would read as if the run began again.
    let silent = mendel_review::Job { progress: &NoProgress, ..job.with(options) };
    let review = match mendel_review::review(&silent) {
        Ok(review) => review,
        Err(error) => {
            return notes
                .push(format!("The behaviour behind the expectations was not compared: {error}"));
        }
    };
    let changed = job.project.changed_files(job.cancel).unwrap_or_default();
    for group in &mut groups {
        let (tests, mut shown) = (tests_of(group), Vec::new());
        for (position, method) in review.methods.iter().enumerate().filter(|(_, it)| !it.is_test) {
            let is_blamed = is_blamed(group, method);
            let is_own = |it: &&Difference| tests.contains(&it.test.as_str());
            let Some(difference) = method
                .differences
                .iter()
                .find(is_own)
                .or(method.differences.first().filter(|_| is_blamed))
            else {
                continue;
            };
            shown.push((
                (!is_blamed, !method.source_changed(), !difference.inputs.is_empty()),
                behaviour(method, difference),
            ));
            if method.source_changed() && !is_explained(job, &review, method, &changed) {
                group.warnings.extend(broken_contract(&review, position));
            }
        }
        shown.sort_by_key(|(rank, _)| *rank);
        // Beside the edited code's own difference, that of a pool or a cache would only distract.
        if shown.iter().any(|((_, is_unedited, _), it)| !is_unedited && it.is_some()) {
            let is_caller = |it: &Behaviour| calls_edited(&review, &it.method);
            shown.retain(|((_, is_unedited, _), it)| {
                !is_unedited || it.as_ref().is_some_and(is_caller)
            });
        }
        group.behaviour = shown.into_iter().filter_map(|(_, it)| it).take(MOST_SHOWN).collect();
    }
}

fn is_blamed(group: &Group, method: &Method) -> bool {
    let holds = |Place { file, lines }: &Place| {
        group.changes.iter().any(|it| it.place.file == *file && lines.contains(&it.place.line))
    };
    method.new_place.as_ref().is_some_and(holds)
}

fn calls_edited(review: &Review, id: &str) -> bool {
    let is_it = |&caller: &usize| review.methods[caller].id == id;
    let mut edited = review.methods.iter().filter(|it| it.source_changed());
    edited.any(|it| it.neighbours.callers.iter().any(is_it))
}

fn behaviour(method: &Method, difference: &Difference) -> Option<Behaviour> {
    let outcome = difference.outcomes.first()?.clone();
    let (method, call) = (method.id.clone(), difference.call.clone());
    Some(Behaviour { method, call, subject: outcome.subject, was: outcome.was, now: outcome.now })
}

/// Another value is what an expectation follows. Another kind of value is what callers trip over.
fn broken_contract(review: &Review, position: usize) -> Option<String> {
    let method = &review.methods[position];
    let found = |kind| review.findings.iter().any(|it| it.method == position && it.kind == kind);
    let calls = method.differences.iter().filter(|it| it.inputs.is_empty());
    let results =
        Vec::from_iter(calls.flat_map(|it| &it.outcomes).filter(|it| it.subject == "result"));
    let turned = |is: fn(&str) -> bool| results.iter().any(|it| is(&it.now) && !is(&it.was));
    let is_negative =
        |text: &str| text.trim_end_matches(['L', 'f']).parse().is_ok_and(|it: f64| it < 0.0);
    let what = if found(Kind::NewException) {
        "throws where it did not"
    } else if found(Kind::EqualsHashCode) {
        "holds for objects with different hash codes"
    } else if turned(|text| text == "null") {
        "returns null where it did not"
    } else if turned(is_negative) && !results.iter().any(|it| is_negative(&it.was)) {
        "returns a negative number where it did not"
    } else if turned(|text| text.contains("NaN") && !text.contains('"')) {
        "returns NaN where it did not"
    } else if results
        .iter()
        .any(|it| it.was.starts_with("throws ") && !it.now.starts_with("throws "))
    {
        "accepts what it used to refuse"
    } else {
        return None;
    };
    Some(format!(
        "{} now {what}, and neither its documentation nor anything else in the change speaks of that.",
        method.label
    ))
}

/// Whether its comment or annotations changed, or a caller, a test or a document that names it.
fn is_explained(job: &Job, review: &Review, method: &Method, changed: &[PathBuf]) -> bool {
    let name = method.id.split(['#', '(']).nth(1).unwrap_or_default();
    let has_edited_caller =
        method.neighbours.callers.iter().any(|&it| review.methods[it].source_changed());
    let preamble = |place: &Option<Place>, is_new: bool| {
        let place = place.as_ref()?;
        let texts = review.files.get(&place.file)?;
        Some(preamble(
            if is_new { texts.new.as_ref()? } else { texts.old.as_ref()? },
            *place.lines.start(),
        ))
    };
    let is_document = |file: &&PathBuf| {
        file.extension().is_none_or(|it| {
            ["md", "txt", "adoc", "rst", "html", "xml"].iter().any(|known| it == *known)
        })
    };
    let names_it = |file: &PathBuf| {
        let text = fs::read(job.project.root().join(file)).unwrap_or_default();
        lexer::words(&String::from_utf8_lossy(&text)).any(|word| word == name)
    };
    has_edited_caller
        || preamble(&method.old_place, false) != preamble(&method.new_place, true)
        || changed.iter().filter(is_document).any(names_it)
}

/// The words from the end of the member before to the body of the method that is declared in `line`.
fn preamble(text: &str, line: u32) -> Vec<&str> {
    let before: usize =
        text.split_inclusive('\n').take((line as usize).saturating_sub(1)).map(str::len).sum();
    let tokens = lexer::tokens(text);
    let ends_member = |it: &&lexer::Token| {
        it.kind == TokenKind::Punctuation && matches!(&text[it.span.clone()], ";" | "{" | "}")
    };
    let start = tokens
        .iter()
        .filter(ends_member)
        .map(|it| it.span.end)
        .take_while(|end| *end <= before)
        .last();
    let end =
        tokens.iter().filter(ends_member).map(|it| it.span.start).find(|start| *start >= before);
    lexer::words(&text[start.unwrap_or(0)..end.unwrap_or(text.len())]).collect()
}
