//! Results built by hand: one with a little of everything,
//! and one in which everything is too long.

use std::path::Path;

use mendel_java::edit::Edit;
use mendel_java::patch::Patch;
use mendel_java::recording::Frame;
use mendel_java::source::SourceText;
use mendel_repair::result::{
    BrokenTest, Candidate, Group, GroupKind, MainChange, Outcome, Place, Repairs, StackLine,
};

pub const TEST: &str = "src/test/java/shop/CartTest.java";
const MAIN: &str = "src/main/java/shop/Cart.java";

const CART_TEST: &str = "package shop;\r
\r
class CartTest {\r
  @Test\r
  void adds() {\r
    Cart cart = new Cart(\"tea\", \"milk\");\r
    assertEquals(21, cart.total());\r
  }\r
\r
  @Test\r
  void refuses() {\r
    assertNull(new Cart().first());\r
  }\r
}\r
";

pub fn mixed() -> Repairs {
    let renamed = candidate(CART_TEST, "total", "sum");
    let expects = candidate(CART_TEST, "21", "28");
    let both = Patch::union([&renamed.patch, &expects.patch]).expect("they do not overlap");
    let null_check = "assertNull(new Cart().first());";
    let throws = "assertThrows(Empty.class, () -> new Cart().first());";
    let stack = vec![
        frame("java.util.Objects", "requireNonNull", 209, None),
        frame("shop.Cart", "label", 31, Some(MAIN)),
        frame("shop.CartTest", "labels", 40, Some(TEST)),
    ];
    let tests = vec![
        BrokenTest {
            candidates: vec![Candidate { patch: both, intent: 0.95 * 0.9, ..expects.clone() }],
            groups: vec![0, 1],
            ..test("adds", Outcome::Repaired, "It calls sum() and expects 28.", 7)
        },
        BrokenTest {
            failure: "java.lang.NullPointerException".into(),
            stack,
            changes: vec![change(31, "return name;", "return requireNonNull(name);")],
            ..test("labels", Outcome::Regression, "Cart.label() now dereferences null.", 40)
        },
        BrokenTest { groups: vec![2], ..test("refuses", Outcome::NeedsChoice, "It throws.", 12) },
        BrokenTest {
            module: Some("core".into()),
            failure: "expected: <*a*> but was: <```\u{1b}[2J>".into(),
            ..test("stamps", Outcome::Flaky, "The value of <time> differs between @Test runs.", 50)
        },
    ];
    let groups = vec![
        Group {
            kind: GroupKind::Call,
            ranking: Some("it has the old name".into()),
            changes: vec![change(8, "public int total() {", "public int sum() {")],
            ..group("Cart.total() is now sum()", vec![0], vec![renamed])
        },
        Group {
            requires: vec![0],
            changes: vec![change(9, "return 3 * count;", "return 4 * count;")],
            ..group("Cart.sum() gives another value", vec![0], vec![expects])
        },
        Group {
            choice: Some("An exception is now expected.".into()),
            ..group(
                "Cart.first() now throws Empty",
                vec![2],
                vec![
                    candidate(CART_TEST, null_check, throws),
                    candidate(CART_TEST, "first", "peek"),
                ],
            )
        },
    ];
    let notes = vec!["The module docs has no tests.".into()];
    Repairs { notes, cut_short: true, ..repairs(CART_TEST, tests, groups) }
}

pub fn overlong() -> Repairs {
    let long_line = format!("check(\"{0}\", total(), \"{0}\");\n", "lorem ipsum ".repeat(30));
    let text = long_line + &"a();\nb();\nc();\ntotal();\n".repeat(9);
    let repaired = (0..10).map(|n| BrokenTest {
        groups: vec![0],
        ..test(&format!("adds{n}"), Outcome::Repaired, "It calls sum().", n)
    });
    let alike = (0..6).map(|n| test(&format!("alike{n}"), Outcome::Unrepaired, "No strategy.", 1));
    let unlike =
        (0..15).map(|n| test(&format!("old{n}"), Outcome::AlreadyFailing, "It failed.", n));
    let overflow = BrokenTest {
        failure: format!("java.lang.StackOverflowError: {}", "deep ".repeat(200)),
        stack: (1..=100).map(|line| frame("shop.Cart", "sum", line, Some(MAIN))).collect(),
        ..test("recurses", Outcome::Regression, "The stack overflows.", 3)
    };
    let added = (0..20).map(|n| format!("step({n});")).collect();
    let rewrite = MainChange { place: place(MAIN, 8), removed: Vec::new(), added };
    let renamed = Group {
        kind: GroupKind::Call,
        changes: vec![rewrite, change(40, "a", "b"), change(50, "c", "d")],
        ..group("total() is now sum()", (0..10).collect(), vec![candidate(&text, "total", "sum")])
    };
    repairs(&text, repaired.chain(alike).chain(unlike).chain([overflow]).collect(), vec![renamed])
}

fn repairs(text: &str, tests: Vec<BrokenTest>, groups: Vec<Group>) -> Repairs {
    let mut repairs = Repairs { tests_run: 120, tests, groups, ..Repairs::default() };
    repairs.sources.insert(TEST.into(), SourceText::decode(text.as_bytes(), "UTF-8"));
    repairs
}

fn candidate(text: &str, from: &str, to: &str) -> Candidate {
    let edits = text.match_indices(from).map(|(at, _)| Edit::replace(at..at + from.len(), to));
    let patch = Patch::of(Path::new(TEST), edits).expect("matches do not overlap");
    Candidate { summary: format!("writes {to}"), patch, intent: 0.9 }
}

fn test(method: &str, outcome: Outcome, reason: &str, line: u32) -> BrokenTest {
    BrokenTest {
        faults: None,
        id: format!("shop.CartTest#{method}"),
        module: None,
        outcome,
        reason: reason.into(),
        place: Some(place(TEST, line)),
        failure: String::new(),
        stack: Vec::new(),
        changes: Vec::new(),
        candidates: Vec::new(),
        groups: Vec::new(),
    }
}

fn group(title: &str, tests: Vec<usize>, candidates: Vec<Candidate>) -> Group {
    Group {
        behaviour: Vec::new(),
        warnings: Vec::new(),
        kind: GroupKind::Expectation,
        title: title.into(),
        changes: Vec::new(),
        tests,
        candidates,
        ranking: None,
        choice: None,
        requires: Vec::new(),
    }
}

fn change(line: u32, from: &str, to: &str) -> MainChange {
    let (removed, added) = (vec![format!("    {from}")], vec![format!("    {to}")]);
    MainChange { place: place(MAIN, line), removed, added }
}

fn frame(class: &str, method: &str, line: u32, file: Option<&str>) -> StackLine {
    let source = class.rsplit('.').next().map(|name| format!("{name}.java"));
    StackLine {
        frame: Frame { class: class.into(), method: method.into(), file: source, line: Some(line) },
        place: file.map(|file| place(file, line)),
    }
}

fn place(file: &str, line: u32) -> Place {
    Place { file: file.into(), line }
}
