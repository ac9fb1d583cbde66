//! Whole libraries survive decoding and encoding unchanged, and still verify with probes.

use std::path::Path;
use std::process::Command;

use mendel_bytecode::{ClassFile, ClassInfo, Edits, Op, Probes, opcode};

use crate::support::*;

fn check_round_trip(classes: &Classes, at_least: usize) {
    assert!(classes.len() >= at_least, "only {} classes", classes.len());
    for (name, bytes) in classes {
        let mut class = ClassFile::read(bytes).unwrap();
        for method in 0..class.methods.len() {
            if let Some(code) = class.code(method).unwrap() {
                class.set_code(method, code.encode().unwrap());
            }
        }
        assert!(class.write().unwrap() == *bytes, "{name} changed");
        assert!(name.ends_with(&ClassInfo::read(bytes).unwrap().name), "{name}");
    }
}

fn base_classes(home: &Path) -> Classes {
    let runtime_jar = home.join("jre/lib/rt.jar");
    if runtime_jar.is_file() {
        return classes_in_jar(&runtime_jar);
    }
    let folder = tempfile::tempdir().unwrap();
    run(Command::new(home.join("bin/jimage"))
        .args(["extract", "--include", "regex:/java.base/.*", "--dir"])
        .args([folder.path(), &home.join("lib/modules")]));
    classes_in_folder(folder.path())
}

fn check_verifies(coordinate: &str) {
    let jars = mendel_testkit::classpath(&[coordinate]);
    let mut plain = classes_in_jar(&jars[0]);
    plain.retain(|name, _| !name.ends_with("module-info"));
    let for_search =
        Probes { guard: true, ambient: true, coverage: Some(0), faults: Some(0), ..Probes::NONE };
    let searched = probed(&plain, for_search);
    let probed = probed(&plain, ALL);
    let changed = plain.iter().filter(|&(name, bytes)| probed[name] != *bytes).count();
    assert!(changed > plain.len() * 3 / 4, "only {changed} classes got probes");
    for jdk in JDKS.iter() {
        assert_eq!(jdk.rejected(&plain, &jars), [""; 0]);
        assert_eq!(jdk.rejected(&probed, &jars), [""; 0]);
        assert_eq!(jdk.rejected(&searched, &jars), [""; 0]);
    }
}

#[test]
fn libraries_round_trip_byte_for_byte() {
    for (coordinate, at_least) in [(GUAVA, 1_900), (LANG, 350), (ANCIENT, 90)] {
        check_round_trip(&classes_in_jar(&mendel_testkit::jar(coordinate)), at_least);
    }
}

#[test]
fn the_jdks_base_classes_round_trip_byte_for_byte() {
    for home in mendel_testkit::jdks() {
        check_round_trip(&base_classes(&home), 5_000);
    }
}

#[test]
fn probed_guava_passes_the_verifier() {
    check_verifies(GUAVA);
}

#[test]
fn probed_commons_lang_passes_the_verifier() {
    check_verifies(LANG);
}

#[test]
fn probed_classes_with_subroutines_and_no_frames_pass_the_verifier() {
    let classes = classes_in_jar(&mendel_testkit::jar(ANCIENT));
    let methods = ClassInfo::read(&classes["junit.framework.TestCase"]).unwrap().methods;
    assert!(methods.iter().flat_map(|m| &m.instructions).any(|i| i.opcode == opcode::JSR));
    check_verifies(ANCIENT);
}

#[test]
fn the_verifier_rejects_an_edit_that_breaks_the_stack() {
    for jdk in JDKS.iter() {
        let mut class = ClassFile::read(&jdk.programs["CallScenarios"]).unwrap();
        let code = class.code(0).unwrap().unwrap();
        let mut edits = Edits::of(&code);
        edits.at_entry([Op::Plain(opcode::POP2)]);
        let broken = edits.apply(code, &mut class.pool).unwrap();
        class.set_code(0, broken.encode().unwrap());
        let classes = Classes::from([("CallScenarios".into(), class.write().unwrap())]);
        assert!(jdk.rejected(&classes, &[])[0].contains("VerifyError"));
    }
}
