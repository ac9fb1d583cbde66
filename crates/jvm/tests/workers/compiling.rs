//! Errors, class files, options and annotation processors.

use std::fs;
use std::path::Path;
use std::time::Duration;

use mendel_jvm::{CompileError, CompileRequest, JvmError, Source, Workers};
use mendel_project::{Cache, Cancel, Jdk};

use crate::support::{folder, jdks, source};

fn errors(workers: &Workers, file: Source, classpath: &Path, output: &Path) -> Vec<CompileError> {
    let request = CompileRequest {
        sources: vec![file],
        classpath: vec![classpath.to_owned()],
        output: Some(output.to_owned()),
        ..CompileRequest::default()
    };
    workers.compile(&request).expect("javac runs").errors
}

#[test]
fn all_errors_are_reported_at_byte_offsets() {
    let calls = "gone();\n".repeat(150);
    let text = format!("class A {{ String s = \"é😀\"; void a() {{\n{calls}}} }}");
    let sources = vec![source("A.java", &text), source("B.java", "class B { int b() {} }")];
    for workers in jdks() {
        let request = CompileRequest { sources: sources.clone(), ..CompileRequest::default() };
        let errors = workers.compile(&request).unwrap().errors;
        assert_eq!(errors.len(), 151);
        let first = &errors[0];
        assert_eq!((&text[first.span.clone()], first.line), ("gone", 2));
        assert_eq!(first.position, first.span.start);
        assert!(first.code.starts_with("compiler.err.cant.resolve"));
        assert!(first.to_string().starts_with("A.java:2: cannot find symbol"));
        assert_eq!(errors[150].code, "compiler.err.missing.ret.stmt");
    }
}

#[test]
fn folders_on_the_class_path_are_read_afresh_and_never_for_sources() {
    for workers in jdks() {
        let (home, output) = (folder(), folder());
        let library = home.path().join("library");
        let user = source("User.java", "class User { int n = p.Lib.two(); }");
        let user_errors = || errors(workers, user.clone(), &library, output.path()).len();
        let define = |method: &str| {
            format!(
                "package p; public class Lib {{ public static int {method}() {{ return 0; }} }}"
            )
        };
        assert_eq!(user_errors(), 1);
        fs::create_dir_all(library.join("p")).unwrap();
        fs::write(library.join("p/Lib.java"), define("two")).unwrap();
        assert_eq!(user_errors(), 1);
        for (method, expected) in [("one", 1), ("two", 0)] {
            assert_eq!(
                errors(workers, source("Lib.java", &define(method)), &library, &library),
                []
            );
            assert_eq!(user_errors(), expected);
            assert_eq!(output.path().join("User.class").exists(), expected == 0);
        }
    }
}

#[test]
fn annotation_processors_on_the_class_path_run() {
    let processor = r#"import java.util.*; import javax.annotation.processing.*;
        import javax.lang.model.element.*;
        @SupportedAnnotationTypes("java.lang.Deprecated")
        public class Maker extends AbstractProcessor {
            public boolean process(Set<? extends TypeElement> found, RoundEnvironment round) {
                if (found.isEmpty()) return false;
                try (java.io.Writer out = processingEnv.getFiler().createSourceFile("Made").openWriter()) {
                    out.write("class Made {}");
                } catch (java.io.IOException e) { throw new IllegalStateException(e); }
                return false; } }"#;
    for workers in jdks() {
        let (library, output) = (folder(), folder());
        let library = library.path();
        assert_eq!(errors(workers, source("Maker.java", processor), library, library), []);
        let services = library.join("META-INF/services");
        fs::create_dir_all(&services).unwrap();
        fs::write(services.join("javax.annotation.processing.Processor"), "Maker").unwrap();
        let request = CompileRequest {
            sources: vec![source("User.java", "@Deprecated class User { Made made; }")],
            classpath: vec![library.to_owned()],
            output: Some(output.path().to_owned()),
            trees: vec!["User.java".into()],
            ..CompileRequest::default()
        };
        let compiled = workers.compile(&request).unwrap();
        assert_eq!(compiled.errors, []);
        let nodes = &compiled.trees[Path::new("User.java")].nodes;
        assert!(nodes.iter().any(|node| node.type_name.as_deref() == Some("Made")));
        assert!(output.path().join("Made.class").exists());
        assert!(!output.path().join("Made.java").exists());
    }
}

#[test]
fn options_that_javac_refuses_are_the_projects_fault() {
    for workers in jdks() {
        let request = CompileRequest {
            sources: vec![source("A.java", "class A {}")],
            options: vec!["--release".to_owned(), "99".to_owned()],
            ..CompileRequest::default()
        };
        let error = workers.compile(&request).unwrap_err();
        assert!(matches!(error, JvmError::OptionsRefused { .. }) && error.is_project_fault());
    }
}

#[test]
fn a_later_run_archives_javac_and_the_next_compiler_works_from_that() {
    let (home, jdk) = (folder(), Jdk::at(&mendel_testkit::default_jdk()).unwrap());
    let workers = || {
        Workers::new(jdk.clone(), Cache::at(home.path()).unwrap(), Cancel::default(), 1).unwrap()
    };
    workers().probe_runtime().unwrap();
    let second = workers();
    second.warm_up();
    let has_archive = || {
        let mut files = walkdir::WalkDir::new(home.path()).into_iter().flatten();
        files.any(|it| {
            it.path().ends_with("content/javac.jsa") && !it.path().iter().any(|it| it == "scratch")
        })
    };
    let pause = |_| std::thread::sleep(Duration::from_millis(200));
    assert!((0..600).map(pause).any(|()| has_archive()));
    let sources = vec![source("A.java", "class A { int a() {} }")];
    let compiled = workers().compile(&CompileRequest { sources, ..CompileRequest::default() });
    assert_eq!(compiled.unwrap().errors.len(), 1);
}
