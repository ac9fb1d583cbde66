//! Classes as plain data, and the sites that are found in them.

use mendel_bytecode::{ClassInfo, MemberRef, Operand, Probes, SiteKind, digest, instrument};

use crate::support::{ALL, JDKS};

#[test]
fn a_method_compares_equal_across_builds_unless_it_changed() {
    let build = |filler: &str, limit: u32| {
        let source = format!(
            "class A implements Cloneable {{ static final long L = 7; void f() {{ {filler} }}
               Runnable same(String s) {{ return s == \"x\" ? s::length : null; }}
               int changed(int i) {{ switch (i) {{ case {limit}: return 1; }} return 0; }} }}"
        );
        ClassInfo::read(&JDKS[0].compile("A", &source)["A"]).unwrap()
    };
    let filler: String = (0..300).map(|n| format!("\"{n}\".length();")).collect();
    let (old, new) = (build("", 1), build(&filler, 2));
    assert_eq!(old.methods[2], new.methods[2]);
    assert_ne!(old.methods[3], new.methods[3]);

    assert_eq!(old.superclass.as_deref(), Some("java.lang.Object"));
    assert_eq!(old.interfaces, ["java.lang.Cloneable"]);
    assert_eq!(old.source_file.as_deref(), Some("A.java"));
    assert_eq!(old.fields[0].constant.as_deref(), Some("7L"));
    let instructions = &old.methods[2].instructions;
    assert_eq!(instructions[1].operand, Operand::Constant("\"x\"".into()));
    assert_eq!(instructions[1].line, Some(2));
    let length = Operand::Member(MemberRef {
        owner: "java.lang.String".into(),
        name: "length".into(),
        descriptor: "()I".into(),
    });
    assert!(instructions.iter().any(
        |each| matches!(&each.operand, Operand::Dynamic { arguments, .. } if arguments[1] == length)
    ));
}

#[test]
fn sites_do_not_depend_on_the_other_probes() {
    let bytes = &JDKS[0].programs["CallScenarios"];
    let sites = instrument(bytes, ALL).unwrap().sites;
    assert_eq!(
        sites,
        instrument(bytes, Probes { calls: true, ..Probes::default() }).unwrap().sites
    );
    assert_eq!((sites[1].id.as_str(), sites[1].method.as_str()), ("CallScenarios:1", "sum"));
    assert_eq!(sites[1].kind, SiteKind::Comparison);
    assert!(matches!(&sites[2].kind, SiteKind::Call(callee) if callee.name == "sum"));
}

#[test]
fn a_class_without_probes_is_unchanged() {
    for bytes in JDKS[0].programs.values() {
        assert!(instrument(bytes, Probes::default()).unwrap().bytes == *bytes);
    }
}

#[test]
fn declarations_with_annotated_types_are_blind_to_code_but_not_to_those_annotations() {
    let hash = |members: &str| {
        let source = format!(
            "import java.lang.annotation.*; import java.util.*;
             @Target(ElementType.TYPE_USE) @Retention(RetentionPolicy.RUNTIME) @interface N {{}}
             class A<@N T extends @N Number> implements @N Cloneable {{ {members} }}"
        );
        let bytes = &JDKS[0].compile("A", &source)["A"];
        digest::declarations(bytes, &ClassInfo::outline(bytes).unwrap()).unwrap()
    };
    let first = hash("@N String f(Map<@N T, T> m) throws @N Error { return \"a\"; }");
    assert_eq!(first, hash("@N String f(Map<@N T, T> m) throws @N Error { return \"b\" + m; }"));
    assert_ne!(first, hash("@N String f(Map<T, @N T> m) throws @N Error { return \"a\"; }"));
}
