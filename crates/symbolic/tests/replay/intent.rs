//! The intents of real runs: which of two tests is more like a third, and by which signal.

use std::sync::LazyLock;

use mendel_symbolic::intent::{Intent, Reader, Signals};

use crate::harness::{Traced, jdks};

const TESTS: &str = r#"
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import org.junit.Test;

public class Intents {
    interface Shape {}
    static class Round implements Shape {}
    static class Square implements Shape {}

    static class Main {
        static int sumAbs(int x, int y) { return (x < 0 ? -x : x) + (y < 0 ? -y : y); }
        static int distance(int y, int x, boolean signed) { return signed ? x + y : sumAbs(x, y); }
        static int difference(int x, int y) { return y - x; }
        static boolean isRound(Shape shape) { return shape instanceof Round; }
        static boolean rolls(Object thing) { return thing instanceof Round; }
        static boolean exists(Shape shape) { return shape != null; }
        static boolean isOpen() { return true; }
        static boolean isOpen(Shape door) { return isOpen(); }
        static boolean isPaid(Shape bill) { return true; }
        static int limit() { int rows = 3; return rows > 2 ? 1 : 0; }
        static int quota() { int rows = 3; return rows > 2 ? 1 : 0; }
        static int size() { int bytes = 70; return bytes % 7 == 0 ? 1 : 0; }
    }

    static class MainTable {
        static final int ROWS = Main.sumAbs(-7, 7);
        static boolean has(int row) { return row < ROWS; }
    }

    @Test public void sum() { assertEquals(5, Main.sumAbs(-2, 3)); }
    @Test public void sumByAnotherName() { assertEquals(5, Main.distance(3, -2, false)); }
    @Test public void sumByChance() { assertEquals(5, Main.difference(-2, 3)); }

    @Test public void round() { assertTrue(Main.isRound(new Round())); }
    @Test public void roundByAnotherName() { assertTrue(Main.rolls(new Round())); }
    @Test public void roundByChance() { assertTrue(Main.exists(new Round())); }

    @Test public void limit() { assertEquals(1, Main.limit()); }
    @Test public void limitByAnotherName() { assertEquals(1, Main.quota()); }
    @Test public void limitByChance() { assertEquals(1, Main.size()); }

    @Test public void open() { assertTrue(Main.isOpen()); }
    @Test public void openByAnotherName() { assertTrue(Main.isOpen(new Square())); }
    @Test public void openByChance() { assertTrue(Main.isPaid(new Square())); }

    @Test public void row() { assertTrue(MainTable.has(2)); }
    @Test public void rowAgain() { assertTrue(MainTable.has(2)); }
}"#;

const PATH: Signals = Signals { path: 1.0, methods: 0.0, values: 0.0, checks: 0.0 };

/// The other test is read with the first one's kind of inputs, as a repair's candidates are.
fn similarity(first: &str, other: &str, weights: &Signals) -> Option<f64> {
    static TRACED: LazyLock<Traced> =
        LazyLock::new(|| Traced::run(&jdks()[0], &[("Intents", TESTS)]));
    let (reader, mut old) = (Reader::new(&TRACED.program), Intent::default());
    reader.read(TRACED.trace("Intents", first), &mut old);
    let mut new = old.blank();
    reader.read(TRACED.trace("Intents", other), &mut new);
    old.similarity(&new, weights)
}

fn assert_tells_apart(test: &str, weights: &Signals) {
    let [kept, lost] = ["ByAnotherName", "ByChance"]
        .map(|suffix| similarity(test, &format!("{test}{suffix}"), weights).expect("a signal"));
    assert!(kept > lost + 0.1, "{kept} against {lost}");
}

#[test]
fn the_path_condition_tells_the_same_computation_from_the_same_result() {
    assert_tells_apart("sum", &PATH);
}

#[test]
fn an_object_of_the_test_is_an_input() {
    assert_tells_apart("round", &PATH);
}

#[test]
fn the_constants_of_main_code_are_inputs_for_a_test_that_passes_no_literal() {
    assert_tells_apart("limit", &PATH);
}

#[test]
fn methods_that_return_a_constant_are_told_apart_by_the_other_signals() {
    let by_path = ["openByAnotherName", "openByChance"].map(|it| similarity("open", it, &PATH));
    assert_eq!(by_path[0], by_path[1]);
    assert_tells_apart("open", &Signals::WEIGHTS);
}

#[test]
fn neither_a_name_nor_who_initialised_a_class_makes_a_difference() {
    assert_eq!(similarity("row", "rowAgain", &Signals::WEIGHTS), Some(1.0));
}
