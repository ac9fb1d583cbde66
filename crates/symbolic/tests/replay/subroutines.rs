//! `jsr` and `ret`, which javac no longer emits. JUnit 3.8.1 calls `tearDown` through them.

use crate::harness::{Traced, jdks};
use crate::scenarios::describe;

const OLD: &str = "
public class Old extends junit.framework.TestCase {
  int value;
  public void testThatReturns() { value = mendel.probe.Literals.of('a', 1); }
  public void testThatThrows() { testThatReturns(); throw new IllegalStateException(); }
  protected void tearDown() { if (value > 0) value = 0; }
}";

#[test]
fn a_finally_block_of_an_old_class_is_followed_with_and_without_an_exception() {
    let probed = "junit.framework.TestCase";
    let traced = Traced::run_with(&jdks()[0], &[("Old", OLD)], "junit:junit:3.8.1", probed);
    assert_eq!(traced.results.len(), 2);
    for run in traced.results.iter().map(|result| traced.replay(result)) {
        assert!(run.mismatches.is_empty(), "{:?}", run.mismatches);
        assert_eq!(Vec::from_iter(run.path.iter().map(|it| describe(&run, it))), ["a > 0"]);
    }
}
