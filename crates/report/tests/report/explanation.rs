//! The reports of obstacles.

use std::path::Path;

use anstream::adapter::strip_str;
use insta::assert_snapshot;
use mendel_bytecode::MemberRef;
use mendel_generate::obstacle::*;
use mendel_generate::result::{Branches, Generated};
use mendel_report::{Detail, Explanations, Paths};

use crate::review::fixture::AWKWARD;

const FILE: &str = "src/main/java/shop/Rates.java";
const SOURCE: &str = "package shop;

class Rates {
    int load(java.io.File file, int days) {
        boolean isThere = file.exists();
        if (isThere) {
            return days > 3 ? 1 : 2;
        }
        return days < 0 ? 0 : 9;
    }
}
";

/// `what` is said about the first link of the chain.
pub fn rates(what: &str) -> Generated {
    let [owner, name, descriptor] = ["shop.Rates", "load", "(Ljava/io/File;I)I"].map(String::from);
    let method = MemberRef { owner, name, descriptor };
    let blocked = |line| Blocked {
        goal: 0,
        method: method.clone(),
        line: Some(line),
        is_on_frontier: line == 6,
    };
    let place =
        |line| Place { class: "shop.Rates".into(), file: Some(FILE.into()), line: Some(line) };
    let link = |line, what: &str| Link { place: place(line), what: what.into() };
    let obstacle = Obstacle {
        kind: ObstacleKind::ExternalCall,
        subject: "java.io.File.exists".into(),
        message: "`File.exists` decides, and its result comes from outside the test".into(),
        branches: [6, 7, 7].map(blocked).into(),
        chain: vec![link(5, what), link(6, "no test goes from here to line 7")],
        advice: Some(Advice {
            what: "let the search make files".into(),
            file: "mendel.toml".into(),
            code: ["[[help]]", "file-factory = true"].map(String::from).into(),
        }),
    };
    let taken = |covered| Line {
        branches: Branches { total: 2, covered_before: 0, covered },
        is_never_run: covered == 0,
    };
    let subject = "java.io.PrintStream.println".into();
    let explanation = Explanation {
        obstacles: vec![obstacle],
        candidates: vec![Candidate {
            kind: ObstacleKind::ExternalCall,
            place: place(4),
            subject,
            is_blamed: false,
        }],
        lines: [(6, taken(1)), (7, taken(0)), (9, taken(2))].into(),
        sources: [(FILE.into(), SOURCE.into())].into(),
    };
    Generated {
        class: "shop.Rates".into(),
        source: Some(FILE.into()),
        branches: Branches { total: 6, covered_before: 2, covered: 3 },
        explanation,
        ..Generated::default()
    }
}

pub fn render<T>(class: Generated, form: impl Fn(&Explanations) -> T) -> T {
    let paths = &Paths { root: "/shop".into(), current: "/shop".into() };
    form(&Explanations { classes: &[class], paths, path_in_repository: Path::new("services/shop") })
}

#[test]
fn an_obstacle_goes_from_its_cause_to_its_branch_and_its_help() {
    let all = |it: &Explanations| {
        [strip_str(&it.text(Detail::Brief)).to_string(), it.markdown(), it.json()].join("\n")
    };
    assert_snapshot!(render(rates("the value comes from this call"), all));
}

#[test]
fn the_programs_own_text_becomes_neither_markup_nor_a_command_to_the_terminal() {
    assert!(!render(rates(AWKWARD), |it| it.html()).contains("<img"));
    assert!(!render(rates(AWKWARD), |it| it.text(Detail::Full)).contains("\u{1b}[2J"));
}
