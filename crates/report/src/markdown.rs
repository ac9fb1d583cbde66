//! The repair report for a pull-request comment or a CI summary.
//! The summary comes first, and files are relative to the project's root.

use mendel_java::patch::PatchError;
use mendel_project::slashed;
use mendel_repair::result::{BrokenTest, Group, MainChange, Place, Selection};

use crate::hunks::unified_text;
use crate::paths::Paths;
use crate::report::Report;
use crate::summary;
use crate::unpatched::{Alike, both_ends, by_outcome};
use crate::wording::{
    count, elide, fault_score, java_frame, kind_heading, list, one_line, outcome_heading, outcomes,
    test_label,
};

const TESTS_NAMED: usize = 8;
const MAIN_CHANGES: usize = 2;
const MAIN_LINES: usize = 10;
const DIFF_LINES: usize = 150;
const FRAMES: usize = 12;

pub fn markdown(report: &Report, paths: &Paths) -> Result<String, PatchError> {
    let repairs = report.repairs;
    let mut blocks = vec!["# Test repairs".to_owned(), escaped(&summary::tally(report))];
    let notes = repairs.notes.iter().map(|note| format!("Note: {}", escaped(note)));
    let steps = summary::next_steps(report, paths).into_iter().chain(notes);
    blocks.push(steps.map(|step| format!("- {step}")).collect::<Vec<_>>().join("\n"));

    let mut section = None;
    for (index, entry) in repairs.groups.iter().enumerate() {
        if section.replace(entry.kind) != Some(entry.kind) {
            blocks.push(heading(kind_heading(entry.kind)));
        }
        blocks.extend(group(report, index, entry)?);
    }
    for (outcome, failures) in by_outcome(repairs) {
        blocks.push(heading(outcome_heading(outcome)));
        blocks.extend(failures.iter().flat_map(failure));
    }
    blocks.retain(|block| !block.is_empty());
    Ok(blocks.join("\n\n") + "\n")
}

fn heading((title, explanation): (&str, &str)) -> String {
    format!("## {title}\n\n{explanation}")
}

fn group(report: &Report, index: usize, group: &Group) -> Result<Vec<String>, PatchError> {
    let mut blocks = vec![format!("### {}. {}", index + 1, escaped(&one_line(&group.title)))];
    if !group.tests.is_empty() {
        let tests = group.tests.iter().filter_map(|&test| report.repairs.tests.get(test));
        blocks.push(format!("For {}.", names(tests)));
    }
    if !group.requires.is_empty() {
        let numbers: Vec<String> = group.requires.iter().map(|g| (g + 1).to_string()).collect();
        blocks.push(format!("Only together with {}.", numbers.join(", ")));
    }
    if let Some(why) = &group.ranking {
        blocks.push(format!("Chosen because {}.", escaped(&one_line(why))));
    }
    if let Some(why) = &group.choice {
        blocks.push(format!("**Needs your choice:** {}", escaped(&one_line(why))));
    }
    blocks.extend(main_changes(&group.changes));
    let calls = group.behaviour.iter().map(|it| {
        format!("{}: {}", code_span(&one_line(&it.call)), escaped(&one_line(&outcomes(it))))
    });
    blocks.extend(calls.map(|call| format!("Behaviour: {call}")));
    blocks.extend(group.warnings.iter().map(|it| format!("**Was this meant?** {}", escaped(it))));
    for test in group.tests.iter().filter_map(|&test| report.repairs.tests.get(test)) {
        let score = test.faults.iter().map(|it| with_code_spans(&one_line(&fault_score(it))));
        blocks.extend(score.map(|it| format!("Small faults: `{}` {it}", test_label(test))));
    }
    for (candidate, entry) in group.candidates.iter().enumerate() {
        let label = if candidate == 0 { "Repair" } else { "Or" };
        blocks.push(format!("{label}: {}", escaped(&one_line(&entry.summary))));
        let diff = unified_text(&report.repairs.updates(&[Selection { group: index, candidate }])?);
        blocks.push(fenced("diff", cut(diff.lines().map(str::to_owned).collect(), DIFF_LINES)));
    }
    Ok(blocks)
}

fn failure(alike: &Alike) -> Vec<String> {
    let test = alike.first;
    let at = test.place.as_ref().map(|at| format!(" at {}", place(at))).unwrap_or_default();
    let reason = escaped(&one_line(&test.reason));
    let mut blocks = vec![format!("**{}**{at}: {reason}", names(alike.all.iter().copied()))];
    if !test.failure.is_empty() {
        let frames = test.stack.iter().map(|line| format!("    at {}", java_frame(&line.frame)));
        let frames: Vec<String> = frames.collect();
        let (top, left_out, bottom) = both_ends(&frames, FRAMES);
        let gap = (left_out > 0).then(|| format!("    … {}", count(left_out, "more frame")));
        blocks.push(fenced(
            "text",
            [&[one_line(&test.failure)], top, gap.as_slice(), bottom].concat(),
        ));
    }
    blocks.extend(main_changes(&test.changes));
    blocks
}

fn main_changes(changes: &[MainChange]) -> Vec<String> {
    let signed = |sign: char, lines: &[String]| {
        cut(lines.iter().map(|line| format!("{sign}{}", line.trim_end())).collect(), MAIN_LINES)
    };
    let show = |change: &MainChange| {
        let lines = [signed('-', &change.removed), signed('+', &change.added)].concat();
        [format!("The change at {}:", place(&change.place)), fenced("diff", lines)]
    };
    changes.iter().take(MAIN_CHANGES).flat_map(show).collect()
}

fn names<'a>(tests: impl Iterator<Item = &'a BrokenTest>) -> String {
    list(&tests.map(|test| format!("`{}`", test_label(test))).collect::<Vec<_>>(), TESTS_NAMED)
}

fn place(place: &Place) -> String {
    format!("`{}:{}`", slashed(&place.file), place.line)
}

fn cut(mut lines: Vec<String>, limit: usize) -> Vec<String> {
    if lines.len() > limit + 1 {
        let more = count(lines.len() - limit, "more line");
        lines.truncate(limit);
        lines.push(format!("… {more}"));
    }
    lines
}

/// The fence is longer than any run of backticks inside it.
pub(crate) fn fenced(language: &str, lines: Vec<String>) -> String {
    let body = lines.iter().map(|line| elide(line, 800, 200)).collect::<Vec<_>>().join("\n");
    let fence = "`".repeat(most_backticks(&body).max(2) + 1);
    format!("{fence}{language}\n{body}\n{fence}")
}

/// One line as inline code, in which nothing is markup, a link or a mention.
pub(crate) fn code_span(text: &str) -> String {
    let fence = "`".repeat(most_backticks(text) + 1);
    // A renderer takes one space off each end again.
    let is_tight = !text.is_empty() && text.trim_matches(['`', ' ']) == text;
    let pad = if is_tight { "" } else { " " };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Prose in which what stands between backticks is code.
pub(crate) fn with_code_spans(text: &str) -> String {
    let part =
        |(at, part): (usize, &str)| if at % 2 == 1 { code_span(part) } else { escaped(part) };
    text.split('`').enumerate().map(part).collect()
}

fn most_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

/// Messages quote the program's values, which must not become markup.
pub(crate) fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' => {
                out.extend(['\\', character]);
            }
            // A backslash does not stop `@Test` from notifying the account of that name.
            '@' => out.push_str("@&#8203;"),
            // Nor does it stop `#12` or an address from becoming a link.
            '#' if after.starts_with(|next: char| next.is_ascii_digit()) => {
                out.push_str("#&#8203;");
            }
            ':' if after.starts_with("//") => out.push_str(":&#8203;"),
            '.' if before.ends_with("www") => out.push_str("&#8203;."),
            '\n' => out.push_str("<br>"),
            _ => out.push(character),
        }
    }
    out
}
