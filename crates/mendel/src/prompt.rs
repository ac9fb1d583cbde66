//! Goes through the groups with the user: accept, skip, next candidate or quit.
//! It only collects the answers; nothing is written until the last one is in.

use std::io::Write;

use mendel_repair::result::{Repairs, Selection};
use mendel_report::style::{FAINT, STRONG, paint};
use mendel_report::{Detail, Text};

use crate::console;
use crate::exit::Error;
use crate::selection::{fits, missing_requirement};

pub struct Prompt<'a, Answers, Screen> {
    pub repairs: &'a Repairs,
    pub text: Text<'a>,
    /// The lines that the user types. Their end counts as quitting.
    pub answers: Answers,
    pub screen: Screen,
}

enum Decision {
    Accept(Selection),
    Skip,
    Quit,
}

impl<Answers: Iterator<Item = String>, Screen: Write> Prompt<'_, Answers, Screen> {
    /// What the user accepted. Quitting keeps what was accepted before it.
    pub fn run(mut self) -> Result<Vec<Selection>, Error> {
        let mut taken = Vec::new();
        for group in 0..self.repairs.groups.len() {
            self.show(&self.text.heading_before(self.repairs, group))?;
            if let Some(missing) = missing_requirement(self.repairs, group, &taken) {
                let why = format!("{}. is skipped, since it needs {}.", group + 1, missing + 1);
                self.show(&format!("\n{}\n", paint(FAINT, why)))?;
                continue;
            }
            match self.decide(group, &taken)? {
                Decision::Accept(selection) => taken.push(selection),
                Decision::Skip => {}
                Decision::Quit => break,
            }
        }
        Ok(taken)
    }

    fn decide(&mut self, group: usize, taken: &[Selection]) -> Result<Decision, Error> {
        let candidates = self.repairs.groups[group].candidates.len();
        let whole_text = Text { detail: Detail::Full, ..self.text };
        let mut shown = Selection { group, candidate: 0 };
        self.show(&self.text.group(self.repairs, shown)?)?;
        loop {
            let whole = whole_text.group(self.repairs, shown)?;
            let is_cut = whole != self.text.group(self.repairs, shown)?;
            self.show(&self.question(group, candidates > 1, is_cut))?;
            let Some(answer) = self.answers.next() else {
                self.show("\n")?;
                return Ok(Decision::Quit);
            };
            match answer.trim().to_lowercase().as_str() {
                "a" | "accept" | "y" | "yes" => {
                    if fits(self.repairs, shown, taken) {
                        return Ok(Decision::Accept(shown));
                    }
                    self.show("This edits the same code as a repair that you accepted.\n")?;
                }
                "s" | "skip" | "no" => return Ok(Decision::Skip),
                "q" | "quit" => return Ok(Decision::Quit),
                "n" | "next" if candidates > 1 => {
                    shown.candidate = (shown.candidate + 1) % candidates;
                    self.show(&self.text.group(self.repairs, shown)?)?;
                }
                "w" | "whole" => self.show(&whole)?,
                _ => self.show("Type one of the letters in brackets, then Enter.\n")?,
            }
        }
    }

    fn question(&self, group: usize, has_next: bool, is_cut: bool) -> String {
        let next = if has_next { "[n]ext candidate, " } else { "" };
        let whole = if is_cut { "show it [w]hole, " } else { "" };
        let position = format!("({}/{})", group + 1, self.repairs.groups.len());
        format!(
            "\n{} ",
            paint(STRONG, format!("{position} [a]ccept, [s]kip, {next}{whole}[q]uit?"))
        )
    }

    fn show(&mut self, text: &str) -> Result<(), Error> {
        console::print_to(&mut self.screen, text)
    }
}

#[cfg(test)]
mod tests {
    use mendel_report::Paths;

    use super::*;
    use crate::fixture;

    /// The accepted groups and candidates, and what was on the screen.
    fn answer(repairs: &Repairs, script: &str) -> (Vec<(usize, usize)>, String) {
        let paths = Paths { root: "/shop".into(), current: "/shop".into() };
        let mut screen = Vec::new();
        let taken = Prompt {
            repairs,
            text: Text { paths: &paths, detail: Detail::Brief },
            answers: script.lines().map(str::to_owned),
            screen: anstream::StripStream::new(&mut screen),
        }
        .run();
        let taken = taken.unwrap().iter().map(|taken| (taken.group, taken.candidate)).collect();
        (taken, String::from_utf8(screen).unwrap())
    }

    #[test]
    fn each_group_is_accepted_or_skipped_on_its_own() {
        assert_eq!(answer(&fixture::repairs(), "a\ns\nA \naccept").0, [(0, 0), (2, 0), (3, 0)]);
    }

    #[test]
    fn next_goes_round_the_candidates() {
        let (taken, screen) = answer(&fixture::repairs(), "s\ns\nn\na\nq");
        assert_eq!(taken, [(2, 1)]);
        assert!(screen.contains("Candidate 2 of 2"), "{screen}");
        assert_eq!(answer(&fixture::repairs(), "s\ns\nn\nn\na\nq").0, [(2, 0)]);
    }

    #[test]
    fn a_group_is_not_offered_once_one_that_it_requires_is_skipped() {
        let (taken, screen) = answer(&fixture::repairs(), "a\na\ns\na");
        assert_eq!(taken, [(0, 0), (1, 0)]);
        assert!(screen.ends_with("4. is skipped, since it needs 3.\n"), "{screen}");
    }

    #[test]
    fn quitting_or_the_end_of_input_keeps_what_was_accepted() {
        assert_eq!(answer(&fixture::repairs(), "a\nq\na").0, [(0, 0)]);
        assert_eq!(answer(&fixture::repairs(), "a").0, [(0, 0)]);
    }

    #[test]
    fn an_empty_or_unknown_answer_decides_nothing() {
        let (taken, screen) = answer(&fixture::repairs(), "\nwhat\nn\nq");
        assert_eq!((taken.len(), screen.matches("(1/4)").count()), (0, 4));
    }

    #[test]
    fn a_candidate_that_clashes_with_an_accepted_one_is_refused() {
        let mut repairs = fixture::repairs();
        repairs.groups[1].candidates = vec![fixture::candidate("total", "amount")];
        let (taken, screen) = answer(&repairs, "a\na\nq");
        assert_eq!(taken, [(0, 0)]);
        assert!(screen.contains("edits the same code"), "{screen}");
    }
}
