//! Typed trees: their shape, spans, symbols and values.

use mendel_java::tree::{NodeData, Symbol, Tree};
use mendel_java::value::{JavaString, Value};
use mendel_jvm::{CompileRequest, Workers};

use crate::support::{jdks, source};

struct File {
    text: &'static str,
    tree: Tree,
}

impl File {
    fn new(workers: &Workers, text: &'static str, expected_errors: usize) -> Self {
        let request = CompileRequest {
            sources: vec![source("A.java", text)],
            trees: vec!["A.java".into()],
            ..CompileRequest::default()
        };
        let compiled = workers.compile(&request).expect("javac runs");
        assert_eq!(compiled.errors.len(), expected_errors, "{:?}", compiled.errors);
        let file = Self { text, tree: compiled.trees.into_values().next().expect("a tree") };
        for node in &file.tree.nodes {
            let around = &file.tree.nodes[node.parent.unwrap_or(0)].span;
            assert!(around.start <= node.span.start && node.span.end <= around.end, "{node:?}");
        }
        file
    }

    #[track_caller]
    fn node(&self, kind: &str, text: &str) -> &NodeData {
        let mut nodes = self.tree.nodes.iter().filter(|node| node.kind == kind);
        let found = nodes.find(|node| self.text[node.span.clone()].starts_with(text));
        found.unwrap_or_else(|| panic!("no {kind} starts with {text}"))
    }

    #[track_caller]
    fn symbol(&self, kind: &str, text: &str) -> &Symbol {
        &self.tree.symbols[self.node(kind, text).symbol.expect("a symbol")]
    }

    #[track_caller]
    fn children(&self, kind: &str, text: &str) -> Vec<String> {
        let children = self.node(kind, text).children.iter().map(|&child| &self.tree.nodes[child]);
        children.map(|node| format!("{} {}", node.role, &self.text[node.span.clone()])).collect()
    }
}

const CLASSIC: &str = r#"package p;
import java.util.Map.Entry;
import static java.util.Arrays.asList;
import java.util.*;
@SuppressWarnings("é😀") class A extends ArrayList<String> {
    @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface N {}
    enum E { ONE, TWO(2), THREE { int n; }; E() {} E(int n) {} }
    static final byte SMALL = 3;
    List<@N String> marked;
    public boolean add(String s) {
        int a = -1, b = (2);
        Object folded = "x" + "\ud800", none = null, c = 'c', f = 1.50f;
        Object made = new Thread("t") { public void run() {} };
        Object task = new Runnable() { public void run() {} };
        Comparator<Entry<String, int[]>> order = (l, r) -> SMALL;
        switch (a) { case 7: break; default: }
        return asList(s).stream().anyMatch(String::isEmpty);
    }
}"#;

#[test]
fn a_tree_holds_what_was_written_and_nothing_else() {
    for workers in jdks() {
        let file = File::new(workers, CLASSIC, 0);
        assert_eq!(file.children("COMPILATION_UNIT", "")[0], "packageName p");
        let annotation = ["annotationType SuppressWarnings", "arguments \"é😀\""];
        assert_eq!(file.children("ANNOTATION", "@Supp"), annotation);
        assert_eq!(file.children("CLASS", "@Supp").len(), 7);
        assert_eq!(file.children("VARIABLE", "ONE"), [""; 0]);
        assert_eq!(file.node("INT_LITERAL", "2").role, "arguments");
        assert_eq!(file.node("VARIABLE", "int n;").role, "members");
        assert_eq!(file.children("VARIABLE", "int a = -1, b"), ["type int", "initializer (2)"]);
        assert_eq!(file.children("PLUS", ""), ["leftOperand \"x\"", r#"rightOperand "\ud800""#]);
        assert_eq!(file.children("CLASS", "{ public void run"), ["members public void run() {}"]);
        let lambda = ["parameters l", "parameters r", "body SMALL"];
        assert_eq!(file.children("LAMBDA_EXPRESSION", ""), lambda);
        assert_eq!(file.children("VARIABLE", "l"), [""; 0]);
        assert_eq!(file.children("CASE", "case 7").len(), 2);
    }
}

#[test]
fn nodes_carry_their_symbols_types_and_values() {
    for workers in jdks() {
        let file = File::new(workers, CLASSIC, 0);
        let imported = file.node("MEMBER_SELECT", "java.util.Map.Entry");
        assert_eq!(file.tree.symbols[imported.symbol.unwrap()].class, "java.util.Map$Entry");
        let qualifier = file.tree.nodes[imported.children[0]].symbol.unwrap();
        assert_eq!(file.tree.symbols[qualifier].class, "java.util.Map");
        let owner = file.node("MEMBER_SELECT", "java.util.Arrays.asList").children[0];
        assert_eq!(file.tree.symbols[file.tree.nodes[owner].symbol.unwrap()].name, "Arrays");
        assert!(file.symbol("CLASS", "@Supp").supertypes.contains(&"java.util.List".to_owned()));
        assert!(
            file.symbol("METHOD", "public boolean").overrides.contains(&"java.util.List".into())
        );
        let call = file.symbol("IDENTIFIER", "asList");
        assert!(call.is_varargs && call.modifiers.contains(&"static".to_owned()));
        assert_eq!(call.parameters, ["java.lang.Object[]"]);
        assert_eq!(file.symbol("METHOD_INVOCATION", "asList").name, "anyMatch");
        assert_eq!(file.symbol("MEMBER_REFERENCE", "").name, "isEmpty");
        let made = file.symbol("NEW_CLASS", "new Thread");
        assert_eq!((&*made.class, &*made.name), ("java.lang.Thread", "<init>"));
        assert_eq!(file.symbol("NEW_CLASS", "new Runnable").class, "java.lang.Object");
        assert_eq!(
            file.symbol("VARIABLE", "l").erased_type.as_deref(),
            Some("java.util.Map$Entry")
        );
        assert_eq!(file.symbol("VARIABLE", "ONE").kind, "ENUM_CONSTANT");
        assert_eq!(file.symbol("IDENTIFIER", "SMALL").constant, Some(Value::Byte { value: 3 }));
        let marked = file.node("VARIABLE", "List<@N").type_name.as_deref();
        assert_eq!(marked, Some("java.util.List<java.lang.String>"));
        let literal = |kind, text| file.node(kind, text).literal.clone().unwrap();
        assert_eq!(literal("INT_LITERAL", "-1"), Value::Int { value: -1 });
        assert_eq!(literal("NULL_LITERAL", ""), Value::Null);
        assert_eq!(literal("CHAR_LITERAL", ""), Value::Char { value: 99 });
        assert_eq!(literal("FLOAT_LITERAL", ""), Value::Float { text: "1.5".to_owned() });
        let lone = Value::String { text: JavaString(vec![0xd800]) };
        assert_eq!(literal("STRING_LITERAL", "\"\\ud8"), lone);
    }
}

#[test]
fn a_file_with_errors_keeps_the_types_of_its_sound_parts() {
    let text = "import gone.Gone;
        class A { Gone field;
            void broken() { missing(\"s\".length(), () -> 1); new Gone() { void m() {} }; }
            int sound() { return Math.abs(1); } }";
    for workers in jdks() {
        let file = File::new(workers, text, 4);
        assert_eq!(file.node("METHOD_INVOCATION", "missing").symbol, None);
        assert_eq!(file.node("IDENTIFIER", "Gone").symbol, None);
        assert_eq!(file.symbol("VARIABLE", "Gone field").kind, "FIELD");
        assert_eq!(file.symbol("METHOD_INVOCATION", "\"s\"").name, "length");
        assert_eq!(file.symbol("METHOD_INVOCATION", "Math").parameters, ["int"]);
        let unfinished = File::new(workers, "class A { int n = ; void m() { m(); } }", 1);
        assert_eq!(unfinished.node("METHOD", "void").name.as_deref(), Some("m"));
    }
}

#[test]
fn the_newest_syntax_of_each_jdk_is_exported() {
    let text = r#"record A(int x, String y) {
        A { var local = """
            block"""; }
        int of(Object o) {
            return o instanceof String s ? 0 : switch (x) { case 1, 2 -> 3; default -> 4; }; } }"#;
    for workers in jdks() {
        if workers.jdk().major < 17 {
            let file = File::new(workers, "interface A { default void m() {} }", 0);
            assert_eq!(file.symbol("METHOD", "").modifiers, ["public", "default"]);
            continue;
        }
        let file = File::new(workers, text, 0);
        assert_eq!(file.children("RECORD", "")[..2], ["members int x", "members String y"]);
        assert_eq!(file.children("METHOD", "A {").len(), 1);
        assert_eq!(file.children("VARIABLE", "var local").len(), 1);
        assert_eq!(file.node("VARIABLE", "var").type_name.as_deref(), Some("java.lang.String"));
        let block = Some(Value::String { text: "block".into() });
        assert_eq!(file.node("STRING_LITERAL", "").literal, block);
        assert_eq!(file.children("INSTANCE_OF", ""), ["expression o", "pattern String s"]);
        assert_eq!(file.children("CASE", "case"), ["expressions 1", "expressions 2", "body 3"]);
    }
}
