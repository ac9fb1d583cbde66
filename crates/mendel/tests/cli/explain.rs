//! `mendel explain` as a user runs it.

use crate::sandbox::Sandbox;

#[test]
fn an_obstacle_is_for_the_user_until_it_is_marked_and_no_test_is_written_unasked() {
    let sandbox = Sandbox::shop();
    let class =
        "package shop;\nclass Tag {\nstatic boolean fits(char size) { return size < 0; }\n}\n";
    let test = "package shop; public class TagTest { @org.junit.Test public void fits() { Tag.fits('a'); } }";
    sandbox.write("src/main/java/shop/Tag.java", class);
    sandbox.write("src/test/java/shop/TagTest.java", test);
    let before = sandbox.contents();
    let report = sandbox.run("explain Tag --budget 1s --format json").exits(1).json();
    assert_eq!(sandbox.contents(), before);
    let obstacle = &report["obstacles"][0];
    assert_eq!(obstacle["kind"], "infeasible");
    assert_eq!(obstacle["branches"][0]["file"], "src/main/java/shop/Tag.java");

    sandbox.write("mendel.toml", obstacle["help"]["code"].as_str().unwrap());
    let run = sandbox.run("explain Tag --only-existing --html tag.html").exits(0);
    for part in ["1 of 2 (50%)", "1 branch marked so", "Nothing is in the way."] {
        assert!(run.stdout.contains(part), "no `{part}` in {}", run.stdout);
    }
    assert!(sandbox.read("tag.html").contains("1/2"));
}
