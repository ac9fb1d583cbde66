//! Main code of several modules, built through the cache.

use std::fs;
use std::path::Path;

use mendel_jvm::{CompileRequest, JvmError, compilation_key};
use mendel_project::{Build, Compilation, Module, TestRun};

use crate::support::{folder, jdks};

/// `app` uses `core`, whose only file holds this text.
fn build(root: &Path, core: &str) -> Build {
    let module = |name: &str, text: &str| {
        let (dir, output) = (root.join(name), root.join(name).join("classes"));
        fs::create_dir_all(&output).expect("a writable folder");
        fs::write(dir.join("Main.java"), text).expect("a writable folder");
        fs::write(output.join("place.txt"), dir.to_string_lossy().as_bytes()).expect("writable");
        let main = Compilation {
            source_roots: vec![dir.clone()],
            sources: vec![dir.join("Main.java")],
            classpath: vec![output.clone(), root.join("core/classes")],
            options: Vec::new(),
            output: output.clone(),
        };
        Module {
            name: name.to_owned(),
            encoding: "UTF-8".to_owned(),
            main: vec![main],
            test: None,
            main_output: output,
            test_output: dir.join("test-classes"),
            test_resources: Vec::new(),
            test_run: TestRun::default(),
            dir,
        }
    };
    let modules = vec![module("core", core), module("app", "class App extends Core {}")];
    Build { root: root.to_owned(), modules }
}

#[test]
fn classes_whose_source_is_gone_are_removed_and_resources_stay() {
    for workers in jdks() {
        let side = folder();
        workers.build_main(&build(side.path(), "class Core {}")).unwrap();
        assert!(side.path().join("app/classes/App.class").exists());
        let error = workers.build_main(&build(side.path(), "class Renamed {}")).unwrap_err();
        let JvmError::MainDoesNotCompile { module, errors } = error else { panic!("{error}") };
        assert_eq!(module, "app");
        assert_eq!(errors[0].file.as_deref(), Some(Path::new("app/Main.java")));
        assert!(side.path().join("core/classes/place.txt").exists());
    }
}

#[test]
fn sides_share_entries_unless_upstream_classes_differ_and_cannot_spoil_them() {
    for workers in jdks() {
        let key_of_app = |core: &str| {
            let side = folder();
            let build = build(side.path(), core);
            workers.build_main(&build).unwrap();
            let request = CompileRequest::read(&build.modules[1].main[0], "UTF-8").unwrap();
            let key = compilation_key(&request, side.path(), workers.jdk()).unwrap().hex();
            fs::write(side.path().join("core/classes/Core.class"), "spoilt").unwrap();
            key
        };
        assert_eq!(key_of_app("class Core {}"), key_of_app("class Core {}"));
        assert_ne!(key_of_app("class Core {}"), key_of_app("class Core { int n; }"));
    }
}

#[test]
fn a_sealed_class_may_permit_another_package_only_if_the_project_is_a_module() {
    for workers in jdks().filter(|workers| workers.jdk().major >= 17) {
        let side = folder();
        let mut build = build(side.path(), "");
        build.modules.truncate(1);
        let write = |name: &str, text: &str| {
            let path = side.path().join("core").join(name);
            fs::write(&path, text).unwrap();
            path
        };
        write("Main.java", "package shapes; public sealed interface Main permits round.Disc {}");
        let disc = "package round; public record Disc(sun.misc.Unsafe u) implements shapes.Main {}";
        build.modules[0].main[0].sources.push(write("Disc.java", disc));
        assert!(workers.build_main(&build).is_err());
        write("module-info.java", "module shapes { requires a.jdk; requires jdk.unsupported; }");
        workers.build_main(&build).unwrap();
        assert!(side.path().join("core/classes/round/Disc.class").exists());
    }
}
