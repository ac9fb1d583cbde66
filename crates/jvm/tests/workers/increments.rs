//! A compilation that builds on an earlier one must come out as a whole one does.

use std::collections::BTreeMap;
use std::path::Path;

use mendel_jvm::probed::read_classes;
use mendel_jvm::{CompileRequest, Source};

use crate::support::{folder, jdks};

#[test]
fn each_edit_gives_the_classes_or_the_refusal_of_a_whole_compilation() {
    let workers = jdks().next().unwrap();
    let (root, mut texts) = (folder(), BTreeMap::new());
    let start = [
        (
            "Base",
            "class Base { static final int N = 1; int f(long x) { return new Object() { int g() { return 1; } }.g(); } }",
        ),
        ("Heir", "class Heir extends Base { static final int M = N + 1; }"),
        ("Maker", "class Maker { static Heir make() { return new Heir(); } }"),
        ("Caller", "class Caller { int go() { return Maker.make().f(1); } }"),
        (
            "Reader",
            "class Reader { int go() { return Heir.M; } Object s() { return new StringBuilder(); } }",
        ),
    ];
    texts.extend(start.map(|(name, text)| (name.to_owned(), text.to_owned())));
    texts.extend((0..12).map(|it| (format!("Idle{it}"), format!("class Idle{it} {{}}"))));
    let edits = [
        ("Maker", Some("class Maker { static Heir make() { return null; } }")),
        ("Base", Some("class Base { static final int N = 2; int f(long x) { return 1; } }")),
        (
            "Base",
            Some(
                "class Base { static final int N = 2; int f(long x) { return 1; } int f(int x) { return 2; } }",
            ),
        ),
        ("StringBuilder", Some("class StringBuilder {}")),
        ("StringBuilder", None),
        ("Base", Some("class Base { static final int N = 2; }")),
        ("Base", None),
    ];
    // A cache that outlives the test must not know these texts yet.
    texts.insert("Idle0".into(), format!("class Idle0 {{}} // {:?}", root.path().file_name()));
    let classes = |folder: &Path| {
        Vec::from_iter(read_classes(folder).unwrap().into_iter().map(|it| (it.path, it.bytes)))
    };
    for (name, text) in [("Idle1", None)].into_iter().chain(edits) {
        texts.remove(name);
        texts.extend(text.map(|text| (name.into(), text.into())));
        let source = |(name, text): (&String, &String)| Source {
            path: root.path().join(format!("steps/{name}.java")),
            text: format!("package steps; {text}").into(),
        };
        let (request, whole) = (
            CompileRequest {
                sources: texts.iter().map(source).collect(),
                ..CompileRequest::default()
            },
            folder(),
        );
        let errors = workers
            .compile(&CompileRequest { output: Some(whole.path().into()), ..request.clone() })
            .unwrap()
            .errors;
        let cached = workers.compile_cached(&request, root.path()).unwrap().ok();
        assert!(
            cached.map(|it| classes(&it)) == errors.is_empty().then(|| classes(whole.path())),
            "after {text:?}"
        );
    }
}
