//! A test as a seed of the help class, and the text of that class once it has the seed.

use mendel_bytecode::descriptor;
use mendel_java::lexer;
use mendel_java::names::simple_name;
use mendel_java::source::line_number;

use super::pasting::with_members;
use crate::help::HelpFile;
use crate::sequence::Sequence;
use crate::subject::{Site, Subject};
use crate::write;

#[derive(Clone, Debug, Default)]
pub struct Seed {
    /// The help class, by its binary name.
    class: String,
    pub name: String,
    /// `None` if the test is just a call of the seed of that name.
    code: Option<write::SeedCode>,
}

impl Seed {
    /// Also returns the number of its statements, unless `test` is empty and it is a mere outline.
    pub(super) fn of(
        site: &Site,
        subject: &Subject,
        goal: usize,
        test: &Sequence,
    ) -> (Self, Option<usize>) {
        let (class, goal) = (HelpFile::of(site, &subject.name).class, &subject.goals[goal]);
        let catalogue = &subject.catalogue;
        if let Some(known) = catalogue.runnable_help().find(|it| *it == test.normalised())
            && let Some(call) = known.statements[0].expr.call()
        {
            return (
                Self { class, name: catalogue[call].operation.name.clone(), code: None },
                Some(1),
            );
        }
        let mut code = write::seed(site, subject, test);
        let statements = (!test.is_empty()).then_some(code.body.len());
        if test.is_empty() {
            let types = descriptor::parameters(&goal.method.descriptor);
            let types = Vec::from_iter(types.iter().map(|it| simple_name(it))).join(", ");
            let owner = goal.method.owner.rsplit('.').next().unwrap_or_default();
            code.body.push(format!(
                "// Make a call that leads to {owner}.{}({types}).",
                goal.method.name
            ));
        }
        (
            Self { class, name: write::seed_name(&goal.method, goal.line), code: Some(code) },
            statements,
        )
    }

    /// The line of `text` that declares a seed of this name.
    pub fn line_of(name: &str, text: &str) -> Option<u32> {
        let tokens = Vec::from_iter(lexer::code_tokens(text));
        let word = |it: &lexer::Token| &text[it.span.clone()];
        let found = tokens.windows(4).find(|it| {
            [name, "(", ")"] == [1, 2, 3].map(|at| word(&it[at]))
                && word(&it[0]).ends_with(|it: char| it.is_alphanumeric() || it == '>' || it == ']')
        });
        Some(line_number(text, found?[1].span.start))
    }

    /// The text with the seed under a name that is free, and that name. `text` has plain line
    /// feeds, and is blank if there is no help class yet.
    pub fn added_to(&self, text: &str) -> (String, String) {
        let Some(code) = &self.code else { return (text.into(), self.name.clone()) };
        let words = lexer::code(text);
        let mut names =
            [self.name.clone()].into_iter().chain((2..).map(|it| format!("{}_{it}", self.name)));
        let name = names.find(|it| !words.contains(&&**it)).unwrap_or_default();

        let mut lines = vec![format!("static void {name}(){} {{", code.throws)];
        lines.extend(code.body.iter().map(|line| format!("    {line}")));
        lines.push("}".into());
        let is_declared = |class: &str| words.windows(2).any(|it| it == ["class", class]);
        for (_, class) in code.classes.iter().filter(|it| !is_declared(&it.0)) {
            lines.push(String::new());
            lines.extend_from_slice(class);
        }
        (with_members(text, &self.class, &code.imports, &lines).0, name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_joins_the_class_under_a_free_name_and_brings_only_what_is_missing() {
        let code = write::SeedCode {
            imports: [(false, "java.io.File".into())].into(),
            throws: "",
            body: vec!["Till.load(new File(\"a\"), new StubClock());".into()],
            classes: vec![("StubClock".into(), vec!["static class StubClock {}".into()])],
        };
        let seed = Seed { class: "shop.TillHelp".into(), name: "load".into(), code: Some(code) };
        let (once, _) = seed.added_to("");
        let (twice, name) = seed.added_to(&(once + "// }\n"));
        assert_eq!(
            twice,
            "package shop;

import java.io.File;

class TillHelp {
    static void load() {
        Till.load(new File(\"a\"), new StubClock());
    }

    static class StubClock {}

    static void load_2() {
        Till.load(new File(\"a\"), new StubClock());
    }
}
// }
"
        );
        assert_eq!(Seed::line_of(&name, &twice), Some(12));
    }
}
