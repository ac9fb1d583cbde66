//! Which members and assertions are found in real trees.
//! One test covers them all, since each compiler takes seconds to start.

use mendel_jvm::{CompileRequest, Source, Workers};
use mendel_project::{Cache, Cancel, Jdk};

use super::*;
use crate::bench::repair::observe::Program;

const SOURCE: &str = r#"
    import static org.junit.Assert.*;
    import org.junit.*;
    abstract class Base { @Test public void inherited() { assertEquals(1, Gone.size()); } }
    class Fixture { int field; static void unused() {} }
    public class T extends Base {
        static final String END = "\n";
        @Before public void prepare() {}
        @Test public void computed() {
            assertEquals("a\n", "a\n".intern());
            String expected = "a" + END;
            assertEquals(expected, "a\n".intern());
            assertThat(new Fixture().field, org.hamcrest.CoreMatchers.is(0));
        }
        @Test public void pasted() { check(1); }
        @Test public void derived() { check(Math.abs(-1)); }
        @Test public void asked() {
            assertTrue(Gone.accepts(END));
            assertTrue("a".contains(END));
        }
        void check(int expected) { assertEquals(expected, 1); }
    }"#;

#[test]
fn a_test_has_the_members_it_uses_and_its_expectations_are_traced_to_their_definitions() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path()).unwrap();
    let workers = Workers::new(Jdk::find().unwrap(), cache, Cancel::default(), 1).unwrap();
    let request = CompileRequest {
        sources: vec![Source { path: folder.path().join("T.java"), text: SOURCE.into() }],
        classpath: mendel_testkit::classpath(&["junit:junit:4.13.2"]),
        ..CompileRequest::default()
    };
    let id = |method: &str| TestId { class: "T".into(), method: method.into() };
    let program = Program::build(&workers, &request, &[&id("computed")]).unwrap();
    let index = Index::new(&program.written);
    let members = |method| index.members_of(&id(method), &Table::default(), &HashSet::new());

    let computed = members("computed").unwrap();
    let names = ["Fixture#Fixture", "Fixture#field", "T#END", "T#computed", "T#prepare"];
    assert_eq!(Vec::from_iter(computed.keys()), names);
    assert_eq!(computed["T#computed"].assertions, [0, 2, 0]);
    assert_eq!(members("pasted").unwrap()["T#check"].assertions, [1]);
    assert_eq!(members("derived").unwrap()["T#check"].assertions, [2]);
    assert_eq!(members("inherited").unwrap()["Base#inherited"].assertions, [0]);
    assert_eq!(members("asked").unwrap()["T#asked"].assertions, [0, 2]);
    assert!(members("check").is_none() && members("absent").is_none());
}
