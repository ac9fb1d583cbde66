//! Reviews built by hand: an ordinary one, one whose every text is awkward, and a huge one.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::LazyLock;

use mendel_report::Paths;
use mendel_report::review::Report;
use mendel_review::result::{
    Contrast, Difference, Edit, FileTexts, Finding, InvariantChange, Kind, Method, Neighbours,
    Place, Point, PointDiff, Review, VerdictChange, View, Witness,
};

const MAIN: &str = "src/main/java/shop/Cart.java";
const TEST: &str = "src/test/java/shop/CartTest.java";

const OLD_MAIN: &str = r#"package shop;

class Cart {
  int discount(int cents) {
    if (cents < 1000) {
      return 0; // Too little.
    }
    return Math.min(cents / 10, 500);
  }

  String label() {
    return "Cart of " + items.size();
  }

  int sum() {
    return items.stream().mapToInt(Item::cents).sum();
  }

  int total() {
    return sum() - discount(sum());
  }
}
"#;
const OLD_TEST: &str = "class CartTest {\n}\n";
const NEW_TEST: &str =
    "class CartTest {\n  @Test\n  void large() {\n    assertTrue(cart.total() > 0);\n  }\n}\n";

/// Markup, mentions, a terminal's escape and a change of writing direction.
pub const AWKWARD: &str =
    "</script><!--<img src=x> ``` *a* [b](c) {0} @ann #12 www.example.com \u{1b}[2J\u{202e}\n# z`";

pub fn report(review: &Review) -> Report<'_> {
    static PATHS: LazyLock<Paths> =
        LazyLock::new(|| Paths { root: "/home/ann/shop".into(), current: "/home/ann".into() });
    Report {
        review,
        base: "main",
        head: None,
        paths: &PATHS,
        path_in_repository: Path::new("shop"),
    }
}

pub fn ordinary() -> Review {
    let new_main =
        OLD_MAIN.replace("Math.min(cents / 10, 500)", "cents / 10").replace("Cart of", "Items:");
    let texts = |old: &str, new: &str| FileTexts { old: Some(old.into()), new: Some(new.into()) };
    let called_by = |caller| Neighbours { callers: vec![caller], ..Neighbours::default() };
    let total = Method {
        differences: vec![Difference {
            state: vec!["this.items.size() == 3".into()],
            ..difference("total()", "8500", "8100")
        }],
        neighbours: Neighbours { callees: vec![0, 2], omitted: 2, ..called_by(4) },
        ..method("total()", 19..=21, Edit::None)
    };
    let test = Method {
        id: "shop.CartTest#large()".into(),
        label: "CartTest.large()".into(),
        is_test: true,
        edit: Edit::Added,
        new_place: Some(Place { file: TEST.into(), lines: 2..=5 }),
        neighbours: Neighbours { callees: vec![3], ..Neighbours::default() },
        ..Method::default()
    };
    let sum = Method {
        neighbours: Neighbours { after: vec![0], ..called_by(3) },
        ..method("sum()", 15..=17, Edit::None)
    };
    Review {
        offers: Vec::new(),
        tests_edited: 0,
        methods: vec![discount(), method("label()", 11..=13, Edit::Modified), sum, total, test],
        findings: vec![Finding {
            code: Vec::new(),
            fault: None,
            kind: Kind::UntestedChange,
            method: 1,
            line: Some(12),
            message: "No test runs the changed line.".into(),
            test: None,
        }],
        suppressed: 1,
        verdicts: vec![VerdictChange {
            test: "shop.CartTest#capped".into(),
            is_old_version: true,
            passes_now: false,
            failure: "expected: <500> but was: <900>".into(),
        }],
        files: [
            (MAIN.into(), texts(OLD_MAIN, &new_main)),
            (TEST.into(), texts(OLD_TEST, NEW_TEST)),
        ]
        .into(),
        tests_run: 12,
        notes: vec!["The module docs has no tests.".into()],
    }
}

fn discount() -> Method {
    let exit = Point::Exit { old_line: Some(8), new_line: Some(8) };
    let of_code = PointDiff {
        point: exit,
        calls: [9, 9],
        changes: vec![
            change(Some("result <= 500"), Some("result <= 900"), "result == 900"),
            change(None, Some("result == cents / 10"), "result == 500"),
        ],
    };
    let of_tests = PointDiff {
        point: Point::Entry,
        calls: [8, 9],
        changes: vec![change(Some("cents <= 4000"), None, "cents == 9000")],
    };
    Method {
        differences: vec![difference("discount(9000)", "500", "900")],
        invariants: BTreeMap::from([
            (View::Commit, vec![of_tests.clone(), of_code.clone()]),
            (View::Source, vec![of_code]),
            (View::TestsOnOld, vec![of_tests.clone()]),
            (View::TestsOnNew, vec![of_tests]),
        ]),
        neighbours: Neighbours { callers: vec![3], before: vec![2], ..Neighbours::default() },
        ..method("discount(int)", 4..=9, Edit::Modified)
    }
}

/// Every text is `text`, or holds it.
pub fn made_of(text: &str) -> Review {
    let word = || text.to_owned();
    let file = format!("src/{text}.java");
    let place = Some(Place { file: file.clone().into(), lines: 1..=3 });
    let contrasts = vec![Contrast { subject: word(), was: word(), now: word() + "!" }];
    let witness = Witness { test: word(), is_after: false, values: word() };
    let changes = vec![InvariantChange { was: Some(word()), now: Some(word() + "!"), witness }];
    let diff = PointDiff { point: Point::Throw, calls: [0, 1], changes };
    let method = Method {
        id: word(),
        label: word(),
        module: Some(word()),
        edit: Edit::Modified,
        old_place: place.clone(),
        new_place: place,
        differences: vec![Difference {
            test: word(),
            call: word(),
            state: vec![word()],
            outcomes: contrasts.clone(),
            inputs: contrasts,
        }],
        invariants: View::ALL.map(|view| (view, vec![diff.clone()])).into(),
        ..Method::default()
    };
    let (kind, test) = (Kind::NewException, Some(word()));
    let texts = FileTexts { old: Some(word()), new: Some(word() + "!") };
    Review {
        methods: vec![method],
        findings: vec![Finding {
            kind,
            method: 0,
            line: None,
            message: word(),
            test,
            code: vec![word()],
            fault: None,
        }],
        verdicts: vec![VerdictChange {
            test: word(),
            is_old_version: false,
            passes_now: true,
            failure: word(),
        }],
        files: [(file.into(), texts)].into(),
        notes: vec![word()],
        ..Review::default()
    }
}

/// So many methods like the ordinary review's first, each with a finding, all called by the first.
pub fn huge(methods: usize) -> Review {
    let mut review = ordinary();
    let numbered = |number| Method {
        id: format!("shop.Cart#discount{number}(int)"),
        label: format!("Cart.discount{number}(int)"),
        neighbours: Neighbours { callers: vec![0], ..Neighbours::default() },
        ..discount()
    };
    review.methods = (0..methods).map(numbered).collect();
    review.methods[0].neighbours.callees = (0..methods).collect();
    review.findings =
        (0..methods).map(|method| Finding { method, ..review.findings[0].clone() }).collect();
    review
}

fn method(signature: &str, lines: RangeInclusive<u32>, edit: Edit) -> Method {
    let place = Some(Place { file: MAIN.into(), lines });
    Method {
        id: format!("shop.Cart#{signature}"),
        label: format!("Cart.{signature}"),
        edit,
        old_place: place.clone(),
        new_place: place,
        ..Method::default()
    }
}

fn difference(call: &str, was: &str, now: &str) -> Difference {
    Difference {
        test: "shop.CartTest#large".into(),
        call: call.into(),
        state: Vec::new(),
        outcomes: vec![Contrast { subject: "result".into(), was: was.into(), now: now.into() }],
        inputs: Vec::new(),
    }
}

fn change(was: Option<&str>, now: Option<&str>, values: &str) -> InvariantChange {
    let witness = Witness {
        test: "shop.CartTest#large".into(),
        is_after: was.is_some(),
        values: values.into(),
    };
    InvariantChange { was: was.map(Into::into), now: now.map(Into::into), witness }
}
