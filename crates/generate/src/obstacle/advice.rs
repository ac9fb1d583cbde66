//! The help that a finding calls for, spelled as `docs/help.md` has it.

use std::path::PathBuf;

use mendel_bytecode::{MemberRef, descriptor};
use mendel_java::names::{package_of, simple_name};

use super::codebase::{Codebase, call_label, class_label};
use super::finding::{Finding, Remedy};
use super::model::{Advice, Blocked};
use crate::help::{self, Block, HelpFile};
use crate::write::{self, SeedCode};

const INDENT: &str = "    ";

pub(super) fn advice(code: &Codebase, finding: &Finding, branch: &Blocked) -> Option<Advice> {
    let (site, subject) = (code.site, code.subject);
    let toml = |what: &str, text: String| {
        let code = text.lines().map(String::from).collect();
        Some(Advice { what: what.into(), file: "mendel.toml".into(), code })
    };
    let block = |what: &str, setting: String| toml(what, Block::toml_for(&subject.name, &setting));
    match &finding.remedy {
        Remedy::None => None,
        Remedy::Files if subject.help.granted().is_none() => block(
            "let the search make files, or name yours in `files`",
            "file-factory = true".into(),
        ),
        Remedy::Files => {
            Some(seed(code, finding, branch, "make the temporary files that the code looks for"))
        }
        Remedy::Probe(class) => {
            block("let the search look into that class", format!("probe = [\"{class}\"]"))
        }
        Remedy::LoopBound(turns) => {
            let bound = turns.saturating_mul(4).max(100 * u64::from(subject.help.fuel()));
            let what = "raise the bound, if so long a test is worth having";
            let is_possible = *turns < help::LARGEST_LOOP_BOUND.into();
            block(what, format!("loop-bound = {}", bound.min(help::LARGEST_LOOP_BOUND.into())))
                .filter(|_| is_possible)
        }
        Remedy::Mark(goal, reason) => {
            let mark =
                help::mark_for(*goal, &subject.goals, site.source_of(&subject.name).as_deref())?;
            toml(
                "remove the dead code, or mark the branch",
                help::Mark { reason: Some(reason.clone()), ..mark }.toml(),
            )
        }
        Remedy::Seed(need) => Some(seed(code, finding, branch, need)),
        Remedy::Factory(class) => {
            let name = write::variable_for(class);
            let lines = vec![
                format!("static {} {name}() throws Exception {{", type_name(code, class)),
                format!("{INDENT}return null; // Make one here."),
                "}".into(),
            ];
            Some(java(code, "complete this factory", lines, SeedCode::default()))
        }
        Remedy::Stub { callee, is_static, result } => {
            let what = format!("see what lies behind it with a stub for {}", call_label(callee));
            Some(java(code, &what, stub(code, callee, *is_static, *result), SeedCode::default()))
        }
    }
}

/// The closest test, with what it lacks as a comment before its last statement.
fn seed(code: &Codebase, finding: &Finding, branch: &Blocked, need: &str) -> Advice {
    let mut seed =
        write::seed(code.site, code.subject, &finding.closest.clone().unwrap_or_default());
    let what = if seed.body.is_empty() {
        "complete this seed"
    } else {
        "change this seed, which is the closest test"
    };
    // A line break or a Unicode escape would end the comment.
    let need = need.replace(char::is_control, " ").replace("\\u", "\\ u");
    seed.body.insert(seed.body.len().saturating_sub(1), format!("// Needs: {need}."));
    let mut lines = vec![format!(
        "static void {}(){} {{",
        write::seed_name(&branch.method, branch.line),
        seed.throws
    )];
    lines.extend(seed.body.iter().map(|line| format!("{INDENT}{line}")));
    lines.push("}".into());
    java(code, what, lines, seed)
}

/// `result` is the `boolean` that the real call gave.
fn stub(code: &Codebase, callee: &MemberRef, is_static: bool, result: Option<bool>) -> Vec<String> {
    let receiver = (!is_static).then(|| callee.owner.clone());
    let types = receiver.into_iter().chain(descriptor::parameters(&callee.descriptor));
    let parameters =
        types.enumerate().map(|(index, it)| format!("{} arg{index}", type_name(code, &it)));
    let of = descriptor::result(&callee.descriptor);
    let value = match &*of {
        "void" => None,
        "boolean" => Some(if result == Some(true) { "false" } else { "true" }),
        "java.lang.String" => Some("\"true\""),
        _ => Some(if of.contains(['.', '[']) { "null" } else { "0" }),
    };
    let (of, name) = (type_name(code, &of), help::stub_name(callee));
    let statement = value.map(|it| format!("return {it}; ")).unwrap_or_default();
    vec![
        format!("static {of} {name}({}) {{", Vec::from_iter(parameters).join(", ")),
        format!("{INDENT}{statement}// Or whatever the branch needs."),
        "}".into(),
    ]
}

/// Needs no import.
fn type_name(code: &Codebase, class: &str) -> String {
    let is_known = ["java.lang", code.subject.package()].contains(&package_of(class));
    if is_known { class_label(class) } else { class.replace('$', ".") }
}

/// A whole file if there is no help class yet, and otherwise what to add to it.
fn java(code: &Codebase, what: &str, mut members: Vec<String>, seed: SeedCode) -> Advice {
    let HelpFile { class, path } = HelpFile::of(code.site, &code.subject.name);
    for (_, nested) in seed.classes {
        members.extend([String::new()].into_iter().chain(nested));
    }
    let import = |(is_static, name): &(bool, String)| {
        format!("import {}{name};", if *is_static { "static " } else { "" })
    };
    let mut blocks = vec![Vec::from_iter(seed.imports.iter().map(import)), members];
    if code.subject.help.class.is_none() {
        blocks[1]
            .iter_mut()
            .filter(|it| !it.is_empty())
            .for_each(|line| line.insert_str(0, INDENT));
        blocks[1].insert(0, format!("class {} {{", simple_name(&class)));
        blocks[1].push("}".into());
        let package = Some(package_of(&class)).filter(|it| !it.is_empty());
        blocks.insert(0, Vec::from_iter(package.map(|it| format!("package {it};"))));
    }
    blocks.retain(|block| !block.is_empty());
    let file: PathBuf = path.strip_prefix(code.site.job.project.root()).unwrap_or(&path).into();
    Advice { what: what.into(), file, code: blocks.join(&String::new()) }
}
